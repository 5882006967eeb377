"""These routes serve the first screen, which reads one picture and scores it against a caption."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

import infinite_world
from infinite_world import InfiniteWorldError, Reading

from .payloads import data_url, in_words
from .uploads import MOST_UPLOAD_MB, check_length

MOST_CAPTION = 2000  # characters
PICTURE_SIDE = 576  # pixels

router = APIRouter()


@router.post("/picture")
async def read_picture(request: Request) -> dict[str, Any]:
    """Read the request's body, which is an image file or text that holds SVG. It is never taken for a path."""
    check_length(request, MOST_UPLOAD_MB)
    return await run_in_threadpool(_described, await request.body())


@router.post("/picture/score")
def score_picture(reading: Reading, caption: Annotated[str, Body(max_length=MOST_CAPTION)]) -> dict[str, Any]:
    """Score a reading that `read_picture` gave, so that a new caption needs no second upload."""
    try:
        (graded,) = infinite_world.score([reading], [caption]).grades
    except InfiniteWorldError as error:
        cause = str(error).removeprefix("target 0: ").partition(", or give the fields")[0]  # this screen has none
        raise InfiniteWorldError(cause) from None
    return {"score": graded.score, "reason": graded.reason, "target": asdict(graded.target)}


def _described(content: bytes) -> dict[str, Any]:
    reading = infinite_world.read(content)
    pictures = {
        "plain": data_url(infinite_world.overlay(content, Reading(), PICTURE_SIDE)),
        "overlay": data_url(infinite_world.overlay(content, reading, PICTURE_SIDE)),
    }
    return in_words(reading) | pictures | {"reading": asdict(reading) | {"measurements": {}}}
