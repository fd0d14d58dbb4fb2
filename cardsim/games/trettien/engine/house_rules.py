"""The house rules as numbers, for compiled code. Users' words for them are read here and nowhere else."""

from cardsim.compiled.datatypes import Bool, Byte, Short
from cardsim.compiled.state import State, filled_state
from cardsim.core.game import Rules
from cardsim.games.trettien import GAME
from cardsim.text.cards import SEVEN, SIX

# The engine counts a hand's value in half points, so that 30½ is a whole number.
THIRTY_ONE = 2 * 31
FIRE = 2 * 32


class HouseRules(State):
    first_knocker: Byte  # positions before this one may not knock in the first circuit
    lives: Byte
    swimming: Bool
    lowest_card: Byte
    triple_value: Byte  # 0 where three of a kind counts as its best suit
    three_aces_value: Byte
    only_lowest_pays_for_31: Bool
    knock_after_swap: Bool
    knocker_penalty: Byte
    passing: Bool
    dealer_choice: Bool
    reshuffles_short_stock: Bool
    max_circuits: Short


def encode_house_rules(rules: Rules) -> HouseRules:
    triple_value = 0 if rules["three_of_a_kind"] == "none" else int(2 * float(rules["three_of_a_kind"]))
    lowest_rank = SIX if rules["deck"] == 36 else SEVEN
    return filled_state(
        HouseRules,
        first_knocker=first_knocking_turn(rules, GAME.players[-1]) - 1,
        lives=rules["lives"],
        swimming=rules["swimming"],
        lowest_card=4 * lowest_rank,
        triple_value=triple_value,
        three_aces_value=FIRE if rules["three_aces"] == "fire" else triple_value,
        only_lowest_pays_for_31=rules["thirty_one_costs"] == "lowest",
        knock_after_swap=rules["knock_after_swap"],
        knocker_penalty=rules["knocker_penalty"],
        passing=rules["passing"],
        dealer_choice=rules["dealer_choice"],
        reshuffles_short_stock=rules["short_stock"] == "reshuffle",
        max_circuits=rules["max_circuits"],
    )


def first_knocking_turn(rules: Rules, players: int) -> int:
    """Returns the first turn of a round on which a knock is allowed. Turns count from 1, and count everyone's."""
    turns = {"first_turn": 1, "second_turn": 2, "second_circuit": players + 1}
    return turns[str(rules["knock_from"])]
