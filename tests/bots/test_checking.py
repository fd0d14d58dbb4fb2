"""Before a run, a bot is checked: it must play as its Python does, and be repeatable or be known not to be."""

import json
import random
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import support
from support import cli_in_process

import cardsim
from cardsim.api.running import new_setup
from cardsim.bots import checking
from cardsim.bots.checking import TrialSize, muted_stdout
from cardsim.games.trettien.view import KNOCK, PASS
from cardsim.studies.simulate import table_job

POSITION = {"hand": "AH KH 7C", "middle": "8H 9S QD", "players": 2, "samples": 32}

# These tests only compare how bots play, and any difference shows in a few games.
bot_outcome = partial(support.bot_outcome, games=24)


def knock_at(view, needed):
    if view.can_knock and view.value >= needed:
        return KNOCK
    return view.best_swap if view.best_value > view.value else PASS


@pytest.fixture
def without_trials(monkeypatch):
    """Stands for a position so rare that no trial game has it."""
    monkeypatch.setattr(checking, "_check", lambda *arguments: None)


# Compiled code against Python


def negative_power(view):
    return knock_at(view, 20 + 40 * 2**-view.circuit)


def overflows(view):
    return knock_at(view, 21 + (view.circuit + 2) ** 50 % 7)


def inverts_a_flag(view):
    return knock_at(view, 28 if ~view.can_knock else 21)


def differs_late_in_a_game(view):
    return knock_at(view, 25 + 8 * 2 ** -(view.round > 9))


@pytest.mark.parametrize(
    "bot",
    [negative_power, overflows, inverts_a_flag, pytest.param(differs_late_in_a_game, marks=pytest.mark.full_trials)],
)
def test_a_bot_that_plays_differently_when_compiled_runs_as_python(bot, caplog):
    played = bot_outcome(bot)
    assert "its compiled code plays differently" in caplog.text
    assert "The middle is" in caplog.text
    assert played == bot_outcome(partial(bot))


def test_each_value_of_a_parameter_is_checked(caplog):
    def bot(view, power=1):
        return knock_at(view, 20 + 10 * 2**power)

    shares = [cardsim.sweep("trettien", each, vary="power=0,-1", players=2, games=40) for each in (bot, partial(bot))]
    assert list(shares[0].table.win_share) == list(shares[1].table.win_share)
    assert "plays differently" in caplog.text


def test_single_games_and_advice_are_checked_too():
    compiled, plain = negative_power, partial(negative_power)
    assert list(cardsim.trace("trettien", compiled, games=2)) == list(cardsim.trace("trettien", plain, games=2))
    advice = [cardsim.advise("trettien", field=each, **POSITION) for each in (compiled, plain)]
    assert advice[0].equals(advice[1])


def test_time_spent_outside_the_bot_does_not_shorten_its_trial(monkeypatch, caplog):
    """The first games wait for the engine to be compiled."""
    from cardsim.games.trettien.engine.driver import ENGINE

    def slow_play_games(*arguments, play_games=ENGINE.play_games):
        time.sleep(0.2)
        return play_games(*arguments)

    monkeypatch.setattr(ENGINE, "play_games", slow_play_games)
    monkeypatch.setattr(checking, "FIRST_COMPILED_TRIAL", TrialSize(batches=(8,), seconds=0.1))
    bot_outcome(negative_power, games=4)
    assert "plays differently" in caplog.text


def test_a_slow_bots_trial_is_cut_short(monkeypatch):
    calls = []

    def slow(view):
        calls.append(view.turn)
        time.sleep(0.02)
        return knock_at(view, 25)

    monkeypatch.setattr(checking, "_FIRST_PYTHON_TRIAL", TrialSize(batches=(1, 500), seconds=0.005))
    table_job(new_setup("simulate", "trettien", {"policies": slow})).check_bots()
    assert 4 <= len(calls) <= 8


def test_one_slow_move_does_not_use_up_the_trial(monkeypatch):
    loaded = []

    def loads_a_model(view):
        if not loaded:
            loaded.append(time.sleep(0.6))
        return knock_at(view, 25 if view.round < 3 else 20 + 10 * random.random())

    monkeypatch.setattr(checking, "_FIRST_PYTHON_TRIAL", TrialSize(batches=(1, 7), seconds=0.05))
    assert cardsim.simulate("trettien", loads_a_model, games=1).as_json()["repeatable"] is False


def test_a_trial_mutes_only_its_own_thread(capsys):
    with muted_stdout():
        print("from the bot")
        other = threading.Thread(target=print, args=["from the program"])
        other.start()
        other.join()
    print("afterwards")
    assert capsys.readouterr().out == "from the program\nafterwards\n"


def test_an_error_that_only_python_raises_stops_the_run():
    def unset_variable(view):
        if view.circuit > 2:
            needed = 25
        return knock_at(view, needed)

    with pytest.raises(cardsim.BotError, match="UnboundLocalError on line"):
        bot_outcome(unset_variable)


def factorial(number):
    return 1 if number <= 1 else number * factorial(number - 1)


def test_a_recursive_bot_plays_as_written(caplog):
    assert bot_outcome(lambda view: knock_at(view, 25 + 0 * factorial(view.players))) == bot_outcome(
        lambda view: knock_at(view, 25)
    )
    assert "factorial is recursive" in caplog.text


def raises_only_compiled(view):
    # Compiled, the power is 0.
    return knock_at(view, 25 + 0 // 2 ** -(view.circuit > 1))


def test_a_bot_that_raises_only_when_compiled_runs_as_python(caplog):
    assert bot_outcome(raises_only_compiled) == bot_outcome(partial(raises_only_compiled))
    assert "its compiled code failed" in caplog.text


@pytest.mark.parametrize(
    "use",
    [
        pytest.param(bot_outcome, id="study"),
        pytest.param(lambda bot: list(cardsim.trace("trettien", bot)), id="trace"),
        pytest.param(lambda bot: cardsim.advise("trettien", field=bot, **POSITION).to_csv(), id="advice"),
    ],
)
def test_so_does_one_that_raises_only_after_its_check(use, without_trials, caplog):
    assert use(raises_only_compiled) == use(partial(raises_only_compiled))
    assert "its compiled code failed" in caplog.text


@pytest.mark.parametrize(
    "use",
    [
        pytest.param(lambda bot: cardsim.simulate("trettien", bot), id="study"),
        pytest.param(lambda bot: cardsim.advise("trettien", field=bot, **POSITION), id="advice"),
        pytest.param(lambda bot: cardsim.train("trettien", "out.npz", against=[bot], episodes=10), id="training"),
    ],
)
def test_an_error_in_compiled_code_names_its_line(use, without_trials, caplog):
    Path("bot.py").write_text("def decide(view):\n    return view.best_swap + 0 // (2 - view.circuit)\n")
    with pytest.raises(cardsim.BotError, match=r"ZeroDivisionError on line 2 of bot\.py"):
        use("bot.py:decide")
    assert "plain Python" not in caplog.text


# Repeatability


def own_numpy_dice(view):
    return knock_at(view, 20 + 10 * np.random.random())


def own_dice_under_another_name(view, roll=random.random):
    return knock_at(view, 20 + 10 * roll())


class CountsAcrossGames:
    moves = 0

    def __call__(self, view):
        self.moves += 1
        return knock_at(view, 25 if self.moves <= 40 else 0)


class StartsAfreshWithEachGame:
    """Playing the same games twice in the same order would not show that its count is shared between games."""

    turns = 0

    def __call__(self, view):
        is_first_turn = view.round == 1 and view.circuit == 1
        self.turns = 0 if is_first_turn else self.turns + 1
        return knock_at(view, 20 + self.turns % 10)


@pytest.mark.full_trials
@pytest.mark.parametrize(
    "bot", [own_numpy_dice, own_dice_under_another_name, CountsAcrossGames(), StartsAfreshWithEachGame()]
)
def test_an_unrepeatable_bot_is_found_by_playing(bot):
    run = cardsim.simulate("trettien", bot, field="threshold", games=8).as_json()
    assert run["repeatable"] is False
    assert "not repeatable" in run["headline"]


def test_a_bot_that_seeds_its_own_dice_from_the_view_is_repeatable(caplog):
    def seeded(view):
        return knock_at(view, 20 + 10 * random.Random(view.random()).random())

    assert cardsim.simulate("trettien", seeded, field="threshold", games=8).as_json()["repeatable"] is True
    assert "repeatable" not in caplog.text


def test_only_the_unrepeatable_bot_is_named():
    bots = [own_dice_under_another_name, partial(negative_power)]
    headline = cardsim.league("trettien", bots, players=2, games=8).headline
    assert "since the bot own_dice_under_another_name made" in headline


def test_the_warning_is_stored_and_stays_in_the_output_and_the_report(without_charts, caplog):
    Path("bot.py").write_text(
        "import random\n\ndef decide(view):\n    return view.best_swap if random.random() < 0.5 else 4096\n"
    )
    command = [
        "simulate",
        "trettien",
        "--policy",
        "bot.py:decide",
        "--field",
        "threshold",
        "--rule",
        "lives=1",
        "--games",
        8,
        "--out",
        "out",
    ]
    # The second run finds all its games stored.
    for words in (command, command, ["report", "out"]):
        assert "not repeatable" in " ".join(cli_in_process(*words).stdout.split())
        assert json.loads(cli_in_process(*words, "--json").stdout)["repeatable"] is False
        for page in ("index.html", "README.md"):
            assert "not repeatable" in Path("out", page).read_text()
            assert "Reproduce" not in Path("out", page).read_text()


def test_advice_and_training_warn_too(caplog):
    advice = cardsim.advise("trettien", field=own_dice_under_another_name, **POSITION)
    assert "not repeatable" in advice.attrs["assumptions"][-1]
    cardsim.train("trettien", "weights.npz", against=[f"{__file__}:own_numpy_dice"], episodes=10)
    assert "This result is not repeatable" in caplog.text


def test_a_trace_shows_a_bot_no_other_games(capsys):
    turns = []

    def prints(view):
        print(view.turn)
        return knock_at(view, 25)

    def collects(view):
        turns.append(view.turn)
        return knock_at(view, 25)

    [record] = cardsim.trace("trettien", prints)
    assert list(cardsim.trace("trettien", collects))
    assert len(turns) == sum(len(each["moves"]) for each in record["rounds"])
    assert capsys.readouterr().out.split() == list(map(str, turns))


def test_a_plain_python_bot_stays_on_one_thread():
    threads = set()

    def notes_its_thread(view):
        threads.add(threading.get_ident())
        return knock_at(view, 25)

    cardsim.compare("trettien", [notes_its_thread, "early"], rules="lives=1", games=600, threads=4)
    assert len(threads) == 1
