"""Reads and writes a file of people: the traits of each named player, game by game."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import tomli_w

from cardsim.core.builtin import builtin_policy
from cardsim.core.game import Game, find_game
from cardsim.core.person import PERSON_NAME
from cardsim.core.policy import Policy
from cardsim.errors import InputError, quoted
from cardsim.text.files import read_path
from cardsim.text.options import Value
from cardsim.text.parsing import fold, read_settings
from cardsim.text.toml import read_toml
from cardsim.text.wording import listed, spell_value

FORMAT = "cardsim-people/1"
MAX_FILE_BYTES = 1_000_000

_INTRODUCTION = (
    "# How these people play. You may change any number, leave any out, and add people.\n"
    "# `cardsim policies GAME` explains each trait, under person.\n"
)


class Entry(NamedTuple):
    """One player of one game, to be written. The remarks are for whoever reads the file."""

    game: Game
    name: str
    remark: str
    traits: Sequence[tuple[str, Value, str]]  # each with its value and a remark


def as_toml(entries: Iterable[Entry]) -> str:
    parts = [_INTRODUCTION + tomli_w.dumps({"format": FORMAT})]
    for entry in entries:
        heading = tomli_w.dumps({entry.game.name: {entry.name: {}}})
        lines = [f"{f'{name} = {spell_value(value)}':<18}# {remark}\n" for name, value, remark in entry.traits]
        parts.append(f"{heading}# {entry.remark}\n{''.join(lines)}")
    return "\n".join(parts)


def read_people(file: object, game: Game) -> list[Policy]:
    """Returns a named person for each of a game's players in a file. There is at least one."""
    path = read_path(file, "people")
    _, keys = read_toml(path, MAX_FILE_BYTES)
    try:
        return _people_in(keys, game)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _people_in(keys: dict[str, object], game: Game) -> list[Policy]:
    given_format = next((value for key, value in keys.items() if fold(key) == "format"), None)
    if str(given_format).strip().lower() != FORMAT:
        raise InputError(
            f'A file of people starts with format = "{FORMAT}", not with {quoted(given_format)}. '
            "A later format needs a newer cardsim."
        )
    heading = f"Each player needs a heading with the game and the name, as in [{game.name}.Anna]."
    by_game: dict[Game, list[tuple[str, object]]] = {}
    for key, players in keys.items():
        if fold(key) == "format":
            continue
        if not isinstance(players, Mapping) or not all(isinstance(each, Mapping) for each in players.values()):
            raise InputError(f"{quoted(key)} does not list players. {heading}")
        by_game.setdefault(find_game(key), []).extend(players.items())
    if not by_game.get(game):
        others = f" It has players of {listed([each.title for each in by_game])}." if any(by_game.values()) else ""
        raise InputError(f"It has no player of {game.title}.{others} {heading}")

    people: dict[str, Policy] = {}
    for typed_name, traits in by_game[game]:
        name = plain_name(typed_name)
        if not name or fold(name) in people:
            raise InputError(f"{quoted(typed_name)} is no name of its own. Give each player one, with some letters.")
        try:
            policy = builtin_policy(game, PERSON_NAME).with_settings(read_settings(traits, "trait"))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        people[fold(name)] = replace(policy, name=name)
    return list(people.values())


def plain_name(name: str) -> str:
    """Returns a name as `NAME=POLICY` can hold it. A record's names may have other signs too."""
    return re.sub(r"\W+", " ", unicodedata.normalize("NFC", name)).strip()


def described_seats(people: Sequence[Policy], names: Sequence[str]) -> dict[int, Policy]:
    """Returns the person in each seat whose name is among theirs."""
    by_name = {fold(person.name): person for person in people}
    seats = enumerate(fold(plain_name(name)) for name in names)
    return {seat: by_name[name] for seat, name in seats if name in by_name}


def joined_by_people(people: Sequence[Policy], given: Sequence[str], others: Sequence[str] = ()) -> list[str]:
    """Returns the people as NAME=POLICY, and then some given policies. Those and the others overrule them by name."""
    taken = {fold(typed.partition("=")[0]) for typed in (*given, *others) if "=" in typed}
    return [*(person.player.in_full for person in people if fold(person.name) not in taken), *given]


def told_of_people(policies: Sequence[str], file: object) -> list[str]:
    """Returns the policies with the file given to each coach that has none."""
    coach = re.compile(r"([^:=]*=)?\s*coach\s*(?P<settings>:(?!.*people\s*=).*)?", re.IGNORECASE)
    found = [(typed, coach.fullmatch(typed)) for typed in policies]
    return [f"{typed}{',' if parts['settings'] else ':'}people={file}" if parts else typed for typed, parts in found]
