"""Trettien's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.core.coach import Coach
from cardsim.games.trettien import GAME
from cardsim.games.trettien.policies.casual import CHILD, COLLECTOR, EARLY, HOLDOUT, RANDOM
from cardsim.games.trettien.policies.page import PAGE
from cardsim.games.trettien.policies.rules_of_thumb import HABITS, THUMB
from cardsim.games.trettien.policies.thresholds import CHART, THRESHOLD
from cardsim.games.trettien.policies.trained import EXPERT, MASTER, PERSON_POLICY

_CASUAL = (PERSON_POLICY, EARLY, HOLDOUT, COLLECTOR, CHILD)
BUILTINS = (THRESHOLD, RANDOM, *_CASUAL, CHART, PAGE, HABITS, THUMB, EXPERT, MASTER, Coach(GAME))
