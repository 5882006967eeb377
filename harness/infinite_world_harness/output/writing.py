"""Score a source, and write `summary.json`, `scores.csv`, `report.html` and the review sheet."""

import functools
import importlib.metadata
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.scoring.metric import Tally
from infinite_world_evaluator.support.staging import staging
from infinite_world_generator.worlds.world import World

from ..analysis import findings
from ..analysis.evaluation import Evaluation, Progress, Scored, score_source
from ..analysis.headline import headline
from ..analysis.splits import seen_classes, world_behind
from ..sources.prompt_files import Prompt, digest_of
from ..sources.samples import Source
from ..sources.stored_reports import (
    COPIES,
    KEPT,
    PAGE,
    REPORT_FORMAT,
    SCORE_COLUMNS,
    SCORES,
    SHEET,
    SUMMARY,
    check_replaceable,
)
from ..sources.tables import CsvWriter, open_text
from .gallery import Gallery
from .page import render_page
from .review import Review

_FILES = (SUMMARY, PAGE, SCORES, SHEET, KEPT, COPIES)
_LIBRARIES = ("infinite-world", "numpy", "numba", "opencv-python-headless", "pillow", "resvg-py")


def write_report(
    evaluation: Evaluation,
    source: Source,
    out: Path,
    world: World | None,
    sheet: Path | None = None,
    workers: int | None = None,
    progress: Progress = True,
) -> dict[str, Any]:
    """Score a source, write the report in `out`, and return its summary.

    An earlier report in `out` is replaced in one step, once all is written. A file that we did not write is refused.
    """
    with staging(out, "report") as stage:
        check_replaceable(out, _FILES)
        gallery, review = Gallery(), Review(out, sheet)
        with open_text(stage.new / SCORES) as file:
            table = CsvWriter(file, SCORE_COLUMNS)
            for scored in score_source(evaluation, source, workers, progress, keep_all=bool(review.verdicts)):
                prompt = evaluation.prompts[scored.id]
                gallery.offer(scored, prompt.caption)
                place = len(evaluation.grades[scored.id]) - 1
                table.write(_row(scored, prompt, *review.take(scored, place, stage.new)))
        summary = _summary(evaluation, world) | {"kept_verdicts": review.kept_counts()}
        if sheet is not None or review.images_judged:
            reviewed = _metric(review.regrade(evaluation.grades), evaluation)
            summary["reviewed"] = reviewed | {"verdicts": review.images_judged}
        (stage.new / SUMMARY).write_bytes((json.dumps(summary, indent=1) + "\n").encode())
        (stage.new / PAGE).write_bytes(render_page(summary, gallery.chosen()).encode(errors="replace"))
        check_replaceable(out, _FILES)  # again, since scoring can take hours
        stage.commit(removed=review.write(stage.new))
    return summary


def _row(scored: Scored, prompt: Prompt, copy: str | None, reviewed: Grade | None) -> dict[str, Any]:
    graded, seen = scored.grade, scored.grade.reading
    outcome = (scored.id, scored.file, scored.status, round(graded.score, 6), graded.reason, prompt.caption)
    asked = (prompt.target.figure, prompt.target.count, prompt.target.color)
    read = (seen.figure, seen.count, seen.color, seen.exception)
    second = None if reviewed is None else round(reviewed.score, 6)
    notes = ("; ".join(seen.ignored), seen.doubt, copy)
    return dict(zip(SCORE_COLUMNS, (*outcome, *asked, *read, second, *notes), strict=True))


def _metric(prompts: Iterable[Sequence[Grade]], evaluation: Evaluation) -> dict[str, Any]:
    tally = Tally()
    for samples in prompts:
        tally.add(samples)
    return tally.result(evaluation.reader.version).summary()


def _summary(evaluation: Evaluation, world: World | None) -> dict[str, Any]:
    world = world or world_behind(evaluation.prompts)
    seen = seen_classes(world) if world else {}
    every = [each for samples in evaluation.grades.values() for each in samples]
    targets = [prompt.target for prompt in evaluation.prompts.values()]
    by, by_split = findings.breakdown(evaluation, seen), findings.references_by_split(targets, seen)
    return {
        "format": REPORT_FORMAT,
        **_metric(evaluation.grades.values(), evaluation),
        "method": evaluation.reader.method,
        "tolerances": asdict(evaluation.reader.tolerances),
        "versions": installed_versions(*_LIBRARIES),
        "prompts": len(evaluation.prompts),
        "prompts_digest": digest_of(evaluation.prompts.items()),
        "world": world and world.name,
        "references": findings.references(targets, seen) | {"by_split": by_split},
        "headline": headline(by.get("split", ()), by_split),
        "consistency": findings.consistency(evaluation),
        "by": by,
        "classes": findings.by_class(evaluation, seen),
        "confusion": findings.confusion(every),
        "flagged": sum(each.reading.exception is not None for each in every),
        "doubted": sum(each.reading.doubt is not None for each in every),
        "naming": evaluation.naming,
        "rival_naming": evaluation.rival_naming,
        "missing": evaluation.missing,
        "unreadable": evaluation.unreadable,
        "extra": evaluation.extra,
        "run": evaluation.run,
    }


def installed_versions(*names: str) -> dict[str, str | None]:
    """Return the version of each of these distributions, or None for one that is not installed."""
    return {name: _version_of(name) for name in names}


@functools.cache
def _version_of(name: str) -> str | None:
    return next((each.version for each in importlib.metadata.distributions(name=name)), None)
