"""The reward reads a clear SVG from a small draft, and gives what `score` gives."""

import pytest
from helpers import svg_of

from infinite_world import reward, score
from infinite_world_evaluator.inputs import svg_text

TRIANGLE = svg_of("regular_polygon", 3, "red")


def adding(marks):
    return TRIANGLE.replace("</g>", marks + "</g>")


@pytest.fixture
def sizes(monkeypatch):
    drawn, real = [], svg_text.render_png
    monkeypatch.setattr(svg_text, "render_png", lambda drawing, size: drawn.append(size) or real(drawing, size))
    return drawn


@pytest.mark.parametrize(
    ("svg", "drawn"),
    [
        pytest.param(TRIANGLE, [384], id="an outline"),
        pytest.param(TRIANGLE.replace('fill="none" stroke="red"', 'fill="red" stroke="black"'), [384], id="a fill"),
        pytest.param(svg_of("parallel_lines", 7, "red"), [384], id="lines"),
        pytest.param(adding('<path d="M5 5L195 190" stroke-width="0.1"/>'), [384, 1024], id="a hairline"),
        pytest.param(TRIANGLE.replace('width="3"', 'width="0.1"'), [384, 1024], id="faint"),
        pytest.param(TRIANGLE.replace("0 0 200 200", "0 0 2000 2000"), [384, 1024], id="small"),
        pytest.param(svg_of("regular_polygon", 50, "red"), [384, 1024], id="short sides"),
        pytest.param(
            svg_of("parallel_lines", 13, "red").replace("0 0 200 200", "0 0 300 300"), [384, 1024], id="many lines"
        ),
        pytest.param(TRIANGLE.replace("0 0 200 200", "0 0 200 2"), [384, 1024], id="a strip"),
    ],
)
def test_a_draft_stands_only_if_it_is_clear(sizes, svg, drawn):
    (earned,) = reward([svg], ["a red regular triangle"])
    assert sizes == drawn and earned == score([svg], ["a red regular triangle"]).zsi / 100


def test_other_tolerances_get_no_draft(sizes):
    assert reward([TRIANGLE], ["a triangle"], tolerances={"side": 0.01}) == [1] and sizes == [1024]
