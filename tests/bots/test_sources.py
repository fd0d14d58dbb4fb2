"""A bot is its own code and all that this can reach. Any change to that is noticed, and nothing else is."""

import math
import os
import pickle
import random
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numba
import numpy as np
import pytest

import cardsim
from cardsim.bots.bot import Bot
from cardsim.bots.own_code import USERS_CODE
from cardsim.bots.sources import Sources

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


def digest_of(bot=BOT, helper=HELPER):
    """Returns the digest of a bot's function `decide`, or None if some of it cannot be read."""
    helper_module = ModuleType("helper")
    exec(compile(helper, "helper.py", "exec"), vars(helper_module))
    scope = {"__name__": "__main__", "helper": helper_module}
    exec(compile(bot.replace("import helper", ""), "<a notebook's cell>", "exec"), scope)
    sources = Sources(USERS_CODE, scope["decide"])
    return None if sources.unreadable else sources.digest


def test_the_same_bot_has_the_same_digest_whatever_its_comments_and_other_globals():
    assert digest_of() is not None
    assert digest_of(f"# A comment.\nUNUSED = []\nseat = 1\n{BOT}") == digest_of()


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


IMPORTS = "import abc, collections, dataclasses, enum, functools, numba, re, threading, types, typing, numpy as np\n"
# Each gives LIMIT a value that has a 25 somewhere in it.
HOLDERS = [
    "LIMIT = [{'knock': collections.deque([25])}]",
    "LIMIT = np.array([25], object)",
    "LIMIT = {'a', 'b', 'c', 'd', ('e', 25)}",
    "LIMIT = np.random.default_rng(25)",
    "LIMIT = re.compile('25')",
    "LIMIT = {'knock': 25}.get",
    "LIMIT = types.SimpleNamespace(rule=lambda: 25); LIMIT.itself = LIMIT",
    "LIMIT = lambda: LIMIT.knock; LIMIT.knock = 25",
    "LIMIT = functools.partial(max, 25)",
    "LIMIT = functools.cache(lambda: 25)",
    "LIMIT = functools.partialmethod(max, 25).__get__(None, int)",
    "LIMIT = enum.IntEnum('Limit', {'LOW': 25})",
    "LIMIT = dataclasses.make_dataclass('Limit', [('knock', int, 25)])()",
    "class LIMIT: knock = 25",
    "class LIMIT: __call__ = functools.partialmethod(max, 25)",
    "class LIMIT: __call__ = classmethod(lambda kind: 25)",
    "class LIMIT(abc.ABC, typing.Generic[typing.TypeVar('T')]): knock = property(lambda self: 25)",
    "class LIMIT: knock = functools.cached_property(lambda self: 25)",
    "class Slots: __slots__ = ['knock']\nLIMIT = Slots(); LIMIT.knock = 25",
    "class Light:\n def __getstate__(self): return None\nLIMIT = Light(); LIMIT.knock = 25",
    "class Table(dict):\n def __getstate__(self): return None\nLIMIT = Table(knock=25)",
    "class Table(collections.defaultdict): pass\nLIMIT = Table(int); LIMIT.knock = 25",
    "LIMIT = lambda: globals()['KNOCK_' + 'AT']\nKNOCK_AT = 25",
    "LIMIT = lambda: eval('KNOCK_AT')\nKNOCK_AT = 25",
    "LIMIT = [25, threading.Lock(), typing.TypeVar('T')]\nwith open('log', 'w') as file: LIMIT.append(file)",
    "LIMIT = numba.njit(lambda: 25)",
    "LIMIT = numba.vectorize(lambda number: 25)",
    "@numba.experimental.jitclass([('knock', numba.int64)])\nclass LIMIT:\n def __init__(self): self.knock = 25",
]


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_change_shows_in_whatever_holds_it(holder):
    first, again, changed = (
        digest_of(IMPORTS + BOT.replace("LIMIT = 25", each)) for each in (holder, holder, holder.replace("25", "26"))
    )
    assert first is not None
    assert first == again != changed


@pytest.mark.parametrize(
    ("use", "place", "value"),
    [
        ("np.pi", "numpy.pi", 3),
        ("math.floor(1)", "math.floor", math.ceil),
        ("math.floor(1)", "math.floor", lambda number: 0),
        ("helper.math.e", "math.e", 3),
        ("cardsim.games.trettien.view.SWAP_ALL", "cardsim.games.trettien.view.SWAP_ALL", 0),
        ("hypothesis.LIMITS['knock']", "hypothesis.LIMITS", {"knock": 28}),
    ],
)
def test_what_a_script_sets_in_a_library_counts_if_the_bot_names_it(use, place, value, monkeypatch):
    bot = f"import cardsim, hypothesis, math, numpy as np\ndef decide(view): return {use}"
    before = digest_of(bot, helper="import math")
    monkeypatch.setattr(place, value, raising=False)
    assert digest_of(bot, helper="import math") not in (before, None)


def test_the_state_of_the_process_is_no_part_of_a_bot(monkeypatch):
    uses = "os.environ, sys.argv, sys.modules, random.random(), choice, np.random.random(), scipy.stats.norm"
    bot = (
        f"import os, random, sys, scipy.stats, numpy as np\nfrom random import choice\ndef decide(view): return {uses}"
    )
    before = digest_of(bot)
    monkeypatch.setenv("ANY_VARIABLE", "1")
    monkeypatch.setattr(sys, "argv", [])
    random.random()
    np.random.random()
    assert digest_of(bot) == before is not None


def test_what_a_script_sets_in_a_module_counts_if_the_bot_imports_it_late(monkeypatch):
    def decide(view):
        import helper

        return helper.FLOOR

    Path("helper.py").write_text(HELPER)
    monkeypatch.syspath_prepend(Path.cwd())
    helper = import_module("helper")
    try:
        before = Bot(decide).fingerprint
        assert Bot(decide).fingerprint == before
        helper.FLOOR = 21
        assert Bot(decide).fingerprint != before
    finally:
        del sys.modules["helper"]


def test_machine_code_in_a_users_package_counts(monkeypatch):
    # A module of Python's own that is written in C stands for one that the user has built.
    monkeypatch.setattr(math, "__file__", str(Path("tools/fast.so").absolute()), raising=False)
    Path("tools").mkdir()
    digests = set()
    for build in (b"first", b"first", b"second"):
        Path("tools/fast.so").write_bytes(build)
        digests.add(digest_of("from math import floor\ndef decide(view): return floor(1)"))
    assert len(digests) == 2


def test_every_process_finds_the_same_digest():
    """The two order their sets differently, and the second reads the bytecode that the first has left."""
    Path("helper.py").write_text(HELPER)
    holders = "".join(f"{holder}\nALL.append(LIMIT)\n" for holder in HOLDERS)
    Path("bot.py").write_text(f"{IMPORTS}{BOT}\nALL = []\n{holders}\nLIMIT = ALL\n")
    script = "import bot; from cardsim.bots.bot import Bot; print(Bot(bot.decide).fingerprint)"
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_a_bot_that_has_been_pickled_or_has_played_is_still_the_same(without_charts, caplog):
    doubled = numba.vectorize(lambda number: 2 * number)

    class Doubling:
        def __call__(self, view):
            return view.best_swap + doubled(0)

    bot = Doubling()
    for games in (4, 8):
        cardsim.simulate("trettien", bot, rules="lives=1", games=games, out="out")
        bot.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
    assert "Going on from the 4 games" in caplog.text


def test_a_bot_that_cannot_be_read_plays_and_is_never_resumed(without_charts, caplog):
    Path("bot.py").write_text(
        "ENDLESS = (0 for _ in iter(int, 1))\n\n"
        "def decide(view, mode='python'):\n"
        "    return view.best_swap + next(ENDLESS)\n"
    )
    cardsim.simulate("trettien", "bot.py:decide", games=4)
    assert "cannot be resumed" not in caplog.text
    assert cardsim.simulate("trettien", "bot.py:decide", games=4, out="out").finished
    assert caplog.text.count("cannot be resumed or extended. The bot holds an object of the class generator") == 1
    before = Path("out/statistics.json").read_bytes()
    with pytest.raises(cardsim.InputError, match="were changed"):
        cardsim.simulate("trettien", "bot.py:decide", games=8, out="out")
    assert Path("out/statistics.json").read_bytes() == before


def test_two_bots_that_cannot_be_read_are_not_taken_to_play_alike():
    def bot_that_plays(moves):
        def decide(view, mode="python"):
            return next(moves) or view.best_swap

        return decide

    bots = [bot_that_plays(move for _ in iter(int, 1)) for move in ("pass", "")]
    [job] = cardsim.simulate("trettien", bots, players=2, rules="lives=1", games=2)._run.jobs
    assert not job.plan.cells[0].all_play_alike
