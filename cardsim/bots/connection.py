"""Starts a program, and speaks the line protocol with it: one JSON object a line, on its standard input and output."""

import codecs
import hashlib
import os
import select
import shlex
import shutil
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import orjson

from cardsim.bots.child_process import ChildProcess
from cardsim.errors import InputError, quoted
from cardsim.text.files import is_file
from cardsim.text.parsing import as_number

PROTOCOL = "cardsim-bot/1"
TIME_LIMIT_VARIABLE = "CARDSIM_BOT_SECONDS"

_USUAL_TIME_LIMIT = 10
_LONGEST_TIME_LIMIT = 86_400
_LONGEST_LINE = 1_000_000  # bytes
_READ_BYTES = 1 << 16
_LINES_PER_WRITE = 8  # so that the program works on these while we prepare the next
_SECONDS_TO_EXIT = 1.0
_LONGEST_QUOTE = 200
_EXAMPLE = '"exec:node bot.js"'
_HOW_TO_PRINT = "Its standard output is for answers alone. Print anything else to the standard error."


class ProtocolError(Exception):
    """The message goes on from the bot's name, as in "crashed with exit status 1"."""


def read_time_limit() -> float:
    """Returns the seconds that a program may take to start, and for each answer."""
    given = os.environ.get(TIME_LIMIT_VARIABLE) or _USUAL_TIME_LIMIT
    seconds = as_number(given)
    if seconds is None or not 0 < seconds <= _LONGEST_TIME_LIMIT:
        raise InputError(
            f"{TIME_LIMIT_VARIABLE} must be a number of seconds above 0 and up to {_LONGEST_TIME_LIMIT:,}, "
            f"not {quoted(given)}."
        )
    return seconds


class Command(NamedTuple):
    """What follows `exec:` in a policy."""

    words: tuple[str, ...]
    folder: Path  # to start it in

    @classmethod
    def read(cls, text: str, folder: Path, working_folder: Path) -> Self:
        """Reads a command. It will start in `folder` if it names a file there, and else in `working_folder`."""
        if os.name != "posix":
            raise InputError("A bot that is a program needs Linux or macOS. On Windows, run cardsim under WSL.")
        try:
            words = tuple(shlex.split(text))
        except ValueError as error:
            raise InputError(f"Cannot read the command {quoted(text)}: {error}. Quote it as a shell would.") from None
        if not words or not words[0] or "\0" in text:
            raise InputError(f"Write a command after exec:, and quote the whole policy, as in {_EXAMPLE}.")

        in_folder = cls(words, folder.absolute())
        is_found_there = any(not name.is_absolute() for name in in_folder._named_files())
        command = in_folder if is_found_there else cls(words, working_folder.absolute())
        if command._program() is None:
            raise InputError(
                f"Cannot start {quoted(text.strip())}: there is no program {quoted(words[0])} that can be run. "
                f"Install it, give its path as in ./bot, or name its interpreter first, as in {_EXAMPLE}."
            )
        return command

    def _program(self) -> str | None:
        name = self.words[0]
        has_path = Path(name).name != name
        return shutil.which(self.folder / name if has_path else name)

    def _named_files(self) -> list[Path]:
        """Returns the words that are files, also those after the = of a flag."""
        names = [name for word in self.words for name in dict.fromkeys([word, word.partition("=")[2]])]
        return [Path(name) for name in names if name and is_file(self.folder / name)]

    def digest(self) -> str:
        """Returns a hash of the command and of the files that it names. If it names none, its program counts."""
        digest = hashlib.sha256(repr(self.words).encode(errors="backslashreplace"))
        for name in self._named_files() or [Path(self._program() or "")]:
            try:
                with (self.folder / name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            except OSError as error:
                raise InputError(f"Cannot read the bot's file {name}: {error.strerror}. Mend that.") from None
        return digest.hexdigest()[:16]


class Connection:
    """It never blocks on a pipe. So neither side can hold the other up, and all waiting has a time limit."""

    def __init__(self, command: Command, time_limit: float) -> None:
        try:
            self.child = ChildProcess(command.words, command.folder)
        except OSError as error:
            raise InputError(
                f"Cannot start {quoted(shlex.join(command.words))}: {error.strerror}. "
                f"A script needs its interpreter first, as in {_EXAMPLE}."
            ) from None
        self._time_limit = time_limit
        self._unsent = bytearray()
        self._lines: deque[bytes] = deque()
        self._unfinished_line = b""
        self._latest_answer = b""
        self._using_pipes = threading.Lock()  # another thread may close them
        os.set_blocking(self.child.input.fileno(), False)

    def greet(self, game: str, rules: Mapping[str, object]) -> bool:
        """Returns whether the program wants to be told how each round and game ends."""
        self.send([{"protocol": PROTOCOL, "game": game, "rules": rules}])
        try:
            answer = self.receive()
        except ProtocolError as fault:
            raise ProtocolError(f'{fault} It had yet to answer the first line, with {{"ready": true}}.') from None
        if not (isinstance(answer, dict) and answer.get("ready") is True):
            raise ProtocolError(f'answered the first line with {self.quote_answer()}, and not with {{"ready": true}}.')
        return answer.get("endings") is True

    def send(self, messages: Iterable[Mapping[str, object]]) -> None:
        """Sends some lines at once. All earlier ones must have been answered."""
        if self._lines:
            extra = _quote_line(self._lines[0])
            raise ProtocolError(f"printed more lines than it was asked for, such as {extra}. {_HOW_TO_PRINT}")
        for number, message in enumerate(messages, 1):
            self._unsent += orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE)
            if number % _LINES_PER_WRITE == 0:
                self._write()
        self._write()

    def _write(self) -> None:
        """Writes as much as the pipe has room for."""
        with self._open_pipes():
            try:
                written = os.write(self.child.input.fileno(), self._unsent)
            except BlockingIOError:
                written = 0
            except BrokenPipeError:
                written = len(self._unsent)  # a program that has gone is noticed by the end of its output
        del self._unsent[:written]

    @contextmanager
    def _open_pipes(self) -> Iterator[None]:
        with self._using_pipes:
            if self.child.input.closed:
                raise InterruptedError
            yield

    def receive(self) -> object:
        """Returns the next answer."""
        if not self._lines:
            self._wait_for_line()
        self._latest_answer = self._lines.popleft()
        try:
            # Some languages start their output with a byte-order mark.
            return orjson.loads(self._latest_answer.removeprefix(codecs.BOM_UTF8))
        except orjson.JSONDecodeError:
            raise ProtocolError(f"answered {self.quote_answer()}, which is not JSON. {_HOW_TO_PRINT}") from None

    def quote_answer(self) -> str:
        """Returns the latest answer as an error quotes it."""
        return _quote_line(self._latest_answer)

    def _wait_for_line(self) -> None:
        deadline = time.monotonic() + self._time_limit
        while not self._lines:
            if len(self._unfinished_line) > _LONGEST_LINE:
                raise ProtocolError(f"printed more than {_LONGEST_LINE:,} bytes without ending the line.")
            seconds_left = deadline - time.monotonic()
            if seconds_left <= 0:
                raise ProtocolError(self._describe_silence())
            if self._unsent:
                self._write()
            with self._open_pipes():
                content = self._read(seconds_left, until_room=bool(self._unsent))
            if content is not None:
                self._take(content)

    def _read(self, seconds: float, until_room: bool = False) -> bytes | None:
        """Returns the next output, which is empty at its end. Returns None if there is none yet.

        With `until_room`, it waits no longer than until more can be written.
        """
        output = self.child.output.fileno()
        waiting = select.poll()
        waiting.register(output, select.POLLIN)
        if until_room:
            waiting.register(self.child.input, select.POLLOUT)
        ready = dict(waiting.poll(1000 * seconds))
        return os.read(output, _READ_BYTES) if output in ready else None

    def _take(self, content: bytes) -> None:
        if not content:
            raise ProtocolError(self._describe_end())
        *lines, self._unfinished_line = (self._unfinished_line + content).split(b"\n")
        self._lines.extend(filter(bytes.strip, lines))

    def _describe_silence(self) -> str:
        seconds = f"{self._time_limit:g} second{'' if self._time_limit == 1 else 's'}"
        return (
            f"gave no answer within {seconds}. It must end each answer with a newline, and then flush its output. "
            f"If it only needs longer, set the environment variable {TIME_LIMIT_VARIABLE} to more seconds."
        )

    def _describe_end(self) -> str:
        ending = self.child.stop(_SECONDS_TO_EXIT)
        if ending in ("", "exit status 0"):
            deed = "exited" if ending else "closed its output"
            return f"{deed} before it had answered. It must go on reading lines until its input ends."
        return f"crashed, with {ending}."

    def close(self, is_abrupt: bool = False) -> None:
        """Ends the program's input, and unless it is abrupt gives the program a moment to exit by itself."""
        if is_abrupt or self._using_pipes.locked():
            self.child.stop()  # which also wakes a thread that waits for an answer
        with self._using_pipes:
            if self.child.input.closed:
                return
            self.child.input.close()
            deadline = time.monotonic() + _SECONDS_TO_EXIT
            # What it prints on its way out must neither block it nor end it.
            while (seconds_left := deadline - time.monotonic()) > 0 and self._read(seconds_left):
                pass
            self.child.stop(max(deadline - time.monotonic(), 0))
            self.child.output.close()


def _quote_line(line: bytes) -> str:
    return quoted(line.decode(errors="replace").strip(), _LONGEST_QUOTE)
