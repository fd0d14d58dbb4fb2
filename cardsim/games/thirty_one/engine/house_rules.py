"""The shared house rules as numbers, for compiled code. Users' words for them are read here and nowhere else."""

from cardsim.compiled.datatypes import Bool, Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State
from cardsim.compiled.words import wide
from cardsim.core.game import Rules
from cardsim.games.thirty_one import PLAYERS
from cardsim.text.cards import CARD_COUNT

# The engine counts a hand's value in half points, so that 30½ is a whole number.
THIRTY_ONE = 2 * 31
FIRE = 2 * 32
ABOVE_ANY_VALUE = FIRE + 1


class SharedRules(State):
    """A game's own house rules are declared in a subclass."""

    first_knocker: Byte  # positions before this one may not knock in the first circuit
    lives: Byte
    swimming: Bool
    triple_value: Byte  # 0 where three of a kind counts as its best suit
    three_aces_value: Byte
    ranks_triples: Bool
    only_lowest_pays_for_31: Bool
    knocker_penalty: Byte
    tied_knocker_is_safe: Bool
    max_circuits: Short

    # Each game fills these two in itself.
    lowest_card: Byte  # of the deck
    instant_value: Byte  # a hand worth this or more ends the round at once


def encode_shared_rules(rules: Rules) -> dict[str, object]:
    """Returns the values of the fields that all games fill in alike."""
    triple_value = 0 if rules["three_of_a_kind"] == "none" else int(2 * float(rules["three_of_a_kind"]))
    return {
        "first_knocker": first_knocking_turn(rules, PLAYERS[-1]) - 1,
        "lives": rules["lives"],
        "swimming": rules["swimming"],
        "triple_value": triple_value,
        "three_aces_value": FIRE if rules["three_aces"] == "fire" else triple_value,
        "ranks_triples": rules["ranked_triples"] and triple_value > 0,
        "only_lowest_pays_for_31": rules["thirty_one_costs"] == "lowest",
        "knocker_penalty": rules["knocker_penalty"],
        "tied_knocker_is_safe": rules["knocker_tie"] == "safe",
        "max_circuits": rules["max_circuits"],
    }


def first_knocking_turn(rules: Rules, players: int) -> int:
    """Returns the first turn of a round on which a knock is allowed. Turns count from 1, and count everyone's."""
    turns = {"first_turn": 1, "second_turn": 2, "second_circuit": players + 1}
    return turns[str(rules["knock_from"])]


@inline
def whole_deck(rules: SharedRules) -> int:
    """Returns the set of all cards in play."""
    return (1 << CARD_COUNT) - (1 << wide(rules.lowest_card))
