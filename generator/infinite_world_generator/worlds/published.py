"""The rows of the standard configs at seed 0 are published, so no later reader may change them.

Any other row is the first figure that today's reader confirms. A published row is the one that was confirmed when this
dataset version was made: the first figure, or for the rows below the second.
"""

from .configs import CONFIGS
from .world import World

_SECOND_FIGURES = {
    ("3-9-styles", "train"): {2163, 2634, 4411, 5319, 6011, 6775, 7041, 7464, 8250},
    ("3-9-styles", "zero_shot"): {1030},
    ("3-9-labels", "train"): {9812},
}
# A config has the same figures under any name, at any size and with any texts.
_CONFIGS = {(world._key, world.styles, world.labels): world for world in CONFIGS.values()}


def published_attempt(world: World, seed: int, split: str, index: int) -> int | None:
    """Return which attempt at a row was published, from 0, or None if the row is not a published one."""
    config = _CONFIGS.get((world._key, world.styles, world.labels))
    if config is None or seed != 0 or index >= config.rows(split):
        return None
    return int(index in _SECOND_FIGURES.get((config.name, split), ()))
