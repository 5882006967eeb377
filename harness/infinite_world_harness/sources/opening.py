"""What a user gives is opened as the right kind of source: a folder, zip, table, dataset or mapping."""

import functools
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError

from . import dataset_sources, file_sources, reply_tables
from .prompt_files import id_of
from .samples import Content, Sample, Source


def open_source(images: Any, skip: Path, config: str | None = None, split: str | None = None) -> Source:
    """Open a model's images. `skip` is the report's own folder, which may lie among them."""
    if isinstance(images, str | os.PathLike):
        return _of_name(os.fspath(images), skip, config, split)
    if hasattr(images, "features"):
        return dataset_sources.of_split(images, "the dataset")
    if isinstance(images, Mapping) and not any(hasattr(each, "features") for each in images.values()):
        return _of_mapping(images)
    raise InfiniteWorldError(
        "images must be a path, a Hub dataset's name, one split of a dataset, or a mapping from ids to images, "
        f"not a {type(images).__name__}"
    )


def _of_name(name: str, skip: Path, config: str | None, split: str | None) -> Source:
    path = Path(name)
    if path.is_dir():
        files = file_sources.names_under(path, skip.resolve())
        if any(file.endswith(".parquet") for file in files) and not any(map(file_sources.is_image, files)):
            return dataset_sources.of_dataset(name, config, split)
        zips = list(filter(file_sources.is_zip, files))
        notes = sum(map(file_sources.is_reply, files))
        if len(zips) > notes and not any(map(file_sources.is_image, files)):
            return file_sources.of_zips(path, zips)
        return file_sources.of_files(files, lambda file, _: path / file)
    if path.suffix.lower() in reply_tables.TABLE_SUFFIXES:
        return reply_tables.of_table(path)
    if path.is_file():
        return dataset_sources.of_parquet(path) if path.suffix.lower() == ".parquet" else file_sources.of_zip(path)
    if repo := re.fullmatch(r"(?:hf://datasets/)?(\w[\w.-]*/\w[\w.-]*)", name):
        if name.startswith("hf:") or not (path.parent.is_dir() or path.suffix.lower() in (".zip", ".parquet")):
            return dataset_sources.of_dataset(repo[1], config, split)
    raise InfiniteWorldError(f"there is no folder or file {name}")


def _of_mapping(images: Mapping[Any, Any]) -> Source:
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
