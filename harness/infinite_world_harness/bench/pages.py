"""A result's page is one file with no script. It plots each track, with attempts on both sides of its ceiling."""

import base64
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..output.page import render
from .ceilings import pass_rate
from .judging import PASSED, Verdict, picture
from .ladder import Climb
from .results import Attempt, Bench, ceiling_text
from .suite import RUNGS
from .tracks import TRACKS

SHOWN = 2  # passes, and as many failures
_LEFT, _RIGHT = 2.6, 215  # levels at the ends of a plot's axis


def render_page(result: Bench, climbs: Sequence[Climb]) -> str:
    """Return `bench.html`."""
    examples = {climb.track: _examples(result, climb) for climb in climbs}
    return fill("bench.html", result=result, examples=examples, curve=_curve, about=TRACKS)


def fill(template: str, **values: Any) -> str:
    """Fill in one of this folder's templates. `x` places a level on an axis from 0 to 100."""
    return render(Path(__file__).with_name(template), x=_x, ceiling_text=ceiling_text, **values)


def _x(level: float) -> float:
    return round(100 * min(1, max(0, math.log(level / _LEFT) / math.log(_RIGHT / _LEFT))), 2)


def _curve(track: Mapping[str, Any]) -> list[tuple[float, float]]:
    levels = np.geomspace(RUNGS[0][0], track["rungs"][-1]["band"][1], 120)
    return list(zip(levels, pass_rate(levels, **track["curve"]), strict=True))


def _examples(result: Bench, climb: Climb) -> list[tuple[Attempt, str]]:
    """Choose the passes that are nearest below the ceiling, and the failures above it. Failures get their overlay."""
    attempts = [each for rung in range(len(climb.rungs)) for each in result.attempts(climb.track, rung)]
    ceiling, verdicts = result.tracks[climb.track]["ceiling"] or 0, {k: v for it in climb.rungs for k, v in it.items()}
    passes = [each for each in attempts if each.outcome == PASSED]
    failures = [each for each in attempts if each.outcome != PASSED]
    passes.sort(key=lambda each: (each.problem.level <= ceiling, -abs(each.problem.level - ceiling)))
    failures.sort(key=lambda each: (each.problem.level < ceiling, abs(each.problem.level - ceiling)))
    shown = [*passes[min(len(failures), SHOWN) - 2 * SHOWN :], *failures][: 2 * SHOWN]
    return [(each, _data_url(each, None if each.outcome == PASSED else verdicts[each.problem])) for each in shown]


def _data_url(attempt: Attempt, verdict: Verdict | None) -> str:
    if (image := picture(attempt.problem, attempt.reply, 480, verdict)) is None:
        return ""
    image.save(file := io.BytesIO(), "WEBP", quality=70, method=1)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
