"""A run replaces only what we wrote, keeps every verdict, and leaves one whole report however it ends."""

import csv
import errno
import functools
import itertools
import json
import os
import shutil
import sys
from pathlib import Path

import helpers
import pytest
from helpers import ROOT, run
from PIL import Image

import infinite_world
from infinite_world import InfiniteWorldError, compare
from infinite_world_evaluator.support.staging import staging
from infinite_world_harness.analysis.saved_reports import open_report
from infinite_world_harness.output import writing

circle, polygon = functools.cache(helpers.circle), functools.cache(helpers.polygon)
RELEASED = ROOT / "tests/release/9a547b7"
ASKED = [{"id": name, "caption": "a red square"} for name in "abc"]
QUESTIONS = [{"id": "a", "kind": "count", "figure": "parallel_lines", "count": 5}]
SQUARE = {"figure": "regular_polygon", "count": 4, "color": "red"}


def score(out="report", review=None, **changes):
    images = {"a": circle(), "b": circle("blue"), "c": polygon(4)} | changes
    return infinite_world.report(images, ASKED, out, review=review, workers=1, progress=False)


def grade_answer(answer, out="report"):
    Path("answers.jsonl").write_text(json.dumps({"id": "a", "answer": answer}))
    return infinite_world.report("answers.jsonl", QUESTIONS, out)


def shown(folder="report"):
    """What a reader finds in a folder, apart from its hidden files."""
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*")}
    return {name: path.read_bytes() for name, path in paths.items() if name[0] != "." and path.is_file()}


def is_tidy(folder="report"):
    return not any(path.name[0] == "." or path.is_symlink() for path in Path(folder).rglob("*"))


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def fill_in(path, **verdicts):
    rows = [row | {"note": ""} | verdicts.get(row["id"], {}) for row in rows_of("report/review.csv")]
    with open(path, "w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return path


@pytest.mark.parametrize(
    "name",
    [
        "summary.json",
        "report.html",
        "scores.csv",
        "review.csv",
        "kept_verdicts.csv",
        "accuracy.json",
        "graded_answers.csv",
    ],
)
def test_a_file_that_we_did_not_write_is_refused_by_name(name):
    write = (lambda: grade_answer("5")) if name in ("accuracy.json", "graded_answers.csv") else score
    write()
    for content in (b"", b"a,b\n1,2\n", b'{"format": 1, "zsi": 3, "version": "1"}', b"\xff\x00\x81", None):
        Path("report", name).unlink(missing_ok=True)
        Path("report", name).mkdir() if content is None else Path("report", name).write_bytes(content)
        before = shown()
        with pytest.raises(InfiniteWorldError, match=name):
            write()
        assert shown() == before and is_tidy()


def test_a_column_added_to_the_scores_is_the_users():
    score()
    Path("report/scores.csv").write_text(Path("report/scores.csv").read_text().replace("\n", ",mine\n"))
    with pytest.raises(InfiniteWorldError, match=r"scores\.csv"):
        score()


def test_other_files_in_the_folder_stay():
    score(), grade_answer("5")
    for name in ("notes.txt", "exceptions/mine.png", "exceptions/photo-0123456789ab.png"):
        Path("report", name).write_text("mine")
    assert score(a=polygon(4), b=polygon(4)).zsi == 100
    assert set(shown()) == {
        *("summary.json", "report.html", "scores.csv", "accuracy.json", "graded_answers.csv"),
        *("notes.txt", "exceptions/mine.png", "exceptions/photo-0123456789ab.png"),
    }


def test_the_first_releases_reports_are_ours():
    shutil.copytree(RELEASED / "report", "report"), shutil.copytree(RELEASED / "graded", "graded")
    assert grade_answer("5", "graded").accuracy == 1
    # As that release left a report that was reviewed from a copy of its sheet.
    shutil.copy("report/review.csv", "copy.csv")
    fill_in("report/review.csv", **{row["id"]: dict.fromkeys(SQUARE, "") for row in rows_of("copy.csv")})
    inputs = (RELEASED / "images.zip", RELEASED / "prompts.csv")
    with pytest.raises(InfiniteWorldError, match="pass that sheet as --review"):
        infinite_world.report(*inputs, workers=1)
    reviewed = infinite_world.report(*inputs, review="copy.csv", workers=1).summary["reviewed"]
    assert reviewed["verdicts"] == 2 and infinite_world.report(*inputs, workers=1).summary["reviewed"] == reviewed


def test_verdicts_from_a_copy_of_the_sheet_are_applied_again():
    score()
    first = score(review=fill_in("copy.csv", a=SQUARE | {"note": "très net"})).summary["reviewed"]
    os.remove("copy.csv")
    again = score()
    assert again.summary["reviewed"] == first and first["zsi"] == pytest.approx(200 / 3)
    assert "applied again (1)" in again._repr_html_() and rows_of("report/kept_verdicts.csv")[0]["note"] == "très net"


def test_a_later_sheet_adds_verdicts_and_corrects_them():
    score()
    score(review=fill_in("one.csv", a=SQUARE))
    assert score(review=fill_in("two.csv", b=SQUARE)).summary["reviewed"]["zsi"] == 100
    score(review=fill_in("two.csv", b={"figure": "none"}))
    assert score().summary["reviewed"]["zsi"] == pytest.approx(200 / 3)


def test_verdicts_outlast_a_run_on_other_images():
    score()
    score(review=fill_in("copy.csv", a=SQUARE))
    other = score(a=circle("green"))
    assert "reviewed" not in other.summary and "on other images than these (1)" in other._repr_html_()
    assert Path("report", rows_of("report/kept_verdicts.csv")[0]["image"]).exists()
    assert score().summary["reviewed"]["verdicts"] == 1


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ",")])
def test_a_filled_in_sheet_only_gains_rows(encoding, delimiter):
    score()
    text = Path(fill_in("copy.csv", a=SQUARE | {"note": "très net"})).read_text(encoding="utf-8")
    Path("report/review.csv").write_bytes(filled := text.replace(",", delimiter).strip().encode(encoding))
    score(review="report/review.csv", c=circle("green"))
    after = Path("report/review.csv").read_bytes()
    assert after.startswith(filled) and after.decode(encoding).splitlines()[3].split(delimiter)[1:3] == ["c", "curved"]


def test_verdicts_written_during_a_run_are_kept(monkeypatch):
    score()
    summarize = writing._summary
    monkeypatch.setattr(
        writing, "_summary", lambda *given: fill_in("report/review.csv", a=SQUARE) and summarize(*given)
    )
    score(a=polygon(4))
    (row,) = (row for row in rows_of("report/review.csv") if row["figure"])
    assert row["id"] == "a" and Path("report", row["image"]).exists()


@pytest.mark.parametrize(
    ("step", "stop"), [("fsync", KeyboardInterrupt()), ("replace", OSError(errno.ENOSPC, "No space left on device"))]
)
@pytest.mark.parametrize(
    "write",
    [
        lambda n, out: score(out, a=polygon(4) if n else circle(), c=circle(("red", "green")[n])),
        lambda n, out: grade_answer(n, out),
    ],
    ids=["images", "answers"],
)
def test_a_failure_at_any_write_leaves_the_old_report_or_the_new(monkeypatch, write, step, stop):
    write(0, "old"), write(1, "new")
    real = getattr(os, step)
    for fails_at in itertools.count():
        folder, calls = shutil.copytree("old", f"report{fails_at}"), itertools.count()

        def failing(*arguments, calls=calls, fails_at=fails_at):
            if next(calls) >= fails_at:
                raise stop
            return real(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(os, step, failing)
            try:
                write(1, folder)
                break
            except type(stop):
                assert shown(folder) in (shown("old"), shown("new"))
        write(1, folder)
        assert shown(folder) == shown("new") and is_tidy(folder)
    assert fails_at >= 2


# A copy of the folder, taken just before a change on disk, is what `kill -9` at that moment would leave.
KILLER = """
import itertools, os, shutil, sys, threading
from infinite_world_harness.reporting import report

def score(out):
    report("images", "prompts.jsonl", out, review="copy.csv", workers=1, progress=False)

def copy_before_a_change(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    changes = writes or event in ("os.rename", "os.symlink", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")
    if changes and copying.acquire(blocking=False):
        shutil.copytree("live", f"killed/{next(points)}", symlinks=True)
        copying.release()

score(shutil.copytree("report", "new"))
shutil.copytree("report", "live")
points, copying = itertools.count(), threading.Lock()
sys.addaudithook(copy_before_a_change)
score("live")
copying.acquire()
print(next(points))
"""


def test_kill_9_before_each_change_on_disk():
    Path("images").mkdir()
    Path("prompts.jsonl").write_text("\n".join(map(json.dumps, ASKED)))
    circle().save("images/a.png"), circle("blue").save("images/b.png"), polygon(4).save("images/c.png")
    infinite_world.report("images", "prompts.jsonl", workers=1)
    fill_in("copy.csv", a=SQUARE)
    polygon(5).save("images/b.png"), circle("green").save("images/c.png")
    points = int(run(sys.executable, "-c", KILLER))
    states, found = [shown("report"), shown("new")], []
    for folder in (f"killed/{point}" for point in range(points)):
        found.append(states.index(shown(folder)))
        assert open_report(Path(folder)).result().n == 3
        infinite_world.report("images", "prompts.jsonl", folder, review="copy.csv", workers=1)
        assert shown(folder) == states[1] and is_tidy(folder)
    assert found == sorted(found) and min(found.count(0), found.count(1)) > 10


def test_a_disk_without_links(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EPERM, "Operation not permitted")

    score(), score("new", a=polygon(4))
    monkeypatch.setattr(os, "symlink", refuse)
    score(a=polygon(4))
    assert shown() == shown("new") and is_tidy()


def test_two_runs_do_not_share_a_folder():
    with staging(Path("report"), "report"), pytest.raises(InfiniteWorldError, match="another run"):
        score()


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.webp"])
def test_preview_replaces_only_its_own_picture(cli, name):
    line = ("preview", "3-4", "--samples", 1, "--out", name)
    cli(*line), cli(*line, "--seed", 1)
    Image.open(name).rotate(180).save(name)
    edited = Path(name).read_bytes()
    assert name in cli(*line, fails=True) and Path(name).read_bytes() == edited
    cli(*line, "--overwrite")
    assert Path(name).read_bytes() != edited


@pytest.mark.parametrize("name", ["curves.png", "curves.svg", "curves.pdf"])
def test_a_plot_replaces_only_a_plot(cli, name):
    line = ("compare", score("epoch1").folder, score("epoch2", a=polygon(4)).folder, "--plot", name)
    Path(name).write_text("mine")
    assert name in cli(*line, fails=True) and Path(name).read_text() == "mine"
    cli(*line, "--overwrite")
    first = Path(name).read_bytes()
    compare(["epoch1", "epoch2", score("epoch3").folder], plot=name)
    assert Path(name).read_bytes() != first


def test_one_huge_row_group_is_not_held_whole():
    import pyarrow as pa
    import pyarrow.parquet as pq

    from infinite_world_harness.sources.dataset_sources import of_parquet

    pq.write_table(pa.table({"image": [os.urandom(2000) for _ in range(30_000)]}), "one.parquet", row_group_size=10**6)
    before, samples = pa.total_allocated_bytes(), of_parquet(Path("one.parquet")).samples
    assert max(pa.total_allocated_bytes() - before for _ in samples) < Path("one.parquet").stat().st_size / 5
