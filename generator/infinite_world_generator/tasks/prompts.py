"""This module lists a world's prompts, without drawing its images."""

from collections.abc import Iterator
from typing import Any

from ..drawing.rows import make_text
from ..worlds import checks
from ..worlds.configs import WorldLike, to_world
from ..worlds.questions import question_of
from ..worlds.world import World


def prompts(
    world: WorldLike = "3-9", split: str = "zero_shot", seed: int = 0, *, per_class: int | None = None
) -> Iterator[dict[str, Any]]:
    """Yield the `id`, `caption`, `figure`, `count` and `color` of a split's rows, with names as text.

    A world with questions has `question` and `kind` in place of `caption`. `per_class` sets how many prompts each
    class gets. A smaller set is the start of a larger one.
    """
    world, seed = to_world(world), checks.whole("seed", seed)
    rows = world.rows(split)
    if per_class is not None:
        rows = len(world.classes(split)) * checks.whole("per_class", per_class, 1)
    return (_line(world, seed, split, index) for index in range(rows))


def _line(world: World, seed: int, split: str, index: int) -> dict[str, Any]:
    name, captions, figure, count, color = make_text(world, seed, split, index)
    text = {"caption": captions[0]}
    if world.questions:
        kind, question, _ = question_of(world, split, index)
        text = {"question": question, "kind": kind}
    return {"id": name, **text, "figure": figure, "count": count, "color": color}
