"""A policy's view shows just what the referee says that the player has seen."""

from hidden_cards import before_each_move
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import finished_games

from cardsim.core import cards
from cardsim.games.trettien.view import UNKNOWN

ALL_CARDS = range(cards.CARD_COUNT)


def spelled(numbers):
    """Returns the engine's cards as a set of the referee's."""
    return set(cards.spell(numbers).split())


def check_own_turn(view, referee):
    hand = referee.hands[referee.mover]
    assert spelled(view.hand) == set(hand)
    assert view.value == referee.value(hand)
    assert view.can_knock == ("knock" in referee.legal_moves())
    assert view.can_pass == ("pass" in referee.legal_moves())
    assert view.turn == (0 if referee.is_dealers_choice else referee.turns_played + 1)


def check_every_player(view, referee):
    """The view counts players clockwise from the mover, who is 0."""
    seat = referee.mover
    for opponent in range(len(referee.turn_order)):
        assert spelled(card for card in view.known(opponent) if card != UNKNOWN) == referee.known[seat]
        assert view.lives_of(opponent) == referee.lives[seat]
        has_knocked = opponent > 0 and view.knocker == opponent  # a knocker of 0 means nobody
        assert has_knocked == (referee.knocker == seat)
        seat = referee.seat_after(seat)


def check_other_cards(view, referee):
    hand = referee.hands[referee.mover]
    unseen = referee.deck - referee.shown - set(hand)
    assert spelled(card for card in ALL_CARDS if view.is_set_aside(card)) == referee.set_aside
    assert spelled(cards.cards_in_set(view._unseen)) == unseen
    some_cards = ALL_CARDS[view.turn % 7 :: 7]  # since plain Python works that set out anew for each
    assert spelled(filter(view.is_unseen, some_cards)) == spelled(some_cards) & unseen

    def best_value_with(new_card):
        return max(referee.value([new_card if card == given_up else card for card in hand]) for given_up in hand)

    outs = [card for card in unseen if best_value_with(card) >= 28]
    assert view.outs(28) == len(outs)


@given(data=st.data(), policy=st.sampled_from(["random", "threshold:knock=31"]))
@settings(max_examples=20)
def test_the_view_shows_what_the_player_has_seen(data, policy):
    record = data.draw(finished_games("trettien", policy, lives=1))
    for match, referee in before_each_move(record):
        check_own_turn(match.view, referee)
        check_every_player(match.view, referee)
        check_other_cards(match.view, referee)
