"""The built-in policies."""

from cardsim.games.trettien.chart import CHART
from cardsim.games.trettien.expert import EXPERT
from cardsim.games.trettien.reference import RANDOM, THRESHOLD
from cardsim.games.trettien.thumb import THUMB

BUILTINS = (THRESHOLD, RANDOM, CHART, THUMB, EXPERT)
