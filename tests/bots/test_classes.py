"""A class is a bot, with a fresh instance for each seat of each game."""

from collections import Counter
from functools import partial
from pathlib import Path

import pytest
import support
from support import GAMES

import cardsim
from cardsim.games.trettien import starter

# These tests only compare how bots play, and any difference shows in a few games.
bot_outcome = partial(support.bot_outcome, games=24)

CLASS_FILE = """\
from cardsim.games.trettien import starter

class Knocker:
    def __init__(self, knock=25):
        self.knock = knock

    def decide(self, view):
        return starter.decide(view, self.knock)
"""


@pytest.mark.parametrize("game", GAMES)
def test_an_instance_plays_one_seat_of_one_game(game):
    instances = []

    class CountsItsMoves:
        def __init__(self):
            self.seats = []
            instances.append(self)

        def decide(self, view):
            self.seats.append(view.seat)
            return view.legal_moves()[int(view.random() * len(view.legal_moves()))]

    table = {"players": 3, "games": 150, "rules": {} if game == "hopp-i-havet" else {"lives": 1}}
    rows = cardsim.decisions(game, CountsItsMoves, **table)
    seats_and_moves = Counter((seat, moves) for (_, seat), moves in rows.groupby(["game", "seat"]).size().items())

    instances_of_the_run = instances[-seats_and_moves.total() :]  # the others played the trial games
    assert all(len(set(each.seats)) == 1 for each in instances)
    assert Counter((each.seats[0], len(each.seats)) for each in instances_of_the_run) == seats_and_moves


def test_a_class_in_a_file_has_the_parameters_of_its_init():
    Path("bot.py").write_text(CLASS_FILE)
    assert bot_outcome("bot.py:Knocker:knock=28") == bot_outcome("threshold:knock=28")


def test_a_partial_sets_a_classs_parameters():
    scope = {}
    exec(CLASS_FILE, scope)
    assert bot_outcome(partial(scope["Knocker"], knock=28)) == bot_outcome("threshold:knock=28")


def test_a_class_may_be_called_in_place_of_having_decide():
    class Called:
        def __call__(self, view):
            return starter.decide(view)

    assert bot_outcome(Called) == bot_outcome("threshold")


def test_a_copy_of_a_match_has_copies_of_its_instances():
    counts = []

    class CountsItsMoves:
        moves = 0

        def decide(self, view):
            self.moves += 1
            self.latest_view = view
            counts.append(self.moves)
            return "pass"

    match = cardsim.Match("trettien")
    match.suggest(CountsItsMoves)
    match.copy().suggest(CountsItsMoves)
    match.suggest(CountsItsMoves)
    assert counts == [1, 2, 2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def decide", "def choose", r"needs a method decide\(self, view\)"),
        ("knock=25", "knock", "knock of the bot Knocker needs a default"),
        ("self.knock = knock", "1 / 0", "ZeroDivisionError on line 5 of bot.py"),
    ],
)
def test_a_faulty_class_gets_a_clear_error(old, new, message):
    Path("bot.py").write_text(CLASS_FILE.replace(old, new))
    with pytest.raises(cardsim.InputError, match=message):
        bot_outcome("bot.py:Knocker")


def test_an_instance_that_cannot_be_called_points_to_its_class():
    scope = {}
    exec(CLASS_FILE, scope)
    with pytest.raises(cardsim.InputError, match="Pass its class"):
        bot_outcome(scope["Knocker"]())

    Path("bot.py").write_text(f"{CLASS_FILE}\nmine = Knocker()\n")
    with pytest.raises(cardsim.InputError, match=r"Name its class, as in bot\.py:Knocker"):
        bot_outcome("bot.py:mine")


def test_an_instance_that_cannot_be_copied_is_named_as_the_cause():
    class HoldsAGenerator:
        def decide(self, view):
            self.moves = (move for move in view.legal_moves())
            return next(self.moves)

    match = cardsim.Match("trettien")
    match.suggest(HoldsAGenerator)
    with pytest.raises(cardsim.InputError, match="instance cannot be copied"):
        match.copy()
