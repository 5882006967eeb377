"""A report's page is one file, with its styles and pictures inside it. It has no script: its filters are CSS."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from infinite_world_evaluator.reading.record import Reading

from ..analysis.headline import HELD_OUT
from ..sources.stored_reports import PAGE
from .gallery import Example
from .overviews import cautions, headline_sentences


def render_page(summary: Mapping[str, Any], examples: Sequence[Example]) -> str:
    """Return `report.html` for a summary and the examples of its gallery."""
    classes = summary["classes"]
    splits = {(it["figure"], it["count"], color): it["split"] for it in classes for color in it["colors"]}
    gallery = [(each, _traits(each, splits)) for each in examples]
    filters: dict[str, set[Any]] = defaultdict(set)
    for _, traits in gallery:
        for name, values in traits.items():
            filters[name].update(values)
    return _template().render(
        summary,
        gallery=gallery,
        filters={name: sorted(values) for name, values in filters.items() if len(values) > 1},
        held_out=[it for it in classes if it["split"] == HELD_OUT],
        is_split_by_color=len({(it["figure"], it["count"]) for it in classes}) < len(classes),
        cautions=cautions(summary),
        headline_sentences=headline_sentences(summary),
        outline=_outline,
    )


def _traits(example: Example, splits: Mapping[tuple[Any, ...], str | None]) -> dict[str, list[Any]]:
    """Return the values under which each of the gallery's filters shows an example."""
    target = example.grade.target
    split = splits[target.figure, target.count, target.color]
    traits = {"outcome": example.outcomes, "split": [split], "figure": [target.figure], "count": [target.count]}
    traits["colour"] = [target.color]
    return {name: [each for each in values if each is not None] for name, values in traits.items()}


def _outline(reading: Reading) -> str:
    """Return the SVG path that traces a reading's figure."""
    return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in path) for path in reading.paths())


@functools.cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True).get_template(PAGE)
