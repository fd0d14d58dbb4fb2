"""Hopp i havet's part in reviews."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Bytes, Doubles
from cardsim.core.batch import Batch, win_shares
from cardsim.core.coaching import Pile
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.play.events import Asked, Drew
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading
from cardsim.games.hopp_i_havet.play.suits import Hands
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS
from cardsim.text import cards
from cardsim.text.wording import counted

GUESSES_PER_CHAIN = 48
MOVES_PER_ROLLOUT = 40

# One ask counts as likelier to hit than another if the chances are at least this far apart.
_CLEARLY_LIKELIER = 0.1
_PLURALS = {"J": "jacks", "Q": "queens", "K": "kings", "A": "aces"}


class _Ask(NamedTuple):
    """What the asker knows about an ask."""

    seat: int  # that is asked, from 0
    rank: int  # from 0
    own_cards: int
    known_cards: int  # that the other seat is known to hold
    is_secret: bool  # whether nobody knows that the asker holds the rank

    @property
    def cards_asked_for(self) -> str:
        letter = cards.RANKS[self.rank]
        return _PLURALS.get(letter, f"{letter}s")


def _read_ask(match: HoppIHavetMatch, move: int) -> _Ask:
    view = match.view
    opponent = int(asked_opponent(move))
    rank = int(asked_rank(move))
    return _Ask(
        seat=(view.seat - 1 + opponent) % match.players,
        rank=rank,
        own_cards=view.count(rank + LOWEST_RANK),
        known_cards=view.known(opponent, rank + LOWEST_RANK),
        is_secret=view.known(0, rank + LOWEST_RANK) == 0,
    )


def piles(match: HoppIHavetMatch) -> list[Pile]:
    hands = Hands(match.deck, match.players, match.view.book_size, match.events)
    shown = _cards_shown(match)
    seats = []
    for seat, books in enumerate(match.books):
        is_open = seat == match.to_move or match.view.open_hands
        secret = set() if is_open else set(hands.of(seat)) - shown
        # The secret cards come last, so that their places tell nothing about them.
        in_order = sorted(hands.of(seat), key=lambda card: card in secret)
        seats.append(Pile(f"Seat {seat + 1}", in_order, _describe_player(match, seat, books), secret, seat))
    return [*seats, Pile("The sea", [], counted(match.view.sea, "card"))]


def _cards_shown(match: HoppIHavetMatch) -> set[int]:
    """Returns the cards that everyone has seen: those that were handed over, and the lucky draws."""
    hands = Hands(match.deck, match.players, match.view.book_size)
    shown = set()
    for event in match.events:
        moved = hands.follow(event)
        if isinstance(event, Asked) or (isinstance(event, Drew) and event.was_lucky):
            shown.update(moved)
    return shown


def _describe_player(match: HoppIHavetMatch, seat: int, books: int) -> str:
    opponent = (seat - (match.view.seat - 1)) % match.players
    known = [cards.RANKS[rank - LOWEST_RANK] for rank in RANKS if match.view.known(opponent, rank) > 0]
    is_worth_saying = known and not match.view.open_hands
    return counted(books, "book") + (f", known to hold {' '.join(known)}" if is_worth_saying else "")


def fault_of(match: HoppIHavetMatch, move: int, better: int, guesses: Bytes) -> str:
    ask = _read_ask(match, move)
    better_ask = _read_ask(match, better)
    book_size = match.view.book_size
    reading = DeckReading(match)
    chance = _chance_to_hit(reading, ask, guesses)
    better_chance = _chance_to_hit(reading, better_ask, guesses)

    if better_ask.known_cards > 0 and ask.known_cards == 0:
        makes_book = better_ask.own_cards + better_ask.known_cards >= book_size
        known = f"seat {better_ask.seat + 1} is known to hold {better_ask.cards_asked_for}"
        return f"guesses, when {known}{' that make a book' if makes_book else ''}"
    if chance == 0 < better_chance:
        return f"asks seat {ask.seat + 1} for {ask.cards_asked_for}, though the play shows that they have none"
    if better_chance - chance >= _CLEARLY_LIKELIER:
        return f"is less likely to hit than asking seat {better_ask.seat + 1} for {better_ask.cards_asked_for}"
    if ask.is_secret and not better_ask.is_secret:
        return f"gives away that the hand has {ask.cards_asked_for}, and the others can then ask for them"
    if ask.known_cards > 0 and ask.own_cards + ask.known_cards < book_size:
        return f"gathers {ask.cards_asked_for} in the open, where whoever gets another can take them all"
    if ask.known_cards > 0:
        return f"takes the {ask.cards_asked_for} now, though they would keep for a later turn"
    if ask.own_cards != better_ask.own_cards:
        return (
            f"asks for {ask.cards_asked_for} with {ask.own_cards} in hand, "
            f"where asking for {better_ask.cards_asked_for} with {better_ask.own_cards} did better in play"
        )
    return f"does worse in play than asking seat {better_ask.seat + 1} for {better_ask.cards_asked_for}"


def _chance_to_hit(reading: DeckReading, ask: _Ask, decks: Bytes) -> float:
    places = cards.cards_in_set(reading.places_taken[ask.seat])
    held = (decks[:, places] == ask.rank).sum(axis=1) + reading.gains[ask.seat, ask.rank]
    return float((held > 0).mean())


def kind_of_position(match: HoppIHavetMatch) -> str:
    has_sure_hit = any(_read_ask(match, move).known_cards > 0 for move in match.legal_moves())
    return "with a sure hit" if has_sure_hit else "with no sure hit"


def kind_of_move(match: HoppIHavetMatch, move: int) -> str:
    ask = _read_ask(match, move)
    if ask.known_cards > 0:
        return "takes a sure hit"
    return "asks for a secret rank" if ask.is_secret else "asks for a shown rank"


def play_on(match: HoppIHavetMatch, batch: Batch, usual: CompiledPolicies) -> Doubles:
    if match.deck:
        batch.places[:] = match.batch.places
    else:
        match.game.load_driver().play_games(match.rules, batch, usual, usual.new_memory(0, 0).address)
    return win_shares(batch)
