"""Declares a built-in policy."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardsim.compiled.calls import Decide, compile_builtin
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, PolicyFamily
from cardsim.text.options import Option, Settings, Value

_compiled: dict[Decide, CFunction] = {}


def _settings_as_floats(settings: Settings, rules: Rules) -> Arguments:
    return tuple(float(value) for value in settings.values())


@dataclass(eq=False)
class Builtin(PolicyFamily):
    """A built-in policy. Users know it by the name of `decide`, and `cardsim policies` shows that docstring."""

    decide: Decide  # an @inline function that takes the view and the arguments, and returns a move
    options: tuple[Option, ...] = ()
    encode: Callable[[Settings, Rules], Arguments] = _settings_as_floats
    # For some arguments: a function that plays alike, and is short and pure enough to run in all lanes at once.
    # If all policies have one, an engine may skip what it keeps lane by lane. So it must read none of that.
    vectorised_form: Callable[[Arguments], Decide | None] = lambda arguments: None
    weights_digest: Callable[[Arguments], str] = lambda arguments: ""
    reveals_hand: bool = True
    cost: int = 1

    def __post_init__(self) -> None:
        self.name = self.decide.__name__
        self.fingerprint = self.name

    @property
    def description(self) -> str:
        return inspect.getdoc(self.decide) or ""

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        return self.encode(settings, rules)

    def source_digest(self, arguments: Arguments) -> str:
        return self.weights_digest(arguments)

    def is_vectorised(self, arguments: Arguments) -> bool:
        return self.vectorised_form(arguments) is not None

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        vectorised = self.vectorised_form(tuple(arguments))
        decide = vectorised or self.decide
        if decide not in _compiled:
            _compiled[decide] = compile_builtin(decide, game.load_view(), arguments, vectorised is not None)
        return _compiled[decide].address
