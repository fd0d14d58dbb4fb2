"""Reads a policy's name, whether it is built in, in a user's file, or a Python object."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from cardsim.core.game import Game
from cardsim.core.policy import Policy, PolicyFamily
from cardsim.errors import InputError, unknown_name
from cardsim.text.parsing import fold, read_settings

_FILE_POLICY = re.compile(r"(?P<file>.+?\.py)(:(?P<function>[^:]*)(:(?P<settings>.*))?)?", re.IGNORECASE)


class PolicyReader:
    """Reads the policies of one study. It loads each bot once, so that all its seats play the same code."""

    def __init__(self, game: Game, folder: Path = Path()) -> None:
        """A bot's file is looked for in `folder` first."""
        self._game = game
        self._folder = folder
        self._builtins: dict[str, PolicyFamily] = {builtin.name: builtin for builtin in game.load_policies()}
        self._bots: dict[str, PolicyFamily] = {}
        self._names_by_id: dict[int, str] = {}

    def read(self, spelling: str) -> Policy:
        """Reads `NAME` or `FILE.py:FUNCTION`, with or without `:key=value` after it."""
        if parts := _FILE_POLICY.fullmatch(spelling.strip()):
            head = self._load_file(parts["file"], parts["function"])
            settings = parts["settings"] or ""
        else:
            head, _, settings = spelling.strip().partition(":")

        family = self._bots.get(head) or self._builtins.get(fold(head))
        if family is None:
            error = unknown_name(f"policy for {self._game.title}:", head, self._builtins)
            raise InputError(f"{error} Your own is written FILE.py:FUNCTION.")
        policy = Policy(head, head, family).with_settings(read_settings(settings, "parameter"))
        return replace(policy, spelling=spelling)

    def name_objects(self, given: object) -> object:
        """Returns `given` with a name in place of each bot that is a Python object. `read` then knows those names."""
        if isinstance(given, list | tuple):
            return [self.name_objects(each) for each in given]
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
        names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
        return next(name for name in names if name not in self._bots and name not in self._builtins)

    def _load_file(self, file: str, function: str | None) -> str:
        """Loads a bot unless it is loaded already, and returns its name."""
        if not function:
            raise InputError(f"Name the function too, as in {file}:decide.")
        head = f"{file}:{function}"
        if head not in self._bots:
            from cardsim.bots.loading import load_bot

            in_folder = self._folder / file
            self._bots[head] = load_bot(in_folder if in_folder.exists() else Path(file), function)
        return head
