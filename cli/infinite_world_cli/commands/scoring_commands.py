"""These commands read and score images, and compare their reports."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError

from .options import Method, Tolerance, Workers, tolerances_of


def read(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Image or SVG files.")],
    as_json: Annotated[bool, Option("--json", help="One JSON object a line, with the geometry.")] = False,
    method: Method = "robust",
    tolerance: Tolerance = None,
    overlay: Annotated[
        Path | None, Option(metavar="OUT.png", help="Draw the reading over one image, to this file.")
    ] = None,
) -> None:
    """Print what the evaluator sees in each image, what it sets aside, and any doubt."""
    from infinite_world_evaluator.reading.methods import Reader

    from .readings import describe, save_overlay

    if overlay is not None and len(images) > 1:
        raise InfiniteWorldError(f"--overlay draws one image, and {len(images)} were given")
    reader, failed = Reader.of(method, tolerances_of(tolerance)), False
    for path in images:
        try:
            reading = reader(path)
        except ImageError as error:
            echo(f"Error: {error}", err=True)
            failed = True
            continue
        echo(
            json.dumps({"file": str(path), **dataclasses.asdict(reading)})
            if as_json
            else f"{path}: {describe(reading)}"
        )
        if overlay is not None:
            save_overlay(path, reading, overlay)
            echo(f"Wrote {overlay}.", err=as_json)
    raise Exit(int(failed))


def score(
    images: Annotated[
        str,
        Argument(
            metavar="IMAGES",
            help="A folder, zip, Parquet file or Hub dataset; or a JSON or CSV table of SVG replies or answers, by id.",
        ),
    ],
    prompts: Annotated[Path | None, Option(help="JSON Lines or CSV. Not needed if IMAGES has captions.")] = None,
    out: Annotated[Path, Option(help="The report's folder.")] = Path("report"),
    review: Annotated[
        Path | None, Option(help="A review sheet with your verdicts on exceptions and doubtful images.")
    ] = None,
    world: Annotated[str | None, Option(help="The world trained on.", show_default="found from the prompts")] = None,
    config: Annotated[str | None, Option(help="The config, if IMAGES is a dataset with several.")] = None,
    split: Annotated[str | None, Option(help="The split, likewise.")] = None,
    naming: Annotated[
        str | None,
        Option(
            help="Where a name holds the id: file (ID.png, ID_2.png), folder (ID/2.png), file-start (always ID_2.png), "
            "file-end (seed7_ID.png) or outer-folder (ID/samples/2.png).",
            show_default="file or folder, whichever fits",
        ),
    ] = None,
    method: Method = "robust",
    tolerance: Tolerance = None,
    workers: Workers = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read the images on this Dask cluster.")] = None,
) -> None:
    """Score images against their prompts, or answers against their questions, and write a report."""
    from infinite_world_harness.reporting import report

    from .printing import print_report

    made = report(
        images,
        prompts,
        out,
        world=world,
        review=review,
        config=config,
        split=split,
        naming=naming,
        method=method,
        tolerances=tolerances_of(tolerance),
        workers=workers,
        scheduler=scheduler,
    )
    print_report(made)


def compare(
    reports: Annotated[list[Path], Argument(metavar="REPORT...", help="Folders that `score`, `run` or `bench` wrote.")],
    table: Annotated[
        Path | None, Option(help="Write a row for each model to this .tex, .md or .csv file (for `bench`, also .html).")
    ] = None,
    plot: Annotated[
        Path | None,
        Option(help="Plot ZSI by epoch, from paths like seed0/epoch3, to this file; with --table, by count."),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not our table or plot.")] = False,
) -> None:
    """Compare reports with the first one prompt by prompt, write a table of models, or plot a run's checkpoints."""
    from infinite_world_harness.comparing import compare

    from .printing import print_comparison

    print_comparison(compare(reports, table=table, plot=plot, overwrite=overwrite))
