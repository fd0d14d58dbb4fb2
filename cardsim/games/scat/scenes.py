"""Scat's own part in the pictures of the table."""

from dataclasses import replace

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
            mover = match.view.seat - 1
            drawn = match.known_draw if viewer in (mover, ALL_SEEING) else UNSEEN
            hands[mover] = replace(hands[mover], cards=hands[mover].cards + spelled([drawn]), value="")
        return hands

    def piles(self, match: ScatMatch) -> list[Pile]:
        return [Pile(_STOCK, [], match.view.stock), Pile("Discards", spelled([match.known_top]))]

    def news(self, before: ScatMatch, move: int | None, after: ScatMatch, viewer: int) -> list[News]:
        deeds = [] if move is None else [News(before.view.seat, _deed(before, move))]
        return deeds + news_of_showdown(after)

    def prompt(self, match: ScatMatch) -> Saying:
        if match.view.must_discard:
            return Saying("Tap the card to discard.")
        return Saying("Tap the stock to draw. Or tap the discard, and the card to give for it.")

    def buttons(self, match: ScatMatch) -> list[str]:
        return [KNOCK_BUTTON]

    def taps(self, match: ScatMatch, move: int) -> list[str]:
        if move in (DRAW, KNOCK):
            return [_STOCK if move == DRAW else KNOCK_BUTTON]
        kind, give = decode(move)
        return spelled([match.view.top, give] if kind == KIND_TAKE else [give])


def _deed(before: ScatMatch, move: int) -> Saying:
    if move in (DRAW, KNOCK):
        return Saying("drew a card") if move == DRAW else Saying("knocked")
    kind, give = decode(move)
    if kind == KIND_TAKE:
        return Saying("took {take}, gave {give}", take=show([before.view.top]), give=show([give]))
    return Saying("discarded {card}", card=show([give]))


STAGING: Staging[ScatMatch] = _Staging()
