"""Notices a comma that may have been meant as a decimal mark. To us it always parts the values of a list."""

import re

# The digits on both sides of a comma. Those on the right are not used up, so that they can start the next pair.
_DIGITS_ROUND_COMMA = re.compile(r"(\d{1,20}),(?=(\d{1,20}))")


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
