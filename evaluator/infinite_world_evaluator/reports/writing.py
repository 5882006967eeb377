"""Score a source, and write `summary.json`, `scores.csv`, `report.html` and the review sheet."""

import importlib.metadata
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2

from ..errors import InfiniteWorldError
from ..grading import Grade, grade
from ..reading import Reading
from ..saving import replacing, save
from ..scoring import Tally
from . import findings, review
from .gallery import Gallery
from .prompts import Prompt, digest_of
from .runs import Run, Scored, score_source
from .sources import Source
from .tables import CsvWriter, open_text

REPORT_FORMAT = 1
SUMMARY, SCORES, PAGE = "summary.json", "scores.csv", "report.html"
COLUMNS = (
    *("id", "file", "status", "score", "reason", "caption", "figure", "count", "color"),
    *("read_figure", "read_count", "read_color", "exception", "reviewed_score"),
)
_LIBRARIES = ("infinite-world", "numpy", "numba", "opencv-python-headless", "pillow", "resvg-py")

# From the prompts to their world's name and its classes, each with whether train has it.
Split = Callable[[Mapping[str, Prompt]], tuple[str | None, Mapping[findings.Shape, bool]]]


def write_report(
    run: Run,
    source: Source,
    out: Path,
    split_of: Split,
    sheet: Path | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Returns the summary. An earlier report in `out` is replaced only once all images are scored."""
    verdicts = {} if sheet is None else review.read_verdicts(sheet)
    is_filled_in = review.has_verdicts(out / review.SHEET)
    if is_filled_in and not (sheet and sheet.samefile(out / review.SHEET)):
        raise InfiniteWorldError(f"{out / review.SHEET} holds verdicts; pass it as --review, or choose another --out")
    gallery, exceptions, reviewed = Gallery(), {}, dict[str, dict[int, Grade]]()
    with replacing(out / SCORES) as draft, open_text(draft) as file:
        table = CsvWriter(file, COLUMNS)
        for scored in score_source(run, source, workers, progress):
            row = _row(scored, run.prompts[scored.id])
            gallery.offer(scored, row["caption"])
            if scored.status == "exception":
                saved = review.save_exception(scored, out)
                exceptions[saved] = scored.id, row["exception"]
                if saved in verdicts:
                    second = _regraded(scored.grade, verdicts[saved])
                    reviewed.setdefault(scored.id, {})[len(run.grades[scored.id]) - 1] = second
                    row["reviewed_score"] = round(second.score, 6)
            table.write(row)
        if strangers := [name for name in verdicts if name not in exceptions]:
            raise InfiniteWorldError(f"{sheet} has a verdict on {strangers[0]}, which is no exception of these images")
        summary = _summary(run, split_of)
        if sheet is not None:
            regraded = (
                [reviewed.get(name, {}).get(at, it) for at, it in enumerate(its)] for name, its in run.grades.items()
            )
            summary["reviewed"] = _metric(regraded, run) | {"verdicts": sum(map(len, reviewed.values()))}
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


def _metric(prompts: Iterable[Sequence[Grade]], run: Run) -> dict[str, Any]:
    tally = Tally()
    for samples in prompts:
        tally.add(samples)
    return tally.result(run.reader.version).summary()


def _summary(run: Run, split_of: Split) -> dict[str, Any]:
    world, seen = split_of(run.prompts)
    installed = {each.name.lower().replace("_", "-"): each.version for each in importlib.metadata.distributions()}
    every = [each for samples in run.grades.values() for each in samples]
    return {
        "format": REPORT_FORMAT,
        **_metric(run.grades.values(), run),
        "method": run.reader.method,
        "tolerances": asdict(run.reader.tolerances),
        "versions": {name: installed.get(name) for name in _LIBRARIES},
        "prompts": len(run.prompts),
        "prompts_digest": digest_of(run.prompts.items()),
        "world": world,
        "references": findings.references([prompt.target for prompt in run.prompts.values()], seen),
        "consistency": findings.consistency(run),
        "by": findings.breakdown(run, seen),
        "confusion": findings.confusion(every),
        "flagged": sum(each.reading.exception is not None for each in every),
        "missing": run.missing,
        "unreadable": run.unreadable,
        "extra": run.extra,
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
