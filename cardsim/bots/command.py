"""Reads the command of an `exec:` policy, finds its files, and starts it."""

import hashlib
import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple, Self

from cardsim.bots.connection import Connection
from cardsim.errors import InputError, quoted
from cardsim.text.files import is_file

_EXAMPLE = '"exec:node bot.js"'


class Command(NamedTuple):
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

    def connect(self, time_limit: float) -> Connection:
        try:
            return Connection(self.words, self.folder, time_limit)
        except OSError as error:
            raise InputError(
                f"Cannot start {quoted(shlex.join(self.words))}: {error.strerror}. "
                f"A script needs its interpreter first, as in {_EXAMPLE}."
            ) from None
