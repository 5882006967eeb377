"""This is the `infinite-world` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import sys

import typer

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .commands import dataset_commands as dataset
from .commands import scoring_commands as scoring
from .commands import screen_commands as screens
from .commands.bench_commands import bench, export
from .commands.run_command import run

cli = typer.Typer(
    help="Captioned lines and polygons, a reader for them, and the Zero-Shot Intelligence score.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (dataset.build, dataset.preview, dataset.verify, dataset.publish, dataset.prompts):
    cli.command()(command)
for other in (scoring.read, run, bench, scoring.score, scoring.compare, export, screens.review, screens.app):
    cli.command()(other)


def main() -> None:
    """Run the command line. A mistake that the user can mend gets one line; a fault of ours keeps its traceback."""
    try:
        cli(prog_name="infinite-world")
    except (InfiniteWorldError, OSError) as error:
        is_about_a_file = isinstance(error, OSError) and error.filename and error.strerror
        message = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and is_about_a_file else str(error)
        )
        sys.exit(f"Error: {' '.join(message.splitlines())}")
