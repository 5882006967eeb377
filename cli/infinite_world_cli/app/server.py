"""The app and the review screen are put together here, and served."""

import contextlib
import signal
import socket
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from infinite_world import InfiniteWorldError, ReviewSession
from infinite_world_harness.people.studies import OtherStudyError, Study

from . import picture_routes, problem_routes, world_routes
from .bench_routes import bench_router
from .drawing_routes import drawing_router
from .review_routes import review_router
from .run_routes import run_router

STATIC = Path(__file__).with_name("static")
PORTS = range(7860, 7960)
_HEADERS = {
    "Cache-Control": "private, no-cache",
    # The report's frame inherits this policy, and needs its inline styles.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'",
}


def main_app(study: Study, bench_folders: Sequence[Path] = ()) -> FastAPI:
    """Make the app. A study without feedback gets the drawing test alone, since the other screens read pictures."""
    routers = [drawing_router(study)]
    if study.gives_feedback:
        routers += [picture_routes.router, problem_routes.router, world_routes.router]
        routers += [run_router(), bench_router(bench_folders)]
    return _app_of("index.html", routers)


def review_app(session: ReviewSession) -> FastAPI:
    """Make the app that holds the review screen for one report."""
    return _app_of("review.html", [review_router(lambda: session)])


def serve(app: FastAPI, host: str, port: int | None) -> None:
    """Print the address, and serve until stopped. With no port, it takes the first free one of `PORTS`."""
    with _listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        name = f"[{host}]" if ":" in host else host
        print(f"Open http://{name}:{listener.getsockname()[1]}/ in a browser. Stop with Ctrl-C.", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl-C, so that the caller tidies up
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    for number in PORTS if port is None else [port]:
        with contextlib.suppress(OSError):
            return socket.create_server((host, number), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    place = host if port is None else f"{host}, port {port}"
    raise InfiniteWorldError(f"cannot listen on {place}: it is in use, or is not this machine's")


def _app_of(page: str, routers: Sequence[APIRouter]) -> FastAPI:
    """Gather a page, its routes and the static files. A mistake that the user can mend is answered with its cause."""
    app = FastAPI(openapi_url=None)
    app.add_api_route("/", lambda: FileResponse(STATIC / page), methods=["GET", "HEAD"])
    app.mount("/app/static", StaticFiles(directory=STATIC))
    for router in routers:
        app.include_router(router, prefix="/app")

    @app.middleware("http")
    async def add_headers(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    @app.exception_handler(InfiniteWorldError)
    def refuse(request: Request, error: InfiniteWorldError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409 if isinstance(error, OtherStudyError) else 400)

    @app.exception_handler(RequestValidationError)
    def refuse_field(request: Request, error: RequestValidationError) -> JSONResponse:
        field = str(error.errors()[0]["loc"][:2][-1]).replace("_", " ")
        return JSONResponse({"detail": f"the value given for “{field}” cannot be used"}, 400)

    @app.exception_handler(OSError)
    def blame_disk(request: Request, error: OSError) -> JSONResponse:
        return JSONResponse({"detail": f"the server cannot use its disk: {error.strerror or error}"}, 503)

    return app
