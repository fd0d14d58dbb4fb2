"""A policy's view shows just what the referee says that the player has seen."""

import pytest
from hidden_cards import before_each_move
from hypothesis import given, settings
from hypothesis import strategies as st
from referee.cards import DECK
from referee.scat import Turn
from strategies import finished_games

import cardsim
from cardsim.core.cards import cards_in_set
from cardsim.core.records import replay_record
from cardsim.games.scat.view import DRAW, UNKNOWN, discard, take

ALL_CARDS = range(len(DECK))


def spelled(card):
    return None if card == UNKNOWN else DECK[card]


def check_own_turn(view, referee):
    hand = referee.hands[referee.mover]
    assert [spelled(card) for card in view.hand] == sorted(hand, key=DECK.index)
    assert view.value == referee.value(hand)
    assert spelled(view.drawn) == referee.drawn
    assert view.must_discard == (referee.drawn is not None)
    assert view.can_knock == ("knock" in referee.legal_moves())
    assert view.turn == referee.turns_played + 1


def check_other_cards(view, referee):
    unseen = referee.deck - referee.shown - {*referee.hands[referee.mover], referee.drawn}
    buried = referee.pile if referee.drawn else referee.pile[:-1]
    assert spelled(view.top) == referee.pile[-1]
    assert view.stock == len(referee.stock)
    assert {DECK[card] for card in cards_in_set(view._unseen)} == unseen
    for card in ALL_CARDS[view.turn % 7 :: 7]:  # only some, since plain Python works that set out anew for each
        assert view.is_unseen(card) == (DECK[card] in unseen)
    assert {DECK[card] for card in ALL_CARDS if view.is_buried(card)} == set(buried)


def seats_from_mover(referee):
    place = referee.turn_order.index(referee.mover)
    return referee.turn_order[place:] + referee.turn_order[:place]


def check_every_player(view, referee):
    for opponent, seat in enumerate(seats_from_mover(referee)):
        assert {spelled(card) for card in view.known(opponent)} - {None} == referee.known[seat]
        assert view.lives_of(opponent) == referee.lives[seat]


def check_past_turns(view, referee):
    for back, real_turn in enumerate(reversed(referee.public_turns), 1):
        turn = view.past_turn(back)
        [deed] = [word for word, done in {"take": turn.took, "draw": turn.drew, "knock": turn.knocked}.items() if done]
        assert (
            Turn(seats_from_mover(referee)[turn.player], deed, spelled(turn.top), spelled(turn.discarded)) == real_turn
        )


@given(data=st.data(), policy=st.sampled_from(["random", "threshold:knock=30,gain=1"]))
@settings(max_examples=15)
def test_the_view_shows_what_the_player_has_seen(data, policy):
    record = data.draw(finished_games("scat", policy, lives=1))
    for match, referee in before_each_move(record):
        check_own_turn(match.view, referee)
        check_other_cards(match.view, referee)
        check_every_player(match.view, referee)
        check_past_turns(match.view, referee)


def test_the_last_255_turns_of_a_long_round_are_kept():
    # Three cards go round and round between the two players and the pile.
    moves = ["take 2C", "take 2D", "take 7H", "take 2C", "take 2D", "take 7H"] * 50
    rounds = [{"cards": "2C 3D 4H 2D 3H 5S 7H", "moves": moves}]
    record = {"format": "cardsim-record/1", "game": "scat", "players": 2, "rules": {"max_circuits": 999}}
    view = replay_record(record | {"rounds": rounds}).view

    assert [f"take {DECK[view.past_turn(back).discarded]}" for back in range(255, 0, -1)] == moves[-255:]
    with pytest.raises(IndexError, match="255"):
        view.past_turn(256)


@pytest.mark.parametrize("number", [-1, UNKNOWN, 64, 10**6])
def test_a_number_that_is_no_card_makes_no_move(number):
    def gives_no_card(view, mode="python"):
        return discard(number) if view.must_discard else DRAW

    def takes_for_no_card(view, mode="python"):
        return take(number)

    for bot in (gives_no_card, takes_for_no_card):
        with pytest.raises(cardsim.InputError, match="no move of this game"):
            cardsim.simulate("scat", bot, games=4)
