"""A game as a row of pictures of the table: one after each deal, and one after each move. They are plain data.

Seats count from 1 in them. Cards are spelled as in records, so one that lies face down is "?".
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from cardsim.core.cards import spell
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.text.sayings import Saying

MatchT_contra = TypeVar("MatchT_contra", bound=BaseMatch, contravariant=True)

# In place of a viewer's seat.
ALL_SEEING = -1


@dataclass(kw_only=True)
class Hand:
    cards: list[str] = field(default_factory=list)
    value: str = ""  # if the viewer can tell
    lives: int | None = None  # None in a game without lives, and for a player who is out
    books: list[str] | None = None  # their ranks
    has_knocked: bool = False
    has_lost: bool = False  # a life, at this showdown
    is_out: bool = False


@dataclass
class Pile:
    name: str
    cards: list[str]
    count: int | None = None  # of a pile that lies face down


@dataclass
class News:
    """Something that has just happened. With a seat, the words follow that player's name."""

    seat: int | None
    says: Saying


@dataclass(kw_only=True)
class Scene:
    round: int | None  # None in a game of one deal
    moves_made: int
    moved: int | None = None  # None after a deal
    to_move: int | None  # None when the hands are shown
    winners: list[int]
    news: list[News] = field(default_factory=list)
    hands: list[Hand]
    real_hands: list[Hand] | None = None  # with the cards that the viewer cannot see, if those were asked for
    piles: list[Pile]


@dataclass
class Choice:
    """A move, and what a person taps to make it, in any order: cards, ranks, "seat 2", piles or buttons."""

    move: str
    said: Saying
    taps: list[str]


@dataclass
class Turn:
    prompt: Saying
    buttons: list[str]  # some may be of no use just now, so that the others keep their places
    choices: list[Choice]


class Staging(Protocol[MatchT_contra]):
    """A game's part in the scenes. Seats count from 0 in its arguments."""

    def hands(self, match: MatchT_contra, viewer: int) -> list[Hand]:
        """Returns each seat's hand, as the viewer sees it. Everybody sees those that are shown at a round's end."""

    def piles(self, match: MatchT_contra) -> list[Pile]:
        """Returns what lies between the hands."""

    def news(self, before: MatchT_contra, move: int | None, after: MatchT_contra, viewer: int) -> list[News]:
        """Tells what the viewer saw of a move and of all that came of it. A move of None stands for a deal."""

    def prompt(self, match: MatchT_contra) -> Saying:
        """Tells the player to move what to tap."""

    def buttons(self, match: MatchT_contra) -> list[str]: ...

    def taps(self, match: MatchT_contra, move: int) -> list[str]: ...


def staging_of(game: Game) -> Staging[Any]:
    return game.part("scenes:STAGING", "pictures of its table")


def spelled(cards: Iterable[int]) -> list[str]:
    return spell(cards).split()


def choice_of(match: BaseMatch, move: int) -> Choice:
    return Choice(match.spell_move(move), match.move_saying(move), staging_of(match.game).taps(match, move))


def turn_of(match: BaseMatch) -> Turn:
    staging = staging_of(match.game)
    return Turn(staging.prompt(match), staging.buttons(match), [choice_of(match, move) for move in match.legal_moves()])


def count_scenes(match: BaseMatch, with_open_end: bool = False) -> int:
    """A last move whose outcome the record does not tell is an *open end*. Only a game of 31 can show one."""
    deals_and_moves = len(match.rounds) + match.moves_made
    return deals_and_moves - 1 if match.missing_for_result() and not with_open_end else deals_and_moves


def scene_before_last_deal(match: BaseMatch) -> int:
    """Returns the number of the showdown before the latest round, or 0 in the first round."""
    if len(match.rounds) < 2:
        return 0
    scenes_of_last_round = 1 + len(match.rounds[-1].moves)
    return count_scenes(match) - scenes_of_last_round - 1


def scenes_of(
    match: BaseMatch, viewer: int | None, first: int = 0, with_real_hands: bool = False, with_open_end: bool = False
) -> list[Scene]:
    """Returns the scenes from one of them on. With no viewer, each is as its player to move sees it."""
    steps = [(played, move) for played in match.rounds for move in (None, *played.moves)]
    again = match.restarted()
    scenes = []
    for number, (played, move) in enumerate(steps[: count_scenes(match, with_open_end)]):
        before = again.copy() if number >= first else None
        if move is None:
            match.deal_again(again, played)
        else:
            again.play(move)
        if before:
            scenes.append(_scene(before, move, again, viewer, with_real_hands))
    return scenes


def scene_now(match: BaseMatch, viewer: int) -> Scene:
    """Returns how the table lies, with no word of what has led to that."""
    staging = staging_of(match.game)
    return Scene(
        round=match.round_number if match.game.deal_counter else None,
        moves_made=match.moves_made,
        to_move=match.view.seat if match.is_round_open else None,
        winners=[] if match.missing_for_result() else match.winners,
        hands=staging.hands(match, viewer),
        piles=staging.piles(match),
    )


def _scene(before: BaseMatch, move: int | None, after: BaseMatch, viewer: int | None, with_real_hands: bool) -> Scene:
    staging = staging_of(after.game)
    if viewer is None:
        viewer = after.view.seat - 1 if after.is_round_open else ALL_SEEING
    scene = scene_now(after, viewer)
    if move is not None:
        scene.moved = before.view.seat
    elif after.rounds[-1].resumed:
        if after.is_round_open:
            scene.news.append(News(None, Saying("Some play was missed.")))
    elif scene.round:
        scene.news.append(News(None, Saying("Round {number} was dealt.", number=scene.round)))
    scene.news += staging.news(before, move, after, viewer)
    winning = Saying("won the game") if len(scene.winners) == 1 else Saying("shared the win")
    scene.news += [News(seat, winning) for seat in scene.winners]
    if with_real_hands:
        scene.real_hands = staging.hands(after, ALL_SEEING)
    return scene
