"""These drawings combine at random the habits of language models: how they size, style, build and decorate a figure."""

import cmath
import random

from .features import GLOW, NS

_COLORS = ["red", "#2563eb", "#E74C3C", "rgb(39, 174, 96)", "orange", "hsl(280, 70%, 45%)", "#000", "purple", "gold"]
_DEFINITIONS = f"""<defs>
  <linearGradient id="shade" x1="0%" y1="0%" x2="100%" y2="100%"><stop offset="0%" stop-color="{{color}}"/>
    <stop offset="100%" style="stop-color:{{color}};stop-opacity:0.6"/></linearGradient>
  <radialGradient id="sky"><stop stop-color="#fff"/><stop offset="1" stop-color="#dde3f0"/></radialGradient>
  <pattern id="grid" width="20" height="20" patternUnits="userSpaceOnUse">
    <path d="M 20 0 L 0 0 0 20" fill="none" stroke="#e5e5e5" stroke-width="1"/></pattern>
  <filter id="shadow" x="-20%" y="-20%" width="140%" height="140%">
    <feDropShadow dx="3" dy="3" stdDeviation="3" flood-opacity="0.3"/></filter>
  <filter id="glow">{GLOW}</feMerge></filter>
  <marker id="arrow" markerWidth="6" markerHeight="6" refX="5" refY="3" orient="auto">
    <path d="M0,0 L6,3 L0,6 Z"/></marker>
</defs>"""


def typical_svg(seed: int) -> str:
    """Return a drawing of parallel lines or a regular polygon."""
    rng = random.Random(seed)
    side, count, color = rng.choice([100, 200, 240, 300, 400, 500]), rng.randint(3, 12), rng.choice(_COLORS)
    box, size = f'viewBox="0 0 {side} {side}"', f'width="{side}" height="{side}"'
    root = rng.choice(
        [box, size, f"{size} {box}", f'width="100%" height="100%" {box}', f'{box} style="background:#fafafa"']
    )
    style = {"fill": "none", "stroke": color, "stroke-width": rng.choice(["1", "2", "3", "4px"])}
    style |= rng.choice([{}, {"stroke-linecap": "round", "stroke-linejoin": "round"}])
    if rng.random() < 0.35:
        figure, corners = _lines(rng, side, count), []
        style |= rng.choice([{}, {}, {}, {"stroke-dasharray": "8,4"}, {"marker-end": "url(#arrow)"}])
    else:
        corners = [side * (0.5 + 0.5j - 0.38j * cmath.exp(2j * cmath.pi * each / count)) for each in range(count)]
        figure = _polygon(rng, side, corners)
        fills = [{"fill": color, "stroke": "black"}, {"fill": "url(#shade)"}, {"fill": color, "fill-opacity": "0.2"}]
        style |= rng.choice([{}, *fills])
    style |= rng.choice([{}] * 6 + [{"filter": "url(#shadow)"}, {"filter": "url(#glow)"}])
    ground = rng.choice(["none", "white", "white", "#f8f9fa", "url(#sky)", "url(#grid)"])
    parts = [f'<rect width="100%" height="100%" fill="{ground}"/>', "<!-- The figure -->", _styled(rng, figure, style)]
    if rng.random() < 0.25:
        parts += [f'<circle cx="{z.real:.1f}" cy="{z.imag:.1f}" r="{side / 80}" fill="#333"/>' for z in corners]
    if rng.random() < 0.3:
        font = f'font-family="Arial, sans-serif" font-size="{side / 22:.0f}" text-anchor="middle" fill="#333"'
        parts.append(f'<text x="50%" y="{side * 0.97}" {font}>A figure with {count} parts</text>')
        places = [side * (0.5 + 0.5j) * -0.15 + 1.15 * z for z in corners] * rng.randint(0, 1)
        parts += [
            f'<text x="{z.real:.0f}" y="{z.imag:.0f}" dominant-baseline="middle" {font}>{chr(65 + place)}</text>'
            for place, z in enumerate(places)
        ]
    body = "\n  ".join(parts)
    return f"<svg {NS} {root}>\n{_DEFINITIONS.format(color=color) if 'url(' in body else ''}\n  {body}\n</svg>"


def _lines(rng: random.Random, side: int, count: int) -> str:
    heights = [round(side * (0.2 + 0.6 * each / (count - 1)), 1) for each in range(count)]
    left, right = side // 5, side * 4 // 5
    marks = rng.choice(
        [
            "".join(f'<line x1="{left}" y1="{y}" x2="{right}" y2="{y}"/>' for y in heights),
            "".join(f'<line x1="{y}" y1="20%" x2="{y}" y2="80%"></line>' for y in heights),
            f'<path d="{" ".join(f"M{left} {y}H{right}" for y in heights)}"/>',
            f'<defs><path id="a" d="M{left} 0H{right}"/></defs>'
            + "".join(f'<use href="#a" y="{y}"/>' for y in heights),
        ]
    )
    return f'<g transform="rotate({rng.choice([0, 0, 30, -45])} {side / 2} {side / 2})">{marks}</g>'


def _polygon(rng: random.Random, side: int, corners: list[complex]) -> str:
    def listed(points: list[complex], between: str) -> str:
        return between.join(f"{z.real:.2f},{z.imag:.2f}" for z in points)

    middle = side / 2
    centred = listed([z - complex(middle, middle) for z in corners], "\n    ")
    turned = (
        f'<use href="#a" transform="rotate({360 * n / len(corners):.2f}, {middle}, {middle})"/>'
        for n in range(len(corners))
    )
    return rng.choice(
        [
            f'<polygon points="{listed(corners, " ")}"/>',
            f'<path d="M {listed(corners, " L ")} Z"/>',
            f'<polyline points="{listed([*corners, corners[0]], ", ")}"/>',
            f'<polygon transform="translate({middle}, {middle})" points="\n    {centred}\n  "/>',
            f'<defs><path id="a" d="M{listed(corners[:2], "L")}"/></defs>{"".join(turned)}',
        ]
    )


def _styled(rng: random.Random, figure: str, style: dict[str, str]) -> str:
    attributes = " ".join(f'{name}="{value}"' for name, value in style.items())
    declarations = "; ".join(f"{name}: {value}" for name, value in style.items())
    by_variable = declarations.replace(f"stroke: {style['stroke']}", "stroke: var(--ink)")
    return rng.choice(
        [
            *[f"<g {attributes}>{figure}</g>"] * 3,
            f'<g style="{declarations}">{figure}</g>',
            f'<style>.a {{ {declarations}; }} .a:hover {{ opacity: 0.5; }}</style><g class="a">{figure}</g>',
            f'<style>:root {{ --ink: {style["stroke"]}; }} #b {{ {by_variable} }}</style><g id="b">{figure}</g>',
        ]
    )
