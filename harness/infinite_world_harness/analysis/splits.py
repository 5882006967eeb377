"""This module finds which world a set of prompts comes from, and which of its classes a model has seen."""

from collections.abc import Mapping

from infinite_world_evaluator.language.targets import Target
from infinite_world_generator.worlds.configs import CONFIGS
from infinite_world_generator.worlds.world import SPLITS, World

from ..sources.prompt_files import Prompt
from .headline import HELD_OUT, SEEN


def seen_classes(world: World) -> dict[tuple[str, int], bool]:
    """Map each figure and count of a world to whether its train split has it."""
    return {shape: split != "zero_shot" for split in world.splits for shape in world.shapes(split)}


def split_of(target: Target, seen: Mapping[tuple[str, int], bool]) -> str | None:
    """Say whether a target's class is `seen` or `held out`, or give None if the world does not have it."""
    was_seen = seen.get((target.figure, target.count or 0))
    return None if was_seen is None else SEEN if was_seen else HELD_OUT


def world_behind(asked: Mapping[str, Prompt]) -> World | None:
    """Find the config that has all the prompts' classes, each in the split that its id names, if there is one."""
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
