"""95% intervals for means of independent blocks. docs/methods.md explains the choices.

`variance` is always that of one block, with the number of blocks as its divisor.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import NormalDist

from cardsim.stats.estimate import Estimate

_UPPER_TAIL = 0.975
Z_95 = NormalDist().inv_cdf(_UPPER_TAIL)
_FEWEST_BLOCKS_FOR_STUDENT = 4

FIRST_LOOK = 500  # blocks, where a run stops by precision
_MARGIN = 1.01  # so that one more look is most often enough
_MOST_GROWTH = 10  # early widths overstate the need
_POWER_Z = 0.8416  # four chances in five


def bounded_mean(
    blocks: int,
    mean: float,
    variance: float,
    step: float,
    span: tuple[float, float] = (0, 1),
    z: float = Z_95,
    deals: int = 0,
) -> Estimate:
    """Returns the mean of values that lie within `span`. `step` is the most that one game can change a value.

    On wins and losses this is Wilson's interval, and on many blocks the normal one. It is never narrower than
    the chance of an extreme deal that has not turned up yet. `deals` counts the deals, where a block has several.
    """

    def margin(room: float) -> float:
        """Returns the interval's length on the side where the span ends `room` away."""
        likely_distance = min(room, max(step, math.sqrt(variance)))
        for_likely_blocks = _wilson_margin(variance, likely_distance, blocks, z)
        for_an_extreme_deal = _wilson_margin(0, room, deals or blocks, z)
        return min(room, max(for_likely_blocks, for_an_extreme_deal))

    lowest, highest = span
    low = max(mean - margin(mean - lowest), lowest)
    high = min(mean + margin(highest - mean), highest)
    return Estimate(mean, low, high, "points" if lowest < 0 else "share")


def _wilson_margin(variance: float, distance: float, blocks: int, z: float) -> float:
    """Returns how far the true mean may lie towards a value `distance` away, which unseen blocks may take.

    This is Wilson's idea for any distribution: the variance is the one that holds at the interval's end.
    The margin is the positive root of m² = k (variance + m · slope − m²), with k = z² / blocks.
    """
    if distance <= 0:
        return 0.0
    k = z * z / blocks
    slope = distance - variance / distance
    return (k * slope + math.sqrt((k * slope) ** 2 + 4 * (1 + k) * k * variance)) / (2 * (1 + k))


def unbounded_mean(blocks: int, mean: float, variance: float) -> Estimate:
    """Returns the mean of counts that have no upper bound, with Student's interval."""
    margin = _student_margin(blocks, variance)
    return Estimate(mean, max(mean - margin, 0), mean + margin, "number")


def mean_points(blocks: int, mean: float, variance: float) -> Estimate:
    """Returns the mean of gains and losses that vary smoothly, with Student's interval."""
    margin = _student_margin(blocks, variance)
    return Estimate(mean, mean - margin, mean + margin, "points")


def _student_margin(blocks: int, variance: float) -> float:
    if blocks < _FEWEST_BLOCKS_FOR_STUDENT:
        return math.inf
    # Imported here, so that only the commands that show such a mean wait for scipy.
    from scipy.special import stdtrit

    degrees_of_freedom = blocks - 1
    t = float(stdtrit(degrees_of_freedom, _UPPER_TAIL))
    return t * math.sqrt(variance / degrees_of_freedom)


def proportion(hits: int, count: int, z: float = Z_95) -> Estimate:
    """Returns the share of hits among independent tries, with Wilson's interval."""
    share = hits / count
    return bounded_mean(count, share, share * (1 - share), step=1, z=z)


def ratio_share(blocks: int, top: int, bottom: int, top_squares: int, bottom_squares: int, products: int) -> Estimate:
    """Returns one sum as a share of another that varies too, by the delta method. All arguments are sums."""
    if bottom == 0:
        return Estimate(math.nan, 0, 1)
    residual_squares = top_squares * bottom**2 - 2 * top * bottom * products + top**2 * bottom_squares
    variance = residual_squares * blocks / bottom**4
    return bounded_mean(blocks, top / bottom, variance, step=min(blocks / bottom, 1))


def independent_difference(a: Estimate, b: Estimate) -> Estimate:
    """Returns `a - b` for estimates from separate games, by Newcombe's square-and-add."""
    return replace(independent_sum([a, -b]), unit="number" if a.unit == "number" else "points")


def independent_sum(gains: Sequence[Estimate]) -> Estimate:
    """Returns the sum of gains that come from separate games, by squaring and adding their margins."""
    value = sum(gain.value for gain in gains)
    margin_below = math.hypot(*(gain.value - gain.low for gain in gains))
    margin_above = math.hypot(*(gain.high - gain.value for gain in gains))
    return Estimate(value, value - margin_below, value + margin_above, "points")


def quantile(histogram: Mapping[int, int], level: float, samples: int) -> Estimate:
    """Returns a quantile, with the exact interval from the order statistics of so many independent samples.

    The histogram may count several values for each sample.
    """
    # Imported here, so that only the commands that show a quantile wait for scipy.
    from scipy.special import betainc

    total = sum(histogram.values())
    values = sorted(histogram)
    running_counts = list(accumulate(histogram[value] for value in values))

    def value_at(rank: float) -> float:
        """Ranks count from 1."""
        return values[bisect_left(running_counts, rank)] if rank <= total else math.inf

    def chance_of_at_most(count: int) -> float:
        """Returns the chance that at most so many samples lie below the true quantile, which is binomial."""
        return float(betainc(samples - count, count + 1, 1 - level))

    per_sample = total // samples
    lowest = bisect_left(range(samples), 1 - _UPPER_TAIL, key=chance_of_at_most)
    highest = bisect_left(range(samples), _UPPER_TAIL, key=chance_of_at_most) + 1
    low = value_at((lowest - 1) * per_sample + 1) if lowest > 0 else 0
    return Estimate(value_at(level * total), low, value_at(highest * per_sample), "number")


# How many blocks to play


def next_look(blocks: int, half_width: float, precision: float, cap: int) -> int | None:
    """Returns the number of blocks at which to look again, or None when it is time to stop.

    It looks only at how wide an interval is, never at where it lies. So stopping cannot favour a lucky difference,
    as stopping at the first significant look would.
    """
    if half_width <= precision or blocks >= cap:
        return None
    needed = math.ceil(_MARGIN * blocks * (half_width / precision) ** 2)
    return min(needed, _MOST_GROWTH * blocks, cap)


def games_to_settle(games: int, difference: Estimate, z: float) -> int | None:
    """Returns about how many games would give a verdict four times in five, if the difference is as measured."""
    if difference.value == 0:
        return None
    needed = games * (difference.half_width * (1 + _POWER_Z / z) / difference.value) ** 2
    second_digit: int = 10 ** max(math.floor(math.log10(needed)) - 1, 0)
    return math.ceil(needed / second_digit) * second_digit


def not_below_zero(cost: Estimate) -> Estimate:
    """Returns a cost in points, with its interval cut off at 0."""
    return Estimate(cost.value, max(cost.low, 0.0), cost.high, "points")
