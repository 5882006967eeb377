"""This script compares our drawings of SVG with Chromium's, and lists those that differ or that we refuse.

python -m benchmarks.svg_agreement --cache /tmp/chromium [--outside FOLDER_OF_SVG_FILES] [--sheet differences.png]
"""

import argparse
import hashlib
import io
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw

from infinite_world_evaluator.support.arrays import Bytes
from infinite_world_evaluator.support.errors import ImageError
from infinite_world_evaluator.svg.extraction import find_svg
from infinite_world_evaluator.svg.renderer import render

from .svg_cases import features, hard
from .svg_cases.typical import typical_svg

SIDE = 256  # pixels across a drawing that has no size of its own
MOST_STRAY = 30  # pixels; the corners of strokes and of letters are anti-aliased differently
Renderer = Callable[[str, int], Bytes]  # it draws a text as RGBA, with so many pixels along the longer side

# Finite animations are finished, and endless ones are stopped at their start.
_SETTLE = """() => {
    const svg = document.querySelector('svg');
    svg.pauseAnimations();
    svg.setCurrentTime(60);
    for (const each of document.getAnimations())
        if (each.effect.getComputedTiming().endTime == Infinity) each.cancel();
        else if (each.playState != 'paused') each.finish();
    const {x, y, width, height} = svg.getBoundingClientRect();
    return {x, y, width, height};
}"""


def screenshot(page: Any, text: str, css: str = f"body {{width:{SIDE}px}}") -> bytes:
    """Return a PNG of an SVG as a Playwright page shows it, once its animations are over."""
    page.set_content(f"<!DOCTYPE html><style>body {{margin:0}} svg {{vertical-align:top}} {css}</style>{text}")
    return bytes(page.screenshot(clip=page.evaluate(_SETTLE)))


def on_white(image: Image.Image) -> Bytes:
    """Return an image's RGB pixels as a white page shows them."""
    return np.array(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")))[..., :3]


def ours(text: str, size: int) -> Bytes:
    """Draw a text's SVG with our renderer."""
    return render(find_svg(text), size)


def compare(png: bytes, text: str, renderer: Renderer = ours) -> tuple[bool, Bytes, Bytes]:
    """Say whether a renderer draws a text as in Chromium's picture, but for anti-aliasing. Return both pictures."""
    theirs = on_white(Image.open(io.BytesIO(png)))
    drawn = on_white(Image.fromarray(renderer(text, max(theirs.shape))))
    has_same_shape = np.allclose(drawn.shape, theirs.shape, rtol=0, atol=1)
    drawn = np.asarray(cv2.resize(drawn, theirs.shape[1::-1]), np.uint8)
    return has_same_shape and _stray(drawn, theirs) + _stray(theirs, drawn) <= MOST_STRAY, theirs, drawn


def _stray(one: Bytes, other: Bytes) -> int:
    """Count the pixels of one image that lie well outside the values of the other's pixels next to them."""
    low, high = (extreme(other, np.ones((3, 3))).astype(int) for extreme in (cv2.erode, cv2.dilate))
    slack = 8 + (high - low) // 3
    return int(((one < low - slack) | (one > high + slack)).any(axis=2).sum())


def chromium_pictures(texts: Iterable[str], cache: Path) -> dict[str, bytes]:
    """Return Chromium's picture of each text. Only those that are not in the cache are drawn."""
    from playwright.sync_api import sync_playwright

    paths = {text: cache / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.png" for text in texts}
    if missing := [text for text, path in paths.items() if not path.exists()]:
        cache.mkdir(parents=True, exist_ok=True)
        with sync_playwright() as driver:
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-lcd-text"]
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
            page = browser.new_context(offline=True).new_page()
            for text in missing:
                paths[text].write_bytes(screenshot(page, text))
    return {text: path.read_bytes() for text, path in paths.items()}


def drawings(outside: Path | None) -> dict[str, dict[str, str]]:
    """Return the sets of drawings, each by its name."""
    sets = {
        "typical": {f"seed {seed}": typical_svg(seed) for seed in range(150)},
        "features": features.SAME_PIXELS,
        "hard": hard.SAME_PIXELS,
    }
    if outside:
        sets["outside"] = {str(it.relative_to(outside)): it.read_text() for it in sorted(outside.rglob("*.svg"))}
    return sets


def report(sets: dict[str, dict[str, str]], cache: Path, renderer: Renderer, sheet: Path | None) -> None:
    """Print how many drawings of each set agree, and name the others. A sheet shows Chromium's, and then ours."""
    pictures, pairs = chromium_pictures((text for cases in sets.values() for text in cases.values()), cache), []
    for title, cases in sets.items():
        differing, refused = [], []
        for name, text in cases.items():
            try:
                agrees, *pair = compare(pictures[text], text, renderer)
            except ImageError as error:
                refused.append(f"{name} ({error})")
                continue
            if not agrees:
                differing.append(name)
                pairs.append((name, np.hstack([cv2.resize(each, (150, 150)) for each in pair])))
        agreeing = len(cases) - len(differing) - len(refused)
        print(f"{title}: {agreeing} of {len(cases)} agree, {len(refused)} are refused, {len(differing)} differ")
        print(*(f"  refused: {it}\n" for it in refused), *(f"  differs: {it}\n" for it in differing), sep="", end="")
    if sheet and pairs:
        image = Image.new("RGB", (5 * 310, 170 * (1 + len(pairs) // 5)), "silver")
        for place, (name, pixels) in enumerate(pairs):
            corner = 310 * (place % 5), 170 * (place // 5)
            image.paste(Image.fromarray(pixels), corner)
            ImageDraw.Draw(image).text((corner[0], corner[1] + 152), name, "black")
        image.save(sheet)


def main() -> None:
    """Compare the sets that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for Chromium's pictures")
    parser.add_argument("--outside", type=Path, help="a folder of other people's SVG files")
    parser.add_argument("--sheet", type=Path, help="where to save the pictures that differ")
    options = parser.parse_args()
    report(drawings(options.outside), options.cache, ours, options.sheet)


if __name__ == "__main__":
    main()
