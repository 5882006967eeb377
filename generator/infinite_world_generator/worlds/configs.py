"""This module finds the world that a config's name, a range of counts or a world file stands for."""

import functools
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import TypeAdapter

from infinite_world_evaluator.language.vocabulary import COLORS, FIGURES
from infinite_world_evaluator.support.errors import InfiniteWorldError

from . import checks
from .schema import key_among
from .world import World

WorldLike = World | str | os.PathLike[str]

WORLD_FORMAT = 1
MOST_WORLD_BYTES = 2**20
CONFIGS = {
    "3-9": World(size=64),
    "3-9-256": World(name="3-9-256", size=256),
    "3-9-qa": World(name="3-9-qa", size=64, questions=True),
    "3-30": World(
        counts="3-30",
        size=512,
        held_out=dict.fromkeys(FIGURES, "14-30"),
        per_class={"train": 50, "validation": 5, "zero_shot": 10},
    ),
    "3-9-colors": World(
        name="3-9-colors",
        held_out=[{"count": count, "color": COLORS[(count - 5) % len(COLORS)]} for count in range(3, 10)],
        per_class={"train": 400, "validation": 20, "zero_shot": 100},
    ),
    "3-9-beyond": World(
        name="3-9-beyond",
        counts="3-14",
        held_out=dict.fromkeys(FIGURES, "10-14"),
        per_class={"train": 330, "validation": 15, "zero_shot": 20},
    ),
    "3-9-styles": World(name="3-9-styles", styles=True, per_class={"train": 100, "validation": 10, "zero_shot": 30}),
    "3-9-labels": World(
        name="3-9-labels", labels=True, questions=True, per_class={"train": 120, "validation": 12, "zero_shot": 24}
    ),
    "groups": World(
        name="groups",
        counts="2-9",
        figures=["triangles", "squares", "circles"],
        held_out={"triangles": [4, 7], "squares": [5, 8], "circles": [3, 6]},
        per_class={"train": 200, "validation": 10, "zero_shot": 30},
    ),
    "solids": World(
        name="solids",
        figures=["prism", "pyramid"],
        per_class={"train": 200, "validation": 10, "zero_shot": 30},
    ),
}
PURPOSES = {
    "3-9": "Can a model draw a count that it has seen only with other figures?",
    "3-9-256": "The same figures as 3-9, drawn larger.",
    "3-9-qa": "The same images as 3-9, each with a question.",
    "3-30": "Does a model that has seen counts up to 13 go on to 30?",
    "3-9-colors": "Does a model combine a count and a colour that it has only seen apart?",
    "3-9-beyond": "Does a model that has seen counts up to 9 go on to 14?",
    "3-9-styles": "Does a model tell the figure from its look?",
    "3-9-labels": "Does a model tie letters to geometry?",
    "groups": "Does a model count objects?",
    "solids": "Does a model count in three dimensions?",
}
_WORLD_FILE = TypeAdapter(dict[Annotated[str, key_among(["format", *(each.name for each in fields(World))])], Any])


def to_world(world: WorldLike, size: int | None = None, per_class: int | None = None) -> World:
    """Make a `World` of a config's name, a range such as `3-15` or `3-15-256`, a TOML file or another `World`.

    `size` sets the image's side in pixels. `per_class` sets the train rows of a class, and caps those of the other
    splits.
    """
    if not isinstance(world, World | str | os.PathLike):
        raise InfiniteWorldError(f"a world is a name such as '3-9', a TOML file or a World, not {world!r}")
    if isinstance(world, str) and re.fullmatch(r"\d+-\d+(-\d{1,9})?", world):
        world = _named(world, size if size is None else checks.whole("size", size, 1))
    elif isinstance(world, str) and world in CONFIGS:
        config = CONFIGS[world]
        world = config if size in (None, config.size) else replace(config, name=f"{world}-{size}", size=size)
    elif not isinstance(world, World):
        world = _from_file(Path(world), size)
    elif size is not None:
        world = replace(world, size=size)
    if per_class is None:
        return world
    rows = checks.whole("per_class", per_class, 1)
    return replace(world, per_class={split: min(rows, own) for split, own in world.per_class.items()} | {"train": rows})


@functools.lru_cache(maxsize=64)
def _named(name: str, size: int | None) -> World:
    low, high, *named_size = name.split("-")
    counts = f"{low}-{high}"
    if named_size and size not in (None, int(named_size[0])):
        raise InfiniteWorldError(f"size {size} contradicts the name {name}")
    size = int(named_size[0]) if named_size else size
    if counts not in CONFIGS:
        return World(name=name, counts=counts, size=size)
    if size in (None, CONFIGS[counts].size) and not named_size:
        return CONFIGS[counts]
    return replace(CONFIGS[counts], name=f"{counts}-{size}", size=size)  # the plain name keeps its meaning


def _from_file(path: Path, size: int | None) -> World:
    if not path.is_file():
        raise InfiniteWorldError(
            f"{path} is not a config ({', '.join(CONFIGS)}), a range of counts such as 3-15, or a TOML file"
        )
    if path.stat().st_size > MOST_WORLD_BYTES:
        raise InfiniteWorldError(f"{path} is larger than a world file's limit of {MOST_WORLD_BYTES:,} bytes")
    try:
        settings = {"name": re.sub(r"[^A-Za-z0-9_-]+", "-", path.stem).strip("-_")}
        settings |= tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return world_of(settings if size is None else {**settings, "size": size})
    except UnicodeDecodeError:
        raise InfiniteWorldError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InfiniteWorldError(f"{path} is not valid TOML: {error}") from None
    except InfiniteWorldError as error:
        raise InfiniteWorldError(f"{path}: {error}") from None


def world_of(settings: Mapping[str, Any]) -> World:
    """Make a `World` of the settings in a world file or a manifest, refusing unknown keys and formats."""
    known = checks.checked(_WORLD_FILE, settings, "the world")
    if (version := known.pop("format", WORLD_FORMAT)) != WORLD_FORMAT:
        advice = "upgrade it" if isinstance(version, int) else "write a whole number, with no quotes"
        raise InfiniteWorldError(f"format is {version!r}, and this release reads format {WORLD_FORMAT}; {advice}")
    return World(**known)
