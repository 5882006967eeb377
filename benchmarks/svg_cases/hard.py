"""These drawings are hard for a renderer: they have errors that a browser forgives, recent CSS, or animation."""

from .features import LINE, PEN, POINTS, STOPS, bar, hexagon, styled, svg


def _points(points: str, tag: str = "polygon") -> str:
    return svg(f'<{tag} points="{points}" {PEN}/>')


def _path(data: str) -> str:
    return svg(f'<path d="{data}" {PEN}/>')


def _moved(transform: str) -> str:
    return bar(f'transform="{transform}"')


def _smil(attributes: str, animation: str) -> str:
    return svg(hexagon(attributes, animation))


TRANSFORMS = [
    *("translate (20,40)", "rotate (30, 100, 100)", "translate(20 40)scale(.7)", "translate(20,40),scale(.7)"),
    *("translate(20-30)", "scale(.5.8)", "translate(20px,40px)", "translate(10%,20%)", "translateY(40)", "rotate(20,"),
    *("translate(20,40", "translate(20,40) junk", "TRANSLATE(20,40)", "rotate(30 100)", "translate(2e1,+4e1)", "none"),
    *("translate(20,40);", "translate(20,,40)", "matrix(1 .2 -.2 1 9 -9)", "scale(0)", "translate(30.,40.)", ""),
    *("translate(20,40,)", "translate(20,40),", "translate(100/2, 9)", "\n translate( 20 , 40 )\n", "skewY(-15)"),
]
POINT_LISTS = [
    *(f"{POINTS} 50", f"{POINTS} x", f"{POINTS},", f"{POINTS} Z", POINTS.replace(" ", ", "), POINTS.replace(" ", ";")),
    *("100,20 180,180 20,180 ... 50,50", "(100,20) (180,180) (20,180)", "100px,20px 180px,180px 20px,180px"),
    *("50%,10% 90%,90% 10%,90%", "100,20 180,180 20,180 100+9,50", "100,20 180,180 20,180 9*2,50", "100,20 180,180"),
    *(
        "100,20 /* top */ 180,180 20,180",
        "100,20 180,180 20,180 NaN,NaN",
        "100,20,,180,180 20,180",
        "1e2,2e1 180-9 9 99",
    ),
    *("100,20 180,180 20,180 <!-- left -->", "100,20 180,180 20,180 # left", "100.,20. 180.,180. 20.,180."),
]
PATHS = [
    *(
        "L20 20 180 20 100 150Z",
        "M20 20 180 20 100 150",
        "m20,20 160,0-80,130z",
        "M20 20H180V99ZL99 180",
        "M20,20,L180,20",
    ),
    *("M20 20L180 20L100", "M20 99a40 40 0 1180 0", "M20 20L180 20 // top\nL99 150Z", "M20 20L180 20L99 150Z junk"),
    *("M20 20L180 20L99px 150Z", "M20 20L180 20, L99 150, Z", "M20 99A0 0 0 0 1 180 99", "M 20 20 L 180 20 Z 99 150"),
]
LENGTHS = [
    "50px",
    "50 px",
    "50+20",
    "5e1",
    "calc(20 + 30)",
    "calc(20px + 15%)",
    "3em",
    "50;",
    "50,",
    "auto",
    "-50",
    "50.",
]
DRAWS = ".a {fill:none; stroke:red; stroke-width:4; stroke-dasharray:600; stroke-dashoffset:600}"

SAME_PIXELS = {
    **{f"transform {each!r}": _moved(each) for each in TRANSFORMS},
    **{f"points {each!r}": _points(each) for each in POINT_LISTS},
    **{f"path {each!r}": _path(each) for each in PATHS},
    **{f"x1 {each!r}": svg(f'<line x1="{each}" y1="20" x2="150" y2="150" {PEN}/>') for each in LENGTHS},
    **{f"r {each!r}": svg(f'<circle cx="99" cy="99" r="{each}"/>') for each in LENGTHS},
    "polyline with junk": _points("20,20 180,20 99,150 and", "polyline"),
    "negative stroke": svg(f"<g {PEN}>{hexagon('stroke-width=' + repr('-2'))}</g>"),
    "dashes of zero": svg(hexagon(f'{PEN} stroke-dasharray="0"')),
    "dots": svg(hexagon(f'{PEN} stroke-dasharray="0 9" stroke-linecap="round"')),
    "ellipse with one radius": svg('<ellipse cx="99" cy="99" rx="50"/>'),
    "em with a font size": svg('<g font-size="40"><rect x="1em" y="1em" width="2em" height="1em"/></g>'),
    "camel-case attribute": svg(hexagon('fill="none" stroke="red" strokeWidth="9"')),
    "colour with a semicolon": svg(hexagon('fill="red;" stroke="blue"')),
    "colour without a hash": svg(hexagon('fill="ff0000" stroke="light blue"')),
    "invalid keyword": svg(f'<g stroke-linecap="round">{LINE.format(PEN + " stroke-linecap=" + repr("x"))}</g>'),
    "unknown element": svg(f"<figure>{hexagon()}</figure><circle r='50'/>"),
    "shape in a shape": svg(hexagon(PEN, "<circle r='90'/>")),
    "unclosed shapes": svg("".join(f'<line x1="20" x2="180" y1="{y}" y2="{y}" {PEN}>' for y in (50, 99))),
    "link": svg(f'<a href="#">{hexagon()}</a>'),
    "switch": svg(f"<switch>{hexagon()}<circle r='50'/></switch>"),
    "use of itself": svg(f'<g id="g">{hexagon()}<use href="#g" x="9"/></g>'),
    "use of nothing": svg(f'{hexagon()}<use href="#none"/>'),
    "use of a hidden one": svg(f'<g display="none">{LINE.format(PEN)}</g><use href="#l" y="50"/>'),
    "use with a sheet": svg(
        f'<defs>{LINE.format("")}</defs><use href="#l" class="u"/><use href="#l" y="50"/>',
        css="use {stroke:red; stroke-width:5} .u {stroke:blue; transform:translateY(20px)}",
    ),
    "id twice": svg(f'<defs>{LINE.format(PEN)}<circle id="l" r="50"/></defs><use href="#l"/>'),
    "id with a space": svg(f'<linearGradient id="a b">{STOPS}</linearGradient>' + hexagon("fill=\"url('#a b')\"")),
    "missing paint": svg(hexagon('fill="url(#none)" stroke="red"')),
    "gradient by link": svg(
        f'<linearGradient id="a">{STOPS}</linearGradient><linearGradient id="g" href="#a" '
        'gradientTransform="rotate (60)"/>' + hexagon('fill="url(#g)"')
    ),
    "glow on a level line": svg(
        '<filter id="f"><feGaussianBlur stdDeviation="1"/></filter>'
        + LINE.format(PEN + ' filter="url(#f)"')
        + hexagon()
    ),
    "viewBox with units": svg(root='width="200" height="200" viewBox="0 0 100px 100px"'),
    "viewBox of three": svg(root='width="200" height="200" viewBox="0 0 100"'),
    "slice": svg(root='width="250" height="120" viewBox="0 0 200 200" preserveAspectRatio="xMinYMax slice"'),
    "root with a transform": svg(root='viewBox="0 0 200 200" transform="rotate(90)"'),
    "crisp edges": svg(hexagon(f'{PEN} shape-rendering="crispEdges"')),
    "nesting": styled("svg { .a {fill:green; &.b {stroke:blue; stroke-width:5} &:hover {fill:red}} }"),
    "nesting, a child": styled("svg {fill:red; > polygon {fill:green} & circle {fill:blue}}"),
    "nested media": styled(".a {fill:red; @media (min-width:10px) {fill:green}}"),
    "layers": styled("@layer x, y; @layer y {.a {fill:green}} @layer x {#h {fill:red}}"),
    "layer and none": styled("polygon {fill:green} @layer x {#h {fill:red}}"),
    "layers, important": styled("@layer x {.a {fill:green !important}} #h {fill:red !important}"),
    "supports": styled("@supports (fill:red) {.a {fill:green}} @supports not (fill:red) {.a {fill:red}}"),
    "media, light": styled(".a {fill:red} @media (prefers-color-scheme: light) {.a {fill:green}}"),
    "media, motion": styled(".a {fill:red} @media (prefers-reduced-motion: no-preference) {.a {fill:green}}"),
    "media, not print": styled(".a {fill:red} @media not print {.a {fill:green}}"),
    "media, a list": styled(".a {fill:red} @media print, screen {.a {fill:green}}"),
    "import": styled("@import url('https://fonts.invalid/a.css'); .a {fill:green}"),
    "is, where, has": styled("svg:has(polygon) :is(.a, .z) {fill:green} :where(#h) {fill:red}"),
    "attribute selector": styled('[id^="h"][class~=b] {fill:green}'),
    "camel-case selector": svg(
        f'<linearGradient id="g"><stop/><stop offset="1"/></linearGradient>{hexagon("fill=url(#g)")}',
        css="linearGradient stop {stop-color:green}",
    ),
    "comment of another language": styled("// the figure\n.a {fill:red} .b {stroke:green; stroke-width:5}"),
    "unclosed rule": styled(".a {fill:green"),
    "registered property": styled(
        "@property --c {syntax:'<color>'; inherits:true; initial-value:green} .a {fill:var(--c)}"
    ),
    "relative colour": styled(".a {fill:rgb(from red g r b)}"),
    "trigonometry": bar('style="transform:translate(calc(40px * cos(60deg)), calc(40px * sin(60deg)))"'),
    "clamp": bar('style="width:clamp(20px, 10%, 99px); height:max(9px, 20%)"'),
    "turns by index": bar('style="--i:2; transform-origin:100px 100px; transform:rotate(calc(var(--i) * 360deg / 7))"'),
    "zoom of a group": svg(f'<g style="scale:50%; translate:25% 25%">{hexagon()}</g>'),
    "half a turn in depth": bar('style="transform-origin:50% 30%; transform:rotateX(180deg)"'),
    "clip in CSS": styled(".a {fill:red; clip-path:polygon(50% 0, 100% 100%, 0 100%)}"),
    "round clip in CSS": styled(".a {fill:red; clip-path:circle(40%)}"),
    "hue-rotate": styled(".a {fill:red; filter:hue-rotate(120deg) brightness(1.5)}"),
    "filter on the root": svg(root='viewBox="0 0 200 200" style="filter:invert(1)"'),
    "all unset": styled(".a {all:unset}", 'fill="red"'),
    "hidden root": svg(root='viewBox="0 0 200 200" opacity="0"'),
    "fill-box of a use": svg(
        f'<defs>{hexagon("id=h")}</defs><use href="#h"/>',
        css="use {transform-box:fill-box; transform-origin:center; scale:.5}",
    ),
    "draws itself in turn": styled(
        DRAWS + ".a {animation:d 2s ease-in-out 1s forwards} @keyframes d {to {stroke-dashoffset:0}}"
    ),
    "draws itself, longhand": styled(
        DRAWS + ".a {animation-name:d; animation-duration:2s; animation-fill-mode:forwards}"
        "@keyframes d {from {stroke-dashoffset:600} 50%, 100% {stroke-dashoffset:0}}"
    ),
    "two animations": styled(
        DRAWS + ".a {animation:d 1s cubic-bezier(.1,.2,.3,1) forwards, f 1s 1s forwards}"
        "@keyframes d {to {stroke-dashoffset:0}} @keyframes f {to {fill:gold}}"
    ),
    "animation that lapses": styled(".a {fill:red; animation:f 1s} @keyframes f {to {fill:blue}}"),
    "animation in reverse": styled(
        ".a {animation:f 1s reverse forwards} @keyframes f {from {fill:red} to {fill:blue}}"
    ),
    "animation there and back": styled(
        ".a {animation:f 1s 2 alternate both} @keyframes f {0% {fill:red} 100% {fill:blue}}"
    ),
    "animation, paused": styled(".a {fill:red; animation:f 1s paused forwards} @keyframes f {to {fill:blue}}"),
    "animation under important": styled(".a {fill:red !important; animation:f 1s both} @keyframes f {to {fill:blue}}"),
    "animation by a variable": styled(".a {--n:f 1s both; animation:var(--n)} @keyframes f {to {fill:blue}}"),
    "grows": styled(".a {transform:scale(0); animation:g 1s forwards} @keyframes g {to {transform:scale(1)}}"),
    "SMIL over CSS": _smil(
        'style="opacity:0"', '<animate attributeName="opacity" values="0;1" dur="1s" fill="freeze"/>'
    ),
    "SMIL of points": _smil(PEN, '<animate attributeName="points" to="9,9 190,9 99,190" dur="1s" fill="freeze"/>'),
    "SMIL by": svg(
        '<circle cx="50" cy="99" r="30"><animate attributeName="cx" by="90" dur="1s" fill="freeze"/></circle>'
    ),
    "SMIL in a chain": _smil(
        'opacity="0"',
        '<animate id="a" attributeName="fill" to="red" dur="1s" fill="freeze"/>'
        '<animate attributeName="opacity" to="1" begin="a.end" dur="1s" fill="freeze"/>',
    ),
    "SMIL by link": svg(hexagon('id="h" opacity="0"') + '<set href="#h" attributeName="opacity" to="1" begin="1s"/>'),
    "SMIL on a click": _smil(PEN, '<set attributeName="opacity" to="0" begin="click"/>'),
    "SMIL turn": _smil(
        PEN, '<animateTransform attributeName="transform" type="rotate" to="30 100 100" dur="1s" fill="freeze"/>'
    ),
    "SMIL motion": svg('<circle r="30"><animateMotion path="M0 0L99 99" dur="1s" fill="freeze"/></circle>'),
    "script": svg(hexagon('id="h"') + "<script>document.getElementById('h').setAttribute('fill', 'red')</script>"),
    "script in the page": svg("<g id='g'/>") + f"<script>g.innerHTML = '{hexagon()}'</script>",
    "foreignObject": svg(
        hexagon() + '<foreignObject width="200" height="200"><div xmlns="http://www.w3.org/1999/xhtml" '
        'style="height:200px; background:blue"></div></foreignObject>'
    ),
    "page with a variable background": "<style>:root {--g:navy} body {background:var(--g)}</style>" + svg(),
    "background, overridden": svg(root='viewBox="0 0 200 200" style="background:none"', css="svg {background:black}"),
    "backgrounds in layers": f'<style>body {{background:black}}</style><div style="background:#fff8">{svg()}</div>',
    "paint order on the root": svg(
        hexagon(""), 'viewBox="0 0 200 200" paint-order="stroke" stroke="red" stroke-width="9"'
    ),
    "grayscale": styled(".a {fill:red; filter:grayscale(100%) contrast(.8)}"),
    "blur": styled(".a {fill:red; filter:blur(2px)}"),
    "shadow of a line": svg(LINE.format(PEN), css="line {filter:drop-shadow(#0008 5px 9px 2px)}"),
    "shorthand after a longhand": styled(
        ".a {opacity:.2; animation-fill-mode:forwards; animation:f 1s} @keyframes f {to {opacity:1}}"
    ),
    "use in a clip": svg(
        f'<defs>{hexagon("id=h")}<clipPath id="c"><use href="#h"/></clipPath></defs>'
        '<rect width="200" height="200" fill="var(--x, red)" clip-path="url(#c)"/>'
    ),
    "hsl without units": svg(hexagon('fill="hsl(200,80,50)" stroke="hsl(20 80 50)" stroke-width="9"')),
    "system colours": svg(hexagon('fill="Canvas" stroke="CanvasText"')),
    "important in an attribute": svg(hexagon('fill="red !important"')),
    "huge text": svg(hexagon() + '<text x="9" y="150" font-family="Arial" font-size="120">Six</text>'),
    "stretched text": svg('<text y="99" textLength="180" lengthAdjust="spacingAndGlyphs">II</text>'),
    "endless line": svg(f'<line x1="-1e7" y1="50" x2="1e7" y2="150" {PEN}/>'),
}

# These name the drawings above that we refuse to draw.
UNSUPPORTED = {
    *("registered property", "relative colour", "clip in CSS", "round clip in CSS", "all unset", "SMIL by"),
    *("SMIL motion", "script", "script in the page", "foreignObject", "stretched text", "endless line"),
}
