"""The opponents that the findings are tried against, and what the pages call them."""

from collections.abc import Iterable
from typing import NamedTuple

from analysis.shared.games import KNOCK_25
from analysis.shared.page import Page

# What a page calls several players of one policy.
PLAYERS_OF = {
    "threshold:knock=21": "players who knock at 21",
    KNOCK_25: "players who knock at 25",
    "threshold:knock=28": "players who knock at 28",
    "threshold:knock=29": "players who knock at 29",
    "thumb": "good players",
    "random": "players who move at random",
    "memory": "players who remember every ask",
    "greedy:recall=1": "players who remember, and ask for what they hold most of",
    "expert": "experts",
    "master": "masters",
}

# Trettien's ways of swapping, from the weakest up.
WAYS = {
    "hasty": "swaps for the most points, and knocks even when a better card lies open",
    "patient": "does not knock while a swap gains more than a point",
    "careful": "is patient too, and weighs each swap by [seven rules of thumb](../../docs/trettien.md#rules-of-thumb)",
    "expert": "is patient too, and swaps as the computer's expert does",
}


class Opponents(NamedTuple):
    """A kind of table in Trettien. A finding on knocking is general only if it holds at all of them."""

    name: str  # of its studies' folders
    words: str
    field: tuple[str, ...]
    sizes: tuple[int, ...]  # the numbers of players
    description: str  # follows the words in a sentence

    @property
    def field_label(self) -> str:
        """The field as `figures.csv` lists it."""
        return " + ".join(self.field)


HASTY = Opponents("hasty", PLAYERS_OF[KNOCK_25], (KNOCK_25,), (2, 4, 9), "do so even when a better card lies open.")
PATIENT = Opponents(
    "patient",
    "patient players",
    ("threshold:knock=24,swaps=patient",),
    (2, 4, 9),
    "knock at 24. They first make any swap that gains more than a point.",
)
GOOD = Opponents(
    "good",
    PLAYERS_OF["thumb"],
    ("thumb",),
    (2, 4, 9),
    "follow the expert's rules of thumb, as the policy `thumb` does.",
)
FAMILY = Opponents(
    "family",
    "a family",
    ("Early=early", "Holdout=holdout", "Child=child"),
    (4, 9),
    "has one who knocks early, one who holds out for 31, and a child. They are repeated to fill the seats.",
)
EARLY = Opponents("early", "an early knocker", ("early",), (2,), "knocks at 20, and later in the round at 18.")
HOLDOUT = Opponents("holdout", "a holdout", ("holdout",), (2,), "waits for 31, and never knocks.")
CHILD = Opponents("child", "a child", ("child",), (2,), "overlooks some of the cards in the middle.")

MAIN_OPPONENTS = (HASTY, PATIENT, GOOD, FAMILY)
# With two players, each of the family is tried alone.
ALL_OPPONENTS = (*MAIN_OPPONENTS, EARLY, HOLDOUT, CHILD)


def add_who_they_are(page: Page, kinds: Iterable[Opponents]) -> None:
    bullets = [f"- *{opponents.words.capitalize()}* {opponents.description}" for opponents in kinds]
    page.add_section("Who the opponents are", "\n".join(bullets))
    page.add_text("[Trettien's page](../../docs/trettien.md#policies) has their exact rules.")


def add_ways_of_swapping(page: Page) -> None:
    page.add_text("You can swap in four [ways](../../docs/trettien.md#ways-of-swapping):")
    page.add_text("\n".join(f"- *{way.capitalize()}* {description}." for way, description in WAYS.items()))
