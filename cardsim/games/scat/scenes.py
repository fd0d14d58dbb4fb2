"""Scat's own part in the pictures of the table."""

from cardsim.core.cards import UNSEEN, show
from cardsim.core.scenes import ALL_SEEING, Hand, News, Pile, Staging, spelled
from cardsim.games.scat.engine.moves import DRAW, KIND_TAKE, KNOCK, decode
from cardsim.games.scat.match import ScatMatch
from cardsim.games.thirty_one.scenes import KNOCK_BUTTON, hands_of, news_of_showdown
from cardsim.text.sayings import Saying

_STOCK = "Stock"


class _Staging:
    def hands(self, match: ScatMatch, viewer: int) -> list[Hand]:
        """A card that has just been drawn comes last in the hand."""
        hands = hands_of(match, viewer)
        if match.is_round_open and match.view.must_discard:
            hands[match.view.seat - 1].cards += spelled([_draw_as_seen(match, viewer)])
        return hands

    def piles(self, match: ScatMatch) -> list[Pile]:
        return [Pile(_STOCK, [], match.view.stock), Pile("Discards", spelled([match.known_top]))]

    def news(self, before: ScatMatch, move: int | None, after: ScatMatch, viewer: int) -> list[News]:
        if move is None:
            return news_of_showdown(after)
        deed = _drawing(_draw_as_seen(after, viewer)) if move == DRAW else _deed(before, move)
        return [News(before.view.seat, deed), *news_of_showdown(after)]

    def prompt(self, match: ScatMatch) -> Saying:
        if match.view.must_discard:
            return Saying("Tap the card to discard.")
        if match.view.knocked:
            return Saying("This is your last turn. Tap the stock, or else the discard and one of your cards.")
        return Saying("Tap the stock to draw. Or tap the discard, and the card to give for it.")

    def buttons(self, match: ScatMatch) -> list[str]:
        return [KNOCK_BUTTON]

    def taps(self, match: ScatMatch, move: int) -> list[str]:
        if move in (DRAW, KNOCK):
            return [_STOCK if move == DRAW else KNOCK_BUTTON]
        kind, give = decode(move)
        return spelled([match.view.top, give] if kind == KIND_TAKE else [give])


def _draw_as_seen(match: ScatMatch, viewer: int) -> int:
    return match.known_draw if viewer in (match.to_move, ALL_SEEING) else UNSEEN


def _drawing(card: int) -> Saying:
    return Saying("drew a card") if card == UNSEEN else Saying("drew {card}", card=show([card]))


def _deed(before: ScatMatch, move: int) -> Saying:
    if move == KNOCK:
        return Saying("knocked")
    kind, give = decode(move)
    if kind == KIND_TAKE:
        return Saying("took {take}, gave {give}", take=show([before.view.top]), give=show([give]))
    return Saying("discarded {card}", card=show([give]))


STAGING: Staging[ScatMatch] = _Staging()
