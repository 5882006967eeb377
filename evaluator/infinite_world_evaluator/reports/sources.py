"""Where predictions come from: a folder, a zip, either with metadata, a Parquet file, or a dataset."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..errors import ImageError, InfiniteWorldError
from .tables import MOST_TABLE_BYTES, parse_table

SUFFIXES = {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".svg", ".avif", ".ppm", ".pgm"}
METADATA = ("metadata.csv", "metadata.jsonl")
MOST_IMAGE_BYTES = 2**29

Content = Path | bytes | ImageError


class Sample(NamedTuple):
    name: str
    load: Callable[[], Content] | None  # None for a file that is no image
    row: dict[str, Any] | None = None  # what the source itself says of it


class Source(NamedTuple):
    samples: Iterator[Sample]
    total: int | None = None
    has_folders: bool = False


def open_source(images: str, skip: Path, config: str | None = None, split: str | None = None) -> Source:
    """`skip` is the report's own folder, which may lie among the images."""
    from . import datasets_source  # it builds on this module

    path = Path(images)
    if path.is_dir():
        names = _names_under(path, skip.resolve())
        if any(name.endswith(".parquet") for name in names) and not any(map(_is_image, names)):
            return datasets_source.of_dataset(images, config, split)
        return _of_files(names, lambda name, _: path / name)
    if path.is_file():
        return datasets_source.of_parquet(path) if path.suffix.lower() == ".parquet" else _of_zip(path)
    if repo := re.fullmatch(r"(?:hf://datasets/)?(\w[\w.-]*/\w[\w.-]*)", images):
        if images.startswith("hf:") or not (path.parent.is_dir() or path.suffix.lower() in (".zip", ".parquet")):
            return datasets_source.of_dataset(repo[1], config, split)
    raise InfiniteWorldError(f"there is no folder or file {images}")


def _names_under(root: Path, skip: Path) -> list[str]:
    names, visited = [], {skip} - {root.resolve()}
    if root.resolve() == skip:
        raise InfiniteWorldError(f"{root} holds the images; give the report a folder of its own")

    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        if here.resolve() in visited or (here != root and {"summary.json", "report.html"} <= set(files)):
            folders.clear()  # a report's copies of images are no samples
            continue
        visited.add(here.resolve())
        prefix = "".join(f"{part}/" for part in here.relative_to(root).parts)
        names += [prefix + name for name in files]
    return sorted(names)


def _of_zip(path: Path) -> Source:
    """Members are read into memory and never unpacked, so their names lead nowhere."""
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InfiniteWorldError(f"{path} is not a folder, a zip or a Parquet file") from None
    members = {each.filename.replace("\\", "/"): each for each in archive.infolist() if not each.is_dir()}
    if len(members) < sum(not each.is_dir() for each in archive.infolist()):
        raise InfiniteWorldError(f"{path} holds two files of one name")

    def load(name: str, limit: int) -> Content:
        if members[name].file_size > limit:
            return ImageError(f"it unpacks to more than the limit of {limit:,} bytes")
        try:
            return archive.read(members[name])
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            return ImageError(f"it cannot be unpacked: {error}")

    return _of_files(sorted(members), load)


def _of_files(names: list[str], load: Callable[[str, int], Content]) -> Source:
    tables = {name for name in names if name.rpartition("/")[2].lower() in METADATA}
    rows = {}
    for table in sorted(tables):
        content = load(table, MOST_TABLE_BYTES)
        if isinstance(content, ImageError):
            raise InfiniteWorldError(f"{table}: {content}")
        for number, row in parse_table(content if isinstance(content, bytes) else content.read_bytes(), table):
            if not row.get("file_name"):
                raise InfiniteWorldError(f"{table}, line {number}: file_name is missing")
            name = str(PurePosixPath(table).parent / str(row["file_name"]).replace("\\", "/"))
            if name in rows:
                raise InfiniteWorldError(f"{table}, line {number}: {name} is listed twice")
            rows[name] = row
    absent = sorted(rows.keys() - names)

    def samples() -> Iterator[Sample]:
        for name in names:
            if name in rows or _is_image(name):
                yield Sample(name, lambda name=name: load(name, MOST_IMAGE_BYTES), rows.get(name))  # type: ignore[misc]
            elif name not in tables:
                yield Sample(name, None)
        for name in absent:
            yield Sample(name, lambda: ImageError("the metadata lists it, but it is not there"), rows[name])

    folders = {name.rpartition("/")[0] for name in names if _is_image(name)}
    return Source(samples(), len(names) - len(tables) + len(absent), len(folders) > 1)


def _is_image(name: str) -> bool:
    """Hidden files are not: macOS and Jupyter keep shadows of images under the same names."""
    return os.path.splitext(name)[1].lower() in SUFFIXES and not re.search(r"(^|/)(\.(?!\.?/)|__MACOSX/)", name)
