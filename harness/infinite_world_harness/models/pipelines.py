"""A `diffusers` pipeline draws each caption in this process."""

import importlib.util
import inspect
from collections.abc import Mapping
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.run_folders import DONE, REFUSED
from .exchange import Reply, Request, png_of

_DTYPES = ("float32", "float16", "bfloat16")


def is_pipeline(model: Any) -> bool:
    """Say whether an object is a `diffusers` pipeline, without importing that library."""
    return any(base.__name__ == "DiffusionPipeline" for base in type(model).__mro__)


class Pipeline:
    """This wraps a pipeline, or loads one by its name or folder.

    `sampling` goes to each call, except for `dtype`, which is the precision to load the weights in.
    """

    def __init__(self, model: Any, sampling: Mapping[str, Any], device: str | None) -> None:
        self._options = dict(sampling)
        dtype = self._options.pop("dtype", None)
        if not isinstance(model, str) and (dtype or device):
            raise InfiniteWorldError("dtype and device apply to a pipeline that is loaded by name, not to this object")
        self._pipeline = _load(model, dtype or "float32", device) if isinstance(model, str) else model
        taken, kind = inspect.signature(self._pipeline.__call__).parameters, type(self._pipeline).__name__
        if "prompt" not in taken:
            raise InfiniteWorldError(f"a {kind} takes no prompt; choose a text-to-image pipeline")
        # Many pipelines take any keyword and ignore it, so a misspelt setting would be recorded and have no effect.
        if unknown := sorted(self._options.keys() - (taken.keys() - {"prompt", "generator", "output_type"})):
            raise InfiniteWorldError(f"{unknown[0]} is not a setting that a {kind} can be given")

    def image(self, request: Request) -> Reply:
        """Draw one image. Its noise comes from the CPU's generator, so that a seed means the same on any device."""
        import torch

        noise = torch.Generator().manual_seed(request.seed)
        made = self._pipeline(prompt=request.text, generator=noise, **self._options)
        is_blacked_out = any(getattr(made, "nsfw_content_detected", None) or ())
        return Reply(png_of(made.images[0]), REFUSED if is_blacked_out else DONE)


def _load(name: str, dtype: str, device: str | None) -> Any:
    if importlib.util.find_spec("diffusers") is None:
        raise InfiniteWorldError(
            'without --base-url, images need diffusers: in the project\'s folder, pip install ".[diffusers]"'
        )
    if dtype not in _DTYPES:
        raise InfiniteWorldError(f"dtype must be one of {', '.join(_DTYPES)}, not {dtype!r}")
    import diffusers
    import torch

    try:
        # Weights in any other format are pickles, which can run code.
        loaded = diffusers.DiffusionPipeline.from_pretrained(name, dtype=getattr(torch, dtype), use_safetensors=True)
        loaded.to(device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        raise InfiniteWorldError(f"cannot load the pipeline {name}: {error}") from None
    loaded.set_progress_bar_config(disable=True)
    return loaded
