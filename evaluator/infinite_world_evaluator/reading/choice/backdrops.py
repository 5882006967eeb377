"""Frames, cards, axes and grids: long upright rules in both directions that reach past the figure."""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes
from .. import tolerances as limits
from ..pixels.edges import Edges, Picture, grown
from .candidates import Candidate
from .claims import Claim


class Backdrop(NamedTuple):
    """The rules behind a candidate."""

    kind: str | None  # `frame`, `axes` or `grid`; None if the rules make no backdrop
    mask: Bytes


def find_backdrop(candidate: Candidate, claim: Claim, picture: Picture, rest: Edges) -> Backdrop:
    """Find the rules among the edges that are not the candidate's own. They may pass behind it."""
    body = grown(claim.stroke | claim.interior, 3)
    hidden = body if claim.fill is not None else grown(claim.stroke, 3)
    is_level, is_upright = rest.runs_along(1), rest.runs_along(1j)
    level, rows = _rules(picture.raster(rest.where(is_level)), hidden, body)
    upright, columns = _rules(*map(_transposed, (picture.raster(rest.where(is_upright)), hidden, body)))
    fewest, most = sorted((rows, columns))
    is_ruled_paper = most >= 4 and np.median(rest.strength) < claim.strength / 2
    kind = "grid" if fewest > 2 or is_ruled_paper else "frame" if fewest == 2 else "axes" if fewest else None
    return Backdrop(kind, level | _transposed(upright))


def is_upright_rectangle(candidate: Candidate) -> bool:
    """Say whether a closed path all but fills its bounding box."""
    path = candidate.corners if candidate.verdict.count == 4 and candidate.is_closed else candidate.starts
    area = abs(float((path.conj() * np.roll(path, -1)).imag.sum())) / 2
    return candidate.is_closed and area >= 0.94 * float(np.ptp(path.real) * np.ptp(path.imag))


def is_near_the_border(candidate: Candidate, picture: Picture, share: float) -> bool:
    """Say whether a path spans at least the given share of the picture in both directions."""
    spans = np.array([np.ptp(candidate.starts.imag), np.ptp(candidate.starts.real)])
    return bool((spans >= share * np.array(picture.gradient.shape)).all())


def may_be_a_card(candidate: Candidate, picture: Picture) -> bool:
    """Say whether an outline is an upright rectangle near the picture's border, as a card or a frame is."""
    return is_upright_rectangle(candidate) and is_near_the_border(candidate, picture, limits.FRAME_SPAN)


def fills_a_corner(candidate: Candidate, picture: Picture) -> bool:
    """Say whether an outline runs into a corner of the picture, as that of a floor or a band of shade does."""
    height, width = picture.gradient.shape
    corners = np.array([0, width, 1j * height, width + 1j * height])
    return bool(np.abs(candidate.starts[:, None] - corners).min() < 2 * limits.EDGE_SLACK)


def _transposed(mask: Bytes) -> Bytes:
    return np.asarray(cv2.transpose(mask), np.uint8)


def _rules(edges: Bytes, hidden: Bytes, body: Bytes) -> tuple[Bytes, int]:
    """Return a mask of the horizontal rules, and their number."""
    shortest = int(limits.RULE_LENGTH * min(edges.shape))
    bridged = cv2.morphologyEx(cv2.dilate(edges, np.ones((3, 1), np.uint8)), cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8))
    edges, long_run = np.asarray(bridged, np.uint8), np.ones((1, shortest | 1), np.uint8)
    runs = np.asarray(cv2.morphologyEx(edges | hidden, cv2.MORPH_OPEN, long_run, borderValue=0), np.uint8) & edges
    left, _, width, _ = cv2.boundingRect(body)
    beyond = runs[:, : left + 1].sum(axis=1) + runs[:, left + width - 1 :].sum(axis=1)
    is_rule = ((runs > body).sum(axis=1) >= shortest / 4) & ((beyond > 2) | (width > 0.95 * edges.shape[1]))
    runs[~is_rule] = 0
    return runs, int((np.diff(np.flatnonzero(is_rule), prepend=-len(edges)) > len(edges) / 40 + 2).sum())
