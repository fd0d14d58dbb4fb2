"""The contract of one game that is played move by move: for traces, replays, advice and play at the terminal."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Key, Longs
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.views import BaseSeen, BaseView
from cardsim.core.batch import new_batch
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies, ask_for_moves
from cardsim.core.game import Game, Rules
from cardsim.core.policy import BotFamily, Player
from cardsim.errors import BotError, InputError, quoted
from cardsim.text.parsing import fold
from cardsim.text.wording import listed

RECORD_FORMAT = "cardsim-record/1"
HUMAN = 254  # in place of an entrant


class GameKeys(NamedTuple):
    """The two keys that decide all chance in one game."""

    deals: Key
    policies: Key


class Line(NamedTuple):
    """A line of narration. While the game goes on, only the seat `owner` may read `text`. The others get `masked`."""

    text: str
    owner: int | None = None
    masked: str | None = None

    def seen_by(self, seat: int) -> str | None:
        return self.text if self.owner in (None, seat) else self.masked


def count_listed_moves(part: object) -> int:
    """Returns the length of the list of moves in a part of a record that has not been checked yet."""
    if not isinstance(part, Mapping):
        return 0
    return sum(len(value) for key, value in part.items() if fold(key) == "moves" and isinstance(value, list))


class Match(ABC):
    """A game in lane 0 of its engine. Seats count from 0 in this code, and from 1 in all text."""

    game: ClassVar[Game]
    record_keys: ClassVar[tuple[str, ...]]  # what its records hold beyond the keys that all records have
    move_help: ClassVar[str]  # how to type a move
    seen: BaseSeen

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
        self.policies = policies
        self.deals_for_itself = keys is not None
        self.lines: list[Line] = []

        self.batch = new_batch(1, players, len(self.game.counters))
        if seating:
            self.batch.seating[0] = seating
        self._set_up()
        self._memory = policies.new_memory(1, players) if policies else np.zeros(0)
        self.seen.memory = self._memory.ctypes.data
        if keys:
            self.batch.deal_keys[0] = keys.deals
            self.batch.policy_keys[0] = keys.policies
            self._deal_from_key()

    # What each game supplies.

    @abstractmethod
    def _set_up(self) -> None:
        """Makes the engine's states, `seen` among them, with no cards dealt."""

    @abstractmethod
    def _deal_from_key(self) -> None:
        """Deals the cards that the game's key gives."""

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""

    @property
    @abstractmethod
    def view(self) -> BaseView:
        """The view of the player to move."""

    @abstractmethod
    def read_move(self, text: str) -> int:
        """Returns the move that a text spells, or raises InputError. The move need not be legal."""

    @abstractmethod
    def spell_move(self, move: int) -> str:
        """Returns a move of the player to move as records hold it."""

    @abstractmethod
    def candidate_moves(self) -> list[int]:
        """Returns moves that include all the legal ones."""

    @abstractmethod
    def objection(self, move: int) -> str | None:
        """Returns the rule that a move breaks, in words, or None if it is legal."""

    @abstractmethod
    def _make_move(self, move: int) -> None:
        """Makes and narrates the move that `objection` has just found legal."""

    @abstractmethod
    def describe_position(self) -> str:
        """Returns what the player to move sees, in words."""

    @staticmethod
    @abstractmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        """Returns the deals and moves in a record that has not been checked yet, so that a huge one can be refused."""

    @abstractmethod
    def follow(self, record: Mapping[str, object]) -> None:
        """Plays a record's cards and moves."""

    @abstractmethod
    def _cards_and_moves(self) -> dict[str, object]:
        """Returns the game's own keys of a record."""

    @abstractmethod
    def _standing(self) -> dict[str, object]:
        """Returns the game's own keys of a result."""

    # Playing.

    def legal_moves(self) -> list[int]:
        return [move for move in self.candidate_moves() if self.objection(move) is None]

    def play(self, move: int) -> None:
        """Makes a move, or raises InputError if it is illegal."""
        if objection := self.objection(move):
            raise InputError(objection)
        self._make_move(move)

    def play_typed(self, moves: object) -> None:
        """Makes a record's moves."""
        if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
            raise InputError(f'"moves" must be a list of texts, not {quoted(moves)}.')
        for number, text in enumerate(moves, 1):
            try:
                self.play(self.read_move(text))
            except InputError as error:
                raise InputError(f"Move {number}, {quoted(text)}, is refused. {error}") from None

    def play_out(self) -> None:
        """Lets the policies play until the game is over."""
        while self.to_move is not None:
            self._make_move(self.ask_policy())

    def ask_policy(self) -> int:
        """Returns the move of the policy whose turn it is. A bot's illegal move raises BotError."""
        assert self.policies is not None and self.to_move is not None
        entrant = int(self.batch.seating[0, self.to_move])
        policy = self.policies.policies[entrant]
        bot = policy.family
        if not isinstance(bot, BotFamily):
            move, objection = self._ask(self.policies.calls)
            assert objection is None, objection
            return move

        memory_before = self._memory.copy()
        was_compiled = not bot.is_interpreted
        bot.last_fault = None
        move, objection = self._ask(self.policies.calls)
        if objection and was_compiled:
            # The bot is asked again, in plain Python, with the memory and the random numbers that it had.
            self._memory[:] = memory_before
            self.seen.random_draws[0] = 0
            move, objection = self._ask(self.policies.python_calls)
            if objection is None:
                bot.use_python(FAILS_ONLY_COMPILED)
        if objection:
            raise self._bot_error(policy.spelling, bot.last_fault or f"made an illegal move. {objection}")
        return move

    def _ask(self, calls: Longs) -> tuple[int, str | None]:
        """Returns the move of the policy whose turn it is, and the objection to it."""
        ask_for_moves(self.seen, calls)
        raise_waiting_error()
        move = int(self.seen.move[0])
        return move, self.objection(move)

    def _bot_error(self, bot: str, fault: str) -> BotError:
        record = self.record()
        return BotError(
            f"The bot {bot}, in seat {self.view.seat}, {fault}\n{self.describe_position()}\n"
            f"This record replays the game up to there, with `cardsim replay`:\n{json.dumps(record)}",
            record,
        )

    # Telling.

    @property
    def seated_players(self) -> list[Player]:
        """Who plays in each seat. A replayed game has nobody."""
        if self.policies is None:
            return []
        policies = self.policies.policies
        return [Player("", "human") if each == HUMAN else policies[each].player for each in self.batch.seating[0]]

    @property
    def winners(self) -> list[int]:
        """The seats that have won, counted from 1."""
        if self.to_move is not None:
            return []
        return [seat for seat, place in enumerate(self.batch.places[0], 1) if place == 1]

    def record(self) -> dict[str, object]:
        """Returns the game so far, in a form that `follow` plays again."""
        record: dict[str, object] = {
            "format": RECORD_FORMAT,
            "game": self.game.name,
            "players": self.players,
            "rules": self.game.changed_rules(self.rules),
        }
        if self.policies:
            record["seats"] = [player.in_full for player in self.seated_players]
        return record | self._cards_and_moves()

    def result(self) -> dict[str, object]:
        """Returns how the game stands."""
        to_move = None if self.to_move is None else self.to_move + 1
        result: dict[str, object] = {"finished": to_move is None, "to_move": to_move, "winners": self.winners}
        return result | self._standing()

    def narrate(self, text: str, owner: int | None = None, masked: str | None = None) -> None:
        self.lines.append(Line(text, owner, masked))

    def narrate_winners(self) -> None:
        if len(self.winners) == 1:
            self.narrate(f"Seat {self.winners[0]} wins.")
        else:
            self.narrate(f"Seats {listed(self.winners)} share the win.")
