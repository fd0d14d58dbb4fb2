"""What `cardsim chart` prints: the card for the policy `chart`, and the policy `page` in words and pictures.

`ScatPageReader` in the tests is a bot that was written from the page's words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.core.printed import ChartLayout, Picture, Step
from cardsim.games.scat import page
from cardsim.games.scat.policies import CHART, GRID, HABITS
from cardsim.games.scat.tactics import GAIN
from cardsim.games.thirty_one.printed import ORDER_OF_CARDS, KnockLayout, KnockPage, card_values_from, picture
from cardsim.text.options import Settings


class _Card(KnockLayout, ChartLayout):
    HEADING = "Knock with this many points or more"
    ABOUT_SIMPLE_RULE = (
        "The simple rule is to knock at one number. That number must serve on every turn, "
        "though hands get better as a round goes on. This card has one for each turn, fitted to these opponents."
    )

    def how_to_read(self, swaps: str | None) -> str:
        return (
            f"Count only your own turns in the round. Take the top discard if it gives you 31 or gains {GAIN.default} "
            "points or more. Or else knock with the card's number or more. "
            "Or else draw, and keep your best three cards."
        )


class _Page(KnockPage):
    HABITS = ("polish", "hope", "wait", "feed")
    KNOCKS: Mapping[str, str] = {"knock_first": "on your first turn of a round", "knock": "on later turns"}
    NUMBERS: Mapping[str, str] = {
        "gain": "number of extra points to take the discard for",
        **{name: f"number to knock at {when}" for name, when in KNOCKS.items()},
    }
    STEP_PARAMETERS = ("gain",)
    USUAL_PLAY = f"simply taking a discard that gains {GAIN.default} and knocking at 25"
    ABOUT_SIMPLE_RULE = "This page takes cards in its own way, so its numbers differ from those for simple play."

    def parameter(self, players: int, first_turn: int) -> str:
        return "knock_first" if first_turn == 1 else "knock"

    def card_values(self, rules: Rules) -> Picture:
        values = card_values_from("2", rules)
        return values._replace(caption=f"{values.caption} The big cards are 10, J, Q, K and A.")

    def steps(self, settings: Settings, rules: Rules) -> Sequence[Step]:
        habits = [step for step in (_POLISH, _HOPE, _wait(rules)) if settings[step.habit]]
        knock = self.knock_step(settings, rules, {"the discard": "JD"})
        return [_good_discard(int(settings["gain"])), *habits, knock, _DRAW_SPARINGLY if settings["feed"] else _DRAW]

    def small_print(self, settings: Settings, rules: Rules) -> str:
        return (
            "When you take the discard, throw the card that leaves you most points. "
            "If two cards leave the same points, throw the lower. "
            f"{ORDER_OF_CARDS}"
        )


def _example(hand: str, discard: str, caption: str) -> Picture:
    return picture({"your hand": hand, "the discard": discard}, caption)


def _good_discard(gain: int) -> Step:
    return Step(
        "Take a good discard",
        f"The discard is the top card of the open pile. "
        f"Does it give you at least {gain} more points, or lift you to 31? Take it, and throw a card on the pile.",
        _example("KH 9H JC:throw", f"{gain}H:take", f"You go from 19 to {19 + gain}."),
    )


_POLISH = Step(
    "Make one suit better",
    "Are your three cards all of one suit, and does the discard give you more points? Take it.",
    _example("9S 7S 4S:throw", "5S:take", "You go from 20 to 21."),
    habit="polish",
)
_HOPE = Step(
    "Get two big cards",
    "Is the discard a big card that gives you more points, and do you have a big card of its suit? Take it.",
    _example("KD 10C 9C:throw", "QD:take", "Now A♦ would give you 31."),
    habit="hope",
)


def _wait(rules: Rules) -> Step:
    but_31 = "" if rules["instant_31"] else ", and less than 31"
    return Step(
        "Wait for 31",
        f"Do you have two big cards of one suit{but_31}? Do not knock. Go to the last rule.",
        _example("KH QH 8H", "5C", "Draw! A♥ would give you 31."),
        habit="wait",
    )


_KEEP_THE_BEST = "Draw a card. Throw the card that leaves you most points."
_DRAW = Step(
    "Draw",
    _KEEP_THE_BEST,
    picture({"your hand": "9H 5H 3C:throw", "you drew": "7H"}, "You go from 14 to 21."),
)
_DRAW_SPARINGLY = Step(
    "Draw, but do not help the next player",
    f"{_KEEP_THE_BEST} But keep big cards of a suit that the next player took and still holds. "
    f"Forget that if it costs you more than {page.MOST_POINTS_TO_SPARE} points, or if someone has knocked.",
    picture(
        {"your hand": "9H 8H QC:throw", "you drew": "10S", "next player": "AS:took"},
        "The next player wants ♠, so keep the 10♠.",
    ),
    habit="feed",
)

CARD = _Card(CHART.name, GRID)
PAGE = _Page(page.PAGE.name, GRID)
GRIDS = (CARD, PAGE, KnockLayout(HABITS.name, GRID))
