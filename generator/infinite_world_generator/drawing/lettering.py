"""A figure's corners or lines get letters, which are placed so that its question has the answer that was dealt.

The answer is always plain to see, and each letter is clearly nearest to its own corner or line. A figure that allows
neither is laid out again. Lengths are in pixels of the world's layout size.
"""

from typing import NamedTuple

import numpy as np

from infinite_world_evaluator.support.arrays import Floats

from ..figures.design import Layout, on_grid
from ..figures.layouts import MARGIN
from ..worlds.letter_questions import Quiz

HEIGHT = 2.9  # of a letter
RADIUS = 2.1  # of the disc that holds the widest letter
SPACING = 1.0  # of ground between that disc and any stroke
SHRINKING, THINNING = 0.8, 0.45  # the figure and its stroke shrink to these shares, to leave room
LONGER = 1.25  # the longest side or line over the next
HIGHER = 0.08  # share of the image by which the highest corner stands above the next
NEARER = 1.4  # a letter's distance to any other corner, over that to its own


class Lettered(NamedTuple):
    """A lettered figure has a letter and its centre for each corner or line, in the order of its vertices."""

    layout: Layout
    letters: list[str]
    places: Floats


def lettered(layout: Layout, quiz: Quiz, draw: float, size: int) -> Lettered | None:
    """Letter a figure, or return None if it does not suit the quiz. `draw` picks the corner or line asked about."""
    stroke, count = layout.stroke * THINNING, len(quiz.letters)
    reach, chosen = RADIUS + SPACING + stroke / 2, int(draw * count)
    if layout.closed:
        vertices = layout.vertices * SHRINKING
        places, answering = _by_corners(vertices, reach), _answering_corners(vertices, quiz.kind, chosen, size)
    else:
        vertices, places = _aligned(layout.vertices * SHRINKING, reach, chosen if quiz.kind == "longest_line" else None)
        answering = [chosen] if quiz.kind == "longest_line" else [1, 0] if draw < 0.5 else [count - 2, count - 1]
    points = np.vstack([vertices, places - RADIUS, places + RADIUS])
    low, high = MARGIN / 2 - points.min(axis=0), size - MARGIN / 2 - points.max(axis=0)
    if not answering or (low > high).any() or (layout.closed and not _is_clear(vertices, places, reach)):
        return None
    shift = np.clip(size * (1 - SHRINKING) / 2, low, high)
    vertices, places = on_grid(vertices + shift), on_grid(places + shift)
    order = [*answering, *(at for at in range(count) if at not in answering)]
    paths = vertices[None] if layout.closed else vertices.reshape(-1, 2, 2)
    letters = [quiz.letters[order.index(at)] for at in range(count)]
    return Lettered(Layout(vertices, stroke, paths, layout.closed), letters, places)


def _answering_corners(corners: Floats, kind: str, chosen: int, size: int) -> list[int]:
    """Return the corners that take the quiz's first letters, or none if the answer would not be plain."""
    if kind == "neighbor":
        return [(chosen + 1) % len(corners), chosen]  # with y downwards, a layout's corners run clockwise
    if kind == "highest":
        first, second = np.argsort(corners[:, 1], kind="stable")[:2].tolist()
        return [first] if corners[second, 1] - corners[first, 1] >= HIGHER * size else []
    sides = _lengths(np.roll(corners, -1, axis=0) - corners)
    second, first = np.argsort(sides, kind="stable")[-2:].tolist()
    return [first, (first + 1) % len(corners)] if sides[first] >= LONGER * sides[second] else []


def _by_corners(corners: Floats, reach: float) -> Floats:
    """Return a place outside each corner, on its bisector. In a notch it lies farther out, to clear both sides."""
    sides = np.roll(corners, -1, axis=0) - corners
    leaving = sides / _lengths(sides)[:, None]
    arriving = np.roll(leaving, 1, axis=0)
    outward = (leaving + arriving)[:, ::-1] * (1, -1)
    is_notch = arriving[:, 0] * leaving[:, 1] < arriving[:, 1] * leaving[:, 0]
    widths = _lengths(outward)
    return np.asarray(corners + outward * (reach / widths / np.where(is_notch, widths / 2, 1))[:, None])


def _is_clear(corners: Floats, places: Floats, reach: float) -> bool:
    sides, offsets = np.roll(corners, -1, axis=0) - corners, places[:, None] - corners
    shares = ((offsets * sides).sum(axis=2) / np.square(sides).sum(axis=1)).clip(0, 1)
    distances, is_other = _lengths(offsets), ~np.eye(len(corners), dtype=bool)
    return bool(
        _lengths(offsets - shares[:, :, None] * sides).min() > 0.95 * reach
        and _lengths(places[:, None] - places)[is_other].min() > 2 * RADIUS
        and (distances > NEARER * distances.diagonal()[:, None])[is_other].all()
    )


def _aligned(ends: Floats, reach: float, longest: int | None) -> tuple[Floats, Floats]:
    """Start all lines level and far enough apart for letters, and return their ends and the letters' places."""
    lengths = _lengths(ends[1::2] - ends[::2])
    along = (ends[1] - ends[0]) / lengths[0]
    across = along[::-1] * (-1, 1)
    offsets = ((ends[::2] - ends[0]) * across).sum(axis=1)
    offsets = np.append(0, np.maximum(np.diff(offsets), 2 * RADIUS + SPACING / 2).cumsum())
    if longest is not None:
        lengths = np.where(np.arange(len(lengths)) == longest, lengths.max(), lengths / LONGER)
    starts = ends[0] + offsets[:, None] * across
    return np.stack([starts, starts + lengths[:, None] * along], axis=1).reshape(-1, 2), starts - reach * along


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(vectors).sum(axis=-1)))
