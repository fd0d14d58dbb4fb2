"""Names for the numbers and arrays that compiled code works on.

Each name carries its numpy type, from which `cardsim.compiled.state` lays a record out.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Bool = Annotated[bool, np.bool_]
Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.uint16]
Word = Annotated[int, np.uint32]
Long = Annotated[int, np.int64]

Address = Long  # of an array that someone else keeps alive
Key = Long  # of a random stream

Bools = Annotated[NDArray[np.bool_], np.bool_]
Bytes = Annotated[NDArray[np.uint8], np.uint8]
Shorts = Annotated[NDArray[np.uint16], np.uint16]
SignedShorts = Annotated[NDArray[np.int16], np.int16]
Words = Annotated[NDArray[np.uint32], np.uint32]
Ints = Annotated[NDArray[np.int32], np.int32]
Longs = Annotated[NDArray[np.int64], np.int64]
Floats = Annotated[NDArray[np.float32], np.float32]
Doubles = Annotated[NDArray[np.float64], np.float64]

Flags = Bytes  # 1 for true and 0 for false
Records = NDArray[np.void]  # an array of states
