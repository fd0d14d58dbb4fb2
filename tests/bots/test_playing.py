"""A bot plays the same games compiled as in plain Python, and sees the same view."""

from functools import partial

import pytest

import cardsim
from cardsim.games.hopp_i_havet import starter as hopp_i_havet_starter
from cardsim.games.trettien import starter
from cardsim.games.trettien.view import KNOCK, PASS, pips, rank, suit, swap


def outcome(game, policy, games=200, **options):
    """Returns the counters and each seat's wins against random players. Any change of play shows in them."""
    run = cardsim.simulate(game, policy, field="random", games=games, **options).as_json()
    return run["counts"], run["seat_win_share"]


def reads_the_whole_view(view, knock=24, may_pass=True):
    """Mixes every part of the view into its move, so that any difference between compiled and plain shows."""
    if view.must_choose:
        return starter.KEEP
    view.memory[0] += view.random() + view.outs(29) + view.turn + view.round + view.seat + view.passes + view.lives
    for opponent in range(1, view.players):
        first, second, third = view.known(opponent)
        view.memory[1] += view.value_of(first, second, third) + view.lives_of(opponent)
        view.memory[1] += view.last_move(opponent) + view.left_behind(opponent)[2]
    for card in view.hand:
        view.memory[2] += rank(card) + suit(card) + pips(card) + view.is_set_aside(card + 1) + view.is_unseen(card - 1)
    checksum = int(view.memory[0] + view.memory[1] + view.memory[2] + view.knocker + view.circuit) % 5

    if view.can_knock and view.value >= knock - checksum:
        return KNOCK
    if may_pass and view.can_pass and checksum == 0:
        return PASS
    if checksum == 1:
        return swap(view.hand[checksum % 3], view.middle[0])
    return view.best_swap


def test_a_threshold_bot_is_compiled_and_plays_the_builtins_games(caplog):
    table = {"games": 5000, "preset": "schwimmen"}
    assert outcome("trettien", starter.decide, **table) == outcome("trettien", "threshold", **table)
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    ("game", "bot"), [("trettien", reads_the_whole_view), ("hopp-i-havet", hopp_i_havet_starter.decide)]
)
def test_plain_python_gives_the_same_results_and_says_so(game, bot, caplog):
    compiled = outcome(game, bot)
    assert "plain Python" not in caplog.text

    # numba cannot compile a `partial`, so the same bot now runs as plain Python.
    assert outcome(game, partial(bot)) == compiled
    assert "cannot be compiled" in caplog.text
    assert "times slower" in caplog.text


def test_memory_is_a_seats_own_and_lasts_one_game():
    class MemoryChecker:
        """Plays as the starter, and checks what it wrote on its last turn. As an object it runs as plain Python."""

        def __call__(self, view):
            remembered_seat = view.memory[0]
            remembered_round = view.memory[1]
            assert remembered_seat in (0, view.seat)
            assert remembered_round <= view.round
            is_first_turn = view.round <= 1 and view.circuit <= 1
            if is_first_turn:
                assert remembered_seat == 0

            view.memory[0] = view.seat
            view.memory[1] = view.round
            return starter.decide(view)

    assert outcome("trettien", MemoryChecker(), games=600) == outcome("trettien", "threshold", games=600)
