"""This module lists a world's prompts, without drawing its images."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from infinite_world_evaluator.language.vocabulary import FIGURES

from ..drawing.rows import make_question, make_text
from ..worlds import checks
from ..worlds.configs import CONFIGS, WORLD_FORMAT, WorldLike, to_world
from ..worlds.world import World

WORLD_COLUMN = "world_settings"


def prompts(
    world: WorldLike = "3-9", split: str = "zero_shot", seed: int = 0, *, per_class: int | None = None
) -> Iterator[dict[str, Any]]:
    """Yield the `id`, `caption`, `figure`, `count` and `color` of a split's rows, with names as text.

    A world with questions has `question` and `kind` in place of `caption`, and with labels the true `answer` too.
    `per_class` sets how many prompts each class gets. A smaller set is the start of a larger one. If the world is your
    own, and holds out by rule or has figures beyond the paper's, `world_settings` tells a report which classes it has.
    """
    world, seed = to_world(world), checks.whole("seed", seed)
    rows = world.rows(split)
    if per_class is not None:
        rows = len(world.classes(split)) * checks.whole("per_class", per_class, 1)
    stated = _stated_world(world)
    return (_line(world, seed, split, index) | stated for index in range(rows))


def _stated_world(world: World) -> dict[str, str]:
    is_config = world.name in CONFIGS and all(
        world.classes(it) == CONFIGS[world.name].classes(it) for it in world.splits
    )
    if is_config or (isinstance(world.held_out, Mapping) and set(world.figures) <= set(FIGURES)):
        return {}
    counts = world.all_counts
    is_a_range = counts[-1] - counts[0] + 1 == len(counts)
    settings = {key: getattr(world, key) for key in ("name", "figures", "colors", "background", "held_out")}
    settings |= {"counts": f"{counts[0]}-{counts[-1]}" if is_a_range else counts, "format": WORLD_FORMAT}
    return {WORLD_COLUMN: json.dumps(settings, separators=(",", ":"))}


def _line(world: World, seed: int, split: str, index: int) -> dict[str, Any]:
    name, captions, figure, count, color = make_text(world, seed, split, index)
    text = {"caption": captions[0]}
    if asked := make_question(world, seed, split, index):
        text = {"question": asked.question, "kind": asked.kind} | ({"answer": asked.answer} if world.labels else {})
    return {"id": name, **text, "figure": figure, "count": count, "color": color}
