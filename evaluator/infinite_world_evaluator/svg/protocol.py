"""The parent and its rendering child share these limits, and send each other messages in this format."""

import enum
import struct
from typing import IO

MOST_CPU_SECONDS = 5  # processor time, so that a busy machine gives the same scores as an idle one
MOST_WALL_SECONDS = 60  # ends a child that waits without computing
MOST_MEMORY = 2**30  # bytes of address space
READY = b"the renderer is ready\n"

_HEADER = struct.Struct("<BI")


class Kind(enum.IntEnum):
    """The kind of a message says what its content is."""

    REQUEST = 0  # JSON: the size in pixels, then the fields of a `SvgSource`
    PNG = 1
    REFUSAL = 2  # why the image cannot be drawn
    FAULT = 3  # the traceback of a fault in our code


def send(pipe: IO[bytes], kind: Kind, content: bytes) -> None:
    """Write one message to an unbuffered pipe."""
    unsent = memoryview(_HEADER.pack(kind, len(content)) + content)
    while unsent:
        unsent = unsent[pipe.write(unsent) :]


def receive(pipe: IO[bytes]) -> tuple[Kind, bytes]:
    """Read one message from an unbuffered pipe, or raise `EOFError` if the other process has ended."""
    kind, length = _HEADER.unpack(_read(pipe, _HEADER.size))
    return Kind(kind), _read(pipe, length)


def _read(pipe: IO[bytes], length: int) -> bytes:
    content = bytearray()
    while len(content) < length:
        if not (part := pipe.read(length - len(content))):
            raise EOFError
        content += part
    return bytes(content)
