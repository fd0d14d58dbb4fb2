"""Trettien's part in giving advice: positions from flags, guesses at the hidden cards, and playing them out."""

from typing import Any

import numpy as np

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import copy_lane
from cardsim.compiled.rng import below, child, uniform
from cardsim.compiled.words import Array, Record, index
from cardsim.core.game import NO_FAULT, Batch, Rules
from cardsim.core.match import new_batch
from cardsim.core.policy import Crew
from cardsim.errors import InputError
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import driver as engine
from cardsim.games.trettien.engine.moves import KNOCK
from cardsim.games.trettien.engine.rules import any_illegal, any_playing, look, make_moves, value_hands
from cardsim.games.trettien.engine.scoring import THIRTY_ONE
from cardsim.games.trettien.engine.state import LANES, UNKNOWN
from cardsim.games.trettien.play import reading
from cardsim.games.trettien.play.match import Match
from cardsim.text import cards
from cardsim.text.parsing import read_range, read_whole

_BURN_IN = 3000
_GUESSES_AT_ONCE = 64 * LANES


def imagine(rules: Rules, players: int, hand: list[int], flags: dict[str, Any]) -> Match:
    """A position from flags. The mover has seat 1, and nothing is known of the moves before."""
    middle = cards.read_cards(flags.get("middle", ""))
    if len(hand) != 3 or len(middle) != 3:
        raise InputError('Give three cards each for --hand and --middle, as in --hand "AH KH 7C" --middle "8H 9S QD".')
    cards.refuse_repeats(hand + middle)
    match = Match({**rules, "dealer_choice": False}, players)
    match.check_in_deck(hand + middle)
    if match.view._full_worth(*hand) >= THIRTY_ONE:
        raise InputError(f"{cards.spell(hand)} has ended the round already, so there is no move to make.")
    knocker = (
        read_whole(flags["knocked_by"], "The seat that knocked (you are 1)", 2, players)
        if "knocked_by" in flags
        else None
    )
    first_knock = {"first_turn": 1, "second_turn": 2, "second_circuit": players + 1}[str(rules["knock_from"])]
    since_knock, last = players + 1 - knocker if knocker else 0, players * int(rules["max_circuits"])
    earliest = first_knock + since_knock if knocker else 1
    usual = min(max(earliest, first_knock), last + since_knock)
    turn = read_whole(flags.get("turn", usual), "The turn", earliest, last + since_knock)
    lives = [
        read_whole(each, "Lives", 1 - bool(rules["swimming"]), 9)
        for each in read_range(flags.get("lives", rules["lives"]), "lives")
    ]
    if len(lives) not in (1, players):
        raise InputError(f"Give --lives once for all, or for each of the {players} players, yours first, as in 3,1,0.")

    circuit, position = divmod(turn - 1, players)
    seats = [(each - position) % players for each in range(players)]
    match.parked["seat"][0, :players] = seats
    match.parked["chances"][0, :players] = [lives[seat % len(lives)] + bool(rules["swimming"]) for seat in seats]
    # Stand-ins for the hidden cards: taken in order, three of them never make 31 or three aces.
    spare = [card for card in range(int(match.seen.lowest_card), 52) if card not in hand + middle]
    others = spare[: 3 * players - 3]
    match.open([*others[: 3 * position], *hand, *others[3 * position :], *middle])
    match.hidden.playing[0], match.seen.position, match.seen.circuit[0] = True, position, circuit
    match.rules, match.seen.dealer_choice, match.imagined = rules, rules["dealer_choice"], True
    if knocker:
        match.seen.knocker[0] = seats.index(knocker - 1)
        match.seen.last_move[match.seen.knocker[0], 0] = KNOCK
        match.seen.left_behind[match.seen.knocker[0], :, 0] = middle
    look(match.hidden, match.seen)
    return match


class Guesser:
    def __init__(self, match: Match, crew: Crew, key: int) -> None:
        if not match.is_playing or match.lacks_cards:
            raise InputError("The record ends where new cards are to be dealt. Add them, and ask again.")
        self._match, self._crew, self._key = match, crew, key
        view, seen = match.view, match.seen
        self._unseen = [card for card in range(52) if view.is_unseen(card)]
        # The mover's hand and the known cards stay. Every other slot is filled anew, so no real card leaks.
        self._cards = seen.known[: view.players, :, 0].copy()
        self._cards[seen.position] = view.hand
        self._cards.sort(axis=1)
        if view.must_choose:
            self._cards = np.vstack([self._cards, np.full(3, UNKNOWN, np.uint8)])
        knock = "nobody has knocked" if not view.knocked else "there has been a knock"
        lives = ", ".join(str(view.lives_of(opponent)) for opponent in range(view.players))
        self.assumptions = [
            f"It is turn {view.turn} of the round, {knock}, and the lives are {lives}, yours first.",
            "No earlier move is known: each opponent's hand is as good as the field's tend to be after as many turns."
            if match.imagined
            else (
                "The hidden cards agree with all that you have seen, "
                "and favour hands that the field would have played the same way."
            ),
        ]

    def guess(self, chains: int, each: int) -> Array:
        """Rows of all hands, and after them the middle while it is face down."""
        match, size = self._match, len(self._unseen)
        weights = np.ones((len(self._cards) + 1, size, size, size))
        for position in range(match.view.players):
            if position != match.seen.position:
                weights[position] = reading.weights(match, self._crew, position, self._unseen, self._key)
        slots = np.argwhere(self._cards == UNKNOWN)
        owners = np.array([*slots[:, 0], *[len(self._cards)] * (size - len(slots))], np.int64)
        spans = np.array(
            [[np.searchsorted(owners, owner), (slots[:, 0] == owner).sum()] for owner in range(len(weights))]
        )
        orders = np.zeros((chains * each, size), np.uint8)
        _sample(weights, owners, spans, len(slots), self._key, each, np.zeros(size, np.uint8), orders)
        guesses = np.tile(self._cards, (len(orders), 1, 1))
        guesses[:, slots[:, 0], slots[:, 1]] = np.array(self._unseen, np.uint8)[orders[:, : len(slots)]]
        return guesses

    def play_out(self, move: int, guesses: Array) -> Array:
        """Each seat's finishing place in each guess, after the move."""
        match, places = self._match, []
        starts = [np.array([copy_lane(record, LANES)]) for record in (match.hidden, match.seen)]
        starts[0]["entrant"][0] = np.arange(len(match.hidden.entrant))[:, None] == match.seen.position
        for first in range(0, len(guesses), _GUESSES_AT_ONCE):
            some = guesses[first : first + _GUESSES_AT_ONCE]
            batch, memory = (
                new_batch(GAME, len(some), match.players),
                self._crew.memory(len(some), match.players),
            )
            batch.seating[:, match.to_move] = 1
            starts[1]["memory"] = memory.ctypes.data
            work, parked = [start.copy() for start in starts], engine.new_games(match.seen, len(some))
            keys = (self._key, first)
            queue = np.empty(len(some) + 1, np.int32)
            if not _finish_rounds(
                (starts[0], starts[1]), (work[0], work[1]), some, move, keys, batch, self._crew.calls, parked
            ) or (engine.play_parked(work[0][0], work[1][0], batch, self._crew.calls, parked, queue) != NO_FAULT):
                raise self._crew.unrepeatable_fault()
            places.append(batch.places)
        return np.concatenate(places)


@inline
def _weight(weights: Array, spans: Array, owner: int, order: Array) -> float:
    first, count = spans[owner, 0], spans[owner, 1]
    a, b, c = (
        order[first] if count else 0,
        order[first + 1] if count > 1 else 0,
        order[first + 2] if count > 2 else 0,
    )
    return weights[owner, a, b, c]


@kernel
def _sample(
    weights: Array, owners: Array, spans: Array, hidden: int, key: int, each: int, order: Array, orders: Array
) -> None:
    """Metropolis chains over the orders of the unseen cards, of which the first `hidden` are in hands."""
    for chain in range(len(orders) // each):
        stream, step = child(child(key, 0), chain), 0
        for place in range(len(order)):
            order[place] = place
        for sample in range(chain * each, chain * each + each):
            for _ in range((_BURN_IN if step == 0 else 2 * hidden + 4) if hidden else 0):
                a, rest = below(child(stream, step), hidden)
                b = below(rest, len(order))[0]
                before = _weight(weights, spans, owners[a], order) * _weight(weights, spans, owners[b], order)
                order[a], order[b] = order[b], order[a]
                after = _weight(weights, spans, owners[a], order) * _weight(weights, spans, owners[b], order)
                if after < before * uniform(child(stream, step + 1)):
                    order[a], order[b] = order[b], order[a]
                step += 2
            for place in range(len(order)):
                orders[sample, place] = order[place]


@kernel
def _finish_rounds(
    start: tuple[Array, Array],
    work: tuple[Array, Array],
    guesses: Array,
    move: int,
    keys: tuple[int, int],
    batch: Batch,
    calls: Array,
    parked: Array,
) -> bool:
    """Plays the round to its end in every guess, and parks the games. False if a policy broke a rule."""
    hidden, seen = work[0][0], work[1][0]
    for first in range(0, len(guesses), LANES):
        work[0][0], work[1][0] = start[0][0], start[1][0]
        for lane in range(LANES):
            _lay_guess(
                hidden,
                seen,
                batch,
                guesses,
                first + lane,
                lane,
                child(child(keys[0], 1), keys[1] + first + lane),
            )
        for position in range(seen.players):
            value_hands(hidden, seen, index(position))
        look(hidden, seen)
        for lane in range(LANES):
            seen.move[lane] = move
        any_illegal(hidden, seen)
        make_moves(hidden, seen)
        while any_playing(hidden):
            if not engine.take_turn(hidden, seen, calls):
                return False
        engine.close_rounds(hidden, seen)
        for lane in range(LANES):
            engine.park(hidden, seen, batch, parked, index(lane))
    return True


@inline
def _lay_guess(hidden: Record, seen: Record, batch: Batch, guesses: Array, game: int, lane: int, key: int) -> None:
    seen.game[lane], hidden.round_key[lane] = game, child(key, 0)
    batch.deals[game], batch.luck[game], seen.luck[lane] = child(key, 1), child(key, 2), child(key, 2)
    for position in range(guesses.shape[1]):
        rows = hidden.cards[position] if position < seen.players else hidden.dealt[position]
        for slot in range(3):
            rows[slot, lane] = guesses[game, position, slot]
