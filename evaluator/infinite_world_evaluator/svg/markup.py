"""A drawing's text becomes a tree, as forgivingly as a browser parses SVG inside an HTML page.

Tags and attributes lose their namespaces on the way, so a missing or mistaken `xmlns` does no harm.
"""

import re
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import tinyhtml5
from tinyhtml5.constants import adjust_svg_attributes

from .errors import SvgError, UnsupportedSvgError
from .extraction import SvgSource

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})
NUMBER = r"[-+]?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?"
NUMBERS = rf"(?>{NUMBER})(?:\s*+,?\s*+(?>{NUMBER}))*+"

_POINTS = re.compile(rf"{NUMBERS}\s*,?")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INSIDE_DOCUMENT = re.compile(r"#|data:")
_CAMEL_CASE = {
    tag.lower(): tag
    for tag in """animateMotion animateTransform clipPath foreignObject linearGradient radialGradient textPath
    feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap
    feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode
    feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence""".split()
}
_SCRIPT = re.compile(r"(?<!`)<script[^<>]*+>\s*+[^\s<`]", re.IGNORECASE)
_PLACE = "data-infinite-world-drawing"


class Document(NamedTuple):
    """A document is a drawing's `svg` element, and the root of the page that holds it, which may be that element."""

    svg: Element
    page: Element


def parse_svg(source: SvgSource) -> Document:
    """Parse a drawing as XML, or failing that as HTML, and set it in its page if the page has styles."""
    text = _NOT_XML.sub(" ", source.svg)
    try:
        svg = _plain(ElementTree.fromstring(_NOT_XML.sub(" ", source.doctype) + text))
    except ElementTree.ParseError as error:
        svg = next(_parse_html(text).iter("svg"), Element("svg"))
        if not any(each.tag == "image" or (each.tag in SHAPES and each.attrib) for each in svg.iter()):
            raise SvgError(f"it is not a well-formed SVG ({error})") from None
    svg.tag = "svg"
    _check_supported(svg)
    if _SCRIPT.search(source.before + source.after):
        raise UnsupportedSvgError.of("a script")
    if "style" not in (source.before + source.after).lower():
        return Document(svg, svg)
    page = _parse_html(f"{source.before}<svg {_PLACE}></svg>{source.after}")
    for other in list(page.iter("svg")):  # a draft's styles are not the drawing's
        del other[:]
    place = page.find(f".//svg[@{_PLACE}]")
    if place is None:  # the prose mentions a tag such as `<style>` or `<svg>`, which swallows what follows
        return Document(svg, svg)
    place.attrib.update(svg.attrib)
    place.extend(svg)
    return Document(place, page)


def serialize(svg: Element) -> bytes:
    """Write an `svg` element as the XML that librsvg takes. Links to anything outside the document are removed."""
    for element in svg.iter():
        if not _INSIDE_DOCUMENT.match(element.get("href", "#")):
            del element.attrib["href"]
    svg.set("xmlns", SVG_NAMESPACE)
    return _NOT_XML.sub(" ", ElementTree.tostring(svg, encoding="unicode")).encode()


def _check_supported(svg: Element) -> None:
    """Refuse what only a whole browser could show."""
    for element in svg.iter():
        if (element.tag == "script" and (element.text or "").strip()) or "onload" in element.attrib:
            raise UnsupportedSvgError.of("a script")
        if element.tag == "foreignObject" and len(element):
            raise UnsupportedSvgError.of("HTML in a `foreignObject`")
        if element.tag == "textPath" or "textLength" in element.attrib:
            raise UnsupportedSvgError.of("text that is bent or stretched")


def _parse_html(text: str) -> Element:
    try:
        return _plain(tinyhtml5.parse(text))
    except AssertionError:  # the parser's answer to a few misnested tables and forms
        raise SvgError("the SVG cannot be drawn: its HTML is malformed") from None


def _plain(element: Element) -> Element:
    """Strip namespaces from a tree and mend the case of its names. Comments and editors' own attributes go."""
    tag = element.tag.rpartition("}")[2].lower()
    element.tag = _CAMEL_CASE.get(tag, tag)
    attributes, element.attrib = element.attrib, {}
    for name, value in attributes.items():
        name = name.removeprefix("{http://www.w3.org/1999/xlink}").lower()
        if _NAME.fullmatch(name) and name != "xmlns":
            element.set(adjust_svg_attributes.get(name, name), value.strip())
    if "points" in element.attrib:  # a browser drops the whole list for one error, but only a last, odd number
        numbers = re.findall(NUMBER, element.attrib["points"]) if _POINTS.fullmatch(element.attrib["points"]) else []
        element.set("points", " ".join(numbers[: len(numbers) // 2 * 2]))
    if "d" in element.attrib:  # a browser allows a comma before a command
        element.set("d", re.sub(r",(?=\s*+[A-Za-z])", " ", element.attrib["d"]))
    element[:] = [
        _plain(child) for child in element if isinstance(child.tag, str) and _NAME.fullmatch(child.tag.split("}")[-1])
    ]
    return element
