"""Declares a built-in policy."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.compiled.calls import Calling, Decide, compile_builtin
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction
from cardsim.core.game import Game, Rules
from cardsim.core.phrases import Phrase
from cardsim.core.policy import Arguments, PolicyFamily
from cardsim.text.options import Option, Settings, Value

_compiled: dict[Decide, CFunction] = {}


class Form(NamedTuple):
    """The code that plays a policy."""

    decide: Decide  # an @inline function
    calling: Calling = Calling.OWN_LANES
    # About how many times slower than the game's usual policy it plays. Advice plays fewer games with a costly one.
    cost: int = 1


def _settings_as_floats(settings: Settings, rules: Rules) -> Arguments:
    return tuple(float(value) for value in settings.values())


@dataclass(eq=False)
class Builtin(PolicyFamily):
    """A built-in policy. Users know it by the name of its usual form's function, and are shown that docstring."""

    usual_form: Form
    options: tuple[Option, ...] = ()
    # Text among the arguments only picks the form, and is not passed to it.
    encode: Callable[[Settings, Rules], Arguments] = _settings_as_floats
    # The form for some arguments, where that is not the usual one. Each form is compiled only when it is needed.
    special_form: Callable[[Arguments], Form | None] = lambda arguments: None
    weights_digest: Callable[[Arguments], str] = lambda arguments: ""
    reveals_hand: bool = True
    reads_track_records: bool = False
    shares_name_with_bots: bool = False
    phrase: Phrase | None = None  # what sentences say in place of its spelling

    def __post_init__(self) -> None:
        self.name = self.usual_form.decide.__name__
        self.fingerprint = self.name

    @property
    def description(self) -> str:
        return inspect.getdoc(self.usual_form.decide) or ""

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        return self.encode(settings, rules)

    def source_digest(self, arguments: Arguments) -> str:
        return self.weights_digest(arguments)

    def is_vectorised(self, arguments: Arguments) -> bool:
        return self._form(arguments).calling is Calling.ALL_LANES

    def cost(self, arguments: Arguments) -> int:
        return self._form(arguments).cost

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        form = self._form(tuple(arguments))
        if form.decide not in _compiled:
            numbers = [argument for argument in arguments if not isinstance(argument, str)]
            _compiled[form.decide] = compile_builtin(form.decide, game.load_view(), numbers, form.calling)
        return _compiled[form.decide].address

    def _form(self, arguments: Arguments) -> Form:
        return self.special_form(arguments) or self.usual_form
