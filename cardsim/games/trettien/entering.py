"""Trettien's own part in entering a real game."""

from collections.abc import Iterable, Iterator, Sequence

from cardsim.core.cards import cards_in_set
from cardsim.games.thirty_one.entering import SharedSheet
from cardsim.games.trettien.engine import moves
from cardsim.games.trettien.match import TrettienMatch
from cardsim.text.sayings import Saying


class _Sheet(SharedSheet[TrettienMatch]):
    match_class = TrettienMatch
    table_flag = "middle"
    table_prompt = Saying("Tap the three cards in the middle.")

    def opponents_prompt(self, who: int) -> Saying:
        if self.match.view.must_choose:
            return Saying("{who} deals. Did they keep their cards?", who=who)
        return Saying("{who}: tap the card taken from the middle, and the card given.", who=who)

    def opponents_turns(self, may_give: Sequence[int]) -> Iterator[Sequence[int]]:
        for move in self.match.legal_moves():
            if moves.kind_of(move) != moves.KIND_SWAP:
                yield [move]
                continue
            for card in may_give:
                swap = moves.swap(card, moves.card_taken(move))
                yield [moves.and_knock(swap) if moves.knocks(move) else swap]

    def lays_hand_down(self, move: int) -> bool:
        return moves.kind_of(move) in (moves.KIND_SWAP_ALL, moves.KIND_BLIND)

    @property
    def cards_to_turn_up(self) -> Iterable[int]:
        """After a reshuffle, a card that has been seen may come again."""
        seen = self.match.seen
        held = {card for offset in range(seen.players) for card in self.sight.known_cards(offset)}
        come_again = set(cards_in_set(int(seen.reshuffled[0] & ~seen.set_aside[0]))) - held
        return {*self.sight.unseen_cards, *come_again}


SHEET = _Sheet
