"""A bot's compiled code is kept for later runs, and is never stale. A simple bot runs in vectors."""

import math
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from numba.core.typing.templates import builtin_registry
from support import bot_outcome, knock_at

from cardsim.bots import compiling
from cardsim.bots.own_code import USERS_CODE
from cardsim.compiled import bot_code
from cardsim.compiled.bot_code import is_simple
from cardsim.games.scat.view import View as ScatView
from cardsim.games.trettien.view import View


def cache_key_of(line="LIMIT = 25", view=View, arguments=()):
    scope = {"__name__": "bot"}
    source = f"import math, numpy\n{line}\ndef decide(view): return LIMIT, math.floor(numpy.pi)"
    exec(compile(source, "bot.py", "exec"), scope)
    return compiling._cache_key(scope["decide"], USERS_CODE, view, arguments)


def test_other_values_another_game_and_other_types_of_argument_have_code_of_their_own():
    keys = [
        cache_key_of(),
        cache_key_of("LIMIT = 26"),
        cache_key_of("import collections; LIMIT = collections.namedtuple('Pair', 'low high')(1, numpy.ones(2))"),
        cache_key_of(view=ScatView),
        cache_key_of(arguments=[1]),
        cache_key_of(arguments=[1.0]),
    ]
    assert None not in keys
    assert len(set(keys)) == len(keys)
    assert cache_key_of(arguments=[2]) == cache_key_of(arguments=[1])


def test_a_constant_that_a_script_overwrites_in_a_library_gives_other_code(monkeypatch):
    before = cache_key_of()
    monkeypatch.setattr("numpy.pi", 4)
    assert cache_key_of() not in (before, None)


@pytest.mark.parametrize(
    "line",
    [
        "LIMIT = print",
        "LIMIT = lambda: print(25)",
        "import numba; LIMIT = numba.njit(lambda: 25)",
        "import pytest as LIMIT",
        "LIMIT = (number for number in [25])",
    ],
)
def test_code_is_not_kept_if_it_prints_uses_another_library_or_cannot_be_read(line):
    assert cache_key_of(line) is None


def test_no_code_is_kept_once_other_code_has_extended_numba(monkeypatch, caplog):
    monkeypatch.setattr(builtin_registry, "functions", list(builtin_registry.functions))
    monkeypatch.setattr(bot_code, "CachedCode", None)
    numba.extending.overload(cache_key_of)(lambda: None)
    bot_outcome(lambda view: view.best_swap, games=4)
    assert "plain Python" not in caplog.text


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


def compile_in_another_process(file):
    script = (
        "import pathlib, cardsim.bots.loading as loading, cardsim.core.game as games\n"
        f"assert loading.load_bot(pathlib.Path({file!r}), 'decide').compiles(games.find_game('trettien'), [])"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def forbid_compiling(monkeypatch):
    monkeypatch.setattr("cardsim.core.calls.compile_bot_code", None)
    monkeypatch.setattr("cardsim.bots.bot.Bot.use_python", None)


def test_a_later_run_loads_the_code_unless_the_bot_has_changed(monkeypatch):
    Path("bot.py").write_text(THRESHOLD_BOT)
    monkeypatch.setenv("ENOUGH", "28")
    outcome = bot_outcome("bot.py:decide")
    assert outcome == bot_outcome(knock_at(28))
    with monkeypatch.context() as patch:
        forbid_compiling(patch)
        assert bot_outcome("bot.py:decide") == outcome

    monkeypatch.setenv("ENOUGH", "21")
    monkeypatch.setattr("cardsim.bots.bot.Bot.use_python", None)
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
    # The two processes count alike, and so their helpers' names can clash.
    for enough in (21, 28):
        Path(f"at_{enough}.py").write_text(BOT_WITH_A_LONG_HELPER.replace("ENOUGH", str(enough)))
        compile_in_another_process(f"at_{enough}.py")

    forbid_compiling(monkeypatch)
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
    assert is_simple(numba.njit(boundscheck=True)(bot), View._numba_type, []) == (bot is branches)
