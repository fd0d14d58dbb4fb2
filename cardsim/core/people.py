"""Reads and writes a file of people: the traits of each named player, game by game."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import tomli_w

from cardsim.core.builtin import builtin_policy
from cardsim.core.game import Game, find_game
from cardsim.core.person import PERSON_NAME, person_with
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
        lines = []
        for name, value, remark in entry.traits:
            setting = f"{name} = {spell_value(value)}"
            lines.append(f"{setting:<18}# {remark}\n")
        parts.append(f"{heading}# {entry.remark}\n{''.join(lines)}")
    return "\n".join(parts)


def read_people(file: object, game: Game, may_be_empty: bool = False) -> list[Policy]:
    """Returns a named person for each of a game's players in a file."""
    path = people_path(file)
    on_quotes = f'A name with a space or a letter such as å needs double quotes, as in [{game.name}."Åse"].'
    _, keys = read_toml(path, MAX_FILE_BYTES, on_quotes)
    try:
        return _people_in(keys, game, may_be_empty)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def people_path(file: object) -> Path:
    if not isinstance(file, str | PathLike):
        raise InputError('people is the name of a file. Write one with cardsim.learn(records, out="family.toml").')
    return read_path(file, "people")


def _people_in(keys: dict[str, object], game: Game, may_be_empty: bool) -> list[Policy]:
    given_format = next((value for key, value in keys.items() if fold(key) == "format"), None)
    if str(given_format).strip().lower() != FORMAT:
        later = "" if given_format is None else f" This has {quoted(given_format)}, which may need a newer cardsim."
        raise InputError(f'A file of people starts with format = "{FORMAT}".{later}')
    heading = f"Each player needs a heading with the game and the name, as in [{game.name}.Anna]."
    by_game: dict[Game, list[tuple[str, object]]] = {}
    for key, players in keys.items():
        if fold(key) == "format":
            continue
        if not isinstance(players, Mapping) or not all(isinstance(each, Mapping) for each in players.values()):
            raise InputError(f"{quoted(key)} does not list players. {heading}")
        by_game.setdefault(find_game(key), []).extend(players.items())
    if not (by_game.get(game) or may_be_empty):
        others = f" It has players of {listed([each.title for each in by_game])}." if any(by_game.values()) else ""
        raise InputError(f"It has no player of {game.title}.{others} {heading}")

    people: dict[str, Policy] = {}
    for typed_name, traits in by_game.get(game, ()):
        name = plain_name(typed_name)
        if not name:
            raise InputError(f"{quoted(typed_name)} is no name. Give it some letters.")
        if fold(name) in people:
            raise InputError(f"{name} is there twice, since letter case and signs do not tell names apart. Keep one.")
        try:
            policy = builtin_policy(game, PERSON_NAME).with_settings(read_settings(traits, "trait"))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        people[fold(name)] = replace(person_with(game, [*map(float, policy.settings.values())]), name=name)
    return list(people.values())


def plain_name(name: str) -> str:
    """Returns a name as `NAME=POLICY` can hold it. A record's names may have other signs too."""
    return re.sub(r"\W+", " ", unicodedata.normalize("NFC", name)).strip()


def name_key(name: str) -> str:
    """Returns a text that all spellings of one name share. It is empty if there is no letter or digit."""
    return fold(plain_name(name))


def described_seats(people: Sequence[Policy], names: Sequence[str]) -> dict[int, Policy]:
    """Returns the person in each seat whose name is among theirs."""
    by_name = {fold(person.name): person for person in people}
    seats = enumerate(map(name_key, names))
    return {seat: by_name[name] for seat, name in seats if name in by_name}


def joined_by_people(people: Sequence[Policy], given: Sequence[str], others: Sequence[str] = ()) -> list[str]:
    """Returns the people as NAME=POLICY, and then some given policies. Those and the others overrule them by name."""
    taken = {fold(typed.partition("=")[0]) for typed in (*given, *others) if "=" in typed}
    return [*(person.player.in_full for person in people if fold(person.name) not in taken), *given]


def told_of_people(policies: Sequence[str], file: object) -> list[str]:
    """Returns the policies with the file given to each coach that has none."""
    coach_without_people = re.compile(r"([^:=]*=)?\s*coach\s*(?P<settings>:(?!.*people\s*=).*)?", re.IGNORECASE)
    told = []
    for typed in policies:
        coach = coach_without_people.fullmatch(typed)
        if coach is None:
            told.append(typed)
            continue
        separator = "," if coach["settings"] else ":"
        told.append(f"{typed}{separator}people={file}")
    return told
