"""A stream's indices come in blocks, which `datasets` shuffles and shares out among workers and ranks."""

from collections.abc import Iterator

import numpy as np
from datasets.iterable_dataset import ExamplesIterable

# If the ranks do not divide the blocks, each rank draws every row and keeps its share.
# This number divides by 1 to 10, and by 2**8 times 3, 5 and 7.
BLOCKS = 2**8 * 3**2 * 5 * 7
BLOCK_ROWS = 10**8


class Blocks(ExamplesIterable):  # type: ignore[misc]
    """This yields the indices of some blocks, just as `IterableDataset.from_generator` would, with the same state.

    That public source takes its whole list of blocks apart whenever it is asked for a share, which `shuffle` does
    twenty times. With datasets 5.2, its first shuffled row takes 7.6 processor-seconds, and this one's 0.5. Fewer
    blocks would change the rows that each worker and rank gets, and void users' checkpoints.
    """

    def __init__(self, blocks: list[int]) -> None:
        super().__init__(_keyed_indices, {"blocks": blocks})

    def shuffle_data_sources(self, generator: np.random.Generator) -> "Blocks":
        """Return the blocks in a random order."""
        return Blocks(super().shuffle_data_sources(generator).kwargs["blocks"])

    def shard_data_sources(self, num_shards: int, index: int, contiguous: bool = True) -> "Blocks":
        """Return one worker's or rank's share of the blocks."""
        places = self.split_shard_indices_by_worker(num_shards, index, contiguous=contiguous)
        return Blocks([self.kwargs["blocks"][place] for place in places])


def _keyed_indices(blocks: list[int]) -> Iterator[tuple[int, dict[str, int]]]:
    for block in blocks:
        for index in range(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS):
            yield index, {"id": index}
