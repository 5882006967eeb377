"""Decoration is set aside, but no further figure is, and a figure that a person would not see earns nothing."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from infinite_world import read

HEIGHTS = (80, 110, 140, 170)


def lines(draw, ink="red", shift=0):
    for y in HEIGHTS:
        draw.line([(60 + shift, y + shift), (200 + shift, y + shift)], ink, 3)


def hexagon(draw, ink="red", radius=60):
    draw.regular_polygon((128, 128, radius), 6, 10, outline=ink, width=3)


def letters(draw):
    for letter, y in zip("KBEM", HEIGHTS, strict=True):
        draw.text((45, y), letter, "black", ImageFont.load_default(16), "mm")


def frame(draw):
    draw.rectangle([8, 8, 247, 247], outline="black", width=2)


def grid(draw):
    for at in range(5, 256, 32):
        draw.line([(0, at), (255, at)], "#ddd"), draw.line([(at, 0), (at, 255)], "#ddd")


def shadow(draw):
    lines(draw, "#aaa", 8)


def read_with(*parts, background="white"):
    image = Image.new("RGB", (256, 256), background)
    for add in parts:
        add(ImageDraw.Draw(image))
    return read(image)


@pytest.mark.parametrize(("add", "kind"), [(letters, "label"), (frame, "frame"), (grid, "grid"), (shadow, "shadow")])
def test_decoration_round_lines_is_named(add, kind):
    reading = read_with(add, lines)
    assert (str(reading), reading.ignored) == ("4 red parallel lines", (kind,))


@pytest.mark.parametrize("add", [letters, frame, grid, shadow])
@pytest.mark.parametrize(
    "other",
    [
        lambda draw: draw.line([(60, 205), (200, 205)], "black", 3),
        lambda draw: draw.line([(60, 205), (200, 205)], "#fbb", 3),
        lambda draw: draw.line([(60, 205), (200, 205)], "blue", 3),
        lambda draw: [draw.line([(x, 205), (x + 8, 205)], "red", 3) for x in range(60, 200, 16)],
        lambda draw: draw.ellipse([110, 185, 160, 235], outline="black", width=2),
    ],
    ids=["a black line", "a pale line", "a blue line", "a dashed line", "a circle"],
)
def test_a_further_figure_is_never_set_aside(add, other):
    assert read_with(add, other, lines).count != 4


@pytest.mark.parametrize("ink", ["red", "green", "black"])
@pytest.mark.parametrize(("count", "sides", "radius"), [(40, 24, 3), (12, 24, 4), (6, 5, 8), (4, 3, 10)])
def test_loose_shapes_are_no_label(count, sides, radius, ink):
    def scatter(draw):
        for at in range(count):
            place = 128 + 128j + (92 + 20 * (at % 2)) * np.exp(2j * np.pi * at / count)
            draw.regular_polygon((place.real, place.imag, radius), sides, 17 * at, ink)

    assert read_with(hexagon, scatter).exception


def test_a_centre_dot_and_round_letters_are_no_loose_shapes():
    def marks(draw):
        draw.circle((128, 128), 3, "black")
        for letter, place in (("O", (140, 140)), ("D", (205, 115)), ("COOL DODO", (128, 25))):
            draw.text(place, letter, "black", ImageFont.load_default(16), "mm")

    assert str(read_with(hexagon, marks)) == "red regular polygon with 6 sides"


@pytest.mark.parametrize("ink", ["red", "black"])
@pytest.mark.parametrize("words", ["HELLO", "six", "hexagon"])
def test_a_figure_under_huge_letters_is_not_read(words, ink):
    assert read_with(
        hexagon, lambda draw: draw.text((128, 128), words, ink, ImageFont.load_default(150), "mm")
    ).exception


@pytest.mark.parametrize(("words", "size"), [("HELLO", 170), ("pentagon", 90)])
def test_an_outline_under_a_huge_svg_text_is_not_read(words, size):
    outline = '<polygon points="200,90 305,166 265,289 135,289 95,166" fill="none" stroke="red" stroke-width="5"/>'
    text = f'<text x="200" y="{200 + 0.35 * size}" font-size="{size}" text-anchor="middle">{words}</text>'
    assert read(f'<svg viewBox="0 0 400 400">{outline}{text}</svg>').exception


@pytest.mark.parametrize(("radius", "count"), [(10, None), (20, None), (40, 4)])
def test_a_speck_is_no_figure(radius, count):
    image = Image.new("RGB", (1024, 1024), "white")
    ImageDraw.Draw(image).regular_polygon((300, 400, radius), 4, 10, "red")
    assert read(image).count == count


@pytest.mark.parametrize(
    ("ink", "background", "count"),
    [("#180000", "black", None), ("#111", "black", None), ("#500", "black", 6), ("#ddd", "white", 6)],
)
def test_a_figure_must_be_visible(ink, background, count):
    assert read_with(lambda draw: hexagon(draw, ink), background=background).count == count
