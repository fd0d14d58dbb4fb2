"""A bot that is installed as a package is a bot like any other."""

import importlib
import sys
from functools import partial
from pathlib import Path

import pytest
from support import bot_outcome

import cardsim

BOT = """\
from cardsim.games.trettien.view import KNOCK, PASS
from notebot import limits

def knock_at(view, needed):
    if view.can_knock and view.value >= needed:
        return KNOCK
    return view.best_swap if view.best_value > view.value else PASS

def decide(view):
    view.memory[0] += 1
    return knock_at(view, limits.early() if view.memory[0] <= 10 else 23)

def make_bot(needed):
    return lambda view: knock_at(view, needed)

def broken(view):
    return view.hand[7 * view.circuit]
"""
LIMITS = "def early():\n    return 28\n"
SITE = Path("site-packages")


def forget_the_package():
    for name in [name for name in sys.modules if name.startswith("notebot")]:
        del sys.modules[name]


def imported_afresh():
    forget_the_package()
    return importlib.import_module("notebot.play")


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    (SITE / "notebot").mkdir(parents=True)
    for name, source in {"__init__": "", "play": BOT, "limits": LIMITS}.items():
        (SITE / "notebot" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(SITE.resolve())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    forget_the_package()


def edit_a_helper():
    (SITE / "notebot" / "limits.py").write_text(LIMITS.replace("28", "21"))


def test_it_is_compiled_and_plays_as_it_does_beside_the_script(caplog):
    Path("beside.py").write_text(BOT.replace("from notebot import", "import"))
    Path("limits.py").write_text(LIMITS)
    assert bot_outcome(imported_afresh().decide, games=5000) == bot_outcome("beside.py:decide", games=5000)
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(None, id="as an object"),
        "from notebot.play import decide\n",
        "from notebot import play\n\ndef decide(view):\n    return play.decide(view)\n",
        "def decide(view):\n    from notebot import play\n    return play.decide(view)\n",
    ],
)
def test_an_edit_stops_a_resume(source, without_charts, caplog):
    def run(games):
        package = imported_afresh()
        cardsim.simulate("trettien", "bot.py:decide" if source else package.decide, games=games, out="out")

    Path("bot.py").write_text(source or "")
    run(4)
    run(8)
    assert "Going on from the 4 games" in caplog.text
    edit_a_helper()
    with pytest.raises(cardsim.InputError, match="were changed"):
        run(12)


def test_games_of_code_that_changed_after_its_import_are_not_taken_for_the_new_codes(without_charts, caplog):
    Path("bot.py").write_text("from notebot import play\n\ndef decide(view):\n    return play.decide(view)\n")
    cardsim.simulate("trettien", "bot.py:decide", games=4)
    edit_a_helper()
    cardsim.simulate("trettien", "bot.py:decide", games=4, out="out")
    assert "notebot has changed since it was imported" in caplog.text

    forget_the_package()
    with pytest.raises(cardsim.InputError, match="were changed"):
        cardsim.simulate("trettien", "bot.py:decide", games=8, out="out")


def test_two_bots_of_one_name_are_not_taken_to_play_alike():
    make_bot = imported_afresh().make_bot
    bots = [partial(make_bot(knock)) for knock in (0, 27)]  # which saves compiling them
    run = cardsim.simulate("trettien", bots, games=60).as_json()
    assert run["entrants"][0]["high"] < 0.4


def test_an_error_names_its_line():
    with pytest.raises(cardsim.BotError, match=r"IndexError on line 17 of .*play\.py"):
        bot_outcome(imported_afresh().broken)
