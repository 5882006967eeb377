"""The canvas is found within its margins, bars or page, and a figure along the border is no background."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks.exam.conditions import make_case
from infinite_world import read, reward

PAIRS = [("red", "white"), ("black", "white"), ("white", "black"), ("yellow", "black"), ("white", "blue")]


def stripes(count, ink, ground, width, pitch=40, length=260):
    image = Image.new("RGB", (length, (count - 1) * pitch + width), ground)
    for top in range(0, image.height, pitch):
        image.paste(ink, (0, top, length, top + width))
    return image


def bordered(inside, border, width):
    return ImageOps.expand(Image.new("RGB", (200 - 2 * width,) * 2, inside), width, border)


@pytest.mark.parametrize(("ink", "ground"), PAIRS)
@pytest.mark.parametrize("count", range(3, 10))
def test_lines_with_no_margin(count, ink, ground):
    rng = np.random.default_rng(count)
    image = stripes(count, ink, ground, int(rng.integers(2, 9)), length=int(rng.integers(150, 400)))
    reading = read(image.rotate(90 * count, expand=True))
    assert (str(reading), reading.background, reading.doubt) == (f"{count} {ink} parallel lines", ground, None)


def test_lines_with_no_margin_in_a_jpeg():
    stripes(5, "blue", "white", 6).save(saved := io.BytesIO(), "JPEG", quality=85)
    assert str(read(saved.getvalue())) == "5 blue parallel lines"


def test_the_vertices_are_in_the_picture_that_was_given():
    middles = sorted(path.mean(axis=0).tolist() for path in read(stripes(4, "red", "white", 6)).paths())
    assert np.allclose(sorted(middles, key=lambda point: point[1]), [(130, 3 + 40 * it) for it in range(4)], atol=1)


@pytest.mark.parametrize("width", [16, 20, 24])
def test_lines_as_wide_as_their_gaps_are_doubted(width):
    reading = read(stripes(5, "red", "white", width))
    assert (str(reading), reading.doubt) == ("5 red parallel lines", "the gaps between the lines may be the lines")


def test_gaps_earn_no_full_reward():
    lines = "".join(f'<path d="M0 {y}H200" stroke="black" stroke-width="8"/>' for y in range(0, 201, 40))
    svg = f'<svg viewBox="0 0 200 200">{lines}</svg>'
    right, gaps = reward([svg, svg], ["six parallel lines", "five parallel lines"])
    assert right == 1 > gaps


@pytest.mark.parametrize(("ink", "ground"), PAIRS)
def test_lines_that_run_off_the_picture_keep_their_margins(ink, ground):
    reading = read(ImageOps.expand(stripes(4, ink, ground, 5), (0, 20), ground))
    assert (str(reading), reading.doubt) == (f"4 {ink} parallel lines", None)


@pytest.mark.parametrize(
    ("inside", "border", "width", "color", "is_doubted"),
    [
        ("white", "red", 3, "red", True),
        ("white", "black", 3, "black", True),
        ("black", "yellow", 3, "yellow", True),
        ("black", "white", 3, "black", False),
        ("white", "blue", 12, "blue", True),
        ("white", "blue", 30, "white", False),
        ("red", "white", 3, "red", False),
        ("red", "black", 3, "red", False),
    ],
)
def test_a_border_round_a_square(inside, border, width, color, is_doubted):
    reading = read(bordered(inside, border, width))
    assert (str(reading), bool(reading.doubt)) == (f"{color} regular polygon with 4 sides", is_doubted)


def test_a_border_round_another_figure_is_not_the_figure():
    image = bordered("white", "black", 2)
    ImageDraw.Draw(image).regular_polygon((100, 100, 60), 5, outline="red", width=3)
    assert str(read(image)) == "red regular polygon with 5 sides"


@pytest.mark.parametrize("frame", ["black", "#888", "blue"])
@pytest.mark.parametrize(("ink", "reach"), [("green", 0), ("black", 0), ("black", 40)])
@pytest.mark.parametrize("count", [3, 6, 8])
def test_lines_in_a_frame_on_the_very_edge(count, ink, reach, frame):
    image = ImageOps.expand(ImageOps.expand(stripes(count, ink, "white", 3), (reach, 40), "white"), 2, frame)
    reading = read(image)
    assert (str(reading), reading.ignored) == (f"{count} {ink} parallel lines", ("frame",))
    assert bool(reading.doubt) == (ink == frame and not reach)  # such a ladder is also white bars with a thin margin
    assert min(y for _, y in reading.vertices) == pytest.approx(43.5, abs=1)


@pytest.mark.parametrize(("ink", "ground", "width"), [*((*it, 3) for it in PAIRS), ("red", "white", 30)])
def test_a_thin_margin_round_lines_is_no_frame(ink, ground, width):
    reading = read(ImageOps.expand(stripes(4, ink, ground, width, length=600), 2, ground))
    assert (str(reading), reading.ignored) == (f"4 {ink} parallel lines", ())


@pytest.mark.parametrize(("count", "width"), [(4, 4), (6, 1)])
def test_lines_that_are_painted_over_the_frame(count, width):
    lines = "".join(f'<path d="M0 {50 + 40 * it}H300" stroke="green" stroke-width="{width}"/>' for it in range(count))
    frame = '<rect width="300" height="300" fill="none" stroke="#888" stroke-width="2"/>'
    assert str(read(f'<svg viewBox="0 0 300 300">{frame}{lines}</svg>')) == f"{count} green parallel lines"


def drawing(kind, ink, background):
    image = Image.new("RGB", (384, 384), background)
    draw = ImageDraw.Draw(image)
    if kind == "lines":
        for y in (100, 190, 280):
            draw.line([(70, y), (310, y - 30)], ink, 8)
    elif kind == "open":
        draw.line([(70, 300), (70, 80), (310, 80), (310, 300)], ink, 8)
    elif kind == "circle":
        draw.circle((192, 192), 140, outline=ink, width=8)
    else:
        sides, fill = {"pentagon": (5, None), "square": (4, None), "filled square": (4, ink)}[kind]
        draw.regular_polygon((192, 192, 160), sides, 0, fill, ink, 8)
    return image.reduce(4)


@pytest.mark.parametrize("kind", ["lines", "pentagon", "square", "filled square", "circle", "open"])
@pytest.mark.parametrize(
    ("ink", "background", "surround"),
    [("red", "black", "white"), ("white", "black", "white"), ("blue", "white", "black"), ("green", "#ccc", "white")],
)
def test_margins_bars_and_a_page_change_nothing(kind, ink, background, surround):
    image = drawing(kind, ink, background)
    alone = read(image)
    for border in ((60, 60, 60, 60), (0, 25, 0, 25), (30, 0, 30, 0), (200, 40, 420, 300), (2, 2, 2, 2)):
        reading = read(ImageOps.expand(image, border, surround))
        assert (str(reading), reading.background, reading.doubt) == (str(alone), alone.background, alone.doubt), border
        assert np.allclose(np.reshape(reading.vertices, (-1, 2)) - border[:2], np.reshape(alone.vertices, (-1, 2)))
        assert reading.ignored in (("margin",), ("frame",))


def test_bars_beside_lines_of_their_colour_are_no_lines():
    image = ImageOps.expand(ImageOps.expand(stripes(3, "black", "white", 4), (0, 40), "white"), (0, 30), "black")
    assert (str(read(image)), read(image).ignored) == ("3 black parallel lines", ("margin",))


@pytest.mark.parametrize("words", ["A", "I", "square", "4 sides"])
def test_a_rectangle_with_a_label_is_no_canvas(words):
    image = Image.new("RGB", (300, 300), "white")
    ImageDraw.Draw(image).rectangle([60, 60, 240, 240], "blue")
    ImageDraw.Draw(image).text((150, 150), words, "white", ImageFont.load_default(36), "mm")
    assert str(read(image)) == "blue regular polygon with 4 sides"


@pytest.mark.parametrize("index", range(12))
def test_repeating_the_pixels_of_a_weak_drawing_changes_nothing(index):
    pixels = make_case("outlines", "melted", 0, index).image
    small, large = read(pixels), read(pixels.repeat(5, axis=0).repeat(5, axis=1))
    assert (str(large), large.doubt) == (str(small), small.doubt)
    assert np.allclose(large.vertices, 5 * np.array(small.vertices), atol=0.1)


@pytest.mark.parametrize("paint", ['fill="red"', 'fill="none" stroke="red" stroke-width="4"'])
@pytest.mark.parametrize(("steps", "step"), [(12, 32), (24, 16), (48, 8)])
def test_stairs_on_a_lattice_are_no_enlarged_triangle(steps, step, paint):
    path = f"M32 32{f'h{step}v{step}' * steps}H32Z"
    assert read(f'<svg viewBox="0 0 512 512"><path d="{path}" {paint}/></svg>').count == 2 * steps + 2


def test_squares_on_a_lattice_are_no_enlarged_lines():
    squares = "".join(f"M{32 + 64 * (at % 7)} {32 + 64 * (at // 7)}h32v32h-32z" for at in range(49))
    assert str(read(f'<svg viewBox="0 0 512 512"><path d="{squares}" fill="red"/></svg>')) == "49 red squares"


@pytest.mark.parametrize("paint", ["fill", "outline"])
@pytest.mark.parametrize("count", range(3, 9))
def test_an_enlarged_aliased_polygon_keeps_its_count(count, paint):
    image = Image.new("RGB", (64, 64), "white")
    ImageDraw.Draw(image).regular_polygon((32, 32, 27), count, 11 * count - 20, **{paint: "red"})
    assert read(image.resize((512, 512), Image.Resampling.NEAREST)).count == count
