"""What the app offers: games, opponents and house rules. The browser can pick nothing else."""

import re
from collections.abc import Mapping, Sequence

from cardsim.core.game import Game, Rules, all_games
from cardsim.errors import InputError
from cardsim.text.options import Option, Value
from cardsim.text.wording import with_halves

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
    "coach": "Coach",
    "early": "Early knocker",
    "holdout": "31 hunter",
    "collector": "Collector",
    "child": "Child",
}
USUAL_OPPONENT = "expert:level=2"
_USUAL_SETUP = {"opponents": [USUAL_OPPONENT, USUAL_OPPONENT], "rules": {}}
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


def has_knocking(game: Game) -> bool:
    return game.usual_sweep.parameter == "knock"


def values_of(rule: Option) -> list[Value]:
    if isinstance(rule.default, bool):
        return [rule.default, not rule.default]
    if rule.span is None:
        return list(rule.choices)
    lowest, highest = rule.span
    return [*rule.choices, *range(int(lowest), min(int(highest), _HIGHEST_NUMBER_OFFERED) + 1)]


def menu(setups: Mapping[str, object], tables: Mapping[str, object]) -> list[dict[str, object]]:
    """Takes what was last picked for each game: for playing it here, and for the user's real table."""
    return [
        {
            "name": game.name,
            "title": game.title,
            "most_opponents": game.players[-1] - 1,
            "opponents": [{"value": policy, "words": title} for policy, title in opponents_in(game).items()],
            "setup": setups.get(game.name, _USUAL_SETUP),
            "table": tables.get(game.name),
            "has_knocking": has_knocking(game),
            "rules": [_describe(rule) for rule in game.house_rules],
            "presets": game.presets,
        }
        for game in all_games()
    ]


def _describe(rule: Option) -> dict[str, object]:
    values = [{"value": value, "words": with_halves(rule.in_words(value))} for value in values_of(rule)]
    return {"name": rule.name, "title": _RULE_TITLES[rule.name], "default": rule.default, "values": values}


def rules_in_sentences(game: Game, rules: Rules) -> list[str]:
    """The browser translates one sentence at a time."""
    return re.split(r"(?<=\.) ", game.summary(rules))


def is_offered(game: Game, opponents: Sequence[object], rules: Rules) -> bool:
    policies = list(opponents_in(game))
    has_offered_rules = all(rules[rule.name] in values_of(rule) for rule in game.house_rules)
    return has_offered_rules and all(each in policies or is_person(each) for each in opponents)


def is_person(policy: object) -> bool:
    return isinstance(policy, str) and policy.startswith("person:")


def read_rules(game: Game, players: int, given: object) -> Rules:
    rules = game.read_rules(given)
    if players not in game.players or not is_offered(game, [], rules):
        raise InputError("Pick the opponents and the house rules from those that the app offers.")
    try:
        game.check_playable(rules, players)
    except InputError:
        raise InputError("There are not cards enough. Deal fewer, or pick fewer opponents.") from None
    return rules
