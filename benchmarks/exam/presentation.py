"""The ways in which a finished picture is saved or shown, none of which changes the figure in it."""

import io
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont, ImageOps

from infinite_world_evaluator.inputs import load_image

from .cases import Case
from .scenes import pick

SURROUNDS = ("white", "white", "black", "black", "#808080", "#f0f0f0", "#202124")


def presented(rng: Generator, way: str, subjects: tuple[Callable[[Generator], Case], ...]) -> Case:
    """Draw one of some subjects, and present it in the named way."""
    case: Case = pick(rng, subjects)(rng)
    return case._replace(image=WAYS[way](rng, Image.fromarray(load_image(case.image))))


def compressed(rng: Generator, image: Image.Image) -> Image.Image:
    """Save the picture as a JPEG."""
    image.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return Image.open(jpeg)


def resized(rng: Generator, image: Image.Image) -> Image.Image:
    """Resample the picture to a slightly different size."""
    scale, kinds = pick(rng, (0.9, 0.9, 1.1, 1.5)), Image.Resampling
    return image.resize(
        (round(scale * image.width), round(scale * image.height)), pick(rng, (kinds.BICUBIC, kinds.LANCZOS))
    )


def with_margins(rng: Generator, image: Image.Image) -> Image.Image:
    """Put a margin all round the picture."""
    return _at_times_compressed(rng, ImageOps.expand(image, pick(rng, (3, 10, 30, 60, 120)), pick(rng, SURROUNDS)))


def with_bars(rng: Generator, image: Image.Image) -> Image.Image:
    """Put letterbox bars above and below the picture, or on both its sides."""
    depth = round(rng.uniform(0.1, 0.45) * image.height)
    return _at_times_compressed(rng, ImageOps.expand(image, pick(rng, ((0, depth), (depth, 0))), pick(rng, SURROUNDS)))


def on_a_page(rng: Generator, image: Image.Image) -> Image.Image:
    """Place the picture anywhere on a larger page, perhaps under a line of text."""
    spare = rng.integers(120, 500, 2)
    page = Image.new("RGB", (image.width + int(spare[0]), image.height + int(spare[1])), pick(rng, SURROUNDS))
    x, y = (rng.uniform(0.3, 0.9, 2) * spare).astype(int).tolist()
    page.paste(image, (x, y))
    if rng.random() < 0.4:
        ink = "black" if np.mean(page.getpixel((0, 0))) > 128 else "white"  # type: ignore[arg-type]
        ImageDraw.Draw(page).text((x, y - 24), "Out [3]:", ink, ImageFont.load_default(12))
    return _at_times_compressed(rng, page)


def _at_times_compressed(rng: Generator, image: Image.Image) -> Image.Image:
    return compressed(rng, image) if rng.random() < 0.25 else image


WAYS = {"JPEG": compressed, "resized": resized, "margins": with_margins, "bars": with_bars, "a page": on_a_page}
