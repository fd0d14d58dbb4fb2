"""Scat's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.scat.policies.chart import CHART
from cardsim.games.scat.policies.expert import EXPERT
from cardsim.games.scat.policies.habits import HABITS
from cardsim.games.scat.policies.random import RANDOM
from cardsim.games.scat.policies.threshold import THRESHOLD

BUILTINS = (THRESHOLD, RANDOM, CHART, HABITS, EXPERT)
