"""The ground that the kernels stand on: numba's settings, machine words, random streams and policy calls."""
