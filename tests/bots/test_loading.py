"""Bots in files: their helpers, their parameters, and what happens when they are edited or broken."""

import inspect
import sys
from functools import partial
from pathlib import Path

import pytest
import support
from support import knock_at, timeless

import cardsim
from cardsim.bots.loading import load_bot
from cardsim.bots.own_code import USERS_CODE
from cardsim.bots.sources import Sources
from cardsim.games.trettien import starter

# These tests only compare how bots play, and any difference shows in a few games.
bot_outcome = partial(support.bot_outcome, games=24)

# The start of a bot's file. It defines `usual(view, knock)`, which plays as the policy `threshold`.
USUAL_SOURCE = inspect.getsource(starter.decide).replace("def decide", "def usual")
BOT_START = f"from cardsim.games.trettien.view import *\n\n{USUAL_SOURCE}"

BOT_WITH_A_PARAMETER = """
from helper import one_more

def decide(view, knock=20):
    return usual(view, one_more(knock))
"""
ONE_MORE_HELPER = """
def one_more(knock):
    return knock + 1
"""

# It knocks at 21. Changing either `1` to a 7 makes that 27.
BOT_TO_EDIT = """
import helper

def decide(view):
    own_extra = 1
    return usual(view, 19 + helper.extra() + own_extra)
"""
HELPER_TO_EDIT = """
def extra():
    return 1
"""


def test_a_file_with_helpers_and_parameters_can_be_swept_and_tuned(caplog):
    Path("helper.py").write_text(ONE_MORE_HELPER)
    Path("bot.py").write_text(BOT_START + BOT_WITH_A_PARAMETER)
    table = {"players": 2, "games": 3000}

    bot_rows = cardsim.sweep("trettien", "bot.py:decide", vary="knock=20,27", **table).table
    builtin_rows = cardsim.sweep("trettien", vary="knock=21,28", **table).table
    assert list(bot_rows.policy) == ["bot.py:decide:knock=20", "bot.py:decide:knock=27"]
    assert list(bot_rows.win_share) == list(builtin_rows.win_share)

    tuned = cardsim.tune("trettien", "bot.py:decide", **table).as_json()
    assert tuned["settings"]["knock"] > 20
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    ("file", "before", "after"), [("bot.py", "own_extra = 1", "own_extra = 7"), ("helper.py", "return 1", "return 7")]
)
def test_an_edited_bot_is_played_as_edited_and_never_merged(file, before, after, without_charts):
    Path("helper.py").write_text(HELPER_TO_EDIT)
    Path("bot.py").write_text(BOT_START + BOT_TO_EDIT)
    first = cardsim.simulate("trettien", "bot.py:decide", games=50, out="out")
    unedited = cardsim.simulate("trettien", "bot.py:decide", games=50, out="out")
    assert timeless(unedited) == timeless(first)

    Path(file).write_text(Path(file).read_text().replace(before, after))
    with pytest.raises(cardsim.InputError, match="were changed"):
        cardsim.simulate("trettien", "bot.py:decide", games=100, out="out")

    edited = cardsim.simulate("trettien", "bot.py:decide", field="random", games=200).as_json()
    builtin = cardsim.simulate("trettien", knock_at(27), field="random", games=200).as_json()
    assert edited["counts"] == builtin["counts"]
    assert edited["seat_win_share"] == builtin["seat_win_share"]


def test_a_bot_whose_default_was_edited_does_not_replace_its_stored_tuning(without_charts):
    """Tuning tries values round the default, so after the edit no policy is spelled as before."""
    source = "from cardsim.games.trettien.view import PASS\n\ndef decide(view, unused=25):\n    return PASS\n"
    arguments = {"players": 2, "rules": {"lives": 1, "max_circuits": 1}, "games": 2, "out": "out"}
    Path("bot.py").write_text(source)
    cardsim.tune("trettien", "bot.py:decide", **arguments)

    Path("bot.py").write_text(source.replace("25", "26"))
    with pytest.raises(cardsim.InputError, match="were changed"):
        cardsim.tune("trettien", "bot.py:decide", **arguments)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def decide(view:\n", "SyntaxError"),
        ("1 / 0\n", "ZeroDivisionError on line 1 of bot.py"),
        ("def decid(view): pass\n", "Did you mean 'decid'"),
        ("def decide(view, knock): pass\n", "needs a default"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_refused_with_the_reason(source, message):
    Path("bot.py").write_text(source)
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.simulate("trettien", "bot.py:decide")


WAYS_TO_CALL_A_HELPER = {
    "import helper": "helper.extra()",
    "import helper as other": "other.extra()",
    "import tools.helper": "tools.helper.extra()",
    "from tools import helper as tool": "tool.extra()",
}


def write_helpers(extra):
    Path("tools").mkdir(exist_ok=True)
    for path in ("helper.py", "tools/helper.py"):
        Path(path).write_text(HELPER_TO_EDIT.replace("1", str(extra)))


def test_a_function_in_a_module_is_compiled_and_never_stale(caplog):
    imports = "\n".join(WAYS_TO_CALL_A_HELPER)
    calls = " + ".join(WAYS_TO_CALL_A_HELPER.values())
    Path("bot.py").write_text(f"{BOT_START}\n{imports}\n\ndef decide(view):\n    return usual(view, 20 + {calls})\n")
    for extra in (1, 2):
        write_helpers(extra)
        assert bot_outcome("bot.py:decide") == bot_outcome(knock_at(20 + 4 * extra))
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(("statement", "call"), WAYS_TO_CALL_A_HELPER.items())
def test_an_edit_to_a_module_is_noticed_however_it_is_imported(statement, call):
    def digest_with(extra):
        write_helpers(extra)
        return Sources(USERS_CODE, load_bot(Path("bot.py"), "decide")._function).digest

    Path("bot.py").write_text(f"{statement}\n\ndef decide(view):\n    return {call}\n")
    assert digest_with(1) == digest_with(1) != digest_with(2)


def write_bot_that_imports_late(folder, statement, extra):
    Path(folder, "tools").mkdir(parents=True, exist_ok=True)
    Path(folder, "numbers_to_add.py").write_text(f"EXTRA = {extra}\n")
    Path(folder, "helper.py").write_text("from numbers_to_add import EXTRA\n")
    Path(folder, "tools", "helper.py").write_text("from .inner import EXTRA\n")
    Path(folder, "tools", "inner.py").write_text("from numbers_to_add import EXTRA\n")
    decide = f"def decide(view):\n    {statement}\n    return usual(view, 20 + helper.EXTRA)\n"
    Path(folder, "bot.py").write_text(f"import importlib\n{BOT_START}\n{decide}")


@pytest.mark.parametrize(
    "statement", ["import helper", "from tools import helper", "helper = importlib.import_module('helper')"]
)
def test_a_sibling_can_be_imported_inside_a_function_and_an_edit_to_it_counts(statement, without_charts):
    write_bot_that_imports_late("bots", statement, extra=1)
    assert bot_outcome("bots/bot.py:decide", out="out") == bot_outcome(knock_at(21))

    write_bot_that_imports_late("bots", statement, extra=7)
    assert bot_outcome("bots/bot.py:decide") == bot_outcome(knock_at(27))
    with pytest.raises(cardsim.InputError, match="were changed"):
        bot_outcome("bots/bot.py:decide", out="out")
    assert not {"helper", "tools", "numbers_to_add"} & set(sys.modules)
    assert not list(Path().rglob("__pycache__"))


def test_two_bots_at_one_table_each_import_their_own_sibling():
    write_bot_that_imports_late("early", "import helper", extra=1)
    write_bot_that_imports_late("late", "import helper", extra=7)
    bots = cardsim.simulate("trettien", ["early/bot.py:decide", "late/bot.py:decide"], games=40)
    builtins = cardsim.simulate("trettien", [knock_at(21), knock_at(27)], games=40)
    assert list(bots.table.win_share) == list(builtins.table.win_share)


def test_an_error_in_a_sibling_names_the_siblings_line():
    Path("helper.py").write_text("\n1 / 0\n")
    for source in ("import helper\n", "def decide(view):\n    import helper\n"):
        Path("bot.py").write_text(source)
        with pytest.raises(cardsim.InputError, match=r"ZeroDivisionError on line 2 of .*helper\.py"):
            cardsim.simulate("trettien", "bot.py:decide")


def test_a_run_is_not_resumed_after_a_change_to_values_that_the_bot_has_elsewhere_too(without_charts):
    def run(ranks, games):
        Path("helper.py").write_text(
            f"def edited(value):\n    return value in {ranks}\n"
            "def low(value):\n    return value in (7, 8)\n"
            "def high(value):\n    return value in (20, 21)\n"
        )
        cardsim.simulate("trettien", "bot.py:decide", games=games, out="out")

    Path("bot.py").write_text("import helper\ndef decide(view, mode='python'):\n    return view.best_swap\n")
    run((7, 8), games=4)
    with pytest.raises(cardsim.InputError, match="before a bot or its weights were changed"):
        run((20, 21), games=8)
