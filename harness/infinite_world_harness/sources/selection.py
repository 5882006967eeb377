"""A selection says which of a world's rows a model is asked about. A run's prompts follow from it alone."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from PIL import Image

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.tasks.prompts import prompts
from infinite_world_generator.tasks.streams import sample
from infinite_world_generator.worlds import checks
from infinite_world_generator.worlds.configs import WorldLike, to_world
from infinite_world_generator.worlds.world import World

TASKS = ("image", "svg", "questions")
MOST_REQUESTS = 1_000_000

Row = tuple[dict[str, Any], functools.partial[Image.Image]]  # a prompt, and a call that draws its image


@dataclass(frozen=True)
class Selection:
    """The fields of a selection are settings of `run`."""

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
    ) -> Self:
        """Check a user's choices. The world has questions if the task is `questions`, and captions otherwise."""
        checks.names_of("task", [task], TASKS)
        if size is not None and task != "questions":
            raise InfiniteWorldError("size is that of the images in questions; set a drawing's size through extra")
        chosen = replace(to_world(world, size), questions=task == "questions")
        named = [splits] if isinstance(splits, str) else splits or [it for it in chosen.splits if it != "train"]
        return cls(chosen, sorted(set(named)), per_class, limit, prompt_seed)

    def settings(self) -> dict[str, Any]:
        """Return the selection as `run.json` stores it."""
        return vars(self) | {"world": self.world.settings()}

    def rows(self, samples: int = 1) -> list[Row]:
        """List the prompts, if so many `samples` of each are not too many. The splits take turns in the list."""
        turns = itertools.zip_longest(*map(self._rows_of, self.splits))
        rows = list(itertools.islice(filter(None, itertools.chain.from_iterable(turns)), MOST_REQUESTS // samples + 1))
        if len(rows) * samples > MOST_REQUESTS:
            raise InfiniteWorldError(f"a run has at most {MOST_REQUESTS:,} requests; lower per_class or samples")
        return rows

    def _rows_of(self, split: str) -> Iterator[Row]:
        rows = prompts(self.world, split, self.prompt_seed, per_class=self.per_class)
        for index, row in enumerate(itertools.islice(rows, self.limit)):
            yield row, functools.partial(self._image, split, index)

    def _image(self, split: str, index: int) -> Any:
        return sample(self.world, split, index, self.prompt_seed)["image"]
