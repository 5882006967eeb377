"""What is painted behind a subject."""

from typing import Any

import cv2
import numpy as np

from ..exam.canvas import blend, blurred, shifted
from ..exam.scenes import pick
from ..exam.shapes import ring
from .annotations import any_words
from .sheet import BLACK, Sheet, any_color
from .subjects import between, rounded, turn


def gradient(sheet: Sheet) -> None:
    """Shade the background smoothly, which nobody would call decoration."""
    ramp = sheet.ramp(complex(sheet.width, sheet.height) / 2, max(sheet.width, sheet.height) * 0.65)
    sheet.lay(ramp, sheet.color_unlike(sheet.ink, 60), between(sheet.rng, 0.06, 0.7))


def texture(sheet: Sheet) -> None:
    """Give the background grain, blotches, wood, stripes, checks, bricks, dots or stars."""
    rng, pitch = sheet.rng, between(sheet.rng, 6, 40)
    local = sheet.place * np.complex64(turn(rng) / pitch)
    kind, strength = pick(rng, ("noise", "noise", "wood", "stripes", "checks", "bricks", "dots", "stars")), 1.0
    pattern: Any
    if kind in ("noise", "wood"):
        pattern = (
            0.5 + (sheet.noise(between(rng, 1, 25)) if kind == "noise" else sheet.noise(40, between(rng, 1, 4))) / 4
        )
    elif kind in ("stripes", "checks"):
        pattern = 0.5 + between(rng, 1, 10) * np.sin(6.3 * local.real) * (
            np.sin(6.3 * local.imag) if kind == "checks" else 1
        )
    elif kind == "bricks":
        pattern = blurred(
            ((sheet.y / pitch % 1 < 0.1) | ((sheet.x / pitch + sheet.y // pitch) % 2 < 0.1)).astype(np.float32), 0.6
        )
    elif kind == "dots":
        pattern, strength = rng.uniform(1, 2) - pitch * np.abs(local - local.round()), 1.6
    else:
        pattern, strength = blurred(rng.random(local.shape, np.float32) // (1 - between(rng, 1e-4, 2e-3)), 0.6) * 3, 4
    color = blend(sheet.plain, any_color(rng), pick(rng, (0, 0.4)))
    sheet.lay(pattern.clip(0, 1), color, min(0.99, strength * between(rng, 0.04, 0.24)), "texture")


def horizon(sheet: Sheet) -> None:
    """Divide the background into a wall and a floor, or light and shade."""
    rng = sheet.rng
    heading = 1j if rng.random() < 0.7 else 1j ** rng.uniform(0, 4)
    depth = ((sheet.place - sheet.centre) / heading).real - rng.uniform(-0.1, 0.65) * sheet.size
    beyond = (0.5 + depth / between(rng, 1, 10)).clip(0, 1)
    color = sheet.color_unlike(sheet.ink, 60)[:, None, None] + pick(rng, (0, 15)) * sheet.noise(40, 2)
    sheet.lay(beyond, color, between(rng, 0.1, 0.8))
    sheet.lay(4 * beyond * (1 - beyond), BLACK, 0.1, "horizon")


def grid(sheet: Sheet) -> None:
    """Rule the background in squares, with solid or broken lines."""
    rng, pitch = sheet.rng, between(sheet.rng, 7, 55)
    places, color = (
        np.arange(pick(rng, (0, rng.uniform(0, pitch))), 256, pitch),
        pick(rng, (sheet.plain, sheet.plain, any_color(rng))),
    )
    dashes, opacity = pick(rng, (None, None, None, (3, 2), (1, 2))), between(rng, 0.06, 0.45)
    for every in pick(rng, ((1,), (1,), (1, 5))):
        rules = [it for at in places[::every] for it in (at + np.array([0, 256j]), 1j * at + np.array([0, 256]))]
        sheet.lay(sheet.strokes(rules, between(rng, 0.4, 1.6), dashes=dashes), color, opacity, "grid")


def frame(sheet: Sheet) -> None:
    """Put a frame or a card near the picture's edge, if the subject leaves room for one."""
    rng, far = sheet.rng, complex(sheet.width, sheet.height)
    room = min(sheet.low.real, sheet.low.imag, (far - sheet.high).real, (far - sheet.high).imag) - sheet.pen - 4
    room = 2 if room < -8 - sheet.pen and sheet.subject.are_lines else room  # lines that run off the picture cross it
    if room < 2 or not (sheet.subject.shapes or sheet.subject.strokes):
        return
    inset = rng.uniform(0, min(room, 0.13 * min(far.real, far.imag))) * (rng.random() < 0.75)
    box = inset * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) + np.array([0, far.real, far, 1j * far.imag])
    box, kind = rounded(box, pick(rng, (1e-3, between(rng, 0.01, 0.08)))), rng.random()
    if kind < 0.55:
        outside = 1 - sheet.fills([box])
        sheet.lay(outside, any_color(rng), between(rng, 0.06, 1))
        sheet.lay(outside * blurred(shifted(1 - outside, 1 + 2j), 3), BLACK, pick(rng, (0, 0.3)))
        sheet.lay(sheet.strokes([box], 2, True), sheet.plain, 0.05, "frame")
    if kind > 0.35:
        mask = sheet.strokes([box], between(rng, 0.5, 5), True, pick(rng, (None,) * 9 + ((5, 3),)))
        sheet.lay(mask, pick(rng, (sheet.plain, sheet.plain, sheet.ink, any_color(rng))), rng.uniform(0.2, 1), "frame")


def banner(sheet: Sheet) -> None:
    """Put a slide's title bar above or below the subject, if there is room."""
    rng, is_above = sheet.rng, sheet.rng.random() < 0.75
    room = (sheet.low.imag if is_above else sheet.height - sheet.high.imag) - sheet.pen - 5
    if room < 12:
        return
    depth, color = rng.uniform(12, min(room, 40)), sheet.color_unlike(sheet.ground, 15)
    inward = sheet.y if is_above else sheet.height - sheet.y
    sheet.lay((depth - inward).clip(0, 1), color, 0.99, "frame")
    place = complex(rng.uniform(0.2, 0.5) * sheet.width, depth / 2 if is_above else sheet.height - depth / 2)
    sheet.lay(
        sheet.words([(any_words(rng), place)], depth * rng.uniform(0.3, 0.5)), sheet.color_unlike(color, 80), 1, "label"
    )


def axes(sheet: Sheet) -> None:
    """Draw a plot's box or its axes, with some of ticks, numbers, arrowheads, a grid, a title and a legend."""
    rng, size = sheet.rng, between(sheet.rng, 4.5, 11)
    spare = rng.uniform(0.025, pick(rng, (0.07, 0.07, 0.4)), 4) * sheet.size + sheet.pen
    left, top = max(sheet.low.real - spare[0], 4), max(sheet.low.imag - spare[1], 3)
    right, bottom = min(sheet.high.real + spare[2], sheet.width - 3), min(sheet.high.imag + spare[3], sheet.height - 4)
    kind = pick(rng, ("box", "box", "corner", "cross", "cross"))
    x, y = (sheet.centre.real, sheet.centre.imag) if kind == "cross" else (left, bottom)
    rules = [np.array([left, right]) + 1j * y, x + 1j * np.array([bottom, top])]
    if kind == "box":
        rules += [np.array([left, right]) + 1j * top, right + 1j * np.array([top, bottom])]
    elif rng.random() < 0.5:
        rules += [
            end + np.array([-4 - 2j, 0, -4 + 2j]) * heading for end, heading in ((rules[0][1], 1), (rules[1][1], -1j))
        ]
    pitch, form, tick = between(rng, 2.2, 6) * size, pick(rng, ("{:.1f}", "{:.0f}", "{:.2f}")), rng.uniform(1, 3.5)
    columns, rows = (
        np.arange(left + pitch * rng.random(), right, pitch),
        np.arange(top + pitch * rng.random(), bottom, pitch),
    )
    lines = [at + 1j * np.array([top, bottom]) for at in columns] + [np.array([left, right]) + 1j * at for at in rows]
    if rng.random() < 0.35:
        mask = sheet.strokes(lines, rng.uniform(0.4, 1), dashes=pick(rng, (None, None, (2, 2))))
        sheet.lay(mask, sheet.plain, between(rng, 0.1, 0.4), "grid")
    if kind == "box" or rng.random() < 0.8:
        rules += [at + 1j * (y + np.array([0, tick])) for at in columns] + [
            x - np.array([0, tick]) + 1j * at for at in rows
        ]
        places = [*(columns + 1j * (y + tick + size)), *(x - tick - 1.3 * size + 1j * rows)]
        numbers = [(form.format(rng.uniform(-3, 12)), at) for at in places]
        sheet.lay(
            sheet.words([*numbers, (any_words(rng), complex((left + right) / 2, top - size))], size),
            sheet.plain,
            0.9,
            "label",
        )
    sheet.lay(sheet.strokes(rules, between(rng, 0.4, 1.8)), sheet.plain, rng.uniform(0.45, 1), "axes")
    if right + 5 * size < sheet.width and rng.random() < 0.7:
        start = complex(right + size, rng.uniform(top, bottom))
        box = start + size * np.array([-1j, 11 - 1j, 11 + 3j, 3j])
        sheet.lay(sheet.strokes([box], 0.6, True), sheet.plain, 0.25, "label")
        keys = sheet.strokes([start + size * np.array([0.5, 2.5]), start + size * (1.5 + 1.8j + 0.15 * ring(8))], 1)
        words = sheet.words([(any_words(rng)[:12], start + size * (7 + 1.8j * row)) for row in (0, 1)], size)
        sheet.lay(np.maximum(keys, words), sheet.plain, 0.9, "label")


def shadow(sheet: Sheet, cover: np.ndarray) -> None:
    """Cast a soft or hard shadow of what the subject covers: dropped, swept, on the floor, or mirrored in it."""
    rng, is_filled = sheet.rng, sheet.fill is not None
    offset = min(between(rng, 0.012, 0.075) * min(sheet.size, 244), 0.45 * sheet.subject.room) * 1j ** pick(
        rng, (0.5, 0.5, 1, rng.uniform(0, 4))
    )
    kind, blur = pick(rng, ("drop",) * 5 + ("swept", "floor", "oval" if is_filled else "drop")), between(rng, 0.6, 7)
    mask: Any
    if kind == "drop":
        mask, blur = shifted(cover, offset), pick(rng, (0, 0, blur))
    elif kind == "swept":
        mask = np.maximum.reduce([shifted(cover, 3 * share * offset) for share in np.linspace(0, 1, 8)])
    elif kind == "floor":
        foot, slant, depth = (
            sheet.high.imag + sheet.pen / 2,
            pick(rng, (0, rng.uniform(-1, 1))),
            pick(rng, (-1, -1, 0.25, -0.3)),
        )
        mask = cv2.warpAffine(
            cover, np.array([[1, -slant, slant * foot], [0, depth, (1 - depth) * foot]]), cover.shape[::-1]
        )
    else:
        oval = sheet.size * (rng.uniform(0.3, 0.6) * ring(40).real + 1j * rng.uniform(0.04, 0.14) * ring(40).imag)
        middle = complex(sheet.centre.real, sheet.high.imag + rng.uniform(-0.1, 0.1) * sheet.size)
        mask, blur = sheet.fills([oval + middle]), pick(rng, (0, blur))
    color = (
        pick(rng, (BLACK, BLACK, sheet.plain, sheet.ink))
        if sheet.ground.mean() > 50
        else pick(rng, (sheet.plain / 2, sheet.ink))
    )
    sheet.lay(blurred(mask, blur), color, rng.uniform(0.12, 0.7 if is_filled or blur else 0.5), "shadow")


def glow(sheet: Sheet, cover: np.ndarray) -> None:
    """Surround the subject with one or two halos."""
    for _ in range(sheet.rng.integers(1, 3)):
        halo = blurred(cover, between(sheet.rng, 1.5, 10))
        sheet.lay(halo / (halo.max() + 1e-6), sheet.ink, sheet.rng.uniform(0.2, 0.7), "shadow")


def thickness(sheet: Sheet, cover: np.ndarray) -> None:
    """Extrude the subject a little, as a tile or a badge is."""
    rng, most = sheet.rng, 0.1 * sheet.size if sheet.fill is not None else sheet.pen
    offset = rng.uniform(0.2, 1) * most * 1j ** pick(rng, (1, 0.5, rng.uniform(0, 4)))
    mask = np.maximum.reduce([shifted(cover, share * offset) for share in np.linspace(0, 1, 7)])
    color = blend(sheet.ink if sheet.fill is None else sheet.fill, pick(rng, (0, 0, 0, 255)), rng.uniform(0.2, 0.55))
    sheet.lay(mask, color, 1, "shading")
