"""A contact sheet shows a world at a glance, with rows for each figure and a column for each count."""

import itertools
import math

from PIL import Image, ImageDraw, ImageFont

from infinite_world_evaluator.reading.catalog import CATALOG

from ..worlds import checks
from ..worlds.world import World
from .rows import make_row

COLUMNS, MOST_COUNTS = 7, 28
GAP, LABEL = 8, 24  # pixels
PAPER, SEEN, HELD_OUT = "#ffffff", "#1f2328", "#b3261e"


def contact_sheet(world: World, seed: int = 0, samples: int = 2) -> Image.Image:
    """Draw `samples` labelled images of each figure and count on one sheet.

    If the world has more than 28 counts, 28 that are spread over its range are shown.
    """
    seed, samples = checks.whole("seed", seed), checks.whole("samples", samples, 1, 12)
    counts = [int(count) for count in world.counts]
    if len(counts) > MOST_COUNTS:
        counts = [counts[step * (len(counts) - 1) // (MOST_COUNTS - 1)] for step in range(MOST_COUNTS)]
    tile, columns = 128 if world.least_size <= 128 else 256, len(counts) if len(counts) < 10 else COLUMNS
    bands = list(itertools.product(world.figures, range(samples)))
    band_rows = math.ceil(len(counts) / columns)
    size = (columns * (tile + GAP) + GAP, len(bands) * band_rows * (tile + LABEL) + GAP)
    sheet = Image.new("RGB", size, PAPER)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    for (band, (figure, lap)), (place, count) in itertools.product(enumerate(bands), enumerate(counts)):
        split = "train" if (figure, count) in world.shapes("train") else "zero_shot"
        if lap % 2 and "zero_shot" in world.splits and (figure, count) in world.shapes("zero_shot"):
            split = "zero_shot"  # where only some colours are held out, the samples take turns
        is_held_out = split == "zero_shot"
        row = make_row(world, seed, split, world.index_of(split, (figure, count), lap + place))
        x, y = GAP + place % columns * (tile + GAP), GAP + (band * band_rows + place // columns) * (tile + LABEL)
        sheet.paste(Image.fromarray(row.pixels).resize((tile, tile), Image.Resampling.LANCZOS), (x, y))
        label = f"{count} {CATALOG[figure].trait}{', held out' if is_held_out else ''}"
        draw.text((x, y + tile + 3), label, HELD_OUT if is_held_out else SEEN, font)
    return sheet
