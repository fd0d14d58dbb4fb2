"""`cardsim.advise` takes a position as keyword arguments."""

from functools import cache

import pytest

import cardsim

pytestmark = pytest.mark.usefixtures("rough_advice")

POSITION = {"hand": "AH KH 7C", "middle": "8H 9S QD", "samples": 256}


def advice_with(**keywords):
    """Returns each legal move's chance to win, in the usual position with these keywords changed."""
    table = cardsim.advise("trettien", **POSITION | keywords)
    return dict(zip(table.move, table.value, strict=True))


@cache
def usual_advice():
    return advice_with()


def test_the_hand_and_the_middle_give_the_swaps():
    assert "swap 7C 8H" in usual_advice()


@pytest.mark.parametrize(
    "keywords",
    [
        {"hand": "AH KH 8C"},
        {"middle": "8H 9S JD"},
        {"players": 2},
        {"lives": 1},
        {"lives": "3,1,1,0"},
        {"lives": [3, 1, 1, 0]},
        {"turn": 1},
        {"knocked_by": 2},
        {"rules": {"lives": 1}},
        {"preset": "schwimmen"},
    ],
    ids=str,
)
def test_each_keyword_changes_the_advice(keywords):
    assert advice_with(**keywords) != usual_advice()


def test_a_keyword_that_is_none_counts_as_not_given():
    nothing = dict.fromkeys(["players", "lives", "turn", "knocked_by", "rules", "preset"], None)
    assert advice_with(**nothing) == usual_advice()


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(cardsim.InputError, match="Did you mean 'knocked_by'"):
        advice_with(knoked_by=2)
