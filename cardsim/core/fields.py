"""Seats several fields at one table. A field is a policy for the seats that are not measured."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import TypeVar

from cardsim.core.game import Game
from cardsim.errors import InputError
from cardsim.text.wording import counted

ItemT = TypeVar("ItemT")


def deal_out(fields: Sequence[ItemT], seats: int) -> list[ItemT]:
    """Returns the field for each of so many seats: in order, and from the first again when they run out."""
    return list(islice(cycle(fields), seats))


def join_fields(fields: Sequence[str]) -> str:
    """Returns the fields as one text, for tables and JSON."""
    return " + ".join(fields)


def several_fields_as_json(fields: Sequence[str]) -> dict[str, object]:
    """Returns the keys `field` and `fields`. With a single field it returns none."""
    return {"field": join_fields(fields), "fields": list(fields)} if len(fields) > 1 else {}


def usual_players(game: Game, fields: int, other_seats: int, otherwise: Sequence[int]) -> Sequence[int]:
    """Returns the table sizes to play where none is given. Several fields get one seat each."""
    if fields <= 1:
        return otherwise
    _check_most_players(game, fields, other_seats)
    return [fields + other_seats]


def check_room(game: Game, players: int, fields: int, other_seats: int) -> None:
    """Refuses a table that has no seat for one of its fields. `other_seats` are those that the fields do not get."""
    if fields == 0 or players >= fields + other_seats:
        return
    _check_most_players(game, fields, other_seats)
    raise InputError(
        f"A table of {players} is too small for {_describe(fields, other_seats)}. "
        f"The smallest that fits has {fields + other_seats} players. Seat more players, or give fewer fields or people."
    )


def _check_most_players(game: Game, fields: int, other_seats: int) -> None:
    if fields + other_seats > game.players[-1]:
        raise InputError(
            f"There are too many fields: it takes {fields + other_seats} players to seat "
            f"{_describe(fields, other_seats)}, and {game.title} is for at most {game.players[-1]}. Leave some out."
        )


def _describe(fields: int, other_seats: int) -> str:
    the_fields = counted(fields, "field")
    if other_seats == 0:
        return the_fields
    others = "one player" if other_seats == 1 else f"{other_seats} policies"
    return f"{others} beside {the_fields}"
