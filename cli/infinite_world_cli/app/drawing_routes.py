"""These routes serve the drawing test. A browser proves whose sitting it is by the secret in a header.

Storing a drawing and reading it are separate requests, so that a slow reading cannot hold up a confirmation.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Query, Response
from pydantic import AwareDatetime

import infinite_world
from infinite_world import Sitting

from .payloads import data_url, in_words

THUMBNAIL = 256  # pixels


@dataclass
class Confirmation:
    """A confirmation is a drawing's strokes, with the times at which its task was shown and it was confirmed."""

    strokes: list[tuple[Literal["freehand", "corners"], list[tuple[float, float]]]]
    shown_at: AwareDatetime
    confirmed_at: AwareDatetime


def drawing_router(folder: Path, allows_feedback: bool) -> APIRouter:
    """Make the routes for sittings that are kept in `folder`."""
    router = APIRouter(prefix="/drawing")

    def sitting_of(x_secret: Annotated[str, Header()], shuffled: bool = False, feedback: bool = True) -> Sitting:
        return Sitting(folder, x_secret, shuffled=shuffled, feedback=feedback and allows_feedback)

    @router.get("/terms")
    def terms() -> dict[str, Any]:
        place = {"folder": folder.resolve().name, "is_space": "SPACE_ID" in os.environ}
        return {"tasks": Sitting.TASKS, "allows_feedback": allows_feedback, **place}

    @router.post("/open")
    def resume(sitting: Annotated[Sitting, Depends(sitting_of)]) -> dict[str, Any]:
        return _state(sitting)

    @router.put("/tasks/{task}")
    def confirm(sitting: Annotated[Sitting, Depends(sitting_of)], task: str, drawn: Confirmation) -> dict[str, Any]:
        counts = sitting.confirm(task, drawn.strokes, drawn.shown_at, drawn.confirmed_at)
        return _state(sitting) | {"counts": counts}

    @router.post("/tasks/{task}/skip")
    def skip(sitting: Annotated[Sitting, Depends(sitting_of)], task: str) -> dict[str, Any]:
        sitting.skip(task)
        return _state(sitting)

    @router.post("/end")
    def end(sitting: Annotated[Sitting, Depends(sitting_of)]) -> dict[str, Any]:
        sitting.end()
        return _state(sitting)

    @router.post("/results")
    def results(
        sitting: Annotated[Sitting, Depends(sitting_of)], start: Annotated[int, Query(ge=0)] = 0
    ) -> dict[str, Any] | None:
        if (result := sitting.result()) is None:
            return None
        verdicts = [
            {"task": drawing.task, "score": graded.score, "reason": graded.reason, **in_words(graded.reading)}
            | {"overlay": data_url(infinite_world.overlay(drawing.png, graded.reading, THUMBNAIL))}
            for drawing, graded in zip(sitting.drawings[start:], result.grades[start:], strict=True)
        ]
        return {"zsi": result.zsi, "verdicts": verdicts}

    @router.post("/zip")
    def download(sitting: Annotated[Sitting, Depends(sitting_of)]) -> Response:
        return Response(sitting.path.read_bytes(), media_type="application/zip")

    return router


def _state(sitting: Sitting) -> dict[str, Any]:
    return {
        "participant": sitting.participant,
        "task": sitting.task,
        "done": [each.task for each in sitting.drawings],
        "withholds_feedback": sitting.withholds_feedback,
    }
