"""An animated drawing is shown as it rests, since a figure often fades in or draws itself.

An endless animation never rests. It is shown at its start, but with its element at its most visible. One that changes
a shape has no single picture, and is refused.
"""

import contextlib
import re
from xml.etree.ElementTree import Element

from .cascade import Declaration, Declared, Keyframes
from .errors import UnsupportedSvgError

_KEEPS_SHAPE = re.compile(r"(fill|stroke|stop|flood|background|font|text|animation)(-.*)?|.*[tT]ransform.*|--.*")
_MOVES_OR_TINTS = {"opacity", "color", "filter", "translate", "rotate", "scale", "stdDeviation", "offset"}
_STARTS_ITSELF = re.compile(r"(?:^|;)\s*(?:[-+]?[\d.:]+(?:m?s|min)?|[\w-]+\.(?:begin|end)[-+\s\d.ms]*)\s*(?:;|$)")


def settle_css(declarations: list[Declaration], keyframes: Keyframes) -> list[Declaration]:
    """Return the declarations that the CSS animations in an element's style leave behind."""
    style: dict[str, str] = {}
    for name, value, _ in declarations:
        if name == "animation":  # the shorthand resets the longhands before it
            style = {key: kept for key, kept in style.items() if not key.startswith(name)}
        style[name] = value
    lists = [
        re.sub(r"\([^()]*\)", "", value).split(",") for name, value in style.items() if name.startswith("animation")
    ]
    held: list[Declaration] = []
    for place in range(max(map(len, lists), default=0)):
        words = [word for values in lists for word in values[place % len(values)].split()]
        frames = next((keyframes[word] for word in reversed(words) if word in keyframes), {})
        runs = next((int(word) for word in words if word.isdecimal()), 1)
        turns = any("reverse" in word for word in words) + any("alternate" in word for word in words) * (runs - 1)
        if "paused" in words:
            held += frames.get(0, [])
        elif "infinite" in words:
            for name in dict.fromkeys(each.name for frame in frames.values() for each in frame):
                values = [each.value for frame in frames.values() for each in frame if each.name == name]
                if not {0, 100} <= frames.keys() and name in style:  # the element's own value fills the gap
                    values.append(style[name])
                held += _endless(name, values, [each for each in frames.get(0, []) if each.name == name])
        elif {"forwards", "both"} & set(words):
            held += frames.get(0 if turns % 2 else 100, [])
    return held


def settle_smil(svg: Element, declared: Declared) -> None:
    """Give elements the values that `animate`, `set` and their like leave behind."""
    by_link = {f"#{element.get('id')}": element for element in svg.iter()}
    for parent in svg.iter():
        for child in parent:
            if child.tag.startswith(("animate", "set")) and _STARTS_ITSELF.search(child.get("begin", "0")):
                target = by_link.get(child.get("href", ""), parent)
                for name, value, _ in _left_by(child):
                    if child.tag == "animateTransform":
                        kept = target.get(name, "") if child.get("additive") == "sum" else ""
                        target.set(name, f"{kept} {child.get('type', 'translate')}({value})")
                    else:
                        target.set(name, value)
                        declared[target] = [each for each in declared[target] if each.name != name or each.is_important]


def _left_by(animation: Element) -> list[Declaration]:
    name, is_endless = animation.get("attributeName", ""), animation.get("repeatCount") == "indefinite"
    if not (is_endless or animation.get("fill") == "freeze" or (animation.tag == "set" and not animation.get("dur"))):
        return []
    is_relative = animation.get("by") or (animation.tag == "animate" and animation.get("additive") == "sum")
    if is_relative or animation.tag == "animateMotion" or animation.get("accumulate") == "sum":
        raise UnsupportedSvgError.of("an animation along a path, or by steps")
    listed = animation.get("values") or f"{animation.get('from', '')};{animation.get('to', '')}"
    values = [each.strip() for each in listed.split(";") if each.strip()]
    if not values or not re.fullmatch(r"(?!style|xmlns|href)[a-z][a-zA-Z0-9-]*", name):
        return []
    if is_endless:
        has_start = len(values) > 1 and animation.get("type") != "scale"
        return _endless(name, values, [Declaration(name, values[0])] if has_start else [])
    return [Declaration(name, values[-1])]


def _endless(name: str, values: list[str], start: list[Declaration]) -> list[Declaration]:
    """Return what an endless animation of one property is shown at, given its values and its first frame."""
    if not (_KEEPS_SHAPE.fullmatch(name) or name in _MOVES_OR_TINTS):
        raise UnsupportedSvgError.of(f"an endless animation of `{name}`")
    with contextlib.suppress(ValueError):
        if name.endswith("opacity"):
            return [Declaration(name, max(values if len(values) > 1 else ["1"], key=float))]
        if name == "stroke-dashoffset":
            return [Declaration(name, min(values, key=lambda each: abs(float(each.removesuffix("px")))))]
    return [each for each in start if "scale" not in each.name + each.value]  # a figure may grow from nothing
