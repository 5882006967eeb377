"""A study is a folder of sittings. Its id keeps the sittings of other studies out of it.

A participant's browser sends the server every drawing that the server lacks. Without the id, the drawings of a trial
would follow the browser into the next study at the same address.
"""

import hashlib
import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import save

from .sittings import Sitting, zip_of

STUDY_FILE = "study.json"


class OtherStudyError(InfiniteWorldError):
    """A sitting was begun in another study."""


class _StudyFile(BaseModel):
    format: Literal[1]
    id: str


class Study:
    """A study opens the sittings in its folder. Nothing is written there until the first one begins.

    A folder without a zip starts a new study, even if a trial has left its id there.

    Args:
        folder: The folder that holds `study.json` and a zip for each participant.
        gives_feedback: Whether participants may see scores.
        space: The name of the Space that serves the study, if any. A Space loses its disk at each restart, so its
            study takes its id from that name.
    """

    def __init__(self, folder: Path, gives_feedback: bool = True, space: str | None = None) -> None:
        self.folder, self.gives_feedback, self.is_space = folder, gives_feedback, bool(space)
        self._file = folder / STUDY_FILE
        stored = self._stored_id()
        if stored and any(folder.glob("*.zip")):
            self.id = stored
        else:
            self.id = hashlib.sha256(f"{space}:{folder}".encode()).hexdigest()[:16] if space else secrets.token_hex(8)

    def sitting(self, secret: str, begun_in: str | None, *, shuffled: bool = False, feedback: bool = True) -> Sitting:
        """Open a sitting that was begun in the study with this id, or whose zip is in the folder already."""
        if begun_in != self.id and not zip_of(self.folder, secret).exists():
            raise OtherStudyError("this test was begun in another study")
        if self._stored_id() != self.id:
            save(self._file, _StudyFile(format=1, id=self.id).model_dump_json() + "\n")
        return Sitting(self.folder, secret, shuffled=shuffled, feedback=feedback and self.gives_feedback)

    def _stored_id(self) -> str | None:
        try:
            return _StudyFile.model_validate_json(self._file.read_bytes()).id
        except FileNotFoundError:
            return None
        except ValidationError:
            raise InfiniteWorldError(
                f"{self._file} is not a study's file in format 1; move it, or choose another folder"
            ) from None
