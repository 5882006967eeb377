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
    folder, sheet = Path(out), None if review is None else Path(review)
    evaluation = Evaluation(Reader.of(method, tolerances), workers, scheduler, progress, naming=naming)
    check_naming(naming)
    path = Path(images) if isinstance(images, str | os.PathLike) else None
    if path and is_run(path):
        has_own_prompts = prompts is None or (
            isinstance(prompts, str | os.PathLike) and (path / PROMPTS).samefile(prompts)
        )
        if world or config or split or naming or not has_own_prompts:
            raise InfiniteWorldError(f"{images} is a run's folder, which has its own prompts, world and names")
        return report_run(SavedRun.of(path), evaluation, folder, sheet)
    if path and path.suffix.lower() in TABLE_SUFFIXES:
        prompts = list(prompts) if isinstance(prompts, Iterator) else prompts
        if any(is_question(row) for _, row in placed_rows(path if prompts is None else prompts)):
            if prompts is None or review or world or config or split or naming or evaluation.reader != Reader():
                raise InfiniteWorldError(
                    f"{images} is read as answers, which need --prompts and take only --out besides"
                )
            return AnswerReport.of(score_answers(path, prompts, folder), folder)
    if naming and prompts is None:
        raise InfiniteWorldError("--naming says how files are matched to prompts, so it needs --prompts")
    source = open_source(images, folder, config, split)
    trained_on = None if world is None else to_world(world)
    evaluation.prompts = {} if prompts is None else read_prompts(prompts)
    return Report.of(write_report(evaluation, source, folder, trained_on, sheet), folder)


def report_run(saved: SavedRun, evaluation: Evaluation, folder: Path, sheet: Path | None) -> Report | AnswerReport:
    """Write a run's report in `folder`, with the verdicts of a review sheet, unless it is there and up to date."""
    prompts, account = saved.answered_prompts(), saved.account()
    is_questions = account["task"] == "questions"
    if is_questions and (sheet or evaluation.reader != Reader()):
        raise InfiniteWorldError(f"{saved.folder} holds answers, which take no review, method or tolerance")

    def write() -> dict[str, Any]:
        if is_questions:
            return write_accuracy(saved.texts(), read_questions(prompts), folder, account)
        evaluation.prompts, evaluation.run = read_prompts(prompts), account
        return write_report(evaluation, saved.drawings(), folder, world_of(account["world"]), sheet)

    replies, name = saved.saved.replies.values(), ACCURACY if is_questions else SUMMARY
    settings = [evaluation.reader.version, prompts, account, [it.model_dump(mode="json") for it in replies]]
    files = [saved.folder / it.file for it in replies if it.file]
    summary = write() if sheet else reuse_or_write(folder, name, settings, files, write)
    return AnswerReport.of(summary, folder) if is_questions else Report.of(summary, folder)
