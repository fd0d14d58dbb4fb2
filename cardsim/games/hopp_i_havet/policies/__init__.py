"""Hopp i havet's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.hopp_i_havet.policies.expert import EXPERT
from cardsim.games.hopp_i_havet.policies.greedy import GREEDY
from cardsim.games.hopp_i_havet.policies.just_drawn import JUST_DRAWN
from cardsim.games.hopp_i_havet.policies.master import MASTER
from cardsim.games.hopp_i_havet.policies.memory import MEMORY
from cardsim.games.hopp_i_havet.policies.most_drawn import MOST_DRAWN
from cardsim.games.hopp_i_havet.policies.random import RANDOM

BUILTINS = (RANDOM, MEMORY, GREEDY, MOST_DRAWN, JUST_DRAWN, EXPERT, MASTER)
