"""`run` with a tiny random `diffusers` pipeline, as an object and saved in a folder."""

import shutil
from pathlib import Path

import pytest

import infinite_world
from infinite_world import InfiniteWorldError

pytestmark = pytest.mark.extra
STEPS = {"num_inference_steps": 1}


def run(model, out="run", **options):
    options = {"limit": 1, "extra": STEPS, "workers": 1, "progress": False} | options
    return infinite_world.run(model, "image", out, **options)


def images(folder):
    return [path.read_bytes() for path in sorted(Path(folder).glob("images/*/*.png"))]


@pytest.fixture
def pipeline():
    diffusers = pytest.importorskip("diffusers", reason="diffusers comes with the `dev` extra")
    import transformers

    letters = ["<|startoftext|>", "<|endoftext|>", *(it + end for it in "abcdeilnors" for end in ("", "</w>"))]
    words = transformers.CLIPTokenizer({it: n for n, it in enumerate(letters)}, [], model_max_length=16)
    small = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    text = transformers.CLIPTextConfig(vocab_size=len(letters), bos_token_id=0, eos_token_id=1, **small)
    blocks = {"block_out_channels": (8,), "norm_num_groups": 1, "layers_per_block": 1, "sample_size": 16}
    plain = {"down_block_types": ("DownBlock2D",), "up_block_types": ("UpBlock2D",)}
    unet = diffusers.UNet2DConditionModel(cross_attention_dim=8, **plain, **blocks)
    parts = (diffusers.AutoencoderKL(**blocks), transformers.CLIPTextModel(text), words, unet)
    scheduler = diffusers.DDIMScheduler(steps_offset=1, clip_sample=False)
    pipeline = diffusers.StableDiffusionPipeline(*parts, scheduler, None, None, requires_safety_checker=False)
    return pipeline


def test_a_saved_pipeline_draws_what_the_object_draws(pipeline, cli):
    pipeline.save_pretrained("tiny")
    flags = ("--task", "image", "--limit", 1, "--samples", 2, "--workers", 1)
    assert "num_steps is not a setting" in cli("run", "tiny", *flags, "--extra", '{"num_steps": 2}', fails=True)
    assert "cannot load the pipeline ./none" in cli("run", "./none", *flags, fails=True)
    cli("run", "tiny", *flags, "--extra", '{"num_inference_steps": 1}')
    made = run(pipeline, "object", samples=2)
    assert images("run") == images("object") and len(set(images("run"))) == 4
    assert (made.n, made.exact, made.summary["run"]["through"]) == (4, 0, "diffusers")


def test_weights_in_half_precision_load_and_pickles_do_not(pipeline):
    import diffusers

    diffusers.StableDiffusionImg2ImgPipeline(**pipeline.components).save_pretrained("half", variant="fp16")
    assert run("half").complete
    pipeline.save_pretrained("pickled", safe_serialization=False)
    with pytest.raises(InfiniteWorldError, match="safetensors"):
        run("pickled", "other")


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_pipeline_is_known_by_its_weights(pipeline, is_saved):
    def model():
        shutil.rmtree("tiny", ignore_errors=True)
        return (pipeline.save_pretrained("tiny") or "tiny") if is_saved else pipeline

    run(model(), name="latest")
    first = images("run")
    next(Path("run").glob("images/*/*.png")).unlink()
    assert run(model(), name="latest").complete and images("run") == first
    pipeline.unet.conv_out.bias.data[0] += 0.01
    with pytest.raises(InfiniteWorldError, match=r"another model.*its weights"):
        run(model(), name="latest")


@pytest.mark.parametrize("fault", ["NaN", "safety checker"])
def test_a_black_image_is_drawn_again_or_named_and_never_scored(pipeline, fault):
    faulty = [True, True, False, False]

    def check(image, *_):
        if not (faulty.pop(0) if faulty else True):
            return image, [False]
        return (image * float("nan"), [False]) if fault == "NaN" else (image * 0, [True])

    pipeline.run_safety_checker = check
    made = run(pipeline, limit=2, retries=2)
    account = made.summary["run"]
    assert (made.n, made.complete, account["refused"]) == (2, False, 0)
    assert fault in account["notes"][0] and [fault in cause for cause in account["failed"].values()] == [True] * 2
