"""Draw the pictures of the README and of docs/evaluator.md.

python -m benchmarks.pictures
"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.robust.contrast import find_contrast
from infinite_world_evaluator.reading.robust.ground import find_ground
from infinite_world_evaluator.reading.robust.ink import find_ink
from infinite_world_evaluator.reading.robust.marks import find_marks
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_generator.drawing.preview import contact_sheet
from infinite_world_generator.worlds.configs import to_world

from .exam.conditions import make_case

FOLDER = Path("docs/pictures")
SHOWN = (("degraded", "noise", 3), ("degraded", "jpeg", 1), ("harder", "pencil scan", 2), ("impostor", "ellipse", 0))


def stages() -> Figure:
    plot = Figure(figsize=(8.4, 2.2 * len(SHOWN)), layout="constrained")
    for row, (group, condition, index) in zip(plot.subplots(len(SHOWN), 4), SHOWN, strict=True):
        rgb = load_image(make_case(group, condition, 0, index).image)
        contrast, reading = find_contrast(rgb, find_ground(rgb), Tolerances().faint), read(rgb)
        ink = find_ink(contrast)
        marks = find_marks(ink)
        assert marks is not None
        layers = (rgb, contrast.levels, np.full_like(rgb, 255), rgb // 3 + 170)
        titles = (condition, "distance from the ground", "edges of the ink", str(reading).replace(" with", "\nwith"))
        for axes, layer, title in zip(row, layers, titles, strict=True):
            axes.imshow(layer, "gray", extent=(0, rgb.shape[1], rgb.shape[0], 0))
            axes.set_title(title.partition(":")[0], fontsize=9)
            axes.set(xticks=[], yticks=[])
        for contour in (*marks.outlines, *marks.holes):
            row[2].fill(*ink.to_image(contour.points).T, fill=False, lw=0.7)
        points, is_polygon = np.array(reading.vertices), str(reading.figure).endswith("polygon")
        for path in [np.vstack([points, points[:1]])] if is_polygon else points.reshape(-1, 2, 2):
            row[3].plot(*path.T, "k.-", lw=1)
    return plot


if __name__ == "__main__":
    stages().savefig(FOLDER / "stages.png", dpi=90)
    contact_sheet(to_world("3-9"), samples=1).save(FOLDER / "world.png")
