"""Trettien's part in reviews."""

from cardsim.compiled.datatypes import Bytes
from cardsim.core.coaching import Pile
from cardsim.games.thirty_one.play import coaching
from cardsim.games.thirty_one.play.coaching import hands_as_piles, play_on
from cardsim.games.thirty_one.play.faults import Comparison, Sequel
from cardsim.games.trettien.engine.moves import decode, knocks
from cardsim.games.trettien.engine.rules import after_turn
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.view import BLIND, KEEP, PASS, View

__all__ = ["GUESSES_PER_CHAIN", "MOVES_PER_ROLLOUT", "fault_of", "kind_of_move", "kind_of_position", "piles", "play_on"]

GUESSES_PER_CHAIN = 32
MOVES_PER_ROLLOUT = 10

_KINDS_WITHOUT_A_SWAP: dict[int, str] = {PASS: "passes", KEEP: "keeps the cards", BLIND: "takes the middle"}


def piles(match: TrettienMatch) -> list[Pile]:
    if match.view.must_choose:
        face_down = match.hidden.dealt[match.view.players, :, 0].tolist()
        return [*hands_as_piles(match), Pile("The middle", face_down, secret=face_down)]
    return [*hands_as_piles(match), Pile("The middle", match.view.middle)]


def fault_of(match: TrettienMatch, move: int, better: int, guesses: Bytes) -> str:
    view = match.view
    if move == BLIND:
        return f"gives up a hand of {view.value:g} for three unseen cards"
    if move == KEEP:
        return f"keeps a hand of {view.value:g}, when the unseen cards are likely to be better"
    return Comparison(match, _sequel_of(view, move), _sequel_of(view, better), guesses).fault()


def _sequel_of(view: View, move: int) -> Sequel:
    hand, middle = after_turn(decode(move), view.hand, view.middle)
    return Sequel([int(card) for card in hand], [int(card) for card in middle], bool(knocks(move)))


def kind_of_position(match: TrettienMatch) -> str:
    return "as the dealer" if match.view.must_choose else coaching.kind_of_position(match)


def kind_of_move(match: TrettienMatch, move: int) -> str:
    view = match.view
    if knocks(move):
        return "knocks"
    if move in _KINDS_WITHOUT_A_SWAP:
        return _KINDS_WITHOUT_A_SWAP[move]
    makes_the_most = view.value < view.value_of(*_sequel_of(view, move).hand) == view.best_value
    return "swaps for the most points" if makes_the_most else "swaps for fewer points"
