"""A way of reading: the method and its tolerances, which together fix what an image scores."""

import functools
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ..inputs import ValueRange, load_image
from ..inputs.arrays import check_range
from ..support.errors import InfiniteWorldError
from .paper import read_paper
from .record import Reading
from .robust import read_robust
from .tolerances import METRIC_VERSION, Tolerances

METHODS = ("robust", "paper")


@dataclass(frozen=True)
class Reader:
    """A callable that reads an image by one method, with one set of tolerances."""

    method: str = "robust"
    tolerances: Tolerances = field(default_factory=Tolerances)
    value_range: ValueRange | None = None

    @classmethod
    def of(
        cls,
        method: str = "robust",
        tolerances: Tolerances | Mapping[str, float] | None = None,
        value_range: ValueRange | None = None,
    ) -> "Reader":
        """Make a reader from the arguments as users give them, and refuse any that is wrong."""
        if method == "robust" and tolerances is None and value_range is None:
            return _DEFAULT
        if method not in METHODS:
            raise InfiniteWorldError(f"method must be 'robust' or 'paper', not {method!r}")
        if not isinstance(tolerances, Tolerances):
            known = asdict(Tolerances())
            if not isinstance(tolerances, Mapping | None) or set(tolerances or ()) - set(known):
                raise InfiniteWorldError(f"the tolerances are {', '.join(known)}; got {tolerances!r}")
            tolerances = Tolerances(**(tolerances or {}))
        return cls(method, tolerances, None if value_range is None else check_range(value_range))

    @functools.cached_property
    def version(self) -> str:
        """The metric's version, followed by whatever departs from its defaults: `2`, or `2+paper+side=0.05`."""
        defaults = asdict(Tolerances())
        changed = [f"{name}={value:g}" for name, value in asdict(self.tolerances).items() if value != defaults[name]]
        return "+".join([METRIC_VERSION, *(["paper"] if self.method == "paper" else []), *changed])

    def __call__(self, image: Any) -> Reading:
        """Read an image. A `Reading` is returned as it is, with the version of whatever made it."""
        if isinstance(image, Reading):
            return image
        rgb = load_image(image, self.value_range)
        method = read_robust if self.method == "robust" else read_paper
        reading = method(rgb, self.tolerances)
        object.__setattr__(reading, "version", self.version)  # nobody else has it yet, and a copy is slow
        return reading


_DEFAULT = Reader()


def method_of(version: str) -> str:
    """Return the method that a `Reader.version` names."""
    return "paper" if "paper" in version.split("+") else "robust"


def read(
    image: Any,
    method: str = "robust",
    *,
    tolerances: Tolerances | Mapping[str, float] | None = None,
    value_range: ValueRange | None = None,
) -> Reading:
    """Read the figure in an image, from its pixels alone.

    Args:
        image: A path, bytes, a file, SVG text, a Pillow image, an array or a tensor.
        method: `robust`, or `paper` for the recipe of the paper's section 3.2.
        tolerances: How far a drawing may stray from the ideal figure.
        value_range: The values of black and white in an array, such as `(-1, 1)`. Inferred if not given.
    """
    return Reader.of(method, tolerances, value_range)(image)
