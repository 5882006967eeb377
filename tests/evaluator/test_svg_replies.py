import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import seen

from benchmarks.svg_cases.features import hexagon, svg
from infinite_world import read, reward
from infinite_world_evaluator.inputs import load_image, load_reply
from infinite_world_evaluator.svg.errors import CutOffError, NoSvgError, SvgError
from infinite_world_evaluator.svg.extraction import find_svg

HEXAGON = ("regular_polygon", 6, "red", None)
FINAL, DRAFT = svg(), svg('<path d="M20 20H180L99 180z"/>', css="polygon {stroke:blue}")
BARE = svg(namespace="")
DOT = '<circle cx="4" cy="4" r="2"/>'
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
    "Gemma's thought": f"<|channel>thought\n{DRAFT}<channel|>{FINAL}",
    "gpt-oss": f"analysisTry {DRAFT}.assistantfinal{FINAL}",
    "example afterwards": f"```svg\n{FINAL}\n```\nA marker could be added with `<svg>{DOT}</svg>`.",
    "example with a canvas": f'{FINAL}\nUse <svg viewBox="0 0 200 200">{DOT}</svg> for a dot.',
    "example in a fence": f'{FINAL}\nFor an icon:\n```svg\n<svg width="8" height="8">{DOT}</svg>\n```',
    "example that draws nothing": f'{FINAL}\nTo reuse it:\n<svg viewBox="0 0 200 200"><use href="#a"/></svg>',
    "example before": f"Like `<svg>{DOT}</svg>`, but larger:\n{FINAL}",
    "shorter revision": f"{svg(hexagon() * 5)}\nThat has copies. Simply:\n{FINAL}",
    "revision in a sentence": f"{DRAFT}\nOr rather `{FINAL}`.",
    "prefix": re.sub(r"<(/?)", r"<\1s:", FINAL).replace("xmlns", "xmlns:s"),
}


@pytest.fixture(scope="module")
def final():
    assert seen(read(FINAL)) == HEXAGON
    return load_image(FINAL)


@pytest.mark.parametrize("name", REPLIES)
def test_the_final_drawing_is_taken(name):
    assert np.array_equal(load_reply(REPLIES[name], 64), load_reply(FINAL, 64))


@pytest.mark.parametrize("name", ["fence", "starts like a PPM file", "starts like a BMP file"])
def test_a_file_gives_the_same_as_its_text(name, final):
    Path("reply.txt").write_text(REPLIES[name], encoding="utf-8")
    assert np.array_equal(load_image(REPLIES[name]), final) and np.array_equal(load_image("reply.txt"), final)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding, final):
    assert np.array_equal(load_image(f"Voilà \u2013 120°:\r\n{FINAL}\r\n".encode(encoding)), final)


@pytest.mark.parametrize(
    ("reply", "kind", "cause"),
    [
        (f"<think>Maybe {FINAL} but let me check the", CutOffError, "reasoning"),
        (f"<|channel>thought\nA first try: {FINAL}\nThe corners are not", CutOffError, "reasoning"),
        (f"analysisWe could use {FINAL} but", CutOffError, "reasoning"),
        (FINAL[:-3], CutOffError, "complete"),
        (f"<think>{FINAL}</think> I cannot draw that.", NoSvgError, "reasoning"),
        ("I cannot write <svg> tags.", NoSvgError, "no SVG"),
        ("<svg><path</svg>", SvgError, "well-formed"),
    ],
    ids=range(7),
)
def test_a_reply_without_a_final_drawing_earns_nothing(reply, kind, cause):
    Path("reply.txt").write_text(reply)
    for form in (reply, "reply.txt", Path("reply.txt"), reply.encode()):
        with pytest.raises(kind, match=cause):
            read(form)
        assert reward([form], ["a red hexagon"]) == [0]


def test_a_reply_is_never_a_path_and_has_a_limit():
    Path("a.svg").write_text(FINAL)
    with pytest.raises(NoSvgError):
        load_reply("a.svg")
    with pytest.raises(SvgError, match="too large"):
        load_reply(FINAL + " " * 2**24)


@pytest.mark.parametrize("unit", ["<svg>", "<svg ", "<svg><!--", "</svg>", "<svg><g/>", "```", "<svg><g/></svg>"])
def test_a_reply_that_repeats_itself_is_searched_to_its_end(unit):
    assert find_svg(f"{unit * 5_000}\nFinally:\n{FINAL}").svg == FINAL
