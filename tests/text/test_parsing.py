import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.bots.reader import PolicyReader
from cardsim.core.registry import find_game
from cardsim.text import cards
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
def test_ranges(text, values):
    assert read_range(text, "range") == values


@pytest.mark.parametrize("text", ["30..20", "1..1e12", "1..", "a..b", "1..5:0", ":..", "1,,2", []])
def test_bad_ranges_are_refused(text):
    with pytest.raises(InputError):
        read_range(text, "range")


@given(st.lists(st.integers(0, 51), max_size=8), st.sampled_from([" ", ",", ", ", "\u00a0", "\t"]), st.data())
def test_every_spelling_of_cards_reads_the_same(hand, separator, data):
    def spelled(card):
        rank = data.draw(st.sampled_from(["10", "T"])) if card >> 2 == cards.TEN else cards.RANKS[card >> 2]
        suit = data.draw(st.sampled_from([cards.SUITS, cards.SYMBOLS, "♧♢♡♤", [s + "\ufe0f" for s in cards.SYMBOLS]]))
        return data.draw(st.sampled_from([str.lower, str.upper]))(rank + suit[card & 3])

    assert cards.read_cards(separator.join(map(spelled, hand))) == hand


@pytest.mark.parametrize(
    ("text", "why"), [("1H", "ace or a 10"), ("DH", "queen"), ("KnS", "jack"), ("11C", "jack"), ("A", "no suit")]
)
def test_ambiguous_cards_say_why(text, why):
    with pytest.raises(InputError, match=f"ambiguous.*{why}"):
        cards.read_cards(text)


@given(st.text(max_size=12) | st.text("0123456789.,:eEkM_-=½ ", max_size=12))
def test_no_text_crashes_a_parser(text):
    game = find_game("trettien")
    readers = [
        cards.read_cards,
        PolicyReader(game).read,
        game.read_rules,
        lambda text: PolicyReader(game).read("threshold:knock=" + text),
    ]
    readers += [lambda text, read=read: read(text, "it") for read in (read_count, read_range, read_settings)]
    for read in readers:
        try:
            read(text)
        except InputError as error:
            assert str(error).endswith((".", "?"))


def test_names_read_in_any_case_and_keep_their_spelling():
    game = find_game("TRETTIEN")
    policy = PolicyReader(game).read("Threshold:KNOCK=30½")
    assert (policy.spelling, policy.settings) == ("Threshold:KNOCK=30½", {"knock": 30.5})
    rules = game.read_rules(["Three_Aces=TRIPLE", "three-of-a-kind=30½", "SWIMMING=False"], "Schwimmen")
    assert game.changed_rules(rules) == {"swimming": False, "thirty_one_costs": "lowest", "dealer_choice": True}
