"""Trettien's part in reviews."""

from cardsim.compiled.datatypes import Longs
from cardsim.core.coaching import Pile, Reason
from cardsim.games.thirty_one.play import coaching
from cardsim.games.thirty_one.play.facts import Comparison, sequel_of
from cardsim.games.trettien.engine.moves import decode, knocks
from cardsim.games.trettien.engine.rules import after_turn
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.view import BLIND, KEEP, PASS, View
from cardsim.text.cards import UNSEEN

_KINDS_WITHOUT_A_SWAP: dict[int, str] = {PASS: "passes", KEEP: "keeps the cards", BLIND: "takes the middle"}


def piles(match: TrettienMatch, viewer: int) -> list[Pile]:
    if match.view.must_choose:
        return [*coaching.hands_as_piles(match, viewer), Pile("The middle", [UNSEEN] * 3)]
    return [*coaching.hands_as_piles(match, viewer), Pile("The middle", match.known_middle)]


def face_value(match: TrettienMatch, move: int) -> float:
    hand, _ = _cards_after(match.view, move)
    return match.view.value_of(*hand)


def fact_against(match: TrettienMatch, move: int, better: int, worlds: Longs) -> Reason | None:
    if match.view.must_choose:
        return None
    worse_sequel, better_sequel = (sequel_of(match, each, *_cards_after(match.view, each)) for each in (move, better))
    return Comparison(match, worse_sequel, better_sequel, worlds).plainest_fact()


def _cards_after(view: View, move: int) -> tuple[list[int], list[int]]:
    """Returns the hand and the middle."""
    hand, middle = after_turn(decode(move), view.hand, view.middle)
    return list(hand), list(middle)


def kind_of_position(match: TrettienMatch) -> str:
    return "as the dealer" if match.view.must_choose else coaching.kind_of_position(match)


def kind_of_move(match: TrettienMatch, move: int) -> str:
    view = match.view
    if knocks(move):
        return "knocks"
    if move in _KINDS_WITHOUT_A_SWAP:
        return _KINDS_WITHOUT_A_SWAP[move]
    makes_the_most = view.value < face_value(match, move) == view.best_value
    return "swaps for the most points" if makes_the_most else "swaps for fewer points"
