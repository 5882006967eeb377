"""Groups and solids are read from other renderers' pixels, named in captions and answers, and scored."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.exam.conditions import GROUPS, make_case
from benchmarks.exam.marking import is_right
from infinite_world import InfiniteWorldError, Reading, grade_answer, read, score
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import Target

FRONT, BACK = [(40, 100), (160, 100), (160, 220), (40, 220)], [(95, 55), (215, 55), (215, 175), (95, 175)]


def drawn(*strokes, ink="red"):
    image = Image.new("RGB", (256, 256), "white")
    for points in strokes:
        ImageDraw.Draw(image).line(points, ink, 3)
    return image


def square(x, y, side=60):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]


def cube():
    return [FRONT + FRONT[:1], BACK + BACK[:1], *zip(FRONT, BACK, strict=True)]


@pytest.mark.parametrize("group", ["groups", "solids", "no group or solid"])
def test_a_slice_of_the_exam(group):
    cases = [make_case(group, name, 1, index) for name in GROUPS[group] for index in range(2)]
    assert sum(not is_right(group, case, read(case.image)) for case in cases) <= 1


def test_only_separate_like_shapes_are_a_group():
    assert str(read(drawn(square(30, 90), square(150, 100)))) == "2 red squares"
    triangle = [(150, 160), (220, 160), (185, 95), (150, 160)]
    for other in (triangle, square(70, 120), square(45, 105, 30)):  # unlike, overlapping and nested
        assert read(drawn(square(30, 90), other)).exception


def test_a_cube_needs_all_its_edges_and_no_others():
    reading = read(drawn(*cube()))
    assert (reading.figure, reading.count, len(reading.paths())) == ("prism", 4, 12)
    assert np.abs(np.array(reading.vertices)[:, None] - (FRONT + BACK)).max(axis=2).min(axis=0).max() < 2.5
    assert read(drawn(*cube()[:-1])).exception and read(drawn(*cube(), [FRONT[0], FRONT[2]])).exception


def test_a_solid_may_hide_its_far_side():
    visible = [FRONT + FRONT[:1], [FRONT[0], *BACK[:3], FRONT[2]], [FRONT[1], BACK[1]]]
    assert str(read(drawn(*visible))) == "red prism with a base of 4 sides"
    cases = [make_case("shaded solids", name, 1, index) for name in GROUPS["shaded solids"] for index in (2, 3)]
    assert sum(not is_right("shaded solids", case, read(case.image)) for case in cases) <= 1


def test_a_shaded_cube_has_the_colour_of_its_faces():
    faces = {"#6fa8ff": "100,40 160,70 100,100 40,70", "#2f6fe0": "40,70 100,100 100,170 40,140"}
    faces["#1c4fb0"] = "160,70 100,100 100,170 160,140"
    body = "".join(f'<polygon points="{points}" fill="{fill}" stroke="#123"/>' for fill, points in faces.items())
    assert str(read(f'<svg viewBox="0 0 200 200">{body}</svg>')) == "blue prism with a base of 4 sides"


def test_a_tile_is_a_polygon():
    face = "M60 40H140L180 100L140 160H60L20 100Z"
    edge = '<path d="M20 100v12L60 172H140L180 112v-12Z" fill="#900"/>'
    assert read(f'<svg viewBox="0 0 200 200">{edge}<path d="{face}" fill="red"/></svg>').figure.endswith("polygon")


def test_a_square_with_its_diagonals_is_no_tetrahedron():
    corners = square(50, 50, 150)
    assert read(drawn(corners, corners[0:3:2], corners[1:4:2])).exception


@pytest.mark.parametrize(
    ("caption", "target"),
    [
        ("five red circles", ("circles", 5, "red")),
        ("3 squares in blue", ("squares", 3, "blue")),
        ("a cube", ("prism", 4, None)),
        ("a hexagonal prism", ("prism", 6, None)),
        ("a green square pyramid", ("pyramid", 4, "green")),
        ("a 3D tetrahedron", ("pyramid", 3, None)),
        ("a pyramid whose base has seven sides", ("pyramid", 7, None)),
    ],
)
def test_captions(caption, target):
    assert to_target(caption) == Target(*target)


@pytest.mark.parametrize(
    "caption",
    ["two cubes", "three circles and a square", "a circle", "a prism with eight corners", "two overlapping circles"],
)
def test_captions_that_cannot_be_scored(caption):
    with pytest.raises(InfiniteWorldError):
        to_target(caption)


def test_families_give_each_other_no_credit():
    squares, prism, polygon = (Reading(figure, 4, "red") for figure in ("squares", "prism", "regular_polygon"))
    pairs = [(squares, "a square"), (prism, "a square"), (polygon, "four squares"), (polygon, "a cube")]
    pairs += [(squares, "five squares"), (squares, "four circles"), (prism, "a square pyramid"), (prism, "a cube")]
    result = score(*zip(*pairs, strict=True))
    assert [each.score for each in result.grades] == [0, 0, 0, 0, 65, 50, 50, 100]
    assert (result.summary()["zsi_squares"], result.zsi_prism, result.zsi_triangles) == (32.5, 50, None)
    assert "zsi_triangles" not in result.summary()


@pytest.mark.parametrize(
    ("figure", "kind", "right", "wrong"),
    [
        ("triangles", "count", "There are six triangles.", "Three."),
        ("circles", "shape", "They are discs.", "Squares, not circles."),
        ("prism", "count", "It is a hexagonal prism.", "It is a cube."),
        ("pyramid", "shape", "Its faces are triangles, so it is a pyramid.", "A prism or a pyramid."),
    ],
)
def test_answers(figure, kind, right, wrong):
    question = {"kind": kind, "figure": figure, "count": 6, "color": "red"}
    assert grade_answer(right, question).right and not grade_answer(wrong, question).right


@pytest.mark.parametrize(
    ("kind", "truth", "right", "wrong"),
    [
        ("neighbor", "D", "The corner next to B is D.", "A corner that is next to B is C."),
        ("neighbor", "A", "A", "A or D"),
        ("highest", "K", "**k**", "It is not K."),
        ("longest_side", "CH", "The longest side runs from H to C.", "CD"),
    ],
)
def test_answers_about_letters(kind, truth, right, wrong):
    question = {"kind": kind, "question": "Which is next to B?", "answer": truth, "figure": "polygon", "count": 5}
    assert grade_answer(right, question).right and not grade_answer(wrong, question).right


@pytest.mark.parametrize("fill", ["#4a4a10", "#fff9c4"])
def test_a_diagonal_on_one_shade_makes_no_pyramid(fill):
    paint = f'fill="{fill}" stroke="gold" stroke-width="4" stroke-linejoin="round"'
    outline = f'<path d="M200 60L333 157L282 313H118L67 157ZM200 60L118 313" {paint}/>'
    title = '<text x="150" y="30" fill="white" font-size="18">Look carefully</text>'
    assert read(f'<svg viewBox="0 0 400 400"><path d="M0 0H400V400H0" fill="#111"/>{title}{outline}</svg>').exception


def test_pale_edges_do_not_make_a_shaded_pyramid_mixed():
    bases = {"#166524": "307,426 403,390", "#86e08f": "97,376 154,419", "#4ea25a": "154,419 307,426"}
    pen = 'stroke="#e2e8f0" stroke-width="2.5" stroke-linejoin="round"'
    faces = "".join(f'<polygon points="{base} 250,118" fill="{fill}" {pen}/>' for fill, base in bases.items())
    cell = '<path d="M16 0H0V16" fill="none" stroke="#334155" stroke-width="1.6"/>'
    grid = f'<pattern id="grid" width="16" height="16" patternUnits="userSpaceOnUse">{cell}</pattern>'
    paper = "".join(f'<rect width="500" height="500" fill="{fill}"/>' for fill in ("#1a1a2e", "url(#grid)"))
    title = '<text x="150" y="44" font-size="23" font-weight="bold" fill="#e2e8f0">Hexagonal Pyramid</text>'
    reading = read(f'<svg viewBox="0 0 500 500">{grid}{paper}{title}{faces}</svg>')
    assert str(reading) == "green pyramid with a base of 6 sides"


def on_white(*parts):
    return read(f'<svg viewBox="0 0 400 400"><rect width="400" height="400" fill="white"/>{"".join(parts)}</svg>')


def faces(shades, pen='stroke="#222" stroke-width="3" stroke-linejoin="round"'):
    return "".join(f'<polygon points="{points}" fill="{fill}" {pen}/>' for fill, points in shades.items())


BOX = {"#60a5fa": "200,70 310,120 200,175 90,120", "#2563eb": "90,120 200,175 200,320 90,260"}
BOX |= {"#1d4ed8": "200,175 310,120 310,260 200,320"}
RULES = "".join(f'<path d="M{at} 0V400M0 {at}H400" stroke="#999"/>' for at in range(10, 400, 25))
SHADOW = '<ellipse cx="200" cy="305" rx="150" ry="30" fill="#bbb"/>'
HEIGHT = '<path d="M345 120V260" stroke="#222" stroke-width="2"/><text x="355" y="195" font-size="18">h</text>'


@pytest.mark.parametrize("behind", [RULES, SHADOW, HEIGHT])
@pytest.mark.parametrize("pen", ["", 'stroke="#222" stroke-width="3"', 'stroke="white" stroke-width="2"'])
def test_a_solid_is_read_among_its_decoration(behind, pen):
    reading = on_white(behind, faces(BOX, f'{pen} stroke-linejoin="round"'))
    assert str(reading) == "blue prism with a base of 4 sides" and reading.ignored


def test_a_wireframe_may_show_its_height_and_name_its_hidden_corner():
    pen = 'fill="none" stroke="black" stroke-width="2"'
    seen = f'<path d="M190 50L60 330H270L340 240ZM190 50L270 330" {pen}/>'
    hidden = f'<path d="M60 330L150 240H340M150 240L190 50L205 285" stroke-dasharray="7 6" {pen}/>'
    reading = on_white(seen, hidden, '<text x="152" y="266" font-size="18">D</text>')
    assert str(reading) == "black pyramid with a base of 4 sides"


@pytest.mark.parametrize(
    "drawing",
    [
        faces({"#f88": "150,90 210,70 260,90 200,115", "#d33": "150,90 200,115 210,340 60,270"})
        + faces({"#a11": "200,115 260,90 350,260 210,340"}),
        faces({"cyan": "60,80 240,80 240,260 60,260", "orange": "270,130 360,330 160,330"}),
        faces({"#ddd": "70,70 330,70 330,330", "#dddddd": "70,70 330,330 70,330"}),
        '<path d="M200 50L310 300A110 35 0 0 1 90 300Z" fill="green"/>',
    ],
    ids=["a frustum", "overlapping fills", "an upright fill with a diagonal", "a cone"],
)
def test_a_look_alike_is_neither_a_solid_nor_its_silhouette(drawing):
    assert on_white(drawing).exception


def test_a_hatched_polygon_is_that_polygon():
    hatch = '<pattern id="h" width="9" height="9" patternUnits="userSpaceOnUse" patternTransform="rotate(40)">'
    hatch += '<path d="M4 0V9" stroke="red" stroke-width="1.5"/></pattern>'
    reading = on_white(
        hatch, faces({"url(#h)": "70,120 260,50 350,210 230,340 90,300"}, 'stroke="red" stroke-width="3"')
    )
    assert (str(reading), reading.ignored) == ("red irregular polygon with 5 sides", ("texture",))


def numbered(shape, count, at):
    cells = [(50 + 75 * (index % 5), 80 + 110 * (index // 5), index + 1) for index in range(count)]
    number = f'<text x="{{0}}" dy="{at}" y="{{1}}" font-size="18" font-weight="bold" text-anchor="middle">{{2}}</text>'
    return "".join((shape + number).format(*cell) for cell in cells)


@pytest.mark.parametrize("frame", ["", '<rect x="6" y="6" width="388" height="388" fill="none" stroke="gray"/>'])
def test_numerals_and_a_frame_are_no_part_of_a_group(frame):
    circle = '<circle cx="{0}" cy="{1}" r="28" fill="none" stroke="red" stroke-width="2"/>'
    triangle = '<path d="M{0} {1}m0 -28l28 50h-56z" fill="orange"/>'
    assert str(on_white(frame, numbered(circle, 11, at=6))) == "11 red circles"
    assert str(on_white(frame, numbered(triangle, 5, at=45))) == "5 orange triangles"


def test_a_fan_of_diagonals_is_no_pyramid():
    fan = '<path d="M200 40L60 280L340 120M60 280H340" fill="none" stroke="#222" stroke-width="3"/>'
    assert on_white(faces({"#9c9": "200,40 340,120 340,280 200,360 60,280 60,120"}), fan).exception


def test_a_mid_grey_fill_is_no_tint_of_its_black_outline():
    assert on_white(faces({"#999": "70,120 260,50 350,210 230,340"})).color == "gray"
