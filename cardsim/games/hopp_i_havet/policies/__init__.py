"""The built-in policies."""

from cardsim.games.hopp_i_havet.policies.expert import EXPERT
from cardsim.games.hopp_i_havet.policies.memory import SIMPLE

BUILTINS = (*SIMPLE, EXPERT)
