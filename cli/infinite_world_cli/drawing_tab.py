"""The app's second tab: the paper's test for people (its section 4.3). Only a confirmed drawing counts."""

import io
import random
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr
from PIL import Image

from infinite_world_evaluator.grading import Grade, grade
from infinite_world_evaluator.parsing import parse_caption
from infinite_world_evaluator.reader import read
from infinite_world_evaluator.reports.tables import CsvWriter

COUNTS, KINDS = range(3, 31), ("regular", "irregular")
CANVAS, MOST_CANVAS = 640, 2048  # pixels


@dataclass
class Sitting:
    """One person's test: the tasks that are left, and the drawings confirmed so far."""

    tasks: list[tuple[str, int]] = field(default_factory=lambda: [(kind, n) for n in COUNTS for kind in KINDS])
    drawings: dict[tuple[str, int], tuple[bytes, Grade]] = field(default_factory=dict)

    def heading(self) -> str:
        return f"## Draw {caption_of(*self.tasks[0])}" if self.tasks else "## That was the last one"

    def confirm(self, image: Image.Image) -> Grade:
        graded = grade(read(image), parse_caption(caption_of(*self.tasks[0])))
        image.save(png := io.BytesIO(), "PNG")
        self.drawings[self.tasks.pop(0)] = png.getvalue(), graded
        return graded

    def table(self) -> str:
        scores = {task: graded.score for task, (_, graded) in self.drawings.items()}
        lines = [f"**Your ZSI is {sum(scores.values()) / len(scores):.1f}**, over {len(scores)} of 56 drawings.", ""]
        lines += ["| Sides | Regular | Irregular |", "|---|---|---|"]
        for count in sorted({count for _, count in scores}):
            cells = (f"{scores[kind, count]:.0f}" if (kind, count) in scores else "" for kind in KINDS)
            lines.append(f"| {count} | {' | '.join(cells)} |")
        return "\n".join(lines)

    def save(self, path: Path) -> Path:
        """A zip that `infinite-world score` reads."""
        table = CsvWriter(text := io.StringIO(), ("file_name", "id", "caption"))
        with zipfile.ZipFile(path, "w") as archive:
            for (kind, count), (png, _) in self.drawings.items():
                archive.writestr(f"{kind}-{count}.png", png)
                table.write(
                    {"file_name": f"{kind}-{count}.png", "id": f"{kind}-{count}", "caption": caption_of(kind, count)}
                )
            archive.writestr("metadata.csv", text.getvalue())
        return path


def caption_of(kind: str, count: int) -> str:
    return f"{'an' if kind == 'irregular' else 'a'} {kind} polygon with {count} sides"


def add_drawing_tab() -> None:
    state = gr.State(Sitting())
    with gr.Row():
        with gr.Column(scale=3):
            heading = gr.Markdown(Sitting().heading(), elem_id="task")
            pad = gr.Sketchpad(
                type="pil",
                show_label=False,
                canvas_size=(CANVAS, CANVAS),
                fixed_canvas=True,
                layers=False,
                transforms=(),
                brush=gr.Brush(default_size=2, colors=["#000000"], color_mode="fixed"),
                height=560,
                elem_id="pad",
            )
            with gr.Row():
                confirm = gr.Button("Confirm", variant="primary")
                again, skip, shuffle = gr.Button("Try again"), gr.Button("Skip"), gr.Button("Shuffle")
        with gr.Column(scale=2):
            gr.Markdown("Try as often as you like. A drawing is read only when you confirm it, and then it is final.")
            verdict, table = gr.Markdown(elem_id="verdict"), gr.Markdown(elem_id="scores")
            download = gr.DownloadButton("Download the drawings", visible=False)

    def confirmed(sitting: Sitting, drawn: dict[str, Any] | None) -> dict[Any, Any]:
        image = (drawn or {}).get("composite")
        if not sitting.tasks:
            return {verdict: "There is nothing left to draw."}
        if image is None or max(image.size) > MOST_CANVAS or read(image).exception == "blank":
            return {verdict: "Draw on the canvas first."}
        graded = sitting.confirm(image)
        with tempfile.TemporaryDirectory() as scratch:
            archive = download.move_resource_to_block_cache(sitting.save(Path(scratch) / "drawings.zip"))
        return {
            verdict: f"Scored {graded.score:.0f}: {graded.reason or 'exactly right'}.",
            table: sitting.table(),
            download: gr.DownloadButton(value=archive, visible=True),
            heading: sitting.heading(),
            pad: None,
        }

    def skipped(sitting: Sitting) -> tuple[str, None]:
        sitting.tasks = sitting.tasks[1:] + sitting.tasks[:1]
        return sitting.heading(), None

    def shuffled(sitting: Sitting) -> tuple[str, None]:
        random.Random().shuffle(sitting.tasks)
        return sitting.heading(), None

    confirm.click(confirmed, [state, pad], [verdict, table, download, heading, pad])
    again.click(lambda: None, None, pad)
    skip.click(skipped, state, [heading, pad])
    shuffle.click(shuffled, state, [heading, pad])
