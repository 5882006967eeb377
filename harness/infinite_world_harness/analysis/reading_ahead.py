"""A run's drawings are read while later ones are still being asked for, so that its report need not wait for them."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from infinite_world_evaluator.reading.methods import Reader

from ..sources.samples import Content
from .batches import Sight, sight_of


@contextlib.contextmanager
def reading_ahead(reader: Reader, sights: dict[Content, Sight]) -> Iterator[Callable[[Content], object]]:
    """Give a function that has a drawing read into `sights`, by one thread, so that the model keeps the other cores.

    Whatever is still waiting at the end is left to the report's workers. So is a drawing that met a fault of ours,
    which is raised there.
    """

    def read(content: Content) -> None:
        if content not in sights:
            sights[content] = sight_of(reader, content)

    thread = ThreadPoolExecutor(1)
    try:
        yield lambda content: thread.submit(read, content)
    finally:
        thread.shutdown(cancel_futures=True)
