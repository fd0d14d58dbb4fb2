"""What the player to move may believe of the deck, in Hopp i havet."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.rng import child_key
from cardsim.core.belief import BLOCKS, Belief, Effort
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.models import Model
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of
from cardsim.games.hopp_i_havet.engine.house_rules import hand_size
from cardsim.games.hopp_i_havet.engine.rules import PLAYING
from cardsim.games.hopp_i_havet.engine.state import HISTORY
from cardsim.games.hopp_i_havet.play.ask_reading import read_asks
from cardsim.games.hopp_i_havet.play.events import Drew
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import Bound
from cardsim.games.hopp_i_havet.play.sampling import Leaning, sample_decks
from cardsim.games.hopp_i_havet.play.suits import with_suits
from cardsim.games.hopp_i_havet.play.worlds import holdings_in
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View
from cardsim.text.card_reading import read_cards
from cardsim.text.cards import CARD_COUNT, UNSEEN, rank_of, set_of_cards, spell

# Worlds beyond this many share their hands, and differ in the sea.
_MOST_DECKS = 128 * BLOCKS
# Each deck that the asks are read on costs about this many moves of the usual policy.
_COST_OF_READING_A_DECK = 4000
_NOTHING_KNOWN = [UNSEEN] * CARD_COUNT

_ABOUT_THE_CARDS = (
    "The hidden cards agree with every ask, answer, draw and book so far. "
    "A hand counts by how likely its player's asks were with it."
)


def believe(match: HoppIHavetMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    count, work, _ = effort
    # From here on the real hidden cards are out of reach.
    known_deck = match.deck_as_mover_knows_it()
    guessed = guess(match, GameKeys(key, key))
    reading = guessed.reading()

    decks_per_chain = min(max(work // _COST_OF_READING_A_DECK // BLOCKS, 4), _MOST_DECKS // BLOCKS)
    sample = _decks(known_deck, reading.bounds, child_key(key, 0), (BLOCKS, decks_per_chain))
    leanings, misfits = read_asks(guessed, reading, models, sample, work, child_key(key, 1))
    return Belief(_worlds(guessed, known_deck, leanings, count, child_key(key, 2)), [_ABOUT_THE_CARDS], sorted(misfits))


def real_worlds(match: HoppIHavetMatch, count: int, key: Key) -> Longs:
    """The sea is left unknown, as the cards that are yet to be drawn are in any world."""
    drawn = CARD_COUNT - match.view.sea
    return _worlds(match, match.known_deck[:drawn] + _NOTHING_KNOWN[drawn:], (), count, key)


def _worlds(match: HoppIHavetMatch, known_deck: list[int], leanings: Iterable[Leaning], count: int, key: Key) -> Longs:
    reading = match.reading()
    decks = _decks(known_deck, reading.bounds, key, (BLOCKS, min(count, _MOST_DECKS) // BLOCKS), leanings)
    seats = enumerate(match.seats_by_position)
    worlds = np.column_stack([holdings_in(decks, reading.hand_of(seat), match, position) for position, seat in seats])
    return worlds[np.arange(count) * len(worlds) // count]


def _decks(
    known_deck: list[int],
    bounds: Iterable[Bound],
    key: Key,
    shape: tuple[int, int] = (1, 1),
    leanings: Iterable[Leaning] = (),
) -> Bytes:
    decks = sample_decks(known_deck, bounds, key, shape, leanings)
    assert decks is not None, "The real deck keeps the bounds."
    return decks


def guess(match: HoppIHavetMatch, keys: GameKeys) -> HoppIHavetMatch:
    [ranks] = _decks(match.deck_as_mover_knows_it(), match.reading().bounds, keys.deals).tolist()
    deck = with_suits(ranks, _NOTHING_KNOWN)
    _give_mover_their_suits(deck, match)
    guessed = match.restarted()
    guessed.set_keys(keys)
    guessed.start(deck)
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


# From a view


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
    [ranks] = _decks(_NOTHING_KNOWN, bounds, keys.deals).tolist()
    match.deck = match.known_deck = with_suits(ranks, _NOTHING_KNOWN)
    hidden = match.hidden
    hidden.deck[0, :CARD_COUNT] = match.deck
    hidden.is_occupied[0] = True
    hidden.ending[0] = PLAYING
    hidden.books_to_lay[0] = (CARD_COUNT - len(places_in_books)) // view.book_size
    for opponent, places in enumerate(hand_places):
        ranks = [rank_of(match.deck[place]) for place in places]
        hidden.hands[opponent, 0] = sum(cards_of(rank, 1) for rank in ranks)
        hidden.just_drawn[opponent, 0] = ranks[-1] if ranks and _last_ask_missed(view, opponent) else NO_RANK
        match.events += [Drew((view.seat - 1 + opponent) % view.players, place) for place in places]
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
    asks = (view.past_ask(back) for back in range(1, min(view.asks, HISTORY) + 1))
    latest = next((ask for ask in asks if ask.asker == opponent), None)
    return latest is not None and latest.got == 0 and not latest.lucky and view.sea > 0
