"""These commands find a model's ceilings, confirm them, and write the Hub's files for them."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option, echo

from infinite_world_harness.bench.settings import BenchSettings

from .options import Model, Task, with_options

MOST_LISTED = 20  # faults


@with_options(BenchSettings)
def bench(
    model: Model,
    task: Task,
    out: Annotated[Path, Option(help="The folder for the prompts, the replies and the result.")] = Path("bench"),
    track: Annotated[
        list[str] | None,
        Option(
            "--track",
            "--tracks",
            metavar="NAME (repeatable)",
            help="lines, regular, irregular or groups; for svg also turns, angles or lengths. By default all.",
        ),
    ] = None,
    **settings: Any,
) -> None:
    """Find the count at which a model stops. The same command resumes, and ends with 1 until done."""
    from infinite_world_harness.bench.benching import bench
    from infinite_world_harness.bench.results import PAGE

    from .printing import print_overview

    made = bench(model, task, out, ",".join(track) if track else None, **settings)
    print_overview(made.overview())
    echo(f"Page: {out / PAGE}")
    raise Exit(int(not made.complete))


def export(
    result: Annotated[Path | None, Argument(help="A folder that `bench` wrote. Without it, the suite.")] = None,
    dataset: Annotated[str | None, Option(metavar="USER/REPO", help="For a result: the suite's repository.")] = None,
    out: Annotated[Path, Option(help="For the suite: a new folder.")] = Path("iw-1"),
) -> None:
    """Write the benchmark as a Hub dataset with eval.yaml, or a result as .eval_results. Nothing is uploaded."""
    if (result is None) != (dataset is None):
        raise BadParameter("a result needs --dataset, and the suite takes none")
    from infinite_world_harness.bench.hub import export_result, export_suite

    echo(f"Wrote {export_result(result, dataset) if result and dataset else export_suite(out)}.")


def verify_result(folder: Path, workers: int | None) -> None:
    """Do what `verify` does for a bench folder. It ends with 1 unless the result is both confirmed and complete."""
    from infinite_world_harness.bench.benching import verify_bench
    from infinite_world_harness.bench.results import Bench

    from .printing import print_overview

    if faults := verify_bench(folder, workers):
        echo("\n".join(faults[:MOST_LISTED]))
        echo(f"{folder} is not what its replies give. Differences: {len(faults):,}.", err=True)
        raise Exit(1)
    print_overview((result := Bench.load(folder)).overview())
    echo(f"{folder} is confirmed: its problems, stopping rule, verdicts and numbers all follow from its replies.")
    raise Exit(int(not result.complete))
