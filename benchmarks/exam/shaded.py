"""Prisms and pyramids as people draw them when no wireframe is asked for: with shaded faces, or no hidden edges."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from . import shapes
from .canvas import Canvas, blend, blurred
from .cases import Case
from .scenes import make_style, pick
from .shapes import Points

LOOKS = ("flat", "outlined", "gradients", "on a shadow", "hidden edges dashed", "translucent", "visible edges only")
LEAST_FACE = 0.04  # share of the silhouette that two faces, and a prism's base, must each cover


def _faces(rng: Generator, name: str, count: int) -> tuple[list[Points], np.ndarray, np.ndarray]:
    """Return each face in the picture, the base first, with its share of the silhouette and its normal in space."""
    ring, height = shapes.ring(count) * shapes.spin(rng), rng.uniform(0.9, 2.4)
    top = ring if name == "prism" else 0 * ring
    corners = np.array([(it.real, y, it.imag) for y, part in ((0, ring), (height, top)) for it in part]) - (0, 1, 0)
    faces = [list(range(count)), *([at, at + count, (at + 1) % count + count, (at + 1) % count] for at in range(count))]
    faces.append(list(range(count, 2 * count))[::-1])
    if (camera := pick(rng, ("parallel", "parallel", "perspective", "oblique"))) == "oblique":
        corners = corners[:, [0, 2, 1]] * (1, -1, 1) if name == "prism" and rng.random() < 0.5 else corners
        x, y = (corners[:, :2] - np.outer(corners[:, 2], rng.uniform(0.3, 0.5, 2))).T
    else:
        corners = Rotation.from_euler("x", pick(rng, (1, 1, 1, -1)) * rng.uniform(15, 40), degrees=True).apply(corners)
        x, y = (corners[:, :2] / (1 - (camera == "perspective") * corners[:, 2:] / rng.uniform(7, 14))).T
    points = shapes.fitted(x - 1j * y)
    normals = np.array([np.cross(corners[face], np.roll(corners[face], -1, axis=0)).sum(axis=0) for face in faces])
    areas = np.array([(points[face] * np.roll(points[face], -1).conj()).imag.sum() for face in faces])
    return [points[face] for face in faces], 2 * areas / np.abs(areas).sum(), normals


def solid(rng: Generator, look: str) -> Case:
    """Draw a prism or a pyramid with a regular base, lit from one side."""
    style = make_style(rng, size=pick(rng, (256, 400, 512, 1024)), radius=(0.33, 0.44))
    name, count, size = pick(rng, ("prism", "pyramid")), pick(rng, (3, 4, 4, 5, 6, 7, 8)), style.scene.width
    while True:
        faces, shares, normals = _faces(rng, name, count)
        if (shares > LEAST_FACE).sum() > 1 and (name == "pyramid" or shares[[0, -1]].max() > LEAST_FACE):
            break
    faces = [style.centre + style.radius * face for face in faces]
    light = np.array([pick(rng, (-1, 1)) * rng.uniform(0.4, 0.9), rng.uniform(0.3, 0.9), 0.6])
    lit = normals @ light / (np.linalg.norm(normals, axis=1) + 1e-9) / np.linalg.norm(light)
    canvas, pen = Canvas(size, size, style.scene.ground), max(1.0, size * rng.uniform(0.002, 0.01))
    seen = [face for face, share in zip(faces, shares, strict=True) if share > 0]
    if look == "on a shadow":
        middle, oval = complex(style.centre.real, np.concatenate(faces).imag.max()), shapes.ring(60) * style.radius
        shadow = canvas.fills([middle + 0.9 * oval.real + 0.2j * (oval.imag - style.radius / 2)])
        canvas.paint(blurred(shadow, pick(rng, (0, size / 100))), (0, 0, 0), 0.2)
    for at in np.argsort(shares) if look != "visible edges only" else ():
        if shares[at] > 0 or look == "translucent":
            shade = blend((0, 0, 0), style.ink, 0.72 + 0.28 * lit[at])
            if look == "gradients":
                shade = shade * (1 - 0.3 * canvas.y[:, :, None] / size + 0.1)
            canvas.paint(canvas.fills([faces[at]]), shade, 0.5 if look == "translucent" else 1)
    outline = pick(rng, (style.ink, (0, 0, 0), blend(style.ink, (0, 0, 0), 0.7)))
    if look == "hidden edges dashed":
        edges = {frozenset(pair): np.array(pair) for face in faces for pair in zip(face, np.roll(face, 1), strict=True)}
        canvas.paint(canvas.strokes(list(edges.values()), pen, dashes=(size / 50, size / 60)), outline)
    if look in ("outlined", "hidden edges dashed", "visible edges only") or (look != "flat" and rng.random() < 0.5):
        paths = faces if look == "translucent" else seen
        canvas.paint(canvas.strokes(paths, pen, True, rounded=True), style.ink if look == LOOKS[-1] else outline)
    pixels = canvas.pixels.clip(0, 255).round().astype(np.uint8)
    if rng.random() < 0.2:
        pixels = np.asarray(cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1], 1), np.uint8)
    return Case(pixels, {"figure": name, "count": count, "color": style.color})


CONDITIONS: dict[str, Callable[[Generator], Case]] = {look: partial(solid, look=look) for look in LOOKS}
