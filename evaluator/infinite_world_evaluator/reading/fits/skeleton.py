"""Strokes thinned to one pixel, and the walks along them that `sketches` needs.

Every raster here has an empty margin, so no kernel checks bounds.
"""

import math

import numpy as np

from ...support.jit import Bytes, Ints, kernel, subroutine

_AROUND = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from north


def _tables() -> tuple[Bytes, Bytes]:
    """For each of the 256 neighbourhoods: whether Guo and Hall's two passes remove its centre, and
    whether the centre is a loose end."""
    removable, loose = np.zeros((2, 256), np.uint8), np.zeros(256, np.uint8)
    for code in range(256):
        p = [bool(code >> bit & 1) for bit in range(8)]
        pieces = sum(not p[i] and (p[i + 1] or p[(i + 2) % 8]) for i in (0, 2, 4, 6))
        pairs = min(sum(p[i - 1] or p[i] for i in (0, 2, 4, 6)), sum(p[i] or p[i + 1] for i in (0, 2, 4, 6)))
        if pieces == 1 and 2 <= pairs <= 3:
            removable[0, code] = not ((p[4] or p[5] or not p[7]) and p[6])
            removable[1, code] = not ((p[0] or p[1] or not p[3]) and p[2])
        loose[code] = pieces == 1 and pairs == 1
    return removable, loose


_REMOVABLE, _LOOSE = _tables()


@subroutine
def _code(raster: Bytes, y: int, x: int) -> int:
    code = 0
    for bit, (dy, dx) in enumerate(_AROUND):
        if raster[y + dy, x + dx]:
            code |= 1 << bit
    return code


@kernel
def _erode(raster: Bytes, pixels: Ints, removable: Bytes, rounds: int) -> None:
    """Remove the pixels that each table in turn calls removable, until none is or the rounds are up.

    A pixel is looked at only until both tables have seen it since a neighbour last went.
    """
    count, doomed = len(pixels), np.empty_like(pixels)
    looks = np.zeros(raster.shape, np.uint8)  # how many are still due
    for index in range(count):
        looks[pixels[index, 0], pixels[index, 1]] = 2
    for step in range(rounds):
        kept = gone = 0
        for index in range(count):
            y, x = pixels[index, 0], pixels[index, 1]
            looks[y, x] -= 1
            if removable[step % 2, _code(raster, y, x)]:
                doomed[gone, 0], doomed[gone, 1], gone = y, x, gone + 1
            elif looks[y, x]:
                pixels[kept, 0], pixels[kept, 1], kept = y, x, kept + 1
        for index in range(gone):
            raster[doomed[index, 0], doomed[index, 1]] = 0
        for index in range(gone):
            for y in range(doomed[index, 0] - 1, doomed[index, 0] + 2):
                for x in range(doomed[index, 1] - 1, doomed[index, 1] + 2):
                    if raster[y, x]:
                        if not looks[y, x]:
                            pixels[kept, 0], pixels[kept, 1], kept = y, x, kept + 1
                        looks[y, x] = 2
        if not (count := kept):
            return


def pixels_of(raster: Bytes) -> Ints:
    """The (y, x) of each set pixel."""
    return np.stack(np.divmod(np.flatnonzero(raster.view(np.bool_)), raster.shape[1]), axis=1)


def thin(mask: Bytes) -> Bytes:
    """Return the skeleton of a mask, by Guo and Hall's thinning."""
    skeleton = mask.copy()
    _erode(skeleton, pixels_of(mask), _REMOVABLE, mask.size)
    return skeleton


def prune(skeleton: Bytes, steps: int) -> Bytes:
    """Shorten every loose branch by `steps` pixels."""
    pruned = skeleton.copy()
    _erode(pruned, pixels_of(skeleton), np.stack([_LOOSE, _LOOSE]), steps)
    return pruned


def loose_ends(skeleton: Bytes) -> Ints:
    """Return the (y, x) of each pixel at which a branch ends."""
    pixels = pixels_of(skeleton)
    return pixels[_are_loose(skeleton, pixels, _LOOSE) > 0]


@kernel
def _are_loose(skeleton: Bytes, pixels: Ints, loose: Bytes) -> Bytes:
    found = np.zeros(len(pixels), np.uint8)
    for index in range(len(pixels)):
        found[index] = loose[_code(skeleton, pixels[index, 0], pixels[index, 1])]
    return found


@kernel
def shortest_bridge(
    skeleton: Bytes, pixels: Ints, ends: Ints, reach: float, detour: float, to_end: float
) -> tuple[int, int, int, int]:
    """The (x, y) of a loose end and of the nearest ink that is a long way round from it; -1 if none."""
    way = np.zeros(skeleton.shape, np.int32)
    is_end = np.zeros(skeleton.shape, np.uint8)
    for index in range(len(ends)):
        is_end[ends[index, 0], ends[index, 1]] = 1
    queue = np.empty((len(pixels), 2), np.int64)
    best, least = (-1, -1, -1, -1), math.inf
    for index in range(len(ends)):
        y0, x0 = ends[index, 0], ends[index, 1]
        queue[0, 0], queue[0, 1], way[y0, x0] = y0, x0, 1
        head, tail = 0, 1
        while head < tail:
            y, x = queue[head, 0], queue[head, 1]
            head += 1
            for dy, dx in _AROUND:
                if skeleton[y + dy, x + dx] and not way[y + dy, x + dx]:
                    way[y + dy, x + dx] = way[y, x] + 1
                    queue[tail, 0], queue[tail, 1] = y + dy, x + dx
                    tail += 1
        for pixel in range(len(pixels)):
            y, x = pixels[pixel, 0], pixels[pixel, 1]
            across = math.sqrt((y - y0) ** 2 + (x - x0) ** 2)
            is_far_round = way[y, x] == 0 or way[y, x] > detour * across + reach
            cost = across * to_end if is_end[y, x] else across
            if is_far_round and across <= reach and cost < least:
                best, least = (x0, y0, x, y), cost
            way[y, x] = 0
    return best
