"""The named thresholds of the robust reader, each with its unit and its reason.

`Tolerances` says how sloppy a drawing may be, and users may pass their own. The constants below
it say what pixels can resolve. A change to any default changes scores, and needs a new
`METRIC_VERSION`.

Units: a *level* is the root-mean-square difference of the three 0-255 channels. *Size* is the
longer side of the figure's bounding box. The *pixel scale* is the finest detail that the image holds:
one pixel, or more where it is blurred or enlarged. A fit's *residual* is the root-mean-square distance
of a curve from it.
"""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

from ..support.errors import InfiniteWorldError

METRIC_VERSION = "3"


@dataclass(frozen=True)
class Tolerances:
    """How far a drawing may stray from the ideal figure.

    Attributes:
        gap: The longest break in an outline, as a share of the mean side. A missing side is
            about 1. A ruled outline gets half of this.
        overshoot: How far a stroke may run past the outline, as a share of the figure's size.
        straightness: How far a line may bow, as a share of its length.
        corner: The least turn, in degrees, that is a corner in a freehand outline.
        side: How far a regular polygon's sides and radii may be from their mean, as a share of it.
        angle: How far a regular polygon's angles may be from the ideal, in degrees. A freehand
            outline gets half as much again of this and of `side`.
        parallel: The widest angle between any two parallel lines, in degrees.
        faint: The faintest stroke that counts, as a share of the figure's contrast.
    """

    gap: float = 0.45
    overshoot: float = 0.45
    straightness: float = 0.06
    corner: float = 22.0
    side: float = 0.08
    angle: float = 8.0
    parallel: float = 5.0
    faint: float = 0.15

    def __post_init__(self) -> None:
        for name in (entry.name for entry in fields(self)):
            value = getattr(self, name)
            most = 90 if name in ("corner", "angle", "parallel") else 1
            if not isinstance(value, int | float) or not 0 <= value <= most:
                raise InfiniteWorldError(f"tolerance {name} must be from 0 to {most}, not {value!r}")
            object.__setattr__(self, name, float(value))


class PolygonCosts(NamedTuple):
    """What each flaw of a polygon costs, in nats. `python -m benchmarks.polygon_costs` fits these.

    An *excess* is the logarithm of a ratio, or 0 if the ratio is below 1.
    """

    base: float  # for being a polygon at all
    turning: float  # the logarithm of the whole turning, in full turns; zigzags that fit are no accident
    # Sides
    crooked: float  # the mean logarithm of the residual of a side's middle over that of an arc with the same turns
    most_crooked: float  # the greatest such logarithm for a whole side
    worst_side: float  # the logarithm of the worst side's residual over the noise; it shows a missed corner
    stubs: float  # the summed excess of a blunt tip's length over each side's
    uneven: float  # in a round figure, the summed excess of half the mean side over each; a pen's polyline has much
    # Corners, whose dullness is the share of their turn that the bows of their sides explain; a circle has 1
    dull: float  # the summed dullness above 0.4
    flat: float  # the summed excess of a slight turn over each corner's; 0.7 `corner` is never slight
    # A hand's flaws, which count only as far as the first does
    hand: float  # the excess of the sides' residual over the noise, up to 1: a ruler has 0, and a hand 1
    hand_count: float  # the logarithm of the count, as people sketch few sides
    soft: float  # the summed excess of a slight turn over that of the curve close to each corner
    cut_off: float  # the excess of the greatest distance from a corner to the curve over 0.03 of size
    unlike: float  # the excess of the sharpest corner's turn, up to a right angle, over the softest one's
    kink: float  # the excess of the sharpest turn within a side over 0.4 `corner`; it shows a missed corner
    notches: float  # the reflex corners of a polygon with few sides, as a hand bows inwards
    flares: float  # as `uneven`, for the sides beside a turn below 3 `corner`, as a hand flares out at a corner
    # The other kinds of polygon
    widened: float  # for making a slender curve rounder
    marked: float  # for leaving out the stretches that are not straight
    ripple: float  # for a regular polygon that is known by its ripple, in place of all the above
    ripple_rivals: float  # the logarithm of the neighbouring frequencies' height over the ripple's
    ripple_error: float  # the absolute logarithm of its height over a regular polygon's
    ripple_faint: float  # the excess of twice `LEAST_RIPPLE` over its height
    ripple_bold: float  # the excess of its height over a pixel scale, since corners would then show


POLYGON_COSTS = PolygonCosts(
    base=0.2, turning=-7.3, crooked=3.3, most_crooked=1.4, worst_side=2.7, stubs=4.5, uneven=14.6, dull=2.7, flat=18.5,
    hand=-13.7, hand_count=3.4, soft=0.5, cut_off=1.8, unlike=2.8, kink=1.0, notches=2.1, flares=8.1, widened=-2.5,
    marked=3.7, ripple=-9.5, ripple_rivals=5.8, ripple_error=10.9, ripple_faint=1.0, ripple_bold=6.8,
)  # fmt: skip

# Background and ink
FLAT_BORDER = 0.7  # share of the border in one colour that makes the background flat; lines may cross the rest
BACKGROUND_SAMPLES = 64  # per axis; ample for six coefficients
BACKGROUND_SPREAD = 5.0  # levels from the fitted background within which a sample is background, noise aside
LEAST_CONTRAST = 6  # levels; fainter marks are invisible on a screen
NOISE_MARGIN = 2.2  # times the background's 90th percentile, which is about four standard deviations
CLEAR_SIGNAL = 3.0  # ink over noise margin at which smoothing stops: half the ink is then clear of it
LEAST_SIGNAL = 1.5  # the same ratio, below which the brightest pixels may be noise themselves
SMOOTHING = (0.6, 0.9, 1.3, 2.0, 3.0)  # pixels; the Gaussian blurs that are tried, lightest first
PEAK_QUANTILE = 0.8  # of the ink's pixels; above the soft edges and below any bright specks
SHARP_EDGE, SOFT_EDGE = 1.3, 2.0  # pixels for ink to rise to its peak, in a sharp and a blurred image
HALO = 0.25  # share of the peak that the ripples of an enlargement may reach, twice as far out
STEPPED = 0.15  # share of edge pixels with a value between ink and background, below which edges are aliased
SHARP_CUT = 0.36  # share of the nearby peak; a hairline that straddles two pixels keeps just half
SOFT_CUT = 0.58  # the same for blurred ink, where the valley between close lines fills up
HAZE = 0.8  # faint pixels over edge pixels; JPEG leaves more, and anti-aliasing about 0.4
SMEARED_CHROMA = 0.55  # sharpness of chroma over luma; JPEG's half-size chroma falls well below it
SMEARED_WEIGHT = 0.12  # weight of such chroma; even blue on black then shows more in luma
RINGING = 0.3  # share of the peak that JPEG's ripples may reach

# Marks
MOST_CONTOURS = 5000  # more than a noisy scan has; past it the image is texture
LEAST_SIZE = 9.0  # pixel scales; a smaller figure has no sides to count
SPECK_PIXELS = 4.0  # a mark no longer than this is dirt,
SPECK_SHARE = 0.08  # as is one within this share of the largest mark
SPECK_AREA = 1.0  # specks' area over the figure's at which the figure no longer stands out
PINHOLE = 0.003  # share of size squared; a smaller hole is a flaw in a stroke or a fill
SOLID_WIDTH = 0.08  # share of size; ink that is this wide on average, and a few pixels more, is a fill
SOLID_HULL = 0.75  # as is ink that covers this share of its convex hull,
SOLID_SWELLING = 1.6  # or swells to this many times its mean width, as no pen does
SLIVER = 0.15  # share of size; a hole this long is no flaw, however thin
PEN_SHARE = 0.035  # share of size; other ink up to this wide is a stroke, and not a fill
STUB = 0.12  # share of the longest side or line; a shorter one may be a mark

# Lines
LONE_ASPECT = 5.0  # length over width above which a lone bar is a line and not a filled oblong
GROUP_ASPECT = 2.5  # the same among other bars, or for a bar as thin as a pen
PEN_WIDTH = 5.0  # pixel scales; a bar this thin has no short sides to see
FOLDING = 1.12  # travel along the axis over length; above it the stroke doubles back or forks
SWELLING = 0.7  # range of width over mean width; a filled sliver of a triangle has more than 1
SWELLING_LENGTH = 0.04  # or over length, for a thin pen whose pressure varies
LONE_LUMPS, GROUP_LUMPS = 2.0, 3.5  # or in pixel scales; among other strokes a lumpy one is still a line
BEND = math.radians(7)  # two ruled legs that meet at this angle are a bent line
BEND_FIT = 0.2  # residual of two legs over that of one; a smooth bow leaves 0.25
LINE_BREAK = 0.15  # share of the joined length that a break in one line may take

# Polygons
SMOOTH_JITTER = 0.09  # pixel scales of residual that a straight edge may have if it is anti-aliased,
STEPPED_JITTER = 0.27  # or if it is aliased
FINEST_RESIDUAL = 0.07  # pixel scales; residuals below this are all equally good
RULER = 0.0006  # share of size that a ruled side's residual may gain, as by JPEG; no hand is so steady
WOBBLE = 0.003  # share of size; an outline with a small gap is a sketch, whose straighter sides are an accident
LEAST_STRETCH = 0.05  # share of size; a side must be straight for this long between marks
STRAIGHT = 1.8  # residual over that of the smoothest third of a curve, up to which a stretch is straight
SAMPLING = 11  # a curve's points are the root of its size over this apart: 1 px up to 121 px, and 3 px at 1,089
RUN_COST = 0.4  # pixel scales squared that a new run must save; low, as runs are merged afterwards
CORNER_SHARE = 0.15  # share of each end of a side that belongs to the corner
LEAST_SIDE = 4.5  # pixel scales; a shorter side may be the blunt tip of a corner,
JOIN = 1.2  # as may one within this many stroke widths, or twice as many in a notch
RULED = 1.3  # residual over the noise, up to which a polygon was drawn with a ruler
EXACT = 1.2  # the term `worst_side`, below which its corners are sharp too
DECISIVE = 8.0  # nats below a smooth curve, from which an exact polygon needs no rivals
CLEAR_LEAD = 3.0  # nats; a count with less lead is looked at in another way too,
SURE_LEAD = 4.0  # and one with less than this is a doubt
WITNESS_GAIN = 0.5  # nats that a polygon gains if two views are averaged, as each alone may blur a corner
SLENDER = 2.5  # length over breadth from which a sketch is made rounder before its corners are looked for
UNEVEN_SIDES = 12  # residual of a bowed side over that of the straight ones, from which it is an arc
TEETH = 10  # times that a side crosses its own line; more are teeth too fine to count
MANY_SIDES = 11  # a polygon with as many, whose count has hardly any lead, is a curve or too fine to count
LONGEST_MARK = 0.4  # share of size that the way round a dot, a tick or a rounded corner may take
LEAST_RIPPLE = 0.12  # pixel scales; a circle's own pixels make less
LEAST_ROUND = 14.0  # pixel scales; a smaller round figure could be an octagon or a circle
STRAY = 0.015  # share of size that ink may lie off a ruled outline
BLUNT = 1.2  # pixel scales by which a corner may be cut, beyond its join, before a side is looked for there
FREEHAND_LENIENCE = 1.5  # times `side` and `angle`; a third of hastily sketched squares are then regular
VERTEX_SLACK = 0.35  # pixel scales by which a corner's place is uncertain, at a right angle

# Sketches
WORK_SIZE = (160, 400)  # pixels across which strokes are thinned: fine enough, and of bounded cost
WORK_STROKE = 3.0  # pixels of stroke width to aim for there
MOST_ENDS = 80  # a dashed outline has fewer loose ends
BRIDGE_REACH = 0.8  # times `gap` times size: the longest break that is tried, a triangle's worst
BRIDGE_DETOUR = 3.0  # way along the ink over way across a break; less is a corner, not a break
BRIDGE_TO_END = 0.6  # a loose end counts as this much nearer than the side of a stroke
BRIDGED_SHARE = 0.3  # of the outline that may be missing in all
LEFTOVER = 0.4  # length of the strokes off the outline, over the outline's
SECOND_FACE = 0.1  # area of a second loop over the first; crossed overshoots enclose less
BLOB = 0.12  # share of size by which ink may be thicker than the stroke
COMPACT = 1 / 25  # area over squared perimeter from which a mark is a filled figure; a 1 by 4 bar has this
MOST_FACES = 3  # loops in a sketch, with those that overshoots make; more are angle marks or a second outline

# Stars
STAR_POINTS = 5  # of the usual star; one with fewer must be symmetric
STAR_EVENNESS = 1.3  # the ratio within which the sides of like points are; its square for a hand
BLUNT_TIP = 0.22  # share of a point's flank that its cut-off tip may be wide
STAR_NOTCH = 0.04  # share of size; the notches of a {9/2} star are 0.06 deep
STAR_COVER = 0.8  # share of the convex hull that the notches span, as tips are sharp
STAR_CENTRE = 0.015  # share of size squared; the central hole of a {7/3} star has 0.04

# Colour
SAME_INK = math.cos(math.radians(38))  # pixels whose colours leave the background this alike are one ink
PLATEAU = 0.5  # share of a stroke at full strength below which it is diluted by the background
MOST_DILUTION = 20.0  # a hairline that can be seen covers at least a twentieth of a pixel
PLAIN_TINT = 70  # levels from white at which any tint has a name
GRAY_CHROMA = 0.09  # range of the channels over 255, below which no hue is seen,
GRAY_SATURATION = 0.18  # or the same over the brightest channel, at a value of 0.6; less if lighter
BLACK_VALUE, WHITE_VALUE = 0.25, 0.85  # brightest channel over 255
# Degrees of hue at which each name ends, midway between the everyday shades on either side.
HUES = ((15, "red"), (45, "orange"), (70, "yellow"), (165, "green"), (192, "cyan"), (256, "blue"),
        (292, "purple"), (318, "magenta"), (342, "pink"), (360, "red"))  # fmt: skip
BROWN_VALUE = 0.68  # darker orange is brown, and darker yellow is olive, which people call green
MAGENTA_VALUE = 0.78  # darker magenta is purple, as CSS `purple` is
PINK_SATURATION = 0.45  # paler red or magenta is pink
PALE_GRAY = 200  # levels; on lighter paper, a darker grey is a colour of its own, and no tint of black
PALE = 0.55  # a fill this much of the way from the paper to its outline's colour is a pale tint of it
SAME_HUE = 0.6  # radians between two colours that are tints of each other
MIXED_HUE = 0.3  # radians between two sides' hues, which must also have different names; red to orange is 0.7

# Dashes
DASH_GAP = 1.6  # longest gap over a dash's length and a few pen widths
SEAM = 3.0  # longest gap over the median, where the pattern starts anew or a tip loses a dot
DASH_BEND = 0.3  # radians by which a dashed line may turn at a gap

# Groups
MOST_SHAPES = 300  # marks, letters included; more are a texture
LEAST_SHAPE = 6.5  # pixels; below `LEAST_SIZE`, since only three kinds need be told apart
UNSEEN_BULGE = 0.75  # pixels by which a circle leaves a polygon; among circles, a nearer polygon is one too
GROUP_DIRT = 0.25  # specks' area over the shapes'; above it the shapes are just the largest of many spots
SHAPE_RANGE = 0.2  # size of the second shape over the first; a smaller one is a dot or a label beside a single figure
NUMERAL = 0.35  # of the largest shape's size; beside numbered shapes, a smaller mark is a numeral
LETTER_SHARE = 0.5  # of the largest shape's size; a smaller mark that is no shape is text
FILL_GAP = 8.0  # pixels; a pale fill fades this much in width beside a dark outline, and so is a mark of its own
LEAST_DOTS = 10  # so many shapes, each a speck beside the whole, may be a dotted figure
FOREIGN_FILL = 75  # levels from a fill at which a patch has another colour; shading is gentler
NESTED_PATCH = 0.14  # share of a filled shape's width; a patch of another colour this wide is a second shape

# Solids
WIRE_SIZE = 280  # pixels across which a wireframe is read; the lengths in pixels below are at this size
WIRE_STROKE = 0.07  # share of size; a thicker pen leaves no faces to see
CONVEX = 0.88  # share of its convex hull that a solid's silhouette must cover
LEADING_EDGE = (0.08, 0.2)  # shares of size between which an edge must lead in unbroken from some corner
WIDEST_SEAM = 4  # pixels of the background's colour that may part two faces
THINNEST_BODY = 6  # pixels; what is thinner is a letter, a dot or a rule, and no part of the silhouette
SIDE_COST = 0.25  # by which the logarithm of a silhouette's variance must fall for one more side
COHERENCE = 0.5  # share of the gradient's energy in one direction from which a stroke has that direction
WIRE_ANGLE = math.radians(15)  # by which that direction may differ from its line's
WIRE_SLACK = 1.5  # pixels by which a skeleton strays from its line
EVEN_DOTS = 0.3  # difference between the steps from a dot to its two neighbours, over their length
WIRE_GAP = 0.08  # share of size; the longest gap between dashes
DASHED_SHARE = 0.35  # of an edge that must be inked, as a dotted one is
UNBROKEN = 0.92  # the same share, from which an edge is not dashed
PERSPECTIVE = 0.5  # radians between a prism's outermost lateral edges
MOST_BASE_SIDES = 20  # a solid with more is a cylinder or a cone
MOST_REGIONS = 160  # regions between the edges of such a solid; more are a texture
LEAST_BASE_TURN = math.radians(4)  # at a corner of a base
SAME_CORNER = 0.03  # share of size within which two corners are one
CORNER_COST = 0.03  # share of size; the length of wire that a further corner must explain
FRUSTUM = 0.72  # width of the smaller base over the larger; perspective alone leaves more
FLAT_PATTERN = 0.06  # share of size within which a corner or a crossing is at the figure's centre
APEX_OFFSET = 0.2  # share of size; an apex that is seen nearer the middle of its base is the hub of spokes
SOLIDS_TRIED = 4  # fitted to the ink, of those that cover the most
LONGEST_LETTER = 0.1  # share of size; a shorter stroke on a solid is a letter, or a dash of its height
LETTERING = 0.6  # share of size; the length of all such strokes together
WIRE_STRAYS = 0.04  # length of the other strokes off the edges, as a share of size

# Shaded solids, and those that hide their far side
FACE_STEP = 3  # levels across three pixels, above which shading is an edge
MISSING_EDGES = 2.5  # length of the edges that light does not show, over that of the inner ones that it does
GLOSS = 1 / 7  # the same for the seams that are no edge
LOOSE_FIT = 0.4  # share of those two allowances from which a solid is doubted
THINNEST = 0.17  # depth over the base's width; a thinner prism is a tile or a badge
LEANING = math.radians(10)  # by which the axis of a pyramid with a hidden base may lean
FORESHORTENING = 0.1  # difference of a hidden base's long and short diameters over their sum; less is a flat pattern

# The canvas
SLANTED = 0.6  # share of the rows of blocks that slanted edges change; the steps of stairs are further apart
EVEN = 0.8  # share of those rows that change alike in stairs of one block
FLAT_COLORS = 4  # a background, a fill, an outline and a label; more are blends
LEAST_CANVAS = 24  # pixels; a smaller panel has no room for a figure
PLAIN_BACKGROUND = 2 / 3  # share of a picture from which a colour is plainly its background
FRAME_SPAN = 0.7  # share of the picture, in both directions, that a frame spans
FRAME_WIDTH = 0.07  # share of the picture; a wider border is a margin, and no stroke
WORK_SIDE = 640  # pixels; a larger drawing is shrunk by a whole factor, which bounds the cost,
WORK_PITCH = 10  # but to no fewer pixels than this for each of its marks
COARSE = 80  # pixel scales; in a smaller figure a mark is a few pixels, and cannot be told from debris
TINY = 50  # pixel scales; a figure this small has no room for marks, however large its canvas is
STATIC = 20  # levels between typical neighbouring pixels, from which a picture is noise

# Edges and layers
EDGE_BLUR = 0.8  # pixels of Gaussian blur, which hides JPEG's blocks and keeps close lines apart
EDGE_SLACK = 2.0  # pixels by which that blur moves the edges of a thin stroke
ALIGNED = 0.3  # sine of the angle within which an edge runs along a direction
FEWEST_EDGES = 9  # edge pixels; fewer are noise
SOFT_SHARE = 0.5  # sharpness over that of the boldest edges; a glow or a blurred shadow has less
TEXTURE_TILES = 14  # per axis; texture is the strength that edges reach in nearly every tile
TEXTURE_MARGIN = 1.6  # times that strength, above which an edge is no part of the texture
CORE = 0.65  # share of the boldest ink; glows and dimmed copies stay below it
COMB_SHARE = 0.4  # share of the edges that must run one way for lines to be combed out; a grid has 0.5
COMB_LENGTH = 0.1  # share of the picture; arrowheads, ticks and letters are shorter
MOST_DASHES = 600  # marks; a dotted figure has fewer, so among more the specks are texture

# A candidate's own ink
LEAST_SHARE = 0.05  # share of the picture's edges that a figure has, even on a grid
BOLD = 0.3  # share of the boldest edges' strength at which an edge fully supports a path
LEAST_SUPPORT = 0.7  # share of a path that must be so supported
THICKEST = 0.14  # share of size that an outline's stroke may be wide
PEN = 0.035  # share of size; ink up to this wide is a stroke or a rim, and not a fill
SAME_PEN = 0.3  # difference in chroma's share, and in the logarithm of strength, between strokes of one pen

# Decoration
MARK = 0.24  # share of size; a smaller object is a mark or a letter, and a word is no taller
SMALL = 0.3  # share of size; a shorter stroke is no line, diagonal or second figure
HUGE = 0.6  # share of size; a larger object in an empty outline is no symbol, but competes with it
CLOSED = 0.85  # share of its convex hull that a shape's edges run along
DOT = 0.02  # share of size; a larger shape is no dot of a dotted curve
MOST_LABELS = 4.0  # strength of all marks and letters over the figure's; past it the picture is a page of text
LOOSE_SHAPES = 0.35  # summed size of small loose shapes over the figure's; a centre dot and two letters have less
MOST_OBJECTS = 60  # the largest, which are looked at one by one; the others are marks
RULE_LENGTH = 0.6  # share of the canvas that an axis or a horizon spans
MOST_OVERSHOOT = 0.15  # share of a sketch's ink that may lie off its outline
LONGER = 1.15  # length over the other lines' at which an upright one may be an axis or a horizon
LARGE_FACE = 0.35  # share of size; the arc of an angle cuts off less
HATCHES = 12  # length of the edges within an outline over its size, from which they may be hatching
SHADOW_REACH = 0.1  # share of size by which a shadow may be offset

# The cost, in which all of a picture's edges are worth 1 if nothing describes them
REGULAR_RATE = 0.4  # what is paid for edges that a few numbers describe: rules, a texture or a shadow
NO_FIGURE_COST = 0.85  # of saying that the picture shows no figure, which any description must beat
FURTHER_COST = 0.5  # for a further figure, besides its edges
PART_COST = 0.015  # for each side, as more of them fit anything better,
FEW_SIDES = 10  # up to this many; past it, the fit alone decides the count
FREEHAND_COST = 0.08  # for sides that waver, as chance draws those too
UNLIKE_COST = 0.3  # for parts that differ in pen or in direction, and so are described one by one
CLEAR_COST = 0.04  # a rival with another verdict that comes this near is a doubt

# What a person can see
FIRM_SUPPORT = 0.9  # share of a path with a bold edge, below which a shadow or a guess may be part of the figure
FOLD = (0.12, 0.3)  # shares of size between which an edge from a corner is a fold; a bevel's is shorter
LEAST_SPAN = 0.05  # share of the canvas's shorter side; a smaller figure is a speck
LEAST_LIGHTNESS = 3.0  # of 100, between a figure and its background,
FLARE = 0.05  # on a screen whose black reflects this share of its white, as WCAG assumes
