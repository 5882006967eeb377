"""These commands serve screens to a browser."""

import importlib.util
import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from infinite_world_evaluator.support.errors import InfiniteWorldError

Port = Annotated[int | None, Option(min=1, max=65535, show_default="the first free from 7860")]


def app(
    port: Port = None,
    host: Annotated[str, Option(help="The address to listen on; 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    drawings: Annotated[Path, Option(help="The folder for the drawing test, with a zip a person.")] = Path("drawings"),
    feedback: Annotated[bool, Option(help="Let participants see scores before their test is over.")] = True,
) -> None:
    """Serve the web app: try a picture, browse the worlds, score a model, or take the drawing test."""
    if drawings.exists() and not drawings.is_dir():
        raise InfiniteWorldError(f"{drawings} is not a folder; choose another --drawings")
    _check_gradio()
    from ..app import launch

    echo(f"Drawings are kept in {drawings.resolve()} until you delete them.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl-C, which deletes visitors' reports
    launch(host, port, drawings, feedback)


def review(
    report: Annotated[Path, Argument(metavar="REPORT", help="A folder that `score` wrote.")], port: Port = None
) -> None:
    """Review a report's exceptions and doubtful images on screen. Each verdict is saved in its review.csv."""
    from infinite_world_harness.people.reviewing import ReviewSession

    session = ReviewSession(report)
    if not session.images():
        echo(f"{session.folder} has no exception or doubtful image to review.")
        return
    _check_gradio()
    from ..app import launch_review

    sheet = session.folder / "review.csv"
    echo(f"Verdicts are saved in {sheet} as you give them. Stop with Ctrl-C.")
    echo(f"To put them in the report's summary and page, run `score` again with --review {sheet}.")
    launch_review(session, port)


def _check_gradio() -> None:
    if importlib.util.find_spec("gradio") is None:
        raise InfiniteWorldError('the app needs Gradio: in the project\'s folder, pip install ".[app]"')
