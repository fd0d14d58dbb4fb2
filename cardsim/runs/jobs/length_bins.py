"""Picks the bin of a histogram of lengths. `tally` has the way back."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import wide
from cardsim.runs.tally import EXACT_LENGTHS, LENGTH_BINS, STEPS_PER_DOUBLING


@inline
def length_bin(length: int) -> int:
    """Returns the bin of the histogram that counts a game of this length."""
    if length < EXACT_LENGTHS:
        return wide(length)
    doublings = 0
    while length >> doublings >= 2 * EXACT_LENGTHS:
        doublings += 1
    step = ((length >> doublings) - EXACT_LENGTHS) * STEPS_PER_DOUBLING // EXACT_LENGTHS
    return min(EXACT_LENGTHS + STEPS_PER_DOUBLING * doublings + step, LENGTH_BINS - 1)
