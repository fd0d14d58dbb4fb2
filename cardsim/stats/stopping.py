"""Decides how many blocks to play.

A run that stops by precision looks only at how wide its intervals are, never at where they lie. So stopping
cannot favour a lucky difference, as stopping at the first significant look would.
"""

import math

from cardsim.stats.estimate import Estimate

FIRST_LOOK = 500  # blocks

_MARGIN = 1.01  # so that one more look is most often enough
_MOST_GROWTH = 10  # early widths overstate the need
_POWER_Z = 0.8416  # four chances in five


def next_look(blocks: int, half_width: float, precision: float, cap: int) -> int | None:
    """Returns the number of blocks at which to look again, or None when it is time to stop."""
    if half_width <= precision or blocks >= cap:
        return None
    needed = math.ceil(_MARGIN * blocks * (half_width / precision) ** 2)
    return min(needed, _MOST_GROWTH * blocks, cap)


def games_to_settle(games: int, difference: Estimate, z: float) -> int | None:
    """Returns about how many games would give a verdict four times in five, if the difference is as measured."""
    if difference.value == 0:
        return None
    needed = games * (difference.half_width * (1 + _POWER_Z / z) / difference.value) ** 2
    return _round_up_to_two_digits(needed)


def _round_up_to_two_digits(number: float) -> int:
    unit: int = 10 ** max(math.floor(math.log10(number)) - 1, 0)
    return math.ceil(number / unit) * unit
