"""Finds the games. This is the only place outside `cardsim/games` that names them."""

from functools import cache
from importlib import import_module

from cardsim.core.game import Game
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.parsing import fold

GAME_PACKAGES = (
    "cardsim.games.trettien",
    "cardsim.games.hopp_i_havet",
    "cardsim.games.scat",
)


@cache
def all_games() -> tuple[Game, ...]:
    return tuple(import_module(package).GAME for package in GAME_PACKAGES)


def find_game(name: object) -> Game:
    """Returns the game of that name, in any spelling."""
    games = all_games()
    for game in games:
        if fold(name) == fold(game.name):
            return game
    # An everyday name is not taken as the game itself, since under that name it often has other rules.
    meant = [game for game in games if _run_together(name) in map(_run_together, game.everyday_names)]
    if len(meant) == 1:
        raise InputError(
            f"That game is called {meant[0].name!r} here. `cardsim rules {meant[0].name}` shows its rules."
        )
    if meant:
        differences = " ".join(f"Write {game.name} for the one with {game.known_by}." for game in meant)
        raise InputError(
            f"{quoted(name)} is the name of more than one game. {differences} `cardsim rules GAME` shows their rules."
        )
    raise unknown_name("game", name, [game.name for game in games])


def _run_together(name: object) -> str:
    return fold(name).replace("_", "")
