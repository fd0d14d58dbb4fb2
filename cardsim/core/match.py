"""One game, move by move. Traces, replays, advice and `cardsim.Match` all rest on it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from cardsim.compiled.datatypes import Key
from cardsim.compiled.fast_fields import fast_copy
from cardsim.compiled.rng import child_key, root_key
from cardsim.compiled.state import State, move_to_first_lane
from cardsim.core.batch import Batch, new_batch
from cardsim.core.bot_memory import BotMemory
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import spell
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Player
from cardsim.core.view import NOBODY, BaseSeen, BaseView
from cardsim.errors import InputError, quoted
from cardsim.text.options import Value
from cardsim.text.parsing import fold, read_whole
from cardsim.text.sayings import Saying
from cardsim.text.wording import listed

RECORD_FORMAT = "cardsim-record/1"
HUMAN = 254  # in place of an entrant
HUMAN_NAME = "human"  # among a record's seats
AFTER_MISSED = "after_missed"  # the key of a round's later parts, where its writer missed some play
MAX_LATER_PARTS = 30


class GameKeys(NamedTuple):
    """The two keys that decide all chance in one game."""

    deals: Key
    policies: Key

    @classmethod
    def of_stream(cls, seed: int, stream: str) -> Self:
        """Returns the keys of a whole stream of games. The games of a seed depend on these names."""
        return cls(root_key(seed, f"{stream}/deals"), root_key(seed, f"{stream}/luck"))

    def of_deal(self, number: int) -> Self:
        """Returns the keys of one of a stream's deals, counted from 0."""
        return type(self)(child_key(self.deals, number), child_key(self.policies, number))


class Line(NamedTuple):
    """A line of narration. While the game goes on, only the seat `owner` may read `text`. The others get `masked`."""

    text: str
    owner: int | None = None
    masked: str | None = None

    def seen_by(self, seat: int) -> str | None:
        return self.text if self.owner in (None, seat) else self.masked


def read_move_list(moves: object) -> list[str]:
    """Checks what a record has under "moves"."""
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError(f'"moves" must be a list of texts, not {quoted(moves)}.')
    return moves


def read_later_parts(parts: object) -> list[object]:
    """Checks what a record has under AFTER_MISSED."""
    if not isinstance(parts, list):
        raise InputError(f'"{AFTER_MISSED}" must be a list of objects, not {quoted(parts)}.')
    if len(parts) > MAX_LATER_PARTS:
        raise InputError(f'"{AFTER_MISSED}" may have at most {MAX_LATER_PARTS} parts.')
    return parts


def refused_part(number: int, reason: object) -> InputError:
    return InputError(f'Part {number} of "{AFTER_MISSED}": {reason}')


def refused_move(number: int, text: str, reason: object) -> InputError:
    """Returns the error for a record's move. `number` counts from 1."""
    return InputError(f"Move {number}, {quoted(text)}, is refused. {reason}")


def count_record_moves(record: Mapping[str, object]) -> int:
    """Returns the deals and moves in a record that has not been checked yet, so that a huge one can be refused."""
    rounds = record.get("rounds")
    return sum(map(_count_deals_and_moves, rounds if isinstance(rounds, list) else [record]))


def _count_deals_and_moves(part: object) -> int:
    if not isinstance(part, Mapping):
        return 1
    lists = {fold(key): value for key, value in part.items() if isinstance(value, list)}
    return 1 + len(lists.get("moves", ())) + sum(map(_count_deals_and_moves, lists.get(AFTER_MISSED, ())))


@dataclass(kw_only=True)
class Round:
    """The play on one set of dealt cards. A game of one deal has one round.

    Where a record's writer missed some play, the round breaks off. Another goes on from the cards as they then lay.
    """

    cards: list[int]  # in the order that they are dealt
    moves: list[int] = field(default_factory=list)
    resumed: Any = None  # how things stood, in the game's own terms, if it goes on after missed play
    # What has been worked out of it once it was finished, by the question.
    answers: dict[Hashable, Any] = field(default_factory=dict, compare=False)

    def copy(self) -> Self:
        return replace(self, cards=list(self.cards), moves=list(self.moves), answers={})


class BaseMatch(ABC):
    """A game in lane 0 of its engine. Seats count from 0 in this code, and from 1 in all text."""

    game: ClassVar[Game]
    view_class: ClassVar[type[BaseView]]
    record_keys: ClassVar[tuple[str, ...]] = ("cards", "moves")  # beyond the keys that all records have
    move_help: ClassVar[str] = "your move"  # it follows "Type"
    hidden: State
    seen: BaseSeen
    view: BaseView  # of the player to move. It follows the game.

    def __init__(
        self,
        rules: Rules,
        players: int,
        keys: GameKeys | None = None,
        policies: CompiledPolicies | None = None,
        seating: Sequence[int] = (),
    ) -> None:
        """With `keys` the match deals for itself. Without them, `follow` brings the cards."""
        self.rules = rules
        self.players = players
        self.rounds: list[Any] = []  # each is a Round, or the game's own kind of one
        self.is_round_open = False
        self.deals_for_itself = False
        self.has_history = True  # False for a position that has no moves behind it, and so no record
        self.given_rounds = 0  # that a record or a guess came with. Bots are not told of those.
        self.names = ("",) * players  # empty for a player who has none

        self.policies = policies
        self.memory = policies.new_memory(1, players) if policies else None
        self.row = 0  # its number among the games that share that memory
        self.batch = new_batch(1, players, len(self.game.counters))
        if seating:
            self.batch.seating[0] = seating
            self.name_players([player.name for player in self.seated_players])
        self._take_copies(*_blank_states(type(self), tuple(rules.items()), players))
        self._set_up()
        if keys:
            self.set_keys(keys)
            self.deal_on()

    # What each game supplies. `deal` and `_step` keep `is_round_open` true, and write the places to the batch.

    @staticmethod
    @abstractmethod
    def empty_lanes(rules: Rules, seats: int) -> tuple[State, BaseSeen]:
        """Returns the engine's two states, with no cards dealt."""

    @abstractmethod
    def deal(self, cards: Sequence[int] | None = None) -> None:
        """Adds a round to `rounds`, on these cards or else on those of the game's key."""

    @abstractmethod
    def _step(self, move: int) -> bool:
        """Makes a move of the open round if it is legal, and tells whether it was."""

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""

    # Extras: more to keep or to tell.

    def _set_up(self) -> None:  # noqa: B027 (it is optional)
        """Starts what the game keeps beyond its states and its rounds."""

    def _standing(self) -> dict[str, object]:
        """Returns the game's own keys of a result."""
        return {}

    def round_facts(self, number: int) -> dict[str, object]:
        """Returns what everybody saw at the end of a finished round, as plain data. `number` counts from 0."""
        return {"round": number + 1}

    def outcome(self, number: int, seat: int) -> dict[str, object]:
        """Returns how a finished round ended for a seat, as columns of a table."""
        return {}

    def take_later_deals(self, later: Self) -> None:  # noqa: B027 (a game of one deal has none)
        """Takes the cards for its coming rounds from a match that has played further in the same game."""

    # Extras: better words.

    def objection(self, move: int) -> str | None:
        """Returns the rule that a move breaks, in words, or None if it is legal."""
        if not self.is_round_open:
            return "The game has ended, and nobody moves after that."
        legal_moves = self.legal_moves()
        if move in legal_moves:
            return None
        mover = self.name_of(self.view.seat - 1)
        if not legal_moves:
            return f"{mover} has no legal move at all. The rules must give one, or else end the game."
        in_words = ", ".join(map(self.say_move, legal_moves))
        return f"{mover} cannot make that move. The legal ones: {in_words}."

    def move_saying(self, move: int) -> Saying:
        """Returns a move of the player to move as people say it. `read_move` reads that too."""
        return Saying("{move}", move=self.spell_move(move))

    def describe_position(self) -> str:
        """Returns what the player to move sees, in words."""
        return f"{self.name_of(self.view.seat - 1)} sees {self.view}."

    def narrate(self) -> list[Line]:
        """Returns the story of the game so far."""
        lines = []
        for before, move in self.past_moves():
            lines.append(Line(before.describe_position(), owner=NOBODY))
            lines.append(Line(f"  {self.name_of(before.view.seat - 1)}: {before.say_move(move)}."))
        return [*lines, Line(self.describe_winners())] if self.to_move is None else lines

    # Extras: records that leave cards unknown. The engine needs them all, so it plays on *stand-ins*: cards that agree
    # with the record. No text, result or record may show a stand-in, until `accept_stand_ins` makes it real.

    def follow(self, record: Mapping[str, object], to_play_on: bool = False) -> None:
        """Plays a record's cards and moves. With `to_play_on`, the match's key decides what the record leaves open."""
        cards = read_cards(record.get("cards"))
        self.deal(cards)
        for number, text in enumerate(read_move_list(record.get("moves", [])), 1):
            try:
                self.play(self.read_move(text))
            except InputError as error:
                raise refused_move(number, text, error) from None
        dealt = self.rounds[0].cards
        if wrong := [given for given, real in zip(cards, dealt, strict=False) if given != real]:
            raise InputError(f'The record\'s "cards" have {spell(wrong[:1])} where that card cannot come.')
        if len(dealt) > len(cards) and not to_play_on:
            raise InputError(f'The record has {len(cards)} "cards", and its moves need {len(dealt)}.')

    def _cards_and_moves(self) -> dict[str, object]:
        """Returns the game's own keys of a record."""
        [only_round] = self.rounds
        return {"cards": spell(only_round.cards), "moves": self.view._spell_moves(only_round.moves)}

    def deal_again(self, again: Self, played: Any) -> None:
        """Has another match deal one of this match's rounds."""
        again.deal(played.cards)

    @property
    def has_stand_ins(self) -> bool:
        return False

    def accept_stand_ins(self) -> None:  # noqa: B027 (it is optional)
        """Makes the stand-ins real, as far as they are still in play or decide how the game stands."""

    def missing_for_mover(self) -> str | None:
        """Says in a sentence which of the cards that the mover has seen the record lacks, if it lacks any."""
        return None

    def missing_for_result(self) -> str | None:
        """Says in a sentence what the record lacks to tell how the game stands, if it lacks anything."""
        return None

    # Starting

    @classmethod
    def of_batch(cls, policies: CompiledPolicies, batch: Batch, game: int) -> Self:
        """Returns one of a batch's games, to be played move by move."""
        keys = GameKeys(int(batch.deal_keys[game]), int(batch.policy_keys[game]))
        seating = batch.seating[game].tolist()
        return cls(policies.rules, len(seating), keys, policies, seating)

    def set_keys(self, keys: GameKeys) -> None:
        """Call it before any cards are dealt."""
        self.batch.deal_keys[0] = keys.deals
        self.batch.policy_keys[0] = keys.policies

    def go_on_from(self, record: Mapping[str, object]) -> None:
        """Follows a record in order to play on from its end."""
        self.follow(record, to_play_on=True)
        if self.has_missed_play:
            raise InputError(f'A record with "{AFTER_MISSED}" cannot be played on. It can be advised on and reviewed.')
        self.accept_stand_ins()
        self.given_rounds = self.finished_rounds

    def join_batch(self, batch: Batch, row: int, memory: BotMemory) -> None:
        """Makes it one of a batch's games, with that game's keys. Call it before any cards are dealt."""
        self.batch = Batch._make(array[row : row + 1] for array in batch)
        self.row = row
        self.memory = memory

    def take_position(self, view: BaseView) -> None:
        """Takes over all that a view of another game shows. The match keeps its own hidden cards and keys."""
        self._take_copies(self.hidden, view._seen)
        move_to_first_lane(self.seen, view._layout, view._lane)
        self.seen.game[0] = 0
        self.seen.policy_key[0] = self.batch.policy_keys[0]
        self.has_history = False

    def deal_on(self) -> None:
        """Has the match deal for itself from here on."""
        self.deals_for_itself = True
        # A round can end as it is dealt, so it can take several deals to get someone to move.
        while not self.is_round_open and (not self.rounds or self.to_move is not None):
            self.deal()

    # Moving

    def legal_moves(self) -> list[int]:
        """Returns the legal moves of the player to move. The game must not be over."""
        return self.view._legal_numbers()

    def read_move(self, text: str) -> int:
        """Returns the move that a text spells, or raises InputError. The move need not be legal."""
        return self.view._read_move(text)

    def without_names(self, recorded_move: str) -> str:
        """Returns one of a record's moves with seats in place of any names."""
        return recorded_move

    def spell_move(self, move: int) -> str:
        """Returns a move of the player to move as records hold it."""
        [text] = self.view._spell_moves([move])
        return text

    def play(self, move: int) -> None:
        """Makes a move, or raises InputError if it is illegal."""
        # numba takes a plain int much faster than a Move.
        if not (self.is_round_open and self._step(int(move))):
            raise InputError(self.objection(move))
        self.rounds[-1].moves.append(move)
        if self.deals_for_itself and not self.is_round_open:
            self.deal_on()

    # Other matches

    def copy(self) -> Self:
        """Returns a match that goes on by itself from here."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._take_copies(self.hidden, self.seen)
        twin.batch = Batch._make(array.copy() for array in self.batch)
        twin.memory = self.memory and self.memory.copy()
        # A finished round never changes, and so it can be shared.
        twin.rounds = self.rounds[:-1] + [each.copy() for each in self.rounds[-1:]]
        return twin

    def _take_copies(self, hidden: State, seen: BaseSeen) -> None:
        self.hidden = fast_copy(hidden)
        self.seen = fast_copy(seen)
        self.view = self.view_class(self.seen, 0)

    def restarted(self) -> Self:
        """Returns a new match of the same players, before any deal. It has no policies."""
        again = type(self)(self.rules, self.players)
        again.names = self.names
        return again

    def become(self, other: Self) -> None:
        """Takes over the state of a match that is used no more."""
        vars(self).update(vars(other))

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled_match, (self.game, vars(self) | {"view": None})

    def past_deals(self) -> Iterator[tuple[Self, Self]]:
        """Yields two new matches for each round: one from just before its deal, and one from just after."""
        again = self.restarted()
        for played in self.rounds:
            before = again.copy()
            self.deal_again(again, played)
            yield before, again.copy()
            for move in played.moves:
                again.play(move)

    def past_moves(self) -> Iterator[tuple[Self, int]]:
        """Yields each move so far, with a new match that stands just before it. That match has no policies."""
        again = self.restarted()
        for played in self.rounds:
            self.deal_again(again, played)
            for move in played.moves:
                yield again.copy(), move
                again.play(move)

    # The players

    def name_players(self, names: Sequence[str]) -> None:
        """A name that two players share is no name for either."""
        folded = [fold(name) for name in names]
        self.names = tuple(name if folded.count(fold(name)) == 1 else "" for name in names)

    def read_seat(self, typed: object, what: str) -> int:
        """Reads a seat's number from 1, or a player's name. `what` starts the error."""
        numbers = {fold(name): number for number, name in enumerate(self.names, 1) if name}
        return read_whole(numbers.get(fold(typed), typed), what, 1, self.players) - 1

    def name_of(self, seat: int) -> str:
        """Returns what a player is called at the start of a sentence."""
        return self.names[seat] or f"Seat {seat + 1}"

    def mention(self, seat: int) -> str:
        """Returns what a player is called inside a sentence."""
        return self.names[seat] or f"seat {seat + 1}"

    def mention_mover(self) -> str:
        return self.mention(self.view.seat - 1)

    def say(self, saying: Saying) -> str:
        return saying.in_english(self.name_of, self.mention)

    def say_move(self, move: int) -> str:
        return self.say(self.move_saying(move))

    @property
    def seated_players(self) -> list[Player]:
        """Who plays in each seat. A replayed game has nobody."""
        if self.policies is None:
            return []
        players = dict(enumerate(policy.player for policy in self.policies.policies))
        seating = zip(self.batch.seating[0].tolist(), self.names, strict=True)
        return [Player(name, HUMAN_NAME) if entrant == HUMAN else players[entrant] for entrant, name in seating]

    # How it stands

    @property
    def round_number(self) -> int:
        return sum(not each.resumed for each in self.rounds)

    @property
    def has_missed_play(self) -> bool:
        return any(each.resumed for each in self.rounds)

    @property
    def knows_whole_round(self) -> bool:
        """Whether it has all the latest round's moves so far."""
        return self.has_history and not (self.rounds and self.rounds[-1].resumed)

    @property
    def finished_rounds(self) -> int:
        """In a game of one deal, none counts."""
        return len(self.rounds) - self.is_round_open if self.game.deal_counter else 0

    @property
    def moves_made(self) -> int:
        return sum(len(each.moves) for each in self.rounds)

    @property
    def seats_still_in(self) -> list[int]:
        return list(range(self.players))

    @property
    def winners(self) -> list[int]:
        """The seats that have won, counted from 1."""
        if self.to_move is not None:
            return []
        return [seat for seat, place in enumerate(self.batch.places[0], 1) if place == 1]

    def describe_winners(self) -> str:
        first, *others = [seat - 1 for seat in self.winners]
        if not others:
            return f"{self.name_of(first)} wins."
        return f"{listed([self.name_of(first), *map(self.mention, others)])} share the win."

    def record(self) -> dict[str, object]:
        """Returns the game so far, in a form that `follow` plays again."""
        record: dict[str, object] = {
            "format": RECORD_FORMAT,
            "game": self.game.name_in_records,
            "players": self.players,
            "rules": self.game.changed_rules(self.rules),
        }
        if self.policies:
            record["seats"] = [player.in_full for player in self.seated_players]
        return record | self._cards_and_moves()

    def result(self) -> dict[str, object]:
        """Returns how the game stands."""
        if missing := self.missing_for_result():
            raise InputError(missing)
        to_move = None if self.to_move is None else self.to_move + 1
        result: dict[str, object] = {"finished": to_move is None, "to_move": to_move, "winners": self.winners}
        return result | self._standing()


def match_class(game: Game) -> type[BaseMatch]:
    return game.part("match:MATCH")


def _unpickled_match(game: Game, state: dict[str, object]) -> BaseMatch:
    match = object.__new__(match_class(game))
    vars(match).update(state)
    # The view must read `seen` itself, and pickling loses such links. `copy` makes them anew.
    return match.copy()


@lru_cache(maxsize=64)
def _blank_states(kind: type[BaseMatch], rules: tuple[tuple[str, Value], ...], players: int) -> tuple[State, BaseSeen]:
    """Returns the states that every new match copies, since copying is many times quicker than making them."""
    hidden, seen = kind.empty_lanes(dict(rules), players)
    return fast_copy(hidden), fast_copy(seen)
