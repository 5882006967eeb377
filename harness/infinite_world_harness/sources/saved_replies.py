"""A folder keeps a model's raw replies in `replies.jsonl`, and how they were asked for in `run.json`."""

import codecs
import functools
import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.replies import ends_in_reasoning, final_answer, first_mark, signs_of_thinking

RUN_FORMAT = 2  # format 1 lacks only fields that have defaults
RECORD, REPLIES, IMAGES = "run.json", "replies.jsonl", "images"
DONE: Final = "done"
REFUSED: Final = "refused"
CUT_OFF: Final = "cut off"
TOO_LARGE: Final = "too large"
# Few servers mark a refusal, so one is also known by its first words. That changes a count, and never a score.
_REFUSAL = re.compile(
    r"\W*(?:(?:I.m sorry|I am sorry|sorry|I apologi[sz]e|unfortunately|as an? [\w -]{2,40})\W+(?:but )?)*"
    r"I(?: can.?t| cannot| won.t| will not| must decline|(?:.m| am) (?:unable|not able))\b",
    re.IGNORECASE,
)

Key = tuple[str, int]  # a prompt's id, and the number of a sample
Status = Literal["done", "refused", "cut off", "too large"]


class Entry(BaseModel):
    """An entry is one line of `replies.jsonl`. It has the `reply`, or the `file` of an image."""

    model_config = ConfigDict(extra="allow")  # whatever else the server said

    id: str
    sample: Annotated[int, Field(ge=0)]
    seed: int | None = None
    status: Status = DONE
    reply: str | None = None
    file: Annotated[str, Field(pattern=rf"^{IMAGES}(/[^./\\][^/\\]*)+$")] | None = None  # never outside the folder
    reasoning: Any = None
    served_model: Any = None
    tokens: int | None = None
    prompt_tokens: int | None = None
    redrawn: str | None = None  # why the image of the request's own seed was of no use

    @property
    def is_cut_off(self) -> bool:
        """This says whether the reply reached the token limit, or never closed its reasoning."""
        return self.status == CUT_OFF or ends_in_reasoning(self.reply or "")

    @property
    def answer(self) -> str:
        """This is the text outside the model's reasoning. It is empty if there is none, or if it is too large."""
        return "" if self.status == TOO_LARGE else final_answer(self.reply or "")

    @property
    def is_refused(self) -> bool:
        """This says whether the server marked the reply as a refusal, or it reads as one."""
        text = self.answer
        return self.status == REFUSED or (bool(_REFUSAL.match(text[:300])) and "<svg" not in text)


class Failure(BaseModel):
    """A failure is a request that was sent and has no reply."""

    id: str
    sample: int
    cause: str


class Record(BaseModel):
    """The record is `run.json`. Its `settings` decide the replies, so they stay the same until the run is done."""

    format: int = RUN_FORMAT
    settings: dict[str, Any]
    dataset_version: str
    versions: dict[str, str | None] = {}
    identity: dict[str, Any] = {}  # what tells the model from another of its name
    sent: dict[str, Any] | None = None  # the sampling settings, if the model took them only in another form
    trained: bool | None = None  # whether the model was trained on the world
    failed: list[Failure] = []


class _CommonSettings(BaseModel):
    model: str
    task: Literal["image", "svg", "questions"]
    through: str
    seed: int
    sampling: dict[str, Any]


@dataclass(frozen=True)
class SavedReplies:
    """This holds a folder's record, and its entries by their prompt and sample."""

    folder: Path
    record: Record
    replies: dict[Key, Entry]

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Open a folder. A reply whose image has been deleted counts as not received."""
        record, replies = _record_in(folder), dict[Key, Entry]()
        for entry in _entries_in(folder / REPLIES):
            key, place = (entry.id, entry.sample), f"{folder / REPLIES}: sample {entry.sample} of {entry.id}"
            if entry.seed not in (None, seed_of(record.settings["seed"], key)):
                raise InfiniteWorldError(f"{place} has a seed that this run never sent, so it is from another run")
            if entry.file is None or (folder / entry.file).is_file():
                if key in replies and replies[key].reply != entry.reply:
                    raise InfiniteWorldError(f"{place} has two different replies; delete both to ask again")
                replies[key] = entry
        return cls(folder, record, dict(sorted(replies.items())))

    @property
    def failed(self) -> dict[Key, str]:
        """These are the causes of the requests that were sent and have no reply."""
        return {(it.id, it.sample): it.cause for it in self.record.failed if (it.id, it.sample) not in self.replies}

    @functools.cached_property
    def unanswered(self) -> set[Key]:
        """These replies end before the model is known to have finished thinking, so they hold no answer.

        A chat template that we never see may open the reasoning, and then a draft has no mark at all. The other replies
        tell, if they close reasoning that they did not open. Otherwise a reply that was cut off is judged by its signs
        of thinking: one is enough, unless another reply shows that the model can finish with no reasoning.
        """
        settings, marks = self.record.settings, {key: first_mark(it.reply or "") for key, it in self.replies.items()}
        is_opened = "closes" in marks.values() or ends_in_reasoning("", settings.get("template", ""))
        unmarked = {key: it for key, it in self.replies.items() if it.reply and not (marks[key] or it.reasoning)}
        signs = 0 if is_opened else 2 if any(it.status == DONE for it in unmarked.values()) else 1
        endings = (CUT_OFF, DONE) if is_opened and settings["through"] == "callable" else (CUT_OFF,)  # it tells none
        drafts = {key for key, it in unmarked.items() if it.status in endings and signs_of_thinking(it.answer) >= signs}
        return drafts | {key for key, it in self.replies.items() if it.is_cut_off and not it.answer}

    def answer(self, key: Key) -> str:
        """Return the text to grade for a request, in the light of all the replies."""
        return "" if key in self.unanswered else self.replies[key].answer

    def account(self) -> dict[str, Any]:
        """Say how the replies were made and what became of them, for a summary. `notes` are sentences to print."""
        record, entries = self.record, self.replies.values()
        asked, notes = record.settings["sampling"], []
        if record.sent:
            rejected = " and ".join(name for name, value in asked.items() if record.sent.get(name) != value)
            notes.append(f"The server rejected {rejected}, so these settings were sent: {json.dumps(record.sent)}")
        for cause, times in Counter(it.redrawn for it in entries if it.redrawn).items():
            notes.append(f"Drawn again from the next seed ({times:,}): {cause}.")
        return {
            **record.settings,
            "sent": record.sent or record.settings["sampling"],
            "dataset_version": record.dataset_version,
            "versions": record.versions,
            "served_models": sorted({str(it.served_model) for it in entries if it.served_model}),
            "replies": len(entries),
            "failed": {f"{name}/{number}": cause for (name, number), cause in self.failed.items()},
            "refused": sum(it.is_refused for it in entries),
            "cut_off": sum(it.is_cut_off or key in self.unanswered for key, it in self.replies.items()),
            "reasoning_only": sum(it.status == DONE and bool(it.reasoning) and not it.answer for it in entries),
            "too_large": sum(it.status == TOO_LARGE for it in entries),
            "tokens": sum(it.tokens or 0 for it in entries) or None,
            "prompt_tokens": sum(it.prompt_tokens or 0 for it in entries) or None,
            "notes": notes,
        }


def seed_of(run_seed: int, key: Key) -> int:
    """Give each request a seed of its own, in the 31 bits that every server takes."""
    return int.from_bytes(hashlib.sha256(json.dumps([run_seed, *key]).encode()).digest()[:4]) >> 1


def is_run(folder: Path) -> bool:
    """Say whether a folder has a `run.json` of ours. Other programs use that name too."""
    try:
        return {"format", "settings", "dataset_version"} <= set(json.loads((folder / RECORD).read_bytes()).keys())
    except (OSError, ValueError, RecursionError, AttributeError):
        return False


def torn_end(content: bytes) -> bytes:
    """Return the half line that a kill may have left at the end of the replies, or nothing."""
    last = content.rpartition(b"\n")[2].rpartition(b"\r")[2]
    return last if _json_in(last) is None else b""


def _json_in(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def validated(kind: Any, value: Any, place: object) -> Any:
    """Validate what was read from a run's folder, naming the `place` and the field that is wrong."""
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "its content"
        raise InfiniteWorldError(f"{place} is not as a run wrote it ({field}: {first['msg']})") from None


def _record_in(folder: Path) -> Record:
    if not is_run(folder):
        raise InfiniteWorldError(f"{folder} has no {RECORD} of a run")
    stored = json.loads((path := folder / RECORD).read_bytes())
    if stored["format"] not in range(1, RUN_FORMAT + 1):
        raise InfiniteWorldError(
            f"{path} has format {stored['format']!r}, and this release reads {RUN_FORMAT}; upgrade"
        )
    record: Record = validated(Record, stored, path)
    validated(_CommonSettings, record.settings, path)
    return record


def _entries_in(path: Path) -> list[Entry]:
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.exists() else b""
    lines = content.removesuffix(torn_end(content)).splitlines()
    return [
        validated(Entry, _json_in(line), f"{path}, line {number}")
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
