"""The errors that a user can mend, and helpers for their messages."""

import json
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

_LONGEST_NAME_TO_MATCH = 100
_LONGEST_PRINTED_RECORD = 20_000  # characters


class InputError(ValueError):
    """Bad input. The message names the cause and the way out."""


class RecordedError(InputError):
    """`record` replays the game up to the fault."""

    def __init__(self, message: str, record: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.message = message  # without the record
        self.record = record or {}

    def __str__(self) -> str:
        if not self.record:
            return self.message
        text = json.dumps(self.record)
        if not self.record["game"].lower().endswith(".py"):
            return f"{self.message}\nThis record replays the game up to there, with `cardsim replay`:\n{text}"
        if len(text) > _LONGEST_PRINTED_RECORD:
            return f"{self.message}\nThe game's record is too long to print. `cardsim check-game` saves such a record."
        return f"{self.message}\nThis record replays the game up to there, with `cardsim replay --game FILE`:\n{text}"


class BotError(RecordedError):
    """A user's bot raised an exception or made an illegal move."""


class GameError(RecordedError):
    """The rules in a game's file went wrong."""


class ProgramError(BotError):
    """A bot that is a program of its own gave no legal move. Whoever can play its game again adds the record."""

    def __init__(
        self, bot: str, fault: str, position: str, game: int, moves_by_seat: Mapping[int, Sequence[int]]
    ) -> None:
        """`game` is the game's row in its batch. `moves_by_seat` has the moves that programs made in it."""
        super().__init__(f"The bot {bot} {fault}\nThe position was {position}. There is no record of that game.")
        self.bot = bot
        self.fault = fault
        self.position = position
        self.game = game
        self.moves_by_seat = moves_by_seat

    def __reduce__(self) -> tuple[type[BotError], tuple[str]]:
        """From a worker process it comes as a plain BotError."""
        return BotError, (str(self),)


def quoted(value: object, limit: int = 60) -> str:
    """Returns a user's value as an error quotes it: on one line, and cut short."""
    try:
        text = repr(value)
    except (RecursionError, ValueError):
        return "a value that is too large to show"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def unknown_name(what: str, name: object, choices: Iterable[str]) -> InputError:
    """Returns the error for a name that is none of the choices. It suggests the closest one."""
    valid = list(choices)
    close = get_close_matches(str(name).lower()[:_LONGEST_NAME_TO_MATCH], valid, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    listing = f"Choose from: {', '.join(valid)}." if valid else "There are none to choose from."
    return InputError(f"Unknown {what} {quoted(name)}.{hint} {listing}")
