"""A language model's reply may hold reasoning as well as an answer. Only the answer is graded."""

import re

MOST_REPLY_CHARS = 2**24
THINK = "<think>"  # put before a reply, it stands for any opening mark in the prompt

_TAG = r"(?:(?:\w{1,12}:)?think|thinking|thought|reasoning|scratchpad)"
# The marks that open and close each family's reasoning.
_MARK_PAIRS = [
    (rf"(?i:<{_TAG}>)", rf"(?i:</{_TAG}>)"),
    (r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|(?:begin_of_thought|START_THINKING)\|>", r"<\|(?:end_of_thought|END_THINKING)\|>"),
    (r"<\|channel>", r"<channel\|>"),  # Gemma
    (r"<\|channel\|>analysis<\|message\|>", r"<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>"),  # gpt-oss
    # Without its special tokens, gpt-oss runs the name of a channel into the text.
    (r"\A\s*+analysis(?![\s:])", r"assistantfinal|\Afinal(?=[A-Z\d<`*])"),
]
_OPENS, _CLOSES = ("|".join(marks) for marks in zip(*_MARK_PAIRS, strict=True))
_MARKS = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}")
_OPEN_ENDED = re.compile(rf"(?:{_OPENS})(?:thought)?[ \t]*+(?:\Z|\r?\n(?:(?!{_CLOSES}).){{0,200}}\Z)", re.DOTALL)
_PRESENTS_SVG = re.compile(r"\s*+(?:<|```|[^\n]{0,200}+\s++(?:```|<svg|<\?xml))")  # after one line at most
_MOST_CHARS_OF_AN_ANSWER = 200  # to a question, if it is given at once
# Models that are trained to think begin in few ways, all of which address the model itself.
_THINKS_ALOUD = re.compile(
    r"\W*+(?:(?:ok|okay|alright|so)\b(?!\W+here)|(?:hm+|wait|maybe|first|got it|let me|let.s|the user|thinking|thought"
    r"|(?:I|we) (?:need|should|must|have to))\b)",
    re.IGNORECASE,
)


def final_answer(reply: str, prompt: str = "") -> str:
    """Return the text of a reply that lies outside its reasoning, or "" if it was cut off while reasoning.

    Reasoning stands between `<think>` and `</think>`, or another model's marks of the same kind. Many chat templates
    put the opening mark at the end of the prompt, so a closing mark alone makes reasoning of everything before it.
    Only `prompt` can show that a reply with no mark at all is reasoning.
    """
    return _outside_reasoning(reply, prompt) or ""


def ends_in_reasoning(reply: str, prompt: str = "", cut_off: bool = False) -> bool:
    """Say whether a reply ends before it closes its reasoning.

    `cut_off` says that a server stopped the reply at its limit. The server's chat template is never seen, and may
    have opened the reasoning. So such a reply needs no mark, if it shows any sign of thinking.
    """
    return (cut_off and signs_of_thinking(reply) > 0) or _outside_reasoning(reply, prompt) is None


def signs_of_thinking(reply: str) -> int:
    """Count the two signs that a reply with no mark is reasoning: it thinks aloud, and it does not answer at once."""
    answers_at_once = _PRESENTS_SVG.match(reply) if "<svg" in reply else len(reply) <= _MOST_CHARS_OF_AN_ANSWER
    return 0 if first_mark(reply) else bool(_THINKS_ALOUD.match(reply)) + (not answers_at_once)


def opens_reasoning(prompt: str) -> bool:
    """Say whether a prompt ends in an opening mark, or in the first few words after one."""
    return bool(_OPEN_ENDED.search(prompt, max(0, len(prompt) - 300)))


def first_mark(reply: str) -> str | None:
    """Say whether a reply's first mark `opens` or `closes` reasoning. It closes if the chat template opened it."""
    mark = _MARKS.search(reply)
    return None if mark is None else "opens" if mark["opens"] else "closes"


def _outside_reasoning(reply: str, prompt: str) -> str | None:
    outside: list[str] = []
    start, is_reasoning = 0, opens_reasoning(prompt)
    for mark in _MARKS.finditer(reply):
        if not is_reasoning and mark["opens"]:
            outside.append(reply[start : mark.start()])
        elif not is_reasoning:
            outside.clear()
        start, is_reasoning = mark.end(), bool(mark["opens"])
    return None if is_reasoning else "\n".join([*outside, reply[start:]]).strip()
