"""Record what a release stores and promises, for the tests beside this file.

Run it once for each release, in an environment that has that release installed, from the root of its checkout:

    python PATH/TO/tests/release/record_release.py PATH/TO/tests/release/COMMIT
"""

import csv
import json
import os
import shutil
import sys
from pathlib import Path

sys.path.append(os.getcwd())  # the release's own baselines and benchmarks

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


if __name__ == "__main__":
    promised = {
        "signatures": interface.signatures(),
        "commands": interface.commands(),
        "scripts": {line: interface.script_flags(line) for line in interface.SCRIPTS},
    }
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    Path("interface.json").write_text(json.dumps(promised) + "\n")
    Path("world.toml").write_text(WORLD)
    command("build 3-5 --per-class 1 --workers 1")
    command("build world.toml --workers 1")
    shutil.rmtree("infinite_world/.building")
    for suffix in ("jsonl", "csv"):
        command(f"prompts --per-class 1 --out prompts.{suffix}")
    record_images()
    command("score images.zip --prompts prompts.jsonl --workers 1")
    record_review()
    record_answers()
