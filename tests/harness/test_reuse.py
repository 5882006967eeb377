"""A run is graded again only when something has changed."""

from pathlib import Path

import pytest
from helpers import circle, lines, svg_of, wait_for

import infinite_world
from infinite_world_harness import reporting
from infinite_world_harness.analysis import batches, reading_ahead
from infinite_world_harness.output import reuse


def edit(name, old, new):
    Path("run", name).write_text(Path("run", name).read_text().replace(old, new))


@pytest.mark.parametrize(
    ("task", "change"),
    [
        ("svg", lambda patch: edit("replies.jsonl", "red", "blue")),
        ("svg", lambda patch: edit("summary.json", '"exact": ', '"exact": -')),
        ("svg", lambda patch: Path("run/scores.csv").unlink()),
        ("svg", lambda patch: patch.setattr(reuse, "_INSTALLATION", "another")),
        ("svg", lambda patch: {"tolerances": {"side": 0.01}}),
        ("image", lambda patch: lines(5).save(next(Path("run/images").rglob("*.png")))),
        ("image", lambda patch: next(Path("run/exceptions").iterdir()).unlink()),
    ],
)
def test_only_a_change_has_the_replies_graded_again(monkeypatch, task, change):
    drawing = svg_of("parallel_lines", 5, "red") if task == "svg" else circle()
    first = infinite_world.run(
        lambda _: drawing, task, name="m", splits="zero_shot", limit=1, workers=1, progress=False
    )
    write, calls = reporting.write_report, []
    monkeypatch.setattr(reporting, "write_report", lambda *given: calls.append(1) or write(*given))
    again = infinite_world.report("run", out="run", workers=1)
    assert not calls and (again.zsi, again.by, again._repr_html_()) == (first.zsi, first.by, first._repr_html_())
    options = change(monkeypatch)
    infinite_world.report("run", out="run", workers=1, **(options if isinstance(options, dict) else {}))
    assert calls == [1]


@pytest.mark.parametrize("task", ["svg", "image"])
def test_drawings_are_read_while_the_next_is_asked_for_and_only_once(monkeypatch, task):
    read, sight_of, counts = [], batches.sight_of, iter(range(3, 9))
    for module in (batches, reading_ahead):
        monkeypatch.setattr(module, "sight_of", lambda *given: (sight_of(*given), read.append(1))[0])

    def model(prompt):
        count = next(counts)
        wait_for(lambda: len(read) == count - 3, 30)
        return svg_of("parallel_lines", count, "red") if task == "svg" else lines(count)

    found = infinite_world.run(model, task, name="m", splits="zero_shot", limit=6, progress=False)
    assert len(read) == 6 and found.by == infinite_world.report("run", out="anew", workers=1).by
