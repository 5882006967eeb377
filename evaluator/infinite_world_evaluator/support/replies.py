"""A language model's reply may hold reasoning as well as an answer. Only the answer is graded."""

import re

_TAG = r"(?:(?:\w{1,12}:)?think|thinking|thought|reasoning|scratchpad)"
_OPENS = rf"<{_TAG}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis<\|message\|>"
_CLOSES = rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
_MARKS = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)


def final_answer(reply: str) -> str:
    """Return the text of a reply that lies outside its reasoning, or "" if it was cut off while reasoning.

    Reasoning stands between `<think>` and `</think>`, or another model's marks of the same kind. Many chat templates
    put the opening mark in the prompt, so a closing mark alone makes reasoning of everything before it.
    """
    outside: list[str] = []
    start, is_reasoning = 0, False
    for mark in _MARKS.finditer(reply):
        if not is_reasoning and mark["opens"]:
            outside.append(reply[start : mark.start()])
        elif not is_reasoning:
            outside.clear()
        start, is_reasoning = mark.end(), bool(mark["opens"])
    return "" if is_reasoning else "\n".join([*outside, reply[start:]]).strip()
