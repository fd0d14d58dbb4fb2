"""How many blocks to play.

A run that stops by precision looks only at how wide its intervals are, never at where they lie. So stopping
cannot favour a lucky difference, as stopping at the first significant look would.
"""

import math

from cardsim.stats.intervals import Estimate

FIRST_LOOK = 500
_POWER_Z = 0.8416  # four chances in five


def next_look(blocks: int, reach: float, precision: float, cap: int) -> int | None:
    """The number of blocks at which to look again, or None when it is time to stop."""
    if reach <= precision or blocks >= cap:
        return None
    # Early widths overstate the need, so the run grows by tenfold at most.
    wanted = math.ceil(1.01 * blocks * (reach / precision) ** 2)
    return min(wanted, 10 * blocks, cap)


def games_to_settle(games: int, difference: Estimate, z: float) -> int | None:
    """About how many games would give a verdict four times in five, were the difference just as measured."""
    if difference.value == 0:
        return None
    needed = games * (difference.reach * (1 + _POWER_Z / z) / difference.value) ** 2
    scale = 10 ** max(math.floor(math.log10(needed)) - 1, 0)
    return math.ceil(needed / scale) * scale
