"""The remainder is the ink that is not a candidate's own. Models of decoration take it away, a part at a time."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...support.arrays import Flags
from .. import tolerances as limits
from ..separate.edges import Edges, Picture
from .candidates import Candidate
from .objects import Object
from .ownership import Own

TOUCH = 2 * limits.EDGE_SLACK + 2  # pixels from a stroke within which an object meets it


@dataclass
class Remainder:
    """The edges that are still to be described, and the shares of those that have been."""

    candidate: Candidate
    own: Own
    picture: Picture
    is_left: Flags
    shares: Counter[str]
    size: float  # the candidate's
    rules: Edges | None = None  # of axes, a frame or a grid, once they are found

    def take(self, kind: str, chosen: np.ndarray) -> None:
        """Describe some edges as a kind of decoration, or as a further figure."""
        self.shares[kind] += self.picture.weights[chosen].sum()
        self.is_left[chosen] = False

    def touching(self, it: Object) -> Flags:
        """Flag those of an object's edges that meet the candidate's stroke."""
        return (self.own.inner - TOUCH < it.offsets) & (it.offsets < self.own.outer + TOUCH)
