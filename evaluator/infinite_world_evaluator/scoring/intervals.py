"""95% intervals for the mean of bounded values, that stay wide for few values and for equal ones.

The sample is joined by 1.92 made-up values at each end of the range, and then given a normal
interval. For values of 0 and 1 this is Agresti and Coull's interval. A bootstrap or a t interval
would call ten perfect scores "100 to 100".
"""

import math
from dataclasses import dataclass

Z = 1.959964
Interval = tuple[float, float]


@dataclass
class Mean:
    """A running mean of values from `low` to `high`."""

    low: float = 0.0
    high: float = 100.0
    n: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        """Count one value."""
        self.n += 1
        self.total += value
        self.squares += value * value

    def join(self, other: "Mean") -> None:
        """Count all the values of another mean."""
        self.n += other.n
        self.total += other.total
        self.squares += other.squares

    @property
    def value(self) -> float:
        """The mean of the values so far."""
        return self.total / self.n

    @property
    def interval(self) -> Interval:
        """The 95% interval, which always holds the mean."""
        made_up = Z * Z / 2
        n = self.n + 2 * made_up
        centre = (self.total + made_up * (self.low + self.high)) / n
        variance = (self.squares + made_up * (self.low**2 + self.high**2)) / n - centre**2
        half = Z * math.sqrt(variance / n)
        return max(self.low, min(self.value, centre - half)), min(self.high, max(self.value, centre + half))
