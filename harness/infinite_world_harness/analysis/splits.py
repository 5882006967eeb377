"""This module finds which world a set of prompts comes from, and which of its classes a model has seen."""

import json
from collections.abc import Mapping

from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds.configs import CONFIGS, world_of
from infinite_world_generator.worlds.world import SPLITS, World

from ..sources.prompt_files import Prompt

SEEN, HELD_OUT = "seen", "held out"

Seen = Mapping[tuple[str, int, str | None], bool]
Splits = Mapping[Target, str | None]  # `seen`, `held out`, or None for a target that the world does not have


def seen_classes(world: World) -> Seen:
    """Map each class of a world to whether its train split has it. The colour None stands for any colour."""
    seen: dict[tuple[str, int, str | None], bool] = {}
    for split in reversed(world.splits):
        for figure, count, color in world.classes(split):
            seen[figure, count, color] = seen[figure, count, None] = split != "zero_shot"
    return seen


def split_of(target: Target, seen: Seen) -> str | None:
    """Say whether a target's class is `seen` or `held out`, or give None if the world does not have it."""
    shape = target.figure, target.count or 0
    was_seen = seen.get((*shape, target.color), seen.get((*shape, None)))
    return None if was_seen is None else SEEN if was_seen else HELD_OUT


def world_behind(asked: Mapping[str, Prompt]) -> World | None:
    """Find the world that the prompts come from, if they tell.

    It is the world that they all state. Failing that, it is the first config whose rows have these very ids and
    classes, or else the first that has all the classes, each in the split that its id names.
    """
    if stated := {prompt.world for prompt in asked.values()} - {None}:
        return _stated_world(str(stated.pop())) if len(stated) == 1 else None
    for world in CONFIGS.values():
        if all(_is_row_of(world, name, prompt.target) for name, prompt in asked.items()):
            return world
    claims = {(prompt.target, name.partition("-")[0]) for name, prompt in asked.items()}
    for world in CONFIGS.values():
        seen = seen_classes(world)
        if all(split_of(target, seen) in _meanings(split) for target, split in claims):
            return world
    return None


def _stated_world(text: str) -> World:
    try:
        return world_of(json.loads(text))
    except (ValueError, InfiniteWorldError) as error:
        raise InfiniteWorldError(f"the prompts' column `world_settings` is no world: {error}") from None


def _is_row_of(world: World, name: str, target: Target) -> bool:
    split, _, index = name.partition("-")
    is_an_id = split in world.splits and index.isdecimal() and len(index) < 100
    return is_an_id and world.class_of(split, int(index)) == (target.figure, target.count, target.color)


def _meanings(split: str) -> tuple[str, ...]:
    """Return what the start of an id allows its class to be."""
    return (SEEN, HELD_OUT) if split not in SPLITS else (HELD_OUT,) if split == "zero_shot" else (SEEN,)


def split_in_id(name: str) -> str | None:
    """Say whether a row is `seen` or `held out` by the split that its id starts with, or give None for another id."""
    split = name.partition("-")[0]
    return HELD_OUT if split == "zero_shot" else SEEN if split in SPLITS else None
