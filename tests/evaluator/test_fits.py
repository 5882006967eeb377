"""Outlines and lines are counted rightly at any count, in any simple shape, and in any pen."""

import cv2
import numpy as np
import pytest

from benchmarks.exam.conditions import make_case
from benchmarks.exam.marking import is_right
from benchmarks.exam.outlines import BARN
from infinite_world import read
from infinite_world_evaluator.inputs import load_image

PENS = ['fill="red"', 'fill="none" stroke="red" stroke-width="2"']


def svg(*paths, paint=PENS[1], tag="polygon"):
    """Draw paths that are given as complex numbers within the unit circle."""
    listed = (" ".join(f"{250 + 230 * z.real:.2f},{250 + 230 * z.imag:.2f}" for z in path) for path in paths)
    return '<svg viewBox="0 0 500 500">' + "".join(f'<{tag} points="{it}" {paint}/>' for it in listed) + "</svg>"


def ring(count):
    return np.exp(2j * np.pi * np.arange(count) / count + 0.1j)


def saw(teeth, height):
    return np.append(
        np.linspace(-0.9, 0.9, 2 * teeth + 1) + np.resize([0, height * 1j], 2 * teeth + 1), [0.9 - 0.7j, -0.9 - 0.7j]
    )


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("any shape, 8-30 sides", 8),
        ("any shape, 31-99 sides", 2),
        ("regular, 26-49 sides", 2),
        ("100-199 lines", 1),
        ("50-99 shapes", 1),
        ("rounded corners", 8),
    ],
)
def test_exact_figures_of_the_exam(name, cases):
    for case in (make_case("outlines", name, 3, index) for index in range(cases)):
        assert is_right("outlines", case, read(case.image)), case.target


@pytest.mark.parametrize("paint", PENS)
def test_the_corners_of_99_sides_are_where_they_were_drawn(paint):
    corners = ring(99) * np.resize([1, 0.8], 99) * np.random.default_rng(0).uniform(0.9, 1, 99)
    reading = read(svg(corners, paint=paint))
    found = np.array(reading.vertices) @ [1, 1j]
    found = (found - found.mean()) / found.std() * corners.std() + corners.mean()
    assert reading.count == 99 and np.abs(found[:, None] - corners).min(axis=0).max() < 0.005


@pytest.mark.parametrize("paint", PENS)
def test_a_star_has_like_points(paint):
    assert read(svg(ring(16) * np.resize([1, 0.5], 16), paint=paint)).exception == "star"
    assert read(svg(ring(16) * np.resize([1, 0.5, 0.7, 0.4, 0.85, 0.55], 16), paint=paint)).count == 16


@pytest.mark.parametrize("count", [8, 17, 29])
def test_a_squashed_polygon_is_irregular_at_any_count(count):
    readings = [read(svg(ring(count).real + 1j * squash * ring(count).imag)) for squash in (1, 150 / 170)]
    assert [(it.figure, it.count) for it in readings] == [("regular_polygon", count), ("irregular_polygon", count)]


def test_what_is_too_fine_to_count_is_not_guessed():
    assert read(svg(saw(12, 0.2), paint=PENS[0])).count == 27
    assert read(svg(saw(150, 0.012), paint=PENS[0])).exception == "unresolved"
    for count in (70, 100, 150):
        assert read(svg(ring(count))).count in (count, None)


def test_ticks_are_no_sides_but_teeth_are():
    def with_spurs(places, width):
        spurs = [place + step for place in places for step in (0, 0.1j, width + 0.1j, width)]
        return read(svg([-0.8, *spurs, 0.8, 0.8 - 0.9j, -0.8 - 0.9j], paint=PENS[0])).count

    assert [with_spurs([-0.1, 0.1], width) for width in (0.024, 0.05)] == [4, 12]
    assert with_spurs(np.linspace(-0.6, 0.6, 6), 0.03) == 28


def test_a_sketched_barn_has_six_sides():
    rng, sides = np.random.default_rng(0), np.linspace(BARN, np.roll(BARN, -1), 24, endpoint=False).T
    wavering = sides + 0.003 * (rng.normal(size=sides.shape) + 1j * rng.normal(size=sides.shape))
    assert read(svg(wavering.ravel())).count == read(svg(*wavering, tag="polyline")).count == 6


@pytest.mark.parametrize(("shade", "name"), [("#ffe4e1", "pink"), ("#ffffe0", "yellow"), ("#dbe9ff", "blue")])
def test_a_pale_colour_keeps_its_hue(shade, name):
    assert read(svg(ring(5), paint=f'fill="{shade}"')).color == name


def test_hairlines_keep_their_hue():
    lines = [np.array([-0.8, 0.8]) + 1j * place for place in np.linspace(-0.8, 0.8, 13)]
    assert str(read(svg(*lines, paint='stroke="red" stroke-width="0.1"', tag="polyline"))) == "13 red parallel lines"


@pytest.mark.parametrize("paint", ['fill="#00d"', 'fill="none" stroke="#00f" stroke-width="4"'])
def test_blue_on_black_is_not_too_dim_after_jpeg(paint):
    pixels = load_image(svg(ring(5), paint=paint).replace(">", '><rect width="500" height="500"/>', 1))
    for quality in (50, 75, 90):
        jpeg = cv2.imencode(".jpg", pixels[::2, ::2, ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
        assert str(read(jpeg)) == "blue regular polygon with 5 sides"


def test_a_short_side_that_is_missing_leaves_an_outline_open():
    assert read(svg([-0.9 - 0.25j, 0.9, -0.9 + 0.2j, -0.9 + 0.17j], tag="polyline")).exception == "open"


def test_a_bold_stroke_across_lines_is_no_label():
    tally = [*(np.array([-0.7j, 0.7j]) + x for x in (-0.6, -0.2, 0.2, 0.6)), [-0.9 + 0.4j, 0.9 - 0.4j]]
    pen = 'stroke="black" stroke-width="40" stroke-linecap="round"'
    assert read(svg(*tally, paint=pen, tag="polyline")).figure != "parallel_lines"


def decorated(drawing, before="", after=""):
    return drawing.replace(">", f">{before}", 1).replace("</svg>", f"{after}</svg>")


def test_dashed_spokes_on_one_fill_make_no_solid():
    spokes = svg(*([0j, corner] for corner in ring(6)), paint='stroke="#999" stroke-dasharray="4"', tag="polyline")
    reading = read(decorated(svg(ring(6), paint='fill="#8e24aa"'), after=spokes[spokes.index(">") + 1 : -6]))
    assert str(reading) == "purple regular polygon with 6 sides"


def test_the_shadows_of_many_lines_are_not_counted():
    blur = '<filter id="s"><feDropShadow dx="3" dy="5" stdDeviation="4" flood-opacity=".35"/></filter>'
    drawing = svg(*(np.array([-0.6, 0.6]) + 1j * y for y in np.linspace(-0.6, 0.6, 17)), tag="polyline")
    assert read(decorated(drawing, f'{blur}<g filter="url(#s)">', "</g>")).count == 17


def test_a_dashed_circle_round_a_polygon_is_no_confetti():
    behind = '<rect width="500" height="500" fill="#1a1a2e"/><circle cx="250" cy="250" r="200" fill="none" '
    drawing = decorated(svg(0.7 * ring(4), paint='fill="gold"'), behind + 'stroke="#bbb" stroke-dasharray="4"/>')
    assert read(drawing).count == 4


@pytest.mark.parametrize("teeth", [5, 10, 14])
def test_a_filled_saw_with_an_outline_whose_tips_are_bevelled(teeth):
    corners = np.append(saw(teeth, 0.25)[:-3], [0.9 * (1 - 1 / teeth) - 0.7j, -0.9 - 0.7j])
    assert read(svg(corners, paint='fill="red" stroke="black" stroke-width="3"')).count == len(corners)


def test_a_side_that_is_drawn_twice_is_one_side():
    again = ring(4)[0] + (ring(4)[1] - ring(4)[0]) * (
        np.linspace(0, 1, 20) + 0.025j * np.sin(np.linspace(0, np.pi, 20))
    )
    assert read(svg([*ring(4), ring(4)[0]], again, tag="polyline")).count == 4


@pytest.mark.parametrize("bow", [0.03, 0.05])
def test_a_sketch_has_its_corners_where_they_are_seen(bow):
    share = np.linspace(0, 1, 30, endpoint=False)
    sides = ring(5)[:, None] + (np.roll(ring(5), -1) - ring(5))[:, None] * (share - 1j * bow * np.sin(np.pi * share))
    reading = read(load_image(svg(0.9 * sides.ravel()))[::2, ::2])
    radii = np.abs((found := np.array(reading.vertices) @ [1, 1j]) - found.mean())
    assert (reading.figure, reading.count) == ("regular_polygon", 5) and radii.mean() < 1.04 * 0.9 * 230 * 512 / 500
