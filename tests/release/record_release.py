"""Record what a release stores and promises, for the tests beside this file.

Run it once for each release, in an environment that has that release installed, from the root of its checkout:

    python PATH/TO/tests/release/record_release.py PATH/TO/tests/release/COMMIT
"""

import contextlib
import csv
import json
import os
import shutil
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import interface
from PIL import Image, ImageDraw

import infinite_world
from infinite_world_cli.main import cli

WORLD = """\
format = 1
name = "pond"
counts = "3-5"
size = 80
figures = ["parallel_lines", "regular_polygon"]
colors = ["blue", "black"]
background = "#f5f0dc"
filled = true
held_out = { regular_polygon = [4] }
per_class = { train = 1, validation = 1, zero_shot = 2 }

[templates]
parallel_lines = ["{count} {color} parallel lines", "{digits} parallele Linien, {color}"]
"""
# Releases 9a547b7 and 2c8138b drew train rows 7 and 20 of this world again, though they were right.
SQUARES = """\
name = "tiles"
counts = [4]
figures = ["regular_polygon"]
colors = ["orange"]
filled = true
held_out = {}
per_class = { train = 24, validation = 1 }
"""


def command(line):
    cli(line.split(), standalone_mode=False)


def record_images():
    """Write a model's images of the zero-shot prompts: right ones, a wrong one, circles, a bad file and a gap."""
    Path("images").mkdir()
    rows = [infinite_world.sample("3-9", "zero_shot", index) for index in range(36)]
    for row in rows[:-1]:
        row["image"].save(f"images/{row['id']}.png")
    rows[4]["image"].save(f"images/{rows[0]['id']}.png")
    for index, color in ((1, "red"), (2, "blue"), (3, "green")):
        image = Image.new("RGB", (64, 64))
        ImageDraw.Draw(image).ellipse((8, 8, 56, 56), outline=color, width=2)
        image.save(f"images/{rows[index]['id']}.png")
    Path(f"images/{rows[5]['id']}.png").write_text("not an image")
    shutil.make_archive("images", "zip", "images")
    shutil.rmtree("images")


def record_review():
    """Fill in two of the three rows of the review sheet, and score again with it."""
    with open("report/review.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[0] |= {"figure": "regular_polygon", "count": 9, "color": "red"}
    rows[1] |= {"figure": "none"}
    with open("report/review.csv", "w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    command("score images.zip --prompts prompts.jsonl --review report/review.csv --workers 1")


def record_answers():
    command("prompts 3-9-qa --per-class 1 --out questions.jsonl")
    with open("answers.jsonl", "w") as file:
        for index in range(35):
            row = infinite_world.sample("3-9-qa", "zero_shot", index)
            answer = "I cannot tell." if index == 7 else "3 or 4" if index == 0 else f"The answer is {row['answer']}."
            print(json.dumps({"id": row["id"], "answer": answer}), file=file)
    command("score answers.jsonl --prompts questions.jsonl --out graded")


def record_stopped_run():
    """Stop a run with Ctrl-C after 5 of its 12 requests."""
    asked = []

    def triangle(prompt):
        asked.append(prompt)
        if len(asked) > 5:
            raise KeyboardInterrupt
        return '<svg viewBox="0 0 64 64"><path d="M32 8L58 53H6Z" fill="red"/></svg>'

    with contextlib.suppress(KeyboardInterrupt):
        infinite_world.run(triangle, "svg", "stopped", limit=6, name="checkpoint-1", workers=1)


def record_participant():
    """Draw two tasks of the drawing test, one of them rightly, and skip one."""
    sitting = infinite_world.Sitting("study", secret="a secret of sixteen letters", feedback=False)
    shown = datetime(2026, 1, 1, tzinfo=UTC)
    for _ in range(2):
        strokes = [("corners", [(0.5, 0.1), (0.85, 0.7), (0.15, 0.7)])]
        sitting.confirm(sitting.task, strokes, shown_at=shown, confirmed_at=shown + timedelta(seconds=9))
    sitting.skip(sitting.task)


if __name__ == "__main__":
    documented = interface.documented(Path.cwd())
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    Path("documented.json").write_text(json.dumps(documented) + "\n")
    command("build 3-5 --per-class 1 --workers 1")
    for name, world in (("world.toml", WORLD), ("tiles.toml", SQUARES)):
        Path(name).write_text(world)
        command(f"build {name} --workers 1")
    shutil.rmtree("infinite_world/.building")
    for suffix in ("jsonl", "csv"):
        command(f"prompts --per-class 1 --out prompts.{suffix}")
    record_images()
    command("score images.zip --prompts prompts.jsonl --workers 1")
    record_review()
    record_answers()
    record_stopped_run()
    record_participant()
