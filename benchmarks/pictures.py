"""Draw the pictures of the README, the dataset card and docs/evaluator.md.

python -m benchmarks.pictures
"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.choice.choosing import explain
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.pixels.edges import find_edges
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_generator.drawing.preview import contact_sheet
from infinite_world_generator.worlds.configs import to_world

from .exam.conditions import make_case

FOLDER = Path("docs/pictures")
SHOWN = (("decorated", "plot axes", 1), ("decorated", "labels and marks", 4), ("decorated", "shadows", 3),
         ("look-alike", "grids", 2))  # fmt: skip
SHEETS = {"3-9-colors": 2, "3-9-beyond": 1, "3-9-styles": 1, "3-9-labels": 1, "groups": 1, "solids": 1}


def stages() -> Figure:
    """Draw a few pictures, each with its candidates, the best one's claim, and the reading."""
    plot = Figure(figsize=(9.6, 2.5 * len(SHOWN)), layout="constrained")
    for row, (group, condition, index) in zip(plot.subplots(len(SHOWN), 4), SHOWN, strict=True):
        rgb = load_image(make_case(group, condition, 0, index).image)
        picture, reading = find_edges(rgb), read(rgb)
        found, claimed = explain(picture, Tolerances()), np.full_like(rgb, 255)
        colors = np.where(found[0].claim.is_own[:, None], (0, 130, 90), (230, 0, 170))
        claimed[picture.edges.rows, picture.edges.columns] = colors
        verdict = f"{reading}\n{', '.join(reading.ignored)}"
        titles = (condition, f"candidates: {len(found)}", "the best one's edges, and the rest", verdict)
        for axes, layer, title in zip(row, (rgb, rgb // 4 + 190, claimed, rgb // 4 + 190), titles, strict=True):
            axes.imshow(layer, extent=(0, rgb.shape[1], rgb.shape[0], 0))
            axes.set_title(title, fontsize=8)
            axes.set(xticks=[], yticks=[], autoscale_on=False)
        for number, each in enumerate(found):
            pieces = np.array([each.candidate.starts, each.candidate.ends])
            row[1].plot(pieces.real, pieces.imag, color=f"C{number}", lw=1)
        points, is_polygon = np.array(reading.vertices), str(reading.figure).endswith("polygon")
        for path in [np.vstack([points, points[:1]])] if is_polygon else points.reshape(-1, 2, 2):
            row[3].plot(*path.T, "k.-", lw=1)
    return plot


if __name__ == "__main__":
    stages().savefig(FOLDER / "stages.png", dpi=90)
    contact_sheet(to_world("3-9"), samples=1).save(FOLDER / "world.png")
    for name, samples in SHEETS.items():
        contact_sheet(to_world(name), samples=samples).quantize(256).save(FOLDER / f"{name}.png", optimize=True)
