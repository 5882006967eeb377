"""A style, drawn at random wherever a condition does not fix it, and figures painted in it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageColor

from . import painters, shapes
from .painters import Color, Scene, Stroke
from .shapes import Points

FIGURES = ("parallel_lines", "regular_polygon", "irregular_polygon")
PLAIN = {"red": "#f00", "green": "#0f0", "blue": "#00f", "yellow": "#ff0", "orange": "#ffa500", "purple": "#a020f0"}
SHADES = {  # from CSS, matplotlib and the palettes of common design systems
    "red": "crimson firebrick darkred #d62728 #f44336 #e74c3c #ef4444",
    "green": "green forestgreen limegreen seagreen darkgreen #2ca02c #4caf50 #2ecc71",
    "blue": "royalblue dodgerblue navy steelblue mediumblue #1f77b4 #2196f3 #3498db",
    "yellow": "gold #ffeb3b #f1c40f #facc15 #ffe135",
    "orange": "darkorange #ff7f0e #ff9800 #e67e22 #f97316",
    "purple": "purple darkviolet rebeccapurple indigo blueviolet #9467bd #9c27b0 #8e44ad",
}
GROUNDS = {"black": "#000", "white": "#fff", "tinted": "#f5f0dc #e3ecf7 #dcdcdc #fbe9e7 #1e1e2e #10251a #303030"}
LEAST_CONTRAST = 50  # root-mean-square of the channels; navy on near-black is not plain to see


def pick(rng: Generator, options: Any) -> Any:
    """Return one of the options at random."""
    return options[int(rng.integers(len(options)))]


def rgb(name: str) -> Color:
    """Return the channels of a named colour."""
    red, green, blue = ImageColor.getrgb(name)[:3]
    return red, green, blue


@dataclass
class Style:
    """A scene in the making, with the place, size, pen and colour of its figure."""

    rng: Generator
    scene: Scene
    color: str
    ink: Color
    pen: float
    centre: complex
    radius: float
    smooth: bool
    filled: bool

    def add(self, points: Points, closed: bool = False, filled: bool = False, ink: Color | None = None) -> None:
        """Add a path, given in units of the radius round the centre."""
        self.scene.strokes.append(Stroke(self.centre + self.radius * points, ink or self.ink, self.pen, closed, filled))

    def add_figure(self, figure: str, count: int) -> None:
        """Add a random figure of the given kind and count."""
        if figure == "parallel_lines":
            pitch = 1.6 * self.radius / (count - 1)
            self.pen = min(self.pen, max(1.0, min(pitch / 2, pitch - 3.5)))  # thick lines must not touch
            for line in shapes.lines(self.rng, count, max(2 * self.pen, self.pen + 3.5) / self.radius):
                self.add(line)
        else:
            sampler = shapes.regular if figure == "regular_polygon" else shapes.irregular
            self.add(sampler(self.rng, count), True, self.filled)

    def paint(self) -> Image.Image:
        """Render the scene."""
        painter = pick(self.rng, ("agg", "pillow", "svg") if self.smooth else ("agg", "pillow"))
        if painter == "svg":
            return painters.svg(self.scene)
        is_mitred = self.scene.join == "miter" and self.pen > 2  # Pillow cannot mitre
        return (painters.agg if painter == "agg" or is_mitred else painters.pillow)(self.scene, self.smooth)


def make_style(rng: Generator, **fixed: Any) -> Style:
    """Choose a style at random, apart from the settings that are fixed."""

    def choose(name: str, *options: Any) -> Any:
        return fixed.get(name, pick(rng, options))

    size = choose("size", 64, 64, 96, 128, 256)
    color = pick(rng, list(PLAIN))
    grounds = GROUNDS[choose("ground", "black", "white", "tinted")].split()
    inks = SHADES[color].split() if choose("shades", False, False, True) else [PLAIN[color]]
    pairs = [(rgb(ink), rgb(ground)) for ink in inks for ground in grounds]
    ink, ground = pick(rng, [pair for pair in pairs if np.subtract(*pair).std(mean=0) >= LEAST_CONTRAST])
    stroke = choose("stroke", "medium")
    pens = {
        "hairline": 1.0,
        "medium": rng.uniform(1.4, 2.6) * (size / 64) ** 0.7,
        "thick": rng.uniform(0.05, 0.07) * size,
    }
    pen = rng.uniform(2, 10) if stroke == "fine" else pens[stroke]
    width = height = size
    if choose("oblong", False):
        width, height = rng.permutation([size, int(size * rng.uniform(1.3, 2.5))]).tolist()
    is_off_centre = choose("off_centre", False)
    if is_off_centre:
        width, height = int(width * 1.6), int(height * 1.6)
    radius = rng.uniform(*choose("radius", (0.38, 0.46))) * size - pen / 2
    room = [max(0.0, side / 2 - radius - 2 * pen) if is_off_centre else 1.0 for side in (width, height)]
    centre = complex(width / 2 + rng.uniform(-1, 1) * room[0], height / 2 + rng.uniform(-1, 1) * room[1])
    scene = Scene(width, height, ground, choose("join", "miter", "round"))
    smooth, filled = choose("smooth", True, True, True, False), choose("filled", False, False, False, True)
    return Style(rng, scene, color, ink, pen, centre, radius, smooth, filled)
