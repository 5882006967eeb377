"""This module turns captions into rows of word numbers, for the models that learn their own text encoder."""

import re

import torch
from torch import Tensor, nn

from .data import Data

PADDING, UNKNOWN = 0, 1


def tokenize(data: Data) -> Tensor:
    """Return a padded row of word numbers for each of `data.captions`. The train captions give the vocabulary."""
    split = [re.findall(r"\w+", caption.lower()) for caption in data.captions]
    known = sorted({word for words in split[: len(data.train_captions)] for word in words})
    numbers = {word: number for number, word in enumerate(known, start=UNKNOWN + 1)}
    rows = [torch.tensor([numbers.get(word, UNKNOWN) for word in words]) for words in split]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PADDING)
