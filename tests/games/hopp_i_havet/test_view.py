"""A policy's view shows just what the referee says that the player has seen."""

from hidden_cards import before_each_move
from hypothesis import given, settings
from referee.cards import RANKS
from referee.hopp_i_havet import Ask
from strategies import finished_games

from cardsim.games.hopp_i_havet.view import LOWEST_RANK


def seat_of(opponent, referee):
    """The view counts players clockwise from the mover, who is 0."""
    return (referee.mover + opponent) % referee.players


def check_player(view, referee, opponent):
    seat = seat_of(opponent, referee)
    assert view.cards(opponent) == len(referee.hands[seat])
    assert view.books(opponent) == referee.books[seat]

    visible_ranks = referee.hands[seat] if view.open_hands else referee.known[seat]
    for rank, rank_name in enumerate(RANKS, LOWEST_RANK):
        held = referee.hands[seat].count(rank_name)
        known = view.known(opponent, rank)
        assert (known > 0) == (rank_name in visible_ranks)
        assert known <= held
        if opponent == 0:
            assert view.count(rank) == held

        # Someone who once had none of a rank can hold a secret card of it only by drawing.
        draws = view.draws_since_none(opponent, rank)
        if draws >= 0:
            assert held <= known + draws


def check_latest_ask(view, referee):
    asks = [event for event in referee.public_events if isinstance(event, Ask)]
    if not asks:
        return
    shown = view.past_ask(1)
    assert asks[-1] == Ask(
        asker=seat_of(shown.asker, referee),
        asked=seat_of(shown.asked, referee),
        rank=RANKS[shown.rank - LOWEST_RANK],
        cards_got=shown.got,
        was_lucky=shown.lucky,
    )


@given(record=finished_games("hopp-i-havet", "random"))
@settings(max_examples=20)
def test_the_view_shows_what_the_player_has_seen(record):
    for match, referee in before_each_move(record):
        view = match.view
        assert view.sea == len(referee.sea)
        for opponent in range(view.players):
            check_player(view, referee, opponent)
        check_latest_ask(view, referee)
