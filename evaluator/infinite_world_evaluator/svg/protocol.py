"""The parent and its rendering child share these limits, and send each other messages in this format."""

import enum
import struct
from io import FileIO
from typing import NamedTuple

MOST_WALL_SECONDS = 600  # ends a child that waits without computing
MOST_MEMORY = 2**30  # bytes of address space
READY = b"the renderer is ready\n"

_HEADER = struct.Struct("<BII")  # the kind, the length in bytes, and the width of a picture


class Kind(enum.IntEnum):
    """The kind of a message says what its content is."""

    REQUEST = 0  # JSON: the size in pixels, the seconds allowed, then the fields of a `SvgSource`
    PIXELS = 1  # RGBA, row by row
    REFUSAL = 2  # why the image cannot be drawn
    UNSUPPORTED = 3  # what we cannot draw faithfully
    FAULT = 4  # the traceback of a fault in our code


class Message(NamedTuple):
    """A message has a kind and a content. `width` is that of a picture, in pixels."""

    kind: Kind
    content: bytes | bytearray | memoryview
    width: int = 0


def send(pipe: FileIO, message: Message) -> None:
    """Write one message to an unbuffered pipe."""
    for part in (_HEADER.pack(message.kind, len(message.content), message.width), message.content):
        unsent = memoryview(part)
        while unsent:
            unsent = unsent[pipe.write(unsent) :]


def receive(pipe: FileIO) -> Message:
    """Read one message from an unbuffered pipe, or raise `EOFError` if the other process has ended."""
    kind, length, width = _HEADER.unpack(_read(pipe, _HEADER.size))
    return Message(Kind(kind), _read(pipe, length), width)


def _read(pipe: FileIO, length: int) -> bytearray:
    unread = memoryview(content := bytearray(length))
    while unread:
        if not (count := pipe.readinto(unread)):
            raise EOFError
        unread = unread[count:]
    return content
