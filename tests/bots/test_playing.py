"""A bot plays the same games compiled as in plain Python, and sees the same view."""

import inspect
from collections import defaultdict
from contextlib import suppress
from functools import partial
from importlib import import_module

import numpy as np
import pytest
from support import GAMES, bot_outcome

import cardsim
from cardsim.core.game import find_game
from cardsim.core.view import BaseMove, view_of
from cardsim.games.hopp_i_havet import starter as hopp_i_havet_starter
from cardsim.games.scat import view as scat
from cardsim.games.trettien import starter
from cardsim.games.trettien.view import KNOCK, PASS, pips, rank, suit, swap

NO_NUMBERS = {"memory", "rules", "as_dict", "guess"}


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


def reads_the_whole_scat_view(view):
    view.memory[0] += view.random() + view.outs(25) + view.stock + view.top + view.drawn + view.is_buried(view.turn)
    for back in range(1, view.turn):
        turn = view.past_turn(back)
        view.memory[1] += turn.player + turn.took + 2 * turn.drew + 3 * turn.knocked + turn.top + turn.discarded
    first, second, third = view.known(1)
    checksum = int(view.memory[0] + view.memory[1] + view.value_of(first, second, third)) % 5

    if view.must_discard:
        return scat.discard(view.drawn) if checksum == 0 else view.best_swap
    if view.can_knock and view.value >= 24 - checksum:
        return scat.KNOCK
    return scat.take(view.hand[0]) if checksum == 0 else scat.DRAW


def test_a_threshold_bot_is_compiled_and_plays_the_builtins_games(caplog):
    table = {"games": 5000, "preset": "schwimmen"}
    assert bot_outcome(starter.decide, **table) == bot_outcome("threshold", **table)
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        ("trettien", reads_the_whole_view),
        ("hopp-i-havet", hopp_i_havet_starter.decide),
        ("scat", reads_the_whole_scat_view),
    ],
)
def test_plain_python_gives_the_same_results_and_says_so(game, bot, caplog):
    compiled = bot_outcome(bot, game, games=40)
    assert "plain Python" not in caplog.text

    # numba cannot compile a `partial`, so the same bot now runs as plain Python.
    assert bot_outcome(partial(bot), game, games=40) == compiled
    assert "cannot be compiled" in caplog.text
    assert "times slower" in caplog.text


def test_a_default_past_64_bits_is_played_whole(caplog):
    def decide(view, mask=2**64 - 1):
        return starter.decide(view, 25 if mask > 0 else 0)

    assert bot_outcome(decide, games=40) == bot_outcome("threshold", games=40)
    assert "its parameter mask is an integer past 64 bits" in caplog.text


def python_types_in(value):
    if isinstance(value, tuple):
        return {kind for item in value for kind in python_types_in(item)}
    return {int if isinstance(value, BaseMove) else type(value)}


def everything_in(view):
    """Returns what each member gives. Methods get each of some arguments, as numpy's numbers and as Python's."""
    found = []
    for name in dir(view):
        if name.startswith("_") or name in NO_NUMBERS:
            continue
        member = getattr(view, name)
        if not callable(member):
            found.append((name, member))
            continue
        parameters = inspect.signature(member).parameters
        for number in (int, np.int64):
            with suppress(IndexError):
                arguments = [number(1 if each in ("opponent", "back") else 14) for each in parameters]
                found.append((name, member(*arguments)))
    return found


@pytest.mark.parametrize("game", GAMES)
def test_the_plain_view_hands_out_only_pythons_own_types(game):
    usual = import_module(f"{find_game(game).package}.starter").decide
    types_by_member = defaultdict(set)

    def looks_at_everything(view):
        for name, value in everything_in(view):
            types_by_member[name] |= python_types_in(value)
        return usual(view)

    next(cardsim.trace(game, looks_at_everything))
    members = {name for name in dir(view_of(find_game(game))) if not name.startswith("_")}
    assert set(types_by_member) == members - NO_NUMBERS
    assert {name: types for name, types in types_by_member.items() if not types <= {bool, int, float}} == {}
