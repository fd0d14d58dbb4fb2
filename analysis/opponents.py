"""The tables at which the findings on knocking are tried. A finding is general only if it holds at all of them."""

from typing import NamedTuple

WAYS = ("hasty", "patient", "careful", "expert")


class Opponents(NamedTuple):
    name: str  # of its studies' folders
    words: str
    field: tuple[str, ...]
    sizes: tuple[int, ...]  # the numbers of players


HASTY = Opponents("hasty", "hasty players", ("threshold:knock=25",), (2, 4, 9))
PATIENT = Opponents("patient", "patient players", ("threshold:knock=24,swaps=patient",), (2, 4, 9))
GOOD = Opponents("good", "good players", ("thumb",), (2, 4, 9))
FAMILY = Opponents("family", "a family", ("Early=early", "Holdout=holdout", "Child=child"), (4, 9))
EARLY = Opponents("early", "an early knocker", ("early",), (2,))
HOLDOUT = Opponents("holdout", "a holdout", ("holdout",), (2,))
CHILD = Opponents("child", "a child", ("child",), (2,))

ALL_OPPONENTS = (HASTY, PATIENT, GOOD, FAMILY, EARLY, HOLDOUT, CHILD)

WHO_THEY_ARE = (
    "Hasty players knock at 25, and patient players at 24. Good players play by the rules of `thumb`. "
    "The family has one who knocks early, one who holds out for 31, and a child, repeated to fill the seats. "
    "[The game's page](../../docs/trettien.md#policies) describes them all, and the ways of swapping."
)
