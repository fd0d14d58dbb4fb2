import inspect
import json
from functools import partial
from pathlib import Path

import pytest
from support import GAMES, cli, timeless

import cardsim
from cardsim.games.trettien import starter
from cardsim.games.trettien.view import KNOCK, PASS, pips, rank, suit, swap

HEAD = "from cardsim.games.trettien.view import *\n\n"
USUAL = HEAD + inspect.getsource(starter.decide).replace("def decide", "def usual")


def counts(game, policy, **options):
    run = cardsim.simulate(game, policy, field="random", **{"games": 200} | options).as_json()
    return run["counts"], run["seat_win_share"]


def curious(view, nerve=24, careful=True):
    """Reads every part of the view, so that any difference between compiled and plain shows in its play."""
    if view.must_choose:
        return starter.KEEP
    view.memory[0] += view.random() + view.outs(29) + view.turn + view.round + view.seat + view.passes + view.lives
    for opponent in range(1, view.players):
        a, b, c = view.known(opponent)
        view.memory[1] += (
            view.value_of(a, b, c) + view.lives_of(opponent) + view.last_move(opponent) + view.left_behind(opponent)[2]
        )
    for card in view.hand:
        view.memory[2] += rank(card) + suit(card) + pips(card) + view.is_set_aside(card + 1) + view.is_unseen(card - 1)
    whim = int(view.memory[0] + view.memory[1] + view.memory[2] + view.knocker + view.circuit) % 5
    if view.can_knock and view.value >= nerve - whim:
        return KNOCK
    if careful and view.can_pass and whim == 0:
        return PASS
    return swap(view.hand[whim % 3], view.middle[0]) if whim == 1 else view.best_swap


def test_a_threshold_bot_plays_the_builtins_games(caplog):
    assert counts("trettien", starter.decide, games=5000, preset="schwimmen") == counts(
        "trettien", "threshold", games=5000, preset="schwimmen"
    )
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize("game", GAMES)
def test_plain_python_gives_the_same_results_and_says_so(game, caplog):
    from cardsim.games.hopp_i_havet.starter import decide

    bot = curious if game == "trettien" else decide
    compiled = counts(game, bot)
    assert "plain Python" not in caplog.text
    assert counts(game, partial(bot)) == compiled
    assert "cannot be compiled" in caplog.text and "times slower" in caplog.text


def test_memory_is_a_seats_own_and_lasts_one_game():
    class Checker:
        def __call__(self, view):
            assert view.memory[0] in (0, view.seat) and view.memory[1] <= view.round
            assert view.memory[0] == 0 or view.round > 1 or view.circuit > 1
            view.memory[0], view.memory[1] = view.seat, view.round
            return starter.decide(view)

    assert counts("trettien", Checker(), games=600) == counts("trettien", "threshold", games=600)


def test_a_file_with_helpers_and_parameters_can_be_swept_and_tuned(caplog):
    Path("helper.py").write_text("def cautious(knock):\n    return knock + 1\n")
    Path("bot.py").write_text(
        USUAL + "from helper import cautious\ndef decide(view, knock=20):\n    return usual(view, cautious(knock))\n"
    )
    table = {"players": 2, "games": 3000}
    mine = cardsim.sweep("trettien", "bot.py:decide", vary="knock=20,27", **table).table
    assert list(mine.policy) == ["bot.py:decide:knock=20", "bot.py:decide:knock=27"]
    assert list(mine.win_share) == list(cardsim.sweep("trettien", vary="knock=21,28", **table).table.win_share)
    assert cardsim.tune("trettien", "bot.py:decide", **table).as_json()["settings"]["knock"] > 20
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize("edited", ["bot.py", "helper.py"])
def test_an_edited_bot_is_played_as_edited_and_never_merged(edited, monkeypatch):
    monkeypatch.setattr("cardsim.api.running._write_report", lambda *_: None)
    Path("helper.py").write_text("def extra():\n    return 1\n")
    Path("bot.py").write_text(
        USUAL + "import helper\ndef decide(view):\n    return usual(view, 19 + helper.extra() + 1)\n"
    )
    first = timeless(cardsim.simulate("trettien", "bot.py:decide", games=50, out="out"))
    assert timeless(cardsim.simulate("trettien", "bot.py:decide", games=50, out="out")) == first
    Path(edited).write_text(Path(edited).read_text().replace(" 1\n", " 7\n").replace("+ 1)", "+ 7)"))
    with pytest.raises(cardsim.InputError, match="were changed"):
        cardsim.simulate("trettien", "bot.py:decide", games=100, out="out")
    assert counts("trettien", "bot.py:decide") == counts("trettien", "threshold:knock=27")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return KNOCK", "illegal move. Seat . cannot play knock"),
        ("return swap(view.middle[0], view.hand[0])", "does not hold"),
        ("return PASS + 1", "no move of this game"),
        ("return PASS + 65536", "returned 69632"),
        ("return PASS if view.round < 3 else -1", "returned -1"),
        ("return PASS + 0.0", "returned 4096.0"),
        ("return 'pass'", "returned 'pass'"),
        ("return PASS if view.round < 3 else None", "returned None"),
        ("return PASS + 0 // (3 - view.round)", "ZeroDivisionError on line 4 of bot.py"),
        ("return PASS + int(view.memory[64])", "IndexError"),
        ("return PASS + view.known(view.players)[0]", "no such opponent"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_fault_stops_the_run_with_a_record_that_replays(body, message):
    Path("bot.py").write_text(f"{HEAD}def decide(view):\n    {body}\n")
    with pytest.raises(cardsim.BotError, match=f"(?s)bot.py:decide.*{message}.*The middle is") as caught:
        cardsim.simulate("trettien", "bot.py:decide", field="threshold", games=400)
    record = caught.value.record
    assert json.loads(str(caught.value).splitlines()[-1]) == record
    assert record["seats"][cardsim.replay(record)["to_move"] - 1] == "bot.py:decide"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def decide(view:\n", "SyntaxError"),
        ("1 / 0\n", "line 1: ZeroDivisionError"),
        ("def decid(view): pass\n", "Did you mean 'decid'"),
        ("def decide(view, knock): pass\n", "needs a default"),
    ],
)
def test_a_bot_that_cannot_be_loaded(source, message):
    Path("bot.py").write_text(source)
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.simulate("trettien", "bot.py:decide")


def test_the_starter_works_is_not_overwritten_and_its_prints_stay_out_of_json():
    assert cli("new-policy", "trettien").returncode == 0
    Path("my_bot.py").write_text(Path("my_bot.py").read_text() + "print('loaded')\n")
    assert cli("new-policy", "trettien").returncode == 2
    done = cli("simulate", "trettien", "--policy", "my_bot.py:decide", "--games", 10, "--json")
    assert json.loads(done.stdout)["games"] == 10 and "loaded" in done.stderr
