"""These are SVG drawings of lines and polygons, right or slightly spoiled, such as language models write."""

import numpy as np
from numpy.random import Generator

from .exam import shapes
from .exam.scenes import FIGURES, PLAIN, pick

FAULTS = ("sloppy", "many", "thin", "small", "gap", "hairline", "close", "dot", "circle", "star")


def make_svg(seed: int, index: int, fault: str | None = None) -> tuple[str, dict[str, object]]:
    """Return a drawing with its target. It is an outline, a fill or both, on nothing, white or black.

    Each fault but the last two ranges from too slight to see to plain, so some cases lie on the edge of a verdict.
    """
    rng = np.random.default_rng([seed, index])
    figure, color, ground = pick(rng, FIGURES), pick(rng, list(PLAIN)), pick(rng, ("none", "white", "black"))
    count = int(rng.integers(10, 41) if fault == "many" else rng.integers(3, 10))
    side, pen = pick(rng, (100, 200, 256, 400, 512)), pick(rng, (1, 2, 2, 3, 4))
    pen = side * _between(rng, 0.0003, 0.004) if fault == "thin" else pen
    radius = side * (_between(rng, 0.02, 0.2) if fault == "small" else rng.uniform(0.3, 0.45))

    def path(points: shapes.Points, style: str = "") -> str:
        placed = side * (0.5 + 0.5j) + radius * points
        return f'<path d="M{"L".join(f"{z.real:.1f} {z.imag:.1f}" for z in placed)}" {style}/>'

    if figure == "parallel_lines":
        paths, style = shapes.lines(rng, count, min(3 * pen / radius, 1.6 / count)), ""
    else:
        corners = shapes.irregular(rng, count) if figure == "irregular_polygon" and count < 10 else None
        paths = [shapes.closed(shapes.regular(rng, count) if corners is None else corners)]
        rim = "white" if ground == "black" else "black"
        style = pick(rng, ("", "", f'fill="{color}"', f'fill="{color}" stroke="{rim}"'))
    marks = [path(each, style) for each in _spoiled(rng, paths, fault)]
    if fault == "hairline":
        marks.append(path(np.array([paths[0][0], -paths[0][0]]), f'stroke-width="{side * _between(rng, 1e-4, 5e-3)}"'))
    if fault == "dot":
        marks.append(f'<circle cx="{side / 2}" cy="{side / 20}" r="{side * _between(rng, 1e-3, 0.03)}"/>')
    pens = f'fill="none" stroke="{color}" stroke-width="{pen}" stroke-linecap="round"'
    body = f'<rect width="{side}" height="{side}" fill="{ground}"/><g {pens}>{"".join(marks)}</g>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{body}</svg>'
    return svg, {"figure": figure, "count": count, "color": color}


def _between(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _spoiled(rng: Generator, paths: list[shapes.Points], fault: str | None) -> list[shapes.Points]:
    first, *others = paths
    if fault == "sloppy":
        error = _between(rng, 0.01, 0.2)
        moved = [each + error * (rng.normal(size=len(each)) + 1j * rng.normal(size=len(each))) for each in paths]
        return moved if others else [shapes.closed(moved[0][:-1])]
    if fault == "gap":
        middle, half = (first[0] + first[1]) / 2, (first[1] - first[0]) * _between(rng, 0.01, 0.4)
        return [np.array([first[0], middle - half]), np.append(middle + half, first[1:]), *others]
    if fault == "close":  # another line beside the first, or a corner that is cut off
        step = _between(rng, 0.005, 0.2)
        if others:
            return [*paths, first + 1j * step * np.exp(1j * np.angle(first[1] - first[0]))]
        return [shapes.closed(np.append(first[1:-1], first[0] + step * (first[[-2, 1]] - first[0])))]
    if fault == "circle":
        return [shapes.closed(shapes.ring(180))]
    if fault == "star":
        return [shapes.closed(shapes.ring(10) * np.resize([1, rng.uniform(0.35, 0.75)], 10))]
    return paths
