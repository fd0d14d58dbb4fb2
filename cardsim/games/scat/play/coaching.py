"""Scat's part in reviews."""

from cardsim.compiled.datatypes import Bytes
from cardsim.core.coaching import Pile
from cardsim.games.scat.engine.moves import decode
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.games.thirty_one.play.coaching import hands_as_piles, kind_of_position, play_on
from cardsim.games.thirty_one.play.faults import Comparison, Sequel
from cardsim.text.cards import show
from cardsim.text.wording import counted

__all__ = ["GUESSES_PER_CHAIN", "MOVES_PER_ROLLOUT", "fault_of", "kind_of_move", "kind_of_position", "piles", "play_on"]

GUESSES_PER_CHAIN = 16
MOVES_PER_ROLLOUT = 25


def piles(match: ScatMatch) -> list[Pile]:
    view = match.view
    discards = Pile("The top discard", [view.top], f"{counted(view.stock, 'card')} in the stock")
    drawn = [Pile("The card drawn", [view.drawn])] if view.must_discard else []
    return [*hands_as_piles(match), discards, *drawn]


def fault_of(match: ScatMatch, move: int, better: int, guesses: Bytes) -> str:
    view = match.view
    top = show([view.top])
    if better == DRAW and move != KNOCK:
        return f"takes {top} for a hand of {_value_after(view, move):g}, when a draw is likely to do more"
    if move == DRAW and better != KNOCK and _value_after(view, better) <= view.value:
        return f"draws, and lets {top} go"
    return Comparison(match, _sequel_of(view, move), _sequel_of(view, better), guesses).fault()


def _sequel_of(view: View, move: int) -> Sequel:
    """What a draw brings is not known. So it counts as a move that changes nothing."""
    if move in (DRAW, KNOCK):
        return Sequel(view.hand, [view.top], knocks=move == KNOCK)
    new_card = view.drawn if view.must_discard else view.top
    given = int(decode(move).give)
    return Sequel([new_card if card == given else card for card in view.hand], [given], knocks=False)


def _value_after(view: View, move: int) -> float:
    return view.value_of(*_sequel_of(view, move).hand)


def kind_of_move(match: ScatMatch, move: int) -> str:
    view = match.view
    if move in (DRAW, KNOCK):
        return "draws" if move == DRAW else "knocks"
    if not view.must_discard:
        return "takes the discard"
    return "keeps the most points" if _value_after(view, move) == view.best_value else "keeps fewer points"
