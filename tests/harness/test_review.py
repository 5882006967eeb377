"""Doubts, decorations and verdicts reach every part of a report, across versions of the metric."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, circle, polygon
from PIL import Image

from infinite_world import InfiniteWorldError, Reading, compare, report
from infinite_world_evaluator.reading.methods import Reader
from infinite_world_harness.analysis.saved_reports import open_report
from infinite_world_harness.output.writing import apply_review
from infinite_world_harness.sources.review_sheets import withdraw

RELEASED = ROOT / "tests/release/9a547b7"
DOUBT = "a <close> call"


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def alter_readings(monkeypatch, change):
    """Pass each reading through `change`, so that these tests do not depend on what the reader finds hard."""
    read = Reader.__call__
    monkeypatch.setattr(Reader, "__call__", lambda self, image: change(read(self, image)))


@pytest.fixture
def line(monkeypatch):
    """The command that scores four right images, of which `a` and `b` are doubtful, and one exception."""
    Path("images").mkdir()
    for name, size in {"a": 96, "b": 97, "c": 192, "d": 193}.items():
        polygon(4, size=size).save(f"images/{name}.png")
    circle().save("images/e.png")
    Path("p.csv").write_text("id,caption\n" + "".join(f"{name},a red square\n" for name in "abcde"))

    def doubt_small_squares(reading):
        is_doubtful = reading.count == 4 and max(max(reading.vertices)) < 100
        return replace(reading, doubt=DOUBT if is_doubtful else None, ignored=("label", "shadow") * is_doubtful)

    alter_readings(monkeypatch, doubt_small_squares)
    return "score", "images", "--prompts", "p.csv", "--workers", 1


def test_doubtful_images_keep_their_score_and_are_counted_everywhere(cli, line):
    printed, made = cli(*line), report("images", "p.csv", workers=1)
    assert (made.zsi, made.doubtful, made.summary["doubted"], made.summary["flagged"]) == (80, 0.4, 2, 1)
    assert made.by["count"][4].doubtful == 0.4
    for text in (printed, made._repr_html_()):
        assert "Doubtful, scored as read (2)" in text and "40.0%" in text
    assert "in doubt about 2 of the images (40.0%)" in Path("report/report.html").read_text(encoding="utf-8")
    found = [(row["status"], row["ignored"], row["doubt"]) for row in rows_of("report/scores.csv")]
    assert found[1:3] == [("read", "label; shadow", DOUBT), ("read", "", "")]
    sheet = rows_of("report/review.csv")
    assert [(row["id"], row["exception"], row["doubt"]) for row in sheet] == [
        ("a", "", DOUBT),
        ("b", "", DOUBT),
        ("e", "curved", ""),
    ]
    assert Path("report", sheet[0]["image"]).read_bytes() == Path("images/a.png").read_bytes()


@pytest.mark.parametrize(
    ("verdict", "score", "exceptions"),
    [("none,,", 0, 0.4), ("regular polygon,4,Mixed", 50, 0.2), ("regular_polygon,4,red", 100, 0.2)],
)
def test_a_verdict_on_a_doubtful_image(cli, line, verdict, score, exceptions):
    cli(*line)
    Path("mine.csv").write_text(f"image,figure,count,color\n{rows_of('report/review.csv')[0]['image']},{verdict}\n")
    assert "20.0%" in cli(*line, "--review", "mine.csv")
    summary = json.loads(Path("report/summary.json").read_text())
    assert (summary["zsi"], float(rows_of("report/scores.csv")[0]["reviewed_score"])) == (80, score)
    found = [summary["reviewed"][key] for key in ("zsi", "doubtful", "exceptions")]
    assert found == pytest.approx([(300 + score) / 5, 0.2, exceptions])


def test_a_review_reaches_the_headline_the_page_and_compare():
    images, prompts = {"a": circle(), "b": polygon(4)}, [{"id": it, "caption": "a red square"} for it in "ab"]
    report(images, prompts, workers=1), report(images, prompts, "plain", workers=1)
    copy = rows_of("report/review.csv")[0]["image"]
    Path("report/review.csv").write_text(f"Our review\n\nimage,figure,count,color\n{copy},regular polygon,4,red\n")
    reviewed, plain = compare(["report", "plain"], table="t.md").standings.models
    assert (reviewed.measures["held out"].value, plain.measures["held out"].value) == (100, 50)
    assert "report (reviewed)" in Path("t.md").read_text()
    assert compare(["plain", "report"]).pairings[0].differences[0].second == 100

    made = report(images, prompts, shutil.copytree("report", "again"), review="again/review.csv", workers=1)
    assert (made.zsi, made.reviewed.by["split"]["held out"].zsi, made.headline["held_out"]["zsi"]) == (50, 100, 100)
    page = Path("again/report.html").read_text(encoding="utf-8")
    assert made.headline["reviewed"] and "Held-out ZSI, reviewed <strong>100.0" in page

    def is_like(other):
        names = ("summary.json", "scores.csv", "report.html")
        return all(Path("report", it).read_bytes() == Path(other, it).read_bytes() for it in names)

    assert apply_review(Path("report")) and is_like("again")
    withdraw(Path("report"), Path(copy).stem)
    assert apply_review(Path("report")) and is_like("plain")


@pytest.mark.parametrize("release", ["9a547b7", "2c8138b"])
def test_the_verdicts_of_an_earlier_release_are_placed(release):
    folder = shutil.copytree(RELEASED.with_name(release) / "report", Path("report"))
    stored, saved = json.loads((folder / "summary.json").read_text()), open_report(folder)
    assert (saved.result().zsi, saved.result(True).zsi) == pytest.approx((stored["zsi"], stored["reviewed"]["zsi"]))
    assert saved.references("held out")["copier"] == stored["references"]["copier"] and not apply_review(folder)


def test_verdicts_of_metric_1_apply_to_images_that_are_now_read(monkeypatch):
    shutil.copytree(RELEASED / "report", "report")
    octagon = Reading("regular_polygon", 8, "red")
    alter_readings(monkeypatch, lambda reading: octagon if reading.exception else replace(reading, doubt=None))
    inputs = (RELEASED / "images.zip", RELEASED / "prompts.csv")
    with pytest.raises(InfiniteWorldError, match="holds verdicts"):
        report(*inputs, workers=1)
    made = report(*inputs, review="report/review.csv", workers=1)
    assert (made.summary["flagged"], made.summary["reviewed"]["verdicts"]) == (0, 2)
    old, new = ([row["reviewed_score"] for row in rows_of(Path(it, "report/scores.csv"))] for it in (RELEASED, "."))
    assert new == old and rows_of("report/review.csv") == rows_of(RELEASED / "report/review.csv")
    assert all(Path("report", row["image"]).exists() for row in rows_of("report/review.csv"))


def test_compare_does_not_mix_the_first_release_with_this_one():
    old = shutil.copytree(RELEASED / "report", "epoch1")
    new = report(RELEASED / "images.zip", RELEASED / "prompts.csv", "epoch2", workers=1)
    for plot in (None, "curves.png"):
        with pytest.raises(InfiniteWorldError, match=r"different metric versions .* 1 \(epoch1\) and \d+ \(epoch2\)"):
            compare([old, new], plot=plot)
    assert compare([old, shutil.copytree(old, "epoch3")], plot="curves.png").plot.exists()


def test_read_prints_what_was_set_aside_and_any_doubt(cli, line):
    printed = cli("read", "images/a.png")
    assert printed == f"images/a.png: red regular polygon with 4 sides (set aside: label, shadow) (doubt: {DOUBT})\n"


def test_an_overlay_replaces_only_an_overlay(cli):
    polygon(4).save("a.png"), polygon(5).save("b.png")
    cli("read", "a.png", "--overlay", "out.png")
    first = Image.open("out.png").tobytes()
    assert json.loads(cli("read", "b.png", "--json", "--overlay", "out.png"))["count"] == 5
    assert Image.open("out.png").tobytes() != first
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "b.png is not an unedited overlay" in cli("read", "a.png", "--overlay", "b.png", fails=True)
    assert "the image that is read" in cli("read", "out.png", "--overlay", Path("out.png").resolve(), fails=True)
    assert "draws one image" in cli("read", "a.png", "b.png", "--overlay", "new.png", fails=True)
    assert "must end with .png" in cli("read", "a.png", "--overlay", "new.txt", fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
