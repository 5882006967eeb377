"""CSS filter functions become a `filter` element round the shape.

librsvg would run each over the whole canvas, which takes a fifth of a second a shape, and in linear light.
"""

import contextlib
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

from .css_values import InvalidValue, arguments_of, quantity, tokens_of
from .errors import UnsupportedSvgError
from .markup import SHAPES
from .transforms import Box, bounds

_SLOPES: dict[str, Callable[[float], tuple[float, float]]] = {
    "brightness": lambda k: (k, 0),
    "contrast": lambda k: (k, (1 - k) / 2),
    "invert": lambda k: (1 - 2 * k, k),
}


def filter_for(element: Element, functions: str, viewport: Box) -> str:
    """Give an element a child that does what some filter functions do, and return the link to it."""
    effect, margin = Element("filter", id=f"filter-{id(element)}"), max(viewport.width, viewport.height) / 20
    for function in tokens_of(functions):
        if function.type != "function":
            raise InvalidValue(functions)
        name, numbers, color = function.lower_name, [], "currentColor"
        for token in arguments_of(function)[0]:
            with contextlib.suppress(InvalidValue):
                numbers.append(quantity(token))
                continue
            color = token.serialize()
        amount = numbers[0] if numbers else float(name not in ("blur", "hue-rotate"))
        if name == "drop-shadow":
            dx, dy, blur, *_ = *numbers, 0, 0, 0
            SubElement(effect, "feDropShadow", {"flood-color": color}, dx=f"{dx}", dy=f"{dy}", stdDeviation=f"{blur}")
            margin += abs(dx) + abs(dy) + 3 * blur
        elif name == "blur":
            SubElement(effect, "feGaussianBlur", stdDeviation=f"{amount}")
            margin += 3 * amount
        elif name in ("hue-rotate", "saturate", "grayscale"):
            kind = "hueRotate" if name == "hue-rotate" else "saturate"
            SubElement(effect, "feColorMatrix", type=kind, values=f"{1 - amount if name == 'grayscale' else amount}")
        elif name in _SLOPES:
            (slope, intercept), transfer = _SLOPES[name](amount), SubElement(effect, "feComponentTransfer")
            for channel in "RGB":
                SubElement(transfer, f"feFunc{channel}", type="linear", slope=f"{slope}", intercept=f"{intercept}")
        elif name in ("sepia", "opacity", "url"):
            raise UnsupportedSvgError.of(f"the filter `{name}()`")
        else:
            raise InvalidValue(functions)
    box = bounds(element)
    if not all(each.tag in (*SHAPES, "g", "title") and "%" not in str(each.attrib) for each in element.iter()):
        box, margin = viewport, margin + max(viewport.width, viewport.height)  # anything else is not measured
    region = Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)
    effect.attrib |= {name: repr(value) for name, value in region._asdict().items()}
    effect.attrib |= {"filterUnits": "userSpaceOnUse", "color-interpolation-filters": "sRGB"}
    element.append(effect)
    return f"url(#{effect.get('id')})"
