"""Notices a comma that may have been meant as a decimal mark. To us it always parts the values of a list."""

import re
from itertools import pairwise

# The digits on both sides of a comma. Those on the right are not used up, so that they can start the next pair.
_PAIR = re.compile(r"(\d+),(?=(\d+))")
_DECIMAL_POINT = re.compile(r"\d\.\d")
_LONGEST_TEXT = 2000


def decimal_hint(typed: object) -> str:
    """Returns the end of an error message: a space and a sentence if a comma is between digits, or else nothing."""
    pair = _PAIR.search(typed) if isinstance(typed, str) and len(typed) <= _LONGEST_TEXT else None
    return f" A decimal is written with a point, as in {pair[1]}.{pair[2]}." if pair else ""


def possible_decimal(typed_list: str) -> str | None:
    """Returns a decimal that a list may have been meant to hold, such as 30.5 for `30,5`.

    Lists that are hardly anything else give None: `24,28`, `1,2,3`, and any that has a decimal point.
    """
    if _DECIMAL_POINT.search(typed_list) or len(typed_list) > _LONGEST_TEXT:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", typed_list)]
    is_rising = all(earlier < later for earlier, later in pairwise(numbers))
    has_one_comma = typed_list.count(",") == 1
    for left, right in _PAIR.findall(typed_list):
        if _looks_like_decimal(left, right, has_one_comma, is_rising):
            return f"{left}.{right}"
    return None


def _looks_like_decimal(left: str, right: str, has_one_comma: bool, is_rising: bool) -> bool:
    """Judges the digits on both sides of a comma. The last two arguments describe the whole list."""
    has_lone_digit = len(left) == 1 or len(right) == 1
    if len(right) > 1 and right.startswith("0"):  # 1,05
        return True
    if has_one_comma:  # 0,25 or 30,25 or 12,75
        return has_lone_digit or not is_rising or right in ("50", "75")
    return has_lone_digit and not is_rising  # 21,24,30,5
