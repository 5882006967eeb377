"""Inspect runs the benchmark with one sample for each track, whose solver climbs the same ladder as `bench`."""

from collections.abc import Sequence
from typing import Any

import inspect_ai
from inspect_ai import dataset, model, scorer, solver, util

from ..models.exchange import data_url
from .judging import CUT_OFF, Verdict, judge
from .ladder import Climb
from .results import ceiling_text, value_of
from .suite import SUITE, Problem, digest, tracks_of


def bench_task(task: str, tracks: str | Sequence[str] | None, prompt_seed: int) -> Any:
    """Make the task. A request that fails is an error of its sample, and never a failed problem."""
    chosen = tracks_of(task, tracks)
    if task == "image":
        raise ValueError("Inspect's models write text, so task must be svg or questions")
    samples = [dataset.Sample(track, id=track, metadata={"track": track}) for track in chosen]
    facts = {"suite": SUITE, "digest": digest(), "prompt_seed": prompt_seed}
    return inspect_ai.Task(samples, solver=ladder(task, prompt_seed), scorer=ceiling(), version=SUITE, metadata=facts)


@solver.solver  # type: ignore[untyped-decorator]
def ladder(task: str, prompt_seed: int) -> Any:
    """Climb the sample's track, and keep its entry of `bench.json` in the sample's metadata."""

    async def solve(state: Any, generate: Any) -> Any:
        climb = Climb(task, state.metadata["track"], prompt_seed)
        while problems := climb.next_problems():
            climb.rungs.append(dict(zip(problems, await util.collect(*map(_attempt, problems)), strict=True)))
        state.metadata["result"] = climb.result()
        return state

    return solve


@scorer.scorer(metrics=[scorer.grouped(scorer.mean(), "track", all=False)])  # type: ignore[untyped-decorator]
def ceiling() -> Any:
    """Score a track by its ceiling, or 0 if that is below 3."""

    async def grade(state: Any, target: Any) -> Any:
        result = state.metadata["result"]
        return scorer.Score(value=value_of(result), answer=ceiling_text(result), metadata=result)

    return grade


async def _attempt(problem: Problem) -> Verdict:
    shown = [model.ContentImage(image=data_url(problem.image()))] if problem.task == "questions" else []
    message = model.ChatMessageUser(content=[*shown, model.ContentText(text=problem.prompt)])
    output = await model.get_model().generate([message])
    if output.choices and output.stop_reason in ("max_tokens", "model_length"):
        return Verdict(CUT_OFF)
    return judge(problem, output.completion)
