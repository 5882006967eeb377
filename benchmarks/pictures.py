"""Draw the pictures of the README, the dataset card and docs/evaluator.md.

python -m benchmarks.pictures
"""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.bare import read_bare
from infinite_world_evaluator.reading.choose.candidates import propose
from infinite_world_evaluator.reading.choose.cost import choose
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.robust import drawn_part
from infinite_world_evaluator.reading.separate.canvas import find_canvas
from infinite_world_evaluator.reading.separate.segmenter import segment
from infinite_world_evaluator.reading.tolerances import LIKELY, NO_FIGURE_COST, Tolerances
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
        bare = read_bare(canvas, tolerances)
        masks = segment(canvas, drawn_part(canvas, bare), tolerances.faint)
        found = choose(propose(canvas, bare.levels, masks, tolerances, bare.candidates()), masks, tolerances)
        drawn, pale = [it for it in found if it.candidate.paths], masks.rgb // 4 + 190
        is_chosen = found[0].cost < NO_FIGURE_COST
        choice = f"choose: cost {found[0].cost:.2f}" if is_chosen else f"choose: no figure, cost {NO_FIGURE_COST}"
        name = textwrap.fill(str(reading), 30) + f"\n{', '.join(reading.ignored)}"
        titles = (condition, "separate: line and body", "trace", f"fit: {len(drawn)} candidates", choice, name)
        images = (rgb, np.maximum(masks.line, masks.body / 5), pale, pale, masks.line / 4, rgb // 4 + 190)
        for axes, image, title in zip(row, images, titles, strict=True):
            axes.imshow(image, cmap="gray_r", vmin=0, vmax=1, extent=(0, image.shape[1], image.shape[0], 0))
            axes.set_title(title, fontsize=8)
            axes.set(xticks=[], yticks=[], autoscale_on=False)
        row[2].contour(masks.line, [LIKELY], colors="k", linewidths=0.6)
        for number, (_, candidate) in enumerate(drawn):
            for path in (masks.zoom * it + masks.shift for it in candidate.paths):
                row[3].plot(path.real, path.imag, color=f"C{number}", lw=1)
                if number == 0:
                    row[4].plot(path.real, path.imag, color="#00825a" if is_chosen else "#e600aa", lw=1.5)
        for vertices in reading.paths():
            row[5].plot(*vertices.T, "k.-", lw=1)
    return plot


if __name__ == "__main__":
    stages().savefig(FOLDER / "stages.png", dpi=90)
    contact_sheet(to_world("3-9"), samples=1).save(FOLDER / "world.png")
    for name, samples in SHEETS.items():
        contact_sheet(to_world(name), samples=samples).quantize(256).save(FOLDER / f"{name}.png", optimize=True)
