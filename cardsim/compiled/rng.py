"""Counter-keyed random numbers: any one of them can be had without drawing those before it.

A key names a stream. `child` gives the key of a numbered sub-stream, which is also a random 64-bit word, so
seed → block → round → three cards is a chain of `child` calls. The mixer is SplitMix64's.
"""

import hashlib

from cardsim.compiled.jit import inline
from cardsim.compiled.words import shift_down, wide

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MIXER = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MIXER = 0x94D049BB133111EB - (1 << 64)
_FRACTION_BITS = 57


def root_key(seed: int, purpose: str) -> int:
    """The key of one of a seed's streams. Hashing makes neighbouring seeds, and purposes, unrelated."""
    digest = hashlib.sha256(f"{seed}/{purpose}".encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@inline
def child(key: int, number: int) -> int:
    # Compiled code wraps at 64 bits by itself. Shifting down by 0 makes plain Python do the same.
    word = shift_down(wide(key) + (wide(number) + 1) * _GOLDEN, 0)
    word = shift_down((word ^ shift_down(word, 30)) * _FIRST_MIXER, 0)
    word = shift_down((word ^ shift_down(word, 27)) * _SECOND_MIXER, 0)
    return word ^ shift_down(word, 31)


@inline
def below(word: int, bound: int) -> tuple[int, int]:
    """A uniform number below `bound` (at most 64), and what is left of the word for the next draw.

    No word is asked for more than four draws, which keeps the bias under one part in 10^10.
    """
    scaled = (word & (1 << _FRACTION_BITS) - 1) * wide(bound)
    return scaled >> _FRACTION_BITS, scaled


@inline
def uniform(word: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return shift_down(word, 11) * 2.0**-53
