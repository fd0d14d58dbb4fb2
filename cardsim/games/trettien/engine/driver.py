"""Puts Trettien's engine together."""

from cardsim.games.thirty_one.engine.driver import Engine
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import rounds, turns
from cardsim.games.trettien.engine.state import Hidden, Seen, empty_lanes

ENGINE: Engine[Hidden, Seen] = Engine(GAME.name, empty_lanes, rounds, turns)
