"""Says so when a flag that takes one value is given several. The last one wins, as in most programs."""

import shlex
from collections.abc import Sequence

from cardsim.text.log import note

# For these studies --players takes a list.
_COMMANDS_WITH_SEVERAL_SIZES = ("sweep", "matrix", "variants")


def note_repeated_flag(command: str, flag: str, values: Sequence[str]) -> None:
    """Gives the note if the flag got different values."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) > 1:
        used = f"{flag} {shlex.quote(values[-1])}"
        way_out = _how_to_ask_for_all(command, flag, distinct)
        note(f"Note: {flag} takes one value, so only the last is used: {used}.{way_out}")


def _how_to_ask_for_all(command: str, flag: str, values: Sequence[str]) -> str:
    """Returns a sentence with a space in front, or nothing where several values make no sense."""
    as_list = shlex.quote(",".join(values))
    for_all = "For both" if len(values) == 2 else "For all of them"
    if flag == "--players" and command in _COMMANDS_WITH_SEVERAL_SIZES:
        return f" {for_all}, write --players {as_list}."
    if flag == "--players":
        return f" {for_all}, run it once for each. `cardsim sweep` takes --players {as_list}."
    if flag == "--lives":
        return f" To give each player's lives, write --lives {as_list}."
    if flag == "--swaps":
        return f" {for_all}, run it once for each. `cardsim sweep` takes --vary swaps={as_list}."
    if flag == "--preset":
        return " To set two side by side, use `cardsim variants --preset ONE --against OTHER`."
    if flag == "--length":
        return " A series shows the shorter lengths too, so give only the longest."
    if flag in ("--seed", "--number", "--policy", "--hand", "--record"):
        return f" {for_all}, run it once for each."
    return ""
