"""The thresholds of separating and choosing. Units are as in `tolerances`."""

# The canvas
LEAST_CANVAS = 24  # pixels; a smaller panel has no room for a figure
PLAIN_BACKGROUND = 2 / 3  # share of a picture from which a colour is plainly its background
FRAME_SPAN = 0.7  # share of the picture, in both directions, that a frame spans
FRAME_WIDTH = 0.07  # share of the picture; a wider border is a margin, and no stroke
WORK_SIDE = 640  # pixels; a larger drawing is shrunk by a whole factor, which bounds the cost,
WORK_PITCH = 10  # but to no fewer pixels than this for each of its marks
COARSE = 80  # pixel scales; in a smaller figure a mark is a few pixels, and cannot be told from debris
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
CLOSED = 0.85  # share of its convex hull that a shape's edges run along
MOST_LABELS = 4.0  # strength of all marks and letters over the figure's; past it the picture is a page of text
LOOSE_SHAPES = 0.35  # summed size of small loose shapes over the figure's; a centre dot and two letters have less
MOST_OBJECTS = 60  # the largest, which are looked at one by one; the others are marks
RULE_LENGTH = 0.6  # share of the canvas that an axis or a horizon spans
MOST_OVERSHOOT = 0.15  # share of a sketch's ink that may lie off its outline
LONGER = 1.15  # length over the other lines' at which an upright one may be an axis or a horizon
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
LEAST_SPAN = 0.05  # share of the canvas's shorter side; a smaller figure is a speck
LEAST_LIGHTNESS = 3.0  # of 100, between a figure and its background,
FLARE = 0.05  # on a screen whose black reflects this share of its white, as WCAG assumes
