"""The app and the review screen are put together here, and served."""

import os
import threading
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import gradio as gr
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Mount, Route

import infinite_world
from infinite_world import InfiniteWorldError, ReviewSession

from . import picture_routes, world_routes
from .drawing_routes import drawing_router
from .released_routes import released_blocks
from .review_routes import review_router
from .run_routes import run_router
from .uploads import MOST_UPLOAD_MB

STATIC = Path(__file__).with_name("static")
# The report's frame inherits this policy, and needs its inline styles.
_POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'"


def launch(
    host: str | None = "127.0.0.1",
    port: int | None = None,
    drawings: str | os.PathLike[str] = "drawings",
    feedback: bool = True,
) -> None:
    """Serve the app until it is stopped. With no port, it takes the first free one from 7860.

    `drawings` is the folder for the drawing test. Without `feedback`, no participant sees a score before the end.
    """
    threading.Thread(target=_warm_up, daemon=True).start()
    routers = (picture_routes.router, world_routes.router, run_router(), drawing_router(Path(drawings), feedback))
    _serve(released_blocks(), "index.html", routers, host, port)


def launch_review(session: ReviewSession, port: int | None = None) -> None:
    """Serve the review screen for one report on 127.0.0.1, until it is stopped."""
    with gr.Blocks(analytics_enabled=False) as blocks:
        pass  # Gradio launches only blocks that have been opened and closed
    _serve(blocks, "review.html", [review_router(lambda: session)], "127.0.0.1", port)


def make_api(routers: Sequence[APIRouter]) -> FastAPI:
    """Gather the routes and the static files. A mistake that the user can mend is answered with its cause."""
    api = FastAPI(openapi_url=None)
    for router in routers:
        api.include_router(router)
    api.mount("/static", StaticFiles(directory=STATIC))

    @api.middleware("http")
    async def forbid_stale_copies(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await answer(request)
        response.headers["Cache-Control"] = "private, no-cache"
        return response

    @api.exception_handler(InfiniteWorldError)
    def refuse(request: Request, error: InfiniteWorldError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    @api.exception_handler(RequestValidationError)
    def refuse_field(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{str(first['loc'][-1]).replace('_', ' ')}: {first['msg'].lower()}"}, 400)

    @api.exception_handler(OSError)
    def blame_disk(request: Request, error: OSError) -> JSONResponse:
        return JSONResponse({"detail": f"the server cannot use its disk: {error.strerror or error}"}, 503)

    return api


def _serve(blocks: gr.Blocks, page: str, routers: Sequence[APIRouter], host: str | None, port: int | None) -> None:
    """Launch Gradio with our routes in front of its own, so that our page takes the place of its page."""

    def home(request: Request) -> HTMLResponse:
        return HTMLResponse((STATIC / page).read_bytes(), headers={"Content-Security-Policy": _POLICY})

    try:
        blocks.launch(
            server_name=host,
            server_port=port,
            share=False,
            ssr_mode=False,
            max_file_size=f"{MOST_UPLOAD_MB}mb",
            app_kwargs={"routes": [Route("/", home), Mount("/app", make_api(routers))]},
        )
    except OSError as error:  # Gradio's own message advises arguments that our users do not have
        place = f"{host}, port {port}" if port else host
        raise InfiniteWorldError(f"cannot listen on {place}: it is in use, or is not this machine's") from error


def _warm_up() -> None:
    """Load or compile the evaluator while the first visitor is still looking at the page."""
    infinite_world.read(infinite_world.sample()["image"])
