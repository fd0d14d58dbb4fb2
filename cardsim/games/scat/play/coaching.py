"""Scat's part in reviews."""

from cardsim.compiled.datatypes import Longs
from cardsim.core.coaching import Pile, Reason
from cardsim.games.scat.engine.moves import decode
from cardsim.games.scat.engine.rules import after_move
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.view import DRAW, KNOCK
from cardsim.games.thirty_one.play.coaching import hands_as_piles, kind_of_position
from cardsim.games.thirty_one.play.facts import Comparison, Sequel, sequel_of
from cardsim.text.wording import counted

__all__ = ["face_value", "fact_against", "kind_of_move", "kind_of_position", "piles"]


def piles(match: ScatMatch, viewer: int) -> list[Pile]:
    view = match.view
    discards = Pile("The top discard", [match.known_top], f"{counted(view.stock, 'card')} in the stock")
    if not view.must_discard:
        return [*hands_as_piles(match, viewer), discards]
    drawn = [match.known_draw]
    pile = Pile("The card drawn", drawn) if viewer == match.to_move else Pile("The card drawn", [], secret_cards=drawn)
    return [*hands_as_piles(match, viewer), discards, pile]


def fact_against(match: ScatMatch, move: int, better: int, worlds: Longs) -> Reason | None:
    return Comparison(match, _sequel_of(match, move), _sequel_of(match, better), worlds).plainest_fact()


def _sequel_of(match: ScatMatch, move: int) -> Sequel:
    if move == DRAW:
        return Sequel(hand=None, offered=None)
    view = match.view
    hand, top = after_move(decode(move), view.hand, view.top, view.drawn)
    return sequel_of(match, move, list(hand), [top])


def face_value(match: ScatMatch, move: int) -> float:
    view = match.view
    hand, _ = after_move(decode(move), view.hand, view.top, view.drawn)
    return view.value_of(*hand)


def kind_of_move(match: ScatMatch, move: int) -> str:
    view = match.view
    if move in (DRAW, KNOCK):
        return "draws" if move == DRAW else "knocks"
    if not view.must_discard:
        return "takes the discard"
    return "keeps the most points" if face_value(match, move) == view.best_value else "keeps fewer points"
