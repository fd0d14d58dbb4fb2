"""Bounds such as 10..20 read back as they are spelled, and anything else is refused in words."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from junk import junk_values

from cardsim.errors import InputError
from cardsim.text.parsing import read_bounds


@pytest.mark.parametrize(
    ("typed", "bounds"),
    [
        ("10..20", (10, 20)),
        (" 2.5 .. 3 ", (2.5, 3)),
        ("..5", (-math.inf, 5)),
        ("-1..", (-1, math.inf)),
        ([None, 5], (-math.inf, 5)),
        ((10, math.inf), (10, math.inf)),
    ],
)
def test_what_is_read(typed, bounds):
    assert read_bounds(typed, "minutes") == bounds


@pytest.mark.parametrize("typed", ["..", "5", "10...20", "1..2..3", "20..10", "10-20", "1,5..3", [1], [True, 2]])
def test_what_is_refused(typed):
    with pytest.raises(InputError, match="The limit on minutes cannot be"):
        read_bounds(typed, "minutes")


@given(st.one_of(junk_values, st.from_regex(r"-?[0-9.e]{0,5}\.\.[0-9.e]{0,5}", fullmatch=True)))
def test_whatever_is_read_has_a_spelling_that_reads_the_same(typed):
    try:
        bounds = read_bounds(typed, "minutes")
    except InputError:
        return
    assert read_bounds(bounds.spelling, "minutes") == bounds
