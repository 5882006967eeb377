"""A free-text answer to a question about a figure is read for its final claim.

`mentions` finds the values that the answer names, `claims` says how it stands to each, and `final_claim` which is left.
"""

from ..support.errors import TargetError
from ..support.replies import MOST_REPLY_CHARS, final_answer
from . import question_kinds
from .final_claim import UNPARSED
from .mentions import HEDGED
from .question_kinds import Answer, QuestionKind
from .targets import Target

__all__ = ["HEDGED", "KINDS", "TOO_LARGE", "UNPARSED", "parse_answer", "true_answer"]

# Each kind of question is registered here. Reports list the kinds in this order.
KINDS: dict[str, QuestionKind] = {
    "count": question_kinds.COUNT,
    "figure": question_kinds.FIGURE,
    "regularity": question_kinds.REGULARITY,
    "color": question_kinds.COLOR,
    "shape": question_kinds.SHAPE,
    "neighbor": question_kinds.ONE_LETTER,
    "highest": question_kinds.ONE_LETTER,
    "longest_side": question_kinds.TWO_LETTERS,
    "longest_line": question_kinds.ONE_LETTER,
}
TOO_LARGE = "too large"
LONGEST_ANSWER = 100_000  # characters outside the reasoning; of a longer one, the end is read


def true_answer(kind: str, target: Target) -> str:
    """Return the right answer to a question of this kind about the target, or raise `TargetError` if it has none."""
    truth = KINDS[kind].truth
    if not truth or not (answer := truth(target)):
        raise TargetError(f"its figure, count and color give no answer to a question of {kind}")
    return str(answer)


def parse_answer(text: str, kind: str, figure: str = "", question: str = "") -> str:
    """Return a reply's final claim, in the form of `true_answer`, or else `HEDGED`, `UNPARSED` or `TOO_LARGE`."""
    if len(text) > MOST_REPLY_CHARS:
        return TOO_LARGE
    return KINDS[kind].read(Answer(final_answer(text)[-LONGEST_ANSWER:], figure, question))
