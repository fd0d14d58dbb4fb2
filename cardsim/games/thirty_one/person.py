"""What the persons of Trettien and Scat share: most traits, and when they knock. Traits count in whole points."""

import math
from collections.abc import Sequence
from typing import Protocol

from cardsim.compiled.datatypes import Bool, Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte, short
from cardsim.core.person import BaseClues, Trait, chance_option
from cardsim.games.thirty_one.engine.rules import same_suit
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.thirty_one.policies import threshold_option
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.options import ANY, Option, Value

_FIRST_LATE_CIRCUIT = 3
# A hand of just the value to knock at lies this far above the edge.
_EDGE = 0.25
# In a last turn, or with 31 in reach, the most points are plainly best. Only ties are left to whim then.
PLAIN_WHIM = 0.1


def points_option(name: str, title: str, meaning: str, lowest: float = 0) -> Option:
    words: dict[Value, str] = {ANY: f"{title} at {{}}"}
    return Option(name, 0, meaning, span=(lowest, 31), whole=False, tries=(0, 1, 2, 4, 8), title=title, words=words)


KNOCK_AT = Trait(
    threshold_option(tries=tuple(range(17, 32))),
    prior=(14, 19, 21, 23, 24, 25, 26, 27, 28, 30, 31.4),
    step=1,
    marked=0,
    habit="knocks at {figure}",
    utmost="hardly ever knocks",
    question="When does {name} knock?",
    answers={"Early, at about 21": 21, "At about 25": 25, "Late, at about 28": 28, "Hardly ever": 31},
)
_SHIFTS = (-8, -3, -1, 0, 0, 0, 0, 0, 0, 1, 6)
LATE = Trait(
    points_option(
        "late",
        "late knocking",
        "Points added to the hand to knock at, from the player's third turn on.",
        lowest=-31,
    ),
    prior=_SHIFTS,
    step=1,
    marked=1,
    habit="adds {figure} to the hand to knock at, from the third turn on",
    adds_to_first=True,
)
DUEL = Trait(
    points_option(
        "duel", "knocking with two left", "Points added to the hand to knock at, with two players left.", lowest=-31
    ),
    prior=_SHIFTS,
    step=1,
    marked=1,
    habit="adds {figure} to the hand to knock at, with two players left",
    fewest_players=3,
    adds_to_first=True,
)
WAVER = Trait(
    points_option("waver", "wavering", "The hand to knock at varies from turn to turn, by about so many points."),
    prior=(0, 0, 0, 0.3, 0.6, 1, 1.5, 2, 5),
    step=0.1,
    marked=0.7,
    habit="wavers about when to knock, by {figure} points",
    no_habit="keeps to a fixed hand to knock at",
)
CHASE = Trait(
    points_option(
        "chase", "chasing of 31", "Points that the player would give up to hold two cards that a third could make 31."
    ),
    prior=(0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 31),
    step=0.5,
    marked=1.5,
    habit="would give up {figure} points to chase 31",
    no_habit="does not chase 31",
    tip="Do not leave an ace or a ten-point card of the suit that {name} takes.",
    question="Does {name} give up points to chase 31?",
    answers={"No": 0, "A few": 2, "Many": 8},
)
WARY = Trait(
    points_option(
        "wary",
        "care for the next player",
        "Points off a move, for each known card of the next player whose suit it leaves them.",
    ),
    prior=(0, 0, 0, 0, 0.5, 1, 2, 4, 15),
    step=0.5,
    marked=1,
    habit="would give up {figure} points to keep a suit from the next player",
    no_habit="does not mind what the next player collects",
    tip="If you sit after {name}, do not count on being handed your suit.",
    tip_if_no_habit="If you sit after {name}, collect openly: you will be handed your suit.",
    question="Does {name} keep cards away from the next player?",
    answers={"No": 0, "Yes": 4},
)
OVERLOOK = Trait(
    chance_option("overlook", "chance to overlook a card", "The chance that the player overlooks an open card."),
    prior=(0, 0, 0, 0, 0.05, 0.1, 0.2, 0.35, 0.9),
    step=0.01,
    marked=0.1,
    habit="overlooks {figure} of the open cards",
    no_habit="seldom overlooks a card",
    tip="A card that {name} leaves lying tells you little.",
    tip_if_no_habit="If {name} leaves a card lying, it is of little use to that hand.",
    question="Does {name} overlook good cards?",
    answers={"Seldom": 0, "Now and then": 0.15, "Often": 0.4},
)
WHIM = Trait(
    points_option(
        "whim", "whim", "A move that scores so many points less than the best is made about 2 times in 5 as often."
    ),
    prior=(0, 0, 0, 0.1, 0.3, 0.6, 1, 2, 6),
    step=0.1,
    marked=0.7,
    habit="often picks a move that looks {figure} points worse than the best",
)


def knocking_replies(policy: str, hands: Sequence[int]) -> dict[str, str]:
    """`policy` has {} for the hand to knock at."""
    return {policy.format(hand): f"knock at {hand}" for hand in hands} | {policy.format(31): "never knock"}


class Knocking(Protocol):
    @property
    def knock(self) -> float: ...

    @property
    def late(self) -> float: ...

    @property
    def duel(self) -> float: ...

    @property
    def waver(self) -> float: ...


class SharedClues(BaseClues):
    own_value: Byte  # in half points, as all values among the clues
    can_knock: Bool
    is_late: Bool
    is_duel: Bool
    may_plan: Bool  # or else only the points count


@inline
def notice_turn(view: SharedView, clues: SharedClues) -> None:
    clues.own_value = view._half_points
    clues.can_knock = view.can_knock
    clues.is_late = _is_late(view)
    clues.is_duel = view.players == 2


@inline
def _is_late(view: SharedView) -> bool:
    return short(view.circuit) >= _FIRST_LATE_CIRCUIT


@inline
def known_of_suit(known: Cards, unknown: int, card: Byte) -> Byte:
    """Counts those of a player's known cards that have the suit of this card. The rest have the number `unknown`."""
    a, b, c = known
    count = byte((a != unknown) & same_suit(a, card))
    count = byte(count + byte((b != unknown) & same_suit(b, card)))
    return byte(count + byte((c != unknown) & same_suit(c, card)))


@inline
def chance_to_knock_with(value: int, clues: SharedClues, traits: Knocking) -> float:
    """Returns the chance that a hand of so many half points is enough. It is that of `draw_knock`."""
    edge = traits.knock + traits.late * clues.is_late + traits.duel * clues.is_duel - _EDGE
    if traits.waver == 0:
        return 1.0 if value / 2 >= edge else 0.0
    return 1 / (1 + math.exp((edge - value / 2) / traits.waver))


@inline
def draw_knock(view: SharedView, traits: Knocking) -> Byte:
    """Returns the hand to knock at on this turn, in half points. It has a logistic distribution."""
    edge = traits.knock + traits.duel * (view.players == 2) - _EDGE
    if traits.waver > 0:
        lot = view.random()
        edge += traits.waver * math.log(lot / (1 - lot))
    return pick_byte(_is_late(view), _half_points(edge + traits.late), _half_points(edge))


@inline
def _half_points(edge: float) -> int:
    return math.ceil(2 * min(max(edge, 0.0), 40.0))
