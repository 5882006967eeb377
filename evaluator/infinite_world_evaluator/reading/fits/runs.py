"""A closed curve as straight runs, for every number of runs.

Dynamic programming splits the curve finely. Then the three neighbouring runs that lose least are
refitted as two, again and again, down to a triangle. Running sums give any run's least-squares
line in constant time. They go twice round the curve, so that a run may pass its start.
"""

import math

import numpy as np

from ...support.jit import Floats, Ints, kernel, subroutine

LONGEST = 40  # points in a run of the first split; it bounds the cost, and merging undoes the cuts

# The columns of `fit_sides`.
X, Y, DX, DY, LENGTH, SQUARED_RESIDUAL, POINTS, TURN = range(8)

# The columns of `describe`.
(
    RESIDUAL,
    MIDDLE_RESIDUAL,
    CURVATURE,
    SHORTEST,
    MEAN_SIDE,
    LEAST_TURN,
    SHALLOW,
    LEAST_RISE,
    SHORTEST_NOTCH,
    LEAST_ANGLE,
) = range(10)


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


@kernel
def roughness(sums: Floats, window: int) -> float:
    """The residual that straight stretches of `window` points have: the mean of the better half."""
    total = (len(sums) - 1) // 2
    limit = math.inf
    for _ in range(2):
        kept, costs = 0, 0.0
        for start in range(0, total, 2):
            cost = _cost(sums, start, start + window)
            if cost <= limit:
                kept, costs = kept + 1, costs + cost
        limit = 1.5 * costs / kept + 1e-12
    return math.sqrt(limit / (window - 2))


@kernel
def window_residuals(sums: Floats, window: int) -> Floats:
    """Return the residual of the `window` points that start at each point."""
    residuals = np.empty((len(sums) - 1) // 2)
    for start in range(len(residuals)):
        residuals[start] = math.sqrt(_cost(sums, start, start + window) / (window - 2))
    return residuals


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


@kernel
def fit_sides(points: Floats, sums: Floats, starts: Ints, trim: float) -> Floats:
    """For each run: its centre, unit direction, length, squared residual and points used, and the
    turn from the run before. `trim` is the share of each end that is left out of the fit."""
    total, count = len(points), len(starts)
    sides = np.empty((count, 8))
    for run in range(count):
        start, size = starts[run], (starts[(run + 1) % count] - starts[run] - 1) % total + 1
        skip = int(trim * size + 0.5) if size > 4 else 0
        x, y, xx, xy, yy = _scatter(sums, start + skip, start + size - skip)
        largest = (xx + yy) / 2 + math.sqrt((xx - yy) ** 2 / 4 + xy * xy)
        dx, dy = (largest - yy, xy) if xx >= yy else (xy, largest - xx)
        norm = math.sqrt(dx * dx + dy * dy) + 1e-12
        last = (start + size - 1) % total
        reach = ((points[last, 0] - points[start, 0]) * dx + (points[last, 1] - points[start, 1]) * dy) / norm
        norm = math.copysign(norm, reach)
        sides[run, X], sides[run, Y], sides[run, DX], sides[run, DY] = x, y, dx / norm, dy / norm
        sides[run, LENGTH] = abs(reach) * size / max(1, size - 1)
        sides[run, SQUARED_RESIDUAL], sides[run, POINTS] = max(0.0, xx + yy - largest), size - 2 * skip
    for run in range(count):
        ax, ay, bx, by = sides[run - 1, DX], sides[run - 1, DY], sides[run, DX], sides[run, DY]
        sides[run, TURN] = math.atan2(ax * by - ay * bx, ax * bx + ay * by)
    return sides


@kernel
def describe(points: Floats, sums: Floats, table: Ints, most: int, shallow: float) -> Floats:
    """Row k describes the fit with k runs; the columns are named at the top of this file."""
    rows = np.full((min(len(table), most + 1), 10), math.inf)
    for count in range(3, len(rows)):
        whole = fit_sides(points, sums, table[count, :count], 0.0)
        sides = fit_sides(points, sums, table[count, :count], 0.15)
        residual = middle = freedom = smooth = length = shallows = 0.0
        row = rows[count]
        for run in range(count):
            turn, side, before = abs(sides[run, TURN]), sides[run, LENGTH], sides[run - 1, LENGTH]
            residual, middle = residual + whole[run, SQUARED_RESIDUAL], middle + sides[run, SQUARED_RESIDUAL]
            freedom, length = freedom + max(0.0, sides[run, POINTS] - 2), length + side
            # An arc of this length and turn rises length * turn / 8, and leaves 0.298 of that as residual.
            arc_turn = (turn + abs(sides[(run + 1) % count, TURN])) / 2
            smooth += whole[run, POINTS] * (0.298 * side * arc_turn / 8) ** 2
            chord = math.sqrt(side * side + before * before + 2 * side * before * math.cos(turn))
            rise = side * before * math.sin(min(turn, math.pi / 2)) / (chord + 1e-9)
            row[SHORTEST], row[LEAST_TURN] = min(row[SHORTEST], side), min(row[LEAST_TURN], turn)
            row[LEAST_RISE], row[LEAST_ANGLE] = min(row[LEAST_RISE], rise), min(row[LEAST_ANGLE], math.pi - turn)
            if max(sides[run, TURN], sides[(run + 1) % count, TURN]) < 0:
                row[SHORTEST_NOTCH] = min(row[SHORTEST_NOTCH], side)
            shallows += turn < shallow
        row[RESIDUAL] = math.sqrt(residual / len(points))
        row[MIDDLE_RESIDUAL] = math.sqrt(middle / max(1.0, freedom))
        row[CURVATURE] = math.sqrt(residual / (smooth + 1e-12))
        row[MEAN_SIDE], row[SHALLOW] = length / count, shallows / count
    return rows


@kernel
def corners(sides: Floats, outward: float) -> Floats:
    """Where each side meets the one before it, once all are moved `outward`."""
    vertices = np.empty((len(sides), 2))
    for run in range(len(sides)):
        a, b = sides[run - 1], sides[run]
        ax, ay, bx, by = a[X] + outward * a[DY], a[Y] - outward * a[DX], b[X] + outward * b[DY], b[Y] - outward * b[DX]
        along = ((bx - ax) * b[DY] - (by - ay) * b[DX]) / (a[DX] * b[DY] - a[DY] * b[DX])
        if not abs(along - a[LENGTH] / 2) <= a[LENGTH] + b[LENGTH] + 8 * abs(
            outward
        ):  # all but parallel, so they meet far off
            along = a[LENGTH] / 2
        vertices[run, 0], vertices[run, 1] = ax + along * a[DX], ay + along * a[DY]
    return vertices


@kernel
def sharpness(points: Floats, starts: Ints, sides: Floats) -> Floats:
    """The share of each turn that happens at its corner, and not along the sides: 0 all round a circle.

    How far each side turns from end to end is taken from a parabola through its middle.
    """
    total, count = len(points), len(starts)
    angles = np.zeros(count)
    for run in range(count):
        size = (starts[(run + 1) % count] - starts[run] - 1) % total + 1
        used = int(sides[run, POINTS])
        first = starts[run] + (size - used) // 2
        moment = weight = 0.0
        for index in range(used):
            x, y = points[(first + index) % total, 0], points[(first + index) % total, 1]
            shape = (index - (used - 1) / 2) ** 2 - (used * used - 1) / 12
            moment += shape * ((y - sides[run, Y]) * sides[run, DX] - (x - sides[run, X]) * sides[run, DY])
            weight += shape * shape
        if weight > 0:
            angles[run] = 2 * moment / weight * size * size / (sides[run, LENGTH] + 1e-9)
    shares = np.empty(count)
    for run in range(count):
        shares[run] = 1 - (angles[run - 1] + angles[run]) / (2 * sides[run, TURN])
    return shares
