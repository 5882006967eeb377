"""These routes give the first screen the benchmark's problems, and judge a reply to one."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool

from infinite_world import InfiniteWorldError
from infinite_world_harness.bench import judging, suite
from infinite_world_harness.bench.suite import Problem
from infinite_world_harness.bench.tracks import PROMPTS, TRACKS

from .payloads import data_url, in_words
from .uploads import MOST_UPLOAD_MB, check_length

PICTURE_SIDE = 768  # pixels

router = APIRouter(prefix="/suite")


def problem_at(task: str, track: str, rung: int, number: int, seed: int) -> Problem:
    """Return a problem of the suite. Its rung and its number within that both count from 0."""
    suite.tracks_of(task, [track])  # refuses an unknown task or track
    if not (0 <= rung < suite.top_rung(task, track) and 0 <= number < suite.PER_RUNG):
        raise InfiniteWorldError(f"the suite {suite.SUITE} has no such problem")
    return suite.rung_problems(task, track, rung, seed)[number]


@router.get("")
def describe() -> dict[str, Any]:
    """List each task's tracks, each with what it asks for and the bands of its rungs."""
    tasks = {
        task: {
            track: {"summary": TRACKS[track].summary, "bands": suite.RUNGS[: suite.top_rung(task, track)]}
            for track in suite.tracks_of(task)
        }
        for task in PROMPTS
    }
    return {"name": suite.SUITE, "per_rung": suite.PER_RUNG, "tasks": tasks}


@router.get("/problem")
def show_problem(problem: Annotated[Problem, Depends(problem_at)]) -> dict[str, Any]:
    """Give a problem's prompt and a reply that solves it. A question has its picture, at the size that a model gets."""
    if problem.task == "questions":
        return problem.row() | {"solution": str(problem.level), "image": data_url(problem.image(), most_side=None)}
    return problem.row() | {"solution": problem.witness}


@router.post("/verdict")
async def judge_reply(problem: Annotated[Problem, Depends(problem_at)], request: Request) -> dict[str, Any]:
    """Judge the request's body, which is an image for the task `image`, and otherwise text."""
    check_length(request, MOST_UPLOAD_MB)
    content = await request.body()
    try:
        reply = content if problem.task == "image" else content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InfiniteWorldError("this problem takes text in UTF-8; for a picture, choose the task “image”") from None
    return await run_in_threadpool(_judged, problem, reply)


def _judged(problem: Problem, reply: str | bytes) -> dict[str, Any]:
    verdict = judging.judge(problem, reply)
    found: dict[str, Any] = {"passed": verdict.passed, "outcome": verdict.outcome, "reason": verdict.reason}
    if verdict.reading is None:
        return found
    for name, marks in (("plain", None), ("overlay", verdict)):
        picture = judging.picture(problem, reply, PICTURE_SIDE, marks)
        found[name] = picture and data_url(picture)
    return found | in_words(verdict.reading)
