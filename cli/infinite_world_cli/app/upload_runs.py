"""A run scores one set of uploads in the background, and holds their report."""

import contextlib
import logging
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import infinite_world
from infinite_world import AnswerReport, InfiniteWorldError, Report, ReviewSession, World
from infinite_world_harness.sources.reply_tables import is_question
from infinite_world_harness.sources.tables import placed_rows

from .review_routes import Judgement
from .uploads import Upload, for_the_screen, store_outputs, store_prompts

_scoring = threading.Lock()  # runs take turns, so that the other screens stay quick


class Run:
    """A run stores its uploads when it is made. `score` then gives it a `result` or an `error`, and deletes them.

    `world` is a config, or an uploaded world file. Of the `earlier` verdicts, those on this run's images are applied.
    """

    def __init__(
        self,
        title: str,
        outputs: Sequence[Upload],
        prompts: Upload | None,
        world: World | Upload | None,
        naming: str | None,
        earlier: Sequence[Judgement],
    ) -> None:
        self.title, self._earlier = title, earlier
        self._report_lock = threading.Lock()  # the page and the download both write the verdicts into the report
        self._scratch = tempfile.TemporaryDirectory(prefix="infinite-world-run-")
        self.folder = Path(self._scratch.name)
        self.progress: tuple[int, int | None] | None = None  # the images done and their total, once it has begun
        self.result: Report | AnswerReport | None = None
        self.error: str | None = None
        self._is_discarded = False
        self._uploads = self.folder / "uploads"
        self._arguments: dict[str, Any] = {
            "images": store_outputs(outputs, self._uploads / "outputs"),
            "prompts": prompts and store_prompts(prompts, self._uploads / "prompts"),
            "world": world.save(self._uploads / "world") if isinstance(world, Upload) else world,
            "naming": naming,
        }

    @property
    def kind(self) -> str | None:
        """This says whether the result is of `images` or of `answers`. It is None until there is a result."""
        return None if self.result is None else "images" if isinstance(self.result, Report) else "answers"

    def score(self) -> None:
        """Wait for this run's turn, and score its uploads."""
        try:
            with _scoring:
                self._advance(0, None)
                out, prompts = self.folder / "report", self._arguments["prompts"]
                if prompts and any(is_question(row) for _, row in placed_rows(prompts)):
                    self._arguments |= {"world": None, "naming": None}  # answers take neither
                result = infinite_world.report(**self._arguments, out=out, workers=1, progress=self._advance)
            if isinstance(result, Report):
                self._apply_earlier(ReviewSession(out))
            self.result = result
        except InfiniteWorldError as error:
            self.error = for_the_screen(str(error), self._uploads)
        except Exception:
            logging.getLogger(__name__).exception("A run failed")
            self.error = "the server failed; its log has the details"
        finally:
            shutil.rmtree(self._uploads, ignore_errors=True)

    def page(self) -> str:
        """Return the report's page with the verdicts so far, or for answers their table."""
        if isinstance(self.result, AnswerReport):
            return self.result._repr_html_()
        with self._reviewed_folder() as folder:
            return for_the_screen((folder / "report.html").read_text(encoding="utf-8"), self._uploads)

    def archive(self) -> Path:
        """Zip the report's folder, with the verdicts so far and the score after them."""
        with self._reviewed_folder() as folder:
            return Path(shutil.make_archive(str(self.folder / secrets.token_hex(4)), "zip", folder))

    def discard(self) -> None:
        """Stop the run at its next step. Its folder is deleted as soon as nothing refers to the run."""
        self._is_discarded = True

    @contextlib.contextmanager
    def _reviewed_folder(self) -> Iterator[Path]:
        with self._report_lock:
            if isinstance(self.result, Report):
                ReviewSession(self.result.folder).update_report()
            yield self.folder / "report"

    def _apply_earlier(self, session: ReviewSession) -> None:
        images = set(session.images())
        for each in self._earlier:
            if each.image in images:
                session.judge(each.image, each.figure, each.count, each.color)

    def _advance(self, done: int, total: int | None) -> None:
        if self._is_discarded:
            raise InfiniteWorldError("the run was stopped")
        self.progress = done, total
