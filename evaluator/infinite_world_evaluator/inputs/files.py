"""Image files and Pillow images are decoded to arrays of bytes."""

import contextlib
import functools
import io
import struct
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from ..support.arrays import Bytes
from ..support.errors import ImageError
from ..support.replies import MOST_REPLY_CHARS
from .arrays import MOST_PIXELS, ValueRange, check_size, from_array
from .svg_text import from_svg_file

_BROKEN = (OSError, SyntaxError, ValueError, EOFError, struct.error, Image.DecompressionBombError)
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def from_file(file: BinaryIO | io.BytesIO, value_range: ValueRange | None) -> Bytes:
    """Decode an open binary file to (height, width, channels) bytes. What Pillow does not know is tried as SVG."""
    try:
        image = Image.open(file)
    except UnidentifiedImageError:
        file.seek(0)
        return from_svg_file(file.read(MOST_REPLY_CHARS + 1))
    except Image.DecompressionBombError:
        raise ImageError(f"it has more than the limit of {MOST_PIXELS:,} pixels") from None
    except _BROKEN as error:
        file.seek(0)
        if b"<svg" in (content := file.read(MOST_REPLY_CHARS + 1)):  # a reply may begin as a format does, with "BM"
            return from_svg_file(content)
        raise ImageError(f"cannot be opened: {error}") from None
    if image.format == "EPS":  # Pillow would run it as a program, in Ghostscript
        raise ImageError("EPS is not read; convert it to PNG or SVG")
    return from_pillow(image, value_range)


def from_pillow(image: Image.Image, value_range: ValueRange | None) -> Bytes:
    """Return an image's first frame, upright and in sRGB, as (height, width, channels) bytes."""
    check_size(*image.size)
    packing = getattr(getattr(image, "png", None), "im_rawmode", None)
    try:
        image.load()
    except _BROKEN as error:
        raise ImageError(f"cannot be decoded: {error}") from None
    image = _upright(image)
    key = image.info.get("transparency")
    if image.mode == "F":
        return from_array(np.asarray(image), value_range)
    if image.mode.startswith("I") or (image.mode == "L" and isinstance(key, int)):
        # Pillow clips 16-bit grey, and does not scale the transparent value of 2-bit and 4-bit grey.
        values = np.asarray(image)
        is_deep = image.mode.startswith("I;16") or values.max() > 255
        grey = from_array(values, (0, 65535 if is_deep else 255))
        if not isinstance(key, int):
            return grey
        key *= {"L;2": 85, "L;4": 17}.get(str(packing), 1)
        return np.dstack([grey, np.where(values == key, 0, 255).astype(np.uint8)])
    mode = "RGBA" if image.has_transparency_data else "RGB"
    try:
        return np.array(_in_srgb(image, image if image.mode == mode else image.convert(mode)))
    except ValueError as error:
        raise ImageError(f"its colour mode {image.mode} cannot be read: {error}") from None


def _in_srgb(original: Image.Image, converted: Image.Image) -> Image.Image:
    """Apply an image's colour profile. `converted` is the image as RGB or RGBA, as if it had none."""
    mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(original.mode, "RGB")
    profile = original.info.get("icc_profile")
    if not (isinstance(profile, bytes) and (transform := _to_srgb(profile, mode))):
        return converted
    managed = transform.apply((converted if mode == "RGB" else original).convert(mode))
    if converted.mode == "RGBA":
        managed.putalpha(converted.getchannel("A"))
    return managed


@functools.lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return a profile's transform. As in a browser, one that is damaged or is for another mode is ignored."""
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None


def _upright(image: Image.Image) -> Image.Image:
    """Turn an image as its EXIF data says, or leave it as it is if the orientation is damaged.

    `ImageOps.exif_transpose` also writes the data anew, and so fails on damage in any other tag.
    """
    turn = None
    with contextlib.suppress(*_BROKEN, TypeError, LookupError):
        turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)
