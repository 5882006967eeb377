"""A free-text answer is graded against the question that it answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..language.answers import KINDS, parse_answer, true_answer
from ..language.parsing import check_length, to_target
from ..language.targets import is_unsaid
from ..support.errors import InfiniteWorldError, TargetError


@dataclass(frozen=True)
class AnswerGrade:
    """This is the verdict on one answer.

    Attributes:
        kind: What the question asks about, such as `count`.
        truth: The right answer.
        parsed: The answer's final claim, in the form of `truth`; or else `hedged`, `unparsed` or `too large`.
        right: Whether the claim is the truth.
    """

    kind: str
    truth: str
    parsed: str
    right: bool

    def __bool__(self) -> bool:
        return self.right


def grade_answer(answer: str, question: Mapping[str, Any]) -> AnswerGrade:
    """Grade a model's answer, as `infinite-world score` does.

    Args:
        answer: The model's whole reply.
        question: A row of a world with questions, or of its prompts. It needs `kind` and the figure's fields,
            and a question about letters needs `question` and `answer` too.
    """
    if not isinstance(answer, str):
        raise InfiniteWorldError(f"an answer is text, not a {type(answer).__name__}")
    kind, truth = kind_and_truth(question)
    parsed = parse_answer(answer, kind, to_target(question).figure, str(question.get("question")))
    return AnswerGrade(kind, truth, parsed, parsed == truth)


def kind_and_truth(question: Mapping[str, Any]) -> tuple[str, str]:
    """Return what a question asks about, and its right answer."""
    if not isinstance(question, Mapping) or is_unsaid(question.get("kind")):
        raise TargetError("it has no kind of question; take a row of `3-9-qa`, or run `infinite-world prompts 3-9-qa`")
    kind = str(question["kind"]).lower().replace("colour", "color")
    if kind not in KINDS:
        raise TargetError(f"kind must be one of {', '.join(KINDS)}, not {kind[:60]!r}")
    if KINDS[kind].truth:
        return kind, true_answer(kind, to_target(question))
    if is_unsaid(question.get("question")) or is_unsaid(question.get("answer")):
        raise TargetError(f"a question of {kind} needs its `question` and its `answer`, as `prompts` writes them")
    check_length(str(question["answer"]), "answer")
    return kind, "".join(sorted(str(question["answer"]).strip().upper()))
