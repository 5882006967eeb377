"""Reasons for a person to look at a reading. A doubt never changes a score."""

from typing import TYPE_CHECKING

from .. import tolerances as limits
from ..fits.verdict import Verdict

if TYPE_CHECKING:
    from .choosing import Explanation


def doubt_of_fit(verdict: Verdict) -> str | None:
    """Return a doubt if another number of sides fits nearly as well."""
    if verdict.measurements.get("margin", limits.CLEAR_MARGIN) < limits.CLEAR_MARGIN:
        return "another number of sides fits nearly as well"
    return None


def doubt_of_choice(found: "list[Explanation]") -> str | None:
    """Return a doubt if the best explanation has a close rival with another count, or is weak itself."""
    best, *rivals = found
    verdict = best.candidate.verdict
    lead = limits.CLOSE_RIVAL * (1 if verdict.is_ruled else 2)  # a freehand fit wins too easily by having few sides
    for rival in rivals:
        other = rival.candidate.verdict
        if rival.is_admissible and rival.merit > best.merit - lead and other.count != verdict.count:
            return f"it can also be read as {other.count or other.name}"
    if best.claim.support < limits.FIRM_SUPPORT:
        return "part of the figure is faint or hidden"
    if best.claim.share < limits.FIRM_SHARE and not best.account.ignored & {"axes", "grid", "texture"}:
        return "most of the ink was set aside"
    return doubt_of_fit(verdict)
