"""Inspect finds these tasks through its entry point, as `infinite_world/svg`, `/questions` and `/bench`.

They send what `run` sends, and grade as it does. Inspect imports this module at every start, so the rest of the project
is imported only when a task is made.
"""

import sys
from collections.abc import Callable
from typing import Any

import inspect_ai
from inspect_ai import dataset, model, scorer, solver


def _under_public_name(register: Callable[..., Any], **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Register a function as `infinite_world/NAME`, however the project was installed.

    Inspect puts the name of the function's package in front, if that is an imported one in `site-packages`. Ours is
    internal, so the function is given a module that is never imported, and Inspect keeps the name as it is.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        function.__module__ = "infinite_world.inspect"
        return register(name=f"infinite_world/{function.__name__}", **options)(function)

    return decorate


def _metrics() -> list[Any]:
    return [scorer.mean(), scorer.stderr(), scorer.grouped(scorer.mean(), "split", all=False)]


def _reply(state: Any) -> str:
    """Return the model's text. If it never leaves reasoning that the prompt opened, it begins with an opening mark."""
    from infinite_world_evaluator.support.replies import THINK, ends_in_reasoning

    output = state.output
    if not output.choices or any(getattr(part, "type", None) == "reasoning" for part in output.message.content):
        return str(output.completion)  # Inspect has moved the reasoning out of it
    is_cut_off = output.stop_reason in ("max_tokens", "model_length")
    return f"{THINK if ends_in_reasoning(output.completion, state.input_text, is_cut_off) else ''}{output.completion}"


def _as_typed(template: Any) -> str | None:
    """Undo what Inspect does to `-T template=...`, which it parses as YAML and splits at its commas.

    That loses whatever follows ` #`, and makes a mapping of text with a colon. So the text is taken from the command
    line, if that is where it came from, and if it was not quoted for YAML.
    """
    import yaml

    from infinite_world_evaluator.support.errors import InfiniteWorldError

    if isinstance(template, list) and all(isinstance(part, str) for part in template):
        template = ",".join(template)
    for argument in reversed(sys.argv):
        name, _, typed = argument.removeprefix("-T").partition("=")
        if name == "template" and yaml.safe_load(typed) == template:
            return template if isinstance(template, str) and typed.startswith(("'", '"')) else typed
    if not isinstance(template, str | None):
        raise InfiniteWorldError(f"the template was read as YAML, and became {template!r}; put it in double quotes")
    return template


@_under_public_name(scorer.scorer, metrics=_metrics())
def zsi() -> Any:
    """Score the SVG in a reply from 0 to 100. A reply with none that can be drawn scores 0."""
    from infinite_world_evaluator.scoring.metric import score

    async def grade(state: Any, target: Any) -> Any:
        # The line break keeps a reply from naming a file.
        (graded,) = score([f"{_reply(state)}\n"], [state.metadata], strict=False).grades
        return scorer.Score(value=graded.score, answer=str(graded.reading), explanation=graded.reason)

    return grade


@_under_public_name(scorer.scorer, metrics=_metrics())
def right_answer() -> Any:
    """Score 1 if a reply's final claim is the true answer, and otherwise 0."""
    from infinite_world_evaluator.scoring.answer_grading import grade_answer

    async def grade(state: Any, target: Any) -> Any:
        graded = grade_answer(_reply(state), state.metadata)
        return scorer.Score(value=float(graded.right), answer=graded.parsed)

    return grade


@_under_public_name(inspect_ai.task)
def svg(
    world: str = "3-9",
    splits: str | list[str] | None = None,
    per_class: int | None = None,
    prompt_seed: int = 0,
    template: str | None = None,
) -> Any:
    """Ask for SVG that shows each caption. The arguments are those of `infinite_world.run`."""
    return _task("svg", zsi(), template, world=world, splits=splits, per_class=per_class, prompt_seed=prompt_seed)


@_under_public_name(inspect_ai.task)
def questions(
    world: str = "3-9",
    splits: str | list[str] | None = None,
    per_class: int | None = None,
    prompt_seed: int = 0,
    template: str | None = None,
    size: int | None = None,
) -> Any:
    """Ask a question about each image. The arguments are those of `infinite_world.run`."""
    chosen = {"world": world, "splits": splits, "per_class": per_class, "prompt_seed": prompt_seed, "size": size}
    return _task("questions", right_answer(), template, **chosen)


@_under_public_name(inspect_ai.task)
def bench(task: str = "svg", tracks: str | list[str] | None = None, prompt_seed: int = 0) -> Any:
    """Find the count at which the model stops, on each track. The arguments are those of `infinite_world.bench`."""
    from .bench.inspecting import bench_task

    return bench_task(task, tracks, prompt_seed)


def _task(task: str, grader: Any, template: Any, **chosen: Any) -> Any:
    from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
    from infinite_world_evaluator.scoring.answer_grading import kind_and_truth

    from .analysis.splits import split_in_id
    from .models.exchange import data_url
    from .models.plans import Selection, fill, template_for

    wording, samples = template_for(task, _as_typed(template)), []
    for row, draw in Selection.of(task, **chosen).rows():
        text = fill(wording, row)
        content = [model.ContentImage(image=data_url(draw())), model.ContentText(text=text)] if "kind" in row else text
        samples.append(
            dataset.Sample(
                id=row["id"],
                input=[model.ChatMessageUser(content=content)],
                target=kind_and_truth(row)[1] if task == "questions" else row["caption"],
                metadata={**row, "split": split_in_id(row["id"])},
            )
        )
    return inspect_ai.Task(samples, solver=solver.generate(), scorer=grader, version=METRIC_VERSION)
