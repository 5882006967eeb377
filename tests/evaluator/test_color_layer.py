"""A coloured figure is read from its chroma only if the grey ink round it is plainly decoration."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from infinite_world import Tolerances
from infinite_world_evaluator.reading.color_layer import read_color_layer
from infinite_world_evaluator.reading.pixels.background import find_background

HEIGHTS = (80, 110, 140, 170)


def lines(draw, ink="red", shift=0):
    for y in HEIGHTS:
        draw.line([(60 + shift, y + shift), (200 + shift, y + shift)], ink, 3)


def letters(draw):
    for letter, y in zip("KBEM", HEIGHTS, strict=True):
        draw.text((45, y), letter, "black", ImageFont.load_default(16), "mm")


def frame(draw):
    draw.rectangle([8, 8, 247, 247], outline="black", width=2)


def grid(draw):
    for at in range(5, 256, 32):
        draw.line([(0, at), (255, at)], "#ddd"), draw.line([(at, 0), (at, 255)], "#ddd")


def shadow(draw):
    lines(draw, "#ccc", 6)


def read_with(*decorations):
    image = Image.new("RGB", (256, 256), "white")
    for add in (*decorations, lines):
        add(ImageDraw.Draw(image))
    rgb = np.array(image)
    return read_color_layer(rgb, find_background(rgb), Tolerances())


@pytest.mark.parametrize(("add", "kind"), [(letters, "label"), (frame, "frame"), (grid, "grid"), (shadow, "shadow")])
def test_decoration_is_named(add, kind):
    reading = read_with(add)
    assert (str(reading), reading.ignored) == ("4 red parallel lines", (kind,))


@pytest.mark.parametrize("add", [letters, frame, grid, shadow])
@pytest.mark.parametrize(
    "other",
    [
        lambda draw: draw.line([(60, 205), (200, 205)], "black", 3),
        lambda draw: draw.line([(60, 184), (200, 184)], "#bbb", 2),
        lambda draw: draw.line([(60, 205), (200, 205)], "#fbb", 3),
        lambda draw: draw.line([(60, 205), (200, 205)], "blue", 3),
        lambda draw: [draw.line([(x, 205), (x + 8, 205)], "black", 3) for x in range(60, 200, 16)],
        lambda draw: draw.ellipse([110, 185, 160, 235], outline="black", width=2),
    ],
    ids=["a black line", "a dim line", "a pale line", "a blue line", "a dashed line", "a circle"],
)
def test_other_ink_is_never_set_aside(add, other):
    assert read_with(add, other) is None


@pytest.mark.parametrize(("pen", "background"), [(2, "white"), (5, "white"), (5, "#f5f0dc")])
def test_a_grey_outline_belongs_to_its_fill(pen, background):
    image = Image.new("RGB", (1024, 1024), background)
    ImageDraw.Draw(image).regular_polygon((512, 512, 400), 5, 10, "#e67e22", "#3c3c3c", 4 * pen)
    rgb = np.array(image.reduce(4))
    reading = read_color_layer(rgb, find_background(rgb), Tolerances())
    assert (str(reading), reading.ignored) == ("orange regular polygon with 5 sides", ())
