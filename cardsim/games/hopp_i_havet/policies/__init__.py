"""Hopp i havet's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.hopp_i_havet.policies.simple import GREEDY, JUST_DRAWN, MEMORY, MOST_DRAWN, RANDOM
from cardsim.games.hopp_i_havet.policies.trained import EXPERT, MASTER

BUILTINS = (RANDOM, MEMORY, GREEDY, MOST_DRAWN, JUST_DRAWN, EXPERT, MASTER)
