"""The segmenter's real script, for a few steps."""

import sys

import cv2
import numpy as np
import pytest
from helpers import run

torch = pytest.importorskip("torch", reason="training needs the `dev` extra")
pytestmark = pytest.mark.extra

from benchmarks.segmenter.network import Segmenter
from benchmarks.segmenter.painter import paint
from infinite_world_evaluator.reading.separate.segmenter import as_input


def test_a_run_goes_on_where_it_stopped_and_opencv_runs_what_it_writes(tmp_path):
    out = tmp_path / "segmenter.onnx"
    for steps in (1, 2):
        printed = run(sys.executable, "-m", "benchmarks.segmenter", tmp_path, "--steps", steps, "--out", out)
        assert printed.startswith(f"step {steps}:")
    _, _, average, *_ = torch.load(tmp_path / "checkpoint.pt", weights_only=True)
    trained, written = Segmenter().eval(), cv2.dnn.readNetFromONNX(str(out))
    trained.load_state_dict({name.removeprefix("module."): it for name, it in average.items() if "module." in name})
    picture = np.ascontiguousarray(as_input(paint(np.random.default_rng(0))[0]).transpose(2, 0, 1)[None])
    written.setInput(picture)
    for ours, theirs in zip(written.forward(["masks", "kinds"]), trained(torch.from_numpy(picture)), strict=True):
        assert np.abs(ours - theirs.detach().numpy()).max() < 1e-3
