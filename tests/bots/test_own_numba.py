"""A user's own numba code has its indices checked while it plays, and is left as it was."""

import threading
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.registry import cpu_target
from numba.experimental import jitclass
from support import bot_outcome, cli

import cardsim
from cardsim.bots import checking
from cardsim.games.trettien import view as trettien
from cardsim.games.trettien.view import KNOCK, PASS

# An index of 2 is past the end of this array, but harmless if it goes unchecked.
NUMBERS = np.arange(4.0)[:2]


@numba.njit
def read(numbers, slot):
    return numbers[slot]


@numba.njit("float64(float64[:], int64)")
def read_declared(numbers, slot):
    return read(numbers, slot)


@numba.vectorize
def look_up(slot):
    return NUMBERS[slot]


@numba.vectorize(["float64(int64)"])
def look_up_declared(slot):
    return read(NUMBERS, slot)


@numba.guvectorize(["float64[:], int64, float64[:]"], "(n),()->()")
def read_rows(numbers, slot, found):
    found[0] = numbers[slot]


@numba.njit
def read_row(slot):
    found = np.zeros(1)
    read_rows(np.arange(4.0)[:2].reshape(1, 2), np.array([slot]), found)
    return found[0]


@jitclass([])
class Reader:
    def __init__(self):
        pass

    def read(self, numbers, slot):
        return numbers[slot]


READER = Reader()
HELPERS = {"read": read}
WAYS_TO_READ = {
    "njit": lambda slot: read(NUMBERS, slot),
    "njit with a signature": lambda slot: read_declared(np.arange(4.0)[:2], slot),
    "through a dictionary": lambda slot: HELPERS["read"](NUMBERS, slot),
    "vectorize": lambda slot: look_up(slot),
    "vectorize with a signature": lambda slot: look_up_declared(slot),
    "guvectorize": lambda slot: read_rows(np.arange(4.0)[:2], slot),
    "guvectorize in njit": lambda slot: read_row(slot),
    "jitclass": lambda slot: Reader().read(NUMBERS, slot),
    "jitclass instance": lambda slot: READER.read(NUMBERS, slot),
}


@pytest.mark.parametrize("way", WAYS_TO_READ)
def test_an_index_is_checked_only_while_the_bot_plays(way):
    reading = WAYS_TO_READ[way]
    reading(0)  # as a notebook may have compiled it earlier

    def decide(view):
        assert reading(1) == 1
        reading(2)

    with pytest.raises(cardsim.BotError, match="IndexError on line"):
        cardsim.Match("trettien").suggest(decide)
    reading(2)  # which would raise if the check had stayed


@pytest.mark.parametrize("way", ["njit", "vectorize", "vectorize with a signature", "guvectorize in njit", "jitclass"])
def test_an_index_is_checked_in_the_compiled_bot_too(way, monkeypatch, caplog):
    reading = WAYS_TO_READ[way]

    def reads_too_far_in_round_2(view):
        return PASS if reading(view.round) == view.round else -1

    monkeypatch.setattr(checking, "_check", lambda *arguments: None)
    with pytest.raises(cardsim.BotError, match="IndexError on line"):
        bot_outcome(reads_too_far_in_round_2, games=8)
    assert "plain Python" not in caplog.text


def test_a_study_leaves_a_helpers_options_code_and_cache_alone():
    Path("helper.py").write_text("import numba\n@numba.njit(cache=True)\ndef double(x):\n    return 2 * x\n")
    scope = {"__name__": "numba"}
    exec(compile(Path("helper.py").read_text(), str(Path("helper.py").absolute()), "exec"), scope)
    double = scope["double"]
    double(1)
    before = (type(double), dict(double.targetoptions), dict(double.overloads), double._cache)
    bot_outcome(lambda view: view.best_swap if double(view.value) > 9 else PASS, games=8)
    assert (type(double), double.targetoptions, double.overloads, double._cache) == before


def test_a_helper_that_numba_caches_is_checked_and_loads_again():
    helper = "@numba.njit(cache=True)\ndef write(notes, slot):\n    notes[slot] = 1\n\nwrite(numpy.zeros(1), 0)\n"
    decide = "def decide(view):\n    write(view.memory, 64)\n    return view.best_swap\n"
    Path("bot.py").write_text(f"import numba, numpy\n\n{helper}\n{decide}")
    with pytest.raises(cardsim.BotError, match="IndexError on line"):
        cardsim.Match("trettien").suggest("bot.py:decide")
    assert "IndexError on line" in cli("simulate", "trettien", "--policy", "bot.py:decide").stderr


def test_a_copy_is_not_used_once_a_global_has_changed():
    wanted = np.array([PASS])
    choose = numba.njit(lambda: wanted[0])
    match = cardsim.Match.from_position("trettien", hand="AH KH 7C", middle="10H 9S QD")
    assert match.suggest(lambda view: choose()) == "pass"
    wanted[0] = KNOCK
    assert match.suggest(lambda view: choose()) == "knock"


def test_numba_keeps_its_own_form_of_an_integer_constant():
    cpu_target.target_context.refresh()
    assert cpu_target.target_context._get_constants.find((numba.int64,)).__module__.startswith("numba.")


BOTH = (KNOCK, PASS)
PLAN = namedtuple("Plan", "move")(PASS)
WEIGHTS = ((KNOCK, 1), (PASS, 2))


@pytest.mark.parametrize(
    "function",
    [
        lambda one: trettien.KNOCK + PLAN.move,
        lambda one, move=KNOCK: move,
        lambda one: KNOCK if one else 2,
        lambda one: BOTH[one] + WEIGHTS[one][0] + BOTH.index(PASS),
        lambda one: np.array([KNOCK, PASS])[one] + max(BOTH),
        lambda one: (one in BOTH, KNOCK in {PASS, one}, KNOCK in np.array(BOTH)),
    ],
)
def test_a_move_is_a_number_in_a_users_own_compiled_code(function):
    assert numba.njit(function)(1) == function(1)


def test_a_helper_that_compares_a_move_with_a_text_is_an_error():
    is_knock = numba.njit(lambda move: move == "knock")
    with pytest.raises(cardsim.BotError, match="uses a move as text"):
        bot_outcome(lambda view: PASS if is_knock(KNOCK) else view.best_swap, games=8)


def test_an_index_stays_checked_when_another_threads_move_ends():
    first_has_begun, second_has_begun, first_has_ended = (threading.Event() for _ in range(3))

    def first(view):
        first_has_begun.set()
        assert second_has_begun.wait(60)
        return PASS if read(NUMBERS, 0) else view.best_swap

    def second(view):
        second_has_begun.set()
        assert first_has_ended.wait(60)
        return PASS if read(NUMBERS, 2) else view.best_swap

    with ThreadPoolExecutor() as pool:
        pool.submit(cardsim.Match("trettien").suggest, first).add_done_callback(lambda _: first_has_ended.set())
        assert first_has_begun.wait(60)
        with pytest.raises(cardsim.BotError, match="IndexError"):
            cardsim.Match("trettien").suggest(second)
    assert type(read) is numba.core.registry.CPUDispatcher
