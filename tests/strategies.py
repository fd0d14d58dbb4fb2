"""Hypothesis strategies for games under any house rules. A new house rule is drawn without an edit here."""

from functools import cache

from hidden_cards import count_moves, cut_before_move
from hypothesis import assume
from hypothesis import strategies as st

import cardsim
from cardsim.core.builtin import builtins_of
from cardsim.core.game import find_game

seeds = st.integers(0, 2**32)

# Policies that play very differently, so that games among them reach every rule.
VARIED_POLICIES = {
    "trettien": ["random", "threshold:knock=31", "threshold:knock=21"],
    "hopp-i-havet": ["random", "memory", "greedy"],
    "scat": ["random", "threshold:knock=32,gain=6", "threshold:knock=21,gain=1"],
}

# Above these values a game is too long to follow move by move. Any other rule is drawn from its whole span.
_LARGEST_FOR_SHORT_GAMES = {"lives": 5, "max_circuits": 50}


def builtin_names(game):
    return [policy.name for policy in builtins_of(find_game(game))]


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


def _rule_values(game, rule, players):
    """Draws a value of one rule."""
    values = values_to_try(game, rule, players, _LARGEST_FOR_SHORT_GAMES.get(rule.name))
    if rule.span:
        # The default would otherwise be rare among the numbers.
        return st.sampled_from([rule.default, *values])
    return st.sampled_from(values)


# Games


@st.composite
def game_arguments(draw, game, **fixed_rules):
    """Draws `players`, `rules` and `seed`, as keyword arguments for `cardsim.trace` and `cardsim.simulate`."""
    description = find_game(game)
    players = draw(st.sampled_from(description.players))
    rules = {rule.name: draw(_rule_values(game, rule, players)) for rule in description.house_rules}
    rules |= fixed_rules
    assume(_is_playable(game, rules, players))
    return {"players": players, "rules": rules, "seed": draw(seeds)}


def varied_seats(game, players):
    """Draws a policy for each seat."""
    return st.lists(st.sampled_from(VARIED_POLICIES[game]), min_size=players, max_size=players)


@st.composite
def finished_games(draw, game, policy, **fixed_rules):
    """Draws the record of a whole game, in which everyone plays by one policy."""
    [record] = cardsim.trace(game, policy, **draw(game_arguments(game, **fixed_rules)))
    return record


@st.composite
def unfinished_games(draw, game, policy, within_moves=None, **fixed_rules):
    """Draws a record that stops where someone is to move. `within_moves` keeps that near the start."""
    record = draw(finished_games(game, policy, **fixed_rules))
    moves = count_moves(record)
    assume(moves > 0)
    if within_moves is not None:
        moves = min(moves, within_moves)
    return cut_before_move(record, draw(st.integers(0, moves - 1)))
