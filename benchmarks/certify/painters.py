"""The painters write SVG as language models do: with `use`, patterns, dashes, transforms, paths, fills and CSS.

They share no drawing code with the generator or the witnesses, and keep the rules that the prompts state.
"""

import cmath
import io
import math
from random import Random

import numpy as np
from PIL import Image, ImageFilter

from infinite_world_evaluator.inputs import load_reply
from infinite_world_harness.bench.polygons import Corners, interior_angles, orders, side_lengths
from infinite_world_harness.bench.suite import Problem
from infinite_world_harness.bench.tracks import ANGLE_TOLERANCE, LENGTH_TOLERANCE, TRACKS

from .layouts import lawful_polygon

INKS = ("black", "#333", "navy", "#1a237e", "darkgreen", "#8b0000", "#2c3e50")


def paint(track: str, level: int, is_right: bool, size: int | None, random: Random) -> tuple[Problem, str]:
    """Return a problem, and a drawing that solves it or is one off: in its count, or in one value of its list.

    If it is for a picture of a `size`, the pen is at least a pixel wide where there is room.
    """
    side, figure, given = random.randrange(600, 1600, 10), TRACKS[track].figure, ""
    has_list, pen = figure == "polygon", max(random.choice([1, 2, 3, 5, 10]), side / size if size else 0)
    count = level if is_right or has_list else level + (1 if level == 3 else random.choice([-1, 1]))
    if track == "lines":
        body = _lines(count, side, pen, random)
    elif track == "groups":
        figure = random.choice(["circles", "squares", "triangles"])
        body = _group(count, figure, side, pen, random)
    elif track == "regular":
        body = _regular(count, side, pen, random)
    else:
        corners = lawful_polygon(count, random) * side
        body = _polygon(corners, side, pen, random, track)
        given = _list(track, corners, is_right, random) if has_list else ""
    box = random.choice([f'viewBox="0 0 {side} {side}"', f'width="{side}" height="{side}"'])
    paper = random.choice(["", '<rect width="100%" height="100%" fill="white"/>'])
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {box} color="{random.choice(INKS)}">{paper}{body}</svg>'
    return Problem("", "svg", track, level, figure, given, "", ""), svg


def picture_of(svg: str, size: int, random: Random) -> bytes:
    """Draw SVG as an image model might deliver it: half of the time a little soft, and as a JPEG."""
    image, file = Image.fromarray(load_reply(svg, size)), io.BytesIO()
    if random.random() < 0.5:
        image.filter(ImageFilter.GaussianBlur(0.5)).save(file, "JPEG", quality=90)
    else:
        image.save(file, "BMP")
    return file.getvalue()


def _list(track: str, corners: Corners, is_right: bool, random: Random) -> str:
    """List a polygon's values from any start. Right ones use half of the tolerance, and a wrong one is well past it."""
    angles, sides, ways = interior_angles(corners), side_lengths(corners), orders(len(corners))
    while True:  # a value that is off may fit another way round by chance, and is then drawn again
        miss = np.array([random.uniform(-0.5, 0.5) * is_right for _ in corners])
        if not is_right:
            miss[random.randrange(len(miss))] = random.choice([-1.5, 1.5])
        if track == "turns":
            values, is_off = np.where((angles > 180) != (np.abs(miss) > 1), "reflex", "convex"), True
        elif track == "angles":
            values = (angles + ANGLE_TOLERANCE * miss).round(1)
            is_off = np.abs(angles[ways] - values).max(axis=1).min() > 1.4 * ANGLE_TOLERANCE
        else:  # a free scale takes up half of one side's error
            values = (sides * (1 + LENGTH_TOLERANCE / 100 * miss * (1 if is_right else 2))).round(1)
            is_off = np.ptp(np.log(sides[ways] / values), axis=1).min() > 2.7 * LENGTH_TOLERANCE / 100
        if is_right or is_off:
            break
    return ", ".join(map(str, np.roll(values, random.randrange(len(values)))[:: random.choice([1, -1])]))


def _lines(count: int, side: int, pen: float, random: Random) -> str:
    turn = random.choice([0, 0, 90, 90, random.uniform(0, 180)])
    span = side * (random.uniform(0.75, 0.96) if turn % 90 == 0 else 0.7)
    start, gap = (side - span) / 2, span / count
    width = min(pen, 0.45 * gap)
    jitter = random.choice([0, 0, 0.2 * (gap - 2 * width)])
    tilt = random.choice([0, min(0.02 * span, 0.1 * (gap - 2 * width))])
    ys = [start + gap * (index + 0.5) + random.uniform(-jitter, jitter) for index in range(count)]
    ways = [
        "".join(
            f'<line x1="{start}" y1="{y:.2f}" x2="{start + span}" '
            f'y2="{y + random.uniform(-tilt, tilt):.2f}" stroke-linecap="round"/>'
            for y in ys
        ),
        '<path d="' + "".join(f"M{start} {y:.1f}h{span}" for y in ys) + '"/>',
        "".join(
            f'<rect x="{start}" y="{y:.2f}" width="{span}" height="{width}" stroke="none" fill="currentColor"/>'
            for y in ys
        ),
        f'<defs><path id="a" d="M{start} 0h{span}"/></defs>' + "".join(f'<use href="#a" y="{y:.2f}"/>' for y in ys),
        f'<path d="M{side / 2} {start}v{span - gap / 4}" stroke-width="{span}" '
        f'stroke-dasharray="{width} {gap - width}"/>',
        f'<pattern id="p" y="{start}" width="{side}" height="{gap}" patternUnits="userSpaceOnUse">'
        f'<path d="M0 {gap / 2}H{side}"/></pattern>'
        f'<rect x="{start}" y="{start}" width="{span}" height="{span}" stroke="none" fill="url(#p)"/>',
    ]
    turned = f'transform="rotate({turn} {side / 2} {side / 2})"'
    return f'<g stroke="currentColor" stroke-width="{width}" {turned}>{random.choice(ways)}</g>'


def _regular(count: int, side: int, pen: float, random: Random) -> str:
    radius, start = side * random.uniform(0.36, 0.48), random.choice([0, -math.pi / 2, random.random()])
    corners = np.array([cmath.rect(radius, start + math.tau * index / count) for index in range(count)])
    if random.random() < 0.8:
        return _polygon(corners + side * (0.5 + 0.5j), side, pen, random, "regular")
    uses = "".join(f'<use href="#s" transform="rotate({360 * index / count:.3f})"/>' for index in range(count))
    return (
        f'<defs><polyline id="s" points="{_points(corners[:2], 2)}" stroke="currentColor" stroke-linecap="round" '
        f'stroke-width="{pen}"/></defs><g transform="translate({side / 2} {side / 2})">{uses}</g>'
    )


def _polygon(corners: Corners, side: int, pen: float, random: Random, track: str) -> str:
    shortest = float(side_lengths(corners).min())
    may_be_whole = shortest > 80 or track not in ("angles", "lengths")  # rounding must stay within the tolerances
    digits = random.choice([1, 2, *[0] * may_be_whole])
    width, fill = min(pen, shortest / 8), random.choice(["none", "none", *["currentColor"] * (track != "lengths")])
    stroke = random.choice(["none", "currentColor"]) if fill != "none" else "currentColor"
    join = random.choice(["miter", "round"])
    style = f"fill:{fill};stroke:{stroke};stroke-width:{width:.2f};stroke-linejoin:{join}"
    ends = zip(corners, np.roll(corners, 1), strict=True)
    return random.choice(
        [
            f'<polygon points="{_points(corners, digits)}" style="{style}"/>',
            f'<style>.a{{{style}}}</style><path class="a" d="M{_points(corners, digits)}Z"/>',
            f'<path d="m{_points(np.diff(corners, prepend=0), 3)}z" style="{style}"/>',
            f'<g transform="translate(0 {side}) scale(1 -1)">'
            f'<polygon points="{_points(corners, digits)}" style="{style}"/></g>',
            f'<g stroke="currentColor" stroke-width="{width:.2f}" stroke-linecap="round">'
            + "".join(f'<polyline points="{_points(np.array(pair), digits)}"/>' for pair in ends)
            + "</g>",
        ]
    )


def _group(count: int, shape: str, side: int, pen: float, random: Random) -> str:
    across = math.ceil(math.sqrt(count)) + random.choice([0, 0, 1, 2])
    places = [complex(index % across + 0.5, index // across + 0.5) / across for index in range(count)]
    room = 1 / across
    if count < 30 and random.random() < 0.3:
        places = [0.5 + 0.5j + cmath.rect(0.38, math.tau * index / count) for index in range(count)]
        room = min(0.2, 0.55 * abs(places[1] - places[0]))
    radius = max(0.015, room * random.uniform(0.22, 0.32)) * side  # grown and outlined, they do not touch
    corners = {"circles": 0, "squares": 4, "triangles": 3}[shape]
    ring = np.array([cmath.rect(radius, math.tau * (index + 0.5) / corners + math.pi / 2) for index in range(corners)])
    mark = f'<polygon id="m" points="{_points(ring, 1)}"/>' if corners else f'<circle id="m" r="{radius:.1f}"/>'
    spin, growth = random.choice([0, 0, 360]), random.choice([1, 1, 1.2])
    uses = "".join(
        f'<use href="#m" transform="translate({_points(np.array([side * (0.05 + 0.05j + 0.9 * place)]), 0)}) '
        f'rotate({spin * random.random():.0f}) scale({random.uniform(1, growth):.2f})"/>'
        for place in places
    )
    outlined = f'fill="none" stroke="currentColor" stroke-width="{min(pen, radius / 4):.2f}"'
    paint = random.choice([outlined, 'fill="currentColor"'])
    return f"<defs>{mark}</defs><g {paint}>{uses}</g>"


def _points(corners: Corners, digits: int) -> str:
    return " ".join(f"{corner.real:.{digits}f},{corner.imag:.{digits}f}" for corner in corners)
