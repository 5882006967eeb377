"""These routes serve the screen that scores a model: they start a run, follow it, and give its report."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.datastructures import FormData, UploadFile

from infinite_world import InfiniteWorldError, Report, ReviewSession

from .review_routes import review_router
from .upload_runs import KEEP_HOURS, Run, Runs
from .uploads import MOST_FILES, MOST_UNPACKED_MB, MOST_UPLOAD_MB, PROMPTS, Upload, check_length
from .world_routes import config_named


def run_router() -> APIRouter:
    """Make the routes, with a store of runs of their own."""
    router, runs = APIRouter(prefix="/runs"), Runs()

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
        check_length(request, MOST_UNPACKED_MB + MOST_UPLOAD_MB)
        async with request.form(max_files=MOST_FILES + 2) as form:
            return {"key": runs.start(await run_in_threadpool(_run_of, form))}

    @router.get("/{key}")
    def follow(run: Annotated[Run, Depends(runs.find)]) -> dict[str, Any]:
        if run.result is None:
            return {"progress": run.progress, "error": run.error}
        return {"page": run.page(), "kind": "images" if isinstance(run.result, Report) else "answers"}

    @router.get("/{key}/report.zip")
    def download(run: Annotated[Run, Depends(finished)]) -> FileResponse:
        archive = run.archive()
        return FileResponse(archive, filename="report.zip", background=BackgroundTask(archive.unlink))

    @router.delete("/{key}")
    def discard(key: str) -> None:
        runs.discard(key)

    router.include_router(review_router(session_of), prefix="/{key}")
    return router


def _run_of(form: FormData) -> Run:
    outputs, prompts, worlds = (
        [Upload(each.filename or "file", each.file) for each in form.getlist(name) if isinstance(each, UploadFile)]
        for name in ("outputs", "prompts", "world_file")
    )
    world = worlds[0] if worlds else config_named(str(form["world"])) if form.get("world") else None
    return Run(outputs, prompts[0] if prompts else None, world, str(form.get("naming", "")) or None)
