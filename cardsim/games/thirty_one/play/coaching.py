"""The shared part in reviews: the hands as piles, the kinds of position, and the chances between two rounds."""

import numpy as np

from cardsim.compiled.datatypes import Doubles
from cardsim.core.batch import Batch
from cardsim.core.coaching import Pile
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.games.thirty_one.play.later_rounds import play_on_repeatedly
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.thirty_one.play.narration import describe_value

# The highest value of each kind of hand.
_KINDS_OF_HAND = {20: "20 or less", 24: "21 to 24", 27: "25 to 27"}


def hands_as_piles(match: SharedMatch) -> list[Pile]:
    """Returns the hand of each seat that is still in."""
    piles = []
    for opponent in range(match.view.players):
        position = (match.seen.position + opponent) % match.view.players
        seat = match.seat_at(position)
        hand = match.hand_at(position)
        secret = set(hand) - set(match.view.known(opponent)) if opponent > 0 else set()
        # The secret cards come last, so that their places tell nothing about them.
        in_order = sorted(hand, key=lambda card: card in secret)
        piles.append(Pile(f"Seat {seat + 1}", in_order, _describe_player(match, opponent), secret, seat))
    return sorted(piles, key=lambda pile: pile.seat or 0)


def _describe_player(match: SharedMatch, opponent: int) -> str:
    view = match.view
    lives = view.lives_of(opponent)
    notes = [{0: "swimming", 1: "1 life"}.get(lives, f"{lives} lives")]
    if opponent == 0:
        notes.append(f"hand worth {describe_value(int(view._half_points))}")
    elif view.knocker == opponent:
        notes.append("has knocked")
    return ", ".join(notes)


def kind_of_position(match: SharedMatch) -> str:
    if match.view.knocked:
        return "after a knock"
    hands = (words for highest, words in _KINDS_OF_HAND.items() if match.view.value <= highest)
    return f"holding {next(hands, '28 or more')}"


def play_on(match: SharedMatch, batch: Batch, usual: CompiledPolicies) -> Doubles:
    batch.places[:] = match.batch.places
    return play_on_repeatedly(match.engine, batch, np.repeat(match.parked_games, len(batch.places)), usual)
