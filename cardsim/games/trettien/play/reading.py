"""Reading the opponents: how likely each hand that they could be hiding is.

A reading has, per position, a weight for every way to fill its hidden slots from the unseen cards. It rests
only on what the mover has seen.
"""

from functools import cache
from itertools import combinations, permutations

import numpy as np

from cardsim.compiled.lanes import copy_lane
from cardsim.compiled.rng import child
from cardsim.compiled.words import Array
from cardsim.core.match import ask
from cardsim.core.policy import Crew
from cardsim.games.trettien.engine import rules as laws
from cardsim.games.trettien.engine.dealing import shuffle
from cardsim.games.trettien.engine.moves import knocks
from cardsim.games.trettien.engine.scoring import FIRE, THIRTY_ONE, hand_value
from cardsim.games.trettien.engine.state import LANES, UNKNOWN, new_table
from cardsim.games.trettien.play.match import Match

# How likely a player is to make a move that the field would not. People stray, so no hand is ruled out for it.
_STRAYING = 0.03
_MOVES_READ = 4
_TURNS_TOLD_APART = 4
_PRACTICE_BATCHES = 200


@cache
def value_table(triple: int, aces: int) -> Array:
    table = np.zeros((52, 52, 52), np.uint8)
    for hand in combinations(range(16, 52), 3):
        value = hand_value(*hand, triple, aces)
        for order in permutations(hand):
            table[order] = value
    return table


def _values(match: Match, hands: Array) -> Array:
    return value_table(int(match.seen.triple), int(match.seen.aces))[tuple(hands.T)]


def _with(hidden: Array, shown: list[int]) -> Array:
    return np.hstack([hidden, np.tile(np.array(shown, hidden.dtype), (len(hidden), 1))])


def weights(match: Match, crew: Crew, position: int, unseen: list[int], key: int) -> Array:
    """Indexed by three places in `unseen`, in any order. The places of cards that are known are 0."""
    known = [card for card in match.seen.known[position, :, 0].tolist() if card != UNKNOWN]
    slots, table = 3 - len(known), np.zeros((len(unseen),) * 3)
    if slots == 0:
        return table + 1
    places = np.array(list(combinations(range(len(unseen)), slots)))
    guesses = np.array(unseen)[places]
    values = _values(match, _with(guesses, known))
    likely = (values < THIRTY_ONE).astype(float)
    if match.imagined:
        likely *= _by_turns_had(match, crew, position, key)[values] / np.bincount(values)[values]
    else:
        likely *= _by_moves(match, crew, position, guesses, set(match.hand(position)) - set(known), key)
    for order in permutations(range(slots)):
        table[(*places.T[list(order)], *[0] * (3 - slots))] = likely
    return table


def _by_moves(match: Match, crew: Crew, position: int, guesses: Array, secret: set[int], key: int) -> Array:
    """The cards still secret were held all along, and the rest of each earlier hand has been shown since."""
    past = [
        (turn, sorted(set(turn.hand) - secret))
        for turn in match.turns
        if turn.position == position and secret <= set(turn.hand)
    ]
    likely = np.ones(len(guesses))
    for held in {tuple(shown) for _, shown in past}:
        likely *= _values(match, _with(guesses, list(held))) < THIRTY_ONE
    for turn, shown in past[-_MOVES_READ:] if crew.policies[0].family.telling else ():
        likely *= np.where(_would_play(match, crew, turn, _with(guesses, shown), key) == turn.move, 1, _STRAYING)
    return likely


def _would_play(match: Match, crew: Crew, turn: Match.Turn, hands: Array, key: int) -> Array:
    hidden, seen = new_table(match.rules, match.players)[0], copy_lane(match.before(turn), LANES)
    hidden.fresh[:], seen.game[:], moves = True, np.arange(LANES), []
    for start in range(0, len(hands), LANES):
        some, memory = hands[start : start + LANES], crew.memory(LANES, match.players)
        hidden.cards[turn.position], hidden.playing[:] = np.resize(some, (LANES, 3)).T, True
        hidden.value[turn.position] = np.resize(_values(match, some), LANES)
        seen.luck[:], seen.memory = (key >> 1) + start + np.arange(LANES), memory.ctypes.data
        laws.look(hidden, seen)
        ask(seen, crew.calls[:1])
        moves.append(seen.move[: len(some)].copy())
    return np.concatenate(moves)


def _by_turns_had(match: Match, crew: Crew, position: int, key: int) -> Array:
    """Where no moves are known: how often a player of the field holds each value, after as many turns."""
    seen, knocker = match.seen, position == match.seen.knocker[0]
    had = min(int(seen.circuit[0]) + (position < seen.position), _TURNS_TOLD_APART)
    counts = _field_hands(crew, tuple(match.rules.items()), match.players, int(seen.players), key)[int(knocker)]
    # A knock that the field never makes so early is read as any of its knocks.
    usual = counts[had] if counts[had].sum() >= 30 else counts[1:].sum(axis=0)
    return np.ones(FIRE + 1) if not usual.any() else usual + 0.002 * usual.sum() / len(usual)


@cache
def _field_hands(crew: Crew, rules: tuple[tuple[str, int], ...], seats: int, players: int, key: int) -> Array:
    """Counts of hand values in the field's own rounds, by whether the player has just knocked, and turns had."""
    counts = np.zeros((2, _TURNS_TOLD_APART + 1, FIRE + 1))
    hidden, seen = new_table(dict(rules), seats)
    seen.players, hidden.occupied[:], seen.game[:] = players, True, np.arange(LANES)
    seen.chances[:], seen.seat[:] = seen.lives + seen.swimming, np.arange(len(seen.seat))[:, None]
    for batch in range(max(_PRACTICE_BATCHES // crew.policies[0].family.cost, 4)):
        memory = crew.memory(LANES, seats)
        hidden.deals[:] = seen.luck[:] = (child(key, batch) >> 2) + np.arange(LANES)
        hidden.playing[:], seen.memory = False, memory.ctypes.data
        shuffle(hidden, seen)
        laws.open_round(hidden, seen)
        for turn in range(-int(seen.choosing), players * _TURNS_TOLD_APART):
            mover, is_open = int(seen.position), (hidden.playing == 1) & (seen.knocker > players)
            laws.look(hidden, seen)
            ask(seen, crew.calls[:1])
            if laws.any_illegal(hidden, seen):
                raise crew.unrepeatable_fault()
            laws.make_moves(hidden, seen)
            if turn >= 0:
                knocked = np.array(knocks(seen.move[is_open]), int)
                np.add.at(counts[:, turn // players + 1], (knocked, hidden.value[mover][is_open]), 1)
    return counts
