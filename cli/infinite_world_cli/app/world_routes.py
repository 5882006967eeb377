"""These routes serve the screen that browses the worlds. Only the names of configs are taken, and never a path."""

import itertools
import json
from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse

import infinite_world
from infinite_world import InfiniteWorldError, World
from infinite_world_generator.worlds.configs import CONFIGS, PURPOSES

from .payloads import data_url

MOST_ROWS, MOST_PER_CLASS = 48, 1000  # in one request

router = APIRouter(prefix="/worlds")


def config_named(name: str) -> World:
    """Return the config of that name."""
    if name not in CONFIGS:
        raise InfiniteWorldError(f"the worlds are {', '.join(CONFIGS)}")
    return CONFIGS[name]


Config = Annotated[World, Depends(config_named)]


@router.get("")
def list_worlds() -> list[dict[str, Any]]:
    """List the configs, each with what it tests, its image size and the rows of its splits."""
    return [
        {"name": name, "purpose": PURPOSES[name], "size": world.size}
        | {"splits": {split: world.rows(split) for split in world.splits}}
        for name, world in CONFIGS.items()
    ]


@router.get("/{name}/classes")
def list_classes(world: Config) -> dict[str, Any]:
    """Give, for each figure and count, the colours in which it is seen and those in which it is held out."""
    figures: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: {"seen": [], "held_out": []}))
    for split, key in (("train", "seen"), ("zero_shot", "held_out")):
        for figure, count, color in world.classes(split) if split in world.splits else ():
            figures[figure][count][key].append(color)
    return figures


@router.get("/{name}/rows")
def list_rows(
    world: Config, split: str, seed: int, count: Annotated[int, Query(le=MOST_ROWS)], start: int = 0
) -> list[dict[str, Any]]:
    """Draw `count` of a split's rows, from the index `start` on."""
    rows = {index: infinite_world.sample(world, split, index, seed) for index in range(start, start + count)}
    texts = ("id", "captions", "question", "answer")
    return [
        {"index": index, "image": data_url(row["image"])} | {key: row[key] for key in texts if key in row}
        for index, row in rows.items()
    ]


@router.get("/{name}/prompts")
def download_prompts(
    world: Config,
    split: Annotated[list[str], Query()],
    seed: int,
    per_class: Annotated[int | None, Query(ge=1, le=MOST_PER_CLASS)] = None,
) -> StreamingResponse:
    """Send the file that `infinite-world prompts` writes for these settings."""
    splits = [infinite_world.prompts(world, name, seed, per_class=per_class) for name in dict.fromkeys(split)]
    lines = (json.dumps(row) + "\n" for row in itertools.chain(*splits))
    blocks = iter(lambda: "".join(itertools.islice(lines, 1000)), "")
    return StreamingResponse(blocks, media_type="application/jsonl")
