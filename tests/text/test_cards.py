"""Cards as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.text import cards

HOLLOW_SYMBOLS = "♧♢♡♤"
EMOJI_SYMBOLS = [symbol + "\N{VARIATION SELECTOR-16}" for symbol in cards.SYMBOLS]
SEPARATORS = [" ", ",", ", ", "\N{NO-BREAK SPACE}", "\t"]


@st.composite
def spellings(draw, card):
    """Draws one of the ways in which people write a card."""
    rank, suit = divmod(card, 4)
    rank_text = draw(st.sampled_from(["10", "T"])) if rank == cards.TEN else cards.RANKS[rank]
    suit_texts = draw(st.sampled_from([cards.SUITS, cards.SYMBOLS, HOLLOW_SYMBOLS, EMOJI_SYMBOLS]))
    change_case = draw(st.sampled_from([str.lower, str.upper]))
    return change_case(rank_text + suit_texts[suit])


@given(st.lists(st.integers(0, 51), max_size=8), st.sampled_from(SEPARATORS), st.data())
def test_every_spelling_of_cards_reads_the_same(hand, separator, data):
    text = separator.join(data.draw(spellings(card)) for card in hand)
    assert cards.read_cards(text) == hand


@pytest.mark.parametrize(
    ("text", "why"), [("1H", "ace or a 10"), ("DH", "queen"), ("KnS", "jack"), ("11C", "jack"), ("A", "no suit")]
)
def test_ambiguous_cards_say_why(text, why):
    with pytest.raises(InputError, match=f"ambiguous.*{why}"):
        cards.read_cards(text)
