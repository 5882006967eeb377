"""The generator's captions and their parser share these words for figures, colours, counts and shapes."""

from ..reading.catalog import ASKABLE, CATALOG, FAMILIES

ALL_FIGURES = tuple(CATALOG)
FIGURES = ALL_FIGURES[:3]  # the paper's figures, which a world has by default and every summary lists
COLORS = ("red", "green", "blue", "yellow", "orange", "purple")
# A stored `color` label is an index into this, so names are only ever added at the end.
ALL_COLORS = (*COLORS, "cyan", "magenta", "pink", "brown", "black", "white", "gray")
LETTERS = "ABCDEFGHJKLM"  # of corners and lines; an I would look like a line

UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
TENS = dict(zip(range(20, 100, 10), "twenty thirty forty fifty sixty seventy eighty ninety".split(), strict=True))

_NAMES = (
    "triangle quadrilateral pentagon hexagon heptagon octagon nonagon decagon hendecagon dodecagon tridecagon "
    "tetradecagon pentadecagon hexadecagon heptadecagon octadecagon enneadecagon icosagon"
)
SHAPE_NAMES = dict(enumerate(_NAMES.split(), start=3)) | {30: "triacontagon"}
SHAPE_ADJECTIVES = {sides: f"{name}al" for sides, name in SHAPE_NAMES.items()} | {3: "triangular", 4: "quadrilateral"}


def number_words(number: int) -> str:
    """Spell out a number below 1,000: 121 becomes "one hundred twenty-one"."""
    if number >= 100:
        return f"{UNITS[number // 100]} hundred" + (f" {number_words(number % 100)}" if number % 100 else "")
    if number < 20:
        return UNITS[number]
    return TENS[number - number % 10] + (f"-{UNITS[number % 10]}" if number % 10 else "")


def family(figure: str) -> str:
    """Return the family that a figure belongs to, such as `lines` or `polygon`. A family belongs to itself."""
    return ASKABLE[figure].family if figure in ASKABLE else figure


def counts_copies(figure: str) -> bool:
    """Say whether a count is of whole shapes, as in "three squares", and not of one figure's parts."""
    return FAMILIES[family(figure)].unit == "shape"
