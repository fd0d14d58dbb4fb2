"""Turns a game's events into bounds on the deck, and draws decks that keep them.

All that everybody has seen comes down to statements of one form: among such and such places of the deck lie at
least so many cards of a rank, and at most so many.

The decks are drawn by the Metropolis algorithm. A chain walks over all decks by trading two unknown cards at a time.
It is drawn towards the decks that break no bound. It is looked at after each short walk, and a walk that has ended on
a deck which breaks a bound is taken back.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.compiled.state import State, layout_of, overwrite, scratch_state
from cardsim.compiled.words import count_bits, index
from cardsim.core.cards import CARD_COUNT, RANK_ALONE, RANK_COUNT, UNSEEN, cards_in_set, rank_of, set_of_cards
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.events import Asked, Event


class Bound(NamedTuple):
    rank: int
    places: int  # a set, with one bit for each place in the deck
    least: int
    most: int


class HandSources(NamedTuple):
    """A hand is the cards at some places of the deck, plus its gains."""

    places: int
    gains: Longs  # for each rank: the cards got from others, less those given away or laid down


class Deductions:
    """What everybody can tell of the deck. It takes in one event after another."""

    def __init__(self, events: Iterable[Event], players: int, book_size: int, lucky_draw: bool) -> None:
        self.askers: list[HandSources] = []  # at each ask
        self._bounds: set[Bound] = set()
        self._places_taken = [0] * players
        self._gains = np.zeros((players, RANK_COUNT), np.int64)
        self._book_size = book_size
        self._lucky_draw = lucky_draw
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if isinstance(event, Asked):
            self._add_ask(event)
        self._places_taken[event.seat] |= set_of_cards(event.places)
        for place, rank in zip(event.places, event.shown, strict=False):
            self._bounds.add(Bound(rank, 1 << place, 1, 1))
        # A new hand can hold more than one pair of a rank.
        most = self._book_size if isinstance(event, Asked) else 4
        for rank in event.books:
            self._bounds.add(self.holding(event.seat, rank, self._book_size, most))
            self._gains[event.seat, rank] -= self._book_size

    def hand_of(self, seat: int) -> HandSources:
        return HandSources(self._places_taken[seat], self._gains[seat].copy())

    @property
    def bounds(self) -> list[Bound]:
        """Those of the events, and that nobody holds a whole book now."""
        seats = range(len(self._places_taken))
        no_books = {self.holding(seat, rank, 0, self._book_size - 1) for seat in seats for rank in range(RANK_COUNT)}
        return sorted(self._bounds | no_books)

    def holding(self, seat: int, rank: int, least: int, most: int) -> Bound:
        """Returns the bound that a seat holds so many cards of a rank now."""
        gained = int(self._gains[seat, rank])
        return Bound(rank, self._places_taken[seat], least - gained, most - gained)

    def _add_ask(self, ask: Asked) -> None:
        self.askers.append(self.hand_of(ask.seat))
        self._bounds.add(self.holding(ask.seat, ask.rank, 1, self._book_size - 1))
        self._bounds.add(self.holding(ask.asked, ask.rank, ask.cards_got, ask.cards_got))
        self._gains[ask.seat, ask.rank] += ask.cards_got
        self._gains[ask.asked, ask.rank] -= ask.cards_got
        for place in ask.places:
            if self._lucky_draw and not ask.shown:
                self._bounds.add(Bound(ask.rank, 1 << place, 0, 0))
            # A book that follows a draw has the drawn card in it.
            self._bounds.update(Bound(rank, 1 << place, 1, 1) for rank in ask.books)


def filled_in(known_deck: Sequence[int], bounds: Sequence[Bound], cards_dealt: int) -> list[int]:
    """Returns a partly known deck with the ranks that the bounds plainly give away."""
    deck = list(known_deck)
    while found := _next_places_found(deck, bounds, cards_dealt):
        rank, places = found
        for place in places:
            deck[place] = RANK_ALONE + rank
    return deck


def _next_places_found(deck: list[int], bounds: Sequence[Bound], cards_dealt: int) -> tuple[int, list[int]] | None:
    """Returns a rank, and some unknown places that must hold it."""
    unknown = set_of_cards(place for place, card in enumerate(deck) if card == UNSEEN)
    for rank in range(RANK_COUNT):
        holders = set_of_cards(place for place, card in enumerate(deck) if card != UNSEEN and rank_of(card) == rank)
        counts = {bound: (bound.places & holders).bit_count() for bound in bounds if bound.rank == rank}
        may_hold = unknown
        for bound in counts:
            if counts[bound] == bound.most:
                may_hold &= ~bound.places
        for bound in counts:
            lacking = bound.least - counts[bound]
            places = cards_in_set(bound.places & may_hold) if lacking > 0 else []
            # The order of the cards that one player was dealt means nothing.
            if places and (len(places) == lacking or places[-1] < cards_dealt):
                return rank, places[:lacking]
    return None


# Drawing decks


_STEPS_PER_WALK = 60
_BURN_IN_WALKS = 30
# A deck that keeps the bounds is found within some dozens of walks, if there is one.
_WALKS_TO_GIVE_UP = 20_000
# A step that misses the bounds by one card more has a chance of 0.004. Such steps join decks that no single trade does.
_COST_OF_A_MISS = -log(0.004)
COUNTS = np.arange(5)  # that a rank can have among some places


class Leaning(NamedTuple):
    """It makes a deck likelier or less likely, by how many cards of a rank lie at some places."""

    rank: int
    places: int
    weights: Doubles  # for each of COUNTS


class _Clues(NamedTuple):
    """The bounds and the leanings, sorted by rank. They speak of the unknown places alone."""

    places: Longs
    # A deck whose cost is 1 higher is e times less likely. Both have a cost for each of COUNTS.
    costs_of_misses: Doubles
    costs: Doubles  # with the leanings
    first_of_rank: Longs  # with one more at the end
    unknown_places: Longs
    first_deck: Bytes


class _Chain(State):
    ranks: Annotated[Longs, CARD_COUNT]  # the deck
    places_of_rank: Annotated[Longs, RANK_COUNT]  # the same deck, as a set of places for each rank
    costs: Annotated[Doubles, RANK_COUNT]


_CHAIN = layout_of(_Chain)


def sample_decks(
    known_deck: Sequence[int],
    bounds: Iterable[Bound],
    key: Key,
    shape: tuple[int, int] = (1, 1),
    leanings: Iterable[Leaning] = (),
) -> Bytes:
    """Returns a row per sample, with the rank at each place. It raises InputError if no deck keeps the bounds.

    `shape` is the number of chains, and that of the samples from each. Without leanings, all decks are equally likely.
    """
    clues = _clues_for(known_deck, bounds, leanings)
    decks = np.zeros((*shape, CARD_COUNT), np.uint8)
    if clues is None or not _run_chains(clues, key, decks):
        raise InputError("No cards agree with that and with all that came before it.")
    return decks.reshape(-1, CARD_COUNT)


def _clues_for(known_deck: Sequence[int], bounds: Iterable[Bound], leanings: Iterable[Leaning]) -> _Clues | None:
    """Returns None if the known cards alone break a bound."""
    unknown = [place for place, card in enumerate(known_deck) if card == UNSEEN]
    unknown_set = set_of_cards(unknown)
    known_places = Counter[int]()
    for place, card in enumerate(known_deck):
        if card != UNSEEN:
            known_places[rank_of(card)] |= 1 << place
    spare_ranks = [rank for rank in range(RANK_COUNT) for _ in range(4 - known_places[rank].bit_count())]
    if len(spare_ranks) > len(unknown):
        return None

    misses: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * len(COUNTS))
    for rank, places, least, most in bounds:
        known = (places & known_places[rank]).bit_count()
        row = misses[rank, places & unknown_set]
        for count in range(len(COUNTS)):
            row[count] = max(row[count], least - known - count, known + count - most)
    costs = defaultdict(float, {clue: _COST_OF_A_MISS * np.array(row) for clue, row in misses.items()})
    for rank, places, weights in leanings:
        known = (places & known_places[rank]).bit_count()
        costs[rank, places & unknown_set] -= np.log(weights.take(known + COUNTS, mode="clip"))
    if any(places == 0 and row[0] > 0 for (_, places), row in misses.items()):
        return None

    clues = sorted(clue for clue in costs if clue[1] != 0)
    spares = iter(spare_ranks)
    return _Clues(
        places=np.array([places for _, places in clues], np.int64),
        costs_of_misses=_COST_OF_A_MISS * np.array([misses[clue] for clue in clues]).reshape(-1, len(COUNTS)),
        costs=np.array([costs[clue] for clue in clues], float).reshape(-1, len(COUNTS)),
        first_of_rank=np.searchsorted([rank for rank, _ in clues], np.arange(RANK_COUNT + 1)),
        unknown_places=np.array(unknown or [0]),
        first_deck=np.array([next(spares) if card == UNSEEN else rank_of(card) for card in known_deck], np.uint8),
    )


@kernel
def _run_chains(clues: _Clues, key: Key, decks: Bytes) -> bool:
    """Returns False if it finds no deck that keeps the bounds."""
    chains, samples_per_chain, _ = decks.shape
    chain: _Chain = scratch_state(_CHAIN)
    kept: _Chain = scratch_state(_CHAIN)
    for number in range(chains):
        _start(chain, clues)
        walks = 0
        while not _keeps_bounds(chain, clues):
            if walks == _WALKS_TO_GIVE_UP:
                return False
            _walk(chain, clues, clues.costs_of_misses, child(child(key, number), -1 - walks))
            walks += 1

        for walk in range(_BURN_IN_WALKS + samples_per_chain):
            overwrite(kept, chain)
            _walk(chain, clues, clues.costs, child(child(key, number), walk))
            if not _keeps_bounds(chain, clues):
                overwrite(chain, kept)
            if walk >= _BURN_IN_WALKS:
                for place in range(CARD_COUNT):
                    decks[number, walk - _BURN_IN_WALKS, place] = chain.ranks[place]
    return True


@inline
def _start(chain: _Chain, clues: _Clues) -> None:
    for rank in range(RANK_COUNT):
        chain.places_of_rank[rank] = 0
    for place in range(CARD_COUNT):
        chain.ranks[place] = clues.first_deck[place]
        chain.places_of_rank[clues.first_deck[place]] |= 1 << place


@kernel
def _walk(chain: _Chain, clues: _Clues, costs: Doubles, key: Key) -> None:
    """Trades two cards again and again. A trade that raises the cost is made only by chance."""
    for rank in range(RANK_COUNT):
        chain.costs[rank] = _cost(clues, costs, rank, chain.places_of_rank[rank])
    for step in range(_STEPS_PER_WALK):
        first, spare_bits = draw_below(child(key, 2 * step), len(clues.unknown_places))
        a = clues.unknown_places[first]
        b = clues.unknown_places[below(spare_bits, len(clues.unknown_places))]
        a_rank = chain.ranks[a]
        b_rank = chain.ranks[b]
        if a_rank == b_rank:
            continue

        both_places = (1 << a) | (1 << b)
        a_cost = _cost(clues, costs, a_rank, chain.places_of_rank[a_rank] ^ both_places)
        b_cost = _cost(clues, costs, b_rank, chain.places_of_rank[b_rank] ^ both_places)
        rise = a_cost + b_cost - chain.costs[a_rank] - chain.costs[b_rank]
        if rise <= 0 or uniform(child(key, 2 * step + 1)) < np.exp(-rise):
            chain.ranks[a] = b_rank
            chain.ranks[b] = a_rank
            chain.places_of_rank[a_rank] ^= both_places
            chain.places_of_rank[b_rank] ^= both_places
            chain.costs[a_rank] = a_cost
            chain.costs[b_rank] = b_cost


@inline
def _cost(clues: _Clues, costs: Doubles, rank: int, places: int) -> float:
    """Returns the cost of a rank that lies at these places."""
    cost = 0.0
    for clue in range(clues.first_of_rank[index(rank)], clues.first_of_rank[index(rank + 1)]):
        cost += costs[index(clue), index(count_bits(clues.places[index(clue)] & places))]
    return cost


@inline
def _keeps_bounds(chain: _Chain, clues: _Clues) -> bool:
    cost = 0.0
    for rank in range(RANK_COUNT):
        cost += _cost(clues, clues.costs_of_misses, rank, chain.places_of_rank[rank])
    return cost == 0
