"""Draw the pictures of the README, the dataset card and docs/evaluator.md.

python -m benchmarks.pictures
"""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.bare import read_bare
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.robust import search
from infinite_world_evaluator.reading.separate.background import find_background
from infinite_world_evaluator.reading.separate.canvas import find_canvas
from infinite_world_evaluator.reading.separate.layers import separate
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_generator.drawing.preview import contact_sheet
from infinite_world_generator.worlds.configs import to_world

from .exam.conditions import make_case

FOLDER = Path("docs/pictures")
SHOWN = (("decorated", "plot axes", 1), ("decorated", "labels and marks", 4), ("presented", "bars", 1),
         ("look-alike", "grids", 2))  # fmt: skip
SHEETS = {"3-9-colors": 2, "3-9-beyond": 1, "3-9-styles": 1, "3-9-labels": 1, "groups": 1, "solids": 1}


def stages() -> Figure:
    """Draw a few pictures at each stage of the reader."""
    plot, tolerances = Figure(figsize=(12, 2.25 * len(SHOWN)), layout="constrained"), Tolerances()
    for row, (group, condition, index) in zip(plot.subplots(len(SHOWN), 6), SHOWN, strict=True):
        rgb = load_image(make_case(group, condition, 0, index).image)
        canvas, reading = find_canvas(rgb).rgb, read(rgb)
        background = find_background(canvas)
        picture, found = search(canvas, background, read_bare(canvas, background, tolerances), None, tolerances)[:2]
        layer, pale, best = next(separate(picture, tolerances.faint)), picture.rgb // 4 + 190, found[0]
        titles = (condition, "separate: a layer", "trace", f"fit: {len(found)} kept", f"choose: cost {best.cost:.2f}")
        images = (rgb, layer.levels, pale, pale, np.full_like(pale, 255), rgb // 4 + 190)
        name = textwrap.fill(str(reading), 30) + f"\n{', '.join(reading.ignored)}"
        for axes, image, title in zip(row, images, (*titles, name), strict=True):
            axes.imshow(image, cmap="gray_r", extent=(0, image.shape[1], image.shape[0], 0))
            axes.set_title(title, fontsize=8)
            axes.set(xticks=[], yticks=[], autoscale_on=False)
        row[2].contour(layer.levels, [layer.floor], colors="k", linewidths=0.6)
        for number, each in enumerate(found):
            pieces = np.array([each.candidate.starts, each.candidate.ends])
            row[3].plot(pieces.real, pieces.imag, color=f"C{number}", lw=1)
        points = picture.edges.points
        row[4].scatter(points.real, points.imag, 0.5, np.where(best.own.flags, "#00825a", "#e600aa"), linewidths=0)
        for path in reading.paths():
            row[5].plot(*path.T, "k.-", lw=1)
    return plot


if __name__ == "__main__":
    stages().savefig(FOLDER / "stages.png", dpi=90)
    contact_sheet(to_world("3-9"), samples=1).save(FOLDER / "world.png")
    for name, samples in SHEETS.items():
        contact_sheet(to_world(name), samples=samples).quantize(256).save(FOLDER / f"{name}.png", optimize=True)
