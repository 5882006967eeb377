"""The first release's app had four Gradio endpoints, which programs may call with `gradio_client`.

They are `/show`, `/confirmed`, `/skipped` and `/shuffled`, and keep their arguments and results. No screen uses them.
"""

import base64
import contextlib
import html
import random
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr

import infinite_world
from infinite_world import InfiniteWorldError, Reading, Sitting

from .upload_runs import Run
from .uploads import Upload

KEEP_SECONDS = 3600  # for uploads and downloads
MOST_CHARACTERS = 2**21  # of a drawing as a data URL


@dataclass
class _Session:
    """This is one client's drawing test, kept in memory: the tasks left, and each drawing's PNG and score."""

    tasks: list[str] = field(default_factory=lambda: list(Sitting.TASKS))
    drawings: dict[str, tuple[bytes, float]] = field(default_factory=dict)

    def heading(self) -> str:
        return f"## Draw {Sitting.TASKS[self.tasks[0]]}" if self.tasks else "## That was the last one"

    def confirm(self, png: bytes, reading: Reading) -> str:
        (graded,) = infinite_world.score([reading], [Sitting.TASKS[self.tasks[0]]]).grades
        self.drawings[self.tasks.pop(0)] = png, graded.score
        return f"Scored {graded.score:.0f}: {graded.reason or 'exactly right'}."

    def table(self) -> str:
        scores = {task: score for task, (_, score) in self.drawings.items()}
        lines = [f"**Your ZSI is {sum(scores.values()) / len(scores):.1f}**, over {len(scores)} of 56 drawings.", ""]
        lines += ["| Sides | Regular | Irregular |", "|---|---|---|"]
        for count in sorted({int(task.partition("-")[2]) for task in scores}):
            cells = (f"{scores[it]:.0f}" if it in scores else "" for it in (f"regular-{count}", f"irregular-{count}"))
            lines.append(f"| {count} | {' | '.join(cells)} |")
        return "\n".join(lines)

    def save(self, path: Path) -> Path:
        with zipfile.ZipFile(path, "w") as archive:
            for task, (png, _) in self.drawings.items():
                archive.writestr(f"{task}.png", png)
            rows = (f"{task}.png,{task},{Sitting.TASKS[task]}\r\n" for task in self.drawings)
            archive.writestr("metadata.csv", "file_name,id,caption\r\n" + "".join(rows))
        return path


def released_blocks() -> gr.Blocks:
    """Build the Gradio app that holds the endpoints."""
    blocks = gr.Blocks(title="Infinite World", analytics_enabled=False, delete_cache=(KEEP_SECONDS, KEEP_SECONDS))
    with blocks:
        _add_scoring()
        _add_drawing()
    return blocks


def _add_scoring() -> None:
    download = gr.DownloadButton(visible=False)

    def show(uploads: list[str] | None, prompts: str | None) -> tuple[str, gr.DownloadButton]:
        try:
            with contextlib.ExitStack() as files:
                *outputs, table = (
                    Upload(Path(path).name, files.enter_context(open(path, "rb"))) if path else None
                    for path in (*(uploads or ()), prompts)
                )
                run = Run([each for each in outputs if each], table)
            run.score()
            if run.error:
                raise InfiniteWorldError(run.error)
        except InfiniteWorldError as error:
            return f'<p role="alert"><b>Not scored:</b> {html.escape(str(error))}</p>', gr.DownloadButton(visible=False)
        source, style = html.escape(run.page()), "width:100%;height:85vh;border:0"
        archive = download.move_resource_to_block_cache(run.archive().rename(run.folder / "report.zip"))
        frame = f'<iframe title="Report" sandbox srcdoc="{source}" style="{style}"></iframe>'
        return frame, gr.DownloadButton(value=archive, visible=True)

    gr.Button().click(show, [gr.File(file_count="multiple"), gr.File()], [gr.HTML(), download])


def _add_drawing() -> None:
    state, download = gr.State(_Session()), gr.DownloadButton(visible=False)
    verdict, table, heading = gr.Markdown(), gr.Markdown(), gr.Markdown()

    def confirmed(sitting: _Session, url: str) -> dict[Any, Any]:
        if not sitting.tasks:
            return {verdict: "There is nothing left to draw."}
        png = base64.b64decode(url[:MOST_CHARACTERS].partition(",")[2])
        if (reading := infinite_world.read(png)).exception == "blank":
            return {verdict: "Draw on the canvas first."}
        words = sitting.confirm(png, reading)
        with tempfile.TemporaryDirectory() as scratch:
            archive = download.move_resource_to_block_cache(sitting.save(Path(scratch) / "drawings.zip"))
        button = gr.DownloadButton(value=archive, visible=True)
        return {verdict: words, table: sitting.table(), download: button, heading: sitting.heading()}

    def skipped(sitting: _Session) -> str:
        sitting.tasks = sitting.tasks[1:] + sitting.tasks[:1]
        return sitting.heading()

    def shuffled(sitting: _Session) -> str:
        random.Random().shuffle(sitting.tasks)
        return sitting.heading()

    gr.Button().click(confirmed, [state, gr.Textbox()], [verdict, table, download, heading])
    gr.Button().click(skipped, state, heading)
    gr.Button().click(shuffled, state, heading)
