"""Inspect finds these tasks through its entry point, as `infinite_world/svg` and `infinite_world/questions`.

They send what `run` sends, and grade as it does. Inspect imports this module at every start, so the rest of the project
is imported only when a task is made.
"""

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


@_under_public_name(scorer.scorer, metrics=_metrics())
def zsi() -> Any:
    """Score the SVG in a reply from 0 to 100. A reply with none that can be drawn scores 0."""
    from infinite_world_evaluator.scoring.metric import score
    from infinite_world_evaluator.support.errors import ImageError
    from infinite_world_evaluator.svg.extraction import SVG_TAG

    async def grade(state: Any, target: Any) -> Any:
        reply = state.output.completion
        if not SVG_TAG.search(reply):  # other text might name a file
            return scorer.Score(value=0.0, explanation="the reply holds no SVG")
        try:
            (graded,) = score([reply], [state.metadata]).grades
        except ImageError as error:
            return scorer.Score(value=0.0, explanation=str(error))
        return scorer.Score(value=graded.score, answer=str(graded.reading), explanation=graded.reason)

    return grade


@_under_public_name(scorer.scorer, metrics=_metrics())
def right_answer() -> Any:
    """Score 1 if a reply's final claim is the true answer, and otherwise 0."""
    from infinite_world_evaluator.scoring.answer_grading import grade_answer

    async def grade(state: Any, target: Any) -> Any:
        graded = grade_answer(state.output.completion, state.metadata)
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


def _task(task: str, grader: Any, template: str | list[str] | None, **chosen: Any) -> Any:
    from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
    from infinite_world_evaluator.scoring.answer_grading import kind_and_truth

    from .analysis.splits import split_in_id
    from .models.exchange import data_url
    from .models.plans import Selection, fill, template_for

    # Inspect's `-T` splits a value at its commas.
    wording, samples = template_for(task, ",".join(template) if isinstance(template, list) else template), []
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
