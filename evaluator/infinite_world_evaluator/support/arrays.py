"""These are the names of the kinds of array that the packages pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]  # places or directions in the plane, as x + iy
Ints = NDArray[np.integer[Any]]
