"""A world says which classes exist, which are held out, and how they are drawn and captioned."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from infinite_world_evaluator.language.vocabulary import COLORS, FIGURES, LETTERS
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..figures.registry import DESIGNS, wordings_of
from .captions import check_template
from .checks import checked
from .holding_out import Axes, Class, HeldOut, checked_held_out, classes_held_out, held_out_key
from .palette import SHADES, shade_of, stands_out
from .schema import MOST_SIZE, SETTINGS
from .schema import SPLITS as SPLITS

LEAST_SIZE = 64  # pixels
_SIZE_FACTORS = {"styles": 2, "labels": 4}  # how many times as wide an image these need
_PER_CLASS = {"train": 460, "validation": 20, "zero_shot": 50}

Shape = tuple[str, int]  # a figure and a count


@dataclass(frozen=True, kw_only=True)
class World:
    """A world holds the settings of a dataset. They are checked at once, and defaults are filled in.

    Attributes:
        name: The config's name. By default the range of counts, such as `3-15`.
        counts: A range such as `"3-9"`, or the counts one by one.
        size: The image's side in pixels. By default the first of 64, 128, 256... that is legible.
        figures: Any of `parallel_lines`, `regular_polygon` and `irregular_polygon`, which are the default, and of
            `triangles`, `squares`, `circles`, `prism` and `pyramid`.
        colors: The figures' colours, by name.
        background: A colour's name, or `#rrggbb`.
        filled: Whether polygons are filled.
        held_out: What only `zero_shot` has. It is a table of each figure's counts, or a list of rules over
            `figure`, `count` and `color`: `[{"count": 5, "color": "red"}]` holds out every red figure of count 5.
            By default each count but the lowest is held out of one figure: 4, 7... regular; 5, 8... lines;
            6, 9... irregular.
        templates: Captions for any figure, in place of the built-in ones. Their slots are `{count}`
            (in words), `{digits}`, `{color}`, `{shape}` and `{regularity}`.
        per_class: The rows that a build has of each class, by split.
        questions: Whether each row also has a `kind` of question, the `question` and its `answer`. A list of
            kinds asks only those, in turn.
        styles: Whether the background, stroke, fill and decoration vary by row, as the column `style` says.
        labels: Whether corners and lines have letters, which the column `labels` lists and questions are about.
    """

    name: str = ""
    counts: str | Sequence[int] = "3-9"
    size: int | None = None
    figures: Sequence[str] = FIGURES
    colors: Sequence[str] = COLORS
    background: str = "black"
    filled: bool = False
    held_out: HeldOut | None = None
    templates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    per_class: Mapping[str, int] = field(default_factory=dict)
    questions: bool | Sequence[str] = False
    styles: bool = False
    labels: bool = False

    def __post_init__(self) -> None:
        for key, value in checked(SETTINGS, vars(self)):
            self._settle(key, value)
        self._check_counts()
        self._check_looks()
        self._check_questions()
        self._settle("name", self.name or f"{self.counts[0]}-{self.counts[-1]}")
        self._settle("size", self._checked_size())
        self._settle("held_out", self._checked_held_out())
        self._settle("templates", self._checked_templates())
        self._settle("per_class", _PER_CLASS | dict(self.per_class))

    def __hash__(self) -> int:
        return hash(self._key)

    def settings(self) -> dict[str, Any]:
        """Return the settings as a manifest stores them. Styles and labels are left out when they are off."""
        return {key: value for key, value in asdict(self).items() if value or key not in _SIZE_FACTORS}

    def rows(self, split: str) -> int:
        """Return the number of rows that a build has in a split."""
        return len(self.classes(split)) * self.per_class[split]

    def class_of(self, split: str, index: int) -> Class:
        """Return a row's figure, count and colour."""
        classes = self.classes(split)
        return classes[index % len(classes)]

    def index_of(self, split: str, shape: Shape, number: int) -> int:
        """Return the index of a split's row that has a figure and count, with `number` such rows before it."""
        places = self._places[self._is_held_out(split)][shape]
        lap, place = divmod(number, len(places))
        return lap * len(self.classes(split)) + places[place]

    def number_of(self, split: str, index: int) -> int:
        """Return how many rows before this one have its figure and count."""
        places = self._places[self._is_held_out(split)][self.class_of(split, index)[:2]]
        lap, place = divmod(index, len(self.classes(split)))
        return lap * len(places) + places.index(place)

    def classes(self, split: str) -> tuple[Class, ...]:
        """Return a split's classes, in the order in which its rows take them.

        Figure, count and colour advance together, so any prefix of a split is nearly balanced.
        """
        return self._classes[self._is_held_out(split)]

    def shapes(self, split: str) -> tuple[Shape, ...]:
        """Return the pairs of figure and count that a split has in any colour."""
        return tuple(self._places[self._is_held_out(split)])

    @cached_property
    def held_out_classes(self) -> frozenset[Class]:
        """These are the classes that only `zero_shot` has."""
        return classes_held_out(self.held_out or {}, self._axes)

    @cached_property
    def all_counts(self) -> tuple[int, ...]:
        """These are the counts one by one, in rising order."""
        return tuple(map(int, self.counts))

    @property
    def splits(self) -> tuple[str, ...]:
        """The splits are `train`, `validation` and, if any class is held out, `zero_shot`."""
        return SPLITS if self.held_out else SPLITS[:2]

    @cached_property
    def least_size(self) -> int:
        """This is the smallest legible image size, in pixels."""
        return self.layout_size * max(factor if getattr(self, key) else 1 for key, factor in _SIZE_FACTORS.items())

    @cached_property
    def layout_size(self) -> int:
        """Figures are laid out at this size, the smallest at which they are legible when bare, and then scaled."""
        return max(LEAST_SIZE, *(DESIGNS[figure].least_size(self.all_counts[-1]) for figure in self.figures))

    @cached_property
    def _key(self) -> str:
        """This text seeds the rows. It leaves out the name, the size, the texts, the styles and the labels."""
        held_out = held_out_key(self.held_out_classes, self._axes)
        return json.dumps([self.counts, self.figures, self.colors, held_out, self.filled, self.background])

    @property
    def _axes(self) -> Axes:
        return {"figure": self.figures, "count": self.all_counts, "color": self.colors}

    def _is_held_out(self, split: str) -> bool:
        if split not in self.splits:
            raise InfiniteWorldError(f"the splits of {self.name} are {', '.join(self.splits)}; got {split!r}")
        return split == "zero_shot"

    @cached_property
    def _classes(self) -> dict[bool, tuple[Class, ...]]:
        return {is_held_out: self._dealt(is_held_out) for is_held_out in (False, True)}

    def _dealt(self, is_held_out: bool) -> tuple[Class, ...]:
        """Deal out the seen or the held-out classes. Figures take turns, and each lap moves the colours on by one."""
        own = {
            it
            for it in itertools.product(self.figures, self.all_counts, self.colors)
            if (it in self.held_out_classes) == is_held_out
        }
        columns = [sorted({each[:2] for each in own if each[0] == figure}) for figure in self.figures]
        shapes = [shape for row in itertools.zip_longest(*columns) for shape in row if shape]
        dealt = (
            (figure, count, self.colors[(lap + place) % len(self.colors)])
            for lap in range(len(self.colors))
            for place, (figure, count) in enumerate(shapes)
        )
        return tuple(each for each in dealt if each in own)

    @cached_property
    def _places(self) -> dict[bool, dict[Shape, list[int]]]:
        places: dict[bool, dict[Shape, list[int]]] = {False: {}, True: {}}
        for is_held_out, classes in self._classes.items():
            for place, (figure, count, _) in enumerate(classes):
                places[is_held_out].setdefault((figure, count), []).append(place)
        return places

    def _settle(self, key: str, value: Any) -> None:
        object.__setattr__(self, key, value)

    def _check_counts(self) -> None:
        if not self.counts:
            raise InfiniteWorldError("counts is empty")
        for figure, count in itertools.product(self.figures, self.all_counts):
            if count not in (drawable := DESIGNS[figure].counts):
                raise InfiniteWorldError(f"counts must be from {drawable[0]} to {drawable[-1]} for {figure}: {count}")

    def _check_questions(self) -> None:
        if isinstance(self.questions, bool):
            return
        if self.labels:
            raise InfiniteWorldError("labels has questions of its own, so with it questions must be true or false")
        for figure, kind in itertools.product(self.figures, self.questions):
            if not wordings_of(figure, kind):
                raise InfiniteWorldError(f"questions has {kind}, which cannot be asked of {figure}")

    def _checked_size(self) -> int:
        least = self.least_size
        needs = f"a count of {self.counts[-1]} needs a size of at least {least}"
        if least > MOST_SIZE:
            raise InfiniteWorldError(f"counts: {needs}, and the largest size is {MOST_SIZE}")
        if self.size is None:
            return min(MOST_SIZE, 1 << (least - 1).bit_length())
        if self.size < least:
            raise InfiniteWorldError(f"size {self.size} is too small to be legible: {needs}")
        return self.size

    def _checked_held_out(self) -> HeldOut:
        default = {it: [n for n in self.all_counts[1:] if n % 3 == DESIGNS[it].held_out_at] for it in self.figures}
        return checked_held_out(default if self.held_out is None else self.held_out, self._axes)

    def _checked_templates(self) -> dict[str, tuple[str, ...]]:
        for figure, templates in self.templates.items():
            try:
                if figure not in self.figures or not templates:
                    raise InfiniteWorldError("expected one or more texts, for one of the world's figures")
                for template in templates:
                    check_template(template, figure, self.all_counts, self.colors)
            except InfiniteWorldError as error:
                raise InfiniteWorldError(f"templates.{figure}: {error}") from None
        return {figure: tuple(self.templates[figure]) for figure in self.figures if figure in self.templates}

    def _check_looks(self) -> None:
        if self.styles and (self.labels or self.filled or self.background != "black"):
            raise InfiniteWorldError("styles chooses each row's look, so it goes with no labels, filled or background")
        if self.styles and (neutrals := {"black", "white", "gray"} & set(self.colors)):
            raise InfiniteWorldError(f"colors has {min(neutrals)}, which is lost among the backgrounds of styles")
        if self.styles and (others := [it for it in self.figures if it not in FIGURES]):
            raise InfiniteWorldError(f"styles is for lines and polygons, not for {others[0]}")
        if self.labels and (others := [it for it in self.figures if not DESIGNS[it].letter_questions]):
            raise InfiniteWorldError(f"labels is for lines and polygons, not for {others[0]}")
        if self.labels and self.all_counts[-1] > len(LETTERS):
            raise InfiniteWorldError(f"labels has {len(LETTERS)} letters, too few for a count of {self.counts[-1]}")
        for color in self.colors:
            if not stands_out(SHADES[color], shade_of(self.background)):
                raise InfiniteWorldError(f"colors has {color}, which is lost on the background {self.background}")
