"""Images that need a person's eye are copied into the report's folder (the paper's appendix A.1).

A copy's name holds its prompt's id and a digest of its bytes. So a verdict cannot attach to another image, and a
copy can be told from a user's file in the same folder.
"""

import contextlib
import hashlib
import posixpath
import re
from collections.abc import Collection
from pathlib import Path

from PIL import Image

from infinite_world_evaluator.inputs import load_reply
from infinite_world_evaluator.support.errors import ImageError

from ..analysis.batches import Scored
from ..sources.file_sources import SUFFIXES, is_reply
from ..sources.samples import pixels_of
from ..sources.stored_reports import COPIES

DRAWN_SIZE = 512  # pixels
_COPY = re.compile(r"[\w-]*-([0-9a-f]{12})\.\w+")
_REPLY, _DRAWN = ".txt", ".png"  # a reply is copied as plain text, and what it draws is put beside it


def name_of_copy(scored: Scored) -> str:
    """Return the path, within a report's folder, that a copy of this image has."""
    suffix = posixpath.splitext(scored.file)[1].lower()
    suffix = _REPLY if is_reply(scored.file) else suffix if suffix in SUFFIXES else ".png"
    return f"{COPIES}/{stem_of(scored.id)}-{_digest(_bytes_of(scored))}{suffix}"


def stem_of(prompt_id: str) -> str:
    """Return a prompt's id in the safe form that starts the names of its copies."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", prompt_id)[:80]


def save_copy(scored: Scored, name: str, folder: Path) -> None:
    """Copy an image to the path `name` within `folder`."""
    (folder / COPIES).mkdir(exist_ok=True)
    (folder / name).write_bytes(_bytes_of(scored))
    if name.endswith(_REPLY) and scored.status != "unreadable":
        picture_of(scored, DRAWN_SIZE).save(folder / (name + _DRAWN), compress_level=1)


def picture_of(scored: Scored, size: int) -> Image.Image:
    """Return a readable image with at most `size` pixels a side. SVG is drawn at that size, which is much quicker."""
    if is_reply(scored.file) or scored.file.lower().endswith(".svg"):
        with contextlib.suppress(ImageError):  # the file's name may belie its content
            return Image.fromarray(load_reply(_bytes_of(scored).decode(errors="replace"), size))
    assert scored.content is not None
    picture = Image.fromarray(pixels_of(scored.content))
    picture.thumbnail((size, size))
    return picture


def stale_copies(folder: Path, wanted: Collection[str]) -> list[str]:
    """List the unedited copies that earlier runs left in a report's folder, except those in `wanted`."""
    stale = []
    for path in (folder / COPIES).glob("*"):
        name, found = f"{COPIES}/{path.name}", _COPY.fullmatch(path.name)
        if found and name not in wanted and path.is_file() and _digest(path.read_bytes()) == found[1]:
            stale += [name, name + _DRAWN] if name.endswith(_REPLY) else [name]
    return stale


def _bytes_of(scored: Scored) -> bytes:
    content = scored.content.read_bytes() if isinstance(scored.content, Path) else scored.content
    assert isinstance(content, bytes | str)
    return content.encode(errors="replace") if isinstance(content, str) else content


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
