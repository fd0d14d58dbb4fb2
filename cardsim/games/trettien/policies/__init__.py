"""Trettien's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.trettien.policies.chart import CHART
from cardsim.games.trettien.policies.expert import EXPERT
from cardsim.games.trettien.policies.random import RANDOM
from cardsim.games.trettien.policies.threshold import THRESHOLD
from cardsim.games.trettien.policies.thumb import THUMB

BUILTINS = (THRESHOLD, RANDOM, CHART, THUMB, EXPERT)
