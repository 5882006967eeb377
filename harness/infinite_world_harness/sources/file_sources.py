"""A model's images are taken from a folder or from zips, with the metadata files that may describe them."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError

from .prompt_files import id_of
from .reply_tables import TABLE_SUFFIXES
from .samples import Sample, Source
from .stored_reports import COPIES, PAGE, SUMMARY
from .tables import MOST_TABLE_BYTES, parse_table

SUFFIXES = {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".svg", ".avif", ".ppm", ".pgm"}
REPLY_SUFFIXES = {".txt", ".md", ".html", ".htm", ".xml"}  # of a language model's reply, which may hold an SVG
METADATA = ("metadata.csv", "metadata.jsonl")
MOST_IMAGE_BYTES = 2**29
# macOS, Windows and Jupyter keep files of their own under such names.
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|(Thumbs\.db|desktop\.ini)$)")
_OTHER_ARCHIVE = re.compile(r"\.(tar|t?gz|bz2|xz|zst|7z|rar)$", re.IGNORECASE)

_Member = tuple[zipfile.ZipFile, zipfile.ZipInfo]


def names_under(root: Path, skip: Path) -> list[str]:
    """List the files under `root` by relative path, leaving out the folder `skip` and any earlier report."""
    names, visited = [], {skip} - {root.resolve()}
    if root.resolve() in (skip, skip / COPIES):
        raise InfiniteWorldError(f"{root} holds the images; give the report a folder of its own")

    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        if here.resolve() in visited or (here != root and {SUMMARY, PAGE} <= set(files)):
            folders.clear()  # a report's copies of images are no samples
            continue
        visited.add(here.resolve())
        prefix = "".join(f"{part}/" for part in here.relative_to(root).parts)
        names += [prefix + name for name in files]
    return sorted(names)


def of_zip(path: Path) -> Source:
    """Open the images in a zip. Its members are read into memory, so their names cannot lead to other files."""
    return _of_members(_members_of(path))


def of_zips(root: Path, names: list[str]) -> Source:
    """Open several zips under `root` as one source, in which each zip stands for a folder.

    Two zips from one participant in the drawing test are refused, since those drawings would count twice.
    """
    members: dict[str, _Member] = {}
    first_zip: dict[str, str] = {}  # by participant
    for name in names:
        own = _members_of(root / name)
        for sample in _of_members(own).samples:
            who = (sample.row or {}).get("participant")
            if who and first_zip.setdefault(str(who), name) != name:
                raise InfiniteWorldError(f"{first_zip[str(who)]} and {name} are both of participant {who}; keep one")
        members |= {f"{name}/{inner}": member for inner, member in own.items()}
    return _of_members(members)


def _members_of(path: Path) -> dict[str, _Member]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        if path.suffix.lower() == ".zip":
            raise InfiniteWorldError(f"{path} is damaged or incomplete; make the zip or download it again") from None
        _refuse_what_is_packed([str(path)])
        raise InfiniteWorldError(
            f"{path} is not a folder, a zip, a Parquet file, or a table of replies in CSV, JSON or JSON Lines"
        ) from None
    files = [each for each in archive.infolist() if not each.is_dir()]
    members = {each.filename.replace("\\", "/"): (archive, each) for each in files}
    if len(members) < len(files):
        raise InfiniteWorldError(f"{path} holds two files of one name")
    return members


def _of_members(members: dict[str, _Member]) -> Source:
    def load(name: str, limit: int) -> bytes | ImageError:
        archive, member = members[name]
        if member.file_size > limit:
            return ImageError(f"it unpacks to more than the limit of {limit:,} bytes")
        try:
            return archive.read(member)
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError):  # no model's fault
            raise InfiniteWorldError(
                f"{name} cannot be unpacked from {archive.filename}, which is damaged or needs a password; "
                "make the zip again"
            ) from None

    return of_files(sorted(members), load)


def of_files(names: list[str], load: Callable[[str, int], Path | bytes | ImageError]) -> Source:
    """Make a source of named files, and attach to each its row of a `metadata.csv` or `metadata.jsonl`.

    `load` takes a name and a limit in bytes, and returns that file's content.
    """
    tables = {name for name in names if name.rpartition("/")[2].lower() in METADATA and not _HIDDEN.search(name)}
    rows = {}
    for table in sorted(tables):
        content = load(table, MOST_TABLE_BYTES)
        if isinstance(content, ImageError):
            raise InfiniteWorldError(f"{table}: {content}")
        for number, row in parse_table(content.read_bytes() if isinstance(content, Path) else content, table):
            if not row.get("file_name"):
                raise InfiniteWorldError(f"{table}, line {number}: file_name is missing")
            name = str(PurePosixPath(table).parent / str(row["file_name"]).replace("\\", "/"))
            if name in rows:
                raise InfiniteWorldError(f"{table}, line {number}: {name} is listed twice")
            rows[name] = row
    names = [name for name in names if name in rows or not _HIDDEN.search(name)]
    absent = sorted(rows.keys() - names)
    listing = {name: id_of(rows.get(name, {})) for name in (*names, *absent) if name in rows or _may_be_sample(name)}

    if all(PurePosixPath(name).stem.lower() == "readme" for name in listing):
        _refuse_what_is_packed([name for name in names if name not in tables])

    def samples() -> Iterator[Sample]:
        for name in names:
            if name in listing:
                yield Sample(name, lambda name=name: load(name, MOST_IMAGE_BYTES), rows.get(name))  # type: ignore[misc]
            elif name not in tables:
                yield Sample(name, None)
        for name in absent:
            yield Sample(name, lambda: ImageError("the metadata lists it, but it is not there"), rows[name])

    return Source(samples(), len(names) - len(tables) + len(absent), listing)


def _refuse_what_is_packed(names: list[str]) -> None:
    """Say what to do if a source has no samples because they lie within one of these files."""
    for name in names:
        if is_zip(name):
            raise InfiniteWorldError(f"the zip holds another zip, {name}; unpack the outer one, and give what it holds")
        if _OTHER_ARCHIVE.search(name):
            raise InfiniteWorldError(f"{name} is an archive but no zip; unpack it, and give the folder or a zip of it")
    if tables := [name for name in names if name.lower().endswith(TABLE_SUFFIXES)]:
        raise InfiniteWorldError(
            f"there are no images; to score a table of replies, such as {tables[0]}, give that file"
        )


def is_image(name: str) -> bool:
    """Say whether a name is that of an image file that is not hidden."""
    return os.path.splitext(name)[1].lower() in SUFFIXES and _may_be_sample(name)


def is_zip(name: str) -> bool:
    """Say whether a name is that of a zip that is not hidden."""
    return name.lower().endswith(".zip") and not _HIDDEN.search(name)


def is_reply(name: str) -> bool:
    """Say whether a name is that of a text file, in which a language model's reply may be saved."""
    return os.path.splitext(name)[1].lower() in REPLY_SUFFIXES


def _may_be_sample(name: str) -> bool:
    suffix = os.path.splitext(name)[1].lower()
    return (suffix in SUFFIXES or suffix in REPLY_SUFFIXES) and not _HIDDEN.search(name)
