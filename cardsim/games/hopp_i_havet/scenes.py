"""Hopp i havet's part in the pictures of the table."""

from collections.abc import Iterator

from cardsim.core import cards
from cardsim.core.cards import RANK_ALONE, UNSEEN
from cardsim.core.entering import seat_tap
from cardsim.core.scenes import ALL_SEEING, Hand, News, Pile, Staging, spelled
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.events import Asked, Event, Hands, Skipped
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch, describe_ending
from cardsim.games.hopp_i_havet.view import LOWEST_RANK
from cardsim.text.sayings import Saying


class _Staging:
    def hands(self, match: HoppIHavetMatch, viewer: int) -> list[Hand]:
        held = match.hands()
        hands = []
        for seat in range(match.players):
            is_open = _sees_cards_of(match, viewer, seat) or not match.is_round_open
            visible = match.as_known(held.of(seat), held) if is_open else _known_to_all(match, held, seat)
            books = [cards.RANKS[rank] for rank in match.booked_ranks(seat)]
            hands.append(Hand(cards=spelled(visible), books=books))
        return hands

    def piles(self, match: HoppIHavetMatch) -> list[Pile]:
        return [Pile("Sea", [], match.view.sea)]

    def news(self, before: HoppIHavetMatch, move: int | None, after: HoppIHavetMatch, viewer: int) -> list[News]:
        is_resumption = move is None and after.rounds[-1].resumed
        events = [] if is_resumption else after.events[len(before.events) :]
        news = [News(event.seat + 1, says) for event in events for says in _tell(after, event, viewer, move is None)]
        if not after.is_round_open:
            news.append(News(None, Saying(describe_ending(after))))
        return news

    def prompt(self, match: HoppIHavetMatch) -> Saying:
        return Saying("Tap a card and a player, to ask them for its rank.")

    def buttons(self, match: HoppIHavetMatch) -> list[str]:
        return []

    def taps(self, match: HoppIHavetMatch, move: int) -> list[str]:
        rank = cards.RANKS[asked_rank(move)]
        asked = match.seats_by_offset[asked_opponent(move)]
        return [rank, seat_tap(asked)]


def _sees_cards_of(match: HoppIHavetMatch, viewer: int, seat: int) -> bool:
    return viewer in (seat, ALL_SEEING) or match.view.open_hands


def _known_to_all(match: HoppIHavetMatch, held: Hands, seat: int) -> list[int]:
    """Returns a hand's cards that were seen to come to it, the ranks that its asks gave away, and then the rest."""
    known = match.as_known(held.shown.intersection(held.of(seat)), held)
    opponent = match.seats_by_offset.index(seat)
    for rank in range(cards.RANK_COUNT):
        seen = sum(cards.rank_of(card) == rank for card in known)
        only_deduced = max(match.view.known(opponent, rank + LOWEST_RANK) - seen, 0)
        known += [RANK_ALONE + rank] * only_deduced
    return sorted(known, key=cards.rank_of) + [UNSEEN] * (len(held.of(seat)) - len(known))


def _tell(match: HoppIHavetMatch, event: Event, viewer: int, is_deal: bool) -> Iterator[Saying]:
    if isinstance(event, Skipped):
        yield Saying("had no cards left")
    if isinstance(event, Asked):
        seat = event.asked + 1
        rank = Saying(cards.PLURALS[event.rank])
        if event.cards_got:
            yield Saying("asked {seat} for {rank} and got {count}", seat=seat, rank=rank, count=event.cards_got)
        else:
            yield Saying("asked {seat} for {rank} in vain", seat=seat, rank=rank)
    if event.places and not is_deal:  # the cards of the deal are no news
        yield _drawing(match, event, viewer)
    for booked in event.books:
        yield Saying("laid down {rank}", rank=Saying(cards.PLURALS[booked]))


def _drawing(match: HoppIHavetMatch, event: Event, viewer: int) -> Saying:
    if event.shown:
        return Saying("fished up a lucky {rank}", rank=cards.RANKS[event.shown[0]])
    drawn = [match.known_deck[place] for place in event.places]
    is_seen = _sees_cards_of(match, viewer, event.seat) and UNSEEN not in drawn
    if isinstance(event, Asked):
        return Saying("fished up {cards}", cards=cards.show(drawn)) if is_seen else Saying("went fishing")
    return Saying("drew a new hand: {cards}", cards=cards.show(drawn)) if is_seen else Saying("drew a new hand")


STAGING: Staging[HoppIHavetMatch] = _Staging()
