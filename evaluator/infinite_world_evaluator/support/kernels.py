"""The inner loops are written in C, beside the modules that call them, and are called kernels.

`setup.py` compiles them all into one library when the package is installed. They use nothing of Python's, so building
them needs no headers, and they run without the interpreter's lock.
"""

import ctypes
import importlib.util
import struct
from collections.abc import Callable
from typing import Any, cast

import numpy as np

if (_found := importlib.util.find_spec("infinite_world_kernels")) is None:
    raise ImportError("Infinite World's kernels are not built; run `pip install .` in the project's folder")
_LIBRARY = ctypes.CDLL(_found.origin)
_SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, None: None}


class _ArrayArgument:
    """This passes an array itself, which is several times quicker than `numpy.ctypeslib` is at passing its address."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)

    def from_param(self, array: Any) -> Any:
        """Return the array as the kernel needs it. One that the kernel writes into must be so already."""
        return ctypes.py_object(np.ascontiguousarray(array, self.dtype))


def kernel(name: str, *arguments: Any, returns: Any = None) -> Callable[..., Any]:
    """Return the C function of this name.

    Each of its arguments is `int`, `float`, or the NumPy type of an array. It returns nothing, an `int`, a `float`, or
    a structure that is given here as a tuple of those.
    """
    function: Any = _LIBRARY[name]
    function.argtypes = [_SCALARS.get(each) or _ArrayArgument(each) for each in arguments]
    if isinstance(returns, tuple):
        fields = [(f"_{place}", _SCALARS[each]) for place, each in enumerate(returns)]
        unpack = struct.Struct("".join("q" if each is int else "d" for each in returns)).unpack
        function.restype = type(name, (ctypes.Structure,), {"_fields_": fields})
        function.errcheck = lambda result, *_: unpack(result)
    else:
        function.restype = _SCALARS[returns]
    return cast(Callable[..., Any], function)
