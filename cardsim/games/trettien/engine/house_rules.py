"""Trettien's own house rules as numbers, for compiled code. Users' words for them are read here and nowhere else."""

from cardsim.compiled.datatypes import Bool
from cardsim.compiled.state import filled_state
from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.house_rules import THIRTY_ONE, SharedRules, encode_shared_rules
from cardsim.text.cards import SEVEN, SIX


class HouseRules(SharedRules):
    knock_after_swap: Bool
    passing: Bool
    dealer_choice: Bool
    reshuffles_short_stock: Bool


def encode_house_rules(rules: Rules) -> HouseRules:
    lowest_rank = SIX if rules["deck"] == 36 else SEVEN
    return filled_state(
        HouseRules,
        **encode_shared_rules(rules),
        lowest_card=4 * lowest_rank,
        instant_value=THIRTY_ONE,
        knock_after_swap=rules["knock_after_swap"],
        passing=rules["passing"],
        dealer_choice=rules["dealer_choice"],
        reshuffles_short_stock=rules["short_stock"] == "reshuffle",
    )
