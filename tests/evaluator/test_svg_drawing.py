"""How an SVG is drawn. These tests need no browser: most compare a drawing with a plain one that must look alike."""

import random
import re

import numpy as np
import pytest
from helpers import seen

from benchmarks.svg_cases import features, hard
from benchmarks.svg_cases.features import PEN, POINTS, bar, hexagon, styled, svg
from infinite_world import read, reward
from infinite_world_evaluator.inputs import load_reply
from infinite_world_evaluator.svg.errors import SvgError, UnsupportedSvgError

GREEN, OUTLINE, MOVED = svg(hexagon('fill="green"')), svg(), bar('transform="matrix(1 0 0 1 20 40)"')
ENDLESS = '<animate attributeName="{}" values="{}" dur="1s" repeatCount="indefinite"/>'
CASES = features.SAME_PIXELS | hard.SAME_PIXELS
ALIKE = {
    **{name: (CASES[name], GREEN) for name in ("nesting, a child", "nested media", "layers", "layer and none")},
    **{name: (CASES[name], GREEN) for name in ("layers, important", "media, not print", "supports", "specificity")},
    **{name: (CASES[name], GREEN) for name in ("var in an attribute", "var undefined", "hover")},
    **{name: (CASES[name], OUTLINE) for name in ("draws itself in turn", "bare ampersand", "SMIL on a click")},
    "a space in a transform": (bar('transform="translate (20,40)"'), MOVED),
    "a broken transform": (bar('transform="translate(20,40"'), bar("")),
    "a transform in CSS": (bar('style="--x:10%; transform:translate(var(--x), calc(80px * sin(30deg)))"'), MOVED),
    "junk in points": (svg(f'<polygon points="{POINTS} ..."/>'), svg("<g/>")),
    "an odd number in points": (svg(f'<polygon points="{POINTS} 50" {PEN}/>'), OUTLINE),
    "commas in a path": (svg(f'<path d="M{POINTS.replace(" ", ", L")}, Z" {PEN}/>'), OUTLINE),
    "a new colour": (svg(hexagon('fill="color-mix(in srgb, green, green)"')), GREEN),
    "a filter function": (styled(".a {fill:#004000; filter:brightness(2)}"), GREEN),
    "frozen SMIL": (svg(hexagon('style="fill:red"', '<set attributeName="fill" to="green" begin="1s"/>')), GREEN),
    "blinking": (svg(hexagon(f'{PEN} opacity="0"', ENDLESS.format("opacity", "0;1;0"))), OUTLINE),
    "drawn over and over": (
        styled(hard.DRAWS + ".a {animation:d 2s infinite} @keyframes d {to {stroke-dashoffset:0}}"),
        OUTLINE,
    ),
    "a missing glyph": (svg(hexagon() + '<text y="20">六</text>'), svg(hexagon() + '<text y="20">x</text>')),
    "another family": (svg('<text y="50" font-family="serif">Six</text>'), svg('<text y="50">Six</text>')),
}
UNSUPPORTED = {name: CASES[name] for name in sorted(hard.UNSUPPORTED)} | {
    "morphing": svg(hexagon(PEN, ENDLESS.format("points", f"{POINTS};0,0 9,9 0,9"))),
    "a character as the figure": svg('<text y="150" font-size="150">⬡</text>'),
}


@pytest.mark.parametrize("name", ALIKE)
def test_it_looks_like_the_plain_drawing(name):
    drawn, plain = (load_reply(each, 100).astype(int) for each in ALIKE[name])
    assert np.abs(drawn - plain).mean() < 0.2


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_what_we_cannot_draw_is_named_and_earns_nothing(name):
    with pytest.raises(UnsupportedSvgError, match="cannot be drawn faithfully: it uses"):
        read(UNSUPPORTED[name])
    with pytest.warns(UserWarning, match="by a limit of Infinite World.*it uses"):
        assert reward([UNSUPPORTED[name]], ["a hexagon"]) == [0]


@pytest.mark.parametrize(
    "drawing",
    [
        svg(root=""),
        svg(root='width="100%" height="100%"'),
        svg(f'<g transform="translate(900 600)">{hexagon()}</g>', ""),
        svg(f'<g transform="scale(.0075 .0075)">{hexagon()}</g>', 'viewBox="0 0 2.5 1.5"'),
    ],
    ids=range(4),
)
def test_the_canvas_holds_the_figure(drawing):
    assert seen(read(drawing)) == ("regular_polygon", 6, "red", None)


def test_the_longer_side_has_the_size_asked_for():
    assert load_reply(svg(root='viewBox="0 0 400 200"'), 2048).shape == (1024, 2048, 3)


def test_text_is_drawn_over_the_figure():
    covered = svg(hexagon() + '<text x="-40" y="300" font-size="400" fill="blue">█</text>')
    assert (load_reply(covered, 64) == (0, 0, 255)).all()


def test_damaged_drawings_are_drawn_or_refused():
    """Any other error would end a training run."""
    oddities = ["0", "-1", "1e999", "1e308", "nan", "", "\ud800", "\0", "calc(1/0)", "var(", "<table>", "{", '"', "&"]
    choices, drawn = random.Random(0), 0
    for drawing in [*CASES.values(), *features.SAME_READING.values()]:
        tokens = re.findall(r"[\w.#%-]+|.", drawing, re.DOTALL)
        tokens[choices.randrange(len(tokens))] = choices.choice(oddities)
        try:
            drawn += max(load_reply("".join(tokens), 16).shape) == 16
        except SvgError:
            pass
    assert drawn > 200
