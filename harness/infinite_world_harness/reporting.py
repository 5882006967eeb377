"""This module holds `report`, which scores a model's images or answers and writes a report's folder."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from infinite_world_evaluator.reading.methods import Reader
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds.configs import WorldLike, to_world, world_of

from .analysis.accuracy import read_questions, score_answers, write_accuracy
from .analysis.evaluation import Evaluation, Progress
from .output.reuse import reuse_or_write
from .output.writing import write_report
from .result_types import AnswerReport, Report
from .sources.naming import check_naming
from .sources.opening import open_source
from .sources.prompt_files import read_prompts
from .sources.reply_tables import TABLE_SUFFIXES, is_question
from .sources.run_folders import PROMPTS, SavedRun, is_run
from .sources.stored_reports import ACCURACY, SUMMARY
from .sources.tables import TableLike, placed_rows


def report(
    images: Any,
    prompts: TableLike | None = None,
    out: str | os.PathLike[str] = "report",
    *,
    world: WorldLike | None = None,
    review: str | os.PathLike[str] | None = None,
    config: str | None = None,
    split: str | None = None,
    naming: str | None = None,
    method: str = "robust",
    tolerances: Tolerances | Mapping[str, float] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = True,
) -> Report | AnswerReport:
    """Score a model's images against their prompts, and write the report, as `infinite-world score` does.

    Args:
        images: A folder, a zip, a Parquet file, a Hub dataset's name, one split of a dataset, or a mapping from ids
            to images. A JSON or CSV table holds a language model's replies by id: SVG, or else, if the prompts
            are questions, their answers, which give an `AnswerReport`. A folder that `run` filled is graded again.
        prompts: A JSON Lines or CSV file, or rows such as `prompts` yields. Images that bring captions need none.
        out: The report's folder. An earlier report there is replaced, but no other file is, and no verdict is lost.
        world: The world that the model was trained on. It is found from the prompts if they fit a config.
        review: A review sheet with a person's verdicts on exceptions and doubtful images.
        config: The config to score, if `images` names a dataset with several.
        split: The split to score, likewise.
        naming: Where a file's name holds its prompt's id: `file` (`ID.png`, `ID_2.png`), `folder` (`ID/2.png`),
            `file-start` (always `ID_2.png`), `file-end` (`seed7_ID.png`) or `outer-folder` (`ID/samples/2.png`).
            By default it is whichever of the first two fits, and a source that fits several is refused.
        method: As for `read`, and so is `tolerances`.
        workers: The number of processes; None for one a core.
        scheduler: The address of a Dask scheduler whose workers read the images.
        progress: Whether to show a progress bar; or a function that is given the images done and their total, if known.
    """
    folder, reader = Path(out), Reader.of(method, tolerances)
    check_naming(naming)
    if isinstance(images, str | os.PathLike) and is_run(Path(images)):
        if world or config or split or naming or not (prompts is None or _is_file(prompts, Path(images, PROMPTS))):
            raise InfiniteWorldError(f"{images} is a run's folder, which has its own prompts, world and names")
        return _report_run(SavedRun.of(Path(images)), folder, reader, review, workers, scheduler, progress)
    is_table = isinstance(images, str | os.PathLike) and Path(images).suffix.lower() in TABLE_SUFFIXES
    if is_table and isinstance(prompts, Iterator):
        prompts = list(prompts)
    if is_table and any(is_question(row) for _, row in placed_rows(images if prompts is None else prompts)):
        if prompts is None or review or world or config or split or naming or reader != Reader():
            raise InfiniteWorldError(f"{images} is read as answers, which need --prompts and take only --out besides")
        return AnswerReport.of(score_answers(Path(images), prompts, folder), folder)
    if naming and prompts is None:
        raise InfiniteWorldError("--naming says how files are matched to prompts, so it needs --prompts")
    source = open_source(images, folder, config, split)
    trained_on = None if world is None else to_world(world)
    evaluation = Evaluation(reader, {} if prompts is None else read_prompts(prompts), naming, scheduler=scheduler)
    sheet = None if review is None else Path(review)
    return Report.of(write_report(evaluation, source, folder, trained_on, sheet, workers, progress), folder)


def _is_file(table: TableLike, path: Path) -> bool:
    return isinstance(table, str | os.PathLike) and path.samefile(table)


def _report_run(
    saved: SavedRun,
    folder: Path,
    reader: Reader,
    review: str | os.PathLike[str] | None,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Report | AnswerReport:
    prompts, account = saved.answered_prompts(), saved.account()
    sheet, is_questions = None if review is None else Path(review), account["task"] == "questions"
    if is_questions and (review or reader != Reader()):
        raise InfiniteWorldError(f"{saved.folder} holds answers, which take no review, method or tolerance")

    def write() -> dict[str, Any]:
        if is_questions:
            return write_accuracy(saved.texts(), read_questions(prompts), folder, account)
        evaluation = Evaluation(reader, read_prompts(prompts), run=account, scheduler=scheduler)
        return write_report(evaluation, saved.drawings(), folder, world_of(account["world"]), sheet, workers, progress)

    replies = saved.saved.replies.values()
    settings = [reader.version, prompts, account, [it.model_dump(mode="json") for it in replies]]
    files = [saved.folder / it.file for it in replies if it.file]
    summary = (
        write() if sheet else reuse_or_write(folder, ACCURACY if is_questions else SUMMARY, settings, files, write)
    )
    return AnswerReport.of(summary, folder) if is_questions else Report.of(summary, folder)
