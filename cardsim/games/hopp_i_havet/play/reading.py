"""Guessing the deck from what one seat has seen.

All that the table has shown comes down to bounds: so many cards of a rank lie at such and such places in the
deck. A Markov chain walks over all decks, drawn towards those that break no bound, and only those are kept.
Every deck that agrees with the game so far is then as likely as any other.
"""

import numpy as np

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, uniform
from cardsim.compiled.words import Array, count_bits, index, wide
from cardsim.games.hopp_i_havet.engine.state import NO_RANK
from cardsim.games.hopp_i_havet.play.match import Match

_BURN_IN, _STEPS_BETWEEN = 4000, 60
# The chance of a step that breaks one more bound. Such steps join decks that no single swap does.
_LENIENCE = 0.004


def bounds(match: Match) -> tuple[Array, Array, Array, Array]:
    """The bounds as rows of (places as bits, least, most), sorted by rank; where each rank's rows start; each
    seat's places in the deck; and what it has gained of each rank otherwise than by drawing."""
    size, places = int(match.seen.book_size), [0] * match.players
    gained, found = np.zeros((match.players, 13), np.int64), set()

    def holds(seat: int, rank: int, least: int, most: int) -> None:
        found.add((rank, places[seat], int(least - gained[seat, rank]), int(most - gained[seat, rank])))

    # The order within a dealt hand means nothing, and must not steer the chain.
    hand = int(match.seen.hand_size)
    deck = [card for seat in range(match.players) for card in sorted(match.deck[seat * hand : seat * hand + hand])]
    deck += match.deck[len(deck) :]
    asking, drawn = False, 0
    for kind, seat, rank, number in match.events:
        if kind == "ask":
            holds(seat, rank, 1, size - 1)
            gained[seat, rank], asking, drawn = gained[seat, rank] + number, True, 0
        elif kind == "given":
            holds(seat, rank, number, number)
            gained[seat, rank] -= number
        elif kind == "book":
            holds(seat, rank, size, size if asking else 4)
            gained[seat, rank] -= size
            if asking and drawn:
                found.add((rank, drawn, 1, 1))
        else:
            drawn = 1 << number
            places[seat] |= drawn
            if seat == match.to_move or match.seen.open_hands:
                found.add((deck[number] >> 2, drawn, 1, 1))
            elif rank != NO_RANK:
                found.add((rank, drawn, kind == "lucky", kind == "lucky"))
    for seat in range(match.players):
        for rank in range(13):
            holds(seat, rank, 0, size - 1)
    rows = np.array(sorted(found), np.int64)
    return rows[:, 1:].copy(), np.searchsorted(rows[:, 0], np.arange(14)), np.array(places), gained


@inline
def _broken(rows: Array, starts: Array, rank: int, lying: int) -> int:
    """By how much a rank that lies at these places misses its bounds."""
    missed = 0
    for each in range(starts[index(rank)], starts[index(rank + 1)]):
        count = count_bits(rows[index(each), 0] & lying)
        missed += max(rows[index(each), 1] - count, count - rows[index(each), 2], 0)
    return missed


@kernel
def sample_decks(rows: Array, starts: Array, key: int, each: int, room: Array, decks: Array) -> None:
    """Fills `decks` with ranks, `each` of them from one chain after another. `room` is three rows of 52."""
    deck, lying, missed = room[0], room[1], room[2]
    for chain in range(len(decks) // each):
        stream, step, total = child(key, chain), 0, 0
        for place in range(52):
            deck[place] = place >> 2
        for rank in range(13):
            lying[rank] = 15 << 4 * rank
            missed[rank] = _broken(rows, starts, rank, lying[rank])
            total += missed[rank]
        sample = chain * each
        while sample < chain * each + each:
            # The deck is looked at after a fixed number of steps, and not as soon as it fits, which would be biased.
            for _ in range(_STEPS_BETWEEN):
                a, rest = below(child(stream, step), 52)
                b, step = below(rest, 52)[0], step + 2
                first, second, both = deck[a], deck[b], 1 << a | 1 << b
                if first != second:
                    one, other = (
                        _broken(rows, starts, first, lying[first] ^ both),
                        _broken(rows, starts, second, lying[second] ^ both),
                    )
                    worse = one + other - missed[first] - missed[second]
                    if worse <= 0 or uniform(child(stream, step - 1)) < _LENIENCE ** wide(worse):
                        deck[a], deck[b], missed[first], missed[second] = second, first, one, other
                        lying[first], lying[second], total = (
                            lying[first] ^ both,
                            lying[second] ^ both,
                            total + worse,
                        )
            if total == 0 and step > 2 * _BURN_IN:
                for place in range(52):
                    decks[sample, place] = deck[place]
                sample += 1
