"""One image of the exam, with its truth."""

from typing import Any, NamedTuple


class Case(NamedTuple):
    """An image, and what a right reading of it is."""

    image: Any
    target: dict[str, Any]  # what it shows, or for a near miss what it must not pass for
    exceptions: tuple[str, ...] = ()  # the right names for an impostor; for a figure, those that may stand in its place
