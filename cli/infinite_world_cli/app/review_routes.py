"""These routes serve the review screen. They give out no caption, and nothing that the evaluator read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from infinite_world import ReviewSession

from .payloads import png_of


@dataclass
class Judgement:
    """A judgement is a verdict on the image with this key. One without a figure withdraws the verdict."""

    image: str
    figure: str | None = None
    count: int | None = None
    color: str | None = None


def review_router(session_of: Callable[..., ReviewSession]) -> APIRouter:
    """Make the routes for the session that the dependency `session_of` finds."""
    router = APIRouter(prefix="/review")

    @router.get("")
    def state(session: Annotated[ReviewSession, Depends(session_of)]) -> dict[str, Any]:
        first, reviewed = session.scores()
        verdicts = {
            key: {"figure": seen.figure, "count": seen.count, "color": seen.color} if seen else {"figure": "none"}
            for key, seen in session.verdicts().items()
        }
        return {
            "report": session.folder.resolve().name,
            "images": session.images(),
            "figures": session.FIGURES,
            "colors": session.COLORS,
            "verdicts": verdicts,
            "first": first.zsi,
            "reviewed": reviewed and reviewed.zsi,
        }

    @router.get("/picture")
    def picture(session: Annotated[ReviewSession, Depends(session_of)], image: str) -> Response:
        return Response(png_of(session.picture(image)), media_type="image/png")

    @router.put("")
    def judge(session: Annotated[ReviewSession, Depends(session_of)], given: Judgement) -> dict[str, Any]:
        session.judge(given.image, given.figure, given.count, given.color)
        return state(session)

    return router
