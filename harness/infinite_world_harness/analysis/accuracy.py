"""Free-text answers are graded, and `accuracy.json` and `graded_answers.csv` are written."""

import contextlib
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.answers import KINDS, TOO_LARGE, UNPARSED, parse_answer
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import count_of
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.scoring.answer_grading import kind_and_truth
from infinite_world_evaluator.scoring.intervals import Mean
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_evaluator.support.staging import staging

from ..sources.naming import match_names
from ..sources.prompt_files import rows_by_id
from ..sources.reply_tables import fault_of, reply_column, reply_in
from ..sources.stored_reports import ACCURACY, ANSWER_FILES, GRADED, GRADED_COLUMNS, REPORT_FORMAT, check_replaceable
from ..sources.tables import ANSWER_COLUMNS, TableLike, csv_line, name_of, open_text
from .grouping import grouped
from .splits import HELD_OUT, SEEN, split_in_id

MISSING = "missing"
LONGEST_CELL = 30_000  # characters of an answer in the CSV file; a spreadsheet's cell holds 32,767


class Asked(NamedTuple):
    """This is what a question asks: its kind, the figure's count if it is known, and the true answer.

    The `figure` and the question's `wording` help to read an answer.
    """

    kind: str
    true_count: int | None
    truth: str
    figure: str = ""
    wording: str = ""


class _Answered(NamedTuple):
    id: str
    asked: Asked
    claims: Sequence[str]  # one for each sample


def score_answers(answers: Path, prompts: TableLike, out: Path) -> dict[str, Any]:
    """Grade a file of answers, write the report in `out`, and return its summary."""
    asked = read_questions(prompts)
    return write_accuracy(_read_answers(answers, asked), asked, out)


def write_accuracy(
    given: Mapping[str, Sequence[str]], asked: Mapping[str, Asked], out: Path, run: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Grade each question's answers, write the report in `out`, and return its summary, which includes `run`.

    A missing or unparsed answer counts as wrong, and is also counted apart. Every question weighs the same.
    """
    answered = [
        _Answered(
            name, it, [parse_answer(text, it.kind, it.figure, it.wording) for text in given.get(name, ())] or [MISSING]
        )
        for name, it in asked.items()
    ]
    kinds, splits = grouped(answered, lambda it: it.asked.kind), grouped(answered, lambda it: split_in_id(it.id))
    counts = grouped(kinds.get("count", ()), lambda it: it.asked.true_count)
    truths = sorted((name, (it.kind, it.true_count, it.truth)) for name, it in asked.items())
    summary = {
        "format": REPORT_FORMAT,
        "version": METRIC_VERSION,
        **_accuracy(answered),
        **_guess(answered),
        "prompts_digest": hashlib.sha256(json.dumps(truths).encode()).hexdigest()[:16],
        "by_split": {it: _accuracy(splits[it]) | _guess(splits[it]) for it in (SEEN, HELD_OUT) if it in splits},
        "by_kind": {kind: _accuracy(kinds[kind]) | _guess(kinds[kind]) for kind in KINDS if kind in kinds},
        "by_count": {str(count): _accuracy(counts[count]) for count in sorted(filter(None, counts))},
        "confusion": {kind: _confusion(kinds[kind]) for kind in KINDS if kind in kinds},
        "missing": [name for name in asked if name not in given],
        "extra": [name for name in given if name not in asked],
        "faults": dict(Counter(filter(None, (fault_of(text) for name in asked for text in given.get(name, ()))))),
        "trained": run is None or bool(run.get("trained")),
        "run": run,
    }
    with staging(out, "accuracy") as stage:
        check_replaceable(out, ANSWER_FILES)
        with open_text(stage.new / GRADED) as file:
            file.write(csv_line(GRADED_COLUMNS))
            for name, it, claims in answered:
                for text, claim in zip(given.get(name, [""]), claims, strict=True):
                    file.write(csv_line((name, it.kind, it.truth, _shortened(text), claim, int(claim == it.truth))))
        (stage.new / ACCURACY).write_bytes((json.dumps(summary, indent=1) + "\n").encode())
        stage.commit()
    return summary


def _shortened(answer: str) -> str:
    """Keep the end of a long answer, which holds its claim."""
    cut = len(answer) - LONGEST_CELL
    return f"[{cut:,} characters are left out] {answer[cut:]}" if cut > 0 else answer


def chance_of(questions: Sequence[tuple[str, ...]]) -> float:
    """Return the accuracy of always giving each kind's commonest answer, from the questions' kinds and truths."""
    commonest: dict[str, int] = defaultdict(int)
    for (kind, _), times in Counter(questions).items():
        commonest[kind] = max(commonest[kind], times)
    return sum(commonest.values()) / len(questions)


def _read_answers(path: Path, asked: Mapping[str, Asked]) -> dict[str, list[str]]:
    """Read each answer under its question's id, which may be padded differently. An extra answer keeps its own."""
    rows = {name: row for name, _, row in rows_by_id(path)}
    column = reply_column(rows.values(), ANSWER_COLUMNS, path)
    answers = {name: text for name, row in rows.items() if (text := _answer_in(row.get(column), row))}
    try:
        ids = match_names({name: name for name in answers}, asked, noun="answer").ids
    except InfiniteWorldError as error:
        raise InfiniteWorldError(f"{path}: {error}") from None
    given = {}
    for name, answer in answers.items():
        if ids.get(name, name) in given:
            raise InfiniteWorldError(f"{path} has two answers to the question {ids[name]}")
        given[ids.get(name, name)] = [answer]
    return given


def read_questions(table: TableLike) -> dict[str, Asked]:
    """Read a file or rows of questions into a mapping by id."""
    asked = {}
    for name, place, row in rows_by_id(table):
        try:
            kind, truth = kind_and_truth(row)
            target = to_target(row)
            asked[name] = Asked(kind, target.count, truth, target.figure, str(row.get("question")))
        except TargetError as error:
            raise InfiniteWorldError(f"{place}: {error}") from None
    if not asked:
        raise InfiniteWorldError(f"{name_of(table)} holds no questions")
    return asked


def _answer_in(cell: Any, row: Mapping[str, Any]) -> str:
    """Return the text of chat messages. Any other structure, such as `{"count": 5}`, is an answer in JSON."""
    with contextlib.suppress(TargetError):
        cell = count_of(cell)  # a spreadsheet may save 5 as 5.0 or 5E+00, and pandas an empty cell as NaN
    try:
        return reply_in(cell, row)
    except InfiniteWorldError:
        return json.dumps(cell, ensure_ascii=False)


def _accuracy(answered: Sequence[_Answered]) -> dict[str, Any]:
    right = Mean(high=1)
    for each in answered:
        right.add(each.claims.count(each.asked.truth) / len(each.claims))
    unparsed = sum(claim in (UNPARSED, TOO_LARGE) for each in answered for claim in each.claims)
    return {"accuracy": right.value, "accuracy_ci": right.interval, "n": right.n, "unparsed": unparsed}


def _guess(answered: Sequence[_Answered]) -> dict[str, float]:
    return {"chance": chance_of([(each.asked.kind, each.asked.truth) for each in answered])}


def _confusion(answered: Sequence[_Answered]) -> dict[str, dict[str, int]]:
    """Count, for each true answer, how often each answer was given."""
    pairs = Counter((each.asked.truth, claim) for each in answered for claim in each.claims)
    matrix: dict[str, dict[str, int]] = defaultdict(dict)
    for (truth, said), times in sorted(pairs.items(), key=lambda cell: [(len(it), it) for it in cell[0]]):
        matrix[truth][said] = times
    return matrix
