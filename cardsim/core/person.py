"""The contract of the policy `person`: one casual player, whose traits combine, and can be fitted to real games.

A move's chance is worked out in two steps. A game first notes the *clues* of a position, which no trait has a say in.
Any traits then give the chance from those. So thousands of persons can be tried on one game.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Doubles, Floats, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.state import Layout, State
from cardsim.core.builtin import builtin_policy
from cardsim.core.game import Game
from cardsim.core.policy import Policy
from cardsim.text.options import ANY, Option, Value

PERSON_NAME = "person"


class Trait(NamedTuple):
    """Its option's default is how a plain player plays. A habit's words follow the player's name."""

    option: Option
    # What to expect of a stranger: the lowest value, the highest, and evenly spaced quantiles between them.
    prior: tuple[float, ...]
    step: float  # of a fitted value
    # A value at least this far from the default is worth telling of.
    # If this is 0, any value is told whose interval is less than half as wide as the prior's.
    marked: float
    habit: str  # for such a value
    no_habit: str = ""  # for any other
    tip: str = ""  # what to do against the habit, as whole sentences
    tip_if_no_habit: str = ""
    utmost: str = ""  # in place of the habit, for the prior's highest value
    fewest_players: int = 2  # in games that can show it
    adds_to_first: bool = False  # whether it shifts the first trait in some positions
    question: str = ""  # for describing someone who has no games yet
    answers: Mapping[str, float] = {}  # each with the value that it stands for

    def at(self, quantiles: Doubles | float) -> Any:
        """Returns the prior's values at these quantiles."""
        values = np.interp(quantiles, np.linspace(0, 1, len(self.prior)), self.prior)
        return (values / self.step).round() * self.step


def chance_option(name: str, title: str, meaning: str) -> Option:
    words: dict[Value, str] = {ANY: f"{title} at {{:.0%}}"}
    return Option(name, 0, meaning, span=(0, 1), whole=False, tries=(0, 0.25, 0.5, 0.75, 1), title=title, words=words)


SKILL = Trait(
    chance_option(
        "skill", "skill", "The chance that a move is the computer's expert's, whatever the other traits say."
    ),
    prior=(0, 0, 0, 0, 0.03, 0.1, 0.2, 0.4, 0.7, 1),
    step=0.01,
    marked=0.1,
    habit="finds the expert's move {figure} of the time, where habit alone would not",
    no_habit="plays by habit, and seldom finds a cleverer move",
    tip="Expect {name} to use all that your moves show.",
    question="How cleverly does {name} play?",
    answers={"By habit": 0, "Now and then cleverly": 0.3, "Mostly like an expert": 0.7},
)
SLIPS = Trait(
    chance_option("slips", "share of slips", "The chance that any other move is made at random."),
    prior=(0, 0, 0, 0.005, 0.01, 0.02, 0.04, 0.08, 0.3),
    step=0.005,
    marked=0.05,
    habit="makes {figure} of the moves for no reason that cardsim knows",
)


class BaseClues(State):
    """What the chance of one move rests on. A game adds what its person notices in the position."""

    move: Short
    legal_moves: Short  # their number
    experts_move: Short


class Person(NamedTuple):
    """A game's part. Compiled code calls `notice` and `chance`."""

    traits: Sequence[Trait]  # SKILL and SLIPS come last
    values_class: type[Any]  # a NamedTuple with a float for each trait
    clues: Layout
    notice: Callable[[Any, Any], None]  # takes a view, and fills in the game's own clues
    chance: Callable[[Any, Any], float]  # of the clues' move with some values, if it is by habit
    replies: Mapping[str, str]  # simple policies to try against a person, each with words that tell you to play so
    about_replies: str = ""  # what else they all do
    knocker: str = ""  # the policy of those replies, if they differ only in its parameter `knock`


def person_of(game: Game) -> Person:
    return game.part("person:PERSON", "people")


def as_setting(value: float) -> Value:
    """Returns a fitted value as people would type it."""
    return int(value) if value == int(value) else round(float(value), 6)


def person_with(game: Game, values: Sequence[float] | Doubles) -> Policy:
    """Returns the policy with these values of the traits. Its spelling has the first, and any that is not plain."""
    first, *others = zip((trait.option for trait in person_of(game).traits), map(as_setting, values), strict=True)
    told = [first, *((option, value) for option, value in others if value != option.default)]
    return builtin_policy(game, PERSON_NAME).with_settings({option.name: value for option, value in told})


# What the games' persons share


@inline
def appeal(shortfall: float, whim: float) -> float:
    """Returns how often a choice is made for each time that the best is, if it scores so much less.

    It is about `exp(-shortfall / whim)`. But it is quicker, and leaves more room for an odd choice.
    """
    scale = np.float32(8 * whim + 1e-9)
    root = scale / (scale + np.float32(shortfall))
    square = root * root
    fourth_power = square * square
    return fourth_power * fourth_power  # type: ignore[return-value]


@inline
def draw_by(chances: Floats, count: int, lot: float) -> int:
    """Returns one of the first so many choices, given a number from 0 up to 1. Their chances add up to 1."""
    drawn = 0
    for choice in range(count):
        if chances[choice] > 0 and lot >= 0:
            drawn = choice
        lot -= chances[choice]
    return drawn
