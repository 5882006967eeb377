"""This module opens the folder that `run` fills: its settings, its prompts and the model's raw replies."""

import codecs
import functools
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_evaluator.support.replies import final_answer

from .reply_tables import of_replies
from .samples import Content, Sample, Source
from .tables import read_table

RUN_FORMAT = 1
RECORD, PROMPTS, REPLIES, IMAGES = "run.json", "prompts.jsonl", "replies.jsonl", "images"
DONE, REFUSED, CUT_OFF = "done", "refused", "cut off"
# Few servers mark a refusal, so one is also known by its first words. That changes a count, and never a score.
_REFUSAL = re.compile(
    r"\W*(?:(?:I.m sorry|I am sorry|sorry|I apologi[sz]e|unfortunately|as an? [\w -]{2,40})\W+(?:but )?)*"
    r"I(?: can.?t| cannot| won.t| will not| must decline|(?:.m| am) (?:unable|not able))\b",
    re.IGNORECASE,
)

Key = tuple[str, int]  # a prompt's id, and the number of a sample


def is_run(folder: Path) -> bool:
    """Say whether a folder has a `run.json` of ours. Other programs use that name too."""
    return bool(_record_in(folder))


def is_torn(line: bytes) -> bool:
    """Say whether a line is not whole JSON, as the last of the replies may be after a kill."""
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


@dataclass(frozen=True)
class SavedRun:
    """A saved run holds the contents of `run.json`, and the rows of `replies.jsonl` by their prompt and sample."""

    folder: Path
    record: dict[str, Any]
    replies: dict[Key, dict[str, Any]]

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Open a run's folder. A reply whose image has been deleted counts as not received."""
        rows = [row for row in _rows_in(folder / REPLIES) if "file" not in row or (folder / row["file"]).is_file()]
        return cls(folder, _record_in(folder), dict(sorted({(it["id"], it["sample"]): it for it in rows}.items())))

    @property
    def failed(self) -> dict[Key, str]:
        """These are the causes of the requests that were sent and have no reply."""
        causes = {(each["id"], each["sample"]): each["cause"] for each in self.record["failed"]}
        return {key: cause for key, cause in causes.items() if key not in self.replies}

    @functools.cached_property
    def prompts(self) -> list[dict[str, Any]]:
        """These are all the run's prompts, with or without a reply."""
        return [row for _, row in read_table(self.folder / PROMPTS)]

    def answered_prompts(self) -> list[dict[str, Any]]:
        """Return the prompts that have a reply. The rest are left out of a score, since the model never failed them."""
        answered = {name for name, _ in self.replies}
        if not answered:
            raise InfiniteWorldError(f"the run in {self.folder} has no reply yet; run it again")
        return [row for row in self.prompts if row["id"] in answered]

    def texts(self) -> dict[str, list[str]]:
        """Return each prompt's replies as text."""
        texts = defaultdict(list)
        for (name, _), row in self.replies.items():
            texts[name].append(row.get("reply", ""))
        return texts

    def drawings(self) -> Source:
        """Open the replies as images to score."""
        if self.record["settings"]["task"] == "svg":
            return of_replies(({"id": name}, text) for name, texts in self.texts().items() for text in texts)
        named = {row.get("file", f"{IMAGES}/{name}/{number}"): row for (name, number), row in self.replies.items()}
        samples = (Sample(name, functools.partial(self._image, row)) for name, row in named.items())
        return Source(samples, len(named), {name: row["id"] for name, row in named.items()})

    def account(self) -> dict[str, Any]:
        """Say how the replies were made and how many are missing, refused or cut off, for a report's summary."""
        settings, rows = self.record["settings"], self.replies.values()
        requests, texts = len(self.prompts) * settings["samples"], self.texts().values()
        return {
            **settings,
            "dataset_version": self.record["dataset_version"],
            "versions": self.record["versions"],
            "served_models": sorted({str(row["served_model"]) for row in rows if "served_model" in row}),
            "requests": requests,
            "replies": len(rows),
            "complete": len(rows) >= requests,
            "failed": {f"{name}/{number}": cause for (name, number), cause in self.failed.items()},
            "refused": sum(map(_is_refusal, rows)),
            "cut_off": sum(row.get("status") == CUT_OFF for row in rows),
            "samples_alike": all(len(each) > 1 and len(set(each)) == 1 and each[0] != "" for each in texts),
        }

    def _image(self, row: dict[str, Any]) -> Content:
        return self.folder / str(row["file"]) if "file" in row else ImageError("the model refused")


def _is_refusal(row: dict[str, Any]) -> bool:
    text = final_answer(row.get("reply", ""))
    return row.get("status") == REFUSED or (bool(_REFUSAL.match(text[:300])) and "<svg" not in text)


def _record_in(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(record, dict) or not {"format", "settings", "dataset_version", "failed"} <= record.keys():
        return {}
    if record["format"] != RUN_FORMAT:
        raise InfiniteWorldError(
            f"{folder / RECORD} has format {record['format']!r}, and this release reads {RUN_FORMAT}; upgrade it"
        )
    return record


def _rows_in(path: Path) -> list[dict[str, Any]]:
    *lines, last = (path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.exists() else b"").split(b"\n")
    rows = []
    for number, line in enumerate(lines if is_torn(last) else [*lines, last], start=1):
        if line.strip():
            row = None if is_torn(line) else json.loads(line)
            if not (isinstance(row, dict) and isinstance(row.get("id"), str) and isinstance(row.get("sample"), int)):
                raise InfiniteWorldError(f"{path}, line {number} is not as `run` wrote it; delete it to ask again")
            rows.append(row)
    return rows
