"""This command puts a world's prompts to a model, and writes the report of its replies."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from infinite_world_harness.models.settings import RunSettings

from .options import Model, Task, with_options


@with_options(RunSettings)
def run(
    model: Model,
    task: Task,
    out: Annotated[Path, Option(help="The folder for the prompts, the replies and the report.")] = Path("run"),
    **settings: Any,
) -> None:
    """Ask a model to draw or to answer, and write the report. The same command resumes, and ends with 1 until done."""
    from infinite_world_harness.running import run

    from .printing import print_report

    print_report(made := run(model, task, out, **settings))
    raise Exit(int(not made.complete))
