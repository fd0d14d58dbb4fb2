"""What Trettien and Scat share. It is no game itself.

Both are played in rounds with three cards each. They count a hand, knock, show down and lose lives alike.
They differ in the deal and in what a turn may do.

This module has the shared parts of their descriptions. The package has the same shape as a game's.
"""

from cardsim.core.game import PositionFlag, Rate, Rules
from cardsim.text.options import ANY, Option
from cardsim.text.wording import counted, join_sentences, with_halves

# People use each of these names for either game.
NAMES = (
    "31",
    "Thirty-one",
    "Trettioett",
    "Trettioen",
    "Enogtredve",
    "Enogtredive",
    "Enogtretti",
    "Trettiein",
    "Einunddreißig",
    "Eenendertig",
)

PLAYERS = range(2, 10)
MOST_LIVES = 9

# The house rules, with Trettien's defaults.
KNOCK_FROM = Option(
    "knock_from",
    "second_turn",
    "When knocking opens. second_circuit: once everyone has had a turn.",
    choices=("second_turn", "second_circuit", "first_turn"),
    words={
        "second_turn": "no knock on the first turn",
        "second_circuit": "no knock until all have had a turn",
        "first_turn": "a knock on any turn",
    },
)
LIVES = Option(
    "lives",
    3,
    "Lives at the start.",
    span=(1, MOST_LIVES),
    title="number of lives",
    words={1: "1 life", ANY: "{} lives"},
)
SWIMMING = Option(
    "swimming",
    True,
    "A player with no lives left stays in until the next loss.",
    words={True: "swimming", False: "no swimming"},
)
THREE_OF_A_KIND = Option(
    "three_of_a_kind",
    30.5,
    "Its worth. none: it counts as its best suit.",
    choices=(30.5, 30, "none"),
    words={"none": "three of a kind is nothing special", ANY: "three of a kind is worth {}"},
)
THREE_ACES = Option(
    "three_aces",
    "triple",
    "fire: worth 32, ends the round at once, and all the others lose a life.",
    choices=("triple", "fire"),
    words={"triple": "three aces are nothing special", "fire": "three aces end the round"},
)
THIRTY_ONE_COSTS = Option(
    "thirty_one_costs",
    "all_others",
    "Who loses a life when someone has 31. lowest: only the lowest hands, and never a 31.",
    choices=("all_others", "lowest"),
    words={"all_others": "31 costs all the others a life", "lowest": "31 costs only the lowest hand a life"},
)
KNOCKER_PENALTY = Option(
    "knocker_penalty",
    1,
    "Lives lost by a knocker who has the lowest hand.",
    choices=(1, 2),
    words={1: "a lost knock costs 1 life", 2: "a lost knock costs 2 lives"},
)
MAX_CIRCUITS = Option(
    "max_circuits",
    50,
    "Turns per player after which a round with no knock stalls.",
    span=(1, 1000),
    words={1: "rounds of 1 turn each", ANY: "rounds of up to {} turns each"},
)
RANKED_TRIPLES = Option(
    "ranked_triples",
    False,
    "Of several threes of a kind that tie for lowest, only the lowest rank loses. "
    "It has no effect under three_of_a_kind=none.",
    words={True: "the higher three of a kind wins", False: "threes of a kind tie"},
)
KNOCKER_TIE = Option(
    "knocker_tie",
    "loses",
    "safe: a knocker who ties with someone else for the lowest hand loses nothing.",
    choices=("loses", "safe"),
    words={"loses": "a knocker who ties loses", "safe": "a knocker who ties is safe"},
)

COUNTERS = ("turns", "rounds", "ended_by_knock", "ended_by_31", "stalls", "knocks", "knocker_losses")
RATES = (
    Rate("rounds_per_game", "rounds"),
    Rate("rounds_ended_by_knock", "ended_by_knock", per="rounds", is_share=True),
    Rate("rounds_ended_by_31", "ended_by_31", per="rounds", is_share=True),
    Rate("rounds_stalled", "stalls", per="rounds", is_share=True, words="rounds that nobody ended"),
    Rate("knocker_loses", "knocker_losses", per="knocks", is_share=True, words="knocks that cost a life"),
)

POSITION_FLAGS = (
    PositionFlag(
        "lives", "LIST", "Everyone's lives, yours first and then clockwise, as in 3,1,0. Default: as at the start."
    ),
    PositionFlag(
        "turn", "N", "Which turn of the round it is. Count everyone's turns. Default: the first that allows a knock."
    ),
    PositionFlag(
        "known",
        "SEAT=CARDS",
        'Cards that a seat was seen to take, and still holds, as in "2=AH KH". Repeat it for other seats.',
        is_repeated=True,
    ),
    PositionFlag("knocked_by", "SEAT", "The seat that has knocked. You have seat 1, and seat 2 moves next."),
)


# How a round is counted and lost, in words


_KNOCKING_OPENS = {
    "first_turn": "Anyone may knock, on the first turn too.",
    "second_turn": "Nobody may knock on the first turn of a round.",
    "second_circuit": "Nobody may knock until everyone has had a turn.",
}


def describe_rounds(rules: Rules) -> str:
    return join_sentences(
        _describe_values(rules),
        _KNOCKING_OPENS[str(rules["knock_from"])],
        "After a knock the others move once more, and the lowest hand loses a life.",
        _describe_ties_and_knocker(rules),
        _describe_31(rules),
        f"If nobody has knocked after {counted(int(rules['max_circuits']), 'turn')} each, the hands are shown anyway.",
        _describe_lives(rules),
        "The last player in wins.",
    )


def _describe_values(rules: Rules) -> str:
    triple = with_halves(rules["three_of_a_kind"])
    return join_sentences(
        "A hand is worth its best suit.",
        "An ace counts 11, a court card 10, and any other card its number.",
        "" if triple == "none" else f"Three of a kind is worth {triple}.",
        "Three aces are worth 32." if rules["three_aces"] == "fire" else "",
    )


def _describe_ties_and_knocker(rules: Rules) -> str:
    has_ranked_triples = rules["ranked_triples"] and rules["three_of_a_kind"] != "none"
    is_tie_safe = rules["knocker_tie"] == "safe"
    lowest = "lowest alone" if is_tie_safe else "lowest"
    return join_sentences(
        "Of several threes of a kind, only the lowest rank loses." if has_ranked_triples else "",
        f"A knocker who is {lowest} loses two." if rules["knocker_penalty"] == 2 else "",
        "A knocker who ties for lowest loses none." if is_tie_safe else "",
    )


def _describe_31(rules: Rules) -> str:
    if not rules.get("instant_31", True):
        return "No hand ends a round at once, not even 31."
    who_pays = "only the lowest hand loses" if rules["thirty_one_costs"] == "lowest" else "all the others lose"
    return join_sentences(
        f"31 ends the round at once, and {who_pays} a life.",
        "Three aces end it at once, and all the others lose a life." if rules["three_aces"] == "fire" else "",
    )


def _describe_lives(rules: Rules) -> str:
    lives = "1 life" if rules["lives"] == 1 else f"{rules['lives']} lives"
    if rules["swimming"]:
        return f"Everyone has {lives}. With none left you swim, and the next loss puts you out."
    return f"Everyone has {lives}. With none left you are out."
