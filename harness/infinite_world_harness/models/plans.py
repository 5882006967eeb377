"""A template turns the prompts that a run has selected into its requests."""

from collections.abc import Mapping
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.selection import Selection as Selection
from .exchange import Request

TEMPLATES = {
    "image": "{caption}",
    "svg": "Draw this figure in SVG: {caption}\nDraw nothing else. Reply with the complete SVG code.",
    "questions": "{question}",
}


def requests_for(selection: Selection, template: str, samples: int) -> tuple[list[dict[str, Any]], list[Request]]:
    """List the prompts, and the requests for their samples, in the order in which they are sent."""
    rows = selection.rows(samples)
    requests = [
        Request(row["id"], fill(template, row), number, draw if selection.world.questions else None)
        for number in range(samples)
        for row, draw in rows
    ]
    return [row for row, _ in rows], requests


def template_for(task: str, template: str | None) -> str:
    """Return a user's template once it is checked, or the task's own."""
    slot = "{question}" if task == "questions" else "{caption}"
    if template is not None and slot not in template:
        raise InfiniteWorldError(f"the template must hold {slot}, or every prompt would be the same")
    return TEMPLATES[task] if template is None else template


def fill(template: str, row: Mapping[str, Any]) -> str:
    """Put a prompt into a template. Other braces stay as they are, since CSS and LaTeX are full of them."""
    key = "question" if "question" in row else "caption"
    return template.replace(f"{{{key}}}", row[key])
