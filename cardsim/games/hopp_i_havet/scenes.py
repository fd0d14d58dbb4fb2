"""Hopp i havet's part in the pictures of the table."""

from cardsim.core import cards
from cardsim.core.cards import RANK_ALONE, UNSEEN
from cardsim.core.entering import seat_tap
from cardsim.core.scenes import ALL_SEEING, Hand, News, Pile, Staging, spelled
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.events import Asked, Drew, Event, Hands, LaidBook, Skipped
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
            books = [event.rank for event in match.events if isinstance(event, LaidBook) and event.seat == seat]
            hands.append(Hand(cards=spelled(visible), books=[cards.RANKS[rank] for rank in books]))
        return hands

    def piles(self, match: HoppIHavetMatch) -> list[Pile]:
        return [Pile("Sea", [], match.view.sea)]

    def news(self, before: HoppIHavetMatch, move: int | None, after: HoppIHavetMatch, viewer: int) -> list[News]:
        news = []
        is_resumption = move is None and after.rounds[-1].resumed
        events = [] if is_resumption else after.events[len(before.events) :]
        for step in _with_draws_joined(events):
            if not isinstance(step, list):
                news.append(_tell(step))
            elif move is not None:  # the cards of the deal are no news
                news.append(News(step[0].seat + 1, _drawing(after, step, viewer)))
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


def _with_draws_joined(events: list[Event]) -> list[Asked | LaidBook | Skipped | list[Drew]]:
    """Returns the events with one list in place of the cards that a seat drew in a row."""
    steps: list[Asked | LaidBook | Skipped | list[Drew]] = []
    for event in events:
        if not isinstance(event, Drew):
            steps.append(event)
        elif steps and isinstance(steps[-1], list) and steps[-1][0].seat == event.seat:
            steps[-1].append(event)
        else:
            steps.append([event])
    return steps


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


def _drawing(match: HoppIHavetMatch, draws: list[Drew], viewer: int) -> Saying:
    first = draws[0]
    if first.was_lucky:
        return Saying("fished up a lucky {rank}", rank=cards.RANKS[cards.rank_of(match.deck[first.place])])
    drawn = [match.known_deck[each.place] for each in draws]
    is_seen = _sees_cards_of(match, viewer, first.seat) and UNSEEN not in drawn
    if first.follows_ask:
        return Saying("fished up {cards}", cards=cards.show(drawn)) if is_seen else Saying("went fishing")
    return Saying("drew a new hand: {cards}", cards=cards.show(drawn)) if is_seen else Saying("drew a new hand")


def _tell(event: Asked | LaidBook | Skipped) -> News:
    if isinstance(event, Skipped):
        return News(event.seat + 1, Saying("had no cards left"))
    rank = Saying(cards.PLURALS[event.rank])
    if isinstance(event, LaidBook):
        return News(event.seat + 1, Saying("laid down {rank}", rank=rank))
    seat = event.asked + 1
    if event.cards_got == 0:
        return News(event.asker + 1, Saying("asked {seat} for {rank} in vain", seat=seat, rank=rank))
    hit = Saying("asked {seat} for {rank} and got {count}", seat=seat, rank=rank, count=event.cards_got)
    return News(event.asker + 1, hit)


STAGING: Staging[HoppIHavetMatch] = _Staging()
