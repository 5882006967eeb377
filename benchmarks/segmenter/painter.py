"""One training picture from a seed: a subject is placed, painted among decoration, and spoilt as real files are."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from infinite_world_evaluator.reading.separate.segmenter import MARGIN, SIDE, padded
from infinite_world_evaluator.support.arrays import Bytes

from ..exam.scenes import pick
from . import annotations, backdrops, finishes
from .sheet import Sheet
from .subjects import SHARES, Subject, between

BACKDROPS = {  # from the furthest back, each with its chance
    backdrops.gradient: 0.15,
    backdrops.texture: 0.13,
    backdrops.horizon: 0.07,
    backdrops.grid: 0.1,
    backdrops.frame: 0.15,
    backdrops.banner: 0.05,
    backdrops.axes: 0.12,
}


def paint(rng: Generator) -> tuple[Bytes, Bytes, Bytes]:
    """Return a picture, its masks of line, body and stroke, and those of each kind of decoration at a quarter size."""
    sheet = _placed(rng, list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))](rng))
    subject, richness = sheet.subject, pick(rng, (0.4, 1, 1, 1.7))

    def perhaps(chance: float, add: Callable[..., None], *arguments: Any) -> None:
        if rng.random() < chance * richness:
            add(sheet, *arguments)

    is_empty = not (subject.shapes or subject.strokes)
    for backdrop, chance in BACKDROPS.items():
        perhaps(chance * (1 + 3 * is_empty), backdrop)
    if not is_empty:
        cover = finishes.choose_paint(sheet)
        perhaps(0.27, backdrops.shadow, cover)
        perhaps(0.08, backdrops.glow, cover)
        perhaps(0.11 * (not subject.faces), backdrops.thickness, cover)
        (finishes.paint_solid if subject.faces else finishes.paint_flat)(sheet)
    is_single = len(subject.shapes) == 1 and not subject.faces and not subject.are_lines
    perhaps(is_single * (0.15 if sheet.fill is None else 0.38), annotations.symbol)
    perhaps(0.3 * (len(subject.shapes) > 1 and not len(subject.corners)), annotations.numbers)
    if len(subject.corners) > 1:
        is_closed = not subject.are_lines and not subject.faces
        perhaps(0.25 * is_closed * (sheet.dashes is None), annotations.construction)
        perhaps(0.13 * is_closed, annotations.angles)
        perhaps(0.1 * (not subject.faces), annotations.ticks)
        perhaps(0.15, annotations.dots)
        perhaps(0.2, annotations.letters)
    perhaps(0.28 * (1 + subject.are_lines + 2 * is_empty), annotations.title)
    perhaps(0.025 * is_single, annotations.huge_letters)
    masks = np.zeros((3 + len(sheet.kinds), SIDE, SIDE), np.uint8)
    placed = masks[:, MARGIN : MARGIN + sheet.height, MARGIN : MARGIN + sheet.width]
    for at, mask in enumerate((sheet.line, sheet.body, sheet.stroke, *sheet.kinds)):
        placed[at] = cv2.convertScaleAbs(mask, alpha=255)
    kinds = np.array([cv2.dilate(it, np.ones((4, 4), np.uint8))[2::4, 2::4] for it in masks[3:]], np.uint8)
    return padded(_spoilt(sheet)), masks[:3], kinds


def _placed(rng: Generator, subject: Subject) -> Sheet:
    """Choose the picture's shape, the subject's place in it, and the pen. Some pictures are cropped to the subject."""
    side, points = SIDE - 2 * MARGIN, np.concatenate([*subject.shapes, *subject.strokes, [0]])
    low = complex(points.real.min(), points.imag.min())
    extent = np.array([np.ptp(points.real), np.ptp(points.imag)]) + 1e-3
    pen = between(rng, 0.5, 5) if rng.random() < 0.8 else between(rng, 4, 45 if subject.are_lines else 26)
    pen = between(rng, 4, 20) if subject.are_lines and rng.random() < 0.25 else pen
    if rng.random() < 0.14 and len(points) > 1 and subject.span > 0.9:
        pen = min(pen, (0.65 if subject.are_lines else 0.2) * subject.room * side / extent.max())
        margin = pen * pick(rng, (0, 1, 1)) + pick(rng, (0, 0, rng.uniform(0, 16)))
        scale = (side - margin) / extent.max()
        shape = np.maximum(scale * extent + margin, 50) if rng.random() < 0.6 else np.full(2, side)
        spare = (shape - scale * extent) / 2
    else:
        shape = rng.permutation([side, side * (1 if rng.random() < 0.7 else rng.uniform(0.45, 1))])
        scale = (shape / extent).min() * (
            rng.uniform(0.58, subject.span) if rng.random() < 0.88 else rng.uniform(0.25, 0.58)
        )
        spare = (shape - scale * extent) * (0.5 + pick(rng, (0, 0.1, 0.35)) * rng.uniform(-1, 1, 2))
    subject.move(scale, complex(*spare) - scale * low)
    if subject.are_lines and rng.random() < 0.15:  # they run off the picture
        subject.strokes = [it + (it - it.mean()) * 1.2 if len(it) == 2 else it for it in subject.strokes]
        subject.corners = subject.corners[:0]
    width, height = np.minimum(shape.round(), side).astype(int).tolist()
    return Sheet(rng, width, height, subject, min(pen, (0.65 if subject.are_lines else 0.2) * subject.room))


def _spoilt(sheet: Sheet) -> Bytes:
    """Return the picture as it would be after some of uneven light, a small size, blur, noise and compression."""
    rng, planes = sheet.rng, sheet.planes
    if rng.random() < 0.1:
        planes = planes * (0.9 + between(rng, 0.03, 0.15) * sheet.noise(between(rng, 15, 100)))
    rgb: Any = cv2.merge([cv2.convertScaleAbs(np.maximum(plane, 0)) for plane in planes])
    is_dense = sheet.subject.room < 12 or sheet.dashes is not None
    scale = between(rng, max(0.26, 0.5 / max(sheet.pen, 0.6)), 1) if rng.random() < 0.3 and not is_dense else 1
    rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.12 and not is_dense:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.5, 1.1))
    if rng.random() < 0.12:
        noise = rng.standard_normal((*rgb.shape[:2], pick(rng, (1, 3))), np.float32)
        rgb = (rgb + between(rng, 1.5, 12) * noise).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.25:
        rgb = cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])[1], 1)
    return np.asarray(cv2.resize(rgb, (sheet.width, sheet.height), interpolation=cv2.INTER_CUBIC), np.uint8)
