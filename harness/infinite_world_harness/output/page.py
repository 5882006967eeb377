"""A report's page is one file, with its styles and pictures inside it. It has no script: its filters are CSS."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from infinite_world_evaluator.reading.record import Reading

from ..analysis.splits import HELD_OUT, Splits
from . import overviews
from .gallery import Example

GALLERY_MARK = "\n<!-- The examples, which a review leaves as they are -->\n"
_FOLDER = Path(__file__).parent


def render(template: Path, **values: Any) -> str:
    """Fill in a page's template, in which users' words stay text. It may include `report.css`."""
    return _environment(template.parent).get_template(template.name).render(values)


def render_page(summary: Mapping[str, Any]) -> str:
    """Return `report.html` as far as its gallery."""
    shown = overviews.as_shown(summary)
    classes = shown["classes"]
    return render(
        _FOLDER / "report.html",
        **shown,
        held_out=[it for it in classes if it["split"] == HELD_OUT],
        is_split_by_color=len({(it["figure"], it["count"]) for it in classes}) < len(classes),
        verdict=overviews.verdict(shown),
        cautions=overviews.cautions(shown),
        headline_sentences=overviews.headline_sentences(shown),
    )


def render_gallery(summary: Mapping[str, Any], examples: Sequence[Example], splits: Splits) -> str:
    """Return the rest of the page: the examples with their filters, and the footer."""
    gallery = [(each, _traits(each, splits if summary["trained"] else {})) for each in examples]
    found: dict[str, set[Any]] = defaultdict(set)
    for _, traits in gallery:
        for name, values in traits.items():
            found[name].update(values)
    filters = {name: sorted(values) for name, values in found.items() if len(values) > 1}
    return render(_FOLDER / "gallery.html", **summary, gallery=gallery, filters=filters, outline=_outline)


def _traits(example: Example, splits: Splits) -> dict[str, list[Any]]:
    """Return the values under which each of the gallery's filters shows an example."""
    target = example.grade.target
    traits: dict[str, Sequence[Any]] = {
        "outcome": example.outcomes,
        "split": [splits.get(target)],
        "figure": [target.figure],
    }
    traits |= {"count": [target.count], "colour": [target.color]}
    return {name: [each for each in values if each is not None] for name, values in traits.items()}


def _outline(reading: Reading) -> str:
    """Return the SVG path that traces a reading's figure."""
    return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in path) for path in reading.paths())


@functools.cache
def _environment(folder: Path) -> jinja2.Environment:
    loader = jinja2.FileSystemLoader([folder, _FOLDER])
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
