"""The CSS cascade says which declarations apply to each element, and in which order they override each other.

resvg knows only simple selectors, so style sheets are applied here, and it never sees them.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

# The drawing is taken to be on a large screen in its light theme, which these media queries do not describe.
_OTHER_MEDIA = re.compile(r"print|dark|max-|\breduce\b|\bnot\b", re.IGNORECASE)


class Declaration(NamedTuple):
    """A declaration gives a CSS property its value."""

    name: str
    value: str
    is_important: bool = False


Declared = dict[Element, list[Declaration]]


def cascade(page: Element) -> Declared:
    """Return each element's declarations, the weakest first. Animations that hold their last frame are over."""
    matcher, last_frames = cssselect2.Matcher(), dict[str, list[Declaration]]()
    sheets = [style.text or "" for style in page.iter("style") if not _OTHER_MEDIA.search(style.get("media", ""))]
    for sheet in sheets:
        _add_rules(tinycss2.parse_stylesheet(sheet), matcher, last_frames)
    declared: Declared = {element: [] for element in page.iter()}
    if sheets:
        for wrapper in cssselect2.ElementWrapper.from_xml_root(page).iter_subtree():
            for _, _, pseudo_element, declarations in matcher.match(wrapper):
                if pseudo_element is None:
                    declared[wrapper.etree_element] += declarations
    for element, declarations in declared.items():
        if "style" in element.attrib:
            declarations += _declarations(element.attrib.pop("style"))
        declarations += _held_frames(declarations, last_frames)
        declarations.sort(key=lambda each: each.is_important)
        _freeze_smil(element)
    return declared


def _add_rules(rules: Iterable[Any], matcher: Any, last_frames: dict[str, list[Declaration]]) -> None:
    for rule in rules:
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except (cssselect2.SelectorError, SyntaxError):  # a browser also skips a rule that it cannot match
                continue
            for selector in selectors:
                matcher.add_selector(selector, _declarations(rule.content))
        elif rule.type == "at-rule" and rule.content is not None:
            prelude, inner = tinycss2.serialize(rule.prelude).strip(), tinycss2.parse_rule_list(rule.content)
            if rule.lower_at_keyword == "keyframes":
                last_frames[prelude] = [
                    declaration
                    for frame in inner
                    if frame.type == "qualified-rule" and re.search(r"\bto\b|100%", tinycss2.serialize(frame.prelude))
                    for declaration in _declarations(frame.content)
                ]
            elif rule.lower_at_keyword in ("media", "supports", "layer") and not _OTHER_MEDIA.search(prelude):
                _add_rules(inner, matcher, last_frames)


def _declarations(block: Any) -> list[Declaration]:
    return [
        Declaration(
            each.name if each.name.startswith("--") else each.lower_name,
            tinycss2.serialize(each.value).strip(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if each.type == "declaration"
    ]


def _held_frames(declarations: list[Declaration], last_frames: dict[str, list[Declaration]]) -> list[Declaration]:
    """Return what an element's finished CSS animations leave behind. A figure often fades in, or draws itself."""
    settings = {name: value for name, value, _ in declarations if name.startswith("animation")}
    animations = settings.pop("animation", "")
    held = []
    for animation in re.sub(r"\([^()]*\)", "", animations).split(","):
        words = " ".join([animation, *settings.values()]).replace(",", " ").split()
        if {"forwards", "both"} & set(words) and "infinite" not in words:
            held += [declaration for word in words for declaration in last_frames.get(word, [])]
    return held


def _freeze_smil(element: Element) -> None:
    """Give an element the attributes that its finished `animate` children leave behind."""
    for child in element:
        name, last = child.get("attributeName", ""), child.get("values", "").strip("; ").rpartition(";")[2]
        is_held = child.get("fill") == "freeze" or (child.tag == "set" and "dur" not in child.attrib)
        is_timed = child.get("repeatCount") != "indefinite" and re.fullmatch(r"[\d.]+m?s?", child.get("begin", "0"))
        if is_held and is_timed and re.fullmatch(r"[a-z][a-zA-Z0-9-]*", name) and (last := last or child.get("to", "")):
            if child.tag in ("animate", "set") and name not in ("style", "xmlns"):
                element.set(name, last.strip())
            elif child.tag == "animateTransform":
                kept = element.get("transform", "") if child.get("additive") == "sum" else ""
                element.set("transform", f"{kept} {child.get('type', 'translate')}({last})")
