"""This script applies proactive optimization (the paper's section 5.1 and algorithm 1) to the pen model.

python -m baselines.proactive --seed 0 --gate always    # or paper; or never, for the reactive model
python -m baselines.proactive --seed 0 --no-search      # plain interpolation on the count

W is the network, which gradients update. W* is a vector for each figure and count, added to the
caption's code. Gradients find W* for the classes that have rows, and these solutions are the memory.
For any other class `propose` sets W*, with no row of it and no call to the evaluator.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import torch
import tyro
from torch import Tensor, nn
from torch.nn import functional

import infinite_world

from .common.cover import to_ink
from .common.data import Batch, Data
from .common.interpolation import interpolation_weights
from .common.tokenizing import tokenize
from .common.training import Model, Settings, train
from .strokes.pen import COMMANDS, Pen, Strokes, render, to_strokes


@dataclass
class ProactiveSettings(Settings):
    """Train the pen model, with or without the proactive optimizer."""

    epochs: int = 8
    """Training lasts this many epochs. Raise it and run the command again to train further."""
    batch: int = 128
    """Each training step takes this many rows."""
    gate: Literal["always", "paper", "never"] = "always"
    """The proactive step runs after every epoch, only when train loss is above validation loss, or never."""
    search: bool = True
    """The proactive step searches near the interpolated W*. With --no-search, it keeps the interpolation."""
    withheld: tuple[int, int, int] = (7, 8, 5)
    """These seen counts of lines, regular and irregular polygons are left out of training, to choose the epoch by."""
    code: int = 16
    """A caption's code, and each vector of W*, has this many dimensions."""
    hidden: int = 96
    """The recurrent network has this many units."""
    rate: float = 4e-3
    """This is Adam's learning rate in the first epoch. It falls by 30% after each."""
    temperature: float = 0.5
    """The spread of the pen's turns and lengths is multiplied by this when it draws."""
    candidates: int = 48
    """The search tries this many values of W* for a class in each of its three rounds."""


class Proactive(Model):
    """This model joins the pen network, W, to a table of vectors, W*, with one for each figure and count."""

    def __init__(self, settings: ProactiveSettings, data: Data) -> None:
        super().__init__()
        self.settings, self.size = settings, data.size
        self.tokens: Tensor = nn.Buffer(tokenize(data))
        # A description is a figure and a count, as the captions state them.
        self.shapes, places = torch.unique(data.caption_classes[:, :2], dim=0, return_inverse=True)
        self.shape_of: Tensor = nn.Buffer(places)
        is_withheld = data.classes[:, 1] == torch.tensor(settings.withheld)[data.classes[:, 0]]
        self.rows, self.withheld_rows = (torch.nonzero(it)[:, 0] for it in (~is_withheld, is_withheld))
        self.is_solved = (self.shapes[:, None] == torch.unique(data.classes[self.rows, :2], dim=0)).all(2).any(1)
        self.strokes = _strokes_of(data, data.vertices, data.classes[:, 0].tolist())
        validation = data.splits["validation"].select_columns(["vertices", "figure", "caption"])[:]
        self.validation = (
            _strokes_of(data, validation["vertices"], validation["figure"]),
            data.places(validation["caption"]),
        )
        self.inks = torch.zeros(int(data.classes[:, 2].max()) + 1, 3)
        self.inks[data.classes[:99, 2]] = to_ink(data.images(torch.arange(len(data.classes))[:99])).color
        self.pen = Pen(int(self.tokens.max()) + 1, settings.code, settings.hidden)
        self.w_star = nn.Parameter(torch.zeros(len(self.shapes), settings.code))
        self.optimizers = [torch.optim.Adam(self.parameters(), settings.rate, (0.9, 0.99), fused=True)]

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Train for one epoch, take the proactive step if the gate is open, and yield the epoch's figures once."""
        self.optimizers[0].param_groups[0]["lr"] = self.settings.rate * 0.7 ** (number - 1)
        losses = [self.learn(batch, data)["train"] for batch in data.batches(size, self.rows)]
        with torch.no_grad():
            strokes, captions = self.validation
            seen = self.is_solved[self.shape_of[captions].cpu()]
            validation = self._loss(captions[seen], strokes, seen).item()
            train = sum(losses) / len(losses)
            is_open = self.settings.gate == "always" or (self.settings.gate == "paper" and train > validation)
            if is_open:
                self.propose()
        yield {"train": train, "validation": validation, "gate_open": is_open, "withheld_zsi": self._withheld_zsi(data)}

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        """Take one gradient step on the batch's strokes and colours, and return the strokes' loss."""
        loss = self._loss(batch.captions, self.strokes, batch.rows)
        color = self.pen.read(self.tokens[batch.captions])[1] - self.inks[batch.classes[:, 2]].to(self.device)
        self.optimizers[0].zero_grad()
        torch.autograd.backward(loss + 30 * color.square().mean())
        nn.utils.clip_grad_norm_(self.parameters(), 5)
        self.optimizers[0].step()
        return {"train": loss.item()}

    @torch.no_grad()
    def propose(self) -> None:
        """Set W* of each unsolved class, so that the model behaves as its memory says that it should.

        Solutions and meta-level signals are each regressed on the count, over the solved classes of the
        same figure. The search starts at the predicted solution, moves along the differences between
        stored ones, and keeps what gives the predicted signals with the least doubt.
        """
        words = self.pen.read(self.tokens)[0]
        said = torch.stack([words[self.shape_of == shape].mean(0) for shape in range(len(self.shapes))])
        solutions = said + self.w_star
        for shape in torch.nonzero(~self.is_solved)[:, 0].tolist():
            figure, count = self.shapes[shape]
            kin = self.is_solved & (self.shapes[:, 0] == figure)
            if not kin.any():
                continue
            memory, offsets = solutions[kin], (self.shapes[kin, 1] - count).to(solutions)
            blend = interpolation_weights(offsets)
            if self.settings.search:
                blend = self.search(blend, memory)
            self.w_star[shape] = blend @ memory - said[shape]

    def search(self, blend: Tensor, memory: Tensor) -> Tensor:
        """Return the blend of stored solutions, near the given one, that best gives the signals which it predicts."""
        expected, spread = blend @ self.signals(memory)[0], 0.3
        for _ in range(3):
            steps = torch.randn(self.settings.candidates, len(memory), device=self.device) * spread
            steps[0] = 0
            blends = blend + steps - steps.mean(1, keepdim=True)
            signals, doubt = self.signals(blends @ memory)
            misfit = (signals - expected).square().sum(1) + 0.3 * doubt + 0.3 * (blends - blend).square().sum(1)
            blend, spread = blends[misfit.argmin()], spread / 2
        return blend

    def signals(self, codes: Tensor, tries: int = 6) -> tuple[Tensor, Tensor]:
        """Return, for each code, how often the model's drawings use each command, and how unsure it is of them."""
        strokes, doubt = self._sample(codes.repeat_interleave(tries, 0))
        uses = (functional.one_hot(strokes.commands, COMMANDS) * strokes.is_live[..., None]).sum(1).float()
        return uses.view(len(codes), tries, -1).mean(1), doubt.view(len(codes), tries).mean(1)

    def draw(self, captions: Tensor) -> Tensor:
        """Sample pen strokes for each caption, and render them in the predicted colour."""
        return render(self._sample(self._code(captions))[0], self.pen.read(self.tokens[captions])[1], self.size)

    def _code(self, captions: Tensor) -> Tensor:
        return self.pen.read(self.tokens[captions])[0] + self.w_star[self.shape_of[captions]]

    def _sample(self, codes: Tensor) -> tuple[Strokes, Tensor]:
        return self.pen.sample(codes, self.strokes.commands.shape[1] + 4, self.settings.temperature)

    def _loss(self, captions: Tensor, strokes: Strokes, rows: Tensor) -> Tensor:
        return self.pen.loss(self._code(captions), Strokes(*(part[rows].to(self.device) for part in strokes)))

    @torch.no_grad()
    def _withheld_zsi(self, data: Data) -> float:
        batch = data.batch(self.withheld_rows[:180])
        return infinite_world.score(self.draw(batch.captions), [data.captions[at] for at in batch.captions]).zsi


def _strokes_of(data: Data, vertices: list[list[list[float]]], figures: list[int]) -> Strokes:
    return to_strokes(vertices, [data.figure_names[figure] != "parallel_lines" for figure in figures])


if __name__ == "__main__":
    chosen = tyro.cli(ProactiveSettings)
    name = f"proactive-{chosen.gate}" + ("" if chosen.search else "-interpolation")
    train(name, chosen, Proactive)
