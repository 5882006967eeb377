"""These routes serve the benchmark's screen: leaderboards, curves, and the attempts behind each point.

A result is named by a key. That of a folder given on the command line is its place there. That of an uploaded one is
random. No key is ever a path.
"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from infinite_world import InfiniteWorldError
from infinite_world_harness.bench import judging
from infinite_world_harness.bench.ceilings import pass_rate
from infinite_world_harness.bench.leaderboard import Leaderboard
from infinite_world_harness.bench.results import SUMMARY, Bench, ceiling_text
from infinite_world_harness.bench.suite import rung_problems

from .expiring import ExpiringStore
from .payloads import png_of
from .uploads import Upload, for_the_screen, form_of, unpack, uploads_in

MOST_REPLY_SHOWN = 20_000  # characters


class _Folder(NamedTuple):
    """This is a bench folder. An uploaded one lies in `scratch`, which is deleted once nothing refers to it."""

    path: Path
    scratch: tempfile.TemporaryDirectory[str] | None = None

    @contextmanager
    def opened(self) -> Iterator[Bench]:
        """Open the result as it is now, since a run may still be adding to it. Errors hide the scratch folder."""
        try:
            yield Bench.load(self.path)
        except (InfiniteWorldError, FileNotFoundError) as error:
            cause = f"{error.filename} is missing" if isinstance(error, FileNotFoundError) else str(error)
            raise InfiniteWorldError(
                for_the_screen(cause, Path(self.scratch.name)) if self.scratch else cause
            ) from None


def bench_router(folders: Sequence[Path]) -> APIRouter:
    """Make the routes for these bench folders, which every visitor sees, and for those that visitors upload."""
    router = APIRouter(prefix="/bench")
    served = {str(place): _Folder(path) for place, path in enumerate(folders)}
    uploaded = ExpiringStore[_Folder]("the server no longer has an uploaded folder; open it again")

    def folder_of(key: str) -> _Folder:
        return served.get(key) or uploaded.find(key)

    @router.post("")
    async def upload(request: Request) -> list[str]:
        async with form_of(request) as form:
            return list(map(uploaded.add, await run_in_threadpool(_folders_in, uploads_in(form, "files"))))

    @router.get("")
    def boards(upload: Annotated[list[str], Query(default_factory=list)]) -> dict[str, Any]:
        by_task: dict[str, dict[Path, str]] = {}
        failures = {}
        for key in (*served, *upload):
            try:
                with folder_of(key).opened() as result:
                    by_task.setdefault(result.task, {})[result.folder] = key
            except InfiniteWorldError as error:
                failures[key] = str(error)
        return {"boards": [_board(task, keys) for task, keys in by_task.items()], "failures": failures}

    @router.get("/{key}/{track}/{rung}")
    def attempts(folder: Annotated[_Folder, Depends(folder_of)], track: str, rung: int) -> list[dict[str, Any]]:
        with folder.opened() as result:
            found = result.attempts(track, rung)
            problems = rung_problems(result.task, track, rung, result.summary["prompt_seed"])
        return [
            {"number": problems.index(it.problem), "level": it.problem.level, "prompt": it.problem.prompt}
            | {"outcome": it.outcome, "reason": it.reason}
            | {"reply": _shortened(it.reply) if isinstance(it.reply, str) else None}
            for it in found
        ]

    @router.get("/{key}/{track}/{rung}/{number}")
    def picture(
        folder: Annotated[_Folder, Depends(folder_of)],
        track: str,
        rung: int,
        number: int,
        side: Annotated[int, Query(ge=64, le=1024)],
        overlay: bool,
    ) -> Response:
        with folder.opened() as result:
            found = {it.problem: it.reply for it in result.attempts(track, rung)}
            problem = dict(enumerate(rung_problems(result.task, track, rung, result.summary["prompt_seed"]))).get(
                number
            )
        if problem and problem in found:
            verdict = judging.judge(problem, found[problem]) if overlay else None
            if shown := judging.picture(problem, found[problem], side, verdict):
                return Response(png_of(shown), media_type="image/png")
        raise InfiniteWorldError("this attempt has no picture")

    return router


def _shortened(reply: str) -> str:
    return reply if len(reply) <= MOST_REPLY_SHOWN else reply[:MOST_REPLY_SHOWN] + "… (the rest is in replies.jsonl)"


def _folders_in(uploads: Sequence[Upload]) -> list[_Folder]:
    scratch = tempfile.TemporaryDirectory(prefix="infinite-world-bench-")
    unpack(uploads, root := Path(scratch.name, "files"))
    if not (folders := [_Folder(path.parent, scratch) for path in sorted(root.rglob(SUMMARY))]):
        raise InfiniteWorldError(f"there is no {SUMMARY} here; open a folder that `bench` wrote, or a zip of it")
    for folder in folders:
        with folder.opened():
            pass  # so that a folder which cannot be used is refused now
    return folders


def _board(task: str, keys: dict[Path, str]) -> dict[str, Any]:
    board = Leaderboard(keys)
    rows = [
        {"key": keys[result.folder], "name": name, "seed": result.summary["prompt_seed"], "cells": cells}
        | {"notes": [*result.cautions(), result.setting()]}
        | {"tracks": {track: _curve(each) for track, each in result.tracks.items()}}
        for (name, result, _), cells in zip(board.entrants, board.cells(), strict=True)
    ]
    return {"task": task, "header": board.header, "rows": rows, "legend": board.legend, "warnings": board.warnings}


def _curve(track: Any) -> dict[str, Any]:
    """Give a track's rungs, and its fitted curve as pairs of a level and a pass rate."""
    fitted = []
    if track["curve"] and track["rungs"]:
        levels = np.geomspace(track["rungs"][0]["band"][0], track["rungs"][-1]["band"][1], 80)
        fitted = np.nan_to_num(np.column_stack([levels, pass_rate(levels, **track["curve"])])).round(3).tolist()
    return {"ceiling": ceiling_text(track), "rungs": track["rungs"], "fitted": fitted}
