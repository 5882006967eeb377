"""A report, with the world that says which of its classes were seen. The command and the app share this."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from infinite_world_evaluator.reader import Reader
from infinite_world_evaluator.reports.findings import Shape
from infinite_world_evaluator.reports.prompts import Prompt, read_prompts
from infinite_world_evaluator.reports.runs import Run
from infinite_world_evaluator.reports.sources import Source
from infinite_world_evaluator.reports.writing import write_report
from infinite_world_generator.configs import to_world
from infinite_world_generator.prompts import seen_classes, world_behind


def make_report(
    source: Source,
    prompts: Path | None,
    out: Path,
    reader: Reader,
    *,
    world: str | None = None,
    sheet: Path | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    named = None if world is None else to_world(world)

    def split_of(asked: Mapping[str, Prompt]) -> tuple[str | None, Mapping[Shape, bool]]:
        found = named or world_behind(asked)
        return (found.name, seen_classes(found)) if found else (None, {})

    run = Run(reader, {} if prompts is None else read_prompts(prompts))
    return write_report(run, source, out, split_of, sheet, workers, progress)
