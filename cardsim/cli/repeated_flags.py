"""Says so when a flag that takes one value is given several. The last one wins, as in most programs."""

import shlex
from collections.abc import Sequence

from cardsim.text.log import note


def note_repeated_flag(command: str, flag: str, values: Sequence[str]) -> None:
    """Gives the note if the flag got different values."""
    if len(set(values)) > 1:
        takes_list = flag == "--lives" or (flag == "--players" and command in ("sweep", "matrix", "variants"))
        way_out = f" For all of them, write {flag} {shlex.quote(','.join(values))}." if takes_list else ""
        note(f"Note: {flag} takes one value, so only the last is used: {flag} {shlex.quote(values[-1])}.{way_out}")
