"""AttnGAN's Deep Attentional Multimodal Similarity Model (DAMSM) puts words and image regions in one space."""

import itertools
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..common.tokenizing import PADDING
from .adversarial import Text

SHARPEN_REGIONS, SHARPEN_WORDS, SHARPEN_BATCH = 5.0, 5.0, 10.0  # Xu et al.'s three gammas


class Damsm(nn.Module):
    """The DAMSM pairs a recurrent text encoder with a convolutional image encoder."""

    def __init__(self, vocabulary: int, size: int, channels: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, width, PADDING)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        widths = [3, *(min(channels << level, 8 * channels) for level in range(int(math.log2(size)) - 2))]
        blocks = (
            (nn.Conv2d(here, there, 4, 2, 1, bias=False), nn.BatchNorm2d(there), nn.ReLU(inplace=True))
            for here, there in itertools.pairwise(widths)
        )
        self.convolutions = nn.Sequential(*itertools.chain(*blocks))
        self.to_regions = nn.Conv2d(widths[-1], width, 3, padding=1)
        self.to_whole = nn.Linear(widths[-1], width)

    def read(self, tokens: Tensor) -> Text:
        """Encode rows of word numbers as a vector for each sentence and each word."""
        padding = tokens == PADDING
        packed = nn.utils.rnn.pack_padded_sequence(self.embedding(tokens), (~padding).sum(1).cpu(), True, False)
        states, (last, _) = self.lstm(packed)
        words, _ = nn.utils.rnn.pad_packed_sequence(states, True, total_length=tokens.shape[1])
        return Text(torch.cat(list(last), 1), words, padding)

    def look(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Encode NCHW images as a vector for each of 16 regions, and one for the whole image."""
        features = self.convolutions(images.contiguous(memory_format=torch.channels_last))
        return self.to_regions(features).flatten(2).mT.float(), self.to_whole(features.mean((2, 3))).float()


def damsm_loss(regions: Tensor, whole: Tensor, text: Text, classes: Tensor) -> Tensor:
    """Each image must pick its caption from the batch, and each caption its image, by words and by sentence."""
    same_class = (classes[:, None] == classes[None]).all(2).fill_diagonal_(False)  # no mismatch, so left out
    right = torch.arange(len(whole), device=whole.device)
    loss = whole.new_zeros(())
    for match in (word_match(regions, text), functional.normalize(whole) @ functional.normalize(text.sentence).T):
        logits = (SHARPEN_BATCH * match).masked_fill(same_class, -torch.inf)
        loss = loss + functional.cross_entropy(logits, right) + functional.cross_entropy(logits.T, right)
    return loss


def word_match(regions: Tensor, text: Text) -> Tensor:
    """Return an (images, captions) matrix of how well a caption's words match the regions that they attend to."""
    products = torch.einsum("ird,cwd->icwr", regions, text.words)
    shares = products.masked_fill(text.padding[None, :, :, None], -torch.inf).softmax(2)
    attention = (SHARPEN_REGIONS * shares).softmax(3)
    # The cosine of a word and its context, without forming a context for every image and word.
    squares = (torch.einsum("icwr,irs->icws", attention, regions @ regions.mT) * attention).sum(3)
    cosines = (attention * products).sum(3) / (squares * text.words.square().sum(2) + 1e-8).sqrt()
    return (SHARPEN_WORDS * cosines).masked_fill(text.padding[None], -torch.inf).logsumexp(2) / SHARPEN_WORDS
