"""A bot's compiled code is kept for later runs, and is never stale. A simple bot runs in vectors."""

import math
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.typing.templates import builtin_registry
from support import SHORT_TRETTIEN_FLAGS, bot_outcome, cli_json, knock_at, timeless

from cardsim.bots.code_digest import code_digest
from cardsim.bots.own_code import USERS_CODE
from cardsim.compiled.simple_code import is_simple
from cardsim.games.trettien.view import View

BOT = """
import math
from collections import namedtuple

import numpy as np
from cardsim.games.trettien.view import KNOCK, PASS, SWAP_ALL

import helper

LIMIT = 25
TABLE = np.array([[1, 2], [3, 4]])
PAIR = namedtuple("Pair", "low high")(1, 2)


def inner(view, margin=1):
    return view.value + margin >= helper.FLOOR


def enclosing(step):
    def stepped(number):
        return number + step

    return stepped


stepped = enclosing(3)


def decide(view, knock=25):
    def larger(number):
        return number + 7

    enough = LIMIT + TABLE[0, 1] + PAIR.low + stepped(0) + larger(0) + math.floor(np.pi) + helper.bonus()
    return KNOCK if inner(view) and view.value >= enough and view.seat in {1, 2} else PASS
"""
HELPER = """
FLOOR = 20


def bonus():
    return 5
"""


def digest_of(bot=BOT, helper=HELPER, context="trettien"):
    """Returns the digest of a bot's function `decide`. Its file is never read, so its name does not count."""
    helper_module = type(math)("helper")
    exec(compile(helper, "helper.py", "exec"), vars(helper_module))
    scope = {"__name__": "bot", "helper": helper_module}
    exec(compile(bot.replace("import helper", ""), "bot.py", "exec"), scope)
    return code_digest(scope["decide"], USERS_CODE, context)


def test_the_same_bot_has_the_same_digest_whatever_its_comments():
    assert digest_of() is not None
    assert digest_of(f"# A comment.\nUNUSED = []\n{BOT}") == digest_of()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 25", "LIMIT = 26"),
        ("LIMIT = 25", "LIMIT = 25.0"),
        ("LIMIT = 25", "LIMIT = np.uint8(25)"),
        ("[[1, 2], [3, 4]])", "[[1, 9], [3, 4]])"),
        ("[[1, 2], [3, 4]])", "[[1, 2], [3, 4]], np.uint64)"),
        ("[[1, 2], [3, 4]])", "[[1, 2, 3, 4]])"),
        ('"low high"', '"high low"'),
        ("margin=1", "margin=2"),
        ("margin >=", "margin >"),
        ("enclosing(3)", "enclosing(4)"),
        ("number + 7", "number + 8"),
        ("{1, 2}", "{1, 3}"),
        ("math.floor", "math.ceil"),
        ("import math", "import numpy as math"),
        ("KNOCK, PASS, SWAP_ALL", "KNOCK, SWAP_ALL as PASS"),
        ("FLOOR = 20", "FLOOR = 21"),
        ("return 5", "return 6"),
    ],
)
def test_every_change_that_reaches_the_code_changes_the_digest(old, new):
    assert old in BOT + HELPER
    assert digest_of(BOT.replace(old, new), HELPER.replace(old, new)) not in (digest_of(), None)


def test_slices_and_an_ellipsis_are_part_of_the_digest():
    # From Python 3.14 on, `:2` is a constant of the code. `np.s_` gives earlier Pythons such values too.
    indices = [":2", ":1", "1:2", ":2:2", "0, :2", "..., 0", "None, 0"]
    bots = [BOT.replace("TABLE[0, 1]", f"TABLE[{index}].sum()") for index in indices]
    bots += [BOT.replace("LIMIT = 25", f"LIMIT = np.s_[{index}]") for index in indices]
    digests = {digest_of(bot) for bot in bots}
    assert None not in digests
    assert len(digests) == len(bots)


def test_a_changed_constant_of_a_library_changes_the_digest(monkeypatch):
    before = digest_of()
    monkeypatch.setattr(np, "pi", 3.0)
    assert digest_of() != before


def test_another_game_has_another_digest():
    assert digest_of(context="scat") != digest_of()


@pytest.mark.parametrize(
    "line",
    [
        "LIMIT = [25]",
        "LIMIT = np.array([25], object)",
        "LIMIT = np",
        "LIMIT = print",
        "import numba; LIMIT = numba.njit(lambda: 25)",
        "import enum; LIMIT = enum.IntEnum('Limit', 'LOW HIGH').HIGH",
        "import statistics; LIMIT = statistics.mean",
        "pass",
    ],
)
def test_a_bot_that_reaches_any_other_kind_of_value_has_no_digest(line):
    assert digest_of(BOT.replace("LIMIT = 25", line)) is None


def test_no_bot_has_a_digest_once_other_code_has_extended_numba(monkeypatch):
    monkeypatch.setattr(builtin_registry, "functions", list(builtin_registry.functions))
    numba.extending.overload(digest_of)(lambda: None)
    assert digest_of() is None


THRESHOLD_BOT = """
import os
from cardsim.games.trettien.view import KNOCK, PASS

ENOUGH = int(os.environ["ENOUGH"])


def decide(view):
    if view.best_value >= 31:
        return view.best_swap
    if view.can_knock and view.value >= ENOUGH:
        return KNOCK
    return view.best_swap if view.best_value > view.value else PASS
"""


def test_a_later_run_loads_the_code_unless_the_bot_has_changed(monkeypatch):
    Path("bot.py").write_text(THRESHOLD_BOT)
    monkeypatch.setenv("ENOUGH", "28")
    outcome = bot_outcome("bot.py:decide")
    assert outcome == bot_outcome(knock_at(28))

    with monkeypatch.context() as patch:
        patch.setattr("cardsim.compiled.bot_calls.fill_template", None)
        patch.setattr("cardsim.bots.bot.Bot.use_python", None)
        assert bot_outcome("bot.py:decide") == outcome
    run = cli_json("simulate", "trettien", "--policy", "bot.py:decide", "--field", "random", "--games", 200)
    assert (timeless(run)["counts"], run["seat_win_share"]) == outcome

    monkeypatch.setenv("ENOUGH", "21")
    with monkeypatch.context() as patch:
        patch.setattr("cardsim.bots.bot.Bot.use_python", None)
        assert bot_outcome("bot.py:decide") == bot_outcome(knock_at(21))


# This sum makes the helper too long for LLVM to paste into its callers. So the helper has a symbol of its own.
LONG_SUM = " + ".join(f"(view.turn + margin) % {number}" for number in range(3, 43))
BOT_WITH_A_LONG_HELPER = f"""
from cardsim.games.trettien.view import KNOCK, PASS


def is_enough(view, margin):
    total = {LONG_SUM}
    return total != 999 and view.value + margin >= ENOUGH


def decide(view):
    if view.best_value >= 31:
        return view.best_swap
    if view.can_knock and is_enough(view, 0) and is_enough(view, view.lives):
        return KNOCK
    return view.best_swap if view.best_value > view.value else PASS
"""


def test_bots_from_two_processes_keep_their_own_helpers_of_one_name(monkeypatch):
    # A symbol's name includes the number of functions that its process compiled before it.
    # This first bot fills the cache, so that the two processes count alike and their helpers' names can clash.
    Path("first.py").write_text("def decide(view):\n    return view.best_swap\n")
    bot_outcome("first.py:decide", games=4)
    for enough in (21, 28):
        Path(f"at_{enough}.py").write_text(BOT_WITH_A_LONG_HELPER.replace("ENOUGH", str(enough)))
        cli_json("simulate", "trettien", "--policy", f"at_{enough}.py:decide", "--games", 4, *SHORT_TRETTIEN_FLAGS)

    monkeypatch.setattr("cardsim.compiled.bot_calls.fill_template", None)
    monkeypatch.setattr("cardsim.bots.bot.Bot.use_python", None)
    for enough in (21, 28):
        assert bot_outcome(f"at_{enough}.py:decide") == bot_outcome(knock_at(enough))


def branches(view):
    return 1 if view.can_knock and view.value > 25 else 2


def loops(view):
    return view.outs(31)


def may_raise(view):
    return view.lives_of(3)


def writes(view):
    return view.random() < 0.5


def calls(view):
    return math.exp(view.value)


@pytest.mark.parametrize("bot", [branches, loops, may_raise, writes, calls])
def test_only_a_bot_that_does_nothing_but_branch_is_simple(bot):
    compiled = numba.njit((View._numba_type,), boundscheck=True)(bot)
    [result] = compiled.overloads.values()
    assert is_simple(result) == (bot is branches)
