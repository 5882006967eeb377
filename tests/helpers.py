import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE = ROOT.parent / "shared" / "outside"
needs_outside = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="other people's images are not part of the project")
COMMAND = [sys.executable, "-m", "infinite_world_cli"]


def environment(**changes):
    paths = os.pathsep.join(str(ROOT / part) for part in ("", "cli", "evaluator", "generator", "harness"))
    return {**os.environ, "PYTHONPATH": paths, **changes}


def run(*line, env=None, **options):
    done = subprocess.run(list(map(str, line)), env=env or environment(), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr[-4000:]
    return done.stdout


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def polygon(count, color="red", ground="black", size=96, squash=1.0):
    angles = 0.3 + np.linspace(0, 2 * np.pi, count, endpoint=False)
    points = [(4 * size * (0.5 + 0.4 * np.cos(a)), 4 * size * (0.5 + 0.4 * squash * np.sin(a))) for a in angles]
    image = Image.new("RGB", (4 * size, 4 * size), ground)
    ImageDraw.Draw(image).line(points + points[:2], color, 8, joint="curve")
    return image.reduce(4)


def lines(count, color="red", fan=0):
    image = Image.new("RGB", (384, 384))
    for index in range(count):
        y = 40 + 32 * index
        ImageDraw.Draw(image).line([(50, y), (330, y + fan * index)], color, 8)
    return image.reduce(4)


def circle(color="red"):
    return polygon(120, color)


def seen(reading):
    return reading.figure, reading.count, reading.color, reading.exception


def svg_of(figure, count, color):
    """A right drawing of a class, as SVG text."""
    if figure == "parallel_lines":
        marks = "".join(f'<path d="M30 {20 + 18 * row}H170"/>' for row in range(count))
    else:
        angles = 0.3 + np.linspace(0, 2 * np.pi, count, endpoint=False)
        height = 90 if figure == "regular_polygon" else 55
        marks = f'<polygon points="{" ".join(f"{100 + 90 * np.cos(a)},{100 + height * np.sin(a)}" for a in angles)}"/>'
    style = f'fill="none" stroke="{color}" stroke-width="3"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200"><g {style}>{marks}</g></svg>'
