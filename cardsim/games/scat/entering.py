"""Scat's own part in entering a real game."""

from collections.abc import Iterator, Sequence

from cardsim.games.scat.engine.moves import DRAW, KNOCK, discard, take
from cardsim.games.scat.match import ScatMatch
from cardsim.games.thirty_one.entering import SharedSheet
from cardsim.text.sayings import Saying


class _Sheet(SharedSheet[ScatMatch]):
    match_class = ScatMatch
    table_flag = "top"
    table_prompt = Saying("Tap the card on top of the discard pile.")

    def opponents_prompt(self, who: int) -> Saying:
        return Saying("{who}: tap the pile drawn from, and the card thrown.", who=who)

    def opponents_turns(self, may_give: Sequence[int]) -> Iterator[Sequence[int]]:
        yield from ([take(card)] for card in may_give)
        yield from ([DRAW, discard(card)] for card in {*may_give, *self.sight.unseen_cards})
        if KNOCK in self.match.legal_moves():
            yield [KNOCK]


SHEET = _Sheet
