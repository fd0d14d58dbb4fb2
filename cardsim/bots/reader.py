"""Reads a policy as users give it: built in, in a file, as a command or as an object, and with or without a name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from cardsim.core.builtin import builtins_of
from cardsim.core.game import Game
from cardsim.core.policy import BotFamily, Policy
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.files import is_file, working_folder
from cardsim.text.parsing import COMMAND_PREFIX, fold, is_command, read_settings

MAX_POLICIES = 64
MAX_NAME_LENGTH = 40

_FILE_POLICY = re.compile(r"(?P<file>.+?\.py)(:(?P<function>[^:]*)(:(?P<settings>.*))?)?", re.IGNORECASE)
_NAME_RULE = "A name has only letters, digits, spaces and _."


def read_policy_list(given: object) -> tuple[str, ...]:
    """Returns the policies in one text, in a list of texts, or in a mapping from players' names to texts."""
    if isinstance(given, Mapping):
        policies = [_with_name(str(name), policy) for name, policy in given.items()]
    else:
        policies = [_as_text(policy) for policy in members_of(given)]
    if len(policies) > MAX_POLICIES:
        raise InputError(f"{len(policies)} policies are past the limit of {MAX_POLICIES}. Split the study.")
    return tuple(policies)


def _as_text(policy: object) -> str:
    if not isinstance(policy, str):
        hint = " Pass its class, and each seat gets an instance." if hasattr(policy, "decide") else ""
        raise InputError(
            f"A policy is NAME, NAME:key=value, FILE.py:FUNCTION or exec:COMMAND, not {quoted(policy)}.{hint}"
        )
    return policy


def _with_name(name: str, policy: object) -> str:
    if not _is_name(name):
        raise InputError(f"{quoted(name)} cannot be a player's name. {_NAME_RULE}")
    return f"{name}={_as_text(policy)}"


def _is_name(text: str) -> bool:
    # Letters may come with marks of their own, such as the ring of a decomposed Å.
    has_only_letters = all(each in " _" or unicodedata.category(each)[0] in "LMN" for each in text)
    return has_only_letters and bool(text.strip())


class PolicyReader:
    """Reads the policies of one study. It loads each bot once, so that all its seats play the same code.

    Close it when its policies have played, since a bot may be a process.
    """

    def __init__(self, game: Game, folder: Path = Path()) -> None:
        """A bot's file is looked for in `folder` first."""
        self._game = game
        self._folder = folder
        self._first_working_folder = working_folder()
        self._builtins = {builtin.name: builtin for builtin in builtins_of(game)}
        self._bots: dict[str, BotFamily] = {}
        self._names_by_id: dict[int, str] = {}

    def read(self, typed: str) -> Policy:
        """Reads `exec:COMMAND`, or `NAME` or `FILE.py:FUNCTION` with any `:key=value`. `PLAYER=` may come first."""
        name, spelling = self._split_name(typed)
        if is_command(spelling):
            head = self._load_program(spelling.strip())
            settings = ""
        elif parts := _FILE_POLICY.fullmatch(spelling.strip()):
            head = self._load_file(parts["file"], parts["function"])
            settings = parts["settings"] or ""
        else:
            head, _, settings = spelling.strip().partition(":")

        family = self._bots.get(head) or self._builtins.get(fold(head))
        if family is None:
            raise self._unknown_policy(head, name)
        policy = Policy(head, head, family).with_settings(read_settings(settings, "parameter"))
        return replace(policy, spelling=spelling, name=name)

    def read_one(self, given: object) -> Policy:
        """Reads a policy that is given as text, or as a Python object."""
        return self.read(_as_text(self._with_texts(given)))

    def close(self) -> None:
        for bot in self._bots.values():
            bot.close()

    def read_if_builtin(self, typed: object) -> Policy | None:
        """Returns the built-in policy that a text from a file names, or else None. It never loads a bot.

        A built-in policy with a wrong parameter, or whose weights are gone, raises InputError.
        """
        if not isinstance(typed, str):
            return None
        try:
            _, spelling = self._split_name(typed)
        except InputError:
            return None
        head, _, _ = spelling.strip().partition(":")
        if fold(head) not in self._builtins or _FILE_POLICY.fullmatch(spelling.strip()):
            return None
        policy = self.read(typed)
        policy.arguments(self._game.read_rules())  # this loads its weights
        return policy

    def refuse_repeated_names(self, policies: Iterable[str]) -> None:
        """A name may be neither another player's name, nor the policy by which a player without a name is known."""
        players = [self._split_name(policy) for policy in policies]
        unnamed = {policy for name, policy in players if not name}
        names = [name for name, _ in players if name]
        taken = set()
        for name in names:
            if fold(name) in taken or name in unnamed:
                raise InputError(f"The name {quoted(name)} is given to two players. Give each a name of their own.")
            taken.add(fold(name))

    def name_objects(self, *groups: object) -> list[object]:
        """Returns each group of policies with a text in place of each Python object. `read` then knows those texts."""
        return [self._with_texts(group) for group in groups]

    def _split_name(self, typed: str) -> tuple[str, str]:
        """Returns the player's name, which may be empty, and the policy after it."""
        name, equals_sign, policy = typed.partition("=")
        file_policy = _FILE_POLICY.fullmatch(typed.strip())
        is_bot_file = file_policy is not None and is_file(self._find_file(file_policy["file"]))
        if not equals_sign or not _is_name(name) or is_bot_file:
            return "", typed
        if len(name.strip()) > MAX_NAME_LENGTH:
            raise InputError(f"The name {quoted(name)} is longer than {MAX_NAME_LENGTH} characters. Shorten it.")
        return name.strip(), policy.strip()

    def _unknown_policy(self, head: str, name: str) -> InputError:
        if Path(head).suffix and is_file(self._find_file(head)):
            return InputError(
                f'{quoted(head)} is no Python file. Give the command that runs it, as in "exec:node bot.js".'
            )
        if "=" in head:
            return InputError(
                f"{quoted(head)} is no policy. Name a player as in Anna={self._game.usual_policy}. {_NAME_RULE}"
            )
        if "," in head:
            return InputError(f"{quoted(head)} is no policy. Give several one by one, as in --field A --field B.")
        error = unknown_name(f"policy for {self._game.title}:", head, self._builtins)
        as_name = f" {quoted(name)} was read as a player's name; a parameter is written POLICY:key=value."
        return InputError(f"{error} Your own is written FILE.py:FUNCTION or exec:COMMAND.{as_name if name else ''}")

    def _with_texts(self, given: object) -> object:
        if isinstance(given, list | tuple):
            return [self._with_texts(each) for each in given]
        if isinstance(given, Mapping):
            return {name: self._with_texts(each) for name, each in given.items()}
        if not callable(given):
            return given
        if id(given) not in self._names_by_id:
            from cardsim.bots.bot import Bot

            bot = Bot(given)
            name = self._free_name(bot.name)
            self._bots[name] = bot
            self._names_by_id[id(given)] = name
        return self._names_by_id[id(given)]

    def _free_name(self, wanted: str) -> str:
        """A bot never takes the name of a built-in policy."""
        names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
        return next(name for name in names if name not in self._bots and fold(name) not in self._builtins)

    @property
    def _start(self) -> Path:
        """The folder that paths start from. A bot may have changed the working folder as it was loaded."""
        return Path() if working_folder() == self._first_working_folder else self._first_working_folder

    def _find_file(self, file: str) -> Path:
        in_folder = self._start / self._folder / file
        return in_folder if is_file(in_folder) else self._start / file

    def _load_program(self, spelling: str) -> str:
        """Reads a command unless it has been read already, and returns its name."""
        if spelling not in self._bots:
            from cardsim.bots.connection import Command
            from cardsim.bots.program import ProgramBot

            command = Command.read(spelling[len(COMMAND_PREFIX) :], self._start / self._folder, self._start)
            self._bots[spelling] = ProgramBot(spelling, command)
        return spelling

    def _load_file(self, file: str, function: str | None) -> str:
        """Loads a bot unless it is loaded already, and returns its name."""
        if not function:
            raise InputError(f"Name the function or class too, as in {file}:decide.")
        head = f"{file}:{function}"
        if head not in self._bots:
            from cardsim.bots.loading import load_bot

            self._bots[head] = load_bot(self._find_file(file), function)
        return head


def members_of(group: object) -> Sequence[object]:
    """Returns the policies in a list or a mapping, or else the one policy."""
    if isinstance(group, Mapping):
        return list(group.values())
    return group if isinstance(group, list | tuple) else [group]
