"""The paper's reader (its section 3.2): Gaussian blur, Canny, Douglas-Peucker and k-means.

The paper gives no settings. These did best on the exam, in `python -m benchmarks.tune_paper`.
"""

import math
import warnings
from typing import NamedTuple

import cv2
import numpy as np

from ..support.arrays import Bytes, Floats
from .colors import name_color
from .record import Reading
from .tolerances import Tolerances


class Recipe(NamedTuple):
    """The settings of the paper's recipe."""

    blur: float = 0.8  # pixels
    canny: int = 200  # the upper threshold; the lower is half of it
    epsilon: float = 0.025  # share of the perimeter
    clusters: int = 2
    slender: float = 4.0  # length over width of a line's contour
    speck: float = 0.15  # share of the longest contour below which a contour is dropped


def read_paper(rgb: Bytes, tolerances: Tolerances, recipe: Recipe = Recipe()) -> Reading:  # noqa: B008
    """Read the figure in RGB pixels by the paper's recipe."""
    edges = cv2.Canny(cv2.GaussianBlur(rgb, (0, 0), recipe.blur), recipe.canny / 2, recipe.canny)
    contours, _ = cv2.findContours(edges, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return Reading(exception="blank")
    longest = max(map(len, contours))
    kept = [contour for contour in contours if len(contour) >= recipe.speck * longest]
    name, vertices = _lines(kept, tolerances, recipe) or _polygon(kept, tolerances, recipe)
    background, color = _dominant_colors(rgb, recipe.clusters)
    if vertices is None:
        return Reading(color=color, exception=name, background=background)
    count = len(vertices) // 2 if name.endswith("lines") else len(vertices)
    points = tuple((x, y) for x, y in (vertices + 0.5).round(2).tolist())
    return Reading(name, count, color, vertices=points, background=background)


def _lines(contours: list[np.ndarray], tolerances: Tolerances, recipe: Recipe) -> tuple[str, Floats] | None:
    ends, headings = [], []
    for contour in contours:
        centre, (across, along), degrees = cv2.minAreaRect(contour)
        if max(across, along) < recipe.slender * max(1.0, min(across, along)):
            return None
        angle = math.radians(degrees + (90 if along > across else 0))
        half = max(across, along) / 2 * np.array([math.cos(angle), math.sin(angle)])
        ends += [centre - half, centre + half]
        headings.append(np.exp(2j * angle))
    spread = math.degrees(np.ptp(np.angle(np.array(headings) / headings[0]))) / 2
    return "parallel_lines" if spread <= tolerances.parallel else "lines", np.array(ends)


def _polygon(contours: list[np.ndarray], tolerances: Tolerances, recipe: Recipe) -> tuple[str, Floats | None]:
    if len(contours) > 1:
        return "multiple", None
    perimeter = cv2.arcLength(contours[0], True)
    vertices = cv2.approxPolyDP(contours[0], recipe.epsilon * perimeter, True)[:, 0].astype(np.float64)
    if len(vertices) < 3 or cv2.contourArea(contours[0]) < 0.01 * perimeter**2:
        return "open", None
    edges = np.diff(vertices @ [1, 1j], append=vertices[0] @ [1, 1j])
    turns = np.angle(edges * np.roll(edges, 1).conj())
    if len(turns) >= 10 and (turns * np.roll(turns, 1) < 0).all():
        return "star", None
    sides = np.abs(edges)
    # Its corners are whole pixels, which alone can put a side two pixels out.
    is_regular = np.abs(sides - sides.mean()).max() <= 2 * tolerances.side * sides.mean() + 2
    is_regular &= math.degrees(np.abs(turns - turns.mean()).max()) <= 2 * tolerances.angle
    return "regular_polygon" if is_regular else "irregular_polygon", vertices


def _dominant_colors(rgb: Bytes, clusters: int) -> tuple[str, str]:
    from sklearn.cluster import KMeans  # a second to import, and only this method needs it
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer colours than clusters
        means = KMeans(clusters, n_init=1, random_state=0).fit(rgb.reshape(-1, 3).astype(np.float32))
    first, second = np.argsort(-np.bincount(means.labels_, minlength=clusters), kind="stable")[:2]
    return name_color(*means.cluster_centers_[first].round()), name_color(*means.cluster_centers_[second].round())
