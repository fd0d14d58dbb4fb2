"""The user's data folder. Each game is an ordinary record in `games/`. `app.json` has all else but the studies."""

import hmac
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, TypeGuard

from filelock import FileLock

from cardsim.core.records import MAX_FILE_BYTES, read_only_record
from cardsim.errors import InputError
from cardsim.text.files import cannot_write, is_file, read_text_file, write_atomically

NOTES_FORMAT = "cardsim-app/1"
_STARTS_WITH_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class ReviewNote(TypedDict):
    version: str  # of the record that was reviewed
    release: str  # of the cardsim that reviewed it
    seat: int
    moves: int  # that were judged
    errors: list[dict[str, Any]]


class AnswerNote(TypedDict):
    puzzle: str
    right: bool
    time: float  # in seconds since 1970


class PersonNote(TypedDict):
    name: str
    # These two go by the kind of game.
    answers: dict[str, dict[str, float]]  # by trait
    sketches: dict[str, dict[str, Any]]  # each with a version of what it was learnt from


class Notes(TypedDict):
    format: str
    secret: str
    setups: dict[str, Any]  # by the kind of game: the opponents and the rules that were last picked
    seats: dict[str, int]  # by game: the user's seat, where the record does not tell it
    reviews: dict[str, ReviewNote]
    answers: list[AnswerNote]
    tables: dict[str, Any]  # by the kind of game: the names and the rules at the user's real table
    people: dict[str, PersonNote]  # by `name_key`


def new_notes(secret: str) -> Notes:
    return Notes(format=NOTES_FORMAT, secret=secret, setups={}, seats={}, reviews={}, answers=[], tables={}, people={})


def _are_notes(content: object) -> TypeGuard[Notes]:
    if not isinstance(content, dict) or content.get("format") != NOTES_FORMAT:
        return False
    return all(isinstance(content.get(key), type(blank)) for key, blank in new_notes("").items())


class NotFoundError(InputError):
    pass


class OutOfDateError(Exception):
    """The game has gone on in another tab."""


def write_json(path: Path, content: object, overwrite: bool = True) -> None:
    write_atomically(path, json.dumps(content, default=vars) + "\n", overwrite)


def find_file(folder: Path, name: str, otherwise: NotFoundError) -> Path:
    path = folder / f"{name}.json"
    if path.parent != folder or not name.isprintable() or not is_file(path):
        raise otherwise
    return path


class Store:
    """A game is known by its file's name, without the ending."""

    def __init__(self, folder: Path) -> None:
        self.games_folder = folder.absolute() / "games"
        self.studies_folder = folder.absolute() / "studies"
        self._notes_file = folder.absolute() / "app.json"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.games_folder.mkdir(mode=0o700, exist_ok=True)
            self.studies_folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise cannot_write(folder, error) from None
        # Hold it from reading a file to writing it. A second app on the same folder then waits too.
        self.lock = FileLock(folder.absolute() / ".lock")
        with self.lock:
            if not self._notes_file.exists():
                self._write_notes(new_notes(secrets.token_hex()))
        self._secret = self.notes()["secret"].encode()

    # Games

    def names(self) -> list[str]:
        """Returns any that were copied in, and then the app's own from the oldest on."""
        names = [path.stem for path in self.games_folder.glob("[!.]*.json") if path.name.isprintable()]
        return sorted(names, key=lambda name: (bool(_STARTS_WITH_DATE.match(name)), name))

    def _path(self, name: str) -> Path:
        return find_file(self.games_folder, name, NotFoundError("That game is not here. It may have been deleted."))

    def read(self, name: str) -> Any:
        return read_only_record(self._path(name), "open")

    def new_name(self, game: str) -> str:
        return f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{game}"

    def add(self, name: str, record: object) -> None:
        write_json(self.games_folder / f"{name}.json", record, overwrite=False)

    def replace(self, name: str, record: object) -> None:
        write_json(self._path(name), record)

    def delete(self, name: str) -> None:
        with self.editing_notes() as notes:
            self._path(name).unlink()
            notes["seats"].pop(name, None)
            notes["reviews"].pop(name, None)

    def version(self, record: object) -> str:
        """Returns a text that changes with a record. A plain hash would give away the hidden cards, by trial."""
        return self._signed("version", json.dumps(record, sort_keys=True))

    def check_version(self, record: object, seen: object) -> None:
        if seen != self.version(record):
            raise OutOfDateError("The game has gone on in another tab. This is how it stands now.")

    def seed(self, name: str) -> int:
        """Returns the seed that deals a game's cards. It stays the same through undo and restarts."""
        return int(self._signed("seed", name), 16)

    def _signed(self, purpose: str, text: str) -> str:
        return hmac.digest(self._secret, f"{purpose}:{text}".encode(), "sha256")[:8].hex()

    # All else

    def notes(self) -> Notes:
        text = read_text_file(self._notes_file, MAX_FILE_BYTES)
        try:
            notes = json.loads(text)
            notes = {"tables": {}, "people": {}, **notes}  # a file may lack these
        except (ValueError, TypeError, RecursionError):
            notes = None
        if not _are_notes(notes):
            raise InputError(
                f"{self._notes_file} is damaged, or needs a newer cardsim. "
                "If you move it away, you keep your games, but lose your answers and your settings."
            )
        return notes

    @contextmanager
    def editing_notes(self) -> Iterator[Notes]:
        with self.lock:
            notes = self.notes()
            yield notes
            self._write_notes(notes)

    def _write_notes(self, notes: Notes) -> None:
        write_json(self._notes_file, notes)
