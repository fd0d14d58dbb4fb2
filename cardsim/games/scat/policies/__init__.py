"""Scat's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.scat.policies.simple import CHART, HABITS, RANDOM, THRESHOLD
from cardsim.games.scat.policies.trained import EXPERT

BUILTINS = (THRESHOLD, RANDOM, CHART, HABITS, EXPERT)
