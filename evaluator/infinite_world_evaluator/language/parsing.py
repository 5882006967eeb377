"""This module turns a caption, a dataset row or a mapping into a `Target`.

A caption is understood or refused, never guessed at. `tagging` gives each word its part of speech, `clauses` parses
what may bear on the figure and sets the rest aside, and `meanings` makes one target of what was parsed.
"""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..support.errors import TargetError
from .clauses import parsed_clauses
from .columns import bears_on_target, check_other_columns
from .meanings import target_of_clauses
from .targets import Target, is_unsaid, target_of_fields

LONGEST_CAPTION = 10_000  # characters
_ADVICE = "Reword it, or give the fields `figure` and `count` instead"


def to_target(target: Any) -> Target:
    """Make a `Target` of a caption, or of a mapping whose `figure`, `count` and `color` win over its `caption`."""
    if isinstance(target, Target):
        return target
    if isinstance(target, str):
        return parse_caption(target)
    if not isinstance(target, Mapping):
        raise TargetError(f"a target is a caption, a dataset row or a mapping, not {type(target).__name__}")
    for key, text in target.items():
        if isinstance(text, str) and len(text) > LONGEST_CAPTION and (key == "question" or bears_on_target(key)):
            check_length(text, key)
    if not is_unsaid(target.get("figure")):
        asked = target_of_fields(target)
    elif is_unsaid(target.get("caption")):
        raise TargetError(f"a target needs a figure or a caption, and this one has only {list(target)}")
    else:
        parsed = parse_caption(str(target["caption"]))
        stated = target_of_fields({**target, "figure": parsed.figure})
        asked = replace(parsed, count=stated.count or parsed.count, color=stated.color or parsed.color)
    check_other_columns(target, asked)
    return asked


def check_length(text: str, name: str) -> None:
    """Refuse a caption or another text of a prompt that is past the limit. `name` says what the text is."""
    if len(text) > LONGEST_CAPTION:
        raise TargetError(f"the {name} {text[:60]!r}... is too large: the limit is {LONGEST_CAPTION:,} characters")


@functools.lru_cache(maxsize=8192)
def parse_caption(caption: str) -> Target:
    """Return the `Target` that a caption asks for, or raise a `TargetError` that quotes the caption."""
    check_length(caption, "caption")
    try:
        return target_of_clauses(parsed_clauses(caption))
    except TargetError as error:
        raise TargetError(f"cannot use the caption {caption!r}: {error}. {_ADVICE}") from None
