"""What the player to move may believe of the deck, in Hopp i havet."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.rng import child_key
from cardsim.core.belief import BLOCKS, Belief, Effort, StepBack, Stretch
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import CARD_COUNT, RANK_COUNT, UNSEEN, rank_of, set_of_cards, spell
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.models import Model, chances_of_move
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet import hand_size
from cardsim.games.hopp_i_havet.advice.worlds import counts_in, holdings_in
from cardsim.games.hopp_i_havet.decks import COUNTS, Bound, HandSources, Leaning, sample_decks
from cardsim.games.hopp_i_havet.engine.dealing import decks_from_top
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, as_cards
from cardsim.games.hopp_i_havet.engine.rules import PLAYING
from cardsim.games.hopp_i_havet.engine.state import ASKS_KEPT, put_cards
from cardsim.games.hopp_i_havet.events import NewHand, with_suits
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.single_game import hand_of
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View

# Worlds beyond this many share their hands, and differ in the sea.
_MOST_DECKS = 128 * BLOCKS
# Each deck that the asks are weighed on costs about this many moves of the usual policy.
_COST_OF_WEIGHING_A_DECK = 4000
_NOTHING_KNOWN = [UNSEEN] * CARD_COUNT

_ABOUT_THE_CARDS = (
    "The hidden cards agree with every ask, answer, draw and book so far. "
    "A hand counts by how likely its player's asks were with it."
)
_ABOUT_MISSED_ASKS = "Some play was missed, so the asks before it count for nothing."


def believe(match: HoppIHavetMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    count, work, _ = effort
    # From here on the real hidden cards are out of reach.
    known_deck = match.deck_as_known_by(match.view.seat - 1)
    guessed = guess(match, GameKeys(key, key))
    deductions = guessed.deductions()

    decks_per_chain = min(max(work // _COST_OF_WEIGHING_A_DECK // BLOCKS, 4), _MOST_DECKS // BLOCKS)
    sample = sample_decks(known_deck, deductions.bounds, child_key(key, 0), (BLOCKS, decks_per_chain))
    leanings, misfits = _weigh_asks(guessed, deductions.askers, models, sample, work, child_key(key, 1))
    assumptions = [_ABOUT_THE_CARDS] if match.knows_whole_round else [_ABOUT_THE_CARDS, _ABOUT_MISSED_ASKS]
    return Belief(_worlds(guessed, known_deck, leanings, count, child_key(key, 2)), assumptions, sorted(misfits))


def real_worlds(match: HoppIHavetMatch, count: int, key: Key) -> Longs:
    """The sea is left unknown, as the cards that are yet to be drawn are in any world."""
    drawn = CARD_COUNT - match.view.sea
    return _worlds(match, match.known_deck[:drawn] + _NOTHING_KNOWN[drawn:], (), count, key)


def _worlds(match: HoppIHavetMatch, known_deck: list[int], leanings: Iterable[Leaning], count: int, key: Key) -> Longs:
    deductions = match.deductions()
    decks = sample_decks(known_deck, deductions.bounds, key, (BLOCKS, min(count, _MOST_DECKS) // BLOCKS), leanings)
    seats = enumerate(match.seats_by_offset)
    worlds = np.column_stack([holdings_in(decks, deductions.hand_of(seat), match, offset) for offset, seat in seats])
    return worlds[np.arange(count) * len(worlds) // count]


# The longer a stretch, the fewer histories fit all its asks. So each player's are cut into stretches of this length.
_ASKS_PER_STRETCH = 6
_DECKS_PER_CHAIN = 64
_LATEST_ASKS_FOR_A_VIEWER = 40


def stretches(
    match: HoppIHavetMatch, dealt: HoppIHavetMatch, viewer: int | None, count: int, key: Key
) -> list[Stretch]:
    match = match.at_end_of(0)  # no stretch comes after missed play
    known_deck = match.known_deck if viewer is None else match.deck_as_known_by(viewer)
    is_certain = UNSEEN not in known_deck[: CARD_COUNT - match.view.sea]
    shape = (1, 1) if is_certain else (count // _DECKS_PER_CHAIN, _DECKS_PER_CHAIN)
    deductions = match.deductions()
    decks = sample_decks(known_deck, deductions.bounds, key, shape)

    asks = [(number, played) for number, played in enumerate(match.past_moves()) if played[0].to_move != viewer]
    if viewer is not None:
        asks = asks[-_LATEST_ASKS_FOR_A_VIEWER:]
    found = []
    for seat in range(match.players):
        own = [(number, played) for number, played in asks if played[0].to_move == seat]
        for first in range(0, len(own), _ASKS_PER_STRETCH):
            part = own[first : first + _ASKS_PER_STRETCH]
            holdings = [holdings_in(decks, deductions.askers[number], before, 0) for number, (before, _) in part]
            found.append(
                Stretch(seat, [played for _, played in part], np.arange(len(decks)), partial(_step_back, holdings))
            )
    return found


def _step_back(holdings: list[Longs], place: int, decks: Longs, key: Key) -> StepBack:
    """A state is a deck's number, and that settles all."""
    return StepBack(holdings[place][decks], decks, np.ones(len(decks), bool))


# Weighing the opponents' choices of ask. There are far too many hands to weigh one by one. So the model is asked
# about a sample of them, and the chance of an ask is fitted as a product with a factor for each rank. A factor
# depends on how many cards of its rank the hand has.


# Of a longer game, the earlier asks count by the rules alone.
_LATEST_ASKS_WEIGHED = 80
_SWEEPS = 3
# Each factor is drawn towards 1, as if so many more hands had fitted the ask just as expected.
_PRIOR_HANDS = 0.5


def _weigh_asks(
    match: HoppIHavetMatch, askers: Sequence[HandSources], models: Sequence[Model], decks: Bytes, work: int, key: Key
) -> tuple[list[Leaning], set[int]]:
    """Returns the leanings, and the seats whose models misfit. `decks` are a sample of those that keep the bounds."""
    numbers = [number for number, ask in enumerate(match.asks) if ask.seat != match.to_move][-_LATEST_ASKS_WEIGHED:]
    leanings = []
    misfits = set()
    for number, (before, move) in enumerate(match.past_moves()):
        if number not in numbers:
            continue
        seat = before.view.seat - 1
        sources = askers[number]
        holdings, frequencies = np.unique(holdings_in(decks, sources, before, offset=0), return_counts=True)
        shares = frequencies / len(decks)
        chances = chances_of_move(
            models[seat], before, move, holdings, shares, work / len(numbers), child_key(key, number)
        )
        if models[seat].is_believed and shares @ chances.by_policy < chances.by_straying:
            misfits.add(seat)

        counts = counts_in(holdings)
        fits = frequencies * chances.total
        for rank, factors in enumerate(_fit_factors(counts, frequencies, fits)):
            by_count_at_places = factors.take(COUNTS + sources.gains[rank], mode="clip")
            leanings.append(Leaning(rank, sources.places, by_count_at_places))
    return leanings, misfits


def _fit_factors(counts: Longs, frequencies: Longs, fits: Doubles) -> Doubles:
    """Returns a factor for each rank and count, by iterative proportional fitting. `counts` has a row per rank."""
    factors = np.ones((RANK_COUNT, len(COUNTS)))
    observed = [np.bincount(row, fits, len(COUNTS)) for row in counts]
    expected = frequencies * fits.sum() / frequencies.sum()
    for _ in range(_SWEEPS):
        for rank, row in enumerate(counts):
            without_rank = expected / factors[rank, row]
            factors[rank] = (observed[rank] + _PRIOR_HANDS) / (
                np.bincount(row, without_rank, len(COUNTS)) + _PRIOR_HANDS
            )
            expected = without_rank * factors[rank, row]
    return factors


# Matches on other cards: from a match, from flags, and from a view


def guess(match: HoppIHavetMatch, keys: GameKeys) -> HoppIHavetMatch:
    known_deck = match.deck_as_known_by(match.view.seat - 1)
    [ranks] = sample_decks(known_deck, match.deductions().bounds, keys.deals).tolist()
    deck = with_suits(ranks, _NOTHING_KNOWN)
    _give_mover_their_suits(deck, match)
    guessed = match.restarted()
    guessed.set_keys(keys)
    guessed.deal(deck, resumed=match.rounds[-1].resumed)
    guessed.play_asks(match.asks)
    guessed.deal_on()
    return guessed


def _give_mover_their_suits(deck: list[int], match: HoppIHavetMatch) -> None:
    """Suits decide nothing, but a hand that changed its suits would puzzle its player."""
    mover = match.view.seat - 1
    real_hand = set(match.hands().of(mover))
    new_hand = set(match.hands(deck).of(mover))
    # Both hands have the same ranks, so the sorted cards pair up by rank.
    for wanted, unwanted in zip(sorted(real_hand - new_hand), sorted(new_hand - real_hand), strict=True):
        wanted_place = deck.index(wanted)
        deck[deck.index(unwanted)] = wanted
        deck[wanted_place] = unwanted


def position_from_flags(rules: Rules, players: int, flags: Mapping[str, object]) -> HoppIHavetMatch:
    """Returns a game at its first ask. Later asks depend on all that has been asked, and that takes a record."""
    hand = read_cards(flags["hand"], allows_rank_alone=True)
    size = hand_size(rules, players)
    if len(hand) != size or rules["open_hands"]:
        raise InputError(
            f"In Hopp i havet, --hand takes the {size} cards of a game's first, hidden hand. "
            "Use --record for any other position."
        )
    match = HoppIHavetMatch(rules, players)
    match.follow({"cards": spell(hand)})
    return match


def match_from_view(rules: Rules, view: View, keys: GameKeys) -> HoppIHavetMatch:
    """The deck has the books first, then each hand from the mover's on, and then the sea."""
    laid = {rank: view.laid(rank) for rank in RANKS}
    places_in_books = range(sum(laid.values()))
    bounds = _exactly(laid, places_in_books)
    hand_places = []
    start = places_in_books.stop
    for opponent in range(view.players):
        hand_places.append(range(start, start + view.cards(opponent)))
        bounds += _bounds_on_hand(view, opponent, hand_places[-1])
        start += view.cards(opponent)

    match = HoppIHavetMatch(rules, view.players)
    match.set_keys(keys)
    match.take_position(view)
    [ranks] = sample_decks(_NOTHING_KNOWN, bounds, keys.deals).tolist()
    match.deck = match.known_deck = with_suits(ranks, _NOTHING_KNOWN)
    hidden = match.hidden
    decks_from_top(hidden)[0] = match.deck
    hidden.ending[0] = PLAYING
    hidden.books_to_lay[0] = (CARD_COUNT - len(places_in_books)) // view.book_size
    for opponent, places in enumerate(hand_places):
        ranks = [rank_of(match.deck[place]) for place in places]
        put_cards(hidden, 0, opponent, as_cards(hand_of(match.deck[place] for place in places)))
        hidden.just_drawn[opponent, 0] = ranks[-1] if ranks and _last_ask_missed(view, opponent) else NO_RANK
        match.events.append(NewHand((view.seat - 1 + opponent) % view.players, places=places))
    hidden.just_drawn[0, 0] = view._just_drawn
    match.open_first_turn()
    match.deal_on()
    return match


def _exactly(counts: Mapping[int, int], places: range) -> list[Bound]:
    """Returns the bounds that put so many cards of each rank in some places."""
    place_set = set_of_cards(places)
    return [Bound(rank - LOWEST_RANK, place_set, count, count) for rank, count in counts.items()]


def _bounds_on_hand(view: View, opponent: int, places: range) -> list[Bound]:
    """A hand has its known cards first, and then its secret ones, with the latest drawn last."""
    known = {rank: view.known(opponent, rank) if opponent else view.count(rank) for rank in RANKS}
    known_count = sum(known.values())
    bounds = _exactly(known, places[:known_count])
    secret_places = places[known_count:]
    for rank in RANKS:
        room = view.book_size - 1 - known[rank]
        bounds.append(Bound(rank - LOWEST_RANK, set_of_cards(secret_places), 0, room))
        draws_since_none = view.draws_since_none(opponent, rank)
        if 0 <= draws_since_none < len(secret_places):
            held_back_then = secret_places[: len(secret_places) - draws_since_none]
            bounds.append(Bound(rank - LOWEST_RANK, set_of_cards(held_back_then), 0, 0))
    return bounds


def _last_ask_missed(view: View, opponent: int) -> bool:
    """Tells whether a player's latest ask got them nothing but a card face down."""
    asks = (view.past_ask(back) for back in range(1, min(view.asks, ASKS_KEPT) + 1))
    latest = next((ask for ask in asks if ask.asker == opponent), None)
    return latest is not None and latest.got == 0 and not latest.lucky and view.sea > 0
