"""Reads numbers, counts, ranges and settings as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from cardsim.errors import InputError, quoted, unknown_name

DEFAULT_SEED = 1
COMMAND_PREFIX = "exec:"
MAX_COUNT = 10**12
MAX_RANGE = 200
MAX_DEPTH = 100
MAX_VALUES = 1_000_000
MAX_DIGITS = 100

_LARGEST_NUMBER = 10**MAX_DIGITS - 1
_LONGEST_NUMBER = 39  # characters
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")
_DOT_FOR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,\s]\d{3})+")
_MULTIPLIERS = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
# A comma starts a new setting only in front of a `key=`, so that a value can be a list.
_COMMA_BEFORE_KEY = re.compile(r",(?=[^,]*=)")
# The digits on both sides of a comma. Those on the right are not used up, so that they can start the next pair.
_DIGITS_ROUND_COMMA = re.compile(r"(\d{1,20}),(?=(\d{1,20}))")


# Names


def fold(name: object) -> str:
    """Returns a name as it is looked up: in lower case, with underscores for hyphens and spaces."""
    return _fold_text(name if isinstance(name, str) else as_text(name))


@lru_cache(maxsize=256)  # a record has the same keys in every round
def _fold_text(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name)
    return re.sub(r"[-\s]+", "_", plain.strip().lower())


def is_command(policy: str) -> bool:
    """Tells whether a policy, as it was typed, names a program."""
    return policy.lstrip().lower().startswith(COMMAND_PREFIX)


# Numbers


def as_number(value: object) -> int | float | None:
    """Returns the finite number that `value` spells, or None."""
    exact = _as_decimal(value)
    return None if exact is None else _int_or_float(exact)


def read_whole(value: object, what: str, low: int, high: int) -> int:
    """Reads a whole number from `low` to `high`. `what` names it in the error."""
    number = as_number(value)
    if not isinstance(number, int) or not low <= number <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def read_seed(value: object) -> int:
    return read_whole(value, "The seed", 0, 2**64 - 1)


def read_count(value: object, what: str, high: int = MAX_COUNT) -> int:
    """Reads a count such as `5000`, `5,000`, `500k` or `1e6`."""
    text = as_text(value).strip().lower()
    if _DOT_FOR_THOUSANDS.fullmatch(text):
        raise InputError(f"{what} {quoted(value)} is ambiguous: write {text.replace('.', '')} if that is meant.")
    if _GROUPED_DIGITS.fullmatch(text):
        text = re.sub(r"[,\s]", "", text)

    multiplier = 1
    if text[-1:] in _MULTIPLIERS:
        multiplier = _MULTIPLIERS[text[-1]]
        text = text[:-1]
    # In 1,500k the comma may well group the thousands.
    hint = decimal_hint(value) if multiplier > 1 and not _GROUPED_DIGITS.fullmatch(text) else ""
    exact = _as_decimal(text)
    count = None if exact is None else _int_or_float(exact * multiplier)
    if not isinstance(count, int) or not 1 <= count <= high:
        raise InputError(
            f"{what} must be a whole number from 1 to {high:,}, such as 5000, 500k or 1e6, not {quoted(value)}.{hint}"
        )
    return count


def _as_decimal(value: object) -> Decimal | None:
    text = as_text(value).strip().lower().replace("_", "").replace("−", "-")
    text = re.sub(r"\s*½$", ".5", text)
    is_number = len(text) <= _LONGEST_NUMBER and _NUMBER.fullmatch(text)
    return Decimal(text) if is_number else None


def _int_or_float(exact: Decimal) -> int | float:
    return int(exact) if exact == exact.to_integral_value() else float(exact)


# Ranges and bounds


def read_range(value: object, what: str) -> list[object]:
    """Returns the values of `20..30`, `0..1:0.25`, `21,24,30.5` or a list, in order."""
    parts = as_text(value).split(",") if isinstance(value, str) or not isinstance(value, Iterable) else value
    values: list[object] = []
    for part in parts:
        if not isinstance(part, str):
            values.append(part)
        elif ".." in part:
            values += _read_span(part, what, hint=decimal_hint(value))
        else:
            values.append(part.strip())
        if len(values) > MAX_RANGE:
            raise InputError(f"{what} has more than {MAX_RANGE} values. Narrow it, or take larger steps.")
    if not values or "" in values:
        raise InputError(f"{what} has an empty value in {quoted(value)}. Write it like 20..30 or 21,24,30.5.")
    return values


def _read_span(text: str, what: str, hint: str) -> list[int | float]:
    """Reads `FIRST..LAST` or `FIRST..LAST:STEP`. Both ends are always among the values. `hint` ends the error."""
    ends, _, step_text = text.partition(":")
    first_text, _, last_text = ends.partition("..")
    first = _as_decimal(first_text)
    last = _as_decimal(last_text)
    step = _as_decimal(step_text or "1")
    if first is None or last is None or step is None or step <= 0 or first > last:
        raise InputError(f"{what} {quoted(text)} is not a range. Write it upwards, like 20..30 or 0..1:0.25.{hint}")

    # The caller refuses a range that is too long, so it need not be built in full.
    steps = min(int((last - first) / step), MAX_RANGE)
    values = [first + step * number for number in range(steps + 1)]
    if values[-1] != last:
        values.append(last)
    return [_int_or_float(value) for value in values]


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


# Settings


def read_settings(given: object, what: str) -> dict[str, object]:
    """Reads a mapping, or `key=value` texts, as a dictionary with folded keys."""
    settings: dict[str, object] = {}
    for typed_key, value in _as_pairs(given, what):
        key = fold(typed_key)
        if key in settings and fold(settings[key]) != fold(value):
            raise InputError(f"The {what} {quoted(key)} is given twice, with different values. Keep one.")
        settings[key] = value
    return settings


def read_keys(given: object, known: Iterable[str], what: str) -> dict[str, object]:
    """Reads a mapping and folds its keys. An unknown key is refused, since it is most often a misspelt one."""
    if not isinstance(given, Mapping):
        raise InputError(f"A {what} is written as keys with values, not as {quoted(given)}.")
    settings = read_settings(given, "key")
    known_keys = list(known)
    for key in settings:
        if key not in known_keys:
            raise unknown_name(f"key in a {what}:", key, known_keys)
    return settings


def _as_pairs(given: object, what: str) -> list[tuple[object, object]]:
    if isinstance(given, Mapping):
        return list(given.items())
    if not isinstance(given, str | list | tuple):
        raise InputError(f"Write each {what} as key=value, not as {quoted(given)}.")

    texts = [given] if isinstance(given, str) else given
    items = [item for text in texts for item in _COMMA_BEFORE_KEY.split(as_text(text)) if item.strip()]
    pairs: list[tuple[object, object]] = []
    for item in items:
        key, equals_sign, value = item.partition("=")
        if not equals_sign:
            raise InputError(f"Write a {what} as key=value, not as {quoted(item)}.")
        pairs.append((key, value.strip()))
    return pairs


# Decimal commas


def decimal_hint(typed: object) -> str:
    """Returns the end of an error message: a space and a sentence if a comma is between digits, or else nothing."""
    pair = _DIGITS_ROUND_COMMA.search(typed) if isinstance(typed, str) else None
    return f" A decimal is written with a point, as in {pair[1]}.{pair[2]}." if pair else ""


def possible_decimal(typed_list: str) -> str | None:
    """Returns a decimal that a list may have been meant to hold, such as 30.5 for `30,5`. That takes two signs."""
    pairs = [] if re.search(r"\d\.\d", typed_list) else _DIGITS_ROUND_COMMA.findall(typed_list)
    has_one_comma = typed_list.count(",") == 1
    is_out_of_order = any(int(left) >= int(right) for left, right in pairs)
    for left, right in pairs:
        has_lone_digit = len(left) == 1 or len(right) == 1
        has_usual_ending = bool(re.fullmatch(r"0\d+|50|75", right))
        if has_one_comma + is_out_of_order + has_lone_digit + has_usual_ending >= 2:
            return f"{left}.{right}"
    return None


# Limits on what is read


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
