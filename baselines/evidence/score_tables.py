"""This module sets the runs' scores out as Markdown tables, and writes them into a page of the docs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..common.measuring import FIGURES, SPLITS
from .run_records import Run, chosen, shared_version

Variants = dict[str, list[Run]]  # for each variant of a model, by name, its runs
GANS = {"gan_cls": "GAN-CLS", "attngan": "AttnGAN"}
TITLES = {  # in the order of the tables' rows; any other variant comes last, under its own name
    "diffusion-unet": "U-Net",
    "diffusion-unet-control": "Control",
    **GANS,
    "proactive-always": "After every epoch (`--gate always`)",
    "proactive-paper": "At the paper's gate (`--gate paper`)",
    "proactive-always-interpolation": "Interpolation alone (`--no-search`)",
    "proactive-never": "Never: reactive only (`--gate never`)",
}
SHARES = {"exact": "Exact", "exceptions": "Exceptions", "paraphrases_agree": "Agree"}
REFERENCES = {"copier": "Copier", "count_blind": "Count-blind", "constant": "Constant image"}
MARKED = re.compile(r"(<!-- table: (?P<name>[\w-]+) -->\n).*?(<!-- end of table -->)", re.DOTALL)


def tables(variants: Variants) -> dict[str, str]:
    """Return the tables that these runs fill, by name."""

    def family(*prefixes: str) -> Variants:
        names = (name for name in (*TITLES, *variants) if name in variants and name.startswith(prefixes))
        return {TITLES.get(name, name): variants[name] for name in names}

    unets, gans, pens = family("diffusion"), family(*GANS), family("proactive")
    made = {"diffusion": (unets, _intervals(unets)), "gans": (gans, _means(gans)), "pen": (pens, _steps(pens))}
    return {name: _markdown(its_variants, rows) for name, (its_variants, rows) in made.items() if its_variants}


def fill(page: Path, filled: dict[str, str]) -> None:
    """Replace what lies between each pair of the page's table markers with the table that the first one names."""
    text = page.read_text(encoding="utf-8") if page.is_file() else ""
    names = [match["name"] for match in MARKED.finditer(text)]
    if not names:
        raise SystemExit(f"{page} is not a page with `<!-- table: NAME -->` and `<!-- end of table -->` around a table")
    if missing := [name for name in names if name not in filled]:
        raise SystemExit(f"{page} has the table {missing[0]}, for which no run is on record; the page is unchanged")
    page.write_text(MARKED.sub(lambda it: f"{it[1]}\n{filled[it['name']]}\n\n{it[3]}", text), encoding="utf-8")


def _means(variants: Variants) -> Iterator[Sequence[object]]:
    """Yield each variant's mean scores over its seeds, for the seen classes and for the held-out ones."""
    yield "Model", "Epoch", "Classes", "ZSI", *map(str.capitalize, FIGURES.values()), *SHARES.values()
    for title, runs in variants.items():
        epochs = ", ".join(f"{run['chosen_epoch']} of {len(run['curve'])}" for run in runs)
        for side in SPLITS.values():
            by_figure = (f"{_mean(runs, side, f'zsi_{figure}'):.1f}" for figure in FIGURES)
            shares = (f"{_mean(runs, side, key):.1%}" for key in SHARES)
            yield title, epochs, side.replace("_", " "), _spread(runs, side), *by_figure, *shares


def _steps(variants: Variants) -> Iterator[Sequence[object]]:
    """Yield the pen model's mean scores for each kind of proactive step."""
    yield "Proactive step", "Seen ZSI", "Held-out ZSI", "Held-out exact"
    for title, runs in variants.items():
        exact = f"{_mean(runs, 'held_out', 'exact'):.1%}"
        yield title, _spread(runs, "seen"), _spread(runs, "held_out"), exact


def _intervals(variants: Variants) -> Iterator[Sequence[object]]:
    """Yield each run's exact percentage and ZSI with their 95% intervals, and then the references."""
    yield "Classes", "Model", "Exact, %", "ZSI", *(f"{figure.capitalize()} ZSI" for figure in FIGURES.values())
    for side in SPLITS.values():
        for title, runs in variants.items():
            for run in runs:
                scores, seed = run["reported"][side], f", seed {run['seed']}" * (len(runs) > 1)
                exact = _ranged(*(100 * it for it in (scores["exact"], *scores["exact_ci"])))
                by_figure = (f"{scores[f'zsi_{figure}']:.1f}" for figure in FIGURES)
                yield side.replace("_", " "), title + seed, exact, _ranged(scores["zsi"], *scores["zsi_ci"]), *by_figure
        for name, title in REFERENCES.items():
            if name in scores["references"]:
                yield side.replace("_", " "), title, "", f"{scores['references'][name]:.1f}", *[""] * len(FIGURES)


def _mean(runs: list[Run], side: str, key: str) -> float:
    return float(np.mean([chosen(run)[side][key] or 0 for run in runs]))


def _spread(runs: list[Run], side: str) -> str:
    """Return the runs' mean ZSI with its range over seeds, or the ZSI of a single run."""
    scores = [chosen(run)[side]["zsi"] for run in runs]
    return _ranged(float(np.mean(scores)), min(scores), max(scores)) if len(runs) > 1 else f"{scores[0]:.1f}"


def _ranged(value: float, low: float, high: float) -> str:
    return f"{value:.1f} ({low:.1f} to {high:.1f})"


def _markdown(variants: Variants, rows: Iterable[Sequence[Any]]) -> str:
    """Return the rows as a table, followed by the metric version of its scores. A variant may have only one."""
    versions = {
        title: shared_version(title, (chosen(run)[side] for run in runs for side in SPLITS.values()))
        for title, runs in variants.items()
    }
    version, *others = set(versions.values())
    if others:
        version = " and ".join(f"{it} for {title}" for title, it in versions.items()) + ", so the rows do not compare"
    header, *body = rows
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *body)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:], "", f"Scores are of metric version {version}."])
