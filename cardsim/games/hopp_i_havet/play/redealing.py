"""Deals Hopp i havet's unseen cards anew. What is known becomes bounds, and a deck is drawn within them."""

from collections.abc import Iterable, Mapping

from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, cards_of
from cardsim.games.hopp_i_havet.engine.rules import PLAYING
from cardsim.games.hopp_i_havet.engine.state import HISTORY
from cardsim.games.hopp_i_havet.play.events import Drew
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import Bound, DeckReading
from cardsim.games.hopp_i_havet.play.sampling import sample_decks
from cardsim.games.hopp_i_havet.play.suits import Hands
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View
from cardsim.text.cards import CARD_COUNT, rank_of

# From a match


def redealt(match: HoppIHavetMatch, keys: GameKeys) -> HoppIHavetMatch:
    deck = _draw_deck(DeckReading(match).bounds, keys)
    _give_mover_their_suits(deck, match)
    guess = HoppIHavetMatch(match.rules, match.players)
    guess.set_keys(keys)
    guess.start(deck)
    guess.play_typed(match.spelled_moves)
    guess.deal_on()
    return guess


def _draw_deck(bounds: Iterable[Bound], keys: GameKeys) -> list[int]:
    """Returns a deck whose ranks keep the bounds. Each rank's suits come in order."""
    [ranks] = sample_decks(bounds, keys.deals, chains=1, samples_per_chain=1).tolist()
    return [4 * rank + ranks[:place].count(rank) for place, rank in enumerate(ranks)]


def _give_mover_their_suits(deck: list[int], match: HoppIHavetMatch) -> None:
    """Suits decide nothing, but a hand that changed its suits would puzzle its player."""
    real_hand = set(match.movers_cards)
    new_hand = set(Hands(deck, match.players, match.view.book_size, match.events).of(match.view.seat - 1))
    # Both hands have the same ranks, so the sorted cards pair up by rank.
    for wanted, unwanted in zip(sorted(real_hand - new_hand), sorted(new_hand - real_hand), strict=True):
        wanted_place = deck.index(wanted)
        deck[deck.index(unwanted)] = wanted
        deck[wanted_place] = unwanted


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
    match.deck = _draw_deck(bounds, keys)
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


def _as_set(places: range) -> int:
    return sum(1 << place for place in places)


def _exactly(counts: Mapping[int, int], places: range) -> list[Bound]:
    """Returns the bounds that put so many cards of each rank in some places."""
    place_set = _as_set(places)
    return [Bound(rank - LOWEST_RANK, place_set, count, count) for rank, count in counts.items()]


def _bounds_on_hand(view: View, opponent: int, places: range) -> list[Bound]:
    """A hand has its known cards first, and then its secret ones, with the latest drawn last."""
    known = {rank: view.known(opponent, rank) if opponent else view.count(rank) for rank in RANKS}
    known_count = sum(known.values())
    bounds = _exactly(known, places[:known_count])
    secret_places = places[known_count:]
    for rank in RANKS:
        room = view.book_size - 1 - known[rank]
        bounds.append(Bound(rank - LOWEST_RANK, _as_set(secret_places), 0, room))
        draws_since_none = view.draws_since_none(opponent, rank)
        if 0 <= draws_since_none < len(secret_places):
            held_back_then = secret_places[: len(secret_places) - draws_since_none]
            bounds.append(Bound(rank - LOWEST_RANK, _as_set(held_back_then), 0, 0))
    return bounds


def _last_ask_missed(view: View, opponent: int) -> bool:
    """Tells whether a player's latest ask got them nothing but a card face down."""
    asks = (view.past_ask(back) for back in range(1, min(view.asks, HISTORY) + 1))
    latest = next((ask for ask in asks if ask.asker == opponent), None)
    return latest is not None and latest.got == 0 and not latest.lucky and view.sea > 0
