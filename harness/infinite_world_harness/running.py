"""This module holds `run`, which puts a world's prompts to a model, keeps its replies and writes their report."""

import json
import os
from pathlib import Path
from typing import Unpack

from infinite_world_evaluator.reading.methods import Reader
from infinite_world_evaluator.support.saving import save
from infinite_world_generator.worlds.world import World

from .analysis.evaluation import Evaluation
from .analysis.reading_ahead import reading_ahead
from .models.exchange import ModelLike
from .models.plans import requests_for, template_for
from .models.session import open_session
from .models.settings import RunSettings, checked, documented
from .reporting import report_run
from .result_types import AnswerReport, Report
from .sources.run_folders import PROMPTS, SavedRun
from .sources.saved_replies import Record
from .sources.selection import Selection
from .sources.stored_reports import ACCURACY, PAGE, SCORES, SUMMARY

FEW_REPLIES = 64  # fewer than this are read sooner than workers start


@documented(RunSettings)
def run(
    model: ModelLike, task: str, out: str | os.PathLike[str] = "run", **given: Unpack[RunSettings]
) -> Report | AnswerReport:
    """Ask a model to draw or to answer, and write the report, as `infinite-world run` does.

    The same call again keeps the replies so far, once it has checked that they are this model's, and asks for the
    rest. Until all are there, the report leaves the rest out, and its `complete` is false.

    Args:
        model: A name at an OpenAI-compatible endpoint; a `diffusers` pipeline, or its name or folder; or a callable,
            which is `model(prompt)` for drawings and `model(image, question)` for questions.
        task: `image` to draw each caption, `svg` to write SVG for it, or `questions` to answer about each image.
        out: The folder for the prompts, the raw replies and the report.
    """
    folder, settings = Path(out), checked(RunSettings, given)
    chosen = settings["world"], settings["splits"], settings["per_class"], settings["limit"], settings["prompt_seed"]
    selection = Selection.of(task, *chosen, settings["size"])
    template = template_for(task, settings["template"])
    prompts, requests = requests_for(selection, template, settings["samples"])
    plan = {"template": template, "samples": settings["samples"], **selection.settings()}
    with open_session(model, task, folder, settings, plan, (PROMPTS, SUMMARY, SCORES, PAGE, ACCURACY)) as session:
        if session.journal.replies:
            SavedRun.of(folder)  # refuses a folder that has been changed, before anything is paid for or overwritten
        _note_training(session.journal.record, settings)
        save(folder / PROMPTS, "".join(json.dumps(row) + "\n" for row in prompts))
        evaluation = Evaluation(Reader(), settings["workers"], None, settings["progress"])
        with reading_ahead(evaluation.reader, evaluation.sights) as read:
            if task != "questions":
                session.on_reply = lambda entry: read(folder / entry.file if entry.file else entry.reply or "")
            replies = session.ask(requests).values()
        if len({it.file or it.reply for it in replies}) - len(evaluation.sights) < FEW_REPLIES:
            evaluation.workers = 1
        sheet = None if settings["review"] is None else Path(settings["review"])
        return report_run(SavedRun.of(folder), evaluation, folder, sheet)


def _note_training(record: Record, settings: RunSettings) -> None:
    """Record whether the model was trained on the world. Unless the user has said, only a world of their own was."""
    if settings["trained"] is not None:
        record.trained = settings["trained"]
    elif record.trained is None:
        record.trained = isinstance(settings["world"], World) or os.path.isfile(settings["world"])
