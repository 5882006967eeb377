"""The app's second tab is the paper's test for people (its section 4.3). Only a confirmed drawing counts."""

import base64
import io
import random
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr

from infinite_world_evaluator.language.parsing import parse_caption
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.scoring.grading import Grade, grade
from infinite_world_harness.sources.tables import CsvWriter

COUNTS, KINDS = range(3, 31), ("regular", "irregular")
MOST_CHARACTERS = 2**21  # of a drawing as a data URL; the canvas holds no more
_PAD = """<canvas id="pad" width="512" height="512" aria-label="Drawing pad" style="width:100%;max-width:512px;
background:#fff;border:1px solid #aaa;border-radius:8px;cursor:crosshair;touch-action:none"></canvas>"""
_PEN = """
const pad = element.querySelector("canvas"), pen = pad.getContext("2d");
const place = event => [event.offsetX * pad.width / pad.clientWidth, event.offsetY * pad.height / pad.clientHeight];
let last = null;
pad.onpointerdown = event => { pad.setPointerCapture(event.pointerId); last = place(event); };
pad.onlostpointercapture = () => { last = null; };
pad.onpointermove = event => {
  if (!last) return;
  Object.assign(pen, {lineWidth: 3, lineCap: "round"});
  pen.beginPath(); pen.moveTo(...last); pen.lineTo(...(last = place(event))); pen.stroke();
};"""
_TAKE = "(state, _) => [state, document.getElementById('pad').toDataURL()]"
_CLEAR = "() => document.getElementById('pad').getContext('2d').reset()"


@dataclass
class Sitting:
    """A sitting is one person's test: the tasks that are left, and the drawings confirmed so far."""

    tasks: list[tuple[str, int]] = field(default_factory=lambda: [(kind, n) for n in COUNTS for kind in KINDS])
    drawings: dict[tuple[str, int], tuple[bytes, Grade]] = field(default_factory=dict)

    def heading(self) -> str:
        """Return the Markdown heading that says what to draw next."""
        return f"## Draw {caption_of(*self.tasks[0])}" if self.tasks else "## That was the last one"

    def confirm(self, png: bytes) -> Grade:
        """Grade a drawing against the current task, keep it, and move on to the next task."""
        graded = grade(read(png), parse_caption(caption_of(*self.tasks[0])))
        self.drawings[self.tasks.pop(0)] = png, graded
        return graded

    def table(self) -> str:
        """Return the scores so far as Markdown, by number of sides."""
        scores = {task: graded.score for task, (_, graded) in self.drawings.items()}
        lines = [f"**Your ZSI is {sum(scores.values()) / len(scores):.1f}**, over {len(scores)} of 56 drawings.", ""]
        lines += ["| Sides | Regular | Irregular |", "|---|---|---|"]
        for count in sorted({count for _, count in scores}):
            cells = (f"{scores[kind, count]:.0f}" if (kind, count) in scores else "" for kind in KINDS)
            lines.append(f"| {count} | {' | '.join(cells)} |")
        return "\n".join(lines)

    def save(self, path: Path) -> Path:
        """Write the drawings to `path` as a zip that `infinite-world score` reads, and return the path."""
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
    """Word a task, such as "an irregular polygon with 5 sides", from its kind and count."""
    return f"{'an' if kind == 'irregular' else 'a'} {kind} polygon with {count} sides"


def add_drawing_tab() -> None:
    """Add the drawing pad, its buttons and its scores to the Gradio page that is being built."""
    state = gr.State(Sitting())
    with gr.Row():
        with gr.Column(scale=0, min_width=512):
            heading = gr.Markdown(Sitting().heading(), elem_id="task")
            gr.HTML(_PAD, js_on_load=_PEN, padding=False)
            drawn = gr.Textbox(visible=False)
            with gr.Row():
                confirm = gr.Button("Confirm", variant="primary", min_width=90)
                again, skip, shuffle = (gr.Button(name, min_width=90) for name in ("Try again", "Skip", "Shuffle"))
        with gr.Column():
            gr.Markdown("Try as often as you like. A drawing is read only when you confirm it, and then it is final.")
            verdict, table = gr.Markdown(elem_id="verdict"), gr.Markdown(elem_id="scores")
            download = gr.DownloadButton("Download the drawings", visible=False)

    def confirmed(sitting: Sitting, url: str) -> dict[Any, Any]:
        if not sitting.tasks:
            return {verdict: "There is nothing left to draw."}
        png = base64.b64decode(url[:MOST_CHARACTERS].partition(",")[2])
        if read(png).exception == "blank":
            return {verdict: "Draw on the canvas first."}
        graded = sitting.confirm(png)
        with tempfile.TemporaryDirectory() as scratch:
            archive = download.move_resource_to_block_cache(sitting.save(Path(scratch) / "drawings.zip"))
        return {
            verdict: f"Scored {graded.score:.0f}: {graded.reason or 'exactly right'}.",
            table: sitting.table(),
            download: gr.DownloadButton(value=archive, visible=True),
            heading: sitting.heading(),
        }

    def skipped(sitting: Sitting) -> str:
        sitting.tasks = sitting.tasks[1:] + sitting.tasks[:1]
        return sitting.heading()

    def shuffled(sitting: Sitting) -> str:
        random.Random().shuffle(sitting.tasks)
        return sitting.heading()

    confirm.click(confirmed, [state, drawn], [verdict, table, download, heading], js=_TAKE)
    skip.click(skipped, state, heading)
    shuffle.click(shuffled, state, heading)
    gr.on([again.click, heading.change], js=_CLEAR)
