"""A record may hold only what one player saw. It then means the same, and no card is made up."""

import json
from pathlib import Path

import pytest
from hidden_cards import count_moves, cut_before_move
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee import referee_after
from strategies import finished_games, seeds, unfinished_games
from support import GAMES, cli_in_process, play_randomly
from unseen_cards import as_typed_by

import cardsim
from cardsim.core.game import find_game
from cardsim.core.match import GameKeys
from cardsim.core.records import open_record, replay_record
from cardsim.core.scenes import scenes_of

SHORT = {"trettien": {"lives": 1}, "scat": {"lives": 1}, "hopp-i-havet": {}}


def typed_games(game, games=finished_games):
    """Draws a whole record, and the same as one seat would type it."""

    @st.composite
    def pairs(draw):
        policy = draw(st.sampled_from(["random", find_game(game).usual_policy]))
        record = draw(games(game, policy, **SHORT[game]))
        assume(count_moves(record) < 400)
        seat = draw(st.integers(0, record["players"] - 1))
        return record, as_typed_by(record, seat, draw(st.sampled_from(["shown", "losers"])))

    return pairs()


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=30)
def test_a_typed_game_ends_as_the_whole_one_does(game, data):
    whole, typed = data.draw(typed_games(game))
    expected = referee_after(whole).result()
    result = cardsim.replay(typed)
    for typed_round, real_round in zip(result.get("rounds", []), expected.get("rounds", []), strict=True):
        values = zip(typed_round["values"], real_round["values"], strict=True)
        assert all(value in (None, real) for value, real in values)
        typed_round["values"] = real_round["values"]
    assert result == expected


def all_that_is_told(record, seed):
    """Returns every text and picture of a record, with stand-ins from this seed."""
    match, parts = open_record(record)
    match.set_keys(GameKeys.of_stream(seed, "test"))
    match.follow(parts)
    positions = [before.describe_position() for before, _ in match.past_moves()]
    return match.narrate(), match.result(), positions, scenes_of(match, 0, with_real_hands=True)


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=15)
def test_nothing_that_is_told_depends_on_the_stand_ins(game, data):
    _, typed = data.draw(typed_games(game))
    assert all_that_is_told(typed, seed=1) == all_that_is_told(typed, seed=2)


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=6)
@pytest.mark.usefixtures("rough_advice")
def test_the_advice_is_that_of_the_whole_record(game, data):
    usual = find_game(game).usual_policy
    whole = data.draw(unfinished_games(game, usual, within_moves=30))
    typed = as_typed_by(whole, referee_after(whole).mover)
    one, other = (cardsim.advise(record=each, policy=usual, samples=256) for each in (whole, typed))
    assert one.equals(other)


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=15)
def test_a_match_plays_on_and_its_record_opens(game, data, seed):
    whole, typed = data.draw(typed_games(game, unfinished_games))
    match = cardsim.Match.from_record(typed, seed=seed)
    assert match.to_move == referee_after(whole).mover + 1
    play_randomly(match)
    assert cardsim.replay(match.record()) == match.result()


def trettien(cards, *moves, rules=None, players=2, **ending):
    rounds = [{"cards": cards, "moves": list(moves), **ending}]
    return {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": players,
        "rules": rules or {},
        "rounds": rounds,
    }


def scat(cards, *moves, **ending):
    return trettien(cards, *moves, **ending) | {"game": "scat"}


def hopp_i_havet(cards, *moves, **rules):
    rules = {"hand_size": 2} | rules
    return {
        "format": "cardsim-record/1",
        "game": "hopp-i-havet",
        "players": 2,
        "rules": rules,
        "cards": cards,
        "moves": list(moves),
    }


def story_of(record):
    return "\n".join(line.text for line in replay_record(record).narrate())


DEAL = "? ? ?  AH KH 7H  9S 10S JS"


@pytest.mark.parametrize(
    ("record", "told"),
    [
        (trettien(DEAL, "swap-all 7C 8D 9C"), "Seat 1 is dealt 7♣ 8♦ 9♣ (16)"),
        (trettien(DEAL, "swap 7C 9S"), "Seat 1 is dealt 7♣ ? ?."),
        (trettien(DEAL, "swap 7C 9S", "knock", "pass", shown={"1": "9S 8D QC"}), "Seat 1 is dealt 7♣ 8♦ Q♣ (17)"),
        (trettien(DEAL, "swap 7C JS", losers=[2]), "31 ends the round"),
        (trettien("? ? ? AH KH 7H", losers=[2]), "31 ends the round"),
        (trettien("? ? ? AH KH 7H ? ? ?", "blind 7H KH AH", rules={"dealer_choice": True}), "holding ? ? ?"),
        (scat("2C 3C 4C ? ? ? 5H", "draw KS", "discard 2C"), "Seat 1 draws K♠"),
        (scat("2C 3C 4C ? ? ? 5H", "draw", "discard KS"), "Seat 1 draws K♠"),
        (scat("? ? ? 2C 3C 4C 5H", "take 5H give KS"), "Seat 1 is dealt K♠ ? ?."),
        # The king may have been dealt or drawn.
        (scat("? ? ? 2C 3C 4C 5H", "draw", "discard KS"), "Seat 1 is dealt ? ? ?."),
        (hopp_i_havet("7 2", "ask 2 7 got 1"), "Seat 2 is dealt 7 ?."),
        (hopp_i_havet("7 2", "ask 2 7 Hopp i havet!", "spør 1 om 2 fikk en"), "asks seat 1 for twos and gets 2"),
        (hopp_i_havet("7 2", "ask 2 7 fish K", "ask 1 9 lucky"), "The draw is a lucky 9"),
        (hopp_i_havet("7 7 9 K", "ask 2 7 lucky", "ask 2 7 lucky"), "Seat 1 lays down 7 7 7 7"),
        (hopp_i_havet("7C 2C 9D KH", "ask 2 7 fish", "ask 1 9 fish", "ask 2 Q fish"), "The draw is Q."),
    ],
)
def test_what_can_be_deduced_is_filled_in(record, told):
    assert told in story_of(record)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (trettien(DEAL, "swap-all"), "Move 1, 'swap-all'.*Name the three cards"),
        (trettien(DEAL, "swap AH 9S"), "Move 1.*A♥ cannot be in that hand"),
        (trettien(DEAL, "swap 2C 9S"), "Move 1.*not in the deck"),
        (trettien(DEAL, "pass", "swap-all 7C 8D 9C"), "Move 2.*not in that hand"),
        (trettien(DEAL, "swap 7C 9S", "pass", "swap-all 8D 8C 8H"), "Move 3.*not in that hand"),
        (trettien(DEAL, "swap 7C 10S", "pass", "swap 8C JS", "pass", "swap AS 9S"), "Move 5.*would have had 31"),
        (trettien(DEAL, "knock", "swap 7H 9S", "swap AH 7H"), "Move 1.*first turn"),
        (trettien(DEAL, "pass", "pass", "pass"), "Move 3.*lack cards 10, 11 and 12"),
        (trettien("? ? ? AH KH 7H 9S ? JS", "pass"), "Move 1.*lack card 8"),
        (trettien(DEAL, "pass", "knock", "pass"), "depends on the cards of seat 1"),
        (trettien(DEAL, "pass", shown={"1": "7C 8C 9C"}), "is not over"),
        (trettien(DEAL, "swap 7C 9S", "knock", "pass", shown={"1": "8C 8D 8H"}), '"shown" for seat 1 is refused'),
        (trettien(DEAL, "pass", "knock", "pass", shown={"1": "7C 8D 9C"}, losers=[2]), "cannot have ended"),
        (trettien(DEAL, "swap 7C 9S", losers=[2]), "cannot have ended"),
        (trettien(DEAL, "pass", "knock", "pass", losers=[3]), "from 1 to 2"),
        (trettien(DEAL, "pass", "knock", "pass", shown=["7C 8D 9C"]), "gives hands by seat"),
        (scat("2C 3C 4C ? ? ? 5H KS", "draw QS"), "Move 1.*have K♠ there"),
        (scat("? ? ? 2C 3C 4C 5H", "take 6H give KS"), "Move 1.*top discard is 5♥"),
        (hopp_i_havet("7C 2C 9D KH", "ask 2 7"), "last ask.*card 5, the draw of seat 1"),
        (hopp_i_havet("7 2 ? ?", "ask 2 7", "ask 1 9"), "Move 1.*the hand of seat 2"),
        (hopp_i_havet("7 2", "ask 2 9 fish"), "Move 1.*holds no nines"),
        (hopp_i_havet("7 2", "ask 2 7 got 3"), "Move 1.*No cards agree"),
        (hopp_i_havet("7 2", "ask 2 7 fish 3", "ask 1 7 fish"), "Move 2.*Seat 1 holds 1 card"),
        (hopp_i_havet("7 2 9 K 7", "ask 2 7 got 1"), "Move 1.*No cards agree"),
        (hopp_i_havet("7 2 7 K", "ask 2 7 fish"), "Move 1.*Seat 2 holds 1 card of that rank"),
        (hopp_i_havet("7 2", "ask 2 7 got 1 book K"), "Move 1.*has just got"),
        (trettien(DEAL, "pass", "knock", "pass", ended_by="knock", losers=[1]), "only for a 31"),
        (hopp_i_havet("7 2", "ask 2 7 got many"), "not understood"),
        (hopp_i_havet("7 2", "ask 2 7 lucky", lucky_draw=False), "no draw is lucky"),
        (hopp_i_havet("7 7 7 7 7"), "5 sevens"),
        (hopp_i_havet("D 7 7"), "could be a queen or diamonds"),
    ],
)
def test_a_record_that_cannot_have_happened_is_refused_where_it_breaks(record, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.replay(record)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (trettien(DEAL), "lack cards 1, 2 and 3, which seat 1 has seen"),
        (trettien(DEAL, "pass", "pass"), "10, 11 and 12"),
        (scat("2C 3C 4C ? ? ? 5H", "draw"), "lack card 8"),
        (hopp_i_havet("7C 2C 9D KH", "ask 2 7 fish", "ask 1 9 fish"), "lack card 5"),
    ],
)
def test_advice_says_which_card_it_needs(record, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.advise(record=record)


def test_a_hand_that_beats_a_strong_loser_is_found():
    """Few hands beat 30, so stand-ins that are dealt at random would never do."""
    record = trettien("KH QH JH ? ? ? ? ? ? 7C 8D 9S", "pass", "knock", "pass", "pass", players=3, losers=[1])
    assert cardsim.replay(record)["rounds"] == [{"ended_by": "knock", "values": [30, None, None], "losers": [1]}]


@pytest.mark.parametrize(("ending", "lives"), [({}, [3, 1]), ({"ended_by": "31"}, [3, 2])])
def test_a_31_that_was_not_seen_can_be_told(ending, lives):
    moves = ["draw", "discard 2C", "knock", "draw", "discard 3C"]
    record = scat("? ? ? AH KH 7H 9S", *moves, losers=[2], **ending)
    assert cardsim.replay(record)["lives"] == lives
    assert cardsim.replay(cardsim.Match.from_record(record).record())["lives"] == lives


def test_a_31_is_likelier_than_a_tie_among_three():
    moves = ["knock", "pass", "pass", "swap 8C JS"]
    cards = "AH KH 7H  ? ? ?  ? ? ?  ? ? ?  9S 10S JS"
    record = trettien(cards, *moves, rules={"knock_from": "first_turn"}, players=4, losers=[1, 2, 3])
    assert cardsim.replay(record)["rounds"][0]["ended_by"] == "31"


def test_an_ask_whose_outcome_is_open_is_told_without_it():
    assert story_of(hopp_i_havet("7C 2C 9D KH", "ask 2 7")).endswith("Seat 1 asks seat 2 for sevens.")


@pytest.mark.parametrize("rank", "2345678")
def test_with_open_hands_no_stand_in_speaks_against_a_record(rank):
    record = hopp_i_havet("2 3 4 5 6 7 8", f"ask 2 {rank} fish K", hand_size=7, open_hands=True)
    assert cardsim.replay(record)["to_move"] == 2


def test_the_pair_that_is_laid_down_is_the_known_one():
    record = hopp_i_havet("QH QS ? 2 3 4", hand_size=3, book_size=2)
    first, *others = [all_that_is_told(record, seed) for seed in range(200)]
    assert all(other == first for other in others)


def test_a_match_lets_its_seed_decide_what_the_record_leaves_open():
    record = hopp_i_havet("7C 2C 9D KH", "ask 2 7", "ask 1 9")
    decks = {cardsim.Match.from_record(record, seed=seed).record()["cards"] for seed in range(5)}
    assert len(decks) == 5
    assert all(deck.startswith("7C 2C 9D KH ") for deck in decks)


@pytest.mark.parametrize("game", GAMES)
def test_a_review_judges_the_seat_that_is_known_and_names_the_others(game, rough_advice):
    usual = find_game(game).usual_policy
    [whole] = cardsim.trace(game, usual, players=3, number=2)
    whole = cut_before_move(whole, 3 if game == "trettien" else 6)
    typed = as_typed_by(whole, seat=0) | {"seats": ["Me", "Anna", "Bo"]}
    rows = cardsim.review(typed, field=usual)
    assert set(rows.seat) == {1}
    assert [each["seat"] for each in rows.attrs["unjudged"]] == [2, 3]
    assert list(rows.cost) == list(cardsim.review(whole, seat=1).cost)

    Path("typed.json").write_text(json.dumps(typed))
    printed = " ".join(cli_in_process("review", "typed.json", "--field", usual).stdout.split())
    assert "could not judge" in printed
    assert "by Bo" in printed


def test_a_review_does_not_need_to_know_how_the_last_round_ended(rough_advice):
    rows = cardsim.review(
        trettien("? ? ? AH KH 7C 7S 8D 9C", "pass", "knock", "pass", rules={"lives": 1, "swimming": False})
    )
    [player] = rows.attrs["players"]
    assert list(rows.move) == ["knock"]
    assert 0 < player["result"] < 1
