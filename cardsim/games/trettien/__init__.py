"""Trettien: its names, house rules and statistics."""

from cardsim.core.game import Caveat, PositionFlag, Rate, UsualSweep
from cardsim.games.trettien.parts import Trettien
from cardsim.text.options import Option

MOST_LIVES = 9

HOUSE_RULES = (
    Option(
        "knock_from",
        "second_turn",
        "When knocking opens. second_circuit: once everyone has had a turn.",
        choices=("second_turn", "second_circuit", "first_turn"),
    ),
    Option("lives", 3, "Lives at the start.", span=(1, MOST_LIVES)),
    Option("swimming", True, "A player with no lives left stays in until the next loss."),
    Option("deck", 32, "Cards in the deck. 36 adds the sixes.", choices=(32, 36)),
    Option("three_of_a_kind", 30.5, "Its worth. none: it counts as its best suit.", choices=(30.5, 30, "none")),
    Option(
        "three_aces",
        "triple",
        "fire: worth 32, ends the round at once, and all the others lose a life.",
        choices=("triple", "fire"),
    ),
    Option(
        "thirty_one_costs",
        "all_others",
        "Who loses a life when someone has 31. lowest: only the lowest hands, and never a 31.",
        choices=("all_others", "lowest"),
    ),
    Option("knock_after_swap", False, "A player may swap and knock in one turn."),
    Option("knocker_penalty", 1, "Lives lost by a knocker who has the lowest hand.", choices=(1, 2)),
    Option("passing", True, "false: until someone knocks, a player must swap or knock."),
    Option("dealer_choice", False, "The dealer first keeps their cards, or trades them for the unseen middle."),
    Option(
        "short_stock",
        "reshuffle",
        "What happens when no new middle can be dealt. A showdown counts as a stall.",
        choices=("reshuffle", "showdown"),
    ),
    Option("max_circuits", 50, "Turns per player after which a round with no knock stalls.", span=(1, 1000)),
)

GAME = Trettien(
    name="trettien",
    title="Trettien",
    also_known_as=("Schwimmen", "Thirty-one"),
    package=__name__,
    players=range(2, 10),
    summary=(
        "Everyone holds three cards, and three lie open in the middle. "
        "A turn is to swap one card, swap all three, pass or knock. "
        "A hand is worth its best suit, and three of a kind 30½. "
        "After a knock the others move once more, and the lowest hand loses a life; "
        "31 costs all the others one at once. "
        "The last player in wins."
    ),
    house_rules=HOUSE_RULES,
    presets={"schwimmen": {"dealer_choice": True, "three_aces": "fire", "thirty_one_costs": "lowest"}},
    counters=("turns", "rounds", "ended_by_knock", "ended_by_31", "stalls", "knocks", "knocker_losses"),
    length_counter="turns",
    rates=(
        Rate("rounds_per_game", "rounds"),
        Rate("rounds_ended_by_knock", "ended_by_knock", per="rounds", is_share=True),
        Rate("rounds_ended_by_31", "ended_by_31", per="rounds", is_share=True),
        Rate("rounds_stalled", "stalls", per="rounds", is_share=True),
        Rate("knocker_loses", "knocker_losses", per="knocks", is_share=True),
    ),
    usual_policy="threshold:knock=25",
    usual_sweep=UsualSweep(policy="threshold", parameter="knock", values="17..30,30.5,31"),
    caveats=(
        Caveat(
            policies=("threshold", "chart"),
            parameter="swaps",
            value="hasty",
            text=(
                "With swaps=hasty, the default, a player knocks even when a better card lies open. "
                "Try swaps=patient, careful or expert too, since the answer may differ. "
                "Write threshold:swaps=patient for a policy, or add --swaps to chart, "
                "or sweep with --vary knock=20..30 --vary swaps=hasty,patient."
            ),
        ),
    ),
    position_flags=(
        PositionFlag("middle", "CARDS", "The open cards."),
        PositionFlag(
            "lives", "LIST", "Everyone's lives, yours first and then clockwise, as in 3,1,0. Default: as at the start."
        ),
        PositionFlag("turn", "N", "The round's turn, counting everyone's. Default: the first that allows a knock."),
        PositionFlag("knocked_by", "SEAT", "The seat that has knocked. You are 1, and 2 moves next."),
    ),
    example_position='--hand "AH KH 7C" --middle "8H 9S QD"',
)
