"""The palette fixes the shade in which each named colour is drawn."""

import math

RGB = tuple[int, int, int]

SHADES: dict[str, RGB] = {
    "red": (255, 30, 30),
    "green": (20, 205, 40),
    "blue": (40, 90, 255),
    "yellow": (255, 235, 20),
    "orange": (255, 140, 0),
    "purple": (160, 50, 240),
    "cyan": (0, 235, 235),
    "magenta": (255, 0, 235),
    "pink": (255, 150, 195),
    "brown": (140, 80, 30),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
    "gray": (128, 128, 128),
}
LEAST_CONTRAST = 60  # root-mean-square of the channels' differences


def shade_of(color: str) -> RGB:
    """Return the RGB shade of a colour's name or of `#rrggbb`."""
    red, green, blue = SHADES.get(color) or bytes.fromhex(color[1:])
    return red, green, blue


def stands_out(ink: RGB, ground: RGB) -> bool:
    """Say whether a figure's shade differs enough from the background's to be seen."""
    return math.dist(ink, ground) >= LEAST_CONTRAST * math.sqrt(3)
