"""Score a source, and write `summary.json`, `scores.csv`, `report.html` and the review sheet."""

import importlib.metadata
import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from infinite_world_evaluator.support.staging import staging
from infinite_world_generator.worlds.world import World

from ..analysis import findings
from ..analysis.batches import line_of
from ..analysis.evaluation import Evaluation, score_source
from ..analysis.saved_reports import open_report
from ..analysis.splits import Seen, Splits, seen_classes, split_of, world_behind
from ..sources.prompt_files import digest_of
from ..sources.samples import Source
from ..sources.stored_reports import IMAGE_FILES, PAGE, REPORT_FORMAT, SCORE_COLUMNS, SCORES, SUMMARY, check_replaceable
from ..sources.tables import csv_line, open_text, read_table
from .gallery import Gallery
from .page import GALLERY_MARK, render_gallery, render_page
from .review import Review

_LIBRARIES = ("infinite-world", "numpy", "opencv-python-headless", "pillow", "pyvips-binary")


def write_report(
    evaluation: Evaluation, source: Source, out: Path, world: World | None, sheet: Path | None
) -> dict[str, Any]:
    """Score a source, write the report in `out`, and return its summary.

    An earlier report in `out` is replaced in one step, once all is written. A file that we did not write is refused.
    """
    with staging(out, "report") as stage:
        check_replaceable(out, IMAGE_FILES)
        gallery, review, participants = Gallery(), Review(out, sheet), defaultdict(list)
        with open_text(stage.new / SCORES) as file:
            file.write(csv_line(SCORE_COLUMNS))
            for scored in score_source(evaluation, source, keep_all=bool(review.verdicts)):
                caption, place = evaluation.prompts[scored.id].caption, len(evaluation.grades[scored.id]) - 1
                gallery.offer(scored, caption)
                copy, regraded = review.take(scored, place, stage.new)
                file.write(line_of(scored, caption, copy, regraded) if copy or not scored.line else scored.line)
                if scored.participant:
                    participants[scored.participant].append((scored.id, place))
        world = world or world_behind(evaluation.prompts)
        seen = seen_classes(world) if world else {}
        splits = {target: split_of(target, seen) for target in {it.target for it in evaluation.prompts.values()}}
        trained = bool(evaluation.run.get("trained")) if evaluation.run else not participants
        summary = _summary(evaluation, splits, seen) | {"world": world and world.name, "trained": trained}
        summary |= findings.explain(summary, evaluation.grades, splits, participants)
        summary["kept_verdicts"] = review.kept_counts()
        if sheet is not None or review.images_judged:
            reviewed = findings.explain(summary, review.regrade(evaluation.grades), splits, participants)
            summary["reviewed"] = reviewed | {"verdicts": review.images_judged}
        _write_summary_and_page(stage.new, summary, render_gallery(summary, gallery.chosen(), splits))
        check_replaceable(out, IMAGE_FILES)  # again, since scoring can take hours
        stage.commit(removed=review.write(stage.new))
    return summary


def apply_review(folder: Path) -> bool:
    """Bring a report's summary, scores and page up to date with the verdicts in its sheets. No image is read.

    It returns False, and changes nothing, if an earlier release made the page. Such a report must be scored again.
    """
    with staging(folder, "report") as stage:
        check_replaceable(folder, IMAGE_FILES)
        saved, page = open_report(folder), (folder / PAGE).read_text(encoding="utf-8")
        if GALLERY_MARK not in page:
            return False
        summary = json.loads((folder / SUMMARY).read_bytes())
        grades, participants = saved.grades(reviewed=True), defaultdict(list)
        places = {name: iter(range(len(samples))) for name, samples in grades.items()}
        with open_text(stage.new / SCORES) as file:
            file.write(csv_line(SCORE_COLUMNS))
            for _, row in read_table(folder / SCORES):
                name, place = row["id"], next(places[row["id"]])
                is_judged = saved.images[name][place].key in saved.verdicts
                row["reviewed_score"] = round(grades[name][place].score, 6) if is_judged else None
                file.write(csv_line(map(row.get, SCORE_COLUMNS)))
                if row["participant"]:
                    participants[row["participant"]].append((name, place))
        summary.pop("reviewed", None)
        if saved.judged:
            summary["reviewed"] = findings.explain(summary, grades, saved.splits, participants)
            summary["reviewed"]["verdicts"] = saved.judged
        _write_summary_and_page(stage.new, summary, page.partition(GALLERY_MARK)[2])
        stage.commit()
    return True


def _write_summary_and_page(folder: Path, summary: dict[str, Any], gallery: str) -> None:
    (folder / SUMMARY).write_bytes((json.dumps(summary, indent=1) + "\n").encode())
    (folder / PAGE).write_bytes((render_page(summary) + GALLERY_MARK + gallery).encode(errors="replace"))


def _summary(evaluation: Evaluation, splits: Splits, seen: Seen) -> dict[str, Any]:
    """Give the entries of the summary that no review changes."""
    targets = [prompt.target for prompt in evaluation.prompts.values()]
    by_split = findings.references_by_split(targets, splits, seen)
    return {
        "format": REPORT_FORMAT,
        "version": evaluation.reader.version,
        "method": evaluation.reader.method,
        "tolerances": asdict(evaluation.reader.tolerances),
        "versions": installed_versions(*_LIBRARIES),
        "prompts": len(evaluation.prompts),
        "prompts_digest": digest_of(evaluation.prompts.items()),
        "references": findings.references(targets, seen) | {"by_split": by_split},
        "consistency": findings.consistency(evaluation),
        "naming": evaluation.naming,
        "rival_naming": evaluation.rival_naming,
        "missing": evaluation.missing,
        "unreadable": evaluation.unreadable,
        "faults": dict(evaluation.faults),
        "extra": evaluation.extra,
        "run": evaluation.run,
    }


def installed_versions(*names: str) -> dict[str, str | None]:
    """Return the version of each of these distributions, or None for one that is not installed."""
    return {name: next((it.version for it in importlib.metadata.distributions(name=name)), None) for name in names}
