"""This module holds `run`, which puts a world's prompts to a model, keeps its replies and writes their report."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds import checks
from infinite_world_generator.worlds.configs import WorldLike

from .models.callables import Function
from .models.dispatch import send_all
from .models.exchange import Ask
from .models.journal import Journal, holding
from .models.pipelines import Pipeline, is_pipeline
from .models.plans import Plan, Selection, template_for
from .output.writing import installed_versions
from .reporting import report
from .result_types import AnswerReport, Report

_LIBRARIES = {"endpoint": ("openai",), "diffusers": ("diffusers", "torch", "transformers"), "callable": ()}
CONCURRENCY, MOST_CONCURRENCY = 8, 1024


def run(
    model: str | os.PathLike[str] | Callable[..., Any],
    task: str,
    out: str | os.PathLike[str] = "run",
    *,
    base_url: str | None = None,
    world: WorldLike = "3-9",
    splits: str | Sequence[str] | None = None,
    per_class: int | None = None,
    limit: int | None = None,
    prompt_seed: int = 0,
    size: int | None = None,
    template: str | None = None,
    samples: int = 1,
    seed: int = 0,
    temperature: float | None = None,
    top_p: float | None = None,
    max_tokens: int | None = None,
    extra: Mapping[str, Any] | None = None,
    name: str | None = None,
    device: str | None = None,
    concurrency: int | None = None,
    retries: int = 4,
    timeout: float = 600,
    review: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Report | AnswerReport:
    """Ask a model to draw or to answer, and write the report, as `infinite-world run` does.

    The same call again sends only the requests that have no reply yet. Until there are none, the report leaves them
    out, and its `complete` is false.

    Args:
        model: A name at an OpenAI-compatible endpoint; a `diffusers` pipeline, or its name or folder; or a callable,
            which is `model(prompt)` for drawings and `model(image, question)` for questions.
        task: `image` to draw each caption, `svg` to write SVG for it, or `questions` to answer about each image.
        out: The folder for the prompts, the raw replies and the report.
        base_url: The endpoint, such as `http://127.0.0.1:8000/v1`. Its key is read from `OPENAI_API_KEY`.
        world: A config's name, a range of counts, a TOML file or a `World`.
        splits: The splits to ask. By default `validation`, whose classes are seen, and `zero_shot`.
        per_class: The prompts of each class; by default all that a split has.
        limit: The most prompts of each split. The first ones are taken, which are nearly balanced.
        prompt_seed: The dataset's seed, which picks the captions and the images.
        size: The side of the questions' images, in pixels.
        template: The text to send, with `{caption}` or `{question}` where the prompt goes.
        samples: The replies to each prompt.
        seed: The seed from which each request's own is derived.
        temperature: A sampling setting, as are `top_p` and `max_tokens`. None leaves it to the model.
        extra: Further fields for a request's body, or keywords for a pipeline or callable.
        name: What to call a callable or a pipeline object in the report. It tells one model's replies from another's.
        device: Where to load a pipeline; by default on the accelerator, if there is one.
        concurrency: The requests under way at once; by default 8 for an endpoint, and 1 for a callable.
        retries: How often a request is repeated after 429, 5xx or a lost connection.
        timeout: The seconds to wait for one reply from an endpoint.
        review: As for `report`, and so is `workers`.
        progress: Whether to show progress bars.
    """
    folder, model = Path(out), os.fspath(model) if isinstance(model, os.PathLike) else model
    selection = Selection.of(task, world, splits, per_class, limit, prompt_seed, size)
    through = _way_to(model, task, base_url)
    common = {"temperature": temperature, "top_p": top_p, "max_tokens": max_tokens}
    sampling = {key: value for key, value in common.items() if value is not None} | dict(extra or {})
    if through == "endpoint":
        sampling.setdefault("seed", task != "image")  # OpenAI's protocol for images has no seed
    counts = checks.whole("samples", samples, 1), checks.whole("seed", seed)
    plan = Plan(_name_of(model, name), task, through, selection, template_for(task, template), *counts, sampling)
    at_once = _concurrency(concurrency, through)
    settings, (prompts, requests) = plan.settings(), plan.prompts_and_requests()
    with holding(folder):
        journal = Journal(folder, settings, prompts)
        if journal.answered and plan.model.endswith(("<lambda>", "partial")):
            raise InfiniteWorldError(f"{folder} holds the replies of some nameless function; give each model a name")
        stopped_by = None
        if len(journal.answered) < len(requests):
            ask = _connect(model, plan, base_url, device, checks.whole("retries", retries), timeout)
            journal.start(installed_versions("infinite-world", *_LIBRARIES[through]))
            try:
                stopped_by = send_all(ask, requests, journal, at_once, progress)
            finally:
                journal.finish()
        if not journal.answered:
            raise InfiniteWorldError(f"no request got a reply: {stopped_by or next(iter(journal.failed.values()))}")
        made = report(folder, out=folder, review=review, workers=workers, progress=progress)
    if stopped_by and stopped_by.is_fatal:
        raise InfiniteWorldError(f"{stopped_by}. The {len(journal.answered):,} replies so far are kept in {folder}")
    return made


def _way_to(model: Any, task: str, base_url: str | None) -> str:
    if isinstance(model, str) and model.strip():
        return "diffusers" if task == "image" and base_url is None else "endpoint"
    if not callable(model):
        raise InfiniteWorldError(f"model must be a name, a folder or a callable, not {model!r:.60}")
    if base_url is not None:
        raise InfiniteWorldError("base_url goes with a model's name, not with a callable")
    return "diffusers" if task == "image" and is_pipeline(model) else "callable"


def _name_of(model: Any, name: str | None) -> str:
    if isinstance(model, str):
        if name is not None:
            raise InfiniteWorldError(f"name is for a callable, and this model has one: {model}")
        return model
    own = model.name_or_path if is_pipeline(model) else getattr(model, "__name__", None)
    return str(name or own or type(model).__name__)


def _concurrency(asked: int | None, through: str) -> int:
    if asked is None:
        return CONCURRENCY if through == "endpoint" else 1
    if through == "diffusers" and asked != 1:
        raise InfiniteWorldError("a pipeline draws one image at a time, so concurrency must be 1")
    return checks.whole("concurrency", asked, 1, MOST_CONCURRENCY)


def _connect(model: Any, plan: Plan, base_url: str | None, device: str | None, retries: int, timeout: float) -> Ask:
    if plan.through == "diffusers":
        return Pipeline(model, plan.sampling, device).image
    from .models.endpoints import Endpoint  # the client takes a second to import

    if not timeout > 0:
        raise InfiniteWorldError(f"timeout must be above 0 seconds, not {timeout}")
    reached = (
        Endpoint(model, base_url, plan.sampling, retries, timeout)
        if plan.through == "endpoint"
        else Function(model, plan.sampling)
    )
    return reached.image if plan.task == "image" else reached.chat
