"""The canvas: the part of a picture that was drawn on, without its margins, letterbox bars or page.

A picture is modelled as upright panels, each lying on a flat surround of another colour. The canvas is the innermost
panel that holds a drawing, since an empty one is itself a filled rectangle. A surround that is as thin as the strokes
beside it is no margin but ink, of a figure that was cropped close. Such a picture is given a margin instead.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, quantile
from .. import tolerances as limits
from ..colors import name_color
from .contrast import levels_over
from .edges import typical

_LIKENESS_TO_PAPER = {"white": 2, "gray": 1, "black": 1}  # any hue has 0
_GAPS = "the gaps between the lines may be the lines"


class Canvas(NamedTuple):
    """Pixels whose border shows their background, and where they lie in the picture."""

    rgb: Bytes
    origin: complex = 0j
    surround: str = ""  # what was cut off, if anything: `margin` or `frame`
    is_surrounded: bool = False  # on all sides, so that it may itself be a filled rectangle
    doubt: str | None = None  # why the figure and the background may be the other way round
    span: float = 1.0  # the share of it that its drawing spans

    @property
    def is_vivid(self) -> bool:
        """Whether it has too much colour for paper."""
        return bool(np.ptp(typical(self.rgb[::4, ::4])) > limits.FOREIGN_FILL)


def find_canvas(rgb: Bytes) -> Canvas:
    """Return the canvas of a picture. For most pictures, that is the picture itself."""
    panels = [Canvas(rgb)]
    while inner := _inner_panel(panels[-1]):
        panels.append(inner)
    while len(panels) > 1 and not (span := _span_of_drawing(panels[-1].rgb)):
        if panels.pop().surround == "frame" and len(panels) == 1 and (outline := _as_outline(rgb)):
            return outline
    canvas = panels[-1]._replace(span=span) if len(panels) > 1 else panels[0]
    return _as_stripes(canvas) or (len(panels) > 1 and _as_stripes(panels[-2])) or canvas


def _inner_panel(outer: Canvas) -> Canvas | None:
    """Return the panel that lies on the colour of a canvas's corner, if there is one."""
    rgb, (height, width) = outer.rgb, outer.rgb.shape[:2]
    corner = rgb[0, 0].astype(float)
    is_near = cv2.inRange(rgb, corner - limits.LEAST_CONTRAST, corner + limits.LEAST_CONTRAST)
    if is_near.size - cv2.countNonZero(is_near) < limits.PLAIN_BACKGROUND * limits.LEAST_CANVAS**2:
        return None
    levels = levels_over(rgb, corner)
    some = levels[:: 1 + height // 99, :: 1 + width // 99]
    step = int(max(limits.LEAST_CONTRAST / 2, quantile(some[some > limits.LEAST_CONTRAST], 0.5) / 2))
    is_other = (levels > max(limits.LEAST_CONTRAST // 2, step // 2)).view(np.uint8)
    marks = cv2.findContours(is_other, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = np.array([cv2.boundingRect(mark) for mark in marks])
    pieces = boxes[2 * boxes[:, 2:].max(axis=1) > boxes[:, 2:].max()]  # a page may hold smaller things besides
    (x, y), (right, bottom) = pieces[:, :2].min(axis=0).tolist(), (pieces[:, :2] + pieces[:, 2:]).max(axis=0).tolist()
    panel, rgb = is_other[y:bottom, x:right], rgb[y:bottom, x:right]
    is_cut = [y > 0, bottom < height, x > 0, right < width]
    if min(panel.shape) < limits.LEAST_CANVAS or 2 * cv2.countNonZero(panel) < panel.size:
        return None
    if 4 * (cv2.countNonZero(is_other) - cv2.countNonZero(panel)) > is_other.size - panel.size:
        return None  # a surround is mostly of one colour, as the lines of a grid are not
    rims = (levels[y + 2, x:right], levels[bottom - 3, x:right], levels[y:bottom, x + 2], levels[y:bottom, right - 3])
    rim = min(np.mean(it > step) for it in rims)  # a panel begins with a step, as a glow does not
    is_thin = max(height - len(panel), width - panel.shape[1]) < 2 * limits.FRAME_WIDTH * min(height, width)
    is_frame, doubt = is_thin and all(is_cut), None
    is_cut_through = len(pieces) > 1 and (is_frame or not all(is_cut))
    if not (all(is_cut[:2]) or all(is_cut[2:])) or rim < (limits.PLAIN_BACKGROUND if is_cut_through else limits.CLOSED):
        return None
    if len(pieces) > 1:  # lines of the surround's colour cut the panel into strips, unless those are bars
        if _likeness_to_paper(typical(rgb[::4, ::4])) <= _likeness_to_paper(corner) * all(is_cut):
            return None
        doubt = _GAPS if all(is_cut) else None
    rounding = max(int(np.argmax(panel[::rows, ::columns].diagonal())) for rows in (1, -1) for columns in (1, -1))
    if rounding > limits.FRAME_WIDTH * min(panel.shape):
        return None
    sides = (rgb, rgb[::-1], rgb.swapaxes(0, 1), rgb.swapaxes(0, 1)[::-1])
    top, bottom, left, right = (
        cut and rounding + _blend(side[rounding:]) for cut, side in zip(is_cut, sides, strict=True)
    )
    inside = np.ascontiguousarray(rgb[top : len(rgb) - bottom, left : rgb.shape[1] - right])
    return Canvas(
        inside, outer.origin + complex(x + left, y + top), "frame" if is_frame else "margin", all(is_cut), doubt
    )


def _blend(rows: Bytes) -> int:
    """Return how many of a panel's first rows are blended with its surround, by resampling or compression."""
    colors = np.sort(rows[:7], axis=1)[:, rows.shape[1] // 2].astype(int)
    is_settled = np.abs(np.diff(colors, axis=0)).max(axis=1) <= limits.LEAST_CONTRAST / 2
    return int(np.argmax(is_settled[:-1] & is_settled[1:]))


def _span_of_drawing(rgb: Bytes) -> float:
    """Return the share of a panel that its drawing spans. It is 0 for shading, and for a fill within its own rim."""
    step = 1 + max(rgb.shape) // limits.WORK_SIDE
    small = cv2.resize(rgb, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_edge = ~np.asarray(cv2.inRange(steps, np.zeros(3), np.full(3, 4.0 * limits.LEAST_CONTRAST)), np.uint8)
    (x, y, across, down), (height, width) = cv2.boundingRect(is_edge), is_edge.shape
    rim = round(limits.THICKEST * min(height, width))
    is_hollow = (
        np.abs(small[height // 2, width // 2].astype(int) - small[0, width // 2]).max() <= 2 * limits.LEAST_CONTRAST
    )
    is_an_outline = is_hollow and min(x, y, width - x - across, height - y - down) > 0
    is_drawn_on = is_an_outline or is_edge[rim:-rim, rim:-rim].any()
    return max(across / width, down / height) if is_drawn_on else 0.0


def _as_outline(rgb: Bytes) -> Canvas | None:
    """Give a margin to an empty frame on the picture's very edge, if the frame is less like paper than its inside."""
    inside = typical(rgb[::4, ::4])
    if _likeness_to_paper(inside) <= _likeness_to_paper(rgb[0, 0]):
        return None
    return _with_a_margin(Canvas(rgb), inside, "the border may be an outline or a margin")


def _as_stripes(canvas: Canvas) -> Canvas | None:
    """Give a margin to three or more like stripes, of which the first and the last lie on the border."""
    for rgb in (canvas.rgb, canvas.rgb.swapaxes(0, 1)):
        first, middle, last = (rgb[:, at].astype(np.int16) for at in (1 % rgb.shape[1], rgb.shape[1] // 2, -1))
        ink, step = middle[0], np.abs(middle - middle[0]).sum(axis=1)
        if (top := int(step.max())) < 6 * limits.LEAST_CONTRAST or np.abs(first - middle).sum(axis=1).mean() > top / 10:
            continue
        runs = np.diff(np.flatnonzero(np.diff(step > top / 2, prepend=True, append=True)))
        if len(runs) < 5 or not len(runs) % 2 or step[-1] > top / 2 or np.abs(last - middle).mean() > top / 10:
            continue
        background, width = middle[step.argmax()].astype(float), float(np.median(runs[2:-2:2]))
        share, likeness = runs[1::2].sum() / runs.sum(), _likeness_to_paper(background) - _likeness_to_paper(ink)
        if width / 2 - 1 <= min(runs[0], runs[-1]) and max(runs[0], runs[-1]) <= 1.5 * width + 1:
            if share >= limits.PLAIN_BACKGROUND:
                return _with_a_margin(canvas, background, None)
            if share > 1 - limits.PLAIN_BACKGROUND and likeness >= 0:
                return _with_a_margin(canvas, background, _GAPS)
    return None


def _with_a_margin(canvas: Canvas, color: Floats, doubt: str | None) -> Canvas:
    margin = max(canvas.rgb.shape) // 8 + 2
    rgb = cv2.copyMakeBorder(canvas.rgb, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=color.tolist())
    return Canvas(np.asarray(rgb, np.uint8), canvas.origin - margin * (1 + 1j), canvas.surround, False, doubt)


def _likeness_to_paper(color: np.ndarray) -> int:
    return _LIKENESS_TO_PAPER.get(name_color(*color.tolist()), 0)
