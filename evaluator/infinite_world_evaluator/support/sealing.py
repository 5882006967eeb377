"""Pictures and tables are saved with a seal, so that a later run can tell its own from a file of the user's.

The seal is a last line that names the kind of picture and holds a digest of the bytes before it. Viewers ignore what
follows the end of a picture, and any edit breaks the seal, so a picture that someone has drawn on is theirs.
"""

import hashlib
import os
from pathlib import Path

from .errors import InfiniteWorldError
from .saving import save

_COMMENTS = dict.fromkeys((".svg", ".md", ".html"), "<!-- {} -->") | dict.fromkeys(
    (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".pdf", ".eps", ".ps", ".pgf", ".tex"), "% {}"
)
MOST_PICTURE_BYTES = 2**28  # a larger file is not ours, and is not read


def save_picture(path: Path, content: bytes, kind: str, remedy: str, overwrite: bool = False) -> None:
    """Write a picture in one step, replacing only an unedited one of the same `kind` unless `overwrite` is set.

    The error that refuses any other file ends with `remedy`.
    """
    if path.is_dir():
        raise InfiniteWorldError(f"cannot write {path}: it is a folder")
    if os.path.lexists(path) and not overwrite and not _is_ours(path, content, kind):
        raise InfiniteWorldError(f"{path} is not an unedited {kind} of ours, so it is left as it is; {remedy}")
    save(path, content + _seal(content, kind, path))


def _is_ours(path: Path, content: bytes, kind: str) -> bool:
    if not path.is_file() or path.stat().st_size > MOST_PICTURE_BYTES:
        return False
    found, length = path.read_bytes(), len(_seal(b"", kind, path))
    return found == content or (length > 0 and found[-length:] == _seal(found[:-length], kind, path))


def _seal(content: bytes, kind: str, path: Path) -> bytes:
    """Return the line that follows a picture, or nothing for a format that allows no such line."""
    comment = _COMMENTS.get(path.suffix.lower())
    text = f"infinite-world {kind}, format 1, {hashlib.sha256(content).hexdigest()[:16]}"
    return f"\n{comment.format(text)}\n".encode() if comment else b""
