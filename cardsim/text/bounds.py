"""Reads a lower and an upper bound, as in `10..20`. Either may be left out."""

import math
from typing import NamedTuple

from cardsim.errors import InputError, quoted
from cardsim.text.decimal_commas import decimal_hint
from cardsim.text.parsing import as_number


class Bounds(NamedTuple):
    low: float  # -inf where there is none
    high: float  # inf where there is none

    @property
    def spelling(self) -> str:
        """As users type them."""
        return "..".join("" if math.isinf(bound) else str(bound) for bound in self)

    @property
    def in_words(self) -> str:
        if math.isinf(self.low):
            return f"at most {self.high}"
        return f"at least {self.low}" if math.isinf(self.high) else f"from {self.low} to {self.high}"


def read_bounds(given: object, what: str) -> Bounds:
    """Reads `10..20`, `..20`, `10..`, or a pair in which None stands for no bound. `what` names them in the error."""
    ends = list(given) if isinstance(given, list | tuple) else str(given).split("..")
    if len(ends) == 2 and "..." not in str(given):
        low = _read_bound(ends[0], -math.inf)
        high = _read_bound(ends[1], math.inf)
        if low is not None and high is not None and low <= high and (low, high) != (-math.inf, math.inf):
            return Bounds(low, high)
    raise InputError(
        f"The limit on {what} cannot be {quoted(given)}. Write it upwards like 10..20, "
        f"or like ..20 for at most, or like 10.. for at least.{decimal_hint(given)}"
    )


def _read_bound(given: object, if_left_out: float) -> float | None:
    is_left_out = given is None or given == if_left_out or not str(given).strip()
    return if_left_out if is_left_out else as_number(given)
