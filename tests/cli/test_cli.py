import json
import sys

import pytest
from helpers import circle, polygon, run
from PIL import Image


def test_help_imports_nothing_heavy():
    code = "import sys, infinite_world_cli.main; print({'numpy', 'datasets', 'cv2'} & set(sys.modules))"
    assert run(sys.executable, "-c", code).strip() == "set()"


def test_read(cli):
    polygon(7, "blue").save("a.png"), circle().save("b.png")
    assert cli("read", "a.png", "b.png").splitlines() == [
        "a.png: blue regular polygon with 7 sides",
        "b.png: curved: no clear corners",
    ]
    reading = json.loads(cli("read", "a.png", "--json"))
    assert (reading["file"], reading["count"], len(reading["vertices"])) == ("a.png", 7, 7)
    printed = cli("read", "absent.png", "a.png", fails=True)
    assert "7 sides" in printed and "absent.png: No such file" in printed


def test_preview(cli):
    cli("preview", "--samples", 1)
    sheet = Image.open("preview.png")
    assert sheet.size == (7 * 136 + 8, 3 * 152 + 8) and len(sheet.getcolors(10**6)) > 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build 3to9", "3to9 is not a config"),
        ("build --per-class 0", "per_class"),
        ("build --workers 0", "workers"),
        ("build --shard 2/2", "--shard"),
        ("verify", "no finished build"),
        ("preview --out a.txt", "--out"),
        ("prompts --split test", "splits"),
        ("read a.png --method best", "method"),
        ("read a.png --tolerance side", "NAME=VALUE"),
        ("score nowhere", "no folder or file nowhere"),
        ("score . --prompts absent.csv", "absent.csv: No such file"),
        ("compare a b", "not a report"),
        ("publish", "USER/REPO"),
        ("publish --metric me/score", "USER/zsi"),
    ],
)
def test_a_mistake_gets_one_line(cli, line, cause):
    assert cause in cli(*line.split(), fails=True)
