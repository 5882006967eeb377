"""The review sheets are now in `sources.review_sheets`."""

from ..sources.review_sheets import SEEN_FIGURES, VERDICT, key_of, read_verdicts, seen_in

__all__ = ["SEEN_FIGURES", "VERDICT", "key_of", "read_verdicts", "seen_in"]
