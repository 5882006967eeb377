"""The back ends are registered here. The first one that accepts a model is used."""

import os

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .callables import Function
from .endpoints import Endpoint
from .exchange import BackEnd, ModelLike
from .pipelines import Pipeline
from .settings import ModelSettings

BACK_ENDS: list[type[BackEnd]] = [Pipeline, Endpoint, Function]


def back_end_for(model: ModelLike, task: str, settings: ModelSettings) -> BackEnd:
    """Make the back end that reaches a model."""
    model = os.fspath(model) if isinstance(model, os.PathLike) else model
    if settings["base_url"] is not None and not isinstance(model, str):
        raise InfiniteWorldError("base_url goes with a model's name, not with a callable")
    for kind in BACK_ENDS:
        if model != "" and kind.accepts(model, task, settings):
            return kind(model, task, settings)
    raise InfiniteWorldError(f"model must be a name, a folder or a callable, not {model!r:.60}")
