"""The diffusion baseline: its script on a tiny budget, its encoding, its control and its proactive step."""

import json
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the baselines need the `dev` extra")
pytestmark = [pytest.mark.extra, pytest.mark.filterwarnings("ignore:.*found in sys.modules")]

from baselines.flow.denoiser import Denoiser
from baselines.flow.latents import Latents, to_fields

import infinite_world
from baselines import diffusion
from baselines.common.data import Data
from baselines.common.interpolation import interpolation_weights
from baselines.common.training import to_pixels


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("diffusion")


@pytest.fixture(scope="module")
def data(out):
    return Data(out / "data-2", "3-9", 2)


@pytest.fixture(scope="module")
def control_data(out):
    return Data(out / "data-2", "3-9", 2, with_held_out=True)


def tiny(out):
    return "--per-class", 2, "--scored", 1, "--epochs", 2, "--steps", 20, "--sampling-steps", 2, "--out", out


def test_the_script_records_the_model_its_control_and_its_variants(script, out):
    script("diffusion", *tiny(out))
    script("diffusion", *tiny(out), "--control")
    script("results", "--runs", out, "--results", "results", "--pictures", "pictures")
    runs = {run["name"]: run for run in json.loads(Path("results/diffusion.json").read_text())["runs"]}
    assert list(runs) == ["diffusion", "diffusion-control", "diffusion-encoding", "diffusion-proactive"]
    assert runs["diffusion-control"]["settings"] == runs["diffusion"]["settings"] | {"control": True}
    assert all(run["chosen_epoch"] == 2 and run["reported"]["held_out"]["n"] == 36 for run in runs.values())
    first, second = (point["losses"]["flow"] for point in runs["diffusion"]["curve"])
    assert second < first and runs["diffusion-encoding"]["reported"]["seen"]["zsi"] > 95
    plain, proactive = (np.load(out / name / "seed0/samples-002.npz") for name in ("diffusion", "diffusion-proactive"))
    assert np.array_equal(plain["validation"], proactive["validation"])
    assert not np.array_equal(plain["zero_shot"], proactive["zero_shot"])


def test_a_stopped_run_ends_as_an_unbroken_one(out, monkeypatch):
    def run(seed_folder):
        settings = diffusion.DiffusionSettings(per_class=2, scored=1, epochs=2, steps=3, sampling_steps=2, out=out)
        return diffusion.train(seed_folder, settings, diffusion.Diffusion).model.state_dict()

    whole, epoch = run("whole"), diffusion.Diffusion.epoch
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(diffusion.Diffusion, "epoch", lambda it, n, *rest: epoch(it, n, *rest) if n == 1 else 1 / 0)
        run("broken")
    assert all(torch.equal(whole[key], value) for key, value in run("broken").items())


def test_the_gpu_preset_gives_defaults_that_flags_override(script, monkeypatch):
    def stop(name, settings, model):
        raise SystemExit((name, settings))

    monkeypatch.setattr("baselines.common.training.train", stop)
    with pytest.raises(SystemExit) as stopped:
        script("diffusion", "--preset", "gpu", "--blocks", 2)
    name, settings = stopped.value.code
    assert name == "diffusion-gpu" and vars(settings) == vars(diffusion.PRESETS["gpu"]) | {"blocks": 2}


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_gpu_preset_learns_and_draws(data, bfloat16):
    model = diffusion.Diffusion(
        diffusion.DiffusionSettings(**vars(diffusion.PRESETS["gpu"]) | {"bfloat16": bfloat16}), data
    )
    assert np.isfinite(next(model.epoch(1, data, 2))["flow"])
    assert model.draw(torch.arange(2)).shape == (2, 3, 64, 64)


def test_the_encoding_gives_back_figures_of_every_class(control_data):
    latents, rows = Latents(96, 0.4), torch.arange(len(control_data.classes))
    real = control_data.images(rows)
    latents.fit(*to_fields(real))
    painted = latents.paint(latents.compress(*to_fields(real)), 64)
    assert (painted - real).square().sum() < 0.2 * real.square().sum()
    captions = [control_data.captions[at] for at in control_data.batch(rows).captions]
    assert infinite_world.score(to_pixels(painted), captions).exact > 0.95


def test_the_control_only_gains_new_rows_of_the_held_out_classes(data, control_data):
    seen = len(data.classes)
    assert torch.equal(control_data.images(torch.arange(seen)), data.images(torch.arange(seen)))
    assert torch.unique(control_data.classes, dim=0, return_counts=True)[1].tolist() == [2] * 126
    assert not any(vertices in control_data.vertices for vertices in data.splits["zero_shot"]["vertices"])
    weights = []
    for each in (data, control_data):
        torch.manual_seed(0)
        weights.append(list(diffusion.Diffusion(diffusion.DiffusionSettings(), each).parameters()))
    assert all(map(torch.equal, *weights))


def test_the_proactive_step_sets_only_the_codes_of_held_out_classes(data, monkeypatch):
    monkeypatch.delattr(infinite_world, "score")
    monkeypatch.delattr(infinite_world, "read")
    monkeypatch.delattr(Data, "images")
    model = diffusion.Diffusion(diffusion.DiffusionSettings(), data)
    model.propose(data)
    is_seen = (data.caption_classes[:, None] == data.classes).all(2).any(1)
    assert torch.equal(model.corrections.any(1), ~is_seen)


def test_interpolation_is_exact_on_a_straight_line():
    for offsets in (torch.tensor([-2.0, -1, 1, 2, 4]), torch.tensor([-6.0, -5, -4, -2, -1])):
        assert interpolation_weights(offsets) @ (7 + 3 * offsets) == pytest.approx(7, abs=1e-3)


def test_the_flow_learns_what_each_code_asks_for():
    torch.manual_seed(0)
    network, codes, clean = Denoiser(2, 8, 32, 1), torch.eye(8)[:2], torch.tensor([[1.0, -1], [-1, 1]])
    optimizer = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(300):
        optimizer.zero_grad()
        network.loss(clean.repeat(32, 1), codes.repeat(32, 1), 0.4).backward()
        optimizer.step()
    assert (network.sample(codes.repeat(20, 1), 10, torch.ones(2)) - clean.repeat(20, 1)).abs().max() < 0.3
