"""Uploaded files are checked against the app's limits, and stored in the form that `report` takes."""

import re
import shutil
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from fastapi import Request

from infinite_world import InfiniteWorldError

MOST_UPLOAD_MB, MOST_UNPACKED_MB, MOST_FILES = 200, 1000, 20_000
TABLES = (".jsonl", ".ndjson", ".csv", ".tsv")
PROMPTS = (*TABLES, ".json", ".txt")

# The API's messages name the command line's options. Each is put in the words of the screen's own controls.
_SCREEN_WORDS = {
    r"give --prompts, or add a metadata\.csv": "add a prompts file, or a metadata.csv",
    r"is read as answers, which need --prompts.*": "holds answers, which need their questions as the prompts file",
    r"run `infinite-world prompts[^`]*`": "take the questions from the Worlds screen",
    r"--naming says how.*": "File names says how files are matched to prompts, so add a prompts file",
    r"pass --naming ([\w-]+)": r"set File names to “\1”",
    r"--naming ([\w-]+)": r"File names set to “\1”",
    r"is not a folder, a zip or a Parquet file": "is not a zip, or is damaged",
}


class Upload(NamedTuple):
    """An upload is a file's content under the name that its user knows it by, which may start with folders."""

    name: str
    file: BinaryIO

    @property
    def suffix(self) -> str:
        """This is the end of the name, such as `.zip`, in lower case."""
        return PurePosixPath(self.name).suffix.lower()

    @property
    def size(self) -> int:
        """This is the number of bytes."""
        size = self.file.seek(0, 2)
        self.file.seek(0)
        return size

    def save(self, folder: Path) -> Path:
        """Store the file in `folder`, under a form of its name that cannot lead elsewhere."""
        name = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.', "_", self.name.encode()[-200:].decode(errors="ignore"))
        folder.mkdir(parents=True, exist_ok=True)
        self.file.seek(0)
        with open(folder / name, "xb") as stored:
            shutil.copyfileobj(self.file, stored)
        return folder / name


def check_length(request: Request, most_mb: int) -> None:
    """Refuse a request that is too large, before its body is read."""
    if "content-length" not in request.headers:
        raise InfiniteWorldError("the request does not state its length")
    if int(request.headers["content-length"]) > most_mb * 2**20:
        raise InfiniteWorldError(f"the upload is larger than the limit of {most_mb:,} MB")


def store_outputs(uploads: Sequence[Upload], folder: Path) -> Path:
    """Store a model's outputs under `folder`, and return the table, the zip or the folder of zips that holds them."""
    if not uploads:
        raise InfiniteWorldError("add the model's images, replies or answers first")
    if twice := [name for name, times in Counter(each.name for each in uploads).items() if times > 1]:
        raise InfiniteWorldError(f"two of the files are named {twice[0]}")
    _check_sizes(uploads)
    suffixes = {each.suffix for each in uploads}
    if ".parquet" in suffixes:
        raise InfiniteWorldError("the app does not take Parquet files; upload the images themselves, or a zip of them")
    if ".zip" in suffixes and len(suffixes) > 1:
        raise InfiniteWorldError("upload zips or loose files, but not both")
    if len(uploads) > 1 and suffixes <= set(TABLES):
        raise InfiniteWorldError("upload one table of replies or answers here, and the prompts in their own box")
    if suffixes <= {".zip", *TABLES}:
        paths = [each.save(folder) for each in uploads]
        return paths[0] if len(paths) == 1 else folder
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "upload.zip", "w") as archive:  # in a zip, no name can lead to another file
        for each in uploads:
            archive.writestr(each.name, each.file.read())
    return folder / "upload.zip"


def store_prompts(upload: Upload, folder: Path) -> Path:
    """Store a file of prompts in `folder`, and return its path."""
    if upload.suffix not in PROMPTS:
        raise InfiniteWorldError(f"{upload.name} is not a table of prompts, which is a .jsonl or .csv file")
    _check_sizes([upload])
    return upload.save(folder)


def for_the_screen(message: str, scratch: Path) -> str:
    """Reword a message of the API without the server's paths, which start with `scratch`, or any command-line flag."""
    message = re.sub(re.escape(str(scratch)) + r"[/\\]\w+[/\\]?", "", message)
    for flags, words in _SCREEN_WORDS.items():
        message = re.sub(flags, words, message)
    return message


def _check_sizes(uploads: Sequence[Upload]) -> None:
    sizes = []
    for each in uploads:
        if each.size > MOST_UPLOAD_MB * 2**20:
            raise InfiniteWorldError(f"{each.name} is larger than the limit of {MOST_UPLOAD_MB} MB a file")
        sizes += _unpacked_sizes(each) if each.suffix == ".zip" else [each.size]
    if len(sizes) > MOST_FILES:
        raise InfiniteWorldError(f"{len(sizes):,} files are more than the limit of {MOST_FILES:,}")
    if sum(sizes) > MOST_UNPACKED_MB * 2**20:
        raise InfiniteWorldError(f"the files hold more than the limit of {MOST_UNPACKED_MB:,} MB")


def _unpacked_sizes(upload: Upload) -> list[int]:
    try:
        with zipfile.ZipFile(upload.file) as archive:
            return [member.file_size for member in archive.infolist()]
    except zipfile.BadZipFile:
        raise InfiniteWorldError(f"{upload.name} is not a zip, or is damaged") from None
