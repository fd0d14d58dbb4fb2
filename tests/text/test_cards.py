"""Cards as people and card libraries write them."""

import json
import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import DATA

import cardsim
from cardsim import InputError
from cardsim.core import cards
from cardsim.core.card_reading import read_cards

CASES = [json.loads(line) for line in (DATA / "typed_cards.jsonl").read_text("utf-8").splitlines()]
EMOJI_SYMBOLS = [symbol + "\N{VARIATION SELECTOR-16}" for symbol in "♣♦❤♠"]
SEPARATORS = ["", " ", ",", ", ", "\N{NO-BREAK SPACE}", "\t", "-", "/", "', '", "] [", "\N{FULLWIDTH COMMA}"]
NAMES = {
    "{rank} of {suit}": (
        "two three four five six seven eight nine ten jack queen king ace",
        "clubs diamonds hearts spades",
    ),
    "{suit} {rank}": ("to tre fire fem seks sju åtte ni ti knekt dame konge ess", "kløver ruter hjerter spar"),
    "{suit}{rank}": ("två tre fyra fem sex sju åtta nio tio knekt dam kung äss", "klöver ruter hjärter spader"),
    "{suit}-{rank}": ("Zwei Drei Vier Fünf Sechs Sieben Acht Neun Zehn Bube Dame König As", "Kreuz Karo Herz Pik"),
}
HANDS = st.lists(st.integers(0, 51), max_size=8)


@st.composite
def short_spellings(draw, card):
    rank, suit = divmod(card, 4)
    rank_text = draw(st.sampled_from(["10", "T"])) if rank == cards.TEN else cards.RANKS[rank]
    suit_texts = draw(st.sampled_from([cards.SUITS, cards.SYMBOLS, "♧♢♡♤", EMOJI_SYMBOLS, "ＣＤＨＳ"]))
    change_case = draw(st.sampled_from([str.lower, str.upper]))
    return change_case(rank_text), change_case(suit_texts[suit])


@given(HANDS, st.sampled_from(SEPARATORS), st.booleans(), st.data())
def test_signs_read_in_either_order_with_anything_between_the_cards(hand, separator, is_suit_first, data):
    pairs = [data.draw(short_spellings(card)) for card in hand]
    text = separator.join(suit + rank if is_suit_first else rank + suit for rank, suit in pairs)
    assume(not is_suit_first or set(hand) != set(read_cards("KD")))  # DK needs company
    assert read_cards(f"[{text}]") == hand


@pytest.mark.parametrize("form", NAMES)
@pytest.mark.parametrize("separator", [" ", ", "])
@pytest.mark.parametrize("unicode_form", ["NFC", "NFD"])
def test_the_whole_deck_reads_by_name_in_each_language(form, separator, unicode_form):
    ranks, suits = NAMES[form]
    text = separator.join(form.format(rank=rank, suit=suit) for rank in ranks.split() for suit in suits.split())
    assert read_cards(unicodedata.normalize(unicode_form, text)) == list(range(52))


def test_unicodes_own_cards_read_as_their_names_say():
    pictures = [chr(code) for code in range(0x1F0A1, 0x1F0DF) if " OF " in unicodedata.name(chr(code), "")]
    pictures = [each for each in pictures if "KNIGHT" not in unicodedata.name(each)]
    names = [unicodedata.name(each).removeprefix("PLAYING CARD") for each in pictures]
    assert len(pictures) == 52
    assert read_cards("".join(pictures)) == read_cards(names)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((case["typed"], case["cards"]) for case in CASES if case["cards"] != "ambiguous"),
        # These had their meaning in release 1.0.0, though a Norwegian or a German could mean another.
        ("KD KS AS aces kings fivec TENH", "KD KS AS AS KS 5C 10H"),
        ("Herz As AS", "AH AS"),
        ("[ A ♥ ],[ 10 ♠ ]", "AH 10S"),
        ("HA DK D♦ Kn♣ R8 0H 13S", "AH KD QD JC 8D 10H KS"),
        ("As Herz, AS Herz 7, Dame H, Herz Bauer", "AH AS 7H QH JH"),
        ("ace_of_spades, TenOfClubs and the 7 of ♦", "AS 10C 7D"),
        ("ess i spar og kloever aatte", "AS 8C"),
        ("7️⃣♣️ 🔟♥️", "7C 10H"),
    ],
)
def test_what_has_one_reading_is_read(text, meant):
    assert cards.spell(read_cards(text)) == meant


@pytest.mark.parametrize(
    ("text", "quote", "why"),
    [
        ("1h", "1h", "ace or a 10"),
        ("11H KH 7C", "11H", "jack"),
        ("hjerter 11", "hjerter 11", "jack"),
        ("♥11", "♥11", "jack"),
        ("Dh", "Dh", "queen"),
        ("HK K7 R8", "K7", "Karo"),
        ("HKK7", "HKK7", "Karo"),
        ("DK 7H", "DK", "dame kløver"),
        ("A", "A", "no suit"),
        ("A K Q", "A", "no suit"),
        ("seks", "seks", "no suit"),
        ("A, ♥", "A", "no suit"),
        ("♥ ♠", "♥", "no rank"),
    ],
)
def test_what_is_ambiguous_is_quoted_as_typed_with_the_reason(text, quote, why):
    with pytest.raises(InputError, match=f"'{quote}' is ambiguous.*{why}"):
        read_cards(text)


@pytest.mark.parametrize("text", ["♥X", "15H", "pass", "H78H", "🂬", "joker", "AH7"])
def test_what_is_no_card_is_quoted_as_typed(text):
    with pytest.raises(InputError, match=f"'{text}' is not a card"):
        read_cards(text)


def test_an_unknown_word_is_blamed_and_not_its_neighbour():
    with pytest.raises(InputError, match="'knægt' is no rank"):
        read_cards("ruter knægt")


def test_moves_take_the_same_spellings():
    def trettien(move):
        rounds = [{"cards": "7C 8D 9H  AH KH 7D  10H JC 7S", "moves": ["pass", move]}]
        return cardsim.replay({"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": rounds})

    def hopp_i_havet(move):
        table = {"players": 2, "rules": {"hand_size": 2}, "cards": "QC 2C  QD KH  7S", "moves": [move]}
        return cardsim.replay({"format": "cardsim-record/1", "game": "hopp-i-havet", **table})

    for move in ("swap ruter sju hjerter ti", "Swap [♦7] for [♥10]", "swap_7d_th"):
        assert trettien(move) == trettien("swap 7D 10H")
    for move in ("ask 2 damer", "ask 2 for queens", "ask 2 D"):
        assert hopp_i_havet(move) == hopp_i_havet("ask 2 Q")
