"""Uploaded files are checked against the app's limits, and stored in the form that `report` takes."""

import contextlib
import io
import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from fastapi import Request
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException

from infinite_world import InfiniteWorldError
from infinite_world_harness.sources.file_sources import is_image, is_reply
from infinite_world_harness.sources.reply_tables import TABLE_SUFFIXES

MOST_UPLOAD_MB, MOST_UNPACKED_MB, MOST_FILES = 200, 1000, 20_000
PROMPTS = (*TABLE_SUFFIXES, ".txt")

# The API's messages name the command line's options. Each is put in the words of the screen's own controls.
_SCREEN_WORDS = {
    r"give --prompts, or add a metadata\.csv": "add a prompts file, or a metadata.csv",
    r"is read as answers, which need --prompts.*": "holds answers, which need their questions as the prompts file",
    r"run `infinite-world prompts[^`]*`": "take the questions from the Worlds screen",
    r"--naming says how.*": "File names says how files are matched to prompts, so add a prompts file",
    r"pass --naming ([\w-]+)": r"set File names to “\1”",
    r"--naming ([\w-]+)": r"File names set to “\1”",
    r"a folder, a zip, a Parquet file,": "an image, a zip,",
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
        name = _file_name(self.name)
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


@contextlib.asynccontextmanager
async def form_of(request: Request) -> AsyncIterator[FormData]:
    """Read a form with files, which are deleted when the block ends."""
    check_length(request, MOST_UNPACKED_MB + MOST_UPLOAD_MB)
    try:
        async with request.form(max_files=MOST_FILES + 3) as form:  # the prompts, a world and verdicts come besides
            yield form
    except HTTPException:
        raise InfiniteWorldError(f"the upload is incomplete, or has more than {MOST_FILES:,} files") from None


def uploads_in(form: FormData, field: str) -> list[Upload]:
    """List the files in one field of a form."""
    return [Upload(each.filename or "file", each.file) for each in form.getlist(field) if isinstance(each, UploadFile)]


def store_outputs(uploads: Sequence[Upload], folder: Path) -> Path:
    """Store a model's outputs under `folder`, and return the table, the zip or the folder of zips that holds them."""
    uploads = [each for each in uploads if not PurePosixPath(each.name).name.startswith(".")]
    if not uploads:
        raise InfiniteWorldError("add the model's images, replies or answers first")
    if twice := [name for name, times in Counter(each.name for each in uploads).items() if times > 1]:
        raise InfiniteWorldError(f"two of the files are named {twice[0]}")
    if any(PurePosixPath(each.name).name == "bench.json" for each in uploads):
        raise InfiniteWorldError("this is a result of `bench`; open it on the Benchmark screen")
    check_sizes(uploads)
    suffixes = {each.suffix for each in uploads}
    if ".parquet" in suffixes:
        raise InfiniteWorldError("the app does not take Parquet files; upload the images themselves, or a zip of them")
    zips = [each for each in uploads if each.suffix == ".zip"]
    if zips and any(is_image(each.name) for each in uploads):
        raise InfiniteWorldError("upload zips or loose images, but not both")
    if len(uploads) > 1 and suffixes <= set(TABLE_SUFFIXES):
        raise InfiniteWorldError("upload one table of replies or answers here, and the prompts in their own box")
    if len(uploads) == 1 and not (is_image(uploads[0].name) or is_reply(uploads[0].name)):
        return uploads[0].save(folder)
    if zips:  # such as a study's folder; `report` says what it makes of the other files
        for each in uploads:
            each.save(folder)
        return folder
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "upload.zip", "w") as archive:  # in a zip, no name can lead to another file
        for each in uploads:
            archive.writestr(each.name, each.file.read())
    return folder / "upload.zip"


def store_prompts(upload: Upload, folder: Path) -> Path:
    """Store a file of prompts in `folder`, and return its path."""
    if upload.suffix not in PROMPTS:
        raise InfiniteWorldError(f"{upload.name} is not a table of prompts, which is a .jsonl or .csv file")
    check_sizes([upload])
    return upload.save(folder)


def unpack(uploads: Sequence[Upload], folder: Path) -> None:
    """Store files under `folder` with the folders that they were in. A zip becomes a folder of its name."""
    check_sizes(uploads)
    for each in uploads:
        # `zipfile` keeps each member inside the folder, whatever its name, so a loose file goes through it too.
        content: BinaryIO
        if each.suffix == ".zip":
            content, place = each.file, folder / _file_name(each.name[: -len(".zip")])
        else:
            content, place = io.BytesIO(), folder
            with zipfile.ZipFile(content, "w") as archive:
                archive.writestr(each.name, each.file.read())
        try:
            with zipfile.ZipFile(content) as archive:
                archive.extractall(place)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
            raise InfiniteWorldError(f"{each.name} is damaged or encrypted; zip the folder again") from None


def for_the_screen(message: str, scratch: Path) -> str:
    """Reword a message of the API without the server's paths, which start with `scratch`, or any command-line flag."""
    message = re.sub(re.escape(str(scratch)) + r"[/\\]\w+[/\\]?", "", message)
    for flags, words in _SCREEN_WORDS.items():
        message = re.sub(flags, words, message)
    return message


def check_sizes(uploads: Sequence[Upload]) -> None:
    """Refuse uploads that are too large or too many, counting what their zips hold."""
    sizes = []
    for each in uploads:
        if each.size > MOST_UPLOAD_MB * 2**20:
            raise InfiniteWorldError(f"{each.name} is larger than the limit of {MOST_UPLOAD_MB} MB a file")
        sizes += _unpacked_sizes(each) if each.suffix == ".zip" else [each.size]
    if len(sizes) > MOST_FILES:
        raise InfiniteWorldError(f"{len(sizes):,} files are more than the limit of {MOST_FILES:,}")
    if sum(sizes) > MOST_UNPACKED_MB * 2**20:
        raise InfiniteWorldError(f"the files hold more than the limit of {MOST_UNPACKED_MB:,} MB")


def _file_name(name: str) -> str:
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.', "_", name.encode()[-200:].decode(errors="ignore"))


def _unpacked_sizes(upload: Upload) -> list[int]:
    try:
        with zipfile.ZipFile(upload.file) as archive:
            return [member.file_size for member in archive.infolist()]
    except zipfile.BadZipFile:
        return [upload.size]  # `report` says what is wrong with it
