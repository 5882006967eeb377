"""A world says which classes exist, which are held out, and how they are drawn and captioned."""

import itertools
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from infinite_world_evaluator.language.parsing import parse_caption
from infinite_world_evaluator.language.vocabulary import ALL_COLORS, COLORS, FIGURES, family
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError

from . import checks
from .captions import caption_pool, slots_of
from .palette import SHADES, shade_of, stands_out

SPLITS = ("train", "validation", "zero_shot")
LEAST_SIZE, MOST_SIZE = 64, 11_520  # pixels; the evaluator reads no larger square
PIXELS_A_LINE = 7
PIXELS_A_SQUARED_SIDE = 0.24  # a regular polygon's corners then leave its circle by half a pixel
_PER_CLASS = {"train": 460, "validation": 20, "zero_shot": 50}
_HELD_OUT_AT = {"irregular_polygon": 0, "regular_polygon": 1, "parallel_lines": 2}  # count modulo 3


@dataclass(frozen=True, kw_only=True)
class World:
    """A world holds the settings of a dataset. They are checked at once, and defaults are filled in.

    Attributes:
        name: The config's name. By default the range of counts, such as `3-15`.
        counts: A range such as `"3-9"`, or the counts one by one.
        size: The image's side in pixels. By default the first of 64, 128, 256... that is legible.
        figures: Any of `parallel_lines`, `regular_polygon` and `irregular_polygon`.
        colors: The figures' colours, by name.
        background: A colour's name, or `#rrggbb`.
        filled: Whether polygons are filled.
        held_out: The counts of each figure that only `zero_shot` has. By default each count but
            the lowest is held out of one figure: 4, 7... regular; 5, 8... lines; 6, 9... irregular.
        templates: Captions for any figure, in place of the built-in ones. Their slots are `{count}`
            (in words), `{digits}`, `{color}`, `{shape}` and `{regularity}`.
        per_class: The rows that a build has of each class, by split.
        questions: Whether each row also has a `kind` of question, the `question` and its `answer`.
    """

    name: str = ""
    counts: str | Sequence[int] = "3-9"
    size: int | None = None
    figures: Sequence[str] = FIGURES
    colors: Sequence[str] = COLORS
    background: str = "black"
    filled: bool = False
    held_out: Mapping[str, str | Sequence[int]] | None = None
    templates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    per_class: Mapping[str, int] = field(default_factory=dict)
    questions: bool = False

    def __post_init__(self) -> None:
        self._settle("figures", checks.names_of("figures", self.figures, FIGURES))
        self._settle("colors", checks.names_of("colors", self.colors, ALL_COLORS))
        self._settle("counts", checks.counts_of("counts", self.counts, 3 if self._has_polygons else 2))
        if not self.counts:
            raise InfiniteWorldError("counts is empty")
        for key in ("filled", "questions"):
            if not isinstance(getattr(self, key), bool):
                raise InfiniteWorldError(f"{key} must be true or false, not {getattr(self, key)!r}")
        self._settle("name", self._checked_name())
        self._settle("size", self._checked_size())
        self._settle("held_out", self._checked_held_out())
        self._settle("templates", self._checked_templates())
        rows = _PER_CLASS | checks.table_of("per_class", self.per_class, SPLITS)
        self._settle("per_class", {split: checks.whole(f"per_class.{split}", rows[split], 1) for split in SPLITS})
        self._check_background()

    def __hash__(self) -> int:
        return hash(self._key)

    def rows(self, split: str) -> int:
        """Return the number of rows that a build has in a split."""
        return len(self.shapes(split)) * len(self.colors) * self.per_class[split]

    def class_of(self, split: str, index: int) -> tuple[str, int, str]:
        """Return a row's figure, count and colour.

        All three advance together with the index, so any prefix of a split is nearly balanced.
        """
        shapes = self.shapes(split)
        lap, place = divmod(index, len(shapes))
        return *shapes[place], self.colors[(lap + place) % len(self.colors)]

    @property
    def splits(self) -> tuple[str, ...]:
        """The splits are `train`, `validation` and, if any class is held out, `zero_shot`."""
        return SPLITS if self.held_out else SPLITS[:2]

    @cached_property
    def least_size(self) -> int:
        """This is the smallest legible image size, in pixels. Figures are laid out at this size, and then scaled."""
        most = int(self.counts[-1])
        for_corners = math.ceil(PIXELS_A_SQUARED_SIDE * most**2) if self._has_polygons else 0
        return max(LEAST_SIZE, PIXELS_A_LINE * most + 1, for_corners)

    @cached_property
    def _key(self) -> str:
        """This text seeds the rows. It leaves out the name, the size and the texts, which change no figure."""
        settings = asdict(self)
        return json.dumps(
            [settings[key] for key in ("counts", "figures", "colors", "held_out", "filled", "background")]
        )

    def shapes(self, split: str) -> tuple[tuple[str, int], ...]:
        """Return the pairs of figure and count that a split has, in the order in which its rows take them."""
        if split not in self.splits:
            raise InfiniteWorldError(f"the splits of {self.name} are {', '.join(self.splits)}; got {split!r}")
        return self._seen_and_held_out[split == "zero_shot"]

    @cached_property
    def _seen_and_held_out(self) -> list[tuple[tuple[str, int], ...]]:
        held_out, groups = self.held_out or {}, []
        for is_held in (False, True):
            columns = [
                [(figure, int(count)) for count in self.counts if (count in list(held_out.get(figure, ()))) == is_held]
                for figure in self.figures
            ]
            groups.append(tuple(shape for row in itertools.zip_longest(*columns) for shape in row if shape))
        return groups

    @property
    def _has_polygons(self) -> bool:
        return any(family(figure) == "polygon" for figure in self.figures)

    def _settle(self, key: str, value: Any) -> None:
        object.__setattr__(self, key, value)

    def _checked_name(self) -> str:
        name = f"{self.counts[0]}-{self.counts[-1]}" if self.name == "" else self.name
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
            raise InfiniteWorldError(f"name must be up to 64 letters, digits, '-' and '_', not {name!r}")
        return name

    def _checked_size(self) -> int:
        least = self.least_size
        needs = f"a count of {self.counts[-1]} needs a size of at least {least}"
        if least > MOST_SIZE:
            raise InfiniteWorldError(f"counts: {needs}, and the largest size is {MOST_SIZE}")
        if self.size is None:
            return min(MOST_SIZE, 1 << (least - 1).bit_length())
        if checks.whole("size", self.size, 1, MOST_SIZE) < least:
            raise InfiniteWorldError(f"size {self.size} is too small to be legible: {needs}")
        return int(self.size)

    def _checked_held_out(self) -> dict[str, tuple[int, ...]]:
        counts = [int(count) for count in self.counts]
        default = {figure: [n for n in counts[1:] if n % 3 == _HELD_OUT_AT[figure]] for figure in self.figures}
        table = checks.table_of("held_out", default if self.held_out is None else self.held_out, self.figures)
        held_out = {figure: checks.counts_of(f"held_out.{figure}", value, 0) for figure, value in table.items()}
        for figure, held in held_out.items():
            if strangers := sorted(set(held) - set(counts)):
                raise InfiniteWorldError(f"held_out.{figure} has {strangers[0]}, which is not among the counts")
        if sum(map(len, held_out.values())) == len(counts) * len(self.figures):
            raise InfiniteWorldError("held_out leaves no class to train on")
        return {figure: held for figure, held in held_out.items() if held}

    def _checked_templates(self) -> dict[str, tuple[str, ...]]:
        table = {}
        for figure, value in checks.table_of("templates", self.templates, self.figures).items():
            table[figure] = tuple(checks.listed(f"templates.{figure}", value))
            try:
                for template in table[figure] or [None]:
                    _check_template(template, figure, map(int, self.counts), self.colors)
            except InfiniteWorldError as error:
                raise InfiniteWorldError(f"templates.{figure}: {error}") from None
        return table

    def _check_background(self) -> None:
        ground = shade_of(self.background) if isinstance(self.background, str) else None
        if ground is None:
            raise InfiniteWorldError(f"background takes '#rrggbb' or {', '.join(SHADES)}; got {self.background!r}")
        for color in self.colors:
            if not stands_out(SHADES[color], ground):
                raise InfiniteWorldError(f"colors has {color}, which is lost on the background {self.background}")


def _check_template(template: Any, figure: str, counts: Iterable[int], colors: Sequence[str]) -> None:
    """A template must tell its classes apart. It need not be English, but English must not say another class."""
    if not isinstance(template, str):
        raise InfiniteWorldError(f"expected a list of one or more texts, and found {template!r}")
    slots = slots_of(template)
    if not slots & {"count", "digits", "shape" if family(figure) == "polygon" else ""}:
        raise InfiniteWorldError(f"{template!r} does not state the count: add {{count}} or {{digits}}")
    if "color" not in slots and len(colors) > 1:
        raise InfiniteWorldError(f"{template!r} does not state the colour: add {{color}}")
    for count in counts:
        (caption,) = caption_pool(figure, count, colors[0], (template,))
        try:
            said = parse_caption(caption)
        except TargetError:
            continue
        if said.figure not in (figure, family(figure)) or said.color not in (None, colors[0]):
            raise InfiniteWorldError(f"{caption!r} describes another class")
