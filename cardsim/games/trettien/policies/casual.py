"""`random`, and the casual players for a mixed table. Each of those is `person` with one trait to excess."""

from cardsim.compiled.jit import inline
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, Phrase
from cardsim.core.policy import Calling
from cardsim.games.trettien.person import ANY_PRICE, Traits, move_of, random
from cardsim.games.trettien.view import View
from cardsim.text.options import ANY, Option

_EARLY = Traits(knock=20.0, late=-2.0)
_HOLDOUT = Traits(knock=31.0, chase=ANY_PRICE)
_COLLECTOR = Traits(knock=29.0, twins=ANY_PRICE)
_CHILD_KNOCK = 24.0


@inline
def early(view: View) -> int:
    """The player who knocks early, and hopes to catch the others out.

    It knocks with 20 or more, and from its own third turn with 18 or more. Otherwise it plays as threshold.
    It is person:knock=20,late=-2.
    """
    return move_of(view, _EARLY)


@inline
def holdout(view: View) -> int:
    """The player who holds out for 31, and never knocks.

    It wants two cards that a third could bring to 31, and breaks up a better hand to get them. Apart from that,
    it picks the hand that is worth most. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    It is person:knock=31,chase=31.
    """
    return move_of(view, _HOLDOUT)


@inline
def collector(view: View) -> int:
    """The player who collects three of a kind.

    It prefers two cards of one rank to any hand under 29, and knocks with 29 or more. Where three of a kind counts
    for nothing, it does not collect. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    It is person:knock=29,twins=31.
    """
    return move_of(view, _COLLECTOR)


@inline
def child(view: View, overlook: float) -> int:
    """The child who overlooks cards.

    On each turn it may overlook any card in the middle, even one that makes 31. With the cards that it notices,
    it plays as threshold:knock=24. So it never knocks with less than 24.
    It is person:knock=24,overlook=0.3.
    """
    # Compiled code knows nothing of a tuple's defaults.
    return move_of(view, Traits(_CHILD_KNOCK, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, overlook, 0.0, 0.0, 0.0))


_OVERLOOK = Option(
    "overlook",
    0.3,
    "The chance that it overlooks a card.",
    span=(0, 1),
    whole=False,
    tries=(0, 0.1, 0.3, 0.5),
    title="chance to overlook a card",
    words={ANY: "a {:.0%} chance to overlook a card"},
)

RANDOM = Builtin(Form(random, cost=5), reveals_hand=False, phrase=AT_RANDOM)
EARLY = Builtin(Form(early, Calling.ALL_LANES), phrase=Phrase("knock early", "knocking early"))
HOLDOUT = Builtin(Form(holdout, cost=3), phrase=Phrase("hold out for 31", "holding out for 31"))
COLLECTOR = Builtin(Form(collector, cost=3), phrase=Phrase("collect three of a kind", "collecting three of a kind"))
CHILD = Builtin(Form(child, cost=4), (_OVERLOOK,), phrase=Phrase("play as a child", "a child"))
