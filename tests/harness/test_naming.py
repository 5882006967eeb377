"""Files are matched to prompts rightly, or the run is refused."""

import json
import random
import shutil
from pathlib import Path

import datasets
import pytest
from helpers import lines

from infinite_world import InfiniteWorldError, report
from infinite_world_harness.sources.naming import match_names

SQUARE = '<svg viewBox="0 0 9 9"><path d="M2 2H7V7H2Z"/></svg>'


def layout(pattern, ids, samples=1):
    """Each file's name, and the id that it is meant for."""
    return {pattern.format(id=name, k=k): str(name) for name in ids for k in range(samples)}


def matched(files, ids, naming=None):
    return match_names(dict.fromkeys(files), [str(name) for name in ids], naming).ids


def save_lines(files):
    """Draw `id + 2` lines in each file, and return the prompts that ask for them."""
    for file, name in files.items():
        Path("images", file).parent.mkdir(parents=True, exist_ok=True)
        lines(int(name) % 6 + 2).save(Path("images", file))
    return [{"id": name, "caption": f"{int(name) % 6 + 2} lines"} for name in dict.fromkeys(files.values())]


@pytest.mark.parametrize(
    ("pattern", "prompts", "samples"),
    [
        ("{k}/{id}.png", 5, 2),
        ("{id}/{k}.png", 5, 2),
        ("{id}/{k}.png", 5, 9),
        ("{id:02}.png", 12, 1),
        ("{id:05}/{k:04}.png", 12, 4),
        ("run/{id:03}_{k}.png", 12, 3),
        ("{id}-seed{k}.png", 5, 5),
        ("{id}_sample_{k}.png", 5, 5),
        ("{id} ({k}).png", 5, 5),
        ("seed{k}/{id}.png", 5, 5),
        ("0/{id}.png", 5, 1),
    ],
)
def test_layouts_that_can_be_told(pattern, prompts, samples):
    files = layout(pattern, range(prompts), samples)
    assert matched(files, range(prompts)) == files


@pytest.mark.parametrize(
    ("pattern", "drawn", "samples", "naming", "other"),
    [
        ("{k}/{id}.png", 5, 5, "file", "folder"),
        ("{id}/{k}.png", 5, 5, "folder", "file"),
        ("{id}/{k}.png", 2, 4, "folder", "file"),
        ("{k}_{id}.png", 5, 2, "file-end", "file"),
        ("{id}_{k}.png", 5, 5, "file", "file-end"),
        ("{id}/{k}/image.png", 5, 2, "outer-folder", "folder"),
        ("{id:05}/samples/{k:04}.png", 5, 4, "outer-folder", "file"),
    ],
)
def test_two_namings_that_fit_are_both_shown_and_one_can_be_chosen(pattern, drawn, samples, naming, other):
    files = layout(pattern, range(drawn), samples)
    with pytest.raises(InfiniteWorldError, match="two ways") as refusal:
        matched(files, range(5))
    assert f"--naming {naming}," in str(refusal.value) and f"--naming {other}," in str(refusal.value)
    assert matched(files, range(5), naming) == files


def test_a_whole_run_is_never_matched_wrongly():
    patterns = ["{k}/{id}.png", "{id}/{k}.png", "{id}_{k}.png", "{k}_{id}.png", "{id}/{k}/a.png", "{k}/{id}/a.png"]
    draw, scored = random.Random(0), 0
    for _ in range(400):
        ids = range(first := draw.randint(0, 1), first + draw.randint(2, 14))
        pattern = draw.choice(patterns).replace("{id}", draw.choice(["{id}", "{id:03}"]))
        files = layout(pattern, ids, draw.randint(1, 16))
        try:
            found = matched(files, ids)
        except InfiniteWorldError:
            continue
        assert found == files
        scored += 1
    assert scored > 200


def test_a_sample_that_looks_like_another_id():
    assert matched(["a.png", "a_1.png"], ["a", "a_1"]) == {"a.png": "a", "a_1.png": "a_1"}
    files = layout("{id}_{k}.png", ["a", "a_1"], 2)
    with pytest.raises(InfiniteWorldError, match="--naming file-start"):
        matched(files, ["a", "a_1"])
    assert matched(files, ["a", "a_1"], "file-start") == files


def test_zeros_count_where_they_tell_ids_apart():
    assert matched(["1.png", "01.png", "001.png"], ["1", "01"]) == {"1.png": "1", "01.png": "01"}


def test_files_and_folders_may_mix_where_they_agree():
    assert matched(["a.png", "b/0.png"], "ab") == {"a.png": "a", "b/0.png": "b"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (layout("{id}.png", range(1, 13)), "numbered one higher"),
        ([*layout("{id}.png", range(6)), *layout("x{id}.png", range(6, 12))], "6 of 12 prompts have no image"),
        (layout("img_{id}.png", range(12)), "--naming file-end"),
    ],
)
def test_names_that_are_not_meant_for_the_prompts(files, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        matched(files, range(12))


def test_a_part_of_the_images_or_of_the_prompts_is_still_scored():
    assert len(matched([*layout("{id}.png", range(3)), "grid.png", "log.txt", "README.md"], range(12))) == 3
    assert len(matched(layout("{id}.png", range(12)), range(3))) == 3


@pytest.mark.parametrize(("pattern", "prompts", "samples"), [("{k}/{id}.png", 5, 2), ("{id:02}.png", 12, 1)])
def test_perfect_images_score_100(pattern, prompts, samples):
    made = report("images", save_lines(layout(pattern, range(prompts), samples)), workers=1)
    assert (made.zsi, made.summary["naming"]) == (100, "file")
    assert ("pass --naming folder" in made._repr_html_()) == (samples == 2)


def test_the_command_and_the_call_take_a_naming(cli):
    prompts = save_lines(layout("{k}/{id}.png", range(3), 3))
    Path("p.jsonl").write_text("\n".join(map(json.dumps, prompts)))
    line = ("score", shutil.make_archive("images", "zip", "images"), "--prompts", "p.jsonl", "--workers", 1)
    assert "0/1.png is of prompt 1" in cli(*line, fails=True) and not Path("report/summary.json").exists()
    assert "must be one of file, folder" in cli(*line, "--naming", "stem", fails=True)
    cli(*line, "--naming", "file")
    assert json.loads(Path("report/summary.json").read_text())["zsi"] == 100
    assert report("images", prompts, naming="folder", workers=1).exact == pytest.approx(1 / 3)


def test_a_stream_is_held_to_the_same_rules():
    prompts = save_lines(files := layout("{k}_{id}.png", range(3), 2))
    images = [{"bytes": Path("images", file).read_bytes(), "path": file} for file in files]
    rows = datasets.Dataset.from_dict({"image": images}).cast_column("image", datasets.Image())
    with pytest.raises(InfiniteWorldError, match="two ways"):
        report(rows, prompts, workers=1)
    assert report(rows, prompts, naming="file-end", workers=1).zsi == 100


def test_answers_are_held_to_the_same_rules():
    questions = [{"id": n, "kind": "count", "figure": "parallel_lines", "count": n + 2} for n in range(12)]

    def accuracy(name_of):
        Path("a.jsonl").write_text("\n".join(json.dumps({"id": name_of(n), "answer": n + 2}) for n in range(12)))
        return report("a.jsonl", questions).accuracy

    assert accuracy("{:02}".format) == 1
    for name_of, cause in ((lambda n: n + 1, "one higher"), (lambda n: n + 6, "6 of 12 prompts have no answer")):
        with pytest.raises(InfiniteWorldError, match=cause):
            accuracy(name_of)


@pytest.mark.parametrize("source", ["images", "images.zip"])
def test_replies_saved_as_text_files(source):
    Path("images").mkdir()
    for file in ("a.txt", "b.md", "c.HTML", "d_0.svg"):
        Path("images", file).write_text(SQUARE)
    for file in ("d_0.txt", "d_1.txt", "README.md"):
        Path("images", file).write_text("I cannot draw.")
    Path("images/e.txt").write_text('<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>')
    shutil.make_archive("images", "zip", "images")
    made = report(source, [{"id": name, "caption": "a square"} for name in "abcde"], workers=1)
    assert (made.zsi, made.summary["extra"]) == (70, ["README.md", "d_0.txt"])
    assert list(made.summary["unreadable"]) == ["d_1.txt"]
    assert sorted(path.suffix for path in Path("report/exceptions").iterdir()) == [".png", ".txt"]


@pytest.mark.parametrize("caption", ["a.txt", "a_0.txt", "captions/a.txt", "a/prompt.txt"])
def test_a_caption_beside_the_images_is_no_sample(caption):
    assert matched(["a_0.png", "a_1.png", caption], "a") == {"a_0.png": "a", "a_1.png": "a"}
