"""Kept samples, scoring them again, and the refusal to average scores of different metric versions."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch", reason="the baselines need the `dev` extra")
pytestmark = [pytest.mark.extra, pytest.mark.filterwarnings("ignore:.*found in sys.modules")]

import infinite_world
from baselines.common.measuring import FIGURES, SPLITS, metric_version, scored_prompts
from baselines.evidence import run_records, score_tables
from baselines.evidence.sample_sheets import load_sheet, save_sheet

PLACES = ("--results", "results", "--pictures", "pictures")


@pytest.fixture(scope="module")
def real():
    rows = {split: range(len(scored_prompts("3-9", split, 1))) for split in SPLITS}
    return {it: np.stack([infinite_world.sample("3-9", it, row)["image"] for row in rows[it]]) for it in SPLITS}


def finish(name, seed, samples, **settings):
    """Leave what a run of format 1 left."""
    folder = Path(f"runs/{name}/seed{seed}")
    folder.mkdir(parents=True)
    np.savez(folder / "samples-001.npz", **samples)
    curve = [{"epoch": 1, "seconds": 1, "losses": {}}]
    run = {"seed": seed, "settings": {"world": "3-9", "scored": 1, **settings}, "curve": curve}
    (folder / "run.json").write_text(json.dumps(run))


def test_a_sheet_gives_back_every_pixel(real):
    noise = {split: np.random.default_rng(0).integers(0, 256, it.shape, np.uint8) for split, it in real.items()}
    save_sheet(noise, Path("sheet.webp"))
    loaded = load_sheet(Path("sheet.webp"), "3-9", 1)
    assert all(np.array_equal(loaded[split], noise[split]) for split in SPLITS)
    with pytest.raises(SystemExit, match="not a sheet of 252 samples"):
        load_sheet(Path("sheet.webp"), "3-9", 2)


def test_versions_are_not_averaged_until_the_kept_samples_are_scored_again(script, real, capsys):
    for seed in (0, 1):
        finish("gan_cls", seed, real)
    script("results", *PLACES)
    shutil.rmtree("runs")
    runs = run_records.recorded(Path("results"), "gan_cls")
    right = json.dumps(runs)
    runs[1]["reported"]["seen"] |= {"version": "0", "zsi": 12.0}
    run_records.record(Path("results"), "gan_cls", runs)
    capsys.readouterr()
    with pytest.raises(SystemExit, match=r"GAN-CLS: scores of metric versions 0 and \d+ cannot be averaged"):
        script("results", *PLACES)
    assert "GAN-CLS" not in capsys.readouterr().out
    script("results", *PLACES, "--rescore")
    assert json.dumps(run_records.recorded(Path("results"), "gan_cls")) == right
    assert "100.0 (100.0 to 100.0)" in capsys.readouterr().out


def test_an_old_run_with_frozen_weights_is_not_taken_for_the_control(script, real):
    finish("proactive-never", 0, real, gate="never")
    script("results", *PLACES)
    assert [path.name for path in Path("results/samples").iterdir()] == ["proactive-frozen-seed0.webp"]


def test_a_curve_of_another_metric_version_is_scored_again_and_any_other_on_request(script, real):
    def gathered(version, *flags):
        run = json.loads((path := Path("runs/gan_cls/seed0/run.json")).read_text())
        run["curve"][0] |= {side: {"version": version, "zsi": 12.0, **by_figure} for side in SPLITS.values()}
        path.write_text(json.dumps(run))
        script("results", *PLACES, *flags)
        (run,) = run_records.recorded(Path("results"), "gan_cls")
        return run["curve"][0]["seen"]["zsi"], run["reported"]["seen"]["zsi"]

    finish("gan_cls", 0, real)
    by_figure, now = {f"zsi_{figure}": 12.0 for figure in FIGURES}, metric_version()
    assert [gathered("0"), gathered(now), gathered(now, "--rescore")] == [(100, 100), (12, 100), (100, 100)]


def test_only_the_marked_tables_of_a_page_are_replaced():
    page, text = Path("page.md"), "Größe \\1\n<!-- table: gans -->\n{}<!-- end of table -->\nAfter.\n"
    page.write_text(text.format("| old |\n"), encoding="utf-8")
    score_tables.fill(page, {"gans": "| new |", "pen": "| unused |"})
    with pytest.raises(SystemExit, match="has the table gans, for which no run is on record"):
        score_tables.fill(page, {"pen": "| unused |"})
    assert page.read_text(encoding="utf-8") == text.format("\n| new |\n\n")
    with pytest.raises(SystemExit, match=r"absent\.md is not a page with"):
        score_tables.fill(Path("absent.md"), {})


def test_the_docs_give_the_recorded_scores(script):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "baselines/results", "results", ignore=shutil.ignore_patterns("samples"))
    written = (root / "docs/baselines.md").read_text(encoding="utf-8")
    Path("page.md").write_text(score_tables.MARKED.sub(r"\1\3", written), encoding="utf-8")
    assert Path("page.md").read_text(encoding="utf-8") != written
    script("results", *PLACES, "--page", "page.md")
    assert Path("page.md").read_text(encoding="utf-8") == written
