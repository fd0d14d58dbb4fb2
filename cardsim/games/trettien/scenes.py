"""Trettien's own part in the pictures of the table."""

from cardsim.core.cards import UNSEEN, show
from cardsim.core.scenes import Hand, News, Pile, Staging, spelled
from cardsim.games.thirty_one.scenes import KNOCK_BUTTON, hands_of, news_of_showdown
from cardsim.games.trettien.engine.moves import BLIND, KEEP, KIND_SWAP, KNOCK, PASS, SWAP_ALL, decode
from cardsim.games.trettien.match import TrettienMatch
from cardsim.text.sayings import Saying

_BUTTONS: dict[int, str] = {
    SWAP_ALL: "Swap all",
    PASS: "Pass",
    KNOCK: KNOCK_BUTTON,
    KEEP: "Keep my cards",
    BLIND: "Take the middle",
}
_AND_KNOCK_BUTTON = "Swap and knock"
_DEEDS: dict[int, Saying] = {
    PASS: Saying("passed"),
    KNOCK: Saying("knocked"),
    KEEP: Saying("kept the cards"),
    BLIND: Saying("took the unseen middle"),
}


class _Staging:
    def hands(self, match: TrettienMatch, viewer: int) -> list[Hand]:
        return hands_of(match, viewer)

    def piles(self, match: TrettienMatch) -> list[Pile]:
        # A 31 that is dealt ends the round before the middle is turned up.
        is_face_down = match.seen.is_dealers_choice or not (match.is_round_open or match.rounds[-1].moves)
        return [Pile("Middle", spelled([UNSEEN] * 3 if is_face_down else match.known_middle))]

    def news(self, before: TrettienMatch, move: int | None, after: TrettienMatch, viewer: int) -> list[News]:
        if move is None:
            return news_of_showdown(after)
        news = [News(before.view.seat, _deed(move, before.known_middle))]
        if after.rounds[-1].cards_needed > before.rounds[-1].cards_needed:
            news.append(News(None, Saying("Everyone passed, so the middle is new.")))
        return news + news_of_showdown(after)

    def prompt(self, match: TrettienMatch) -> Saying:
        if match.view.must_choose:
            return Saying("You deal. Keep your cards, or trade them for the middle unseen.")
        if match.view.knocked:
            return Saying("This is your last turn. Tap two cards to swap them, or pass.")
        return Saying("To swap, tap one of your cards and one in the middle.")

    def buttons(self, match: TrettienMatch) -> list[str]:
        if match.view.must_choose:
            return [_BUTTONS[KEEP], _BUTTONS[BLIND]]
        usual = [_BUTTONS[SWAP_ALL], _BUTTONS[PASS], _BUTTONS[KNOCK]]
        return [*usual, _AND_KNOCK_BUTTON] if match.rules["knock_after_swap"] else usual

    def taps(self, match: TrettienMatch, move: int) -> list[str]:
        if move in _BUTTONS:
            return [_BUTTONS[move]]
        kind, knocks, give, take = decode(move)
        exchange = spelled([give, take]) if kind == KIND_SWAP else [_BUTTONS[SWAP_ALL]]
        return [_AND_KNOCK_BUTTON, *exchange] if knocks else exchange


def _deed(move: int, middle: list[int]) -> Saying:
    """`middle` is the one before the move."""
    if move in _DEEDS:
        return _DEEDS[move]
    kind, knocks, give, take = decode(move)
    if kind == KIND_SWAP:
        exchange = Saying("took {take}, gave {give}", take=show([take]), give=show([give]))
    else:
        exchange = Saying("took all three: {cards}", cards=show(middle))
    return Saying("{exchange}, and knocked", exchange=exchange) if knocks else exchange


STAGING: Staging[TrettienMatch] = _Staging()
