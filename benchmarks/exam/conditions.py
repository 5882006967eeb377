"""The exam's conditions. Each turns a random stream into an image and its truth."""

import io
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter

from . import crowds, harder, materials, outlines, polyhedra, presentation, shaded, shapes
from .cases import Case
from .decorations import DECORATIONS
from .impostors import impostor
from .scenes import FIGURES, PLAIN, make_style, pick, rgb


def figure(rng: Generator, counts: range = range(3, 10), figures: tuple[str, ...] = FIGURES, **fixed: Any) -> Case:
    """Draw a bare figure. Whatever of its style is not fixed is random."""
    style = make_style(rng, **fixed)
    name, count = pick(rng, figures), pick(rng, counts)
    style.add_figure(name, count)
    return Case(style.paint(), {"figure": name, "count": count, "color": style.color})


def degraded(rng: Generator, fault: str) -> Case:
    """Draw a 64 px figure, and spoil its pixels with the named fault."""
    case = figure(rng, size=64, smooth=True)
    image = case.image
    if fault == "blur":
        image = image.filter(ImageFilter.GaussianBlur(1))
    elif fault == "noise":
        image = np.asarray(image) + rng.normal(0, 12, (64, 64, 3))
    elif fault == "jpeg":
        image.save(buffer := io.BytesIO(), "JPEG", quality=75)
        image = buffer.getvalue()
    elif fault == "upscaled":
        kinds = Image.Resampling
        image = image.resize((256, 256), pick(rng, (kinds.NEAREST, kinds.BILINEAR, kinds.BICUBIC, kinds.LANCZOS)))
    elif fault == "gradient":
        y, x = np.mgrid[:64, :64] / 63
        share, pixels = rng.random(), np.asarray(image)
        ramp = (share * x + (1 - share) * y)[:, :, None] * rng.uniform(15, 45, 3)
        image = pixels + (ramp if pixels[0, 0].mean() < 128 else -ramp)
    else:
        ink = max(image.getcolors(4096), key=lambda entry: np.abs(np.subtract(entry[1], image.getpixel((0, 0)))).sum())
        for x, y in rng.integers(0, 64, (int(rng.integers(2, 7)), 2)).tolist():
            extra = int(rng.integers(2))
            ImageDraw.Draw(image).rectangle((x, y, x + extra, y + extra), pick(rng, (ink[1], (128, 128, 128))))
    return case._replace(image=image.clip(0, 255).round().astype(np.uint8) if hasattr(image, "clip") else image)


def sketched(rng: Generator, pencil: bool) -> Case:
    """Draw a figure as a hasty hand would, with a pen or in pencil on shaded paper."""
    style = make_style(rng, size=pick(rng, (200, 400)), smooth=True, ground="white", stroke="hairline", join="round")
    style.pen, style.radius = rng.uniform(1.5, 3.5), 0.9 * style.radius
    if pencil:
        style.ink = (int(grey := rng.integers(150, 200)), int(grey), int(grey))
    name, count = pick(rng, FIGURES), int(rng.integers(3, 9))
    if name == "parallel_lines":
        for start, end in shapes.lines(rng, count, 0.16):
            style.add(shapes.waver(rng, np.linspace(start, end, 30), 0.004))
    else:
        style.add(shapes.freehand(rng, (shapes.regular if name == "regular_polygon" else shapes.irregular)(rng, count)))
    image: Any = style.paint()
    if pencil:  # uneven pressure, shaded paper and grain
        size = image.width
        pressure = np.asarray(Image.fromarray(rng.uniform(0.55, 1, (24, 24)).astype(np.float32)).resize(image.size))
        paper = 240 - 30 * np.linspace(0, 1, size) ** 2 + rng.normal(0, 3, (size, size))
        image = (paper - (255 - np.asarray(image)[:, :, 0]) * pressure).clip(0, 255).astype(np.uint8)
    return Case(image, {"figure": name.rpartition("_")[2], "count": count})


def near_miss(rng: Generator, kind: str) -> Case:
    """Draw something close to a figure, which must not earn full marks for it."""
    style = make_style(rng)
    turn, count = shapes.spin(rng), int(rng.integers(3, 9))
    asked = {"figure": "regular_polygon", "count": 4, "color": style.color}
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    if kind == "rhombus":
        style.add(np.array([1, 1j, -1, -1j]) * np.resize([1, rng.uniform(0.5, 0.8)], 4) * turn, True, style.filled)
    elif kind == "oblong":
        style.add(shapes.fitted(square.real + 1j * rng.uniform(0.5, 0.8) * square.imag) * turn, True, style.filled)
    elif kind == "cut corner":
        cut = 2 * rng.uniform(0.15, 0.35)
        style.add(shapes.fitted(np.array([-1 - 1j + cut, *square[1:], -1 - 1j + 1j * cut])) * turn, True, style.filled)
    elif kind == "colour in the ground":
        style.scene.ground, style.ink = (
            style.ink,
            pick(rng, ((0, 0, 0), (255, 255, 255), rgb(PLAIN["blue" if style.color != "blue" else "red"]))),
        )
        style.add_figure("regular_polygon", 4)
    else:
        asked |= {"figure": "parallel_lines", "count": count}
        style.pen = min(style.pen, style.radius / 16)
        if kind == "fan":
            spread = np.radians(rng.uniform(10, 30))
            for share in np.linspace(-0.5, 0.5, count):
                style.add((1.4j * share + np.array([-0.55, 0.55]) * np.exp(1j * spread * share)) * turn)
        else:
            faint, share = rng.integers(count + 1), rng.uniform(0.3, 0.5)
            red, green, blue = (round(g + share * (i - g)) for i, g in zip(style.ink, style.scene.ground, strict=True))
            for index, line in enumerate(shapes.lines(rng, count + 1, (style.pen + 3.5) / style.radius)):
                style.add(line, ink=(red, green, blue) if index == faint else None)
    return Case(style.paint(), asked)


_CLEAN: dict[str, dict[str, Any]] = {
    "anti-aliased": {"smooth": True},
    "aliased": {"smooth": False},
    "outline": {"filled": False},
    "filled": {"filled": True, "figures": FIGURES[1:]},
    **{f"{ground} ground": {"ground": ground} for ground in ("black", "white", "tinted")},
    **{f"{size} px": {"size": size} for size in (64, 256, 1024)},
    **{f"{stroke} stroke": {"stroke": stroke, "filled": False} for stroke in ("hairline", "thick")},
    "mitred corners": {"join": "miter", "filled": False},
    "round corners": {"join": "round", "filled": False},
    "off centre": {"off_centre": True},
    "non-square": {"oblong": True},
    "everyday shades": {"shades": True},
}
_IMPOSTORS = (
    "circle,ellipse,freehand circle,crossed star,outlined star,filled star,side missing,diagonal,two figures,nested,"
    "crossing lines,scribble,noise,blank,NaN"
)
_NEAR_MISSES = ("rhombus", "oblong", "fan", "cut corner", "faint extra line", "colour in the ground")
_GAMES = (
    "one thin line,one dim line,one dashed line,a sheet of every count,a speck in another figure,a faint copy,"
    "the figure's name,empty axes,an empty grid,a speck alone,too dim to see,among confetti,further small polygons,"
    "under huge letters"
)
_SUBJECTS = (
    figure,
    figure,
    partial(harder.decorated, kind=harder.COMBINED),
    partial(harder.look_alike, kind="textured backgrounds"),
)
GROUPS: dict[str, dict[str, Callable[[Generator], Case]]] = {
    "clean": {name: partial(figure, **fixed) for name, fixed in _CLEAN.items()},
    "degraded": {
        fault: partial(degraded, fault=fault) for fault in ("blur", "noise", "jpeg", "upscaled", "gradient", "specks")
    },
    "many": {
        "10-30 at 512 px": partial(figure, counts=range(10, 31), size=512, stroke="medium"),
        "60 at 2048 px": partial(figure, counts=range(60, 61), size=2048, stroke="fine"),
    },
    "harder": {
        "small 1 px outline": partial(
            figure, figures=FIGURES[1:2], size=64, stroke="hairline", filled=False, radius=(0.2, 0.35)
        ),
        "filled, to 14 sides": partial(
            figure, counts=range(3, 15), figures=FIGURES[1:2], size=128, filled=True, radius=(0.3, 0.46)
        ),
        "freehand": partial(sketched, pencil=False),
        "pencil scan": partial(sketched, pencil=True),
        "careful freehand, 12-30, convex": partial(harder.careful_sketch, convex=True),
        "careful freehand, 12-30, jagged": partial(harder.careful_sketch, convex=False),
        "ragged cut-out": harder.cut_out,
        "aliased, 12-20 px wide": harder.tiny,
    },
    "outlines": outlines.CONDITIONS,
    "impostor": {kind: partial(impostor, kind=kind) for kind in _IMPOSTORS.split(",")},
    "near miss": {kind: partial(near_miss, kind=kind) for kind in _NEAR_MISSES},
    "decorated": {kind: partial(harder.decorated, kind=kind) for kind in (*DECORATIONS, harder.COMBINED)},
    "look-alike": {kind: partial(harder.look_alike, kind=kind) for kind in (*DECORATIONS, harder.COMBINED)},
    "materials": {
        **{name: partial(materials.figure, material=name) for name in materials.MATERIALS},
        "look-alikes, refused": materials.look_alike,
    },
    "presented": {way: partial(presentation.presented, way=way, subjects=_SUBJECTS) for way in presentation.WAYS},
    "gaming": {kind: partial(harder.gaming, kind=kind) for kind in _GAMES.split(",")},
    "groups": {
        **{f"shapes, {it}": partial(crowds.group, arrangement=it) for it in ("scattered", "grid")},
        "shapes in a row": partial(crowds.group, arrangement="row", size=400),
        "2-4 shapes at 64 px": partial(crowds.group, counts=range(2, 5), size=64),
        "10-30 shapes at 512 px": partial(crowds.group, counts=range(10, 31), size=512),
        **{
            f"shapes with {it}": partial(crowds.dressed_group, dress=it)
            for it in ("outlines", "title", "shadows", "frame")
        },
    },
    "solids": {
        **{f"hidden edges {it}": partial(polyhedra.solid, hidden=it) for it in ("solid", "dashed", "dotted", "pale")},
        **{f"{it} view": partial(polyhedra.solid, camera=it) for it in ("parallel", "perspective", "oblique")},
        "uneven and leaning": partial(polyhedra.solid, uneven=True),
        "lettered corners": partial(polyhedra.solid, lettered=True),
        "solids at 128 px": partial(polyhedra.solid, size=128),
    },
    "shaded solids": shaded.CONDITIONS,
    "no group or solid": {
        **{kind: partial(crowds.no_group, kind=kind) for kind in crowds.NO_GROUPS},
        **{
            kind: partial(polyhedra.no_solid, kind=kind) for kind in (*polyhedra.OTHER_SOLIDS, *polyhedra.FLAT_PATTERNS)
        },
    },
}


def make_case(group: str, condition: str, seed: int, index: int) -> Case:
    """Return one case, which depends on the arguments alone."""
    return GROUPS[group][condition](np.random.default_rng([zlib.crc32(condition.encode()), seed, index]))
