"""A card may have been edited both on the Hub and here. The two are merged, and nothing on the Hub is lost.

Each side is compared with a base, the card that both began as. A change on one side only is kept. Where both
added something, both additions are kept. Where both changed the same thing, the Hub's version stands.
"""

import difflib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import yaml

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..storage.card import END, START, template, updated_card
from ..storage.manifest import Manifest

_TABLE = re.compile(f"{START}.*{END}", re.DOTALL)
_BUILT_KEYS = ("dataset_info", "configs")


class Card(NamedTuple):
    """A card is a README.md: its YAML metadata, and the Markdown below that."""

    metadata: dict[str, Any]
    body: str

    @classmethod
    def parse(cls, content: bytes) -> "Card":
        """Split a README.md, which may lack either part."""
        try:
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
            parts = re.fullmatch(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?(.*)", text, re.DOTALL | re.MULTILINE)
            return cls(dict(yaml.safe_load(parts[1]) or {}), parts[2]) if parts else cls({}, text)
        except (yaml.YAMLError, TypeError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise InfiniteWorldError(f"the README.md on the Hub is malformed; mend it there ({cause})") from None

    def text(self) -> str:
        """Join the two parts into a README.md."""
        return f"---\n{yaml.safe_dump(self.metadata, sort_keys=False, allow_unicode=True, width=200)}---\n{self.body}"


def merge_cards(base: Card, ours: Card, theirs: Card) -> tuple[Card, list[str]]:
    """Merge our card with the Hub's. Also return our keys and lines that gave way to the Hub's."""
    metadata, lost_keys = _merge_metadata(base.metadata, ours.metadata, theirs.metadata)
    lines, lost_lines = _merge_lines(*(card.body.splitlines() for card in (base, ours, theirs)))
    return Card(metadata, "".join(f"{line}\n" for line in lines)), lost_keys + lost_lines


def dataset_card(local: str, theirs: Card, configs: Manifest, is_published: bool) -> tuple[str, list[str]]:
    """Return the card for a dataset repository that will hold `configs`, and what gave way as in `merge_cards`.

    The base is the template. If we have never published there, the Hub's card is all its owner's, and there is no base.
    """
    is_ours = is_published or bool(_TABLE.search(theirs.body))
    base = Card.parse(template().encode()) if is_ours else Card({}, "")
    merged, lost = merge_cards(*map(_without_builds, (base, Card.parse(local.encode()), theirs)))
    if not _TABLE.search(merged.body):
        merged = merged._replace(body=f"{merged.body}\n{START}{END}\n")
    card = Card.parse(updated_card(merged.text(), configs).encode())

    # The owner may have listed configs of their own, or chosen another default.
    for key in _BUILT_KEYS:
        if foreign := [each for each in _entries(theirs, key) if each.get("config_name", "default") not in configs]:
            card.metadata[key] = _entries(card, key) + foreign
    defaults = [each.get("config_name") for each in _entries(theirs, "configs") if each.get("default")]
    automatic = min((each.get("config_name", "") for each in _entries(theirs, "configs")), key=_rank, default=None)
    if defaults and (defaults[0] != automatic or defaults[0] not in configs):
        for each in card.metadata["configs"]:
            each.pop("default", None)
            each |= {"default": True} if each.get("config_name") == defaults[0] else {}
    return card.text(), lost


def _rank(name: str) -> tuple[bool, str]:
    """Order configs as a built card does, in which the first is the default."""
    return name != "3-9", str(name)


def _entries(card: Card, key: str) -> list[dict[str, Any]]:
    """Return a list of configs from the metadata, in which a single one may stand alone."""
    listed = card.metadata.get(key)
    return [each for each in (listed if isinstance(listed, list) else [listed]) if isinstance(each, dict)]


def _without_builds(card: Card) -> Card:
    """Take out the parts that every publication writes anew."""
    metadata = {key: value for key, value in card.metadata.items() if key not in _BUILT_KEYS}
    return Card(metadata, _TABLE.sub(START + END, card.body))


def _merge_metadata(
    base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    merged, lost = {}, []
    for key in {**theirs, **ours}:
        old, our, their = base.get(key), ours.get(key), theirs.get(key)
        value = our if their == old else their
        if isinstance(our, list) and isinstance(their, list) and their != old:
            value = their + [each for each in our if each not in their and each not in (old or [])]
        elif our not in (old, value):
            lost.append(f"{key}: {our}")
        if value is not None:
            merged[key] = value
    return merged, lost


def _merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """Merge as diff3 does: the lines that neither side changed divide the text into parts, which are merged in turn."""
    in_ours, in_theirs = _kept_lines(base, ours), _kept_lines(base, theirs)
    anchors = [(line, in_ours[line], in_theirs[line]) for line in in_ours if line in in_theirs and base[line].strip()]
    merged: list[str] = []
    lost: list[str] = []
    previous = (-1, -1, -1)
    for anchor in [*anchors, (len(base), len(ours), len(theirs))]:
        old, our, their = (
            lines[start + 1 : end] for lines, start, end in zip((base, ours, theirs), previous, anchor, strict=True)
        )
        added = [line for line in our if line.strip() and line not in old and line not in their]
        if their == old:
            merged += our
        elif added and not any(line.strip() and line not in our for line in old):  # we only added
            merged += their + [line for line in our if line in added or not line.strip()]
        else:
            merged, lost = merged + their, lost + added
        merged, previous = merged + base[anchor[0] : anchor[0] + 1], anchor
    return merged, lost


def _kept_lines(base: list[str], edited: list[str]) -> dict[int, int]:
    """Map the number of each line of `base` that survived an edit to its new number."""
    blocks = difflib.SequenceMatcher(None, base, edited, autojunk=False).get_matching_blocks()
    return {old + step: new + step for old, new, size in blocks for step in range(size)}
