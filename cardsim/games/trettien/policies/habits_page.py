"""Puts the policy `habits` in a player's words, for `cardsim chart --page`. See `PageLayout`.

`PageReader` in the tests is a bot that was written from these words. Keep the two in step.
"""

from collections.abc import Mapping, Sequence

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.thirty_one.policies.knock_grid import column_headings, own_turn_parameters
from cardsim.games.trettien.policies import chart_card
from cardsim.games.trettien.policies.habits import HABITS, OWN_TURNS
from cardsim.games.trettien.policies.routine import PATIENCE
from cardsim.games.trettien.policies.swapping import AS_EXPERT, CAREFUL, HASTY, PATIENT, SWAPS
from cardsim.text.options import Settings, Value
from cardsim.text.wording import counted

POLICY = HABITS.name
TITLE = "A page to play by"
HEADING = "Knock with this hand or better"
ROW_NAME = "players left"
COLUMN_NAME = "your_turn"
COLUMNS: Sequence[str] = column_headings(OWN_TURNS)
VALUE_NAME = "knock"
USUAL_PLAY = "simply making the best swap and knocking at 25"
spell_cell = chart_card.spell_cell

HOW_TO_READ = "Count only your own turns, and start again in each round."
STEP_PARAMETERS: Mapping[str, str] = {}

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


def habits_to_try(swaps: str | None) -> Sequence[str]:
    way = SWAPS.read(CAREFUL if swaps is None else swaps)
    if way == AS_EXPERT:
        raise InputError(
            "A page cannot tell a person how the expert swaps. "
            "Leave --swaps off to get the habits that earn most, or leave --page off to get the expert's chart."
        )
    return _HABITS_BY_SWAPS[str(way)]


def about_no_habits() -> str:
    return (
        "With --swaps hasty the page has none, and it knocks even when a better card lies open. "
        "Leave --swaps off to try them."
    )


def cell_parameters(rules: Rules, players: int) -> dict[int, list[str | None]]:
    return own_turn_parameters(OWN_TURNS, rules, players)


def describe_habit(habit: str, value: Value) -> tuple[str, str]:
    title, words = _WORDS[habit]
    return title, words.format(points=counted(int(value), "point"))


def steps(settings: Settings, rules: Rules) -> Sequence[str]:
    winning_hand = "three aces, or else 31" if rules["three_aces"] == "fire" else "31"
    moves = "each swap, and of passing" if rules["passing"] else "each swap"
    with_points = ", with the points of your habits" if _has_points(settings) else ""
    knock = "your hand as it is reaches the number in the chart, knock instead"
    if _POLISH in settings:
        knock += ". But do not knock if that move adds more than one point to the hand itself"
    if rules["knock_after_swap"]:
        knock = f"that move raises your hand to the number in the chart or more, make it and knock. Or else, if {knock}"
    as_dealer = ["As dealer, before the first turn, keep a hand worth 16 or more."] if rules["dealer_choice"] else []
    return [
        *as_dealer,
        f"If a swap gives you {winning_hand}, make it.",
        f"Think of {moves}. Count what your hand would be worth{with_points}. Pick the move that counts most.",
        f"If you may knock, and {knock}.",
        "Once someone has knocked, just make the best hand that you can, or pass if no swap gains.",
    ]


def small_print(settings: Settings, rules: Rules) -> Sequence[str]:
    passing_first = "pass if that is one of them. Or else " if rules["passing"] else ""
    lines = [
        f"Among moves that count the same, {passing_first}give your lowest card and take the highest. "
        "Cards rank as 10, J, Q, K, A, and then as clubs, diamonds, hearts, spades. "
        "Swap all three only if that counts most by itself.",
    ]
    if _has_points(settings):
        first_plain_turn = min(PATIENCE + 1, int(rules["max_circuits"]))
        lines.append(f"From your turn {first_plain_turn} of a round, count the hand alone, without the habits' points.")
    return lines


def _has_points(habits: Settings) -> bool:
    return any(habit != _POLISH for habit in habits)
