"""Scat's house rules as numbers, for compiled code. Users' words for its own are read here and nowhere else."""

from cardsim.compiled.state import filled_state
from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.house_rules import ABOVE_ANY_VALUE, THIRTY_ONE, SharedRules, encode_shared_rules


def encode_house_rules(rules: Rules) -> SharedRules:
    return filled_state(
        SharedRules,
        **encode_shared_rules(rules),
        lowest_card=0,
        instant_value=THIRTY_ONE if rules["instant_31"] else ABOVE_ANY_VALUE,
    )
