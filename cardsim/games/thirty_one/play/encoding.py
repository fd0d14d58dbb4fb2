"""The parts of an observation that Trettien and Scat share. A set of cards takes 52 places, by the cards' numbers."""

from collections.abc import Iterable, Iterator

from cardsim.core.encoding import Marks, Numbers
from cardsim.games.thirty_one import MOST_LIVES
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.cards import CARD_COUNT, cards_in_set

_HIGHEST_VALUE = 32
_LATEST_CIRCUIT = 20  # all later circuits look the same to an agent


def sets_of_cards(sets: Iterable[Iterable[int]], unknown: int) -> Iterator[int]:
    """Yields the places that mark some sets of cards, one set after another."""
    for number, cards in enumerate(sets):
        yield from (number * CARD_COUNT + card for card in cards if card != unknown)


def shared_parts(unknown: int) -> list[Marks[SharedView] | Numbers[SharedView]]:
    def hand(view: SharedView) -> Iterator[int]:
        return sets_of_cards(([card] for card in view.hand), unknown)

    def known(view: SharedView) -> Iterator[int]:
        return sets_of_cards(map(view.known, range(view.players)), unknown)

    return [
        Marks("hand", 3 * CARD_COUNT, hand),
        Marks("known", MAX_PLAYERS * CARD_COUNT, known),
        Marks("unseen", CARD_COUNT, lambda view: cards_in_set(view._unseen)),
        Marks("players", MAX_PLAYERS, lambda view: range(view.players)),
        Marks("knocker", MAX_PLAYERS, lambda view: [view.knocker] if view.knocked else []),
        Numbers("lives", MAX_PLAYERS, lambda view: [view.lives_of(each) / MOST_LIVES for each in range(view.players)]),
        Numbers("value", 1, lambda view: [view.value / _HIGHEST_VALUE]),
        Numbers("best_value", 1, lambda view: [view.best_value / _HIGHEST_VALUE]),
        Numbers("circuit", 1, lambda view: [min(view.circuit / _LATEST_CIRCUIT, 1)]),
    ]
