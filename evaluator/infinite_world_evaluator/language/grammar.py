"""A grammar in EBNF, without recursion, is matched against a sequence of tags.

Each rule's matches from each place are found once, so the time is polynomial however ambiguous the grammar is.
A clause takes about a millisecond. The notation is Lark's, whose Earley parser takes about a second on the same
grammar, which is too slow for a reward.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class _Node:
    """An expression of the grammar: a tag, a sequence, a choice, a repetition, or a rule that names one of these."""

    kind: str
    parts: tuple["_Node", ...] = ()
    first: frozenset[str] = frozenset()  # the tags that it can begin with
    is_optional: bool = False
    name: str = ""
    weight: int = 0


class _Match(NamedTuple):
    weight: int
    spans: tuple[tuple[str, int, int], ...]  # each visible rule's name, start and end


_Matches = dict[int, _Match]  # the heaviest match for each place where one ends
_EMPTY = _Match(0, ())


class Grammar:
    """A grammar has rules such as `name.2: TAG (other | _hidden)* TAG?`, and the first is named `start`.

    Tags are in capitals. Where a sequence has several parses, the one whose rules' weights (here 2) add up to most
    is taken. A rule whose name begins with an underscore is left out of the parse.
    """

    def __init__(self, text: str) -> None:
        _, *fields = re.split(r"^(\w+)(?:\.(-?\d+))?:", re.sub(r"#.*", "", text), flags=re.MULTILINE)
        self._sources = {name: (weight, body) for name, weight, body in zip(*[iter(fields)] * 3, strict=True)}
        self._rules: dict[str, _Node] = {}
        self._start = self._rule("start")

    def parse(self, tags: Sequence[str]) -> list[frozenset[str]] | None:
        """Return the names of the rules that each tag lies within, or None if the tags have no parse."""
        match = _Matcher(tags).matches(self._start, 0).get(len(tags))
        if match is None:
            return None
        return [frozenset(name for name, start, end in match.spans if start <= at < end) for at in range(len(tags))]

    def _rule(self, name: str) -> _Node:
        if name not in self._rules:
            weight, body = self._sources[name]
            node = self._choice(re.findall(r"\w+|\S", body)[::-1])
            self._rules[name] = _Node("rule", (node,), node.first, node.is_optional, name, int(weight or 0))
        return self._rules[name]

    def _choice(self, symbols: list[str]) -> _Node:
        """Read alternatives off the end of `symbols`, up to a closing bracket."""
        options: list[list[_Node]] = [[]]
        while symbols and (symbol := symbols.pop()) != ")":
            items = options[-1]
            if symbol == "|":
                options.append([])
            elif symbol in "?*+":
                item = items.pop()
                items.append(_Node("choice" if symbol == "?" else "repetition", (item,), item.first, symbol != "+"))
            elif symbol.isupper():
                items.append(_Node("tag", first=frozenset([symbol])))
            else:
                items.append(self._choice(symbols) if symbol == "(" else self._rule(symbol))
        parts = tuple(map(_sequence, options))
        first = frozenset().union(*(part.first for part in parts))
        if all(part.kind == "tag" for part in parts):
            return _Node("tag", first=first)
        return parts[0] if len(parts) == 1 else _Node("choice", parts, first, any(it.is_optional for it in parts))


def _sequence(items: list[_Node]) -> _Node:
    needed = next((at for at, item in enumerate(items) if not item.is_optional), len(items))
    first = frozenset().union(*(item.first for item in items[: needed + 1]))
    return items[0] if len(items) == 1 else _Node("sequence", tuple(items), first, needed == len(items))


class _Matcher:
    def __init__(self, tags: Sequence[str]) -> None:
        self._tags = (*tags, "")
        self._known: dict[tuple[_Node, int], _Matches] = {}

    def matches(self, node: _Node, start: int) -> _Matches:
        if self._tags[start] not in node.first:
            return {start: _EMPTY} if node.is_optional else {}
        if node.kind == "tag":
            return {start + 1: _EMPTY}
        if (node, start) not in self._known:
            self._known[node, start] = self._search(node, start)
        return self._known[node, start]

    def _search(self, node: _Node, start: int) -> _Matches:
        here = {start: _EMPTY}
        found = dict(here) if node.is_optional else {}
        if node.kind == "rule":
            for end, (weight, spans) in self.matches(node.parts[0], start).items():
                own = () if node.name.startswith("_") else ((node.name, start, end),)
                found[end] = _Match(weight + node.weight, spans + own)
        elif node.kind == "sequence":
            found = here
            for part in node.parts:
                found = self._extend(found, part, {})
        elif node.kind == "choice":
            for part in node.parts:
                self._extend(here, part, found)
        else:
            self._extend(here, node.parts[0], found)
            for at in range(start + 1, len(self._tags)):
                if at in found:
                    self._extend({at: found[at]}, node.parts[0], found)
        return found

    def _extend(self, matches: _Matches, node: _Node, found: _Matches) -> _Matches:
        """Continue each match with the node, and keep in `found` whichever is heaviest for each end."""
        for start, before in matches.items():
            for end, after in self.matches(node, start).items():
                if end not in found or before.weight + after.weight > found[end].weight:
                    found[end] = _Match(before.weight + after.weight, before.spans + after.spans)
        return found
