"""Hypothesis strategies for games under any house rules. A new house rule is drawn without an edit here.

All of a game follows from one drawn seed. Given a draw for each rule, Hypothesis would spend most of its examples
on near copies of a few games.
"""

import math
from functools import cache
from random import Random

from hidden_cards import count_moves, cut_before_move
from hypothesis import strategies as st

import cardsim
from cardsim.core.builtin import builtins_of
from cardsim.core.game import find_game

seeds = st.integers(0, 2**32)
randoms = st.integers(0, 2**64).map(Random)

# Policies that play very differently, so that games among them reach every rule.
VARIED_POLICIES = {
    "trettien": ["random", "threshold:knock=31", "threshold:knock=21"],
    "hopp-i-havet": ["random", "memory", "greedy"],
    "scat": ["random", "threshold:knock=32,gain=6", "threshold:knock=21,gain=1"],
}

# Above these values a game is too long to follow move by move. Any other rule is drawn from its whole span.
_LARGEST_FOR_SHORT_GAMES = {"lives": 5, "max_circuits": 50}


def builtin_names(game):
    """The coach is too slow to be among them, and has tests of its own."""
    return [policy.name for policy in builtins_of(find_game(game)) if not policy.searches]


# The values of a house rule


@cache
def values_to_try(game, rule, players, largest=None):
    """Returns a rule's default and its choices. Of a span it adds the three lowest, the middle and the highest.

    It leaves out the numbers above `largest`, and the values that so many players cannot play by.
    """
    if isinstance(rule.default, bool):
        return [rule.default, not rule.default]

    def playable(values):
        return [value for value in values if _is_playable(game, {rule.name: value}, players)]

    values = [rule.default, *playable(rule.choices)]
    numbers = playable(number for number in _numbers_in_span(rule) if largest is None or number <= largest)
    if numbers:
        values += [*numbers[:3], numbers[len(numbers) // 2], numbers[-1]]
    return list(dict.fromkeys(values))


def _numbers_in_span(rule):
    """Returns all the whole numbers in a rule's span. If it takes fractions too, it returns ten even steps."""
    if rule.span is None:
        return []
    low, high = rule.span
    if rule.whole:
        return range(int(low), int(high) + 1)
    return [*(low + (high - low) * step / 10 for step in range(10)), high]


def _is_playable(game, rules, players):
    description = find_game(game)
    all_rules = description.read_rules(rules)
    try:
        description.check_playable(all_rules, players)
    except cardsim.InputError:
        return False
    return True


def _random_value(game, rule, players, random):
    values = values_to_try(game, rule, players, _LARGEST_FOR_SHORT_GAMES.get(rule.name))
    # The default would otherwise be rare among the numbers.
    return random.choice([rule.default, *values] if rule.span else values)


# Games


def _random_arguments(game, fixed_rules, random):
    description = find_game(game)
    while True:
        players = random.choice(description.players)
        rules = {rule.name: _random_value(game, rule, players, random) for rule in description.house_rules}
        rules |= fixed_rules
        if _is_playable(game, rules, players):
            return {"players": players, "rules": rules, "seed": random.randrange(2**32)}


def _random_record(game, policy, fixed_rules, random):
    [record] = cardsim.trace(game, policy, **_random_arguments(game, fixed_rules, random))
    return record


def game_arguments(game, **fixed_rules):
    """Draws `players`, `rules` and `seed`, as keyword arguments for `cardsim.trace` and `cardsim.simulate`."""
    return randoms.map(lambda random: _random_arguments(game, fixed_rules, random))


def varied_tables(game):
    """Draws a policy for each seat, and the `game_arguments` that go with them."""

    def table(random):
        arguments = _random_arguments(game, {}, random)
        return random.choices(VARIED_POLICIES[game], k=arguments["players"]), arguments

    return randoms.map(table)


def finished_games(game, policy, **fixed_rules):
    """Draws the record of a whole game, in which everyone plays by one policy."""
    return randoms.map(lambda random: _random_record(game, policy, fixed_rules, random))


def unfinished_games(game, policy, within_moves=math.inf, **fixed_rules):
    """Draws a record that stops where someone is to move. `within_moves` keeps that near the start."""

    def cut_record(random):
        while True:
            record = _random_record(game, policy, fixed_rules, random)
            if moves := min(count_moves(record), within_moves):
                return cut_before_move(record, random.randrange(moves))

    return randoms.map(cut_record)
