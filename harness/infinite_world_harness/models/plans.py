"""A plan holds all that decides a run's replies, and lists the requests that follow from it."""

import functools
import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from PIL import Image

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.tasks.prompts import prompts
from infinite_world_generator.tasks.streams import sample
from infinite_world_generator.worlds import checks
from infinite_world_generator.worlds.configs import WorldLike, to_world
from infinite_world_generator.worlds.world import World

from .exchange import Request

TEMPLATES = {
    "image": "{caption}",
    "svg": "Draw this figure in SVG: {caption}\nDraw nothing else. Reply with the complete SVG code.",
    "questions": "{question}",
}
MOST_REQUESTS = 1_000_000


@dataclass(frozen=True)
class Selection:
    """A selection says which of a world's rows a model is asked about. Its fields are arguments of `run`."""

    world: World
    splits: Sequence[str]
    per_class: int | None
    limit: int | None
    prompt_seed: int

    @classmethod
    def of(
        cls,
        task: str,
        world: WorldLike = "3-9",
        splits: str | Sequence[str] | None = None,
        per_class: int | None = None,
        limit: int | None = None,
        prompt_seed: int = 0,
        size: int | None = None,
    ) -> "Selection":
        """Check a user's choices. The world has questions if the task is `questions`, and captions otherwise."""
        if task not in TEMPLATES:
            raise InfiniteWorldError(f"task must be one of {', '.join(TEMPLATES)}, not {task!r}")
        if size is not None and task != "questions":
            raise InfiniteWorldError("size is that of the images in questions; set a drawing's size through extra")
        chosen = replace(to_world(world, size), questions=task == "questions")
        named = [splits] if isinstance(splits, str) else splits or [it for it in chosen.splits if it != "train"]
        return cls(
            chosen,
            sorted(set(named)),
            None if per_class is None else checks.whole("per_class", per_class, 1),
            None if limit is None else checks.whole("limit", limit, 1),
            checks.whole("prompt_seed", prompt_seed),
        )

    def rows(self) -> Iterator[tuple[dict[str, Any], functools.partial[Image.Image]]]:
        """Yield each prompt with a call that draws its image. The splits take turns, so a part of a run has both."""
        for turn in itertools.zip_longest(*map(self._rows_of, self.splits)):
            yield from filter(None, turn)

    def _rows_of(self, split: str) -> Iterator[tuple[dict[str, Any], functools.partial[Image.Image]]]:
        rows = prompts(self.world, split, self.prompt_seed, per_class=self.per_class)
        for index, row in enumerate(itertools.islice(rows, self.limit)):
            yield row, functools.partial(self._image, split, index)

    def _image(self, split: str, index: int) -> Any:
        return sample(self.world, split, index, self.prompt_seed)["image"]


@dataclass(frozen=True)
class Plan:
    """A plan is a model with its task, prompts and settings. `through` says how the model is reached."""

    model: str
    task: str
    through: str  # endpoint, diffusers or callable
    selection: Selection
    template: str
    samples: int
    seed: int
    sampling: Mapping[str, Any]

    def settings(self) -> dict[str, Any]:
        """Return the settings as `run.json` stores them."""
        settings = asdict(self)
        selection = settings.pop("selection") | {"world": self.selection.world.settings()}
        try:
            return dict(json.loads(json.dumps(settings | selection, allow_nan=False)))
        except (TypeError, ValueError) as error:
            raise InfiniteWorldError(f"the sampling settings are recorded, so they must be JSON: {error}") from None

    def prompts_and_requests(self) -> tuple[list[dict[str, Any]], list[Request]]:
        """List the prompts, and the requests for their samples, in the order in which they are sent."""
        rows = list(itertools.islice(self.selection.rows(), MOST_REQUESTS + 1))
        if len(rows) * self.samples > MOST_REQUESTS:
            raise InfiniteWorldError(f"a run has at most {MOST_REQUESTS:,} requests; lower per_class or samples")
        requests = [
            Request(
                row["id"],
                number,
                fill(self.template, row),
                self._seed_of(row["id"], number),
                draw if self.task == "questions" else None,
            )
            for number in range(self.samples)
            for row, draw in rows
        ]
        return [row for row, _ in rows], requests

    def _seed_of(self, name: str, number: int) -> int:
        """Give each request a seed of its own, in the 31 bits that every server takes."""
        return int.from_bytes(hashlib.sha256(json.dumps([self.seed, name, number]).encode()).digest()[:4]) >> 1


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
