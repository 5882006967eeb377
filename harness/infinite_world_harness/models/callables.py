"""A user's function serves as the model: `model(prompt)` draws, and `model(image, question)` answers."""

import contextlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image

from ..sources.reply_tables import text_of
from .exchange import Reply, Request, RequestError, png_of


class Function:
    """This wraps a callable. It is given `sampling` as keywords, and `seed` if it has a parameter of that name."""

    def __init__(self, model: Callable[..., Any], sampling: Mapping[str, Any]) -> None:
        self._model, self._sampling = model, sampling
        self._takes_seed = self._has_replied = False
        with contextlib.suppress(ValueError):  # some built-in functions have no signature
            self._takes_seed = "seed" in inspect.signature(model).parameters

    def chat(self, request: Request) -> Reply:
        """Call the function for text, or for chat messages."""
        return self._reply(request, text_of)

    def image(self, request: Request) -> Reply:
        """Call the function for an image, in any form that `read` takes."""
        return self._reply(request, lambda made: png_of(Image.fromarray(load_image(made))))

    def _reply(self, request: Request, convert: Callable[[Any], str | bytes]) -> Reply:
        """An error in the first call is raised with its traceback. A later one only fails its request."""
        arguments = (request.draw(), request.text) if request.draw else (request.text,)
        try:
            made = self._model(*arguments, **self._sampling, **({"seed": request.seed} if self._takes_seed else {}))
            if made is None:
                raise RequestError("the function returned None")
            content = convert(made)
        except RequestError:
            raise
        except Exception as error:
            if not self._has_replied:
                raise
            raise RequestError(f"{type(error).__name__}: {error}"[:300]) from error
        self._has_replied = True
        return Reply(content)
