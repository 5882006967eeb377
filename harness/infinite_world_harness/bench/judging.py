"""The judge reads a reply from its pixels, and passes it only if it is exactly what the problem asks for.

SVG that fails is drawn again at twice the size, unless it shows a figure with pixels to spare: one that spans more than
the smallest picture that is certified for its level. A drawing that spans far less than that is too fine.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from infinite_world_evaluator.inputs import load_image, load_reply
from infinite_world_evaluator.language.targets import Target, count_of
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.overlay import mark_reading
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.answer_grading import grade_answer
from infinite_world_evaluator.scoring.grading import grade
from infinite_world_evaluator.support.arrays import Bytes
from infinite_world_evaluator.support.errors import ImageError, TargetError
from infinite_world_evaluator.svg.errors import CutOffError, UnsupportedSvgError

from .polygons import interior_angles, orders, sharpened, side_lengths
from .suite import LEAST_FILL, SVG_SIZES, Problem, tracks_of
from .tracks import ANGLE_TOLERANCE, LENGTH_TOLERANCE

PASSED, WRONG, TOO_FINE, CUT_OFF = "passed", "wrong", "too fine", "cut off"
NO_ANSWER, UNSUPPORTED = "no answer", "unsupported"
BLUNT_TIP = 0.015  # of a polygon's size; prompts allow no side so short, but a stroke's bevelled join leaves one


class Verdict(NamedTuple):
    """A verdict says whether a reply solves its problem.

    Attributes:
        outcome: `passed`, or how it fails: `wrong`, `too fine` to read, `cut off` at the token limit, `no answer` that
            can be drawn or parsed, or SVG that is `unsupported`, such as a script.
        reason: Why it fails, in words.
        reading: What was read in a drawing.
        size: The width and height of the pixels that were read.
        faults: The corner, or the two ends of the side, that the reason names, as places in the reading's vertices.
    """

    outcome: str
    reason: str = ""
    reading: Reading | None = None
    size: tuple[int, int] | None = None
    faults: tuple[int, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether the reply solves the problem."""
        return self.outcome == PASSED

    def __bool__(self) -> bool:
        return self.passed


def judge(problem: Problem | Mapping[str, Any], reply: Any) -> Verdict:
    """Judge a reply to a problem of the benchmark.

    Args:
        problem: A row of `problems`, or of the suite.
        reply: The model's text, which is never opened as a file; or for the task `image`, an image in any form.
    """
    problem = _problem_of(problem)
    if problem.task == "questions":
        graded = grade_answer(reply, {"kind": "count", "figure": problem.figure, "count": problem.level})
        if not graded.parsed.isdigit():
            return Verdict(NO_ANSWER, f"the answer is {graded.parsed}")
        return Verdict(PASSED) if graded.right else Verdict(WRONG, f"answered {graded.parsed}, not {problem.level}")
    try:
        for size in SVG_SIZES if isinstance(reply, str) else SVG_SIZES[:1]:
            verdict, fill = _look(problem, rgb := _pixels(reply, size)), _span(rgb) / problem.least_size
            if verdict.passed or not fill or (fill >= 1 and verdict.reading and verdict.reading.figure):
                break
    except ImageError as error:
        kinds: dict[type, str] = {CutOffError: CUT_OFF, UnsupportedSvgError: UNSUPPORTED}
        return Verdict(kinds.get(type(error), NO_ANSWER), str(error))
    return verdict._replace(outcome=TOO_FINE) if not verdict and 0 < fill < LEAST_FILL else verdict


def picture(problem: Problem, reply: Any, side: int = 512, verdict: Verdict | None = None) -> Image.Image | None:
    """Show what was drawn or asked about, or return None if nothing can be shown.

    Given the `verdict`, its reading is traced in green, and the corner or side that is at fault in red.
    """
    try:
        rgb = np.asarray(problem.image()) if problem.task == "questions" else _pixels(reply, 2 * side)
    except ImageError:
        return None
    if not (verdict is not None and verdict.reading and verdict.size):
        return mark_reading(rgb, Reading(), side)
    places = np.reshape(verdict.reading.vertices, (-1, 2)) / max(verdict.size)
    shown = mark_reading(rgb, replace(verdict.reading, vertices=tuple(places * max(rgb.shape))), side)
    spots, pen, width = [tuple(places[at] * side) for at in verdict.faults], ImageDraw.Draw(shown), 1 + side // 128
    pen.line(spots, "red", width)
    for spot in spots:
        pen.circle(spot, 4 * width, outline="red", width=width)
    return shown


def _problem_of(row: Problem | Mapping[str, Any]) -> Problem:
    if isinstance(row, Problem):
        return row
    if missing := {"task", "track", "level", "figure"} - set(row):
        raise TargetError(f"a problem needs {', '.join(sorted(missing))}; pass the whole row that `problems` gives")
    (track,) = tracks_of(row["task"], [row["track"]])
    level, given = count_of(row["level"]) or 0, str(row.get("given"))
    if track in ("turns", "angles", "lengths") and len(given.split(",")) != level:
        raise TargetError(f"a problem of {track} at level {level} needs as many values in `given`, not {given!r:.60}")
    return Problem("", row["task"], track, level, row["figure"], given, "", "")


def _pixels(reply: Any, size: int) -> Bytes:
    return load_reply(reply, size) if isinstance(reply, str) else load_image(reply)


def _span(rgb: Bytes) -> float:
    """Return the mean side, in pixels, of the box round all that differs from the top left corner."""
    gray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    *_, width, height = cv2.boundingRect((cv2.absdiff(gray, np.full_like(gray, gray[0, 0])) > 16).view(np.uint8))
    return math.sqrt(width * height)


def _look(problem: Problem, rgb: Bytes) -> Verdict:
    """Judge pixels: first the figure and its count, and then the order of its turns, angles or lengths."""
    reading, faults = read(rgb), tuple[int, ...]()
    if reading.figure == "irregular_polygon" and len(reading.vertices) > problem.level:
        corners = sharpened(np.dot(reading.vertices, (1, 1j)), BLUNT_TIP * np.ptp(reading.vertices, axis=0).max())
        if len(corners) == problem.level:
            reading = replace(
                reading, count=len(corners), vertices=tuple((it.real, it.imag) for it in corners.tolist())
            )
    reason = grade(reading, Target(problem.figure, problem.level)).reason
    if not reason and problem.figure == "polygon":
        reason, faults = _compare(problem, reading)
    outcome = TOO_FINE if reading.exception == "unresolved" else WRONG if reason else PASSED
    return Verdict(outcome, reason, reading, (rgb.shape[1], rgb.shape[0]), faults)


def _compare(problem: Problem, reading: Reading) -> tuple[str, tuple[int, ...]]:
    """Try every way round the polygon. If none matches the given list, name the worst fault of the nearest one."""
    corners, ways = np.array([complex(*vertex) for vertex in reading.vertices]), orders(problem.level)
    given = np.array([each.strip() for each in problem.given.split(",")])
    if problem.track == "turns":
        found = np.where(interior_angles(corners) > 180, "reflex", "convex")[ways]
        errors, wording = 2.0 * (found != given), "corner {} is {}, not {}"
    elif problem.track == "angles":
        found = interior_angles(corners)[ways]
        errors, wording = np.abs(found - given.astype(float)) / ANGLE_TOLERANCE, "corner {} is {:.1f}°, not {}°"
    else:
        ratios = side_lengths(corners)[ways] / given.astype(float)
        # The middle of the range is the scale that passes, if any does. Otherwise the median shows which side is off.
        most, least = ratios.max(axis=1, keepdims=True), ratios.min(axis=1, keepdims=True)
        fits = most - least <= (most + least) * LENGTH_TOLERANCE / 100
        ratios /= np.where(fits, (most + least) / 2, np.median(ratios, axis=1, keepdims=True))
        found = ratios * given.astype(float)
        errors, wording = np.abs(ratios - 1) * 100 / LENGTH_TOLERANCE, "side {} is {:.1f} long, not {}"
    wrong = (errors > 1).sum(axis=1)
    way = np.lexsort((errors.sum(axis=1), wrong))[0]
    if not wrong[way]:
        return "", ()
    worst = int(errors[way].argmax())
    reason = wording.format(worst + 1, found[way, worst], given[worst]).replace(".0°", "°")
    corner = int(ways[way, worst])
    faults = (corner, (corner + 1) % problem.level) if problem.track == "lengths" else (corner,)
    return reason + f"; {wrong[way]} of {problem.level} are wrong" * int(wrong[way] > 1), faults
