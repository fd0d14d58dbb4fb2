"""One game, move by move: the driver behind traces, replays, advice and play at the terminal."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.jit import kernel
from cardsim.compiled.views import LiveFields
from cardsim.compiled.words import Array, Record
from cardsim.core.game import Batch, Game, Rules
from cardsim.core.policy import Builtin, Crew
from cardsim.errors import BotError, InputError, quoted
from cardsim.text.wording import listed

FORMAT = "cardsim-record/1"
MAX_MOVES = 100_000
HUMAN = 254


class Line(NamedTuple):
    """A line of narration. Only `owner` may read `text` as the game is played; the others get `masked`."""

    text: str
    owner: int | None = None
    masked: str | None = None

    def seen_by(self, seat: int) -> str | None:
        return self.text if self.owner in (None, seat) else self.masked


def new_batch(game: Game, games: int, players: int) -> Batch:
    keys, seats = np.zeros((2, games), np.int64), np.zeros((2, games, players), np.uint8)
    return Batch(keys[0], keys[1], seats[0], seats[1], np.zeros((games, len(game.counters)), np.int32))


@kernel
def ask(seen: Record, calls: Array) -> None:
    ask_policies(seen, calls)


class Match(ABC):
    """A game in lane 0 of its engine's table. Seats count from 0 here, and from 1 in all text."""

    game: ClassVar[Game]
    deal_keys: ClassVar[tuple[str, ...]]  # what its records hold beyond the common keys
    move_help: ClassVar[str]
    hidden: Record
    seen: Record

    def __init__(
        self,
        rules: Rules,
        players: int,
        keys: tuple[int, int] | None = None,
        crew: Crew | None = None,
        seating: Sequence[int] = (),
    ) -> None:
        """With `keys` (the deals' and the policies') it deals for itself; without, `follow` brings the cards."""
        self.rules, self.players, self.crew, self.keys = rules, players, crew, keys
        self.lines: list[Line] = []
        self.batch = new_batch(self.game, 1, players)
        self.batch.deals[0], self.batch.luck[0] = keys or (0, 0)
        self.batch.seating[0] = seating or 0
        self.memory = crew.memory(1, players) if crew else np.zeros(0)
        self.hidden, self.seen = self.game.part("table").new_table(rules, players)
        self.seen.memory = self.memory.ctypes.data
        self.fields = LiveFields(self.seen)
        self._begin()

    @abstractmethod
    def _begin(self) -> None:
        """Sets the game's own state up, and deals if there are keys."""

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """None once the game is over."""

    @property
    @abstractmethod
    def view(self) -> Any:
        """The mover's."""

    @abstractmethod
    def follow(self, record: dict[str, Any]) -> None:
        """Plays a record's cards and moves."""

    @abstractmethod
    def read_move(self, text: str) -> int: ...

    @abstractmethod
    def spell_move(self, move: int) -> str: ...

    @abstractmethod
    def candidates(self) -> list[int]:
        """Moves that include all the legal ones."""

    @abstractmethod
    def objection(self, move: int) -> str | None:
        """The rule that a move breaks, in words."""

    @abstractmethod
    def _make(self, move: int) -> None:
        """Plays and narrates the move that `objection` has just passed."""

    @abstractmethod
    def position(self) -> str:
        """What the player to move sees."""

    @abstractmethod
    def _deals_and_moves(self) -> dict[str, Any]: ...

    @abstractmethod
    def _standing(self) -> dict[str, Any]: ...

    def legal_moves(self) -> list[int]:
        return [move for move in self.candidates() if self.objection(move) is None]

    def play(self, move: int) -> None:
        if objection := self.objection(move):
            raise InputError(objection)
        self._make(move)

    def play_typed(self, moves: object) -> None:
        if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
            raise InputError(f'"moves" must be a list of texts, not {quoted(moves)}.')
        for number, text in enumerate(moves, 1):
            try:
                self.play(self.read_move(text))
            except InputError as error:
                raise InputError(f"Move {number}, {quoted(text)}, is refused. {error}") from None

    def decide(self) -> int:
        """The move of the policy whose turn it is. A bot's illegal move raises BotError."""
        assert self.crew is not None and self.to_move is not None
        entrant, memory = int(self.batch.seating[0, self.to_move]), self.memory.copy()
        ask(self.seen, self.crew.calls)
        move, policy = int(self.seen.move[0]), self.crew.policies[entrant]
        if (objection := self.objection(move)) is None:
            return move
        assert not isinstance(policy.family, Builtin), objection
        self.memory[:], self.seen.rolls[0] = memory, 0
        deed = policy.family.explain(self.view, policy.settings) or f"made an illegal move. {objection}"  # type: ignore[attr-defined]
        record = self.record()
        raise BotError(
            f"The bot {policy.spelling}, in seat {self.to_move + 1}, {deed}\n{self.position()}\n"
            f"This record replays the game up to there, with `cardsim replay`:\n{json.dumps(record)}",
            record,
        )

    def play_out(self) -> None:
        while self.to_move is not None:
            self._make(self.decide())

    @property
    def seats(self) -> list[str]:
        policies = self.crew.policies if self.crew else ()
        return [
            "human" if entrant == HUMAN else policies[entrant].spelling for entrant in self.batch.seating[0] if policies
        ]

    @property
    def winners(self) -> list[int]:
        return (np.flatnonzero(self.batch.places[0] == 1) + 1).tolist() if self.to_move is None else []

    def record(self) -> dict[str, Any]:
        head = {
            "format": FORMAT,
            "game": self.game.name,
            "players": self.players,
            "rules": self.game.changed(self.rules),
        }
        return head | ({"seats": self.seats} if self.crew else {}) | self._deals_and_moves()

    def result(self) -> dict[str, Any]:
        mover = None if self.to_move is None else self.to_move + 1
        return {"finished": mover is None, "to_move": mover, "winners": self.winners} | self._standing()

    def say(self, text: str, owner: int | None = None, masked: str | None = None) -> None:
        self.lines.append(Line(text, owner, masked))

    def announce_winners(self) -> None:
        seats = seat_list([winner - 1 for winner in self.winners])
        self.say(f"{seats.capitalize()} {'wins' if len(self.winners) == 1 else 'share the win'}.")


def seat_list(seats: Sequence[int]) -> str:
    noun = "seats" if len(seats) > 1 else "seat"
    return f"{noun} {listed([seat + 1 for seat in seats])}"
