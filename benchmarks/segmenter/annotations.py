"""What is painted over a subject: text, the marks of a diagram, and the symbols of a sign."""

import string
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from infinite_world_evaluator.reading.separate.segmenter import LINE_WIDTH

from ..exam.canvas import Mask
from ..exam.scenes import pick
from ..exam.shapes import Points, ring
from .sheet import BLACK, WHITE, Sheet
from .subjects import between, turn, wavering

WORDS = (
    "Figure", "polygon", "Regular", "lines", "sides", "Triangle", "HEXAGON", "n = 7", "of", "Area", "12 cm", "x + y",
    "60°", "Parallel", "base", "STOP", "GO", "Octagon", "(0, 0)", "III", "-", "OOD",
)  # fmt: skip
CONSTRUCTIONS = ("radii",) * 5 + ("height",) * 3 + ("circle", "dimension") * 2 + ("diagonal", "axis")
GREEK = "αβγδθ"
# DejaVu Sans has these dingbats, arrows and pictograms. None is a plain shape, which would be a further figure.
SYMBOLS = "!!!??✓✔✕✖✚+\u2212\u00d7↑→↓←↰↱↺⇅⬆➜➔⚡☂☃☎☘☕☠☢☣☺☹♞♜♛♠♣♪♫♻♿⚒⚓⚔⚙⚖⚛⚘✂✈✉✌✎❄❖$€%&@#§¶ΩЖ"


def any_words(rng: Generator) -> str:
    """Return a few words, some of them random letters."""
    made_up = "".join(rng.choice(list(pick(rng, (string.ascii_lowercase, string.ascii_uppercase))), rng.integers(2, 8)))
    return " ".join(pick(rng, (*WORDS, *[made_up] * 10)) for _ in range(rng.integers(1, 4)))


def _color(sheet: Sheet) -> Any:
    return pick(sheet.rng, (sheet.plain, sheet.plain, sheet.ink, sheet.color_unlike(sheet.ground, 60)))


def _sides(sheet: Sheet) -> tuple[Points, Points]:
    """Return where each side or line starts, and its span."""
    corners = sheet.subject.corners
    return (
        (corners[::2], np.diff(corners)[::2]) if sheet.subject.are_lines else (corners, np.roll(corners, -1) - corners)
    )


def _unit(steps: Points) -> Points:
    return np.asarray(steps / (np.abs(steps) + 1e-9))


def title(sheet: Sheet) -> None:
    """Write one or two lines above or below the subject, and perhaps a signature."""
    rng, size = sheet.rng, between(sheet.rng, 5, 19)
    step = pick(rng, (1, -1)) * 1.2j * size
    edge = sheet.high.imag if step.imag > 0 else sheet.low.imag
    first = complex(sheet.width / 2, np.clip(edge + step.imag * rng.uniform(0.7, 5), size / 2, sheet.height - size / 2))
    placed = [
        (" ".join(any_words(rng) for _ in range(pick(rng, (1, 2, 2)) if size < 14 else 1)), first + row * step)
        for row in range(pick(rng, (1, 1, 2)))
    ]
    placed += [(any_words(rng)[:6], complex(0.85 * sheet.width, 0.95 * sheet.height))] * (rng.random() < 0.15)
    sheet.lay(sheet.words(placed, size), _color(sheet), pick(rng, (1, 1, 0.6)), "label")


def letters(sheet: Sheet) -> None:
    """Name the corners, or the sides."""
    rng, corners, (starts, spans) = sheet.rng, sheet.subject.corners, _sides(sheet)
    size = min(between(rng, 0.05, 0.2) * sheet.size, 0.8 * sheet.subject.room, 30)
    names: Any = pick(
        rng, (string.ascii_uppercase, string.ascii_lowercase, GREEK + "xyzhlO0oDI1", list(map(str, range(1, 60))))
    )
    reach, is_upright = (rng.uniform(0.55, 1.1) * size + sheet.pen) * pick(rng, (1, 1, 1, 1, -1.5)), True
    if sheet.subject.are_lines:
        prefix = pick(rng, ("", "", "L", "Line "))
        names, places = (
            [prefix + it for it in names],
            starts - (1.3 * abs(reach) + 0.3 * size * len(prefix)) * _unit(spans),
        )
    elif rng.random() < 0.6:
        places = corners + reach * _unit(corners - sheet.centre)
    else:
        places, is_upright = starts + spans / 2 + reach * _unit(starts + spans / 2 - sheet.centre), rng.random() < 0.8
        names = names if rng.random() < 0.5 else [any_words(rng)[:7] for _ in places[:6]]
    sheet.lay(sheet.words(zip(names, places, strict=False), size, is_upright), _color(sheet), 1, "label")


def numbers(sheet: Sheet) -> None:
    """Number the shapes of a group, within them."""
    shapes = sheet.subject.shapes
    size = sheet.rng.uniform(0.28, 0.55) * min(np.ptp(it.real) for it in shapes)
    color = sheet.color_unlike(sheet.ground if sheet.fill is None else sheet.fill, 70)
    sheet.lay(sheet.words([(str(at + 1), it.mean()) for at, it in enumerate(shapes)], size), color, 1, "label")


def dots(sheet: Sheet) -> None:
    """Put dots, rings or small squares on the corners, and perhaps on the centre."""
    rng = sheet.rng
    places = pick(
        rng,
        (sheet.subject.corners, sheet.subject.corners, np.append(sheet.subject.corners, sheet.centre), [sheet.centre]),
    )
    radius = min(0.6 * sheet.pen + between(rng, 0.6, 5), 0.3 * sheet.subject.room)
    shape = radius * pick(rng, (ring(16), ring(16), ring(16), 1.2 * ring(4) * 1j**0.5))
    paths = [place + shape for place in places]
    sheet.lay(sheet.fills(paths), pick(rng, (_color(sheet),) * 4 + (sheet.ground,)), 1, "mark")
    if rng.random() < 0.3:
        sheet.lay(sheet.strokes(paths, between(rng, 0.6, 1.5), True), _color(sheet), 1, "mark")


def ticks(sheet: Sheet) -> None:
    """Mark the sides with ticks, chevrons or arrowheads."""
    rng, (starts, spans) = sheet.rng, _sides(sheet)
    size, thin = (
        min(sheet.pen / 2 + between(rng, 2.5, 7), 0.4 * sheet.subject.room),
        between(rng, 0.6, min(2.5, sheet.pen + 0.7)),
    )
    shape = size * pick(rng, (np.array([-1j, 1j]), np.array([-1j, 1j]), np.array([-1 - 0.8j, 0.3, -1 + 0.8j])))
    shares = pick(rng, ((0.5,), (1,), (0, 1))) if len(shape) == 3 else (0.5,)
    repeats = range(pick(rng, (1, 1, 2, 3))) if shares == (0.5,) else (0,)
    paths = [
        start + share * span + (shape + 3 * repeat) * _unit(span) * (1 if share else -1)
        for start, span in zip(starts, spans, strict=True)
        for share in shares
        for repeat in repeats
    ]
    is_solid = len(shape) == 3 and rng.random() < 0.6
    sheet.lay(sheet.fills(paths) if is_solid else sheet.strokes(paths, thin), _color(sheet), 1, "mark")


def angles(sheet: Sheet) -> None:
    """Mark the angles with arcs, sectors or little squares."""
    rng, (starts, spans) = sheet.rng, _sides(sheet)
    radius, is_square = min(between(rng, 0.06, 0.27) * sheet.size, 0.4 * np.abs(spans).min()), rng.random() < 0.25
    paths = [
        corner + radius * (np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) * 0.6 * _unit(span) if is_square else ring(40))
        for corner, span in list(zip(starts, spans, strict=True))[:: pick(rng, (1, 1, 2, 9))]
    ]
    inside = (sheet.body * (1 - sheet.stroke)).clip(0, 1)
    if rng.random() < 0.45:
        sheet.lay(sheet.fills(paths) * inside, _color(sheet), rng.uniform(0.2, 0.9), "mark")
    sheet.lay(sheet.strokes(paths, between(rng, 0.5, 2), True) * inside, _color(sheet), 1, "mark")


def construction(sheet: Sheet) -> None:
    """Draw a dashed construction line, or a thin solid height or dimension with its label."""
    rng, corners, thin = sheet.rng, sheet.subject.corners, between(sheet.rng, 0.35, min(2.4, sheet.pen + 0.5))
    top, kind = corners[corners.imag.argmin()], pick(rng, CONSTRUCTIONS)
    dashes: Any = (dash := between(rng, 1, 8), max(1.3, dash * rng.uniform(0.5, 1.2)))
    middle, below = corners.mean(), sheet.high.imag + sheet.pen + rng.uniform(5, 14)
    across = np.array([sheet.low.real, sheet.high.real]) + 1j * below
    if rng.random() < 0.4:
        across = sheet.high.real + below - sheet.high.imag + 1j * np.array([sheet.low.imag, sheet.high.imag])
    paths = {
        "height": [np.array([top, complex(top.real, sheet.high.imag)])],
        "radii": [np.array([middle, it]) for it in corners[: pick(rng, (1, 2, 30, 30))]],
        "diagonal": [corners[[0, len(corners) // 2]]],
        "axis": [sheet.centre + 0.6 * sheet.size * np.array([-1, 1]) * turn(rng)],
        "circle": [
            middle + np.abs(corners - middle).max() * pick(rng, (1, 1, rng.uniform(0.6, 1.3))) * np.append(ring(60), 1)
        ],
        "dimension": [across, *(end + np.array([-3j, 3j]) * _unit(np.diff(across)) for end in across)],
    }[kind]
    ends_at_a_corner = np.abs(corners - paths[0][-1]).min() < 0.1 * sheet.size
    if kind == "dimension" or (kind == "height" and not ends_at_a_corner and rng.random() < 0.55):
        size = between(rng, 8, 18)
        placed = [(pick(rng, "hhabl5"), paths[0].mean() + 0.7 * size * (1 if kind == "height" else 1j))]
        sheet.lay(sheet.words(placed, size), _color(sheet), 1, "label")
        letters(sheet)
        dashes = None
    sheet.lay(
        sheet.strokes(paths, thin, dashes=dashes),
        pick(rng, (_color(sheet), np.full(3, 150))),
        rng.uniform(0.3, 1),
        "construction line",
    )


def symbol(sheet: Sheet) -> None:
    """Put words, a digit, a face or a pictogram inside the first shape."""
    rng = sheet.rng
    depth = cv2.distanceTransform(np.pad(sheet.body > sheet.stroke + 0.5, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    room = float(depth.max()) * rng.uniform(0.5, 1.15)
    centre, kind = complex(sheet.place[depth >= 0.95 * depth.max()].mean()), rng.random()
    if room < 6:
        return
    if kind < 0.35:
        rows = [
            any_words(rng).split()[0] if rng.random() < 0.55 else str(rng.integers(30))
            for _ in range(pick(rng, (1, 1, 2)))
        ]
        size = room * min(1.7 / len(rows), 3.2 / max(map(len, rows)))
        mask = sheet.words(
            [(row, centre + 1j * size * (at - (len(rows) - 1) / 2)) for at, row in enumerate(rows)], size
        )
    elif kind < (0.85 if sheet.fill is None else 0.7):
        mask = sheet.words(
            [(pick(rng, SYMBOLS), centre)], 1.9 * room, font=pick(rng, ("DejaVuSans", "DejaVuSans-Bold"))
        )
    elif kind < 0.93:
        mask = _pictogram(sheet, centre, room)
    else:
        eyes = [centre + room * (side * 0.35 - 0.25j + between(rng, 0.08, 0.1) * ring(16)) for side in (-1, 1)]
        mask = np.maximum(sheet.fills(eyes), sheet.strokes([centre + 0.5 * room * ring(24)[1:12]], room / 12))
    behind = sheet.ground if sheet.fill is None else sheet.fill
    color = pick(
        rng,
        (
            sheet.color_unlike(behind, 60),
            sheet.ink if sheet.fill is None else sheet.ground,
            WHITE if behind.mean() < 150 else BLACK,
        ),
    )
    sheet.lay(mask * (depth > 2), color, 1, "label" if sheet.fill is None else "symbol")


def _pictogram(sheet: Sheet, centre: complex, room: float) -> Mask:
    """Return a few bold bars, blots and squiggles, which are often the same on the left and the right."""
    rng, mask = sheet.rng, np.zeros_like(sheet.body)
    is_mirrored = rng.random() < 0.5
    for _ in range(rng.integers(2, 7)):
        path: Any = room * 0.65 * (rng.uniform(-1, 1, 2) + 1j * rng.uniform(-1, 1, 2))
        path = wavering(rng, path, room / 10) if rng.random() < 0.3 else path
        paths = [centre + path, centre - path.conj()][: 1 + is_mirrored]
        mask = np.maximum(mask, sheet.strokes(paths, room * between(rng, 0.08, 0.4), rounded=sheet.is_round))
    return mask


def huge_letters(sheet: Sheet) -> None:
    """Cover the subject with letters so large that they are drawing, and compete with it."""
    rng, words = sheet.rng, any_words(sheet.rng).replace(" ", "").ljust(3, "M")
    mask = sheet.words([(words, sheet.centre)], max(0.42, 2.4 / len(words)) * sheet.size * between(rng, 1, 2))
    sheet.lay(mask, _color(sheet), 1, "stroke")
    edges = cv2.findContours((mask > 0.5).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    sheet.line *= 1 - mask
    sheet.line = np.maximum(
        sheet.line, sheet.strokes([(it[:, 0] + 0.5) @ (1, 1j) for it in edges], LINE_WIDTH, True, rounded=True)
    )
