"""A varied few of the failures are kept for the report's page, as thumbnails with the geometry that was found."""

import base64
import io
import itertools
import re
from collections import defaultdict
from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image

from ..analysis.evaluation import Scored

MOST, MOST_OF_A_KIND, MOST_ALIKE = 48, 12, 2
THUMBNAIL = 256  # pixels


class Gallery:
    """A gallery collects a bounded number of failures of each kind while the images are scored."""

    def __init__(self) -> None:
        self._kinds: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)

    def offer(self, scored: Scored, caption: str) -> None:
        """Keep a thumbnail of a wrong image, unless the gallery has enough like it."""
        if scored.content is None or scored.status == "unreadable" or not scored.grade.reason:
            return
        graded = scored.grade
        fault = graded.reading.exception or re.sub(r"\d+|[a-z]+, asked for [a-z]+$", "", graded.reason)
        kept = self._kinds[graded.target.figure, fault]
        alike = sum((each["reason"], each["count"]) == (graded.reason, graded.target.count) for each in kept)
        if len(kept) < MOST_OF_A_KIND and alike < MOST_ALIKE:
            image = Image.fromarray(load_image(scored.content))
            size = image.size
            image.thumbnail((THUMBNAIL, THUMBNAIL))
            image.save(buffer := io.BytesIO(), "PNG")
            picture = {"png": base64.b64encode(buffer.getvalue()).decode(), "width": size[0], "height": size[1]}
            words = {"file": scored.file, "caption": caption, "reason": graded.reason, "score": graded.score}
            kept.append({**picture, **words, "reading": graded.reading, "count": graded.target.count})

    def chosen(self) -> list[dict[str, Any]]:
        """Return the pictures to show: one of each kind of fault, then another of each, and so on."""
        turns = itertools.zip_longest(*self._kinds.values())
        return [each for turn in turns for each in turn if each][:MOST]
