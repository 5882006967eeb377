"""The CSS cascade says which declarations apply to each element, and in which order they override each other.

librsvg knows no variables, nesting, layers or animations, so style sheets are applied here, and it never sees them.
"""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from .errors import UnsupportedSvgError

# The drawing is taken to be on a large screen in its light theme, which these media queries do not describe.
_OTHER_MEDIA = re.compile(r"print|dark|portrait|max-|width\s*<|\breduce\b")
_UNLAYERED, _INLINE = 10**6, math.inf  # ranks above those of the layers


class Declaration(NamedTuple):
    """A declaration gives a CSS property its value."""

    name: str
    value: str
    is_important: bool = False


Declared = dict[Element, list[Declaration]]
Keyframes = dict[str, dict[float, list[Declaration]]]  # by an animation's name, and then by the frame's percentage


def cascade(page: Element) -> tuple[Declared, Keyframes]:
    """Return each element's declarations, the weakest first, and the frames of the page's animations."""
    sheets = _Sheets()
    for style in page.iter("style"):
        if _holds(style.get("media", "")):
            sheets.add(tinycss2.parse_stylesheet(style.text or ""))
    declared: Declared = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(page).iter_subtree():
        element = wrapper.etree_element
        blocks = [block for _, _, pseudo_element, block in sheets.matcher.match(wrapper) if pseudo_element is None]
        blocks.append((_INLINE, _declarations(element.attrib.pop("style", ""))))
        ranked = [(rank, each) for rank, declarations in blocks for each in declarations]
        # Among important declarations, the order of the layers is reversed.
        ranked.sort(key=lambda it: (True, it[0] == _INLINE, -it[0]) if it[1].is_important else (False, False, it[0]))
        declared[element] = [each for _, each in ranked]
    return declared, sheets.keyframes


class _Sheets:
    """This holds the rules of a page's style sheets."""

    def __init__(self) -> None:
        self.matcher = cssselect2.Matcher()
        self.keyframes: Keyframes = {}
        self.layers: dict[str, int] = {}

    def add(self, rules: Iterable[Any], parent: str = "", rank: int = _UNLAYERED) -> None:
        """Add rules, and declarations that are nested in a rule with the selector `parent`."""
        for rule in rules:
            if rule.type == "declaration" and parent:
                try:
                    selectors = cssselect2.compile_selector_list(parent)
                except (cssselect2.SelectorError, SyntaxError):  # a browser also skips a rule that it cannot match
                    return
                for selector in selectors:
                    self.matcher.add_selector(selector, (rank, [_declaration(rule)]))
            elif rule.type == "qualified-rule":
                self.add(tinycss2.parse_blocks_contents(rule.content), _nested(rule.prelude, parent), rank)
            elif rule.type == "at-rule":
                self._add_at_rule(rule, parent, rank)

    def _add_at_rule(self, rule: Any, parent: str, rank: int) -> None:
        kind, prelude = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
        inner = tinycss2.parse_blocks_contents(rule.content or [])
        if kind.endswith("keyframes"):
            frames = self.keyframes[prelude] = {}
            for frame in (each for each in inner if each.type == "qualified-rule"):
                for token in frame.prelude:
                    share = token.value if token.type == "percentage" else {"from": 0, "to": 100}.get(token.serialize())
                    if share is not None:
                        frames.setdefault(share, []).extend(_declarations(frame.content))
        elif kind == "layer":
            for name in prelude.split(","):
                rank = self.layers.setdefault(name.strip() or str(len(self.layers)), len(self.layers))
            self.add(inner, parent, rank)
        elif kind in ("media", "supports") and _holds(prelude):
            self.add(inner, parent, rank)
        elif kind in ("container", "scope", "property"):
            raise UnsupportedSvgError.of(f"@{kind}")


def _holds(queries: str) -> bool:
    """Say whether any of a list of media queries holds. Every feature that `@supports` asks about is supported."""
    return any(bool(_OTHER_MEDIA.search(it)) == (it.split()[:1] == ["not"]) for it in queries.lower().split(","))


def _nested(prelude: list[Any], parent: str) -> str:
    """Return a rule's selectors, with those of the rule round it in place of `&`."""
    if not parent:
        return str(tinycss2.serialize(prelude))
    selectors = "".join("\0" if token == "," else token.serialize() for token in prelude).split("\0")
    return ",".join((each if "&" in each else f"& {each}").replace("&", f":is({parent})") for each in selectors)


def _declarations(block: Any) -> list[Declaration]:
    return [_declaration(each) for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration"]


def _declaration(node: Any) -> Declaration:
    value = tinycss2.serialize(each for each in node.value if each.type != "comment").strip()
    return Declaration(node.name if node.name.startswith("--") else node.lower_name, value, node.important)
