"""Inner loops are compiled with numba, and are then called kernels.

Kernels take their thresholds as arguments and call only kernels of their own file, because
numba's cache does not notice a change in another file. They do without `fastmath`, so that
their arithmetic is the same on every processor.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .compiling import Kernel

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]  # places or directions in the plane, as x + iy
Ints = NDArray[np.integer[Any]]

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function on its first call, and keep the result on disk where there is a writable folder."""
    return function if numba.config.DISABLE_JIT else cast(F, Kernel(function))  # type: ignore[attr-defined]


def subroutine(function: F) -> F:
    """Mark a function that only kernels call. It is compiled as a part of them, which is quicker than on its own."""
    return register_jitable(error_model="numpy")(function)
