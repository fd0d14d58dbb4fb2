"""Hopp i havet's part in giving advice: positions from flags, and playing guesses at the deck out."""

from typing import Any

import numpy as np

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import copy_lane
from cardsim.compiled.rng import child
from cardsim.compiled.words import Array, Record, lowest_bit, wide
from cardsim.core.game import NO_FAULT, Batch, Rules
from cardsim.core.match import new_batch
from cardsim.core.policy import Crew
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet import GAME, hand_size
from cardsim.games.hopp_i_havet.engine import driver as engine
from cardsim.games.hopp_i_havet.engine.rules import any_illegal, make_moves, open_turn
from cardsim.games.hopp_i_havet.engine.state import LANES, NO_RANK
from cardsim.games.hopp_i_havet.play import reading
from cardsim.games.hopp_i_havet.play.match import Match
from cardsim.text import cards

_GUESSES_AT_ONCE = 64 * LANES


def imagine(rules: Rules, players: int, hand: list[int], flags: dict[str, Any]) -> Match:
    """The first ask of a game. Later ones hang on all that has been asked, which takes a record."""
    size = hand_size(rules, players)
    if flags or len(hand) != size or rules["open_hands"]:
        raise InputError(
            f"In Hopp i havet, --hand takes the {size} cards of a game's first, hidden hand, "
            "and no more flags. Use --record for any other position."
        )
    cards.refuse_repeats(hand)
    # Stand-ins for the hidden cards, suit by suit. The advice assumes whatever books they make, which is seldom any.
    match = Match(rules, players)
    match.open(hand + sorted(set(range(52)) - set(hand), key=lambda card: (card & 3, card)))
    return match


class Guesser:
    def __init__(self, match: Match, crew: Crew, key: int) -> None:
        self._match, self._crew, self._key = match, crew, key
        self._rows, self._starts, places, gained = reading.bounds(match)
        seats = [(match.view.seat - 1 + position) % match.players for position in range(match.players)]
        self._places, self._gained = places[seats], (gained[seats] << 2 * np.arange(13)).sum(axis=1)
        self.assumptions = [
            (
                "The hidden cards agree with every ask, answer, draw and book so far, "
                "and all such deals are equally likely."
            )
        ]

    def guess(self, chains: int, each: int) -> Array:
        decks = np.zeros((chains * each, 52), np.uint8)
        reading.sample_decks(
            self._rows, self._starts, child(self._key, 0) >> 1, each, np.zeros((3, 52), np.int64), decks
        )
        return decks

    def play_out(self, move: int, decks: Array) -> Array:
        """Each seat's finishing place in each guess, after the move."""
        match, places = self._match, []
        starts = [np.array([copy_lane(record, LANES)]) for record in (match.hidden, match.seen)]
        starts[0]["entrant"][0] = np.arange(len(match.hidden.entrant))[:, None] == 0
        starts[1]["keeps_notes"] = not self._crew.is_plain
        for first in range(0, len(decks), _GUESSES_AT_ONCE):
            some = decks[first : first + _GUESSES_AT_ONCE]
            batch, memory = (
                new_batch(GAME, len(some), match.players),
                self._crew.memory(len(some), match.players),
            )
            starts[1]["memory"] = memory.ctypes.data
            work = [start.copy() for start in starts]
            if not _play_out(
                (starts[0], starts[1]),
                (work[0], work[1]),
                some,
                (self._places, self._gained),
                move,
                (self._key, first),
                batch,
                self._crew.calls,
            ):
                raise self._crew.unrepeatable_fault()
            places.append(batch.places)
        return np.concatenate(places)


@kernel
def _play_out(
    start: tuple[Array, Array],
    work: tuple[Array, Array],
    decks: Array,
    holdings: tuple[Array, Array],
    move: int,
    keys: tuple[int, int],
    batch: Batch,
    calls: Array,
) -> bool:
    hidden, seen = work[0][0], work[1][0]
    for first in range(0, len(decks), LANES):
        work[0][0], work[1][0] = start[0][0], start[1][0]
        for lane in range(LANES):
            seen.game[lane], seen.luck[lane] = first + lane, child(child(keys[0], 1), keys[1] + first + lane)
            _lay_guess(hidden, decks[first + lane], holdings[0], holdings[1], lane)
            seen.move[lane] = move
        open_turn(hidden, seen)
        any_illegal(hidden, seen)
        make_moves(hidden, seen)
        if engine.play_on(hidden, seen, batch, calls, wide(-1), len(decks)) != NO_FAULT:
            return False
    return True


@inline
def _lay_guess(hidden: Record, deck: Array, places: Array, gained: Array, lane: int) -> None:
    for place in range(52):
        hidden.deck[lane, place] = deck[place] << 2
    for position in range(len(places)):
        hand, drawn, rank = gained[position], places[position], NO_RANK
        while drawn:
            rank = wide(deck[lowest_bit(drawn)])
            hand, drawn = hand + (1 << 2 * rank), drawn & drawn - 1
        hidden.hands[position, lane] = hand
        if hidden.just_drawn[position, lane] != NO_RANK:
            hidden.just_drawn[position, lane] = rank
