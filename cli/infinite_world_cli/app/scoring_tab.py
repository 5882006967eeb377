"""The app's first tab scores uploaded images and shows their report."""

import html
import shutil
import tempfile
import zipfile
from pathlib import Path

import gradio as gr

import infinite_world
from infinite_world import InfiniteWorldError

MOST_UPLOAD_MB, MOST_UNPACKED_MB, MOST_FILES = 200, 1000, 20_000


def add_scoring_tab() -> None:
    """Add the upload fields and the report's frame to the Gradio page that is being built."""
    gr.Markdown(
        "Upload images named by their prompt's id, or one zip of them, and the file from `infinite-world prompts`. "
        "A zip with a `metadata.csv` needs no prompts. "
        f"The limits are {MOST_UPLOAD_MB} MB a file, {MOST_UNPACKED_MB:,} MB unpacked and {MOST_FILES:,} files."
    )
    with gr.Row():
        images = gr.File(label="Images, or a zip", file_count="multiple", height=170, elem_id="images")
        prompts = gr.File(label="Prompts (.jsonl or .csv)", height=170, elem_id="prompts")
    button = gr.Button("Score", variant="primary")
    download = gr.DownloadButton("Download the report", visible=False)
    page = gr.HTML(padding=False)

    def show(uploads: list[str] | None, prompts: str | None) -> tuple[str, gr.DownloadButton]:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                report = score_uploads([Path(each) for each in uploads or ()], prompts, Path(scratch))
            except InfiniteWorldError as error:
                message = str(error)
                for upload in (*(uploads or ()), *([prompts] if prompts else ())):
                    message = message.replace(upload, Path(upload).name)
                return f'<p role="alert"><b>Not scored:</b> {html.escape(message)}</p>', gr.DownloadButton(
                    visible=False
                )
            source = html.escape((report / "report.html").read_text(encoding="utf-8"))
            archive = download.move_resource_to_block_cache(shutil.make_archive(str(report), "zip", report))
        frame = f'<iframe title="Report" sandbox srcdoc="{source}" style="width:100%;height:85vh;border:0"></iframe>'
        return frame, gr.DownloadButton(value=archive, visible=True)

    button.click(show, [images, prompts], [page, download])


def score_uploads(uploads: list[Path], prompts: str | None, scratch: Path) -> Path:
    """Score uploaded images or one zip, and return the report's folder, which lies within `scratch`."""
    return infinite_world.report(
        _gathered(uploads, scratch), prompts, scratch / "report", workers=1, progress=False
    ).folder


def _gathered(uploads: list[Path], scratch: Path) -> Path:
    """Return one zip or folder that holds the uploads, once they are found to be within the limits."""
    if not uploads:
        raise InfiniteWorldError("upload some images first")
    if any(each.suffix.lower() == ".zip" for each in uploads):
        if len(uploads) > 1:
            raise InfiniteWorldError("upload one zip, or images, but not both")
        try:
            with zipfile.ZipFile(uploads[0]) as archive:
                _check_sizes([member.file_size for member in archive.infolist()])
        except zipfile.BadZipFile:
            raise InfiniteWorldError(f"{uploads[0]} is not a zip, or is damaged") from None
        return uploads[0]
    if any(each.suffix.lower() == ".parquet" for each in uploads):
        raise InfiniteWorldError("the app takes images or a zip; score Parquet files with `infinite-world score`")
    _check_sizes([each.stat().st_size for each in uploads])
    (folder := scratch / "images").mkdir()
    for each in uploads:
        if (folder / each.name).exists():
            raise InfiniteWorldError(f"two of the files are named {each.name}")
        shutil.copyfile(each, folder / each.name)
    return folder


def _check_sizes(sizes: list[int]) -> None:
    if len(sizes) > MOST_FILES:
        raise InfiniteWorldError(f"{len(sizes):,} files are more than the limit of {MOST_FILES:,}")
    if sum(sizes) > MOST_UNPACKED_MB * 2**20:
        raise InfiniteWorldError(f"the files hold more than the limit of {MOST_UNPACKED_MB:,} MB")
