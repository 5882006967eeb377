"""From a world to its prompts, without drawing, and from prompts back to their world."""

from collections.abc import Iterator, Mapping
from typing import Any

from infinite_world_evaluator.reports.prompts import Prompt

from . import checks
from .configs import CONFIGS, WorldLike, to_world
from .questions import question_of
from .rows import make_prompt
from .worlds import SPLITS, World


def prompts(
    world: WorldLike = "3-9", split: str = "zero_shot", seed: int = 0, *, per_class: int | None = None
) -> Iterator[dict[str, Any]]:
    """The `id`, `caption`, `figure`, `count` and `color` of a split's rows, with names as text.

    A world with questions has `question` and `kind` in place of `caption`.
    `per_class` sets how many prompts each class gets. A smaller set is the start of a larger one.
    """
    world, seed = to_world(world), checks.whole("seed", seed)
    rows = world.rows(split)
    if per_class is not None:
        rows = rows // world.per_class[split] * checks.whole("per_class", per_class, 1)
    return (_line(world, seed, split, index) for index in range(rows))


def _line(world: World, seed: int, split: str, index: int) -> dict[str, Any]:
    name, captions, figure, count, color = make_prompt(world, seed, split, index)
    text = {"caption": captions[0]}
    if world.questions:
        kind, question, _ = question_of(world, split, index)
        text = {"question": question, "kind": kind}
    return {"id": name, **text, "figure": figure, "count": count, "color": color}


def seen_classes(world: World) -> dict[tuple[str, int], bool]:
    """Each figure and count of the world, and whether train has it."""
    return {shape: split != "zero_shot" for split in world.splits for shape in world.shapes(split)}


def world_behind(asked: Mapping[str, Prompt]) -> World | None:
    """The config that has all these classes, each on the side that its id names, if one does."""
    claims = {
        (prompt.target.figure, prompt.target.count or 0, name.partition("-")[0]) for name, prompt in asked.items()
    }
    for world in (CONFIGS["3-9"], CONFIGS["3-30"]):
        seen = seen_classes(world)
        if all(
            (figure, count) in seen and (split not in SPLITS or seen[figure, count] == (split != "zero_shot"))
            for figure, count, split in claims
        ):
            return world
    return None
