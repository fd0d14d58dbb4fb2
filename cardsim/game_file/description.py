"""What a game's file says of itself, as plain data. A stored run keeps that, so that its report loads no code."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.compiled.datatypes import Address
from cardsim.compiled.game_code import checked_bot
from cardsim.compiled.jit import CFunction
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, builtin_policy
from cardsim.core.calls import compile_bot
from cardsim.core.game import Game, Rate, Rules, UsualSweep
from cardsim.core.policy import Arguments, Decide, PolicyFamily, plain_arguments
from cardsim.core.view import BaseView, view_of
from cardsim.game_file.source import compiling, failure_of
from cardsim.text.options import Option, Settings, Value

_OPTION_KEYS = ("name", "default", "meaning", "choices", "span", "whole", "tries", "title")


def option_as_data(option: Option) -> dict[str, object]:
    return {key: getattr(option, key) for key in _OPTION_KEYS}


def _options_in(data: Sequence[Mapping[str, Any]]) -> tuple[Option, ...]:
    def read(stored: Any) -> Any:
        return tuple(stored) if isinstance(stored, list) else stored

    return tuple(Option(**{key: read(option[key]) for key in _OPTION_KEYS}) for option in data)


def described_game(name: str, file: Mapping[str, Any]) -> Game:
    """Returns a game that has its words and its options, and no code yet."""
    policies = [FilePolicy(**policy) for policy in file["policies"]]
    fewest, most = file["players"]
    usual = policies[0]
    sweeps = [UsualSweep(usual.name, each.name, ",".join(map(str, each.tries))) for each in usual.options if each.tries]
    return Game(
        name=name,
        title=file["name"],
        package="cardsim.game_file.starters",
        file=file,
        players=range(fewest, most + 1),
        summary=lambda rules: file["summary"],
        house_rules=_options_in(file["house_rules"]),
        counters=("moves", "deals"),
        deal_counter="deals",
        rates=(Rate("deals_per_game", "deals"),),
        policy_names=tuple(policy.name for policy in policies),
        usual_policy=usual.name,
        usual_sweep=sweeps[0] if sweeps else UsualSweep(usual.name),
        parts={"policies:BUILTINS": policies},
    )


def random(view: BaseView) -> int:
    """Makes any legal move, each as likely as the next."""
    moves = view.legal_moves()
    return moves[int(view.random() * len(moves))]


def _type_of(parameter: Option) -> type:
    if isinstance(parameter.default, bool):
        return bool
    return float if parameter.takes_decimals else int


class FilePolicy(Builtin):
    """One of a game's own policies. It is compiled as a bot is, since it can go wrong."""

    # These two are set once the file has been loaded.
    game: Game
    decide: Decide

    def __init__(self, name: str, description: str, parameters: Sequence[Mapping[str, Any]]) -> None:
        is_random = name == "random"
        phrase = AT_RANDOM if is_random else None
        super().__init__(Form(random), _options_in(parameters), reveals_hand=not is_random, phrase=phrase)
        self.name = name
        self.fingerprint = name
        self._description = description
        self._code: CFunction | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """Another process takes it from its own load of the game, since a copy's helpers would not be compiled."""
        return _policy_of, (self.game, self.name)

    @property
    def description(self) -> str:
        return self._description

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        """Each parameter always has the same type, so that one compiled policy serves all its values."""
        return tuple(_type_of(each)(settings[each.name]) for each in self.options)

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        if self._code is None:
            with compiling(game.title):
                decide = checked_bot(self.decide)
                self._code = compile_bot(decide, view_of(game), arguments, f"{self.name}_{game.version}")
        return self._code.address

    def failure(self, view: BaseView, arguments: Arguments) -> str:
        error = failure_of(self.decide, view, *plain_arguments(arguments))
        return f"raised {error}." if error else ""


def _policy_of(game: Game, name: str) -> PolicyFamily:
    return builtin_policy(game, name).family
