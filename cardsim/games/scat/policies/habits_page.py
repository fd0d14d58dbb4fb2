"""Puts the policy `habits` in a player's words, for `cardsim chart --page`. See `PageLayout`.

`ScatPageReader` in the tests is a bot that was written from these words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.games.scat.policies import chart_card
from cardsim.games.scat.policies.habits import HABITS
from cardsim.games.scat.policies.threshold import GAIN
from cardsim.text.options import Settings, Value
from cardsim.text.wording import counted

POLICY = HABITS.name
TITLE = "A page to play by"
HEADING = "Knock with this hand or better"
ROW_NAME = chart_card.ROW_NAME
COLUMN_NAME = chart_card.COLUMN_NAME
COLUMNS: Sequence[str] = chart_card.COLUMNS
VALUE_NAME = chart_card.VALUE_NAME
USUAL_PLAY = f"simply taking a discard that gains {GAIN.default} and knocking at 25"
cell_parameters = chart_card.cell_parameters
spell_cell = chart_card.spell_cell

HOW_TO_READ = "Count only your own turns, and start again in each round."
STEP_PARAMETERS: Mapping[str, str] = {GAIN.name: "gain to take the discard for"}

_WORDS = {
    "wait": (
        "Sit on a strong hand",
        "With {value} or more, but less than 31, do not knock. Keep drawing, and let the others knock into you.",
    ),
    "hope": (
        "Play for 31",
        "Add {points} to a hand with two cards of one suit that are worth ten or more each.",
    ),
    "feed": (
        "Do not feed the next player",
        "Note the suits of the discards that they took and still hold. "
        "Take {points} off a move that discards a card of such a suit.",
    ),
    "wary": (
        "Mind those who take discards",
        "Once every opponent holds a card that they took from the pile, add {points} to the chart's number.",
    ),
    "polish": (
        "Polish a hand of one suit",
        "When your three cards are of one suit, a gain of {points} is enough to take the discard.",
    ),
}
_POINTS_HABITS = ("hope", "feed")
_HOW_TO_COUNT = (
    "When you weigh a swap or a discard, add the points of your habits, until someone has knocked. "
    "They count neither for 31 nor for a knock."
)
_SEE_HABITS = ", unless a habit below says otherwise"


def habits_to_try(swaps: str | None) -> Sequence[str]:
    return tuple(_WORDS)


def about_no_habits() -> str:
    return "The page has none."


def describe_habit(habit: str, value: Value) -> tuple[str, str]:
    title, words = _WORDS[habit]
    return title, words.format(value=value, points=counted(int(value), "point"))


def steps(settings: Settings, rules: Rules) -> Sequence[str]:
    winning_hand = "three aces, or else 31" if rules["three_aces"] == "fire" else "31"
    gain = counted(int(settings[GAIN.name]), "point")
    has_points = any(habit in settings for habit in _POINTS_HABITS)
    but_polish = _SEE_HABITS if "polish" in settings else ""
    but_knock = _SEE_HABITS if "wait" in settings or "wary" in settings else ""
    counting = [_HOW_TO_COUNT] if has_points else []
    return [
        *counting,
        f"If the top discard or a drawn card raises your hand to {winning_hand}, keep it.",
        f"Take the top discard if a swap for it raises your hand by {gain} or more{but_polish}.",
        f"Or else knock, if you may and your hand reaches the number in the chart{but_knock}.",
        "Or else draw, and keep the three cards that make the best hand.",
    ]


def small_print(settings: Settings, rules: Rules) -> Sequence[str]:
    return [
        "Among moves that count the same, give up your lowest card. "
        "Cards rank from 2 up to 10, J, Q, K, A, and then as clubs, diamonds, hearts, spades."
    ]
