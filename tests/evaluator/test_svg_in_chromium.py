"""Our drawing of an SVG is compared with Chromium's drawing of the same text inside a page."""

import io

import cv2
import numpy as np
import pytest
from helpers import seen
from PIL import Image
from svg_features import SAME_PIXELS, SAME_READING

from infinite_world import read
from infinite_world_evaluator.svg.extraction import find_svg
from infinite_world_evaluator.svg.renderer import render_png

pytestmark = pytest.mark.extra


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_context(offline=True).new_page()


def show(page, text, side, css=""):
    """We draw no text, so Chromium's is hidden."""
    page.set_viewport_size({"width": side, "height": side})
    page.set_content(f"<!DOCTYPE html><style>body {{margin:0}} text {{display:none}} {css}</style>{text}")
    page.evaluate("document.querySelector('svg').setCurrentTime(60)")


def on_white(png):
    image = Image.open(io.BytesIO(png)).convert("RGBA")
    return np.array(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))


def stray_pixels(one, other):
    """Count the pixels of one image that lie well outside the values of the other's pixels next to them."""
    low, high = (extreme(other, np.ones((3, 3))).astype(int) for extreme in (cv2.erode, cv2.dilate))
    slack = 8 + (high - low) // 3  # edges are anti-aliased differently
    return int(((one < low - slack) | (one > high + slack)).any(axis=2).sum())


@pytest.mark.parametrize("feature", SAME_PIXELS)
def test_the_same_pixels(page, feature):
    show(page, SAME_PIXELS[feature], 256)
    theirs = on_white(page.locator("svg").first.screenshot(animations="disabled"))
    ours = on_white(render_png(find_svg(SAME_PIXELS[feature]), max(theirs.shape)))
    assert ours.shape == pytest.approx(theirs.shape, abs=1)
    ours = cv2.resize(ours, theirs.shape[1::-1])
    assert stray_pixels(ours, theirs) + stray_pixels(theirs, ours) <= 30


@pytest.mark.parametrize("feature", SAME_READING)
def test_the_same_reading(page, feature):
    show(page, SAME_READING[feature], 700, "svg:not([viewBox]) {min-width:700px; min-height:700px}")
    theirs = read(page.screenshot(animations="disabled"))
    assert theirs.count and seen(read(SAME_READING[feature])) == seen(theirs)
