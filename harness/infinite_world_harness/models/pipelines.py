"""A `diffusers` pipeline draws each caption in this process."""

import contextlib
import importlib.util
import inspect
from typing import Any

import numpy as np
from PIL import Image

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .exchange import BackEnd, Reply, Request, RequestError, png_of
from .settings import ModelSettings
from .weights import digest_of_modules

_DTYPES = ("float32", "float16", "bfloat16")
_BLANKED = ("nsfw_content_detected", "nsfw_detected", "watermark_detected")  # the flags of the safety checkers


class Pipeline(BackEnd):
    """The sampling settings go to each call, except for `dtype`, which is the precision to load the weights in."""

    through, libraries = "diffusers", ("diffusers", "torch", "transformers")

    def __init__(self, model: Any, task: str, settings: ModelSettings) -> None:
        super().__init__(model, task, settings)
        self.name = getattr(model, "name_or_path", None) or self.name
        self.is_named = False  # the weights say which model it is
        self._options = dict(self.sampling)
        self._dtype = self._options.pop("dtype", None)
        if settings["concurrency"] not in (None, 1):
            raise InfiniteWorldError("a pipeline draws one image at a time, so concurrency must be 1")
        if not isinstance(model, str) and (self._dtype or settings["device"]):
            raise InfiniteWorldError("dtype and device apply to a pipeline that is loaded by name, not to this object")

    @staticmethod
    def accepts(model: Any, task: str, settings: ModelSettings) -> bool:
        """Take a pipeline, which is known without importing its library, or a name that has no endpoint."""
        is_pipeline = any(base.__name__ == "DiffusionPipeline" for base in type(model).__mro__)
        return task == "image" and settings["base_url"] is None and (is_pipeline or isinstance(model, str))

    def connect(self) -> None:
        """Load the pipeline if it is given by name, and check that it takes the settings."""
        if isinstance(self.model, str):
            self.model = _load(self.model, self._dtype or "float32", self.settings["device"])
        taken, kind = inspect.signature(self.model.__call__).parameters, type(self.model).__name__
        if "prompt" not in taken:
            raise InfiniteWorldError(f"a {kind} takes no prompt; choose a text-to-image pipeline")
        # Many pipelines take any keyword and ignore it, so a misspelt setting would be recorded and have no effect.
        if unknown := sorted(self._options.keys() - (taken.keys() - {"prompt", "generator", "output_type"})):
            raise InfiniteWorldError(f"{unknown[0]} is not a setting that a {kind} can be given")
        if "output_type" in taken:
            self._options["output_type"] = "np"  # in a PIL image, NaN has already turned black
        if weights := digest_of_modules(self.model):
            self.identity = {"weights": weights, "scheduler": type(getattr(self.model, "scheduler", None)).__name__}

    def ask(self, request: Request, seed: int) -> Reply:
        """Draw one image. One that is blanked or holds NaN is not the model's drawing, so the next seed is tried."""
        import torch

        fault = None
        for attempt in range(self.settings["retries"] + 1):
            noise = torch.Generator().manual_seed(seed + attempt)  # the CPU's, so that a seed is the same on any device
            made = self.model(prompt=request.text, generator=noise, **self._options)
            image = made.images[0]
            if any(np.any(getattr(made, flag, None)) for flag in _BLANKED):
                fault = "the pipeline's safety checker blanked the image"
            elif not np.isfinite(np.asarray(image)).all():
                fault = "the pipeline gave NaN, as half precision can"
            else:
                image = image if isinstance(image, Image.Image) else self.model.numpy_to_pil(image.clip(0, 1))[0]
                return Reply(png_of(image), details={"redrawn": fault, "redraws": attempt or None})
        raise RequestError(fault)


def _load(name: str, dtype: str, device: str | None) -> Any:
    if importlib.util.find_spec("diffusers") is None:
        raise InfiniteWorldError(
            'without --base-url, images need diffusers: in the project\'s folder, pip install ".[diffusers]"'
        )
    if dtype not in _DTYPES:
        raise InfiniteWorldError(f"dtype must be one of {', '.join(_DTYPES)}, not {dtype!r}")
    import diffusers
    import torch

    errors = []
    for variant in (None, "fp16", "bf16"):  # many repositories hold their weights in half precision only
        try:
            # Weights in any other format than safetensors are pickles, which can run code.
            options = {"dtype": getattr(torch, dtype), "variant": variant, "use_safetensors": True}
            loaded = diffusers.DiffusionPipeline.from_pretrained(name, **options)
            break
        except (OSError, ValueError, RuntimeError) as error:
            errors.append(error)
    else:
        raise InfiniteWorldError(f"cannot load the pipeline {name}: {errors[0]}")
    if "image" in inspect.signature(loaded.__call__).parameters:  # it may have been saved for editing images
        with contextlib.suppress(ValueError):  # its family has no other class
            loaded = diffusers.AutoPipelineForText2Image.from_pipe(loaded)
    try:
        loaded.to(device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
    except (RuntimeError, AssertionError) as error:
        raise InfiniteWorldError(f"cannot move the pipeline to {device}: {error}") from None
    loaded.set_progress_bar_config(disable=True)
    return loaded
