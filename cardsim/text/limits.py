"""The limits on the depth and size of all data that comes in. The code behind them can print or copy it freely."""

from collections.abc import Mapping

from cardsim.errors import InputError

MAX_DEPTH = 100
MAX_VALUES = 1_000_000
MAX_DIGITS = 100

_LARGEST_NUMBER = 10**MAX_DIGITS - 1


def as_text(value: object) -> str:
    """Like `str`, for any value that a caller has passed."""
    check_limits(value, "A value")
    return str(value)


def check_limits(value: object, what: str) -> None:
    """Refuses lists, mappings or numbers that are past the limits. `what` starts the error."""
    level = [value]
    values = 0
    for _ in range(MAX_DEPTH + 1):
        below: list[object] = []
        for item in level:
            if isinstance(item, str):
                continue
            if isinstance(item, list | tuple | set):
                below += item
            elif isinstance(item, Mapping):
                below += [*item, *item.values()]
            elif isinstance(item, int) and abs(item) > _LARGEST_NUMBER:
                raise InputError(f"{what} has a number that is past the limit of {MAX_DIGITS} digits.")
            if values + len(below) > MAX_VALUES:
                raise InputError(f"{what} is past the limit of {MAX_VALUES:,} values.")
        if not below:
            return
        values += len(below)
        level = below
    raise InputError(f"{what} is nested past the limit of {MAX_DEPTH} levels.")
