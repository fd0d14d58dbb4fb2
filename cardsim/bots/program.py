"""A program in any language as a policy. `connection` speaks with it, and this module knows what to ask."""

import gc
import textwrap
import threading
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from cardsim.bots.command import Command
from cardsim.bots.connection import Connection, ProtocolError, quote_answer, read_time_limit
from cardsim.bots.questions import Question, questions_in
from cardsim.compiled.bot_memory import BotMemory, memory_at
from cardsim.compiled.datatypes import Address
from cardsim.compiled.python_calls import PythonCallback, Turn
from cardsim.compiled.views import BaseView
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, BotFamily
from cardsim.core.view_data import views_as_dicts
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

    def source_digests(self, arguments: Arguments) -> list[str]:
        return [self.fingerprint]

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        raise TypeError("a program has no compiled code")

    def python_address(self, game: Game, rules: Rules, arguments: Sequence[Value]) -> Address:
        key = (game.name, *rules.items())
        if key not in self._sessions:
            self._sessions[key] = _Session(self.name, self._command, self._time_limit, game, rules)
        return self._sessions[key].callback.address

    def close(self) -> None:
        for session in list(self._sessions.values()):
            session.close()


@dataclass
class _Seat:
    """One seat of one game. It lives as long as the bots' memory of that game."""

    id: str
    seat: int
    session: "_Session"
    moves: list[int] = field(default_factory=list)

    def __del__(self) -> None:
        self.session.ended_ids.append(self.id)

    def __deepcopy__(self, memo: object) -> "_Seat":
        """To the program, a copy of a match is another game."""
        return self.session.new_seat(self.seat)


class _Session:
    """Asks a program for its moves under one set of rules. The program starts with the first question."""

    def __init__(self, bot: str, command: Command, time_limit: float, game: Game, rules: Rules) -> None:
        self._bot = bot
        self._connect = partial(command.connect, time_limit)
        self._game = game
        self._rules = dict(rules)
        self._view_class = game.load_view()
        self._view_data = game.load_view_data()
        self._numbers = count(1)
        self._connection: Connection | None = None
        self._is_closed = False
        self._starting = threading.Lock()  # another thread may close it
        self.ended_ids: deque[str] = deque()  # that the program has not been told of
        self.callback = PythonCallback(self._fill_in_moves, self._view_class)

    def new_seat(self, seat: int) -> _Seat:
        return _Seat(f"{next(self._numbers)}/{seat}", seat, self)

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
        if self._connection:
            self._connection.close()

    def _fill_in_moves(self, turn: Turn) -> None:
        with _without_garbage_collection():
            self._ask(turn)

    def _ask(self, turn: Turn) -> None:
        """Sends all of a turn's questions, and then reads their answers."""
        memory = memory_at(turn.seen.memory)
        questions = questions_in(self._game, turn.seen, turn.lanes)
        views = [self._view_class(turn.seen, lane) for lane in turn.lanes]
        seats = [memory.object_of(each.place, partial(self.new_seat, each.seat)) for each in questions]
        legal_texts = [view._spell_moves(each.legal_moves) for view, each in zip(views, questions, strict=True)]
        plain_views = views_as_dicts(self._view_data, turn.seen, turn.lanes)

        answered = 0
        try:
            connection = self._connection or self._start()
            connection.send(map(self._message, questions, seats, plain_views, legal_texts))
            for view, seat, question, texts in zip(views, seats, questions, legal_texts, strict=True):
                move = _read_answer(connection.receive(), texts, question.legal_moves, view)
                seat.moves.append(move)
                turn.seen.move[question.lane] = move
                answered += 1
        except ProtocolError as fault:
            last_words = self._abandon()
            raise self._error(f"{fault}{last_words}", views[answered], memory) from None
        except BaseException:
            self._abandon()  # its answers would be taken for those to later questions
            raise

    def _message(self, question: Question, seat: _Seat, view: object, legal: list[str]) -> dict[str, object]:
        message = {"id": seat.id, "view": view, "legal": legal, "random": question.random}
        if self.ended_ids:
            message["ended"] = [self.ended_ids.popleft() for _ in range(len(self.ended_ids))]
        return message

    def _start(self) -> Connection:
        with self._starting:
            if self._is_closed:
                raise InterruptedError
            self._connection = self._connect()
        self._connection.greet(self._game.name, self._rules)
        return self._connection

    def _abandon(self) -> str:
        """Ends the program, and returns its last error output for a message. A later question starts it again."""
        connection = self._connection
        self._connection = None
        if connection is None:
            return ""
        connection.close(is_abrupt=True)
        output = connection.last_error_output
        return f"\nIts last error output:\n{textwrap.indent(output, '  | ', lambda line: True)}" if output else ""

    def _error(self, fault: str, view: BaseView, memory: BotMemory) -> ProgramError:
        game = int(view._seen.game[view._lane])
        players = view._seen.seats
        seats = {seat: memory.existing_object_of(game * players + seat) for seat in range(players)}
        moves_by_seat = {number: list(seat.moves) for number, seat in seats.items() if isinstance(seat, _Seat)}
        return ProgramError(self._bot, fault, repr(view), game, moves_by_seat)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A turn's views are thousands of short-lived lists. To collect among them would double the time to make them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_answer(answer: object, legal_texts: list[str], legal_moves: list[int], view: BaseView) -> int:
    text = answer.get("move") if isinstance(answer, dict) else None
    if not isinstance(text, str):
        example = f'{{"move": "{legal_texts[0]}"}}'
        raise ProtocolError(f"answered {quote_answer(answer)}, which has no move as text. Answer as in {example}.")
    if text in legal_texts:
        return legal_moves[legal_texts.index(text)]
    with suppress(InputError):
        # It may spell a legal move in another way, as people may.
        if (move := view._read_move(text)) in legal_moves:
            return move
    raise ProtocolError(f"made an illegal move, {quoted(text)}. The legal moves were: {', '.join(legal_texts)}.")
