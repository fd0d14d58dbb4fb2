"""The random numbers are the same compiled as in plain Python, and are as even as their docstrings say."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child, child_key, draw_from_fraction, random_fraction, start_and_step
from cardsim.compiled.words import byte, short, wide

KEYS = st.integers(-(2**63), 2**63 - 1)


@kernel
def later_child(key, number):
    """Its sub-stream's number is known to be small, and so LLVM can see that the mixer's product overflows."""
    return child(key, 9 + wide(short(number)))


@given(key=KEYS, number=st.integers(0, 1000))
def test_the_mixer_wraps_where_llvm_knows_that_it_overflows(key, number):
    assert later_child(key, number) == child_key(key, 9 + number)


def fraction_of(key, skipped, number):
    start, step = start_and_step(key, skipped)
    return random_fraction(start, step, number)


compiled_fraction_of = kernel(fraction_of)


@given(key=KEYS, skipped=st.integers(0, 10**6), number=st.integers(0, 10))
def test_skipping_words_is_the_same_as_counting_past_them(key, skipped, number):
    assert compiled_fraction_of(key, skipped, number) == fraction_of(key, 0, skipped + number)


@kernel
def draw_three(bits, cards):
    first, fraction = draw_from_fraction((short(bits >> 16), short(bits)), byte(cards))
    second, fraction = draw_from_fraction(fraction, byte(cards - 1))
    third, _ = draw_from_fraction(fraction, byte(cards - 2))
    return first, second, third


@given(bits=st.integers(0, 2**32 - 1), cards=st.integers(3, 36))
@example(bits=2**32 - 1, cards=36)
def test_three_draws_are_the_digits_of_one_exact_product(bits, cards):
    first, second, third = draw_three(bits, cards)
    assert (first * (cards - 1) + second) * (cards - 2) + third == bits * math.perm(cards, 3) >> 32


@pytest.mark.parametrize("cards", [32, 36])
def test_each_three_draws_get_an_even_share_of_the_fractions(cards):
    hands = math.perm(cards, 3)
    first_bits = [-(-hand * 2**32 // hands) for hand in range(hands + 1)]
    for hand, bits in enumerate(first_bits[1:-1], 1):
        assert draw_three(bits - 1, cards) != draw_three(bits, cards), hand
    shares = np.diff(first_bits)
    assert shares.max() / shares.min() < 1 + 1e-5
