"""These routes serve the screen that scores a model: they start a run, follow it, and give its report."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import TypeAdapter, ValidationError
from starlette.background import BackgroundTask
from starlette.datastructures import FormData

from infinite_world import InfiniteWorldError, ReviewSession

from .expiring import KEEP_HOURS, ExpiringStore
from .review_routes import Judgement, review_router
from .upload_runs import Run
from .uploads import MOST_FILES, MOST_UNPACKED_MB, MOST_UPLOAD_MB, PROMPTS, form_of, uploads_in
from .world_routes import config_named


def run_router() -> APIRouter:
    """Make the routes, with a store of runs of their own."""
    router = APIRouter(prefix="/runs")
    runs = ExpiringStore[Run]("the server no longer has this result; score the files again")

    def finished(key: str) -> Run:
        if (run := runs.find(key)).result is None:
            raise InfiniteWorldError("this run has no report")
        return run

    def session_of(run: Annotated[Run, Depends(finished)]) -> ReviewSession:
        return ReviewSession(run.folder / "report")

    @router.get("/limits")
    def limits() -> dict[str, Any]:
        sizes = {"file_mb": MOST_UPLOAD_MB, "total_mb": MOST_UNPACKED_MB, "files": MOST_FILES}
        return sizes | {"hours": KEEP_HOURS, "prompt_suffixes": PROMPTS}

    @router.post("")
    async def start(request: Request) -> dict[str, str]:
        async with form_of(request) as form:
            run = await run_in_threadpool(_run_of, form)
        threading.Thread(target=run.score, daemon=True).start()
        return {"key": runs.add(run)}

    @router.get("/{key}")
    def follow(run: Annotated[Run, Depends(runs.find)]) -> dict[str, Any]:
        if run.error:
            raise InfiniteWorldError(run.error)
        return {"title": run.title, "progress": run.progress, "kind": run.kind}

    @router.get("/{key}/page")
    def page(run: Annotated[Run, Depends(finished)]) -> dict[str, Any]:
        return {"page": run.page(), "kind": run.kind}

    @router.get("/{key}/report.zip")
    def download(run: Annotated[Run, Depends(finished)]) -> FileResponse:
        archive = run.archive()
        return FileResponse(archive, filename="report.zip", background=BackgroundTask(archive.unlink))

    @router.delete("/{key}")
    def discard(key: str) -> None:
        if run := runs.pop(key):
            run.discard()

    router.include_router(review_router(session_of), prefix="/{key}")
    return router


def _run_of(form: FormData) -> Run:
    prompts, world_file, verdicts = (
        next(iter(uploads_in(form, name)), None) for name in ("prompts", "world_file", "verdicts")
    )
    config, naming, title = (str(form.get(name, "")) for name in ("world", "naming", "title"))
    try:
        earlier = TypeAdapter(list[Judgement]).validate_json(verdicts.file.read()) if verdicts else []
    except ValidationError:
        raise InfiniteWorldError("this browser's earlier verdicts are damaged; clear its data for this site") from None
    world = world_file or (config_named(config) if config else None)
    return Run(title, uploads_in(form, "outputs"), prompts, world, naming or None, earlier)
