"""Score a file of free-text answers, and write `accuracy.json` and `graded_answers.csv`."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.answers import KINDS, UNPARSED, parse_answer, true_answer
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import is_unsaid
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.scoring.intervals import Mean
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_evaluator.support.staging import staging

from ..sources.naming import match_names
from ..sources.prompt_files import id_of
from ..sources.stored_reports import ACCURACY, ACCURACY_FORMAT, GRADED, GRADED_COLUMNS, check_replaceable
from ..sources.tables import CsvWriter, TableLike, name_of, open_text, placed_rows

ANSWER_COLUMNS = ("prediction", "response", "answer")  # the first that the file has
MISSING = "missing"


class Asked(NamedTuple):
    """This is what a question asks: its kind, the figure's count if it is known, and the true answer."""

    kind: str
    true_count: int | None
    truth: str


def score_answers(answers: Path, prompts: TableLike, out: Path) -> dict[str, Any]:
    """Grade a file of answers, write the report in `out`, and return its summary.

    A missing or unparsed answer counts as wrong, and is also counted apart.
    """
    asked = _read_questions(prompts)
    given = _by_question(dict(_read_answers(answers)), asked, answers)
    parsed = {name: parse_answer(given[name], it.kind) if name in given else MISSING for name, it in asked.items()}
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    counts: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for name, it in asked.items():
        kinds[it.kind].append((it.truth, parsed[name]))
        if it.kind == "count" and it.true_count:
            counts[it.true_count].append((it.truth, parsed[name]))
    summary = {
        "format": ACCURACY_FORMAT,
        "version": METRIC_VERSION,
        **_accuracy([pair for pairs in kinds.values() for pair in pairs]),
        "prompts_digest": hashlib.sha256(json.dumps(sorted(asked.items())).encode()).hexdigest()[:16],
        "by_kind": {kind: _accuracy(kinds[kind]) | _guess(kinds[kind]) for kind in KINDS if kind in kinds},
        "by_count": {str(count): _accuracy(counts[count]) for count in sorted(counts)},
        "confusion": {kind: _confusion(kinds[kind]) for kind in KINDS if kind in kinds},
        "missing": [name for name in asked if name not in given],
        "extra": [name for name in given if name not in asked],
    }
    with staging(out, "accuracy") as stage:
        check_replaceable(out, (ACCURACY, GRADED))
        with open_text(stage.new / GRADED) as file:
            table = CsvWriter(file, GRADED_COLUMNS)
            for name, it in asked.items():
                cells = (name, it.kind, it.truth, given.get(name), parsed[name], int(parsed[name] == it.truth))
                table.write(dict(zip(GRADED_COLUMNS, cells, strict=True)))
        (stage.new / ACCURACY).write_bytes((json.dumps(summary, indent=1) + "\n").encode())
        stage.commit()
    return summary


def _by_question(answers: dict[str, str], asked: Mapping[str, Asked], path: Path) -> dict[str, str]:
    """Put each answer under its question's id, which may be padded differently. An extra answer keeps its own."""
    try:
        ids = match_names({name: name for name in answers}, asked, noun="answer").ids
    except InfiniteWorldError as error:
        raise InfiniteWorldError(f"{path}: {error}") from None
    given = {}
    for name, answer in answers.items():
        if ids.get(name, name) in given:
            raise InfiniteWorldError(f"{path} has two answers to the question {ids[name]}")
        given[ids.get(name, name)] = answer
    return given


def _rows_by_id(table: TableLike) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    seen = set()
    for place, row in placed_rows(table):
        name = id_of(row)
        if name is None or name in seen:
            raise InfiniteWorldError(f"{place}: " + (f"the id {name!r} occurs twice" if name else "it has no id"))
        seen.add(name)
        yield name, place, row


def _read_questions(table: TableLike) -> dict[str, Asked]:
    asked = {}
    for name, place, row in _rows_by_id(table):
        if is_unsaid(row.get("kind")):
            raise InfiniteWorldError(f"{place}: it has no kind of question; run `infinite-world prompts 3-9-qa`")
        try:
            kind, target = str(row["kind"]).lower().replace("colour", "color"), to_target(row)
            asked[name] = Asked(kind, target.count, true_answer(kind, target))
        except TargetError as error:
            raise InfiniteWorldError(f"{place}: {error}") from None
    if not asked:
        raise InfiniteWorldError(f"{name_of(table)} holds no questions")
    return asked


def _read_answers(path: Path) -> Iterator[tuple[str, str]]:
    """One column serves the whole file: in an export of the dataset, `answer` is the truth."""
    rows = [(name, {key: row[key] for key in ANSWER_COLUMNS if key in row}) for name, _, row in _rows_by_id(path)]
    column = next((key for key in ANSWER_COLUMNS if any(key in row for _, row in rows)), None)
    if column is None:
        raise InfiniteWorldError(f"{path} needs the columns id and one of {', '.join(ANSWER_COLUMNS)}")
    return ((name, str(row[column])) for name, row in rows if not is_unsaid(row.get(column)))


def _accuracy(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    right = Mean(high=1)
    for truth, said in pairs:
        right.add(truth == said)
    unparsed = sum(said == UNPARSED for _, said in pairs)
    return {"accuracy": right.value, "accuracy_ci": right.interval, "n": right.n, "unparsed": unparsed}


def _guess(pairs: list[tuple[str, str]]) -> dict[str, float]:
    """The accuracy of always giving the commonest answer."""
    return {"chance": max(Counter(truth for truth, _ in pairs).values()) / len(pairs)}


def _confusion(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, int]]:
    """For each true answer, how often each answer was given."""
    matrix: dict[str, dict[str, int]] = defaultdict(dict)
    for (truth, said), times in sorted(Counter(pairs).items(), key=lambda cell: [(len(it), it) for it in cell[0]]):
        matrix[truth][said] = times
    return matrix
