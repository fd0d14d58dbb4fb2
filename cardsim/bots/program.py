"""A program in any language as a policy. `connection` speaks with it, and this module knows what to ask."""

import textwrap
import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from cardsim.bots.connection import Command, Connection, ProtocolError, read_time_limit
from cardsim.compiled.datatypes import Address, Doubles, Longs
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.pipeline import without_garbage_collection
from cardsim.core.bot_memory import BotMemory, memory_at
from cardsim.core.calls import PythonCallback, Turn
from cardsim.core.data import view_data_of, views_as_dicts
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, BotFamily, Ending, EndingError
from cardsim.core.view import MOST_LEGAL_MOVES, BaseSeen, BaseView, view_of
from cardsim.errors import InputError, ProgramError, quoted
from cardsim.text.options import Settings, Value


class ProgramBot(BotFamily):
    """It runs one process for each set of rules, since a program is told the rules once."""

    is_program = True

    def __init__(self, spelling: str, command: Command) -> None:
        super().__init__(name=spelling, can_leave_process=True)
        self.options = ()
        self.is_interpreted = True
        self.has_used_memory = True
        self._command = command
        self.fingerprint = f"program@{self._command.digest()}"
        self._time_limit = read_time_limit()
        self._sessions: dict[Hashable, _Session] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_sessions": {}}

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        return ()

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        raise TypeError("a program has no compiled code")

    def python_address(self, game: Game, rules: Rules, arguments: Sequence[Value]) -> Address:
        return self._session(game, rules).callback.address

    def wants_endings(self, game: Game, rules: Rules) -> bool:
        return self._session(game, rules).wants_endings()

    def tell(self, game: Game, rules: Rules, arguments: Sequence[Value], ending: Ending, memory: BotMemory) -> None:
        self._session(game, rules).tell(ending, memory)

    def _session(self, game: Game, rules: Rules) -> "_Session":
        key = (game, *rules.items())
        if key not in self._sessions:
            self._sessions[key] = _Session(self.name, self._command, self._time_limit, game, rules)
        return self._sessions[key]

    def close(self) -> None:
        for session in list(self._sessions.values()):
            session.close()


_Line = dict[str, object]


@dataclass
class _Seat:
    """One seat of one game. It lives as long as the bots' memory of that game."""

    moves: list[int] = field(default_factory=list)
    lines: list[_Line] | None = None  # sent so far, without their id. Only a single game can be copied, and keeps them.
    id: str = ""  # it has none until the program is told of it
    ended_ids: deque[str] | None = None  # the queue that its id goes to when it ends

    def __del__(self) -> None:
        if self.ended_ids is not None:
            self.ended_ids.append(self.id)

    def __deepcopy__(self, memo: object) -> "_Seat":
        """To the program, a copy of a match is another game."""
        return _Seat(list(self.moves), list(self.lines or ()))

    def __reduce__(self) -> tuple[object, ...]:
        return _Seat, (self.moves, self.lines)


class _Session:
    """Asks a program for its moves under one set of rules. The program starts when it is first needed."""

    def __init__(self, bot: str, command: Command, time_limit: float, game: Game, rules: Rules) -> None:
        self._bot = bot
        self._connect = partial(Connection, command, time_limit)
        self._game = game
        self._rules = dict(rules)
        self._view_class = view_of(game)
        self._view_data = view_data_of(game)
        self._numbers = count(1)
        self._connection: Connection | None = None
        self._wants_endings = False
        self._failed_start: ProtocolError | None = None  # kept for the first question, whose error has a position
        self._is_closed = False
        self._starting = threading.Lock()  # another thread may close it
        self._ended_ids: deque[str] = deque()  # that the program has not been told of
        self.callback = PythonCallback(self._ask, self._view_class)

    def wants_endings(self) -> bool:
        try:
            self._connected()
        except ProtocolError as fault:
            self._failed_start = fault
        return self._wants_endings

    def tell(self, ending: Ending, memory: BotMemory) -> None:
        """Waits for the program's answer, so that the run cannot end before the program has read the line."""
        try:
            connection = self._connected()
            seat = self._seat(connection, memory, ending.place, ending.seat + 1)
            connection.send([self._message(seat, {ending.name: ending.facts})])
            connection.receive()
        except ProtocolError as fault:
            raise EndingError(f'{fault} It had been sent "{ending.name}".{self._abandon()}') from None
        except BaseException:
            self._abandon()
            raise

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
        if self._connection:
            self._connection.close()

    # A turn's views are thousands of short-lived lists. To collect among them would double the time to make them.
    @without_garbage_collection()
    def _ask(self, turn: Turn) -> None:
        """Sends all of a turn's questions, and then reads their answers."""
        memory = memory_at(turn.seen.memory)
        asked = _gather(self._game, turn)
        legal_moves = [moves[:end].tolist() for moves, end in zip(asked.moves, asked.move_counts.tolist(), strict=True)]
        views = [self._view_class(turn.seen, lane) for lane in turn.lanes]
        legal_texts = [view._spell_moves(moves) for view, moves in zip(views, legal_moves, strict=True)]
        plain_views = views_as_dicts(self._view_data, turn.seen, turn.lanes)
        parts = zip(plain_views, legal_texts, asked.randoms.tolist(), strict=True)
        lines = ({"view": view, "legal": legal, "random": random} for view, legal, random in parts)

        answered = 0
        try:
            connection = self._connected()
            seats = list(map(partial(self._seat, connection, memory), asked.places.tolist(), asked.seats.tolist()))
            connection.send(map(self._message, seats, lines))
            for view, seat, moves, texts in zip(views, seats, legal_moves, legal_texts, strict=True):
                move = _read_answer(connection, texts, moves, view)
                seat.moves.append(move)
                turn.seen.move[view._lane] = move
                answered += 1
        except ProtocolError as fault:
            last_words = self._abandon()
            raise self._error(f"{fault}{last_words}", views[answered], memory) from None
        except BaseException:
            self._abandon()  # its answers would be taken for those to later questions
            raise

    def _seat(self, connection: Connection, memory: BotMemory, place: int, number: int) -> _Seat:
        """Returns a seat that the program knows. One from a copy of a match first gets all its lines again."""
        seat = memory.object_of(place, lambda: _Seat(lines=[] if memory.games == 1 else None))
        is_known = seat.ended_ids is self._ended_ids  # each start of the program gets a new queue
        if not is_known:
            seat.id = f"{next(self._numbers)}/{number}"
            seat.ended_ids = self._ended_ids
            for line in seat.lines or ():
                connection.send([{"id": seat.id, **line, "again": True}])
                connection.receive()
        return seat

    def _message(self, seat: _Seat, line: _Line) -> _Line:
        if seat.lines is not None:
            seat.lines.append(line)
        message = {"id": seat.id, **line}
        if self._ended_ids:
            message["ended"] = [self._ended_ids.popleft() for _ in range(len(self._ended_ids))]
        return message

    def _connected(self) -> Connection:
        """Returns the connection, and starts the program if need be."""
        if fault := self._failed_start:
            self._failed_start = None
            raise fault
        if self._connection is None:
            with self._starting:
                if self._is_closed:
                    raise InterruptedError
                self._connection = self._connect()
            self._ended_ids = deque()  # a new program knows no seat
            self._wants_endings = self._connection.greet(self._game.name_in_records, self._rules)
        return self._connection

    def _abandon(self) -> str:
        """Ends the program, and returns its last error output for a message. A later question starts it again."""
        connection = self._connection
        self._connection = None
        if connection is None:
            return ""
        connection.close(is_abrupt=True)
        output = connection.child.last_error_output
        return f"\nIts last error output:\n{textwrap.indent(output, '  | ', lambda line: True)}" if output else ""

    def _error(self, fault: str, view: BaseView, memory: BotMemory) -> ProgramError:
        game = int(view._seen.game[view._lane])
        players = view._seen.seats
        seats = {seat: memory.existing_object_of(game * players + seat) for seat in range(players)}
        moves_by_seat = {number: list(seat.moves) for number, seat in seats.items() if isinstance(seat, _Seat)}
        return ProgramError(self._bot, fault, repr(view), game, moves_by_seat)


def _read_answer(connection: Connection, legal_texts: list[str], legal_moves: list[int], view: BaseView) -> int:
    answer = connection.receive()
    text = answer.get("move") if isinstance(answer, dict) else None
    if not isinstance(text, str):
        example = f'{{"move": "{legal_texts[0]}"}}'
        raise ProtocolError(f"answered {connection.quote_answer()}, which has no move as text. Answer as in {example}.")
    if text in legal_texts:
        return legal_moves[legal_texts.index(text)]
    with suppress(InputError):
        # It may spell a legal move in another way, as people may.
        if (move := view._read_move(text)) in legal_moves:
            return move
    raise ProtocolError(f"made an illegal move, {quoted(text)}. The legal moves were: {', '.join(legal_texts)}.")


class _Questions(NamedTuple):
    """What a program is asked in one turn, with a row for each lane."""

    lanes: Longs
    seats: Longs
    places: Longs  # in the bots' memory
    moves: Longs  # a row starts with the legal ones
    move_counts: Longs
    randoms: Doubles


def _gather(game: Game, turn: Turn) -> _Questions:
    rows = len(turn.lanes)
    questions = _Questions(
        lanes=np.array(turn.lanes, np.int64),
        seats=np.empty(rows, np.int64),
        places=np.empty(rows, np.int64),
        moves=np.empty((rows, MOST_LEGAL_MOVES), np.int64),
        move_counts=np.empty(rows, np.int64),
        randoms=np.empty(rows),
    )
    _gathering_kernel(game)(turn.seen, questions)
    return questions


@cache
def _gathering_kernel(game: Game) -> Callable[[BaseSeen, _Questions], None]:
    """In Python, gathering the questions would take longer than the program takes to answer them."""
    view_class = view_of(game)

    @kernel_for(game.version or game.name)
    def gather(seen: BaseSeen, questions: _Questions) -> None:
        for row in range(len(questions.lanes)):
            view = view_class(seen, questions.lanes[row])
            questions.seats[row] = view.seat
            questions.places[row] = view._place
            questions.move_counts[row] = view._list_legal_moves(questions.moves[row])
            questions.randoms[row] = view.random()

    return gather
