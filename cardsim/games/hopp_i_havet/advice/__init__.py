"""Hopp i havet's part in advice."""

from cardsim.core.belief import Believing, Coaching
from cardsim.core.worlds import Worlds
from cardsim.games.hopp_i_havet.advice import belief, coaching, worlds
from cardsim.games.hopp_i_havet.engine.state import Hidden, Seen
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.view import View

BELIEF: Believing[HoppIHavetMatch, View] = belief
WORLDS: Worlds[HoppIHavetMatch, Hidden, Seen] = worlds
COACHING: Coaching[HoppIHavetMatch] = coaching
