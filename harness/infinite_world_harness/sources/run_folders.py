"""This module opens the folder that `run` fills, and checks it against the plan that its `run.json` states."""

import functools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_generator.worlds.configs import world_of

from .reply_tables import of_replies
from .samples import Content, Sample, Source
from .saved_replies import IMAGES, RECORD, REFUSED, REPLIES, TOO_LARGE, Key, SavedReplies, validated
from .saved_replies import is_run as is_run
from .selection import Selection
from .tables import read_table

PROMPTS = "prompts.jsonl"


class _Plan(BaseModel):
    world: dict[str, Any]
    splits: list[str]
    per_class: PositiveInt | None
    limit: PositiveInt | None
    prompt_seed: NonNegativeInt
    template: str
    samples: PositiveInt


@dataclass(frozen=True)
class SavedRun:
    """A saved run has the replies in a folder, and all the prompts of its plan, with or without a reply."""

    folder: Path
    saved: SavedReplies
    prompts: list[dict[str, Any]]
    notes: list[str]  # on what the folder lacks

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Open a run's folder. Rows that are missing leave it incomplete, and changed or foreign rows are refused."""
        saved = SavedReplies.of(folder)
        if "suite" in saved.record.settings:
            raise InfiniteWorldError(f"{folder} is from `bench`; `infinite-world verify {folder}` grades it again")
        plan = validated(_Plan, saved.record.settings, folder / RECORD)
        selection = Selection(world_of(plan.world), plan.splits, plan.per_class, plan.limit, plan.prompt_seed)
        planned = {row["id"]: row for row, _ in selection.rows(plan.samples)}
        path = folder / PROMPTS
        kept = [row for _, row in read_table(path)] if path.exists() and path.stat().st_size else []
        if changed := [row.get("id") for row in kept if row != planned.get(str(row.get("id")))]:
            raise InfiniteWorldError(
                f"{path} differs from the plan in {RECORD} at {changed[0]} ({len(changed):,} in all); if it was "
                "edited, delete it, and the plan's own prompts are used"
            )
        if foreign := [key for key in saved.replies if key[0] not in planned or key[1] >= plan.samples]:
            raise InfiniteWorldError(
                f"{folder / REPLIES} has replies that the plan in {RECORD} does not ask for ({len(foreign):,}), such "
                f"as sample {foreign[0][1]} of {foreign[0][0]}"
            )
        lacking = len(planned.keys() - {row["id"] for row in kept})
        notes = [f"{PROMPTS} lacks {lacking:,} of the {len(planned):,} prompts that {RECORD} plans."] if lacking else []
        return cls(folder, saved, list(planned.values()), notes)

    def answered_prompts(self) -> list[dict[str, Any]]:
        """Return the prompts that have a reply. The rest are left out of a score, since the model never failed them."""
        answered = {name for name, _ in self.saved.replies}
        if not answered:
            raise InfiniteWorldError(f"the run in {self.folder} has no reply yet; run it again")
        return [row for row in self.prompts if row["id"] in answered]

    def texts(self) -> dict[str, list[str]]:
        """Return each prompt's replies as text, which is empty for one that has no answer to grade."""
        texts = defaultdict(list)
        for key, entry in self.saved.replies.items():
            texts[entry.id].append(entry.reply if entry.reply and self.saved.answer(key) else "")
        return texts

    def drawings(self) -> Source:
        """Open the replies as images to score."""
        replies = self.saved.replies
        if self.saved.record.settings["task"] == "svg":
            return of_replies(
                ({"id": it.id}, it.reply if it.reply and self.saved.answer(key) else self._lack(key))
                for key, it in replies.items()
            )
        named = {it.file or f"{IMAGES}/{it.id}/{it.sample}": key for key, it in replies.items()}
        samples = (Sample(name, functools.partial(self._image, key)) for name, key in named.items())
        return Source(samples, len(named), {name: key[0] for name, key in named.items()})

    def account(self) -> dict[str, Any]:
        """Say how the replies were made and how many are missing, refused or cut off, for a report's summary."""
        account = self.saved.account()
        requests, texts = len(self.prompts) * account["samples"], self.texts().values()
        return account | {
            "trained": bool(self.saved.record.trained),
            "requests": requests,
            "complete": account["replies"] == requests,
            "samples_alike": all(len(each) > 1 and len(set(each)) == 1 and each[0] != "" for each in texts),
            "notes": [*self.notes, *account["notes"]],
        }

    def _image(self, key: Key) -> Content:
        return self.folder / file if (file := self.saved.replies[key].file) else self._lack(key)

    def _lack(self, key: Key) -> ImageError:
        """Say why a reply has nothing to score."""
        entry, reasons = self.saved.replies[key], {TOO_LARGE: "the reply is too large", REFUSED: "the model refused"}
        if entry.status in reasons:
            return ImageError(reasons[entry.status])
        if key in self.saved.unanswered:
            return ImageError("the reply was cut off before its answer")
        has_text = entry.reasoning or (entry.reply or "").strip()
        return ImageError("the reply holds only reasoning, which is no answer" if has_text else "the reply is empty")
