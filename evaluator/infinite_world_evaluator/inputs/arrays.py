"""Arrays and tensors become bytes. Each image's range is decided alone, so its batch cannot change its score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Bytes
from ..support.errors import ImageError, InfiniteWorldError

ValueRange = tuple[float, float]

MOST_PIXELS = 2**27  # 134 megapixels: 11,585 squared
SIGNED_BELOW = -0.5  # a float image with a stroke of lower values runs from -1 to 1; higher ones only overshoot 0
BYTES_ABOVE = 8.0  # a float image with a stroke of higher values runs from 0 to 255


def check_size(width: int, height: int) -> None:
    """Raise `ImageError` if an image of this size is empty or larger than the limit."""
    if width * height > MOST_PIXELS:
        raise ImageError(f"{width} x {height} is more than the limit of {MOST_PIXELS:,} pixels")
    if width * height == 0:
        raise ImageError(f"{width} x {height} has no pixels")


def to_numpy(image: Any) -> NDArray[Any]:
    """Convert a tensor, or anything that NumPy takes for an array of numbers, to an array."""
    if hasattr(image, "detach"):  # torch, whose bfloat16 has no NumPy type
        image = image.detach().cpu()
        return np.asarray((image.float() if image.is_floating_point() else image).numpy())
    try:
        array = np.asarray(image)
    except ValueError as error:
        raise ImageError(f"not an image: {error}") from None
    if array.dtype.type.__name__ == "bfloat16":
        return array.astype(np.float32)
    if array.dtype.kind not in "buif":
        raise ImageError(f"expected an image, a path, bytes or an array of numbers, not {type(image).__name__}")
    return array


def is_one_image(shape: tuple[int, ...]) -> bool:
    """Say whether an array of this shape can be a single image, laid out as HW, HWC or CHW."""
    return len(shape) == 2 or (len(shape) == 3 and (shape[0] in (1, 3, 4) or shape[2] <= 4))


def from_array(array: NDArray[Any], value_range: ValueRange | None) -> Bytes:
    """Scale an array to bytes of shape (height, width, channels). An image with a NaN or an infinity is blank."""
    array = _channels_last(array)
    check_size(array.shape[1], array.shape[0])
    if array.dtype == np.uint8 and value_range is None:
        return array
    least, most = float(array.min()), float(array.max())
    if not np.isfinite([least, most]).all():
        return np.zeros((*array.shape[:2], 3), np.uint8)
    low, high = _range_of(array, least, most) if value_range is None else check_range(value_range)
    scaled = np.clip(array, np.float32(low), np.float32(high)).astype(np.float32, copy=False)
    scaled -= low
    scaled *= 255 / (high - low)
    return np.asarray(np.rint(scaled, out=scaled), np.uint8)


def check_range(value_range: Any) -> ValueRange:
    """Return a caller's `value_range` as two floats, or raise if it is not a finite (low, high) pair."""
    try:
        low, high = map(float, value_range)
    except (TypeError, ValueError):
        low = high = 0.0
    if not 0 < high - low < np.inf:
        raise InfiniteWorldError(f"value_range must be (low, high), such as (-1, 1), not {value_range!r}")
    return low, high


def _channels_last(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim == 4 and len(array) == 1:
        array = array[0]
    if array.ndim == 2:
        return array[:, :, None]
    if array.ndim == 4:
        raise ImageError(f"shape {array.shape} is a batch of {len(array)} images, and one image was expected")
    if not is_one_image(array.shape):
        raise ImageError(f"shape {array.shape} is not an image: expected HW, or HWC or CHW with 1, 3 or 4 channels")
    if array.shape[0] in (1, 3, 4) and array.shape[2] <= 4:
        raise ImageError(f"shape {array.shape} is ambiguous: its first or its last axis could be the channels")
    return array if array.shape[2] <= 4 else array.transpose(1, 2, 0)


def _range_of(array: NDArray[Any], least: float, most: float) -> ValueRange:
    if array.dtype.kind == "b":
        return 0, 1
    if array.dtype.kind == "f":
        if most > BYTES_ABOVE and _makes_a_stroke(array > BYTES_ABOVE):
            return 0, 255
        return (-1, 1) if least < SIGNED_BELOW and _makes_a_stroke(array < SIGNED_BELOW) else (0, 1)
    if least >= 0 and most <= 255:
        return 0, 255
    if array.dtype.name == "uint16":
        return 0, 65535
    raise ImageError(f"integers from {least:.0f} to {most:.0f} are not within 0 to 255; state their value_range")


def _makes_a_stroke(marked: NDArray[np.bool_]) -> bool:
    """Say whether some channel has enough marked values for a line across half the image. Fewer are outliers."""
    height, width, channels = marked.shape
    return any(2 * np.count_nonzero(marked[:, :, each]) >= max(height, width) for each in range(channels))
