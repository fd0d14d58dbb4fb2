"""The built-in policies."""

from cardsim.games.trettien.policies.chart import CHART
from cardsim.games.trettien.policies.expert import EXPERT
from cardsim.games.trettien.policies.threshold import RANDOM, THRESHOLD
from cardsim.games.trettien.policies.thumb import THUMB

BUILTINS = (THRESHOLD, RANDOM, CHART, THUMB, EXPERT)
