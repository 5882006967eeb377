"""These commands make and share data."""

import io
import itertools
import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .bench_commands import verify_result
from .options import Seed, Size, Workers, WorldName, picture_format

FOLDER = Path("infinite_world")


def build(
    world: WorldName = "3-9",
    out: Annotated[
        str, Option(metavar="PATH", help="The dataset's folder, or a URL as in s3://bucket/data.")
    ] = FOLDER.name,
    seed: Seed = 0,
    size: Size = None,
    per_class: Annotated[int | None, Option(help="Train rows of each class; other splits get no more.")] = None,
    workers: Workers = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a different build of the same name.")] = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Draw the rows on this Dask cluster.")] = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Draw only part I of N, counted from 0.")] = None,
) -> None:
    """Write the dataset for load_dataset, and the metric for evaluate.load."""
    from infinite_world_generator.worlds.configs import to_world

    part = re.fullmatch(r"(\d+)/(\d+)", shard or "")
    if shard is not None and not (part and int(part[1]) < int(part[2])):
        raise InfiniteWorldError(f"--shard takes I/N with I from 0 to N-1, as in 0/8, not {shard!r}")
    chosen = to_world(world, size, per_class)

    from infinite_world_generator.storage.building import build

    parts = (int(part[1]), int(part[2])) if part else None
    built = build(chosen, out, seed=seed, workers=workers, overwrite=overwrite, scheduler=scheduler, shard=parts)
    if part:
        echo(f"Part {shard} is drawn. When all parts are, run the same command without --shard to finish the build.")
        return
    rows = ", ".join(f"{rows:,} {split}" for split, rows in built.rows.items())
    echo(f"{'Built' if built.drawn else 'Up to date:'} {built.name} in {built.path}: {rows}.")
    echo(f"Confirmed at the first try: {built.first_try:.2%} of all, {built.worst_first_try:.2%} in the worst class.")
    split = list(built.rows)[-1]
    if not isinstance(built.path, Path):
        echo(f'Load a split with datasets.load_dataset("parquet", data_files="{built.path}/{built.name}/{split}-*").')
        return
    metric = json.dumps(built.metric.as_posix(), ensure_ascii=False) if built.metric else "infinite_world.metric_path()"
    echo(f"""
Next, in Python:

    import datasets, evaluate{"" if built.metric else ", infinite_world"}
    data = datasets.load_dataset({json.dumps(built.path.as_posix(), ensure_ascii=False)}, "{built.name}")
    zsi = evaluate.load({metric})
    print(zsi.compute(predictions=data["{split}"]["image"], references=data["{split}"]["caption"]))""")


def preview(
    world: WorldName = "3-9",
    out: Annotated[Path, Option(help="The picture to write.")] = Path("preview.png"),
    seed: Seed = 0,
    size: Size = None,
    samples: Annotated[int, Option(help="Images of each figure and count.")] = 2,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier preview.")] = False,
) -> None:
    """Write a labelled contact sheet of a world."""
    from infinite_world_evaluator.support.sealing import save_picture
    from infinite_world_generator.drawing.preview import contact_sheet
    from infinite_world_generator.worlds.configs import to_world

    file_format = picture_format(out, "--out")
    contact_sheet(to_world(world, size), seed, samples).save(picture := io.BytesIO(), file_format)
    save_picture(out, picture.getvalue(), "preview", "pass --overwrite to replace it, or another --out", overwrite)
    echo(f"Wrote {out}.")


def verify(
    folder: Annotated[str, Argument(help="A built folder or URL, or a folder that `bench` wrote.")] = FOLDER.name,
    workers: Workers = None,
) -> None:
    """Check a folder against its manifest, and read its images again."""
    if Path(folder, "bench.json").is_file():
        return verify_result(Path(folder), workers)
    from infinite_world_generator.storage.verifying import verify

    rows, faults, notes = verify(folder, workers)
    for line in (*faults, *notes):
        echo(line)
    if faults:
        echo(f"{folder} is not as it was built. The same build again mends missing and damaged files.", err=True)
        raise Exit(1)
    reading = (
        f"Today's reader misreads {len(notes):,} that an earlier one confirmed" if notes else "All read as their class"
    )
    echo(f"{folder} is whole: {rows:,} rows match the manifest, and are all different. {reading}.")


def publish(
    repo: Annotated[str | None, Argument(metavar="[USER/REPO]", help="The dataset's repository.")] = None,
    folder: Annotated[Path, Option(help="The built folder to upload.")] = FOLDER,
    metric: Annotated[str | None, Option(metavar="USER/zsi", help="Upload the metric's Space.")] = None,
    private: Annotated[bool, Option("--private", help="Create the repositories as private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files, and contact nobody.")] = False,
    app: Annotated[bool, Option("--app", help="Run the web app in the Space, which needs a paid plan.")] = False,
) -> None:
    """Upload the dataset, the metric's Space or both to the Hugging Face Hub."""
    if repo is None and metric is None:
        raise InfiniteWorldError("name the dataset's repository as USER/REPO, or the metric's as --metric USER/zsi")
    if app and metric is None:
        raise InfiniteWorldError("--app is for the metric's Space; name that as --metric USER/zsi")
    from infinite_world_generator.hub.publishing import Upload, check_repo, publish_dataset, publish_metric

    def tell(upload: Upload) -> None:
        if upload.url is None:
            echo("\n  ".join([f"Would upload {len(upload.files)} files to {upload.repo}:", *upload.files]))
        else:
            echo(f"Published {len(upload.files)} files at {upload.url}, and removed {len(upload.removed)} old ones.")
        if upload.overruled:
            echo("\n  ".join(["The card on the Hub has its own version of these, which was kept:", *upload.overruled]))

    if metric is not None:
        check_repo(metric, "space")
    if repo is not None:
        tell(publish_dataset(folder, repo, private, dry_run))
    if metric is not None:
        tell(publish_metric(metric, private, dry_run, app))


def prompts(
    world: WorldName = "3-9",
    out: Annotated[Path, Option(help="A .jsonl or .csv file.")] = Path("prompts.jsonl"),
    split: Annotated[list[str] | None, Option(help="Repeat it for several.", show_default="zero_shot")] = None,
    seed: Seed = 0,
    per_class: Annotated[int | None, Option(help="Prompts of each class, for a smaller balanced set.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that holds something else.")] = False,
) -> None:
    """Write the prompts of a split, without drawing images."""
    import filecmp

    from infinite_world_evaluator.support.saving import replacing
    from infinite_world_generator.tasks.prompts import prompts
    from infinite_world_harness.sources.tables import csv_line, open_text

    if out.suffix.lower() not in (".jsonl", ".csv"):
        raise InfiniteWorldError(f"--out must end with .jsonl or .csv, not {out.name!r}")
    splits = [prompts(world, name, seed, per_class=per_class) for name in dict.fromkeys(split or ["zero_shot"])]
    first, written, is_csv = next(splits[0]), 0, out.suffix.lower() == ".csv"
    with replacing(out) as draft:
        with open_text(draft) as file:
            file.write(csv_line(first) if is_csv else "")
            for row in itertools.chain([first], *splits):
                file.write(csv_line(map(row.get, first)) if is_csv else json.dumps(row) + "\n")
                written += 1
        if out.exists() and not overwrite and not filecmp.cmp(draft, out, shallow=False):
            raise InfiniteWorldError(f"{out} holds something else; pass --overwrite to replace it, or another --out")
    step = "Write each id and answer to a file" if "question" in first else "Save each image as ID.png"
    echo(f"Wrote {written:,} prompts to {out}. {step}, then run `infinite-world score`.")
