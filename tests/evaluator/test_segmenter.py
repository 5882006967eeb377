"""The segmenter gives the same masks with any number of threads, and high counts are read among decoration."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from benchmarks.exam.conditions import make_case
from benchmarks.segmenter.painter import paint
from infinite_world import read
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.separate import segmenter

TITLE = '<text x="20" y="24" font-size="16">Figure one</text>'


def titled(body):
    return f'<svg viewBox="0 0 500 500">{TITLE}{body}</svg>'


def polygon(corners, paint):
    points = " ".join(f"{250 + 215 * z.real:.2f},{260 + 215 * z.imag:.2f}" for z in corners)
    return f'<polygon points="{points}" {paint}/>'


def ring(count):
    return np.exp(2j * np.pi * np.arange(count) / count + 0.1j)


def whole(rgb):
    return segmenter.segment(rgb, (0, len(rgb), 0, rgb.shape[1]), 0.15)


def test_any_number_of_threads_gives_the_same_masks():
    pictures = [load_image(make_case("decorated", "two or three together", 0, index).image) for index in range(3)]
    expected, before = [whole(it).line for it in pictures], cv2.getNumThreads()
    try:
        for threads in (1, 3, 8):
            cv2.setNumThreads(threads)
            with ThreadPoolExecutor(3) as pool:
                assert all(
                    np.array_equal(it.line, line) for it, line in zip(pool.map(whole, pictures), expected, strict=True)
                )
    finally:
        cv2.setNumThreads(before)


def test_the_lines_are_where_the_figure_is():
    corners = ring(5)
    masks = whole(rgb := load_image(titled(polygon(corners, 'fill="gold" stroke="black" stroke-width="3"'))))
    middles = (250 + 260j + 215 * (corners + np.roll(corners, 1)) / 2) * len(rgb) / 500 * masks.zoom + masks.shift
    assert masks.line[middles.imag.astype(int), middles.real.astype(int)].min() > 0.7
    assert masks.line[:22, :80].max() < 0.3 and masks.ignored == ("label",)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 2), (3, 5000), (40, 17)])
def test_a_picture_of_any_shape_is_segmented(shape):
    assert whole(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)).line.shape == (256, 256)


@pytest.mark.parametrize("paint", ['fill="gold" stroke="black"', 'fill="none" stroke="red" stroke-width="2"'])
def test_many_sides_under_a_title(paint):
    jagged = ring(75) * np.resize([1, 0.8], 75) * np.random.default_rng(0).uniform(0.88, 1, 75)
    assert [read(titled(polygon(corners, paint))).count for corners in (ring(47), jagged)] == [47, 75]


@pytest.mark.parametrize("count", [45, 120])
def test_many_lines_under_a_title(count):
    lines = "".join(f'<path d="M110 {y:.2f}H390" stroke="blue"/>' for y in np.linspace(70, 440, count))
    assert str(read(titled(lines))) == f"{count} blue parallel lines"


def test_many_numbered_shapes():
    places = [(40 + 42 * (at % 11), 70 + 42 * (at // 11)) for at in range(83)]
    discs = "".join(f'<circle cx="{x}" cy="{y}" r="15" fill="skyblue" stroke="navy"/>' for x, y in places)
    numbers = "".join(f'<text x="{x - 6}" y="{y + 4}" font-size="12">{at}</text>' for at, (x, y) in enumerate(places))
    assert str(read(titled(discs + numbers))) == "83 blue circles"


def test_gloss_is_shading_but_a_diagonal_is_drawing():
    fill = polygon(ring(6), 'id="it" fill="#c62828"') + '<clipPath id="c"><use href="#it"/></clipPath>'
    gloss = '<ellipse cx="250" cy="80" rx="260" ry="150" fill="white" opacity=".3" clip-path="url(#c)"/>'
    assert str(read(titled(fill + gloss))) == "red regular polygon with 6 sides"
    assert read(titled(fill + polygon(ring(6)[[0, 2]], 'stroke="#500" stroke-width="4"'))).exception


def test_the_painter_is_seeded_and_its_masks_fit_its_pictures():
    pictures = [paint(np.random.default_rng(index)) for index in range(12)]
    assert all(map(np.array_equal, pictures[3], paint(np.random.default_rng(3))))
    found = np.array([whole(rgb[6:-6, 6:-6]).body > 0.5 for rgb, _, _ in pictures])
    assert (found == np.array([masks[1] > 127 for _, masks, _ in pictures])).mean() > 0.95
