"""Score a source, and write `summary.json`, `scores.csv`, `report.html` and the review sheet."""

import importlib.metadata
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2

from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import Grade, grade
from infinite_world_evaluator.scoring.metric import Tally
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import replacing, save
from infinite_world_generator.worlds.world import World

from ..analysis import findings
from ..analysis.evaluation import Evaluation, Scored, score_source
from ..analysis.splits import seen_classes, world_behind
from ..sources.prompt_files import Prompt, digest_of
from ..sources.samples import Source
from ..sources.stored_reports import PAGE, REPORT_FORMAT, SCORES, SUMMARY
from ..sources.tables import CsvWriter, open_text
from . import review
from .gallery import Gallery

COLUMNS = (
    *("id", "file", "status", "score", "reason", "caption", "figure", "count", "color"),
    *("read_figure", "read_count", "read_color", "exception", "reviewed_score"),
)
_LIBRARIES = ("infinite-world", "numpy", "numba", "opencv-python-headless", "pillow", "resvg-py")


def write_report(
    evaluation: Evaluation,
    source: Source,
    out: Path,
    world: World | None,
    sheet: Path | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Score a source, write the report in `out`, and return its summary.

    An earlier report in `out` is replaced only once all images are scored.
    """
    verdicts = {} if sheet is None else review.read_verdicts(sheet)
    is_filled_in = review.has_verdicts(out / review.SHEET)
    if is_filled_in and not (sheet and sheet.samefile(out / review.SHEET)):
        raise InfiniteWorldError(f"{out / review.SHEET} holds verdicts; pass it as --review, or choose another --out")
    gallery, exceptions, reviewed = Gallery(), {}, dict[str, dict[int, Grade]]()
    with replacing(out / SCORES) as draft, open_text(draft) as file:
        table = CsvWriter(file, COLUMNS)
        for scored in score_source(evaluation, source, workers, progress):
            row = _row(scored, evaluation.prompts[scored.id])
            gallery.offer(scored, row["caption"])
            if scored.status == "exception":
                saved = review.save_exception(scored, out)
                exceptions[saved] = scored.id, row["exception"]
                if saved in verdicts:
                    second = _regraded(scored.grade, verdicts[saved])
                    reviewed.setdefault(scored.id, {})[len(evaluation.grades[scored.id]) - 1] = second
                    row["reviewed_score"] = round(second.score, 6)
            table.write(row)
        if strangers := [name for name in verdicts if name not in exceptions]:
            raise InfiniteWorldError(f"{sheet} has a verdict on {strangers[0]}, which is no exception of these images")
        summary = _summary(evaluation, world)
        if sheet is not None:
            regraded = (
                [reviewed.get(name, {}).get(at, it) for at, it in enumerate(its)]
                for name, its in evaluation.grades.items()
            )
            summary["reviewed"] = _metric(regraded, evaluation) | {"verdicts": sum(map(len, reviewed.values()))}
        page = _page().render(summary | {"gallery": gallery.chosen()})
    save(out / SUMMARY, json.dumps(summary, indent=1) + "\n")
    save(out / PAGE, page.encode(errors="replace"))
    if not is_filled_in:
        _write_sheet(out, exceptions)
    return summary


def _row(scored: Scored, prompt: Prompt) -> dict[str, Any]:
    graded, seen = scored.grade, scored.grade.reading
    outcome = (scored.id, scored.file, scored.status, round(graded.score, 6), graded.reason, prompt.caption)
    asked = (prompt.target.figure, prompt.target.count, prompt.target.color)
    return dict(
        zip(COLUMNS, (*outcome, *asked, seen.figure, seen.count, seen.color, seen.exception, None), strict=True)
    )


def _regraded(first: Grade, verdict: Reading | None) -> Grade:
    return first if verdict is None else grade(verdict, first.target)


def _metric(prompts: Iterable[Sequence[Grade]], evaluation: Evaluation) -> dict[str, Any]:
    tally = Tally()
    for samples in prompts:
        tally.add(samples)
    return tally.result(evaluation.reader.version).summary()


def _summary(evaluation: Evaluation, world: World | None) -> dict[str, Any]:
    world = world or world_behind(evaluation.prompts)
    seen = seen_classes(world) if world else {}
    installed = {each.name.lower().replace("_", "-"): each.version for each in importlib.metadata.distributions()}
    every = [each for samples in evaluation.grades.values() for each in samples]
    return {
        "format": REPORT_FORMAT,
        **_metric(evaluation.grades.values(), evaluation),
        "method": evaluation.reader.method,
        "tolerances": asdict(evaluation.reader.tolerances),
        "versions": {name: installed.get(name) for name in _LIBRARIES},
        "prompts": len(evaluation.prompts),
        "prompts_digest": digest_of(evaluation.prompts.items()),
        "world": world and world.name,
        "references": findings.references([prompt.target for prompt in evaluation.prompts.values()], seen),
        "consistency": findings.consistency(evaluation),
        "by": findings.breakdown(evaluation, seen),
        "confusion": findings.confusion(every),
        "flagged": sum(each.reading.exception is not None for each in every),
        "missing": evaluation.missing,
        "unreadable": evaluation.unreadable,
        "extra": evaluation.extra,
    }


def _write_sheet(out: Path, exceptions: Mapping[str, tuple[str, str]]) -> None:
    review.remove_other_exceptions(out, set(exceptions))
    if not exceptions:
        (out / review.SHEET).unlink(missing_ok=True)
        return
    with replacing(out / review.SHEET) as draft, open_text(draft) as file:
        table = CsvWriter(file, review.COLUMNS)
        for image, (name, exception) in exceptions.items():
            table.write({"image": image, "id": name, "exception": exception})


def _page() -> jinja2.Template:
    source = Path(__file__).with_name(PAGE).read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)  # type: ignore[no-any-return]
