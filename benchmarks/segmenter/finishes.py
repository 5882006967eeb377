"""How the subject itself is painted: its pen, its fill, and the light on it."""

from typing import Any

import cv2
import numpy as np

from ..exam.canvas import Mask, blend, blurred
from ..exam.scenes import pick
from ..exam.shapes import Points
from .sheet import BLACK, WHITE, Sheet
from .subjects import between


def choose_paint(sheet: Sheet) -> Mask:
    """Decide on a fill and on dashes, record the subject's masks, and return what it will cover."""
    rng, subject = sheet.rng, sheet.subject
    if subject.shapes and not subject.is_a_sketch and rng.random() < (0.7 if subject.faces else 0.55):
        sheet.fill = sheet.color_unlike(sheet.ground, 30)
    if (
        sheet.pen < 6
        and subject.room > 12
        and not subject.faces
        and rng.random() < (0.17 if sheet.fill is None else 0.04)
    ):
        pen = sheet.pen = max(sheet.pen, 1)
        dash = pick(rng, (0.01, *[between(rng, 1.5, 6) * pen] * 2))
        sheet.is_round |= dash < 1
        sheet.dashes = dash, max(2.0, rng.uniform(0.3, 1) * max(dash, 1.7 * pen)) + pen * sheet.is_round
    outlines = [] if subject.is_a_sketch or subject.faces else subject.shapes
    sheet.trace(outlines, True)
    sheet.trace(subject.strokes)
    sheet.body = sheet.fills(subject.shapes)
    cover = np.maximum(_stroked(sheet, outlines, True), _stroked(sheet, subject.strokes))
    return cover if sheet.fill is None else np.maximum(cover, sheet.body)


def _stroked(sheet: Sheet, paths: list[Points], is_closed: bool = False, widening: float = 0.0) -> Mask:
    return sheet.strokes(paths, sheet.pen + widening, is_closed, sheet.dashes, sheet.is_round)


def _material(sheet: Sheet, color: Any) -> Any:
    """Return a colour as it is, or as planes with a gradient or a grain."""
    rng, planes = sheet.rng, np.asarray(color, np.float32)[:, None, None]
    if (kind := rng.random()) < 0.62:
        return color
    if kind < 0.86:
        other = pick(rng, (WHITE, BLACK, sheet.color_unlike(sheet.ground)))[:, None, None]
        return planes + (other - planes) * (rng.uniform(0.15, 0.7) * sheet.ramp(sheet.centre, sheet.size / 2))
    grain = pick(rng, (sheet.noise(between(rng, 1, 25)), sheet.noise(40, between(rng, 1, 4))))
    return planes + (pick(rng, (sheet.ground, WHITE, BLACK))[:, None, None] - planes) * (
        between(rng, 0.05, 0.25) * (grain + 1)
    ).clip(0, 0.9)


def paint_flat(sheet: Sheet) -> None:
    """Paint shapes and strokes: a fill, an outline or both, with any rim, bevel or gloss."""
    rng, subject, is_motley = sheet.rng, sheet.subject, sheet.rng.random() < 0.15
    outlines, has_outline = ([] if subject.is_a_sketch else subject.shapes), True
    if sheet.fill is not None:
        has_outline, look = rng.random() < 0.55, rng.random()
        if has_outline and look < 0.3:
            sheet.fill = blend(pick(rng, (sheet.ground, WHITE)), sheet.ink, rng.uniform(0, 0.4))
        elif has_outline and look < 0.75:
            sheet.ink = pick(rng, (sheet.plain, blend(sheet.fill, BLACK, rng.uniform(0.25, 0.6))))
        is_nested = 1 < len(outlines) < 5
        for paths in [[it] for it in outlines[:30]] + [outlines[30:]] if is_motley or is_nested else [outlines]:
            is_first = not paths or paths[0] is outlines[0]
            mask = sheet.fills(paths)
            if is_first:
                sheet.lay(mask, _material(sheet, sheet.fill), pick(rng, (1, 1, 1, 1, 0.75)))
            elif not has_outline or rng.random() < 0.5:  # it does not hide what it overlaps
                sheet.lay(
                    mask, sheet.color_unlike(sheet.fill, 50), 1 if np.ptp(paths[0].real) < sheet.size / 2 else 0.6
                )
        if len(outlines) == 1:
            _shade(sheet, outlines[0])
    if not has_outline and subject.strokes:
        sheet.ink = sheet.color_unlike(sheet.fill, 50)
    if sheet.pen > 3 and sheet.fill is None and rng.random() < 0.15:  # a casing
        widening = between(rng, 1, 4)
        casing = np.maximum(
            _stroked(sheet, outlines, True, widening), _stroked(sheet, subject.strokes, False, widening)
        )
        sheet.lay(casing, sheet.color_unlike(sheet.ink))
    ink, strokes = _material(sheet, sheet.ink), list(subject.strokes)
    if subject.are_lines and len(strokes) > 2 and rng.random() < 0.35:
        _paint_odd_line(sheet, strokes.pop(pick(rng, (0, -1, rng.integers(len(strokes))))))
    if has_outline and outlines:
        sheet.lay(_stroked(sheet, outlines[:1], True), ink, 1, "stroke")
        other = pick(
            rng,
            (ink, ink, ink, sheet.color_unlike(sheet.ground), blend(sheet.ground, sheet.ink, rng.uniform(0.25, 0.7))),
        )
        sheet.lay(_stroked(sheet, outlines[1:], True), other, 1, "stroke")
        if is_motley and len(outlines[0]) < 10:
            for side in np.column_stack([outlines[0], np.roll(outlines[0], 1)]):
                sheet.lay(_stroked(sheet, [side]), sheet.color_unlike(sheet.ground), 1, "stroke")
    for some in ([strokes[at::4] for at in range(4)] if is_motley else [strokes]) if strokes else ():
        pen = sheet.pen * (rng.uniform(0.4, 1.3) if is_motley and rng.random() < 0.4 else 1)
        mask = sheet.strokes(some, pen, False, sheet.dashes, sheet.is_round)
        sheet.lay(mask, sheet.color_unlike(sheet.ground) if is_motley and rng.random() < 0.7 else ink, 1, "stroke")
    if sheet.pen > 4 and rng.random() < 0.15:  # gloss or a bevel on the strokes
        light = np.gradient(blurred(sheet.stroke, between(rng, 0.8, 2.5)), axis=rng.integers(2)) * 4
        light = pick(rng, (light, (sheet.noise(60) > 0.7).astype(np.float32)))
        for color, mask in ((WHITE, light), (BLACK, -light)):
            sheet.lay(mask.clip(0, 1) * sheet.stroke, color, rng.uniform(0.15, 0.6), "shading")
    if sheet.fill is None and len(outlines) == 1 and rng.random() < 0.05:  # a fill that a generator half made
        sheet.lay(
            sheet.body * (0.4 + sheet.noise(between(rng, 15, 70)) / 3).clip(0, 1),
            sheet.ink,
            rng.uniform(0.2, 0.7),
            "shading",
        )
    if sheet.pen > 2 and rng.random() < 0.12:  # the core of a neon tube, or a highlight on a rod
        sheet.lay(blurred(sheet.stroke, sheet.pen / 3) ** 4, WHITE, rng.uniform(0.3, 0.9))


def _paint_odd_line(sheet: Sheet, line: Points) -> None:
    """Paint one of the lines dimmer, thinner or dashed. It still counts."""
    rng, kind = sheet.rng, pick(sheet.rng, ("dim", "dim", "thin", "dashed", "dashed", "colour"))
    pen = min(sheet.pen, between(rng, 0.3, 1.2)) if kind == "thin" else sheet.pen
    dashes = (between(rng, 0.7, 5) * pen + 0.5, between(rng, 0.8, 3.5) * pen + 1) if kind == "dashed" else None
    color = (
        sheet.color_unlike(sheet.ground)
        if kind == "colour"
        else blend(sheet.ground, sheet.ink, rng.uniform(0.16, 0.55) if kind == "dim" else 1)
    )
    sheet.lay(sheet.strokes([line], pen, False, dashes), color, 1, "stroke")


def _shade(sheet: Sheet, outline: Points) -> None:
    """Give a fill a highlight, a bevel, facets, a rim or hatching, or leave it plain."""
    rng, body = sheet.rng, sheet.body
    kind, centre = (
        pick(
            rng, ("plain",) * 6 + ("spot", "spot", "band", "band", "bevel", "facets", "rim", "rim", "rim", "hatching")
        ),
        outline.mean(),
    )
    local = (sheet.place - centre) / sheet.size
    if kind in ("bevel", "rim"):
        depth = cv2.distanceTransform(np.pad(body > 0.5, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    if kind == "spot":
        oval = (local + 0.1 + rng.uniform(0.05, 0.25) * 1j) * 1j ** pick(rng, (0, rng.random()))
        spot = (np.hypot(oval.real, oval.imag * rng.uniform(1.3, 3)) < rng.uniform(0.08, 0.25)).astype(np.float32)
        sheet.lay(blurred(spot, pick(rng, (0.6, between(rng, 1, 8)))) * body, WHITE, rng.uniform(0.2, 0.75), "shading")
    elif kind == "band":
        band = (sheet.size * (1 - np.abs(local - rng.uniform(0.9, 1.2) * 1j ** rng.uniform(0, 4)))).clip(0, 1)
        sheet.lay(band * body, pick(rng, (WHITE, WHITE, BLACK)), rng.uniform(0.1, 0.42), "shading")
    elif kind == "bevel":
        height = blurred(np.minimum(depth, between(rng, 0.08, 0.6) * depth.max()), pick(rng, (0.8, between(rng, 1, 5))))
        light = np.gradient(height, axis=0) + rng.uniform(-1, 1) * np.gradient(height, axis=1)
        sheet.lay(light.clip(0, 1) * body, WHITE, rng.uniform(0.15, 0.55), "shading")
        sheet.lay((-light).clip(0, 1) * body, BLACK, rng.uniform(0.1, 0.4), "shading")
    elif kind == "facets" and 2 < len(corners := sheet.subject.corners) < 13:
        inner = centre + rng.uniform(0.4, 0.85) * (corners - centre)
        for face in [inner, *np.column_stack([corners, np.roll(corners, 1), np.roll(inner, 1), inner])]:
            sheet.lay(sheet.fills([face]) * body, pick(rng, (WHITE, BLACK)), rng.uniform(0.03, 0.35), "shading")
    elif kind == "rim":
        start, width = pick(rng, (0, between(rng, 1.5, 9))) + sheet.pen / 2, between(rng, 1, 9)
        band = np.minimum(depth - start, start + width + 1 - depth).clip(0, 1)
        sheet.lay(band, pick(rng, (WHITE, BLACK, sheet.color_unlike(sheet.fill))), pick(rng, (0.99, 0.35)), "shading")
    elif kind == "hatching":
        stripes = (4 * np.sin((local * 1j ** pick(rng, (0.5, rng.random()))).real * between(rng, 60, 200)) - 2).clip(
            0, 1
        )
        sheet.lay(stripes * body, pick(rng, (WHITE, BLACK)), rng.uniform(0.1, 0.4), "shading")


def paint_solid(sheet: Sheet) -> None:
    """Paint a solid's faces or its edges or both, and perhaps its hidden edges."""
    rng, subject, has_edges = sheet.rng, sheet.subject, sheet.fill is None or sheet.rng.random() < 0.55
    if sheet.fill is not None:
        depth, highlight, opacity = (
            between(rng, 0.2, 0.7),
            pick(rng, (0, rng.uniform(0, 0.6))),
            pick(rng, (1, 1, 1, 0.5)),
        )
        is_motley, has_gradients = rng.random() < 0.08, rng.random() < 0.35
        lights = np.array([light for _, light in subject.faces])
        if not has_edges or rng.random() < 0.4:  # people give each face a shade of its own
            lights = np.linspace(-1, 1, len(lights))[lights.argsort().argsort()]
        sheet.lay(sheet.body, blend(sheet.fill, BLACK, depth / 2), opacity if opacity == 1 else 0)
        for (face, _), light in zip(subject.faces, lights, strict=True):
            color = blend(blend(sheet.fill, BLACK, depth * (1 - light) / 2), WHITE, highlight * max(0, light))
            planes = (sheet.color_unlike(sheet.ground) if is_motley else color)[:, None, None]
            ramp = 1 - 0.3 * sheet.ramp(face.mean(), sheet.size / 2) if has_gradients else 1
            sheet.lay(sheet.fills([face]), planes * ramp, opacity)
        sheet.ink = pick(
            rng, (sheet.ink, sheet.plain, blend(sheet.fill, BLACK, 0.7), WHITE if rng.random() < 0.4 else BLACK)
        )
    if has_edges and rng.random() < (0.75 if sheet.fill is None else 0.3):
        dash = between(rng, 1, 8)
        dashes = pick(rng, (None, (dash, max(2, dash * rng.uniform(0.5, 1)))))
        mask = sheet.strokes(subject.hidden, max(0.6, sheet.pen * rng.uniform(0.5, 1)), dashes=dashes)
        sheet.lay(
            mask, pick(rng, (sheet.ink, sheet.ink, np.full(3, 128))), pick(rng, (1, rng.uniform(0.35, 1))), "stroke"
        )
        sheet.trace([] if dashes else subject.hidden)  # dashed ones are only strokes, being like construction lines
    if has_edges:
        sheet.lay(sheet.strokes(subject.strokes, sheet.pen, rounded=True), sheet.ink, 1, "stroke")
