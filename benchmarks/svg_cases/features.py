"""Each of these drawings uses one feature of SVG or CSS that language models use."""

POINTS = "100,20 169.3,60 169.3,140 100,180 30.7,140 30.7,60"
NS = 'xmlns="http://www.w3.org/2000/svg"'
PEN = 'fill="none" stroke="red" stroke-width="4"'


def hexagon(attributes: str = PEN, inside: str = "") -> str:
    """Return a regular hexagon's element."""
    return f'<polygon points="{POINTS}" {attributes}>{inside}</polygon>'


def svg(content: str | None = None, root: str = 'viewBox="0 0 200 200"', css: str = "", namespace: str = NS) -> str:
    """Return a document, which holds a red hexagon by default."""
    return f"<svg {namespace} {root}>{css and f'<style>{css}</style>'}{hexagon() if content is None else content}</svg>"


def styled(css: str, attributes: str = "") -> str:
    """Return a document with a style sheet, and a hexagon that has the classes `a` and `b` and the id `h`."""
    return svg(hexagon(f'class="a b" id="h" {attributes}'), css=css)


def bar(attributes: str) -> str:
    """Return a document with a blue bar, which shows any transform."""
    return svg(f'<rect x="60" y="80" width="80" height="30" fill="blue" {attributes}/>')


LINE = '<line id="l" x1="30" y1="30" x2="170" y2="30" {}/>'
STOPS = '<stop offset="0%" style="stop-color:hsl(0 100% 50%)"/><stop offset="1" stop-color="blue" stop-opacity=".5"/>'
ARROW = (
    '<marker id="m" viewBox="0 0 10 10" refX="5" refY="5" orient="auto-start-reverse"><path d="M0 0L10 5L0 10z" {}/>'
)
GLOW = '<feGaussianBlur stdDeviation="3" result="b"/><feMerge><feMergeNode in="b"/><feMergeNode in="SourceGraphic"/>'
DRAWN = ".a {fill:none; stroke:red; stroke-dasharray:600; stroke-dashoffset:600; animation:d 1ms forwards}"
COLORS = [
    *("RED", "rebeccapurple", "#F00", "#0000ff80", "#08f8", "transparent", "None", "rgb(0,128,0)", "rgb(0%,50%,100%)"),
    *("rgba(255,0,0,.5)", "rgb(255 128 0)", "rgb(255 0 0 / 40%)", "hsl(120,100%,30%)", "hsla(240,100%,50%,0.6)"),
    *("hsl(280deg 80% 40%)", "hsl(.1turn 100% 50% / .8)", "hwb(200 10% 20%)", "lab(50% 60 40)", "lch(60% 50 140)"),
    *(
        "oklch(62% 0.2 260)",
        "oklab(.6 .15 .1)",
        "color(srgb 0 .5 1)",
        "color(display-p3 1 0 0)",
        "light-dark(red,blue)",
    ),
    *("color-mix(in srgb, red 30%, blue)", "color-mix(in oklab, red, white 40%)", "hsl(calc(60 * 2) 100% 40%)"),
    *("no-such-colour", "#12345", "url(#missing) green", "inherit", "currentcolor"),
]

# These must match Chromium pixel for pixel, but for anti-aliasing.
SAME_PIXELS = {
    **{
        f"colour {color}": svg(f'<g fill="orange" color="teal" stroke="black">{hexagon(f"fill={color!r}")}</g>')
        for color in COLORS
    },
    "viewBox only": svg(),
    "size only": svg(root='width="200" height="240"'),
    "size in units": svg(root='width="6cm" height="15em" viewBox="0 0 200 200"'),
    "size in CSS": svg(root='style="width:220px;height:200px"'),
    "size in a sheet": svg(root='width="50" height="50"', css="svg {width:220px; height:200px}"),
    "width only": svg(root='width="240" viewBox="0 0 300 200"'),
    "height only": svg(root='height="120" viewBox="0,0,300,200"'),
    "size in percent": svg(root='width="100%" height="100%" viewBox="0 0 200 200"'),
    "responsive": svg(root='viewBox="0 0 200 200" style="width:100%;height:auto;display:block"'),
    "letterbox": svg(root='width="250" height="120" viewBox="0 0 200 200"'),
    "stretched": svg(root='width="250" height="120" viewBox="0 0 200 200" preserveAspectRatio="none"'),
    "fractional viewBox": svg('<rect x=".2" y=".2" width=".6" height=".6"/>', 'viewBox="0 0 1.5 1"'),
    "centred viewBox": svg('<rect x="-.5" y="-.5" width="100%" height="50%"/>', 'viewBox="-1.2 -1.2 2.4 2.4"'),
    "lower-case viewbox": svg(root='viewbox="0 0 200 200"'),
    "percentages": svg(f'<line x1="10%" y1="20%" x2="90%" y2="70%" {PEN}/><circle cx="50%" cy="50%" r="20%"/>'),
    "percentages, no viewBox": svg('<rect x="10%" y="10%" width="50%" height="70%"/>', 'width="250" height="100"'),
    "calc": bar('style="width:calc(50% - 20px);height:3rem"'),
    "nested svg": svg(f'<svg x="50" y="20" width="50%" height="100" viewBox="0 0 200 200">{hexagon()}</svg>'),
    "background": svg(root='viewBox="0 0 200 200" style="background:#123"'),
    "background-color": svg(css="svg {background-color:hsl(50 100% 80%)}"),
    "background rect": svg('<rect width="100%" height="100%" fill="#111"/>' + hexagon()),
    "style on the root": svg(hexagon(""), 'viewBox="0 0 200 200" fill="none" stroke="blue" opacity=".6"'),
    "no xmlns": svg(namespace=""),
    "wrong xmlns": svg(namespace='xmlns="https://www.w3.org/2000/svg"'),
    "prolog": '<?xml version="1.0" encoding="UTF-8"?>\n' + svg(),
    "HTML entities": svg("<title>A&nbsp;hexagon &mdash; 120&deg;</title>" + hexagon()),
    "bare ampersand": svg("<desc>Red & regular, 5 < 6</desc>" + hexagon()),
    "dashes in a comment": svg("<!-- the -- hexagon, not a </svg> --->" + hexagon()),
    "comment inside a tag": svg(hexagon(f"{PEN} <!-- red -->")),
    "bare attributes": svg(hexagon("fill=none stroke=blue stroke-width=3 hidden")),
    "repeated attribute": svg(hexagon('fill="red" fill="blue"')),
    "unclosed group": svg("<g>" + hexagon()),
    "stray text": svg(f"\n// the figure\n{hexagon()}\n"),
    "upper case": f'<SVG VIEWBOX="0 0 200 200"><POLYGON POINTS="{POINTS}" FILL="red"/></SVG>',
    "points on lines": svg(f'<polygon points="\n{POINTS.replace(" ", chr(10))}\n" {PEN}/>'),
    "path with an error": svg(f'<path d="M20 20 L180 20 L100 150 L x y Z" {PEN}/>'),
    "curves": svg(f'<path d="M20 100Q60 10 100 100T180 100A40 40 0 0 1 100 150c-9 9-40 9-60-9z" {PEN}/>'),
    "rounded rect": bar('rx="12"'),
    "dashes and caps": svg(hexagon(f'{PEN} stroke-dasharray="12, 9" stroke-linecap="round" stroke-linejoin="bevel"')),
    "even-odd": svg('<path d="M100 10L40 190L190 70H10L160 190z" style="fill-rule:evenodd"/>'),
    "paint order": svg(hexagon('fill="gold" stroke="red" stroke-width="16px" paint-order="stroke"')),
    "opacity in percent": svg(hexagon('fill="red" fill-opacity="40%"')),
    "text": svg(hexagon() + '<text x="9" y="195" font-family="Arial"><tspan>Six</tspan> sides</text>'),
    "hidden": svg(hexagon() + '<circle r="90" style="display:none"/><circle r="70" visibility="hidden"/>'),
    "class": styled(".a {fill:none; stroke:blue; stroke-width:5px} /* note */"),
    "specificity": styled("#h {fill:green} .a.b {fill:red} polygon {fill:blue}", 'fill="black"'),
    "important": styled(".a {fill:green !important}", 'style="fill:red"'),
    "invalid declaration": styled(".a {fill:green; fill:nonsense; stroke-width:; ;}"),
    "CDATA": styled("<![CDATA[ svg > .a {fill:green} ]]>"),
    "hover": styled(".a {fill:green; transition:all 1s} .a:hover {fill:red} .a::before {fill:blue}"),
    "media": styled("@media screen {.a {fill:green}} @media (prefers-color-scheme: dark) {.a {fill:white}}"),
    "nth-child": svg(
        "<g>" + "".join(f'<path d="M20 {y}H180"/>' for y in (40, 80, 120)) + "</g>",
        css="path {stroke:red; stroke-width:6} path:nth-child(2n) {stroke:blue} g :last-of-type:not(.x) {stroke:green}",
    ),
    "geometry in CSS": svg(
        "<circle/><path/>", css='circle {cx:50px; cy:50px; r:30px} path {d:path("M99 99H180V180z")}'
    ),
    "var fallback": styled(".a {fill:var(--ink, var(--other, red))}"),
    "var on :root": styled(":root {--ink:#08f; --w:6px} .a {fill:none; stroke:var(--ink); stroke-width:var(--w)}"),
    "var in an attribute": svg(hexagon('fill="var(--c)"'), 'viewBox="0 0 200 200" style="--c:green"'),
    "var in a colour": styled("svg {--h:200; --c:hsl(var(--h) 90% 40%)} .a {--h:0; fill:var(--c)}"),
    "var undefined": styled("svg {fill:green} .a {fill:var(--none)}", 'fill="red"'),
    "var in a cycle": styled(".a {--x:var(--y); --y:var(--x); fill:var(--x, blue)}"),
    "var through use": svg(
        f"<defs>{LINE.format('style=' + repr('stroke:var(--c);stroke-width:6'))}</defs>"
        '<use href="#l" style="--c:red"/><use href="#l" y="50" style="--c:blue"/>'
    ),
    "currentColor": svg(hexagon('fill="currentColor"'), 'viewBox="0 0 200 200" style="color:purple"'),
    "use": svg(f'<defs>{LINE.format("")}</defs><g {PEN}><use href="#l"/><use href="#l" y="40" stroke="blue"/></g>'),
    "undeclared xlink": svg(LINE.format(PEN) + '<use xlink:href="#l" transform="translate(0 60)"/>'),
    "symbol": svg(f'<symbol id="s" viewBox="0 0 200 200">{hexagon()}</symbol><use href="#s" width="99" height="99"/>'),
    "symbol with var": svg(
        f'<symbol id="s" viewBox="0 0 200 200">{hexagon("fill=" + repr("var(--c)"))}</symbol>'
        '<use href="#s" x="40" y="60" width="99" height="99" style="--c:green"/>'
    ),
    "markers": svg(
        ARROW.format('fill="context-stroke"') + "</marker>" + LINE.format(PEN), css="line {marker:url('#m')}"
    ),
    "linear gradient": svg(
        f'<linearGradient id="g" x2="100%" y2="100%">{STOPS}</linearGradient>{hexagon("fill=url(#g)")}'
    ),
    "radial gradient": svg(f'<radialGradient id="g" r="40%">{STOPS}</radialGradient>' + hexagon("fill='url(\"#g\")'")),
    "gradient on a level line": svg(
        f'<linearGradient id="g">{STOPS}</linearGradient>{LINE.format("stroke=" + repr("url(#g)"))}{hexagon()}'
    ),
    "pattern": svg(
        f'<pattern id="p" width="25" height="25" patternUnits="userSpaceOnUse"><path d="M0 12H25" {PEN}/></pattern>'
        '<rect width="200" height="200" fill="url(#p)"/>'
    ),
    "clip": svg('<clipPath id="c"><circle cx="99" cy="99" r="72"/></clipPath>' + hexagon('clip-path="url(#c)"')),
    "mask": svg('<mask id="k"><rect width="99" height="200" fill="white"/></mask>' + hexagon('mask="url(#k)"')),
    "glow": svg(f'<filter id="f">{GLOW}</feMerge></filter>' + hexagon(f'{PEN} filter="url(#f)"')),
    "feDropShadow": svg(
        '<filter id="f"><feDropShadow dx="5" dy="5" flood-color="rgb(0 0 0 / .5)"/></filter><desc>&</desc>'
        + hexagon('fill="red" filter="url(#f)"')
    ),
    "drop-shadow()": styled(".a {fill:red; filter:drop-shadow(6px 6px 2px rgb(0 0 255 / 60%))}"),
    "missing filter": svg(hexagon(f'{PEN} filter="url(#f)" clip-path="url(#c)"')),
    "blending": svg(hexagon('fill="cyan"') + '<circle r="120" fill="yellow" style="mix-blend-mode:multiply"/>'),
    "transform list": bar('transform="translate(20,-10) rotate(30 100 100) scale(.8) skewX(10)"'),
    "transform with units": bar('transform="rotate(30deg)"'),
    "transform in CSS": bar('style="transform:translate(10%, 20px) rotate(.05turn) scaleY(1.5)"'),
    "transform in CSS, no units": bar('transform="translate(0 50)" style="transform:rotate(30)"'),
    "transform-origin": bar('transform="rotate(40)" transform-origin="100 100"'),
    "transform-origin: center": bar('style="transform:rotate(40deg);transform-origin:center"'),
    "transform-origin: top right": bar('style="transform:scale(.5);transform-origin:top right"'),
    "transform-origin, centred viewBox": svg(
        '<rect width="40" height="20" style="transform:rotate(20deg);transform-origin:50% 50%"/>',
        'viewBox="-100 -100 200 200"',
    ),
    "transform-box": bar('style="transform:rotate(70deg);transform-origin:0 50%;transform-box:fill-box"'),
    "transform-box of a group": svg(
        f'<g style="transform:scale(.5);transform-origin:bottom;transform-box:fill-box">{hexagon()}</g>'
    ),
    "rotate and scale": bar('style="rotate:30deg;scale:1.2 .8;translate:9px 9px;transform-origin:center"'),
    "flipped root": svg('<path d="M20 20H180L99 99z"/>', 'viewBox="0 0 200 200" style="transform:scaleY(-1)"'),
    "non-scaling stroke": svg(
        f'<path d="M-1-1H1L0 1z" transform="scale(.8)" {PEN} vector-effect="non-scaling-stroke"/>',
        'width="200" height="200" viewBox="-1 -1 2 2"',
    ),
    "pathLength": svg(hexagon(f'{PEN} pathLength="6" stroke-dasharray="2 1"')),
    "draws itself": styled(DRAWN + "@keyframes d {to {stroke-dashoffset:0}}"),
    "fades in": styled(".a {opacity:0; animation:f 1ms; animation-fill-mode:both} @keyframes f {100% {opacity:1}}"),
    "SMIL": svg(hexagon('opacity="0"', '<animate attributeName="opacity" to="1" dur="1ms" fill="freeze"/>')),
    "page with a sheet": "<!DOCTYPE html><html><head><style>:root {--c:gold} body {background:#112; color:red}"
    f".a {{fill:var(--c); stroke:currentColor}}</style></head><body><div>{svg(hexagon('class=a'))}</div></body></html>",
    "page with a styled div": f'<div style="background:navy">{svg()}</div>',
}

# These differ from Chromium on purpose, since we have no window. They must be read as the same figure.
SAME_READING = {
    "no size": svg(root=""),
    "no size, far from the origin": svg(f'<g transform="translate(300 200) scale(1.5)">{hexagon()}</g>', ""),
    "no size, with a background": svg('<rect width="100%" height="100%" fill="black"/>' + hexagon(), ""),
    "no size, with a fixed background": svg('<rect width="200" height="200" fill="white"/>' + hexagon(), ""),
    "no size, at the origin": svg('<rect x="2" y="2" width="100" height="100" fill="red"/>', ""),
    "no size, lines": svg("".join(f'<path d="M20 {y}H280" {PEN}/>' for y in (20, 50, 80, 110)), ""),
    "percent size, no viewBox": svg(root='width="100%" height="100%"'),
    "width, no viewBox": svg(root='width="300"'),
    "gradient background": svg(css="svg {background:linear-gradient(135deg, #eef 0%, #dde 100%)}"),
    "another font": svg(hexagon() + '<text x="60" y="197" font-size="12" font-weight="bold">Six sides</text>'),
    "spinning": styled(
        ".a {fill:red; transform-origin:center; animation:s 9s infinite} @keyframes s {to {rotate:1turn}}"
    ),
}
