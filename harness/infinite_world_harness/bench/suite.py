"""The suite fixes the problems, their prompts, the image sizes, the stopping rule and the metric's version.

A problem is a pure function of its id. The digest covers all of this, so any change makes another suite.
"""

import functools
import hashlib
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from infinite_world_evaluator.inputs import load_reply
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds import checks

from . import witnesses
from .polygons import interior_angles, side_lengths
from .tracks import PICTURE_REACH, PROMPTS, SVG_REACH, TRACKS

SUITE = "iw-1"
RUNGS = ((3, 4), (5, 6), (7, 9), (10, 13), (14, 18), (19, 25), (26, 35), (36, 49), (50, 69), (70, 99), (100, 139),
         (140, 199))  # fmt: skip
PER_RUNG = 10  # problems
ALL_BUT_FAILED = 1  # passes at most; a track stops after two such rungs in a row
SVG_SIZES = (1024, 2048)  # pixels; the second is for a closer look
LEAST_FILL = 0.3  # of the least certified size; under half of what the certificate's drawings span
LEAST_QUESTION_SIZE = 1024  # pixels

# A prompt's style is its canvas or its ink. It is not judged, and makes the prompts of one level differ. The suite and
# the training problems share no style, and so no prompt.
_STYLES: dict[str, Sequence[object]] = {
    "svg": range(600, 1600, 10),
    "image": [
        f"{ink} {pen}" for ink in ("black", "dark blue", "dark red", "dark green") for pen in ("ink", "pen", "paint")
    ],
    "questions": range(PER_RUNG),
}
_TRAINING_STYLES: dict[str, Sequence[object]] = _STYLES | {
    "svg": [side for side in range(500, 2000) if side % 10],
    "image": [f"{ink} {pen}" for ink in ("black", "blue", "red", "green", "purple") for pen in ("marker", "strokes")],
}


@dataclass(frozen=True)
class Problem:
    """A problem is one thing to ask.

    Attributes:
        id: Its name, from which `problem_of` makes a problem of the suite again.
        task: `svg`, `image` or `questions`.
        track: The name of its track.
        level: The count that is asked for, or asked about.
        figure: What a right drawing is read as.
        given: The turns, angles or lengths as the prompt lists them, or "".
        prompt: The text that is sent.
        witness: SVG that solves it.
    """

    id: str
    task: str
    track: str
    level: int
    figure: str
    given: str
    prompt: str
    witness: str

    @property
    def least_size(self) -> int:
        """The side in pixels of the smallest picture in which the judge is certified for this level."""
        reach = PICTURE_REACH.get(self.track, PICTURE_REACH["irregular"])
        return min((size for size, top in reach.items() if top >= self.level), default=max(reach))

    def image(self) -> Image.Image:
        """Draw the witness as a question shows it."""
        return Image.fromarray(load_reply(self.witness, max(LEAST_QUESTION_SIZE, self.least_size)))

    def row(self) -> dict[str, Any]:
        """Return the fields, without the witness."""
        return {name: value for name, value in asdict(self).items() if name != "witness"}


def tracks_of(task: str, chosen: str | Sequence[str] | None = None) -> list[str]:
    """Check a task and a choice of its tracks, and return those in the suite's order. None chooses all."""
    if task not in PROMPTS:
        raise InfiniteWorldError(f"task must be one of {', '.join(PROMPTS)}, not {task!r}")
    known = [name for name, track in TRACKS.items() if track.question or task == "svg"]
    names = known if chosen is None else chosen.replace(",", " ").split() if isinstance(chosen, str) else list(chosen)
    if not names or set(names) - set(known):
        raise InfiniteWorldError(f"the tracks of {task} are {', '.join(known)}; got {chosen!r}")
    return [name for name in known if name in names]


def top_rung(task: str, track: str, size: int | None = None) -> int:
    """Count the rungs on which the judge is certified. For pictures, `size` is their shorter side, if it is known."""
    if task == "svg":
        reach = SVG_REACH[track]
    else:
        reach = max((top for least, top in PICTURE_REACH[track].items() if size is None or least <= size), default=0)
    return sum(high <= reach for _, high in RUNGS)


@functools.lru_cache(maxsize=256)
def rung_problems(task: str, track: str, rung: int, seed: int = 0) -> tuple[Problem, ...]:
    """Make a rung's problems. Their levels cover its band evenly from a random start, so the answers are balanced."""
    name, (low, high) = f"{track}-{seed}-{rung}", RUNGS[rung]
    random, low = Random(f"{SUITE}/{name}"), max(low, TRACKS[track].least)
    start, styles = random.random(), random.sample(_STYLES[task], PER_RUNG)
    levels = (low + int((index + start) * (high + 1 - low) / PER_RUNG) for index in range(PER_RUNG))
    return tuple(_make(task, f"{name}-{index}", track, level, styles[index]) for index, level in enumerate(levels))


def problem_of(name: str) -> Problem:
    """Return the suite's problem that has this id."""
    if parts := re.fullmatch(r"([a-z]+)-([a-z]+)-(-?\d{1,30})-(\d\d?)-(\d)", name):
        task, track, (seed, rung, index) = parts[1], parts[2], map(int, parts.groups()[2:])
        if track in tracks_of(task) and rung < top_rung(task, track):
            return rung_problems(task, track, rung, seed)[index]
    raise InfiniteWorldError(f"the suite {SUITE} has no problem {name!r:.60}")


def all_problems(task: str, tracks: str | Sequence[str] | None = None, seed: int = 0) -> Iterator[Problem]:
    """Yield every problem that a model could be asked."""
    for track in tracks_of(task, tracks):
        for rung in range(top_rung(task, track)):
            yield from rung_problems(task, track, rung, seed)


def problems(track: str, level: int, task: str = "svg", seed: int = 0) -> Iterator[dict[str, Any]]:
    """Yield problems to train on, without end. None of them is in the suite, under any seed.

    Each is a row with a `prompt` and a `witness` that solves it, and for `questions` an `image`. The trainers' reward
    functions take such rows, and give 1 for a pass.

    Args:
        track: One of the task's tracks.
        level: The count, from 3 to the track's top rung. Above that, the reward could be wrong.
        task: `svg`, `image` or `questions`.
        seed: Each seed gives other problems.
    """
    (track,) = tracks_of(task, [track])
    level = checks.whole("level", level, TRACKS[track].least, RUNGS[top_rung(task, track) - 1][1])
    names = (f"train-{track}-{seed}-{level}-{index}" for index in itertools.count())
    made = (_make(task, name, track, level, Random(name).choice(_TRAINING_STYLES[task])) for name in names)
    return (asdict(each) | ({"image": each.image()} if task == "questions" else {}) for each in made)


@functools.cache
def digest() -> str:
    """Return the suite's digest. The problems of seed 0 stand for those of every seed."""
    rules = SUITE, RUNGS, PER_RUNG, ALL_BUT_FAILED, METRIC_VERSION
    sizes = SVG_SIZES, LEAST_FILL, LEAST_QUESTION_SIZE, PICTURE_REACH
    everything = [rules, sizes, [asdict(problem) for task in PROMPTS for problem in all_problems(task)]]
    return hashlib.sha256(json.dumps(everything).encode()).hexdigest()[:16]


def _make(task: str, name: str, track: str, level: int, style: object) -> Problem:
    figure, given, witness = _witness(name, track, level)
    slots = {"n": level, "shape": figure, "given": given}
    texts = {key: getattr(TRACKS[track], key).format(**slots) for key in ("subject", "rules", "question")}
    prompt = PROMPTS[task].format(style=style, **texts)
    return Problem(f"{task}-{name}", task, track, level, figure, given, prompt, witness)


@functools.lru_cache(maxsize=1024)  # the tasks share their witnesses
def _witness(name: str, track: str, level: int) -> tuple[str, str, str]:
    """Draw a witness, and return its figure, the list that a prompt gives of it, and its SVG."""
    random, figure = Random(f"{SUITE}/{name}"), TRACKS[track].figure
    if track == "groups":
        shape = random.choice(list(witnesses.SHAPES))
        return shape, "", witnesses.group(level, shape, random)
    if track in ("lines", "regular"):
        return figure, "", (witnesses.lines if track == "lines" else witnesses.regular)(level, random)
    corners = witnesses.jagged(level, random, concave=level > 3 and track in ("turns", "angles"))
    angles, lengths = interior_angles(corners), side_lengths(corners)
    lists = {
        "turns": np.where(angles > 180, "reflex", "convex"),
        "angles": np.diff(angles.cumsum().round(), prepend=0).astype(int),  # so rounded, they keep their sum
        "lengths": (lengths * random.uniform(40, 70) / lengths.min()).round().astype(int),
    }
    return figure, ", ".join(map(str, lists.get(track, ()))), witnesses.outline(corners)
