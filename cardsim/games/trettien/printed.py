"""What `cardsim chart` prints: the card for the policy `chart`, and the policy `page` in words and pictures.

`PageReader` in the tests is a bot that was written from the page's words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.core.printed import ChartLayout, Picture, Step
from cardsim.errors import InputError
from cardsim.games.thirty_one.printed import (
    ORDER_OF_CARDS,
    KnockLayout,
    KnockPage,
    card_values_from,
    picture,
    ranks_worth,
)
from cardsim.games.trettien.policies import page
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
from cardsim.text.options import Settings
from cardsim.text.wording import join_sentences

_KNOCK_INSTEAD = "Knock instead with the card's number or more, unless that swap gains more than a point."
_KNOCK_OR_SWAP = (
    "Or else knock with the card's number or more. Or else make your best swap if it gains, and pass if not."
)
_SWAP_AND_KNOCK = (
    "If a swap lifts you to this many, make the swap that gives most and knock in the same turn. "
    "That goes for rule 1 too."
)
_HOW_TO_PLAY = {
    HASTY: _KNOCK_OR_SWAP,
    PATIENT: f"Or else make your best swap if it gains more than a point. {_KNOCK_OR_SWAP}",
    CAREFUL: f"Or else choose a swap or the pass by the rules of thumb. {_KNOCK_INSTEAD}",
    AS_EXPERT: f"Or else choose a swap or the pass as the computer's expert does. {_KNOCK_INSTEAD}",
}


class _Card(KnockLayout, ChartLayout):
    HEADING = "Knock with this many points or more"
    ABOUT_SIMPLE_RULE = (
        "The simple rule is to swap first if that gains more than a point. "
        "Otherwise it knocks at 24, or at 21 in a game for two. "
        "That one number must serve on every turn. This card has one for each, fitted to these opponents."
    )

    def spell_cell(self, value: float, rules: Rules) -> str:
        return "any" if value <= ANY_HAND else super().spell_cell(value, rules)

    def how_to_read(self, swaps: str | None) -> str:
        return f"Count everyone's turns in the round. Take 31 if you can. {_HOW_TO_PLAY[swaps or HASTY]}"


class _Page(KnockPage):
    HABITS = ("polish", "reserve", "feed")
    KNOCKS: Mapping[str, str] = {"knock_many": "with 3 or more players left", "knock_two": "with 2 players left"}
    NUMBERS: Mapping[str, str] = {
        "big": "size of a big hand",
        **{name: f"number to knock at {when}" for name, when in KNOCKS.items()},
    }
    STEP_PARAMETERS = ("big",)
    USUAL_PLAY = "simply making the best swap and knocking at 25"
    ABOUT_SIMPLE_RULE = (
        "The simple rule knocks at 24, or at 21 in a game for two. "
        "This page swaps in other ways and is fitted to these opponents, so it has numbers of its own."
    )

    def parameter(self, players: int, first_turn: int) -> str:
        return "knock_two" if players == 2 else "knock_many"

    def habits_to_try(self, swaps: str | None) -> Sequence[str]:
        way = SWAPS.read(CAREFUL if swaps is None else swaps)
        if way == AS_EXPERT:
            raise InputError(
                "A page cannot tell a person how the expert swaps. "
                "Leave --swaps off to get the habits that earn most, or leave --page off to get the expert's chart."
            )
        return {HASTY: (), PATIENT: ("polish",), CAREFUL: self.HABITS}[str(way)]

    def card_values(self, rules: Rules) -> Picture:
        return card_values_from("6" if rules["deck"] == 36 else "7", rules)

    def steps(self, settings: Settings, rules: Rules) -> Sequence[Step]:
        big = int(settings["big"])
        about_swaps = _SWAP_AND_KNOCK if rules["knock_after_swap"] else ""
        return [
            _big_hand(big) if settings["polish"] else _TAKE_31,
            _LAST_TURN,
            self.knock_step(settings, rules, {"the middle": "JC QH KD"}, about_swaps),
            *([_leave_waiting(big, rules)] if settings["reserve"] else []),
            _swap_sparingly(rules) if settings["feed"] else _swap(rules),
        ]

    def small_print(self, settings: Settings, rules: Rules) -> str:
        about_waiting = (
            "If you can leave a card waiting in two ways, aim for the bigger hand, "
            "then for the higher cards in the middle, and then for the higher card of yours."
        )
        return join_sentences(
            "As dealer, keep your cards if they are worth 16 or more." if rules["dealer_choice"] else "",
            "If two swaps give the same points, give your lowest card and take the highest.",
            "Swap all three only if that beats every other swap.",
            about_waiting if settings["reserve"] else "",
            ORDER_OF_CARDS,
        )


def _example(hand: str, middle: str, caption: str) -> Picture:
    return picture({"your hand": hand, "the middle": middle}, caption)


_TAKE_31 = Step(
    "Take 31",
    "Can a swap give you 31 or more? Make the swap that gives most.",
    _example("KH QH 7C:give", "AH:take 8S 9D", "Now you have 31."),
)
_LAST_TURN = Step(
    "Use your last turn",
    "Has someone knocked? Make the swap that gives you most points. Pass if none gives more than you have.",
    _example("KH 10C 7S:give", "AC:take QH JH", "Someone has knocked. You go from 10 to 21."),
)


def _big_hand(big: int) -> Step:
    low, mid, high = ranks_worth(big)
    return Step(
        "Grab a big hand",
        f"Can a swap lift you to {big} or more? Make the swap that gives most.",
        _example(f"{low}H {mid}H JC:give", f"{high}H:take QS KD", f"Now you have {big}."),
        habit="polish",
    )


def _leave_waiting(big: int, rules: Rules) -> Step:
    # The ace gives more points at once. Where a swap may come with a knock, those could be enough to knock.
    other_card = "9D" if rules["knock_after_swap"] else "AC"
    return Step(
        "Leave a card waiting",
        f"Do you need two turns to get {big} or more, with one card of yours and two from the middle? "
        "Keep yours. Take one of the two, with the swap that gives most.",
        _example("KH 10C 7S:give", f"QH:take JH:waits {other_card}", "If J♥ is still there next turn, you get 30."),
        habit="reserve",
    )


def _swap(rules: Rules) -> Step:
    or_pass = "Pass if none gives more than you have." if rules["passing"] else ""
    words = join_sentences("Make the swap that gives you most points.", or_pass)
    return Step("Swap for points", words, _example("KH 8C 7S:give", "QH:take 9D 7D", "You go from 10 to 20."))


def _swap_sparingly(rules: Rules) -> Step:
    piles = {"your hand": "KH 8C:give 7S", "the middle": "QH:take 9D 7D", "next player": "AS:took"}
    words = join_sentences(
        "Make the swap that gives you most points.",
        "But never give away a suit that the next player took and still holds.",
        "If that leaves no swap that gives you more, pass." if rules["passing"] else "Give one only if you must.",
    )
    example = picture(piles, "The next player wants ♠, so keep your 7♠.")
    return Step("Swap, but do not help the next player", words, example, habit="feed")


CARD = _Card(CHART.name, CHART_GRID)
PAGE = _Page(page.PAGE.name, HABITS_GRID)
GRIDS = (CARD, PAGE, KnockLayout(HABITS.name, HABITS_GRID))
