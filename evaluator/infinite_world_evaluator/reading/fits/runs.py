"""A closed curve as straight runs, for every number of runs.

Dynamic programming splits the curve finely. Then the three neighbouring runs that lose least are refitted as two, again
and again, down to a triangle. Running sums give any run's least-squares line in constant time. They go twice round the
curve, so that a run may pass its start.
"""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...support.jit import Floats, Ints, kernel, subroutine

LONGEST = 40  # points in a run of the first split; it bounds the cost, and merging undoes the cuts
Sides = NDArray[Any]
SIDE = np.dtype(
    [
        ("centre", complex),  # of its middle, which leaves out both ends
        ("heading", complex),  # the unit vector along its middle
        ("corner", complex),  # where it meets the side before
        ("length", float),
        ("points", float),
        ("variance", float),  # of its points across their line
        ("middle_variance", float),
        ("bow", float),  # radians by which it turns from end to end
        ("turn", float),  # radians from the side before
        ("overhang", float),  # the distance from its corner to the curve
    ]
)


@kernel
def resample(points: Floats, count: int) -> Floats:
    """`count` points evenly along a closed curve, lightly smoothed. Further columns are carried along."""
    total, columns = points.shape
    smooth = np.empty((total + 1, columns))
    along = np.zeros(total + 1)
    for index in range(total + 1):
        here = index - total  # negative indices wrap round the curve, and spare a slow division
        for column in range(columns):
            around = points[index - 1, column] + points[min(here + 1, total - 1), column]
            smooth[index, column] = (around + 2 * points[here, column]) / 4
        if index:
            dx, dy = smooth[index, 0] - smooth[index - 1, 0], smooth[index, 1] - smooth[index - 1, 1]
            along[index] = along[index - 1] + math.sqrt(dx * dx + dy * dy) + 1e-9
    even = np.empty((count, columns))
    index = 0
    for sample in range(count):
        place = sample * along[total] / count
        while along[index + 1] < place:
            index += 1
        share = (place - along[index]) / (along[index + 1] - along[index])
        for column in range(columns):
            even[sample, column] = smooth[index, column] * (1 - share) + smooth[index + 1, column] * share
    return even


@kernel
def running_sums(points: Floats) -> Floats:
    """Sums of x, y, xx, xy and yy before each index, twice round."""
    total = len(points)
    sums = np.zeros((2 * total + 1, 5))
    for index in range(2 * total):
        x, y = points[index - total, 0], points[index - total, 1]
        for column, value in enumerate((x, y, x * x, x * y, y * y)):
            sums[index + 1, column] = sums[index, column] + value
    return sums


@subroutine
def _scatter(sums: Floats, start: int, stop: int) -> tuple[float, float, float, float, float]:
    share = 1.0 / (stop - start)
    x, y = sums[stop, 0] - sums[start, 0], sums[stop, 1] - sums[start, 1]
    xx = sums[stop, 2] - sums[start, 2] - x * x * share
    xy = sums[stop, 3] - sums[start, 3] - x * y * share
    yy = sums[stop, 4] - sums[start, 4] - y * y * share
    return x * share, y * share, xx, xy, yy


@subroutine
def _cost(sums: Floats, start: int, stop: int) -> float:
    """The squared distances of a run's points from their best line."""
    _, _, xx, xy, yy = _scatter(sums, start, stop)
    return max(0.0, (xx + yy) / 2 - math.sqrt((xx - yy) ** 2 / 4 + xy * xy))


@subroutine
def _split(sums: Floats, first: int, penalty: float, sizes: Ints) -> int:
    """Write the sizes of the cheapest runs from `first` all the way round, and return how many."""
    total = (len(sums) - 1) // 2
    best, last = np.zeros(total + 1), np.zeros(total + 1, np.int64)
    for stop in range(1, total + 1):
        best[stop] = math.inf
        for size in range(2, min(stop, LONGEST, total // 4) + 1):
            cost = _cost(sums, first + stop - size, first + stop)
            if cost > 3 * penalty:  # splitting this run would pay, and so for any longer one
                break
            if best[stop - size] + cost + penalty < best[stop]:
                best[stop], last[stop] = best[stop - size] + cost + penalty, size
        if last[stop] == 0:
            last[stop] = min(stop, 3)
            best[stop] = math.inf if stop == 1 else 1e9
    count, stop = 0, total
    while stop > 0:
        count, stop = count + 1, stop - last[stop]
    stop = total
    for run in range(count - 1, -1, -1):
        sizes[run], stop = last[stop], stop - last[stop]
    return count


@subroutine
def _halve(sums: Floats, start: int, size: int) -> tuple[int, float]:
    """Where to cut `size` points into two runs, and their cost."""
    stride = max(1, int(math.sqrt(size / 3)))
    low, high, cut, least = 2, size - 2, size // 2, math.inf
    for step in (stride, 1):
        for trial in range(low, high + 1, step):
            cost = _cost(sums, start, start + trial) + _cost(sums, start + trial, start + size)
            if cost < least:
                cut, least = trial, cost
        low, high = max(2, cut - stride + 1), min(size - 2, cut + stride - 1)
    return cut, least


@subroutine
def _span(starts: Ints, count: int, run: int, runs: int, total: int) -> int:
    return int((starts[(run + runs) % count] - starts[run % count] - 1) % total + 1)


@subroutine
def _settle(sums: Floats, starts: Ints, count: int, run: int) -> None:
    """Move the start of a run to where it and the run before it fit best."""
    total = (len(sums) - 1) // 2
    start = starts[(run - 1) % count]
    cut, _ = _halve(sums, start, _span(starts, count, run - 1, 2, total))
    starts[run % count] = (start + cut) % total


@kernel
def split_all_ways(sums: Floats, penalty: float) -> Ints:
    """Row k holds where each of k runs starts, for k from 3 up."""
    total = (len(sums) - 1) // 2
    first, sharpest = 0, 0.0
    for start in range(total):
        cost = _cost(sums, start, start + 7)
        if cost > sharpest:
            first, sharpest = (start + 3) % total, cost
    starts = np.zeros(total, np.int64)
    count = _split(sums, first, penalty, starts)
    for run in range(count):
        starts[run], first = first % total, first + starts[run]
    _settle(sums, starts, count, 0)
    table = np.zeros((count + 1, count), np.int32)
    losses, cuts = np.zeros(count), np.zeros(count, np.int64)
    stale, changed = count, 0
    while True:
        for run in range(count):
            table[count, run] = starts[run]
        if count <= 3:
            return table
        for run in range(changed, changed + min(stale, count)):
            cuts[run % count], loss = _halve(sums, starts[run % count], _span(starts, count, run, 3, total))
            for part in range(run, run + 3):
                start = starts[part % count]
                loss -= _cost(sums, start, start + _span(starts, count, part, 1, total))
            losses[run % count] = loss
        cheapest = 0
        for run in range(count):
            if losses[run] < losses[cheapest]:
                cheapest = run
        starts[(cheapest + 1) % count] = (starts[cheapest] + cuts[cheapest]) % total
        gone = (cheapest + 2) % count
        for run in range(gone, count - 1):
            starts[run], losses[run], cuts[run] = starts[run + 1], losses[run + 1], cuts[run + 1]
        count -= 1
        cheapest -= gone < cheapest
        for run in (0, 2, 1):
            _settle(sums, starts, count, cheapest + run)
        stale, changed = 6, cheapest - 3


@subroutine
def _line(points: Floats, sums: Floats, start: int, stop: int) -> tuple[complex, complex, float]:
    """Return the centre of a run, the unit vector along it, and its variance across that."""
    x, y, xx, xy, yy = _scatter(sums, start, stop)
    largest = (xx + yy) / 2 + math.sqrt((xx - yy) ** 2 / 4 + xy * xy)
    dx, dy = (largest - yy, xy) if xx >= yy else (xy, largest - xx)
    ahead = (_at(points, stop - 1) - _at(points, start)) * complex(dx, -dy)
    scale = math.copysign(1 / (math.sqrt(dx * dx + dy * dy) + 1e-12), ahead.real)
    return complex(x, y), complex(dx * scale, dy * scale), max(0.0, xx + yy - largest) / max(1, stop - start - 2)


@subroutine
def _at(points: Floats, index: int) -> complex:
    index -= len(points) * (index >= len(points))
    return complex(points[index, 0], points[index, 1])


@kernel
def fit_sides(points: Floats, sums: Floats, starts: Ints, trim: float) -> Sides:
    """Fit a side to each run. `trim` is the share of each end that belongs to the corner."""
    sides = np.empty(len(starts), SIDE)
    for run in range(len(starts)):
        side, start, size = sides[run], starts[run], _span(starts, len(starts), run, 1, len(points))
        skip = int(trim * size + 0.5) if size > 4 else 0
        first, stop, half = start + skip, start + size - skip, (size - 2 * skip + 1) // 2
        side["centre"], side["heading"], side["middle_variance"] = _line(points, sums, first, stop)
        side["points"], side["variance"] = size, _cost(sums, start, start + size) / max(1, size - 2)
        chord = (_at(points, start + size - 1) - _at(points, start)) * side["heading"].conjugate()
        side["length"], side["bow"] = max(1e-3, chord.real) * size / max(1, size - 1), 0.0
        if half > 1:
            halves = _line(points, sums, stop - half, stop)[1] * _line(points, sums, first, first + half)[1].conjugate()
            side["bow"] = cmath.phase(halves) * size / (stop - first - half)
    for run in range(len(starts)):
        before, side = sides[run - 1], sides[run]
        turn, step = side["heading"] * before["heading"].conjugate(), side["centre"] - before["centre"]
        along = (side["heading"] * step.conjugate()).imag / (turn.imag + 1e-12)
        joint = (_at(points, starts[run] - 1) + _at(points, starts[run])) / 2
        corner = before["centre"] + along * before["heading"]
        side["turn"], side["overhang"] = cmath.phase(turn), min(abs(corner - joint), side["length"] + before["length"])
        side["corner"] = corner if side["overhang"] < side["length"] + before["length"] else joint
    return sides


@subroutine
def _excess(ratio: float) -> float:
    return math.log(ratio) if ratio > 1 else 0.0


@subroutine
def _turning(points: Floats, reach: int) -> Floats:
    """Return the angle at each point between the chords to the points `reach` before it and after it."""
    angles = np.empty(len(points))
    for index in range(len(points)):
        here = _at(points, index)
        angles[index] = cmath.phase(
            (_at(points, index + reach) - here) * (here - _at(points, index - reach)).conjugate()
        )
    return angles


@subroutine
def _sharpness(angles: Floats, start: int, reach: int, turn: float) -> float:
    """Return the greatest angle that the curve makes near a corner, in the direction of the corner's turn."""
    sharpest = 0.05
    for index in range(start - reach // 2 - 1, start + reach // 2 + 1):
        sharpest = max(sharpest, angles[index % len(angles)] * math.copysign(1.0, turn))
    return sharpest


@kernel
def measure_flaws(points: Floats, sums: Floats, table: Ints, scales: tuple[float, ...], terms: int) -> Floats:
    """Row k measures the polygon with k + 3 sides, by the first fields of `tolerances.PolygonCosts` in their order."""
    size, noise, floor, wobble, stub, notch, corner, trim = scales
    rows = np.zeros((min(len(table) - 1, len(points) // 4) - 2, terms))
    last, near, far = len(rows) + 2, max(3, (len(points) + 25) // 50), max(4, (len(points) + 10) // 20)
    near_angles, far_angles = _turning(points, near), _turning(points, far)
    for count in range(3, last + 1):
        sides = fit_sides(points, sums, table[count, :count], trim)
        middle = worst = turning = perimeter = overhang = 0.0
        for side in sides:
            middle, worst = middle + side["middle_variance"] * side["points"], max(worst, side["variance"])
            turning, perimeter = turning + abs(side["turn"]), perimeter + side["length"]
            overhang = max(overhang, side["overhang"])
        residual, usual = math.sqrt(middle / len(points) + wobble**2), turning / count + 1e-9
        hand, maybe_hand = min(1.0, _excess(residual / noise)), min(1.0, _excess(residual / noise / 0.6))
        crooked = most_crooked = dull = flat = soft = kink = sharpest = notches = flares = stubs = uneven = 0.0
        softest = math.pi
        for run in range(count):
            before, side, after, start = sides[run - 1], sides[run], sides[(run + 1) % count], table[count, run]
            turn = abs(side["turn"]) + 1e-6
            # An arc of this length and turn rises by length * turn / 8, and leaves 0.298 of that as its residual.
            arc = (0.298 / 8 * side["length"] * (turn + abs(after["turn"])) / 2) ** 2
            crooked += math.log((side["middle_variance"] + floor**2 + wobble**2) / arc) / (2 * count)
            most_crooked = max(most_crooked, (side["variance"] + floor**2 + wobble**2) / arc)
            dullness = min(1.5, max(0.0, (side["bow"] + before["bow"]) / math.copysign(2 * turn, side["turn"])))
            dull += max(0.0, dullness - 0.4)
            flat += _excess(min(0.4 * usual, 0.7 * corner) / turn)
            notches += (side["turn"] < 0) * min(1.0, 6 / count) ** 3
            flares += _excess(perimeter / count / 2 / side["length"]) * (min(turn, abs(after["turn"])) < 3 * corner)
            stubs += _excess((stub + notch * (max(side["turn"], after["turn"]) < 0)) / side["length"])
            stubs += _excess(2 * side["overhang"] / max(side["length"], before["length"]))  # a hairpin has a tip
            uneven += _excess(perimeter / count / 2 / side["length"]) * (usual < 1.4 * corner)
            if hand:
                soft += _excess(min(0.7 * usual, 2 * corner) / _sharpness(near_angles, start, near, side["turn"]))
                sharpness = _sharpness(far_angles, start, far, side["turn"])
                softest, sharpest = min(softest, sharpness), max(sharpest, sharpness)
                for index in range(start + near + 1, start + int(side["points"]) - near - 1):
                    kink = max(kink, abs(near_angles[index % len(points)]))
        flaws = (
            *(1.0, math.log(usual * count / (2 * math.pi))),
            *(crooked, math.log(most_crooked) / 2, math.log(1 + worst / noise**2) / 2, stubs, uneven),
            *(dull, flat),
            *(hand, hand * math.log(count), hand * soft, hand * _excess(overhang / size / 0.03)),
            *(hand * _excess(min(sharpest, math.pi / 2) / softest), hand * _excess(2.5 * kink / (corner + 1e-9))),
            *(maybe_hand * notches, maybe_hand * flares),
        )
        for term, flaw in enumerate(flaws):
            rows[count - 3, term] = flaw
        if worst <= noise**2:  # every side is straight, so many more would only trace the pixels
            last = min(last, count * 3 // 2 + 1)
        if count == last:
            break
    return rows[: last - 2]


@kernel
def corners(sides: Sides, outward: float) -> Floats:
    """Return the (x, y) at which each side meets the one before, once all are moved `outward`."""
    vertices = np.empty((len(sides), 2))
    for run in range(len(sides)):
        mitre = -1j * (sides[run - 1]["heading"] + sides[run]["heading"]) / (1.001 + math.cos(sides[run]["turn"]))
        corner = sides[run]["corner"] + outward * mitre
        vertices[run, 0], vertices[run, 1] = corner.real, corner.imag
    return vertices
