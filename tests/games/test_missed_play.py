"""Records whose writer missed some play."""

from copy import deepcopy

import pytest
from hypothesis import given
from junk import junk_values

import cardsim
from cardsim.core.records import replay_record
from cardsim.core.scenes import scenes_of

NAMES = ["Kim", "Anna", "Bo"]
HANDS = {"Kim": "7 7 7", "Anna": "? ? ? ?", "Bo": "? ?"}


def record(game, *later, **rules):
    header = {"format": "cardsim-record/1", "game": game, "players": 3, "seats": NAMES, "rules": rules}
    if game == "hopp-i-havet":
        return header | {"cards": "7 7 K 2 3 9 J", "moves": ["ask Anna K fish 5"], "after_missed": list(later)}
    moves = ["blind 7D 8D 9D"] * rules.get("dealer_choice", 0) + [
        "swap 7C 8D" if rules.get("dealer_choice") else "swap 7C 8H"
    ]
    first = {"cards": "AH KH 7C ? ? ? ? ? ? 9S 8H JS", "moves": moves}
    if game == "scat":
        first = {"cards": "AH KH 7C ? ? ? ? ? ? 8H", "moves": ["take 7C", "draw", "discard 2D"]}
    return header | {"rounds": [first | {"after_missed": list(later)}]}


def figures(advice):
    return advice[["move", "value"]].to_numpy().tolist()


@pytest.mark.parametrize("rules", [{}, {"dealer_choice": True}])
def test_advice_after_missed_turns_is_that_for_the_same_position_from_flags(rules):
    later = {"to_move": "Kim", "knocked_by": "Bo", "cards": "AH KH 8H ? ? ? ? ? ? 9H 7C 7S"}
    options = {"field": "threshold:knock=21", "samples": 512}
    typed = cardsim.advise(
        "trettien", hand="AH KH 8H", middle="9H 7C 7S", turn=4, knocked_by=3, players=3, rules=rules, **options
    )
    assert figures(cardsim.advise(record=record("trettien", later, **rules), **options)) == figures(typed)


def test_hopp_i_havet_goes_on_from_the_hands_and_books():
    later = {"to_move": "Kim", "hands": HANDS, "books": {"Kim": "2 3", "Bo": "A"}}
    view = replay_record(record("hopp-i-havet", later)).view
    assert (view.sea, [view.cards(each) for each in range(3)], view.books(2)) == (31, [3, 4, 2], 1)
    won = later | {"moves": ["ask Bo 7 got 1"]}
    assert cardsim.replay(record("hopp-i-havet", won)) == {
        "finished": True,
        "to_move": None,
        "winners": [1],
        "books": [3, 0, 1],
    }


def test_the_chance_in_a_resumed_game_is_the_exact_one():
    """Kim and Anna have six books each. So Anna's card and the sea's are the other two sevens."""
    books = {"Kim": "2 3 4 5 6 8", "Anna": "9 10 J Q K A"}
    later = {"to_move": "Kim", "hands": {"Kim": "7 7", "Anna": "?"}, "books": books}
    advice = cardsim.advise(record=record("hopp-i-havet", later), field="random", samples=512)
    # With Anna's seven, Kim then fishes up the fourth. Without it, the draw ends the game at 6 to 6.
    assert figures(advice) == [["ask 2 7", 1], ["ask 3 7", 0.5]]


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_a_missed_end_costs_the_lives_that_the_record_tells(game):
    result = cardsim.replay(record(game, {"losers": ["Bo"]}))
    assert result["lives"] == [3, 3, 2]
    assert result["rounds"] == [{"ended_by": None, "values": [None] * 3, "losers": [3]}]
    knocked = cardsim.replay(record(game, {"losers": ["Bo"], "knocked_by": "Bo"}, knocker_penalty=2))
    assert (knocked["lives"], knocked["rounds"][0]["ended_by"]) == ([3, 3, 1], "knock")


LATER = {
    "trettien": {"to_move": "Kim", "cards": "AH KH 8H ? ? ? ? ? ? 9H 7C 7D", "moves": ["pass", "swap QS 7D"]},
    "scat": {"to_move": "Kim", "cards": "AH KH 8H ? ? ? ? ? ? 9H", "moves": ["draw 2S", "discard AH", "take 3C"]},
    "hopp-i-havet": {"to_move": "Kim", "hands": HANDS, "moves": ["ask Bo 7 fish 4", "ask Bo Q fish"]},
}


@pytest.mark.usefixtures("rough_advice")
@pytest.mark.parametrize("game", LATER)
def test_only_the_moves_before_missed_play_are_judged_and_learnt_from(game):
    missed = record(game, LATER[game])
    review = cardsim.review(missed, seat="Kim")
    assert list(review["number"]) == [1]
    assert review.attrs["unjudged"] == [{"seat": 1, "moves": len(LATER[game]["moves"]) - 1}]
    assert cardsim.learn(missed) == cardsim.learn(record(game))
    with pytest.raises(cardsim.InputError, match="cannot be played on"):
        cardsim.Match.from_record(missed)


@pytest.mark.parametrize("game", LATER)
def test_no_stand_in_shows(game):
    match = replay_record(record(game, LATER[game]))
    scenes = scenes_of(match, viewer=0, with_real_hands=True)
    shown = {card for scene in scenes for place in (*scene.real_hands, *scene.piles) for card in place.cards}
    assert shown <= set(str(record(game, LATER[game])).replace("'", " ").split())
    assert sum("Some play was missed." in line.text for line in match.narrate()) == 1
    assert {scene.round for scene in scenes} == {None if game == "hopp-i-havet" else 1}


@pytest.mark.parametrize(
    ("game", "later", "message"),
    [
        ("trettien", [{"losers": [1]}, {}], "Part 2 .* over before"),
        ("trettien", [{"to_move": "Bo", "knocked_by": "Bo"}], "no turn left"),
        ("trettien", [{"to_move": 3, "knocked_by": 2}, {"knocked_by": 1}], "Anna has knocked already"),
        ("trettien", [{"to_move": 1, "turn": 5}], "Turn 5 is not"),
        ("trettien", [{"to_move": 1}] * 31, "at most 30"),
        ("scat", [{"to_move": "Eva"}], '"to_move"'),
        ("scat", [{"to_move": 1, "after_missed": []}], "after_missed"),
        ("hopp-i-havet", [{"to_move": 1}], '"hands"'),
        ("hopp-i-havet", [{"books": {"1": "7", "2": "7"}}], "8 sevens"),
        ("hopp-i-havet", [{"books": {"1": "?"}}], "rank of each book"),
        ("hopp-i-havet", [{"books": {"1": "7", "Kim": "8"}}], "twice"),
        ("hopp-i-havet", [{"to_move": 1, "hands": {"1": "? " * 26, "2": "? " * 26}}], "game is over"),
        ("hopp-i-havet", [{}, {}], "Part 2 .* over before"),
    ],
)
def test_a_part_that_cannot_be_is_refused(game, later, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.replay(record(game, *later))


@pytest.mark.parametrize("game", LATER)
@given(junk=junk_values)
def test_junk_in_a_part_is_refused_or_read(game, junk):
    keys = [*LATER[game], "books" if game == "hopp-i-havet" else "knocked_by"]
    for part in (junk, *(deepcopy(LATER[game]) | {key: junk} for key in keys)):
        try:
            assert replay_record(record(game, part)).has_missed_play
        except cardsim.InputError as error:
            assert str(error)


def test_the_parts_count_towards_the_limit_on_moves():
    with pytest.raises(cardsim.InputError, match="limit"):
        cardsim.replay(record("trettien", {"to_move": 1, "moves": ["pass"] * 100_000}))
