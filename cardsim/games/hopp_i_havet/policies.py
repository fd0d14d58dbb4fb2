"""The built-in policies."""

from cardsim.games.hopp_i_havet.expert import EXPERT
from cardsim.games.hopp_i_havet.reference import SIMPLE

BUILTINS = (*SIMPLE, EXPERT)
