"""The shared part in reviews: the hands as piles, and the kinds of position."""

from cardsim.core.coaching import Pile
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.games.thirty_one.play.narration import describe_value
from cardsim.text.cards import UNSEEN

# The highest value of each kind of hand.
_KINDS_OF_HAND = {20: "20 or less", 24: "21 to 24", 27: "25 to 27"}


def hands_as_piles(match: SharedMatch, viewer: int) -> list[Pile]:
    """Returns the hand of each seat that is still in."""
    piles = []
    for position, seat in enumerate(match.rounds[-1].seats):
        hand = match.known_hand(position)
        visible = hand if seat == viewer else [card for card in hand if card in match.seen.known[position, :, 0]]
        secret = [card for card in hand if card not in visible]
        piles.append(Pile(match.name_of(seat), visible, _describe_player(match, position, visible), secret, seat))
    return sorted(piles, key=lambda pile: pile.seat or 0)


def _describe_player(match: SharedMatch, position: int, visible: list[int]) -> str:
    lives = match.lives[match.seat_at(position)]
    notes = ["swimming" if lives == 0 else "1 life" if lives == 1 else f"{lives} lives"]
    if len(visible) == 3 and UNSEEN not in visible:
        notes.append(f"worth {describe_value(int(match.hidden.values[position, 0]))}")
    if match.seen.knocker[0] == position:
        notes.append("has knocked")
    return ", ".join(notes)


def kind_of_position(match: SharedMatch) -> str:
    if match.view.knocked:
        return "after a knock"
    hands = (words for highest, words in _KINDS_OF_HAND.items() if match.view.value <= highest)
    return f"holding {next(hands, '28 or more')}"
