"""How numba's output becomes machine code, and how that is cached. These modules use private parts of numba."""
