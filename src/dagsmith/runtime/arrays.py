"""Names for the array types that kernels take. One dtype per role keeps signatures few."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]  # Offsets, counts and the words of bit sets.
Indices = NDArray[np.uint32]  # Unsigned, which spares hot loops the check for a negative index.
