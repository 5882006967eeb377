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


class DescriptionCosts(NamedTuple):
    """The lengths of the candidates' own descriptions, in the units of `NO_FIGURE_COST`."""

    side: float = 0.005  # for each of a polygon's, up to `MANY_SIDES`, as more of them fit anything better
    freehand: float = 0.03  # for sides that waver, as chance draws those too
    blunt: float = 0.02  # for corners that are not exact
    unsure: float = 0.04  # at most, for a count that has no decisive lead
    shading: float = 0.08  # the share that is paid for a line which is only shading; a solid explains it better
    undrawn: float = 0.05  # for each edge of a solid that should show and does not
    set: float = 0.02  # for parallel lines, a group or a solid, whose parts repeat
    loose_lines: float = 0.19  # for one line or for unlike ones, which any picture has
    star: float = 0.02  # whose points repeat
    curve: float = 0.12  # so that a polygon which another layer shows clearly wins
    unresolved: float = 0.2  # as any layer that does resolve the outline says more
    coarse: float = 0.08  # at most, for detail that is finer than `FINE_DETAIL`


DESCRIPTION_COSTS = DescriptionCosts()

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
SMALL = 0.3  # share of size; a shorter stroke is no line, diagonal or second figure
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
CLEAR_LEAD = 3.0  # nats; a rival count that comes nearer is a doubt
WITNESS_GAIN = 0.5  # nats that a polygon gains if two views are averaged, as each alone may blur a corner
SLENDER = 2.5  # length over breadth from which a sketch is made rounder before its corners are looked for
TEETH = 10  # times that a side crosses its own line; more are teeth too fine to count
MANY_SIDES = 11  # a polygon with as many, whose count has hardly any lead, is a curve or too fine to count
LONGEST_MARK = 0.4  # share of size that the way round a dot, a tick or a rounded corner may take
HAIRPIN = math.radians(172)  # an outline that turns back by more runs up and down one stroke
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
PALE = 0.55  # a fill this much of the way from the paper to its outline's colour is a pale tint of it
SAME_HUE = 0.6  # radians between two colours that are tints of each other
MIXED_HUE = 0.3  # radians between two sides' hues, which must also have different names; red to orange is 0.7

# Groups
MOST_SHAPES = 300  # marks, letters included; more are a texture
LEAST_SHAPE = 6.5  # pixels; below `LEAST_SIZE`, since only three kinds need be told apart
UNSEEN_BULGE = 0.75  # pixels by which a circle leaves a polygon; among circles, a nearer polygon is one too
GROUP_DIRT = 0.25  # specks' area over the shapes'; above it the shapes are just the largest of many spots
SHAPE_RANGE = 0.2  # size of the second shape over the first; a smaller one is a dot or a label beside a single figure
LEAST_DOTS = 10  # so many shapes, each a speck beside the whole, may be a dotted figure

# Solids
WIRE_SIZE = 280  # pixels across which a wireframe is read; the lengths in pixels below are at this size
WIRE_STROKE = 0.07  # share of size; a thicker pen leaves no faces to see
CONVEX = 0.88  # share of its convex hull that a solid's silhouette must cover
COHERENCE = 0.5  # share of the gradient's energy in one direction from which a stroke has that direction
WIRE_ANGLE = math.radians(15)  # by which that direction may differ from its line's
WIRE_SLACK = 1.5  # pixels by which a skeleton strays from its line
EVEN_DOTS = 0.3  # difference between the steps from a dot to its two neighbours, over their length
WIRE_GAP = 0.08  # share of size; the longest gap between dashes
DASHED_SHARE = 0.35  # of an edge that must be inked, as a dotted one is
UNBROKEN = 0.92  # the same share, from which an edge is not dashed
PERSPECTIVE = 0.4  # radians between a prism's outermost lateral edges
MOST_BASE_SIDES = 20  # a solid with more is a cylinder or a cone
MOST_REGIONS = 160  # regions between the edges of such a solid; more are a texture
LEAST_BASE_TURN = math.radians(4)  # at a corner of a base
SAME_CORNER = 0.03  # share of size within which two corners are one
CORNER_COST = 0.03  # share of size; the length of wire that a further corner must explain
FRUSTUM = 0.72  # width of the smaller base over the larger; perspective alone leaves more
FLAT_PATTERN = 0.06  # share of size within which a corner or a crossing is at the figure's centre
APEX_OFFSET = 0.2  # share of size; an apex that is seen nearer the middle of its base is the hub of spokes
SOLIDS_TRIED = 4  # fitted to the ink, of those that cover the most
WIRE_STRAYS = 0.04  # length of the strokes off the edges, as a share of size

# Shaded solids, and those that hide their far side
THINNEST = 0.17  # depth over the base's width; a thinner prism is a tile or a badge
LEANING = math.radians(10)  # by which the axis of a pyramid with a hidden base may lean
FORESHORTENING = 0.1  # difference of a hidden base's long and short diameters over their sum; less is a flat pattern

# The canvas
LEAST_CANVAS = 24  # pixels; a smaller panel has no room for a figure
PLAIN_BACKGROUND = 2 / 3  # share of a picture from which a colour is plainly its background
FRAME_SPAN = 0.7  # share of the picture, in both directions, that a frame spans
FRAME_WIDTH = 0.07  # share of the picture; a wider border is a margin, and no stroke
FULL = 0.85  # share of its box that a panel fills, and of its rim that is a step from its surround
SIGN = 0.24  # share of a panel; a smaller figure on it is a symbol, and a word is at most twice as wide
WORK_SIDE = 640  # pixels; a larger panel is shrunk by a whole factor before a drawing is looked for on it

# The quick path
COARSE = 80  # pixel scales; in a smaller figure a mark is a few pixels, and cannot be told from debris
STATIC = 20  # levels between typical neighbouring pixels, from which a picture is noise
THICKEST = 0.14  # share of size that an outline's stroke may be wide

# The segmenter's masks; lengths are in its own pixels
LIKELY, UNLIKELY = 0.45, 0.15  # probabilities above which a pixel is traced, and below which it is no evidence
SURE = 0.6  # and from which it fully bears out a line
FEWEST_CELLS = 3  # of 4 by 4 pixels, that a kind of decoration must have to be named; a letter has more
THINNEST_PEN = 0.3  # mean width of the strokes, below which they are only the soft edge of a fill
VALLEY = 0.35  # share of the contrast of the strokes beside it by which a gap is paler
ONE_HUE = 0.75  # length of the mean of the hues round a pixel, as unit vectors; beside grey it is 0.5
UNBROKEN_STROKE = 0.45  # least over greatest contrast along a stroke; a solid hairline has more
MASK_JITTER = 0.15  # residual of a straight edge in a mask
MATTE_NOISE = 1.5  # levels; a matte does not amplify a smaller difference between colours
REACH = 3  # from a path to a line that it explains
LEAST_PART = 20  # a shorter side or shape is too blurred for a gap in it to mean more

# The choice; a cost of 1 is a stray line as long as the figure
NO_FIGURE_COST = 0.3  # of saying that the picture shows no figure; a short diagonal costs twice this
DOTTED = 0.75  # share of a line's length that a stray beside lines is measured against, as a dotted line has less ink
DOUBTFUL_COST = 0.2  # a dearer figure is a doubt
CLEAR_COST = 0.03  # so is one whose rival, with another verdict, comes this near
DECISIVE_COST = 0.075  # below it, a look at the full size could not find a clearly better figure
FINE_DETAIL = 8  # pixel scales that a corner must rise, or lines lie apart, for a finer look to show no more

# What a person can see
LEAST_SPAN = 0.05  # share of the canvas's shorter side; a smaller figure is a speck
LEAST_LIGHTNESS = 3.0  # of 100, between a figure and its background,
FLARE = 0.05  # on a screen whose black reflects this share of its white, as WCAG assumes
