"""Trettien's built-in policies, in the order that `cardsim policies` lists them."""

from cardsim.games.trettien.policies.chart import CHART
from cardsim.games.trettien.policies.child import CHILD
from cardsim.games.trettien.policies.collector import COLLECTOR
from cardsim.games.trettien.policies.early import EARLY
from cardsim.games.trettien.policies.expert import EXPERT
from cardsim.games.trettien.policies.habits import HABITS
from cardsim.games.trettien.policies.holdout import HOLDOUT
from cardsim.games.trettien.policies.master import MASTER
from cardsim.games.trettien.policies.random import RANDOM
from cardsim.games.trettien.policies.threshold import THRESHOLD
from cardsim.games.trettien.policies.thumb import THUMB

BUILTINS = (THRESHOLD, RANDOM, EARLY, HOLDOUT, COLLECTOR, CHILD, CHART, HABITS, THUMB, EXPERT, MASTER)
