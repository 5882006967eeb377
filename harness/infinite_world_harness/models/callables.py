"""A user's function serves as the model: `model(prompt)` draws, and `model(image, question)` answers."""

import contextlib
import inspect
from typing import Any

import numpy as np
from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.inputs.arrays import to_numpy
from infinite_world_evaluator.support.errors import ImageError

from ..sources.reply_tables import text_of
from .exchange import BackEnd, Reply, Request, RequestError, png_of
from .settings import ModelSettings
from .weights import digest_of_modules


class Function(BackEnd):
    """The callable is given the sampling settings as keywords, and `seed` if it has a parameter of that name."""

    through = "callable"
    _takes_seed = _has_replied = False

    @staticmethod
    def accepts(model: Any, task: str, settings: ModelSettings) -> bool:
        """Take anything that can be called."""
        return callable(model)

    def connect(self) -> None:
        """Find out whether the function takes a seed, and which weights stand behind a name that the user gave it."""
        if self.is_named and (weights := digest_of_modules(self.model)):
            self.identity = {"weights": weights}
        with contextlib.suppress(ValueError):  # some built-in functions have no signature
            self._takes_seed = "seed" in inspect.signature(self.model).parameters

    def ask(self, request: Request, seed: int) -> Reply:
        """Call the function. An error in the first call is raised with its traceback, and a later one is recorded."""
        arguments = (request.draw(), request.text) if request.draw else (request.text,)
        try:
            made = self.model(*arguments, **self.sampling, **({"seed": seed} if self._takes_seed else {}))
            if made is None:
                raise RequestError("the function returned None")
            content = _png_of(made) if self.task == "image" else text_of(made)
        except (RequestError, ImageError) as error:
            raise RequestError(str(error)[:300]) from None
        except Exception as error:
            if not self._has_replied:
                raise
            raise RequestError(f"{type(error).__name__}: {error}"[:300]) from error
        self._has_replied = True
        return Reply(content, details={"reasoning": made.get("reasoning_content")} if isinstance(made, dict) else {})


def _png_of(made: Any) -> bytes:
    if hasattr(made, "dtype") and not np.isfinite(to_numpy(made)).all():  # which would be stored as a black image
        raise RequestError("the function gave NaN, as half precision can")
    return png_of(Image.fromarray(load_image(made)))
