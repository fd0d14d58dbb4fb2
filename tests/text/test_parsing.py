"""Counts and ranges as people type them, and any text at all to every reader."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.bots.reader import PolicyReader
from cardsim.core.card_reading import read_cards
from cardsim.core.game import find_game
from cardsim.text.parsing import read_count, read_range, read_settings


@pytest.mark.parametrize(
    "text", ["1000000", "1_000_000", "1e6", "1E6", "1M", "1m", "1000k", " 1 M ", "1,000,000", 1e6, "0.001b"]
)
def test_counts_read_alike(text):
    assert read_count(text, "games") == 1_000_000


@pytest.mark.parametrize(
    "text", ["0", "-5", "1e30", "1e999999", "nan", "inf", "2.5", "", "k", "ten", True, "1,5", "9" * 5000]
)
def test_bad_counts_are_refused(text):
    with pytest.raises(InputError, match="whole number"):
        read_count(text, "games")


def test_a_dot_for_thousands_is_not_guessed_at():
    with pytest.raises(InputError, match="ambiguous: write 100000"):
        read_count("100.000", "games")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("20..23", [20, 21, 22, 23]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("29..30½", [29, 30, 30.5]),
        ("2..3, 7", [2, 3, "7"]),
        ([2, "4..5"], [2, 4, 5]),
    ],
)
def test_a_range_lists_its_values(text, values):
    assert read_range(text, "range") == values


@pytest.mark.parametrize("text", ["30..20", "1..1e12", "1..", "a..b", "1..5:0", ":..", "1,,2", []])
def test_bad_ranges_are_refused(text):
    with pytest.raises(InputError):
        read_range(text, "range")


ANY_TEXT = st.text(max_size=12)
NUMBER_LIKE_TEXT = st.text("0123456789.,:eEkM_-=½ ", max_size=12)


@given(ANY_TEXT | NUMBER_LIKE_TEXT)
def test_any_text_is_read_or_refused_in_a_whole_sentence(text):
    game = find_game("trettien")
    attempts = [
        lambda: read_count(text, "it"),
        lambda: read_range(text, "it"),
        lambda: read_settings(text, "it"),
        lambda: read_cards(text),
        lambda: game.read_rules(text),
        lambda: PolicyReader(game).read(text),
        lambda: PolicyReader(game).read(f"threshold:knock={text}"),
    ]
    for attempt in attempts:
        try:
            attempt()
        except InputError as error:
            assert str(error).endswith((".", "?"))
