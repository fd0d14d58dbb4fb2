"""Dividing by multiplying is exact, and one draw below a product gives the same as a draw below each factor."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import below_word, draw_below
from cardsim.compiled.words import divide, divisor

LARGEST_DECK = 36


@kernel
def divide_each(by, quotients, remainders):
    for number in range(len(quotients)):
        quotients[number], remainders[number] = divide(np.uint32(number), divisor(by))


@pytest.mark.parametrize("by", range(3, LARGEST_DECK))
def test_every_number_within_the_stated_limits_is_divided_exactly(by):
    numbers = np.arange(min(2**21 // by, 2**11 * by))
    quotients = np.zeros_like(numbers)
    remainders = np.zeros_like(numbers)
    divide_each(by, quotients, remainders)
    assert (quotients == numbers // by).all()
    assert (remainders == numbers % by).all()


def test_the_largest_deal_is_within_those_limits():
    draws = LARGEST_DECK * (LARGEST_DECK - 1) * (LARGEST_DECK - 2)
    assert draws * (LARGEST_DECK - 2) < 2**21
    assert draws // (LARGEST_DECK - 2) < 2**11


@given(bits=st.integers(0, 2**64 - 1), cards=st.integers(3, LARGEST_DECK))
def test_one_draw_below_a_product_has_the_three_draws_as_its_digits(bits, cards):
    first, rest = draw_below(bits, cards)
    second, rest = draw_below(rest, cards - 1)
    third, _ = draw_below(rest, cards - 2)
    product = cards * (cards - 1) * (cards - 2)
    assert below_word(bits, product) == (first * (cards - 1) + second) * (cards - 2) + third
