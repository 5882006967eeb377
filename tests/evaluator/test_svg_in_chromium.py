"""Our drawing of an SVG is compared with Chromium's drawing of the same text inside a page."""

import pytest
from helpers import seen

from benchmarks.svg_agreement import compare, screenshot
from benchmarks.svg_cases import features, hard
from infinite_world import read

pytestmark = pytest.mark.extra

# `python -m benchmarks.svg_agreement` compares every drawing.
SAMPLE = dict([*features.SAME_PIXELS.items()][::4] + [*hard.SAME_PIXELS.items()][::3])


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_context(offline=True).new_page()


@pytest.mark.parametrize("name", [name for name in SAMPLE if name not in hard.UNSUPPORTED])
def test_the_same_pixels(page, name):
    agrees, _, _ = compare(screenshot(page, SAMPLE[name]), SAMPLE[name])
    assert agrees


@pytest.mark.parametrize("name", features.SAME_READING)
def test_the_same_reading(page, name):
    text = features.SAME_READING[name]
    theirs = read(screenshot(page, text, "body {width:700px} svg:not([viewBox]) {min-width:700px; min-height:700px}"))
    assert theirs.count and seen(read(text)) == seen(theirs)
