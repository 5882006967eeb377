"""A model's images are taken from a Python mapping, in which each key is the id of a prompt."""

import functools
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.support.errors import ImageError

from .prompt_files import id_of
from .samples import Content, Sample, Source


def of_mapping(images: Mapping[Any, Any]) -> Source:
    """Open a mapping from each id to whatever `read` takes, or to a list of several samples."""
    samples = []
    for name, given in images.items():
        for number, image in enumerate(given if isinstance(given, list | tuple) else [given]):
            samples.append(Sample(f"{name}/{number}", functools.partial(_content, image), {"id": name}))
    return Source(iter(samples), len(samples), {each.name: id_of(each.row or {}) for each in samples})


def _content(image: Any) -> Content:
    if isinstance(image, bytes):
        return image
    if isinstance(image, os.PathLike):
        return Path(image)
    try:
        Image.fromarray(load_image(image)).save(png := io.BytesIO(), "PNG", compress_level=1)
    except ImageError as error:
        return error
    return png.getvalue()
