"""Works out, for the trained policies, where the cards of a rank can be and how likely an ask is to hit."""

from typing import NamedTuple

from cardsim.compiled.jit import inline
from cardsim.compiled.words import wide, word
from cardsim.games.hopp_i_havet.engine.hands import Set, ranks_in, size_of
from cardsim.games.hopp_i_havet.view import View


class Whereabouts(NamedTuple):
    """The cards of one rank that are neither yours nor laid down."""

    located: int  # known to be with opponents
    loose: int  # the others
    places: int  # that the loose cards could be in: the sea, and opponents' secret cards


@inline
def sure_ranks(view: View) -> Set:
    """Returns those of your ranks that an opponent is known to hold."""
    shown = word(0)
    for opponent in range(1, view.players):
        shown = word(shown | ranks_in(view._known_hand(opponent)))
    return word(shown & ranks_in(view._hand))


@inline
def secret_cards(view: View, opponent: int) -> int:
    """Returns how many of a player's cards the others do not know."""
    return view.cards(opponent) - wide(size_of(view._known_hand(opponent)))


@inline
def places_with(view: View, opponent: int, rank: int) -> int:
    """Returns how many of an opponent's secret cards could be of a rank: those drawn since they last had none."""
    secret = secret_cards(view, opponent)
    draws = view.draws_since_none(opponent, rank)
    return secret if draws < 0 else min(secret, draws)


@inline
def whereabouts_of(view: View, rank: int) -> Whereabouts:
    located = 0
    places = view.sea
    for opponent in range(1, view.players):
        located += view.known(opponent, rank)
        places += places_with(view, opponent, rank)
    loose = 4 - view.laid(rank) - view.count(rank) - located
    return Whereabouts(located, loose, places)


@inline
def hit_chance(view: View, opponent: int, rank: int, whereabouts: Whereabouts) -> float:
    """Returns the chance that an opponent holds a rank, if each loose card is equally likely in every free place."""
    if view.known(opponent, rank) > 0:
        return 1.0
    return chance_of_any(places_with(view, opponent, rank), whereabouts)


@inline
def chance_of_any(places: int, whereabouts: Whereabouts) -> float:
    """Returns the chance that a loose card lies in any of so many of the free places."""
    places_elsewhere = whereabouts.places - places
    miss_chance = 1.0
    for placed in range(whereabouts.loose):
        miss_chance *= max(places_elsewhere - placed, 0) / max(whereabouts.places - placed, 1)
    return 1 - miss_chance
