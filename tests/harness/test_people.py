"""The review session and the drawing test, without their screens."""

import csv
import json
import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, circle, lines, polygon

from infinite_world import InfiniteWorldError, ReviewSession, Sitting, overlay, read, report
from infinite_world_harness.people.studies import Study

START = datetime(2026, 1, 2, 10, tzinfo=UTC)
ANN, BEN = "a" * 16, "b" * 16


def rows_of(path, encoding="utf-8", **options):
    with open(path, newline="", encoding=encoding) as file:
        return list(csv.DictReader(file, **options))


@pytest.fixture
def session():
    """A report in which prompt `a` has a right image and an exception, and `b` has an exception."""
    images = {"a_0": polygon(4), "a_1": circle(), "b": circle("blue"), "c": lines(4)}
    Path("images").mkdir()
    for name, image in images.items():
        image.save(f"images/{name}.png")
    Path("p.csv").write_text("id,caption\na,a red square\nb,a blue hexagon\nc,five lines\n")
    report("images", "p.csv", workers=1)
    return ReviewSession("report")


def key_of(session, prompt):
    return next(key for key in session.images() if key.startswith(prompt))


def test_the_score_after_review_is_that_of_the_command(session):
    session.judge(key_of(session, "a"), "regular_polygon", 8, "red")
    session.judge(key_of(session, "b"), "none")
    first, second = ReviewSession("report").scores()
    again = report("images", "p.csv", review="report/review.csv", workers=1)
    assert (first.zsi, second.zsi) == pytest.approx(((50 + 65) / 3, (75 + 65) / 3))
    assert first.zsi == pytest.approx(again.zsi)
    assert (second.summary() | {"verdicts": 2}).items() <= again.summary["reviewed"].items()


def test_a_verdict_is_withdrawn_and_a_wrong_one_changes_nothing(session):
    key, before = key_of(session, "b"), Path("report/review.csv").read_bytes()
    session.judge(key, "lines", 2, "mixed")
    assert str(session.verdicts()[key]) == "2 mixed lines, not parallel"
    session.judge(key, None)
    for wrong, cause in ((("regular_polygon", 2, "red"), "at least 3"), (("lines", 2), "needs a count and a color")):
        with pytest.raises(InfiniteWorldError, match=cause):
            session.judge(key, *wrong)
    with pytest.raises(InfiniteWorldError, match="does not list"):
        session.picture("another")
    assert Path("report/review.csv").read_bytes() == before


def test_a_kept_verdict_is_withdrawn(session):
    session.judge(key := key_of(session, "b"), "regular_polygon", 6, "blue")
    assert "reviewed" in report("images", "p.csv", "again", review="report/review.csv", workers=1).summary
    ReviewSession("again").judge(key, None)
    assert ReviewSession("again").verdicts() == {}
    assert "reviewed" not in report("images", "p.csv", "again", workers=1).summary


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_keeps_the_form_that_a_spreadsheet_gave_it(session, encoding):
    text = "Note;Image;Figure\r\n" + "".join(f"déjà vu;{it['image']};\r\n" for it in rows_of("report/review.csv"))
    Path("report/review.csv").write_bytes(text.encode(encoding))
    session.judge(key_of(session, "b"), "regular_polygon", 6, "blue")
    rows = rows_of("report/review.csv", encoding, delimiter=";")
    assert [(row["Note"], row["Figure"], row["count"]) for row in rows] == [
        ("déjà vu", "", None),
        ("déjà vu", "regular_polygon", "6"),
    ]


def test_a_report_of_the_first_release_is_reviewed():
    stored = shutil.copytree(ROOT / "tests/release/9a547b7/report", "report")
    gains = [float(row["reviewed_score"] or row["score"]) for row in rows_of("report/scores.csv")]
    session = ReviewSession(stored)
    assert session.scores()[1].zsi == pytest.approx(np.mean(gains))
    assert len(session.verdicts()) == 2 and session.picture(session.images()[0]).mode == "RGB"


def corners(count):
    points = 0.5 + 0.5j + 0.4 * np.exp(2j * np.pi * np.arange(count) / count)
    return [("corners", [(each.real, each.imag) for each in points])]


def confirm(sitting, count, task=None):
    return sitting.confirm(task or sitting.task, corners(count), START, START + timedelta(seconds=7))


def test_a_sitting_goes_on_where_it_stopped_and_its_first_drawing_is_final():
    sitting = Sitting("drawings", ANN)
    assert confirm(sitting, 3)
    sitting.skip(sitting.task)
    again = Sitting("drawings", ANN, shuffled=True)
    assert (again.task, again.result().zsi) == ("regular-4", 100)
    assert confirm(again, 3, "regular-3") and not confirm(again, 5, "regular-3")
    assert len(again.drawings) == 1 and Sitting("drawings", BEN).drawings == []
    assert ANN.encode() not in sitting.path.read_bytes()


def test_feedback_is_withheld_until_the_end():
    sitting = Sitting("drawings", ANN, feedback=False)
    confirm(sitting, 3)
    assert Sitting("drawings", ANN, feedback=True).result() is None
    sitting.end()
    assert (sitting.task, sitting.result().zsi) == (None, 100)


@pytest.mark.parametrize(
    "change", [None, {"format": 2}, {"queue": ["round-0"]}, {"queue": 3}, {"owner": "another"}, {"colour": "red"}]
)
def test_a_damaged_sitting_is_not_written_over(change):
    path = Sitting("drawings", ANN).path
    if change:
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = json.dumps(json.loads(archive.comment) | change).encode()
    else:
        path.write_bytes(b"damaged")
    before = path.read_bytes()
    with pytest.raises(InfiniteWorldError, match="left as it is"):
        Sitting("drawings", ANN)
    assert path.read_bytes() == before


def test_a_study_takes_only_its_own_sittings():
    trial, study = Study(Path("trial")), Study(Path("study"))
    trial.sitting(ANN, trial.id)
    assert Study(Path("trial")).id == trial.id
    with pytest.raises(InfiniteWorldError, match="another study"):
        study.sitting(ANN, trial.id)
    assert not Path("study").exists()
    Path("trial/study.json").unlink()  # as in a folder of the release before studies had ids
    kept = Study(Path("trial"))
    kept.sitting(ANN, None).path.unlink()
    assert Study(Path("trial")).id != kept.id
    Path("trial/study.json").write_text('{"format": 2, "id": "new"}')
    with pytest.raises(InfiniteWorldError, match="in format 1"):
        Study(Path("trial"))


def test_several_peoples_zips_are_scored_together():
    ann, ben = Sitting("drawings", ANN), Sitting("drawings", BEN)
    Sitting("drawings", "c" * 16)  # began, and drew nothing
    confirm(ann, 3), confirm(ben, 6)
    Path("drawings/notes.txt").write_text("Ben was tired.")
    made = report("drawings", workers=1)
    assert (made.n, made.zsi, made.summary["extra"]) == (2, 75, [])
    zipfile.ZipFile(ann.path).extractall()
    (row,) = rows_of(f"{ann.participant}/metadata.csv")
    found = [row[key] for key in ("participant", "order", "tool", "shown_at", "seconds")]
    assert found == [ann.participant, "1", "corners", "2026-01-02T10:00:00+00:00", "7.0"]
    shutil.copy(ann.path, "drawings/again.zip")
    with pytest.raises(InfiniteWorldError, match=f"both of participant {ann.participant}"):
        report("drawings", workers=1)


def test_progress_is_told_to_a_function(session):
    steps = []
    report("images", "p.csv", workers=1, progress=lambda *step: steps.append(step))
    assert steps == [(4, 4)]


def test_an_overlay_has_the_shape_of_its_image():
    image = polygon(5).crop((0, 0, 96, 48))
    assert overlay(image, read(image)).size == (768, 384)
