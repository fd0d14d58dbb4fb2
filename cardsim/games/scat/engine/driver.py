"""Puts Scat's engine together."""

from cardsim.games.scat import GAME
from cardsim.games.scat.engine import rounds, turns
from cardsim.games.scat.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.thirty_one.engine.driver import Engine

ENGINE: Engine[Hidden, Seen] = Engine(GAME.name, empty_lanes, rounds, turns)
