"""Finds the games. This is the only place outside `cardsim/games` that names them."""

from importlib import import_module

from cardsim.core.game import Game
from cardsim.errors import InputError, unknown_name
from cardsim.text.parsing import fold

GAME_PACKAGES = (
    "cardsim.games.trettien",
    "cardsim.games.hopp_i_havet",
)


def all_games() -> list[Game]:
    return [import_module(package).GAME for package in GAME_PACKAGES]


def find_game(name: object) -> Game:
    """Returns the game of that name, in any spelling."""
    games = all_games()
    for game in games:
        if fold(name) == fold(game.name):
            return game
    for game in games:
        # Not taken as the game itself, since under another name it often has other rules.
        if _run_together(name) in map(_run_together, game.also_known_as):
            raise InputError(f"That game is called {game.name!r} here. `cardsim rules {game.name}` shows its rules.")
    raise unknown_name("game", name, [game.name for game in games])


def _run_together(name: object) -> str:
    return fold(name).replace("_", "")
