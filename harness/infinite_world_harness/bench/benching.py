"""`bench` climbs the ladder with a model, and `verify_bench` climbs it again with the replies that were kept."""

import json
import math
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.support.parallel import run_jobs
from infinite_world_evaluator.support.saving import save

from ..models.exchange import ModelLike, Request
from ..models.session import open_session
from ..models.settings import checked, documented
from ..sources.saved_replies import Entry, Key, SavedReplies
from ..sources.tables import read_table
from .judging import CUT_OFF, Verdict, judge
from .ladder import Climb, climb_all
from .pages import render_page
from .results import BENCH_FORMAT, PAGE, PROMPTS, SUMMARY, VERDICTS, Bench, reply_of
from .settings import BenchSettings
from .suite import PER_RUNG, SUITE, Problem, digest, tracks_of

_OF_THE_RUN = ("through", "seed", "sampling", "sent", "versions", "served_models", "failed", "refused", "tokens",
               "prompt_tokens", "notes")  # fmt: skip


@documented(BenchSettings)
def bench(
    model: ModelLike,
    task: str,
    out: str | os.PathLike[str] = "bench",
    tracks: str | Sequence[str] | None = None,
    **given: Unpack[BenchSettings],
) -> Bench:
    """Find the count at which a model stops on each track, as `infinite-world bench` does.

    The same call again keeps the replies so far, and asks for the rest. Until all are there, `complete` is false.

    Args:
        model: Whatever `run` takes: a name at an endpoint, a `diffusers` pipeline, or a callable.
        task: `svg` to write drawings, `image` to draw pictures, or `questions` to count in them.
        out: The folder for the prompts, the raw replies, `bench.json` and its page.
        tracks: The tracks to ask; by default all of the task's. Those already in the folder stay in its result.
    """
    folder, settings, chosen = Path(out), checked(BenchSettings, given), tracks_of(task, tracks)
    plan = {"suite": SUITE, "digest": digest(), "prompt_seed": settings["prompt_seed"]}

    def say(line: str) -> None:
        if settings["progress"]:
            print(line, file=sys.stderr)

    with open_session(model, task, folder, settings, plan, (SUMMARY, PROMPTS, VERDICTS, PAGE)) as session:
        replies = session.journal.replies
        climbs = _climbs(task, settings["prompt_seed"], chosen, replies)
        most = PER_RUNG * sum(climb.top for climb in climbs if climb.track in chosen)
        say(f"Suite {SUITE}: at most {most:,} problems on {', '.join(chosen)}. A track stops where the model does.")

        def attempt(problems: list[Problem]) -> dict[Problem, Verdict]:
            label, wanted = f"Up to {max(it.level for it in problems)}", [it for it in problems if it.track in chosen]
            draws = {it: it.image if task == "questions" else None for it in wanted}
            session.ask([Request(it.id, it.prompt, draw=draw) for it, draw in draws.items()], label)
            verdicts = _judge_all(problems, replies, folder, settings["workers"])
            tallies = {it.track: [bool(verdicts[each]) for each in verdicts if each.track == it.track] for it in wanted}
            say(f"{label}: " + ", ".join(f"{track} {sum(each)}/{len(each)}" for track, each in tallies.items()))
            return verdicts

        climb_all(climbs, attempt)
        for name, rows in _rows(climbs).items():
            save(folder / name, "".join(json.dumps(row) + "\n" for row in rows))
        save(folder / SUMMARY, json.dumps(_summary(climbs, SavedReplies.of(folder)), indent=1) + "\n")
        made = Bench.load(folder)
        save(folder / PAGE, render_page(made, climbs).encode(errors="backslashreplace"))
    return made


def verify_bench(folder: str | os.PathLike[str], workers: int | None = None) -> list[str]:
    """Judge a bench folder's replies again, as `infinite-world verify` does, and list what is not as they give it.

    An empty list confirms the problems, the stopping rule, the verdicts and the numbers. Nothing can confirm that the
    replies are the named model's, except asking it again.
    """
    stored = Bench.load(folder)
    stored.check_suite()
    saved = SavedReplies.of(stored.folder)
    climbs = _climbs(
        stored.task, stored.summary["prompt_seed"], tracks_of(stored.task, [*stored.tracks]), saved.replies
    )
    climb_all(climbs, lambda problems: _judge_all(problems, saved.replies, stored.folder, workers))
    unasked = sorted(saved.replies.keys() - {(problem.id, 0) for climb in climbs for problem in climb.asked()})
    faults = [f"{name} has a reply, but the stopping rule does not ask it" for name, _ in unasked]
    for name, rows in _rows(climbs).items():
        kept = {str(row.get("id")): row for _, row in read_table(stored.folder / name)}
        faults += _differences(name, kept, {row["id"]: row for row in rows})
    return faults + _differences(SUMMARY, stored.summary, _summary(climbs, saved))


def _climbs(task: str, seed: int, chosen: Sequence[str], replies: Mapping[Key, Entry]) -> list[Climb]:
    """Start the chosen tracks, and those that have replies."""
    is_begun = {track: any(name.startswith(f"{task}-{track}-") for name, _ in replies) for track in tracks_of(task)}
    return [Climb(task, track, seed) for track in is_begun if track in chosen or is_begun[track]]


def _judge_all(
    problems: Sequence[Problem], replies: Mapping[Key, Entry], folder: Path, workers: int | None
) -> dict[Problem, Verdict]:
    jobs = [(problem, entry, folder) for problem in problems if (entry := replies.get((problem.id, 0)))]
    verdicts = run_jobs(_judge_entry, jobs, 1 if problems[0].task == "questions" else workers)
    return {job[0]: verdict for job, verdict in zip(jobs, verdicts, strict=True)}


def _judge_entry(job: tuple[Problem, Entry, Path]) -> Verdict:
    problem, entry, folder = job
    return Verdict(CUT_OFF, "the reply was cut off") if entry.is_cut_off else judge(problem, reply_of(entry, folder))


def _rows(climbs: Sequence[Climb]) -> dict[str, list[dict[str, Any]]]:
    verdicts = [
        {"id": problem.id, "level": problem.level, "outcome": verdict.outcome, "reason": verdict.reason}
        for climb in climbs
        for rung in climb.rungs
        for problem, verdict in rung.items()
    ]
    return {PROMPTS: [problem.row() for climb in climbs for problem in climb.asked()], VERDICTS: verdicts}


def _summary(climbs: Sequence[Climb], saved: SavedReplies) -> dict[str, Any]:
    tracks, account = {climb.track: climb.result() for climb in climbs}, saved.account()
    return {
        "version": BENCH_FORMAT,
        **{key: account.get(key) for key in ("suite", "digest", "task", "model", "prompt_seed")},
        "metric_version": METRIC_VERSION,
        "complete": all(track["complete"] for track in tracks.values()),
        "tracks": tracks,
        "run": {key: account[key] for key in _OF_THE_RUN},
    }


def _differences(place: str, stored: Any, found: Any) -> list[str]:
    """Compare two pieces of JSON. Wording may differ between releases, and a fit's last digit between libraries."""
    if isinstance(stored, list) and isinstance(found, list):
        stored, found = dict(enumerate(stored)), dict(enumerate(found))
    if isinstance(stored, dict) and isinstance(found, dict):
        keys = (key for key in stored | found if key not in ("reason", "notes", "curve"))
        return [fault for key in keys for fault in _differences(f"{place}/{key}", stored.get(key), found.get(key))]
    is_near = isinstance(stored, float) and isinstance(found, float) and math.isclose(stored, found, abs_tol=0.101)
    return [] if is_near or stored == found else [f"{place} is {stored!r:.80}, but should be {found!r:.80}"]
