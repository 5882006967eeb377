"""The diffusion baseline: its script on a tiny budget, its saved pipeline, and its control."""

import json
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the baselines need the `dev` extra")
pytestmark = [pytest.mark.extra, pytest.mark.filterwarnings("ignore:.*found in sys.modules")]

from diffusers import DiffusionPipeline
from helpers import ROOT

import infinite_world
from baselines import diffusion
from baselines.common.data import Data
from baselines.common.measuring import scored_prompts

WORLD = str(ROOT / "baselines/white.toml")
TINY = {"world": WORLD, "per_class": 1, "side": 16, "batch": 4, "sampling_steps": 2, "widths": (8, 24)}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("diffusion")


def test_the_script_records_both_runs_and_saves_the_pipeline_that_drew_their_samples(script, out):
    flags = [part for key, it in TINY.items() for part in (f"--{key.replace('_', '-')}", *np.ravel(it))]
    for control in ([], ["--control"]):
        script("diffusion", *flags, "--epochs", 2, "--steps", 10, "--rate", 0.05, "--out", out, *control)
    script("results", "--runs", out, "--results", "results", "--pictures", "pictures")
    model, control = json.loads(Path("results/diffusion.json").read_text())["runs"]
    assert control["settings"] == model["settings"] | {"control": True} and model["reported"]["held_out"]["n"] == 6
    first, second = (point["losses"]["denoising"] for point in model["curve"])
    assert second < first

    saved = out / "diffusion-unet/seed0"
    pipeline, captions = DiffusionPipeline.from_pretrained(saved / "pipeline"), scored_prompts(WORLD, "zero_shot", 1)
    torch.manual_seed(0)
    drawn = pipeline([it["caption"] for it in captions], 2, guidance_scale=3, output_type="np", clean_caption=False)
    assert np.abs(255 * drawn.images - np.load(saved / "samples-002.npz")["zero_shot"]).max() < 0.6
    settings = {"world": WORLD, "limit": 2, "extra": {"num_inference_steps": 2}, "progress": False}
    assert infinite_world.run(str(saved / "pipeline"), "image", **settings).complete


def test_a_stopped_run_ends_as_an_unbroken_one(out, monkeypatch):
    def run(name):
        settings = diffusion.DiffusionSettings(**TINY, epochs=2, steps=2, out=out)
        return diffusion.train(name, settings, diffusion.Diffusion).state_dict()

    whole, epoch = run("whole"), diffusion.Diffusion.epoch
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(diffusion.Diffusion, "epoch", lambda it, n, *rest: epoch(it, n, *rest) if n == 1 else 1 / 0)
        run("broken")
    assert all(torch.equal(whole[key], value) for key, value in run("broken").items())


def test_the_control_only_gains_new_rows_of_the_held_out_classes(out):
    data, control_data = (Data(out / "data-1", WORLD, 1, with_held_out=it) for it in (False, True))
    seen = torch.arange(len(data.classes))
    assert torch.equal(control_data.images(seen), data.images(seen))
    assert torch.unique(control_data.classes, dim=0, return_counts=True)[1].tolist() == [1] * 21
    assert not any(vertices in control_data.vertices for vertices in data.splits["zero_shot"]["vertices"])
    weights = []
    for each in (data, control_data):
        torch.manual_seed(0)
        weights.append(list(diffusion.Diffusion(diffusion.DiffusionSettings(**TINY), each).parameters()))
    assert all(map(torch.equal, *weights))
