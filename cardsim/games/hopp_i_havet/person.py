"""The policy `person`: how it plays, and the chance that it makes a given ask. Both rest on `_weigh`."""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Bytes, Floats, Long, Longs, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import has_bit, index, wide
from cardsim.core.cards import RANK_COUNT
from cardsim.core.person import SKILL, SLIPS, BaseClues, Person, Trait, chance_option, draw_by
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View
from cardsim.text.options import ANY, Option, Value


class Traits(NamedTuple):
    memory: float
    refusals: float
    most: float
    fresh: float
    shown: float
    crowd: float
    left: float
    skill: float
    slips: float


def _liking(name: str, liked: str, what: str, tip: str = "") -> Trait:
    meaning = f"How many times as likely a guess is, if it asks {what}."
    title = f"liking for {liked}"
    words: dict[Value, str] = {ANY: f"a {title} of {{}}"}
    option = Option(
        name, 1, meaning, span=(0.001, 1000), whole=False, tries=(0.25, 0.5, 1, 2, 4), title=title, words=words
    )
    prior = (0.1, 0.5, 0.8, 1, 1, 1, 1, 1.5, 2.5, 5, 100)
    return Trait(option, prior, step=0.1, marked=0.3, habit=f"is {{figure}} times as likely to ask {what}", tip=tip)


_TRAITS = (
    Trait(
        chance_option("memory", "memory of asks", "The chance that the player thinks of a sure hit, at each ask."),
        prior=(0, 0, 0.1, 0.3, 0.5, 0.7, 0.9, 1, 1),
        step=0.01,
        marked=0.3,
        habit="thinks of a sure hit {figure} of the time",
        no_habit="seldom remembers what others have asked for",
        tip="Each ask shows {name} a rank. Where you can, ask for one that you have shown already.",
        tip_if_no_habit="Ask freely, since {name} will seldom use what you show.",
        question="Does {name} remember what others have asked for?",
        answers={"Seldom": 0.1, "Now and then": 0.5, "Nearly always": 0.95},
    ),
    Trait(
        chance_option(
            "refusals", "memory of refusals", "How much less likely a guess is, if it got a no and no draw came since."
        ),
        prior=(0, 0, 0, 0.3, 0.6, 0.9, 1, 1),
        step=0.01,
        marked=0.5,
        habit="avoids {figure} of the asks that are sure to miss",
        no_habit="often asks again where the answer was no",
        question="Does {name} ask again after a no?",
        answers={"Seldom": 0.9, "Often": 0.1},
    ),
    _liking(
        "most",
        "the most-held rank",
        "for a rank that they hold most of",
        "What {name} asks for tells you of pairs and threes.",
    ),
    _liking(
        "fresh",
        "the rank just drawn",
        "for the rank that they have just drawn",
        "What {name} asks for tells you of the latest draw.",
    ),
    _liking("shown", "a shown rank", "for a rank that they are known to hold"),
    _liking("crowd", "the biggest hand", "an opponent with the most cards")._replace(fewest_players=3),
    _liking("left", "the next player", "the next player")._replace(fewest_players=3),
    SKILL,
    SLIPS,
)

_MOST_ASKS = RANK_COUNT * (MAX_PLAYERS - 1)
# An ask's marks are a set of these.
_SURE, _REFUSED, _MOST, _FRESH, _SHOWN, _CROWD, _LEFT, _NO_CARDS = range(8)
# Such an ask is still made where there is no other.
_HARDLY_EVER = 1e-12


class _Clues(BaseClues):
    asks: Long
    moves: Annotated[Shorts, _MOST_ASKS]
    marks: Annotated[Bytes, _MOST_ASKS]


class _Room(State):
    moves: Annotated[Longs, _MOST_ASKS]
    chances: Annotated[Floats, _MOST_ASKS]


_CLUES = layout_of(_Clues)
_ROOM = layout_of(_Room)


@inline
def person(view: View, *values: float) -> int:
    """A casual player whose traits combine. `cardsim learn` fits them. With none set, it plays as random.

    It makes any sure hit that it thinks of. Otherwise it guesses, with the odds that its likings multiply up to.
    """
    traits = Traits(*values)
    clues: _Clues = scratch_state(_CLUES)
    room: _Room = scratch_state(_ROOM)
    _notice(view, clues)
    if view.random() < traits.slips:
        return wide(clues.moves[index(int(view.random() * clues.asks))])
    _weigh(clues, traits, room.chances)
    return wide(clues.moves[draw_by(room.chances, clues.asks, view.random())])


@inline
def _chance(clues: _Clues, traits: Traits) -> float:
    room: _Room = scratch_state(_ROOM)
    _weigh(clues, traits, room.chances)
    chance = 0.0
    for ask in range(clues.asks):
        chance += room.chances[ask] * (clues.moves[ask] == clues.move)
    return chance


@inline
def _notice(view: View, clues: _Clues) -> None:
    most_of_a_rank = 0
    for rank in RANKS:
        most_of_a_rank = max(most_of_a_rank, view.count(rank))
    most_cards = 0
    for opponent in range(1, view.players):
        most_cards = max(most_cards, view.cards(opponent))

    room: _Room = scratch_state(_ROOM)
    clues.asks = view._list_legal_moves(room.moves)
    for ask in range(clues.asks):
        move = room.moves[ask]
        opponent = wide(asked_opponent(move))
        rank = wide(asked_rank(move)) + LOWEST_RANK
        marks = (view.known(opponent, rank) > 0) << _SURE
        marks |= (view.draws_since_none(opponent, rank) == 0) << _REFUSED
        marks |= (view.count(rank) == most_of_a_rank) << _MOST
        marks |= (view.just_drawn == rank) << _FRESH
        marks |= (view.known(0, rank) > 0) << _SHOWN
        marks |= (view.cards(opponent) == most_cards) << _CROWD
        marks |= (opponent == 1) << _LEFT
        marks |= (view.cards(opponent) == 0) << _NO_CARDS
        clues.moves[ask] = move
        clues.marks[ask] = marks


@inline
def _weigh(clues: _Clues, traits: Traits, chances: Floats) -> None:
    sure_hits = 0
    total = 0.0
    for ask in range(clues.asks):
        marks = wide(clues.marks[ask])
        odds = max(1 - traits.refusals, _HARDLY_EVER) if has_bit(marks, _REFUSED) else 1.0
        odds *= traits.most if has_bit(marks, _MOST) else 1.0
        odds *= traits.fresh if has_bit(marks, _FRESH) else 1.0
        odds *= traits.shown if has_bit(marks, _SHOWN) else 1.0
        odds *= traits.crowd if has_bit(marks, _CROWD) else 1.0
        odds *= traits.left if has_bit(marks, _LEFT) else 1.0
        odds *= _HARDLY_EVER if has_bit(marks, _NO_CARDS) else 1.0
        chances[ask] = odds
        total += odds
        sure_hits += has_bit(marks, _SURE)

    guesses = (1 - traits.memory) ** sure_hits
    per_odds = guesses / total
    per_sure_hit = (1 - guesses) / max(sure_hits, 1)
    for ask in range(clues.asks):
        chances[ask] = per_odds * chances[ask] + per_sure_hit * has_bit(wide(clues.marks[ask]), _SURE)


_REPLIES = {
    "memory": "ask at random when you have no sure hit",
    "greedy:recall=1": "ask for the rank that you hold most of when you have no sure hit",
    "just_drawn:recall=1": "ask for the rank that you have just drawn when you have no sure hit",
}
PERSON = Person(_TRAITS, Traits, _CLUES, _notice, _chance, _REPLIES)
