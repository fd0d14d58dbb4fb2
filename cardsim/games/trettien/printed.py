"""What `cardsim chart` prints: the card for the policy `chart`, and the page that puts `habits` in a player's words.

`PageReader` in the tests is a bot that was written from the page's words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.thirty_one.printed import KnockCard, KnockLayout, KnockPage, winning_hand
from cardsim.games.trettien.policies.rules_of_thumb import HABITS, HABITS_GRID
from cardsim.games.trettien.policies.thresholds import (
    ANY_HAND,
    AS_EXPERT,
    CAREFUL,
    CHART,
    CHART_GRID,
    HASTY,
    PATIENT,
    SWAPS,
)
from cardsim.games.trettien.tactics import PATIENCE
from cardsim.text.options import Settings

_KNOCK_INSTEAD = "Knock instead with the chart's hand or better, unless that swap gains more than a point."
_KNOCK_OR_SWAP = (
    "Or else knock with the chart's hand or better. Or else make your best swap if it gains, and pass if not."
)
_HOW_TO_PLAY = {
    HASTY: _KNOCK_OR_SWAP,
    PATIENT: f"Or else make your best swap if it gains more than a point. {_KNOCK_OR_SWAP}",
    CAREFUL: f"Or else choose a swap or the pass as thumb does. {_KNOCK_INSTEAD}",
    AS_EXPERT: f"Or else choose a swap or the pass as expert does. {_KNOCK_INSTEAD}",
}

_POLISH = "polish"
_WORDS = {
    _POLISH: (
        "Swap before you knock",
        "If the move that you picked adds more than one point to your hand itself, make it, and do not knock yet.",
    ),
    "feed": (
        "Do not feed the next player",
        "Note the suits of the cards that they took and still hold. Take {points} off a move that leaves a card of "
        "such a suit in the middle. A card that lay there when their last turn ended does not count.",
    ),
    "reserve": (
        "Leave a card waiting",
        "Add {points} to a move that leaves you under 24, "
        "with a card in the middle that would bring you to 24 or more. The card that you give counts too.",
    ),
    "hope": (
        "Play for 31",
        "Add {points} to a move that leaves you with two cards of one suit that are worth ten or more each.",
    ),
    "ace": ("Keep aces", "Add {points} for each ace that the move leaves in your hand."),
    "twins": ("Keep pairs", "Add {points} to a move that leaves you with two cards of one rank."),
}
_HABITS_BY_SWAPS = {HASTY: (), PATIENT: (_POLISH,), CAREFUL: tuple(_WORDS)}


class _Layout(KnockLayout):
    def spell_cell(self, value: float) -> str:
        if value >= 31:
            return "never"
        if value <= ANY_HAND:
            return "any"
        return f"{value:g}".replace(".5", "½")


class _Card(_Layout, KnockCard):
    HEADING = "Trettien: knock with this hand or better"

    def how_to_read(self, swaps: str | None) -> str:
        return f"Count everyone's turns in the round. Take 31 if you can. {_HOW_TO_PLAY[swaps or HASTY]}"


class _Page(_Layout, KnockPage):
    USUAL_PLAY = "simply making the best swap and knocking at 25"
    STEP_PARAMETERS: Mapping[str, str] = {}
    WORDS = _WORDS

    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        way = SWAPS.read(CAREFUL if swaps is None else swaps)
        if way == AS_EXPERT:
            raise InputError(
                "A page cannot tell a person how the expert swaps. "
                "Leave --swaps off to get the habits that earn most, or leave --page off to get the expert's chart."
            )
        return _HABITS_BY_SWAPS[str(way)]

    def about_no_habits(self) -> str:
        return (
            "With --swaps hasty the page has none, and it knocks even when a better card lies open. "
            "Leave --swaps off to try them."
        )

    def steps(self, settings: Settings, rules: Rules) -> Sequence[str]:
        moves = "each swap, and of passing" if rules["passing"] else "each swap"
        with_points = ", with the points of your habits" if _has_points(settings) else ""
        knock = "your hand as it is reaches the number in the chart, knock instead"
        if _POLISH in settings:
            knock += ". But do not knock if that move adds more than one point to the hand itself"
        if rules["knock_after_swap"]:
            swap_and_knock = "that move raises your hand to the number in the chart or more, make it and knock"
            knock = f"{swap_and_knock}. Or else, if {knock}"
        as_dealer = "As dealer, before the first turn, keep a hand worth 16 or more."
        return [
            *([as_dealer] if rules["dealer_choice"] else []),
            f"If a swap gives you {winning_hand(rules)}, make it.",
            f"Think of {moves}. Count what your hand would be worth{with_points}. Pick the move that counts most.",
            f"If you may knock, and {knock}.",
            "Once someone has knocked, just make the best hand that you can, or pass if no swap gains.",
        ]

    def small_print(self, settings: Settings, rules: Rules) -> Sequence[str]:
        passing_first = "pass if that is one of them. Or else " if rules["passing"] else ""
        lines = [
            f"Among moves that count the same, {passing_first}give your lowest card and take the highest. "
            "Cards rank as 10, J, Q, K, A, and then as clubs, diamonds, hearts, spades. "
            "Swap all three only if that counts most by itself.",
        ]
        if _has_points(settings):
            first_plain_turn = min(PATIENCE + 1, int(rules["max_circuits"]))
            lines.append(
                f"From your turn {first_plain_turn} of a round, count the hand alone, without the habits' points."
            )
        return lines


def _has_points(habits: Settings) -> bool:
    return any(habit != _POLISH for habit in habits)


CARD = _Card(CHART.name, CHART_GRID)
PAGE = _Page(HABITS.name, HABITS_GRID)
