"""These routes serve the drawing test. A browser names its study and proves whose sitting it is in two headers.

Every request that changes a sitting names its task, so it can be sent twice. Storing a drawing and reading it are
separate requests, so that a slow reading cannot hold up a confirmation.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Query, Response
from pydantic import AwareDatetime

import infinite_world
from infinite_world import InfiniteWorldError, Sitting
from infinite_world_harness.people.strokes import MOST_POINTS
from infinite_world_harness.people.studies import Study

from .payloads import data_url, in_words

THUMBNAIL = 256  # pixels


@dataclass
class Confirmation:
    """A confirmation is a drawing's strokes, with the times at which its task was shown and it was confirmed."""

    strokes: list[tuple[Literal["freehand", "corners"], list[tuple[float, float]]]]
    shown_at: AwareDatetime
    confirmed_at: AwareDatetime


def drawing_router(study: Study) -> APIRouter:
    """Make the routes for the sittings of one study."""
    router = APIRouter(prefix="/drawing")

    def sitting_of(
        x_secret: Annotated[str, Header()],
        x_study: Annotated[str | None, Header()] = None,
        shuffled: bool = False,
        feedback: bool = True,
    ) -> Sitting:
        return study.sitting(x_secret, x_study, shuffled=shuffled, feedback=feedback)

    def state_of(sitting: Sitting) -> dict[str, Any]:
        return {
            "participant": sitting.participant,
            "task": sitting.task,
            "done": [each.task for each in sitting.drawings],
            "withholds_feedback": sitting.withholds_feedback,
            "gives_feedback": study.gives_feedback,
        }

    @router.get("/study")
    def describe() -> dict[str, Any]:
        place = {"id": study.id, "folder": study.folder.resolve().name, "is_space": study.is_space}
        return place | {"tasks": Sitting.TASKS, "most_points": MOST_POINTS, "gives_feedback": study.gives_feedback}

    @router.post("/open")
    def resume(sitting: Annotated[Sitting, Depends(sitting_of)]) -> dict[str, Any]:
        return state_of(sitting)

    @router.put("/tasks/{task}")
    def confirm(sitting: Annotated[Sitting, Depends(sitting_of)], task: str, drawn: Confirmation) -> dict[str, Any]:
        sitting.confirm(task, drawn.strokes, drawn.shown_at, drawn.confirmed_at)
        return state_of(sitting)

    @router.post("/tasks/{task}/skip")
    def skip(sitting: Annotated[Sitting, Depends(sitting_of)], task: str) -> dict[str, Any]:
        sitting.skip(task)
        return state_of(sitting)

    @router.post("/end")
    def end(sitting: Annotated[Sitting, Depends(sitting_of)]) -> dict[str, Any]:
        sitting.end()
        return state_of(sitting)

    @router.post("/results")
    def results(
        sitting: Annotated[Sitting, Depends(sitting_of)], start: Annotated[int, Query(ge=0)] = 0
    ) -> dict[str, Any] | None:
        if not study.gives_feedback or (result := sitting.result()) is None:
            return None
        verdicts = [
            {"task": drawing.task, "score": graded.score, "reason": graded.reason, **in_words(graded.reading)}
            | {"overlay": data_url(infinite_world.overlay(drawing.png, graded.reading, THUMBNAIL))}
            for drawing, graded in zip(sitting.drawings[start:], result.grades[start:], strict=True)
        ]
        return {"zsi": result.zsi, "verdicts": verdicts}

    @router.post("/zip")
    def download(sitting: Annotated[Sitting, Depends(sitting_of)]) -> Response:
        if sitting.withholds_feedback:  # the drawings could be scored elsewhere
            raise InfiniteWorldError("the drawings can be downloaded once the test is over")
        return Response(sitting.path.read_bytes(), media_type="application/zip")

    return router
