"""One image's reading is shown as a line of text, or as a picture."""

import io
from pathlib import Path

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.overlay import draw_overlay
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.sealing import save_picture

from .options import picture_format


def describe(reading: Reading) -> str:
    """Word a reading in one line, with what was set aside and any doubt."""
    aside = f" (set aside: {', '.join(reading.ignored)})" if reading.ignored else ""
    doubt = f" (doubt: {reading.doubt})" if reading.doubt else ""
    return f"{reading}{aside}{doubt}"


def save_overlay(image: Path, reading: Reading, out: Path) -> None:
    """Draw a reading over its image, and write that to `out`. Only an earlier overlay is replaced, never the image."""
    file_format = picture_format(out, "--overlay")
    if out.exists() and out.samefile(image):
        raise InfiniteWorldError(f"{out} is the image that is read; choose another --overlay")
    draw_overlay(load_image(image), reading).save(picture := io.BytesIO(), file_format)
    save_picture(out, picture.getvalue(), "overlay", "choose another --overlay")
