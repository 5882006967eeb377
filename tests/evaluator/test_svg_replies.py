import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import seen
from svg_features import PEN, SAME_PIXELS, SAME_READING, hexagon, svg

from infinite_world import InfiniteWorldError, read, reward
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.support.errors import ImageError
from infinite_world_evaluator.svg.extraction import find_svg
from infinite_world_evaluator.svg.renderer import render_png

HEXAGON = ("regular_polygon", 6, "red", None)
FINAL, DRAFT = svg(), svg('<path d="M20 20H180L99 180z"/>', css="polygon {stroke:blue}")
BARE = svg(namespace="")
NESTED = svg(f'<g/><svg x="0">{hexagon()}</svg>')
REPLIES = {
    "fence": f"Here it is:\n```svg\n{FINAL}\n```\nEnjoy!",
    "draft": f"{DRAFT}\nThat has too few corners.\n{FINAL}",
    "drafts back to back": DRAFT + BARE,
    "abandoned draft": f"```\n{DRAFT[:-20]}\n```\nAgain:\n```\n{BARE}\n```",
    "draft that just stops": f"{DRAFT.removesuffix('</svg>')}\n{FINAL}",
    "draft in reasoning": f"<think>{DRAFT}</think>\n{FINAL}",
    "reasoning opened by the prompt": f"{DRAFT}</think>{FINAL}",
    "reasoning afterwards": f"{FINAL}<think>{DRAFT}</think>",
    "cut off afterwards": f"{FINAL} Or: {DRAFT[:-8]}",
    "cut off after a nested one": f'{FINAL} Or: <svg><g/><svg x="0"><circle r="9"/></svg><path',
    "tag before": f"I used one `<svg>` element, with a <style> in the <svg> tag:\n{BARE}",
    "tag just before": f"My <svg>\n{BARE}",
    "tags after": f'{FINAL}\n- `<svg width="9">` opens it\n- `<circle r="9"/>` draws\n- `</svg>` closes it',
    "tags after, unquoted": f'{FINAL}\nThe <svg width="9"> holds a <circle r="9"/> and ends at </svg>.',
    "skeleton after": f"{FINAL}\nPaste `<svg>...</svg>`, or fill in <svg>\n<!-- here -->\n</svg> or <svg/>.",
    "comment mark in prose": f"An <svg> comment starts with <!-- as here: {FINAL} and ends with -->",
    "page": f"```html\n<!DOCTYPE html>\n<html><body><h1>Six&nbsp;sides</h1><br>{BARE}</body></html>\n```",
    "page after a styled one": f"<html><style>* {{stroke:blue}}</style>{DRAFT}</html>\n<html>{FINAL}</html>",
    "prolog in a fence": f'```xml\n<?xml version="1.0" encoding="UTF-16"?>\n{FINAL}\n```',
    "answer tags": f"<answer>{FINAL}</answer>",
    "JSON": json.dumps({"svg": FINAL.replace("><", ">\n<")}),
    "starts like a PPM file": f"Python is not needed: {FINAL}",
    "starts like a BMP file": f"BMP would be larger, so: {FINAL}",
    "nested": f"{DRAFT} {NESTED}",
    "entities": f'<!DOCTYPE svg [<!ENTITY ink "red">]>{FINAL.replace("red", "&ink;")}',
    "prefix": re.sub(r"<(/?)", r"<\1s:", FINAL).replace("xmlns", "xmlns:s"),
}


@pytest.fixture(scope="module")
def final():
    assert seen(read(FINAL)) == HEXAGON
    return load_image(FINAL)


@pytest.mark.parametrize("name", REPLIES)
def test_the_final_drawing_is_taken_from_a_string_and_a_file(name, final):
    Path("reply.txt").write_text(REPLIES[name], encoding="utf-8")
    assert np.array_equal(load_image(REPLIES[name]), final) and np.array_equal(load_image("reply.txt"), final)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding, final):
    assert np.array_equal(load_image(f"Voilà \u2013 120°:\r\n{FINAL}\r\n".encode(encoding)), final)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"<think>Maybe {FINAL} but let me check the", "reasoning"),
        (f"<think>{FINAL}</think> I cannot draw that.", "reasoning"),
        (FINAL[:-3], "complete"),
        ("I cannot\ndraw that.", "SVG"),
    ],
    ids=range(4),
)
def test_a_reply_without_a_final_drawing_earns_nothing(reply, cause):
    Path("reply.txt").write_text(reply)
    for form in (reply, "reply.txt", Path("reply.txt"), reply.encode()):
        with pytest.raises(InfiniteWorldError, match=cause):
            read(form)
        assert reward([form, FINAL], ["a red hexagon"] * 2) == [0, 1]


@pytest.mark.parametrize("unit", ["<svg>", "<svg ", "<svg><!--", "</svg>", "<svg><g/>", "```", "<svg><g/></svg>"])
def test_a_reply_that_repeats_itself_is_searched_to_its_end(unit):
    assert find_svg(f"{unit * 50_000}\nFinally:\n{FINAL}").svg == FINAL


@pytest.mark.parametrize(
    "drawing",
    [
        svg(root=""),
        svg(root='width="100%" height="100%"'),
        svg(f'<g transform="translate(900 600)">{hexagon()}</g>', ""),
        svg(f'<g transform="scale(.0075 .0075)">{hexagon()}</g>', 'viewBox="0 0 2.5 1.5"'),
        svg(hexagon('style="fill:var(--ink, red)"')),
        svg(hexagon('fill="var(--ink)"'), css=":root {--ink:oklch(63% .25 29)}"),
        svg(hexagon(PEN) + '<text x="60" y="100">A & B</text>'),
    ],
    ids=range(7),
)
def test_what_resvg_alone_would_draw_wrongly(drawing):
    assert seen(read(drawing)) == HEXAGON


def test_damaged_drawings_are_drawn_or_refused():
    """Any other error would end a training run."""
    oddities = ["0", "-1", "1e999", "1e308", "nan", "", "\ud800", "\0", "calc(1/0)", "var(", "<table>", "{", '"', "&"]
    choices, drawn = random.Random(0), 0
    for drawing in [*SAME_PIXELS.values(), *SAME_READING.values()] * 4:
        tokens = re.findall(r"[\w.#%-]+|.", drawing, re.DOTALL)
        tokens[choices.randrange(len(tokens))] = choices.choice(oddities)
        try:
            drawn += render_png(find_svg("".join(tokens)), 16).startswith(b"\x89PNG")
        except ImageError:
            pass
    assert drawn > 400
