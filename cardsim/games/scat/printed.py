"""What `cardsim chart` prints: the card for the policy `chart`, and the page that puts `habits` in a player's words.

`ScatPageReader` in the tests is a bot that was written from the page's words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.games.scat.policies import CHART, GAIN, GRID, HABITS
from cardsim.games.thirty_one.printed import KnockCard, KnockPage, winning_hand
from cardsim.text.options import Settings
from cardsim.text.wording import counted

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


class _Card(KnockCard):
    HEADING = "Scat: knock with this hand or better"

    def how_to_read(self, swaps: str | None) -> str:
        return (
            f"Count only your own turns in the round. Take the top discard if it gives you 31 or gains {GAIN.default} "
            "points or more. Or else knock with the chart's hand or better. "
            "Or else draw, and keep your best three cards."
        )


class _Page(KnockPage):
    USUAL_PLAY = f"simply taking a discard that gains {GAIN.default} and knocking at 25"
    STEP_PARAMETERS: Mapping[str, str] = {GAIN.name: "gain to take the discard for"}
    WORDS = _WORDS

    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        return tuple(_WORDS)

    def about_no_habits(self) -> str:
        return "The page has none."

    def steps(self, settings: Settings, rules: Rules) -> Sequence[str]:
        gain = counted(int(settings[GAIN.name]), "point")
        has_points = any(habit in settings for habit in _POINTS_HABITS)
        but_polish = _SEE_HABITS if "polish" in settings else ""
        but_knock = _SEE_HABITS if "wait" in settings or "wary" in settings else ""
        counting = [_HOW_TO_COUNT] if has_points else []
        return [
            *counting,
            f"If the top discard or a drawn card raises your hand to {winning_hand(rules)}, keep it.",
            f"Take the top discard if a swap for it raises your hand by {gain} or more{but_polish}.",
            f"Or else knock, if you may and your hand reaches the number in the chart{but_knock}.",
            "Or else draw, and keep the three cards that make the best hand.",
        ]

    def small_print(self, settings: Settings, rules: Rules) -> Sequence[str]:
        return [
            "Among moves that count the same, give up your lowest card. "
            "Cards rank from 2 up to 10, J, Q, K, A, and then as clubs, diamonds, hearts, spades."
        ]


CARD = _Card(CHART.name, GRID)
PAGE = _Page(HABITS.name, GRID)
