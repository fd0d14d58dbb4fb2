"""What the app offers: games, opponents and house rules. The browser can pick nothing else."""

import re
from collections.abc import Mapping

from cardsim.core.game import Game, Rules, all_games
from cardsim.errors import InputError
from cardsim.text.options import Option, Value

# By the policy that plays them.
LEVELS = {
    "expert:level=1": "Beginner",
    "expert:level=2": "Casual",
    "expert:level=3": "Steady",
    "expert:level=4": "Strong",
    "expert": "Expert",
}
_OTHER_OPPONENTS = {
    "master": "Master",
    "coach": "Coach, who learns your ways",
    "early": "Knocks early",
    "holdout": "Holds out for 31",
    "collector": "Collects three of a kind",
    "child": "Overlooks cards",
}
_USUAL_OPPONENTS = ("expert:level=2", "expert:level=2")
OPPONENT_NAMES = ("Ada", "Bo", "Cleo", "Dag", "Eli", "Finn", "Gro", "Hugo")

_RULE_TITLES = {
    "knock_from": "Knocking",
    "lives": "Lives",
    "swimming": "With no lives left",
    "deck": "Deck",
    "three_of_a_kind": "Three of a kind",
    "three_aces": "Three aces",
    "thirty_one_costs": "Who pays for 31",
    "knock_after_swap": "Knocking after a swap",
    "knocker_penalty": "A lost knock",
    "passing": "Passing",
    "dealer_choice": "The dealer",
    "short_stock": "When the cards run out",
    "max_circuits": "Longest round",
    "ranked_triples": "Equal threes of a kind",
    "knocker_tie": "A tie with the knocker",
    "instant_31": "Making 31",
    "books_to_win": "Goal",
    "hand_size": "Deal",
    "open_hands": "Hands",
    "ending": "Ending",
    "lucky_draw": "Drawing what you asked for",
    "turn_passes_to": "After a miss",
    "book_size": "Books",
    "refill": "An empty hand",
}
_HIGHEST_NUMBER_OFFERED = 50


def opponents_in(game: Game) -> dict[str, str]:
    return LEVELS | {policy: title for policy, title in _OTHER_OPPONENTS.items() if policy in game.policy_names}


def values_of(rule: Option) -> list[Value]:
    if isinstance(rule.default, bool):
        return [rule.default, not rule.default]
    lowest, highest = rule.span or (1, 0)
    return [*rule.choices, *range(int(lowest), min(int(highest), _HIGHEST_NUMBER_OFFERED) + 1)]


def menu() -> list[dict[str, object]]:
    return [
        {
            "name": game.name,
            "title": game.title,
            "most_opponents": game.players[-1] - 1,
            "opponent_names": OPPONENT_NAMES,
            "opponents": [{"value": policy, "words": title} for policy, title in opponents_in(game).items()],
            "usual_opponents": _USUAL_OPPONENTS,
            "rules": [_describe(rule) for rule in game.house_rules],
            "presets": game.presets,
        }
        for game in all_games()
    ]


def _describe(rule: Option) -> dict[str, object]:
    values = [{"value": value, "words": rule.in_words(value)} for value in values_of(rule)]
    return {"name": rule.name, "title": _RULE_TITLES[rule.name], "default": rule.default, "values": values}


def rules_in_sentences(game: Game, rules: Rules) -> list[str]:
    """The browser translates one sentence at a time."""
    return re.split(r"(?<=\.) ", game.summary(rules))


def read_opponents(game: Game, given: object) -> list[str]:
    offered = list(opponents_in(game))
    if not isinstance(given, list) or not all(each in offered for each in given):
        raise InputError("Pick the opponents from those that the app offers.")
    return given


def read_rules(game: Game, given: object) -> Rules:
    if not isinstance(given, Mapping):
        raise InputError("Pick the house rules from those that the app offers.")
    rules = game.read_rules(given)
    if any(rules[rule.name] not in values_of(rule) for rule in game.house_rules):
        raise InputError("Pick the house rules from those that the app offers.")
    return rules
