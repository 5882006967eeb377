"""This small caption-to-image model is a recurrent network that moves a pen. It learns from the rows' vertices.

Each step is a command, a turn and a length, as in turtle graphics. Nothing here relates them to a
count: when to stop and how far to turn are learnt.
"""

import cmath
import itertools
import math
from typing import NamedTuple

import torch
from PIL import Image, ImageDraw
from torch import Tensor, nn
from torch.nn import functional

from ..common.tokenizing import PADDING

MOVE, DRAW, CLOSE, STOP = range(4)
COMMANDS, MIXTURE, SMOOTHING = 4, 4, 4  # the last is how many times larger an image is drawn before it is reduced


class Strokes(NamedTuple):
    """`Strokes` holds a batch of drawings, each as a sequence of pen commands and motions."""

    commands: Tensor  # (batch, steps); after the first CLOSE or STOP they mean nothing
    motions: Tensor  # (batch, steps, 2): the turn in radians, and the log of the length over the first stroke's

    @property
    def is_live(self) -> Tensor:
        """Return a mask of the steps that belong to each drawing, up to and including its first CLOSE or STOP."""
        ends = (self.commands >= CLOSE).cumsum(1)
        return ends - (self.commands >= CLOSE).long() == 0


def to_strokes(figures: list[list[list[float]]], are_closed: list[bool]) -> Strokes:
    """Turn each figure's vertices into the pen steps after its first stroke, which the renderer places itself."""
    steps = max(map(len, figures))
    commands, motions = [], []
    for vertices, is_closed in zip(figures, are_closed, strict=True):
        points = [complex(*vertex) for vertex in vertices]
        edges = [after - before for before, after in itertools.pairwise(points)]
        pens = [DRAW if is_closed or place % 2 else MOVE for place in range(len(edges) - 1)]
        # A turn is from the heading of the last stroke that was drawn.
        headings = [edges[place if is_closed else place - place % 2] for place in range(len(edges) - 1)]
        turns = [cmath.phase(edge / heading) % math.tau for edge, heading in zip(edges[1:], headings, strict=True)]
        lengths = [math.log(abs(edge / edges[0])) for edge in edges[1:]]
        commands.append(pens + [CLOSE if is_closed else STOP] * (steps - len(pens)))
        turns = [turn - math.tau * (turn > math.pi) for turn in turns]
        motions.append([*zip(turns, lengths, strict=True), *[(0.0, 0.0)] * (steps - len(pens))])
    return Strokes(torch.tensor(commands), torch.tensor(motions))


def render(strokes: Strokes, colors: Tensor, size: int) -> Tensor:
    """Render strokes as NCHW images from 0 to 1, each at a random heading and filling four fifths of its image."""
    images, side = [], SMOOTHING * size
    for commands, motions, color in zip(*(it.tolist() for it in (*strokes, colors.clamp(0, 1) * 255)), strict=True):
        heading = cmath.exp(1j * math.tau * torch.rand(()).item())
        paths = [[0j, heading]]
        for command, (turn, length) in zip(commands, motions, strict=True):
            if command >= CLOSE:
                paths[-1] += paths[-1][: command == CLOSE]
                break
            direction = heading * cmath.exp(1j * turn)
            place = paths[-1][-1] + direction * math.exp(min(length, 3))
            if command == MOVE:
                paths.append([])
            else:
                heading = direction
            paths[-1].append(place)
        xs, ys = [it.real for path in paths for it in path], [it.imag for path in paths for it in path]
        centre, extent = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2, max(max(xs) - min(xs), max(ys) - min(ys))
        image = Image.new("RGB", (side, side))
        for path in paths:
            placed = [((it - centre) / extent * 0.8 + 0.5 + 0.5j) * side for it in path]
            ImageDraw.Draw(image).line(
                [(it.real, it.imag) for it in placed], tuple(map(round, color)), side // 42, "curve"
            )
        images.append(torch.frombuffer(bytearray(image.reduce(SMOOTHING).tobytes()), dtype=torch.uint8))
    return torch.stack(images).view(-1, size, size, 3).permute(0, 3, 1, 2) / 255


class Pen(nn.Module):
    """A `Pen` predicts a drawing step by step from a code, which is a vector that says what to draw."""

    def __init__(self, vocabulary: int, code: int, hidden: int) -> None:
        super().__init__()
        self.words = nn.EmbeddingBag(vocabulary, 64, mode="sum", padding_idx=PADDING)
        nn.init.normal_(self.words.weight, std=0.05)
        self.to_code, self.to_color = nn.Sequential(nn.Tanh(), nn.Linear(64, code)), nn.Linear(64, 3)
        self.recurrent = nn.GRU(code + COMMANDS + 2, hidden, batch_first=True)
        self.head = nn.Sequential(
            nn.Linear(hidden + code, hidden), nn.SiLU(), nn.Linear(hidden, COMMANDS + 5 * MIXTURE)
        )

    def read(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Return the code and the RGB colour that each caption's words ask for."""
        words = self.words(tokens)
        return self.to_code(words), self.to_color(words)

    def loss(self, code: Tensor, strokes: Strokes) -> Tensor:
        """Return the drawings' mean negative log likelihood. Commands weigh more, as one wrong one spoils a figure."""
        said = torch.cat([functional.one_hot(strokes.commands, COMMANDS), strokes.motions], 2)
        logits, shares, means, spreads, _ = self._predict(code, functional.pad(said[:, :-1], (0, 0, 1, 0)), None)
        density = -((strokes.motions[:, :, None] - means) / spreads).square() / 2 - spreads.log()
        motion = -(shares + density.sum(3)).logsumexp(2) * (strokes.commands < CLOSE)
        command = functional.cross_entropy(logits.mT, strokes.commands, reduction="none")
        return ((motion + 5 * command) * strokes.is_live).sum(1).mean()

    @torch.no_grad()
    def sample(self, code: Tensor, steps: int, temperature: float) -> tuple[Strokes, Tensor]:
        """Sample a drawing for each code, and return them with how unsure the model was of their commands, in nats."""
        said, state, rows, taken = code.new_zeros(len(code), 1, COMMANDS + 2), None, torch.arange(len(code)), []
        for _ in range(steps):
            logits, shares, means, spreads, state = self._predict(code, said, state)
            command, part = logits[:, 0].argmax(1), shares[:, 0].exp().multinomial(1)[:, 0]
            motion = means[rows, 0, part] + temperature * spreads[rows, 0, part] * torch.randn_like(means[:, 0, 0])
            said = torch.cat([functional.one_hot(command, COMMANDS), motion], 1)[:, None]
            taken.append((command, motion, -logits[:, 0].log_softmax(1).amax(1)))
        commands, motions, doubts = (torch.stack(each, 1) for each in zip(*taken, strict=True))
        strokes = Strokes(commands, motions)
        return strokes, (doubts * strokes.is_live).sum(1)

    def _predict(self, code: Tensor, said: Tensor, state: Tensor | None) -> tuple[Tensor, ...]:
        code = code[:, None].expand(-1, said.shape[1], -1)
        hidden, last = self.recurrent(torch.cat([code, said], 2), state)
        outputs = self.head(torch.cat([hidden, code], 2))
        parts = outputs[..., COMMANDS:].unflatten(2, (MIXTURE, 5))
        spreads = functional.softplus(parts[..., 3:]) + 0.02
        return outputs[..., :COMMANDS], parts[..., 0].log_softmax(2), parts[..., 1:3], spreads, last
