"""These commands serve screens to a browser."""

import importlib.util
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from infinite_world_evaluator.support.errors import InfiniteWorldError

Port = Annotated[
    int | None, Option(min=0, max=65535, help="0 lets the system choose.", show_default="the first free from 7860")
]


def app(
    results: Annotated[list[Path] | None, Argument(metavar="[FOLDER]...", help="Folders that `bench` wrote.")] = None,
    port: Port = None,
    host: Annotated[str, Option(help="The address to listen on; 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    drawings: Annotated[Path, Option(help="The study's folder, with a zip for each participant.")] = Path("drawings"),
    feedback: Annotated[bool, Option(help="Without feedback, only the drawing test is served, with no score.")] = True,
) -> None:
    """Serve the web app: try a picture, browse the worlds, score a model, see bench results, or draw."""
    if drawings.exists() and not drawings.is_dir():
        raise InfiniteWorldError(f"{drawings} is not a folder; choose another --drawings")
    if results and not feedback:
        raise InfiniteWorldError("--no-feedback serves only the drawing test, so it takes no bench folders")
    _check_extra()
    from infinite_world_harness.bench.results import Bench
    from infinite_world_harness.people.studies import Study

    from ..app import server

    folders = [Bench.load(folder).folder for folder in results or ()]
    served = server.main_app(Study(drawings, feedback, space=os.environ.get("SPACE_ID")), folders)
    echo(f"Drawings are kept in {drawings.resolve()} until you delete them.")
    server.serve(served, host, port)


def review(
    report: Annotated[Path, Argument(metavar="REPORT", help="A folder that `score` wrote.")], port: Port = None
) -> None:
    """Review a report's exceptions and doubtful images on screen. Each verdict is saved in its review.csv."""
    from infinite_world_harness.people.reviewing import ReviewSession

    session = ReviewSession(report)
    if not session.images():
        echo(f"{session.folder} has no exception or doubtful image to review.")
        return
    _check_extra()
    from ..app import server

    sheet = session.folder / "review.csv"
    echo(f"Verdicts are saved in {sheet} as you give them.")
    server.serve(server.review_app(session), "127.0.0.1", port)
    if session.update_report():
        echo("The report's summary and page hold the verdicts.")
    else:
        echo(f"To put the verdicts in the report's summary and page, run `score` again with --review {sheet}.")


def _check_extra() -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "python_multipart", "uvicorn"))):
        raise InfiniteWorldError('the app needs a web server: in the project\'s folder, pip install ".[app]"')
