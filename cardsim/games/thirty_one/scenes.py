"""The shared part in the pictures of the table: the hands, and the news of a showdown."""

from cardsim.core.cards import UNSEEN, suit_of
from cardsim.core.scenes import ALL_SEEING, Hand, News, spelled
from cardsim.games.thirty_one.engine.state import BY_KNOCK, BY_STALL
from cardsim.games.thirty_one.match import SharedMatch, describe_value
from cardsim.games.thirty_one.single_game import Showdown
from cardsim.text.sayings import Saying

KNOCK_BUTTON = "Knock"


def hands_of(match: SharedMatch, viewer: int) -> list[Hand]:
    this_round = match.rounds[-1]
    showdown = this_round.showdown
    is_decided = showdown is not None and showdown.is_decided
    lives = match.lives if is_decided else this_round.lives
    hands = [Hand(is_out=True) for _ in range(match.players)]
    for offset, seat in enumerate(this_round.seats):
        cards = showdown.hands[offset] if showdown else match.known_hand(offset)
        if not showdown and viewer not in (seat, ALL_SEEING):
            cards = [card if card in match.seen.known[offset, :, 0] else UNSEEN for card in cards]
        hands[seat] = Hand(
            cards=spelled(sorted(cards, key=lambda card: (card == UNSEEN, suit_of(card), card))),
            value="" if UNSEEN in cards else describe_value(int(match.hidden.values[offset, 0])),
            lives=lives[seat],
            has_knocked=bool(match.seen.knocker[0] == offset),
            has_lost=is_decided and seat + 1 in this_round.losers,
            is_out=lives[seat] is None,
        )
    return hands


def news_of_showdown(match: SharedMatch) -> list[News]:
    """There is none while the round goes on."""
    this_round = match.rounds[-1]
    showdown = this_round.showdown
    if showdown is None:
        return []
    if not showdown.is_decided:
        return [News(None, _ending(showdown))]
    losses = sorted((seat, loss) for seat, loss in zip(this_round.seats, showdown.losses, strict=True) if loss)
    told = [News(seat + 1, _loss(loss, match.lives[seat])) for seat, loss in losses]
    if not told:
        told = [News(None, Saying("Nobody lost a life."))]
    return [News(None, _ending(showdown)), *told]


def _ending(showdown: Showdown) -> Saying:
    if showdown.ending == BY_KNOCK:
        are_shown = all(map(showdown.is_hand_known, range(len(showdown.hands))))
        return Saying("The hands were shown.") if are_shown else Saying("The round ended.")
    if showdown.ending == BY_STALL:
        return Saying("Nobody knocked in time, so the hands were shown.")
    return Saying("{value} ended the round.", value=describe_value(showdown.ending_value))


def _loss(loss: int, lives_left: int | None) -> Saying:
    lives = Saying("a life") if loss == 1 else Saying("two lives")
    if lives_left is None:
        return Saying("lost {lives} and went out", lives=lives)
    if lives_left == 0:
        return Saying("lost {lives} and began to swim", lives=lives)
    return Saying("lost {lives}", lives=lives)
