"""Makes a whole game out of its rules in plain Python. docs/extending.md tells how to write them.

This package is no game itself.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any, ClassVar

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.jit import checked_inline, inline
from cardsim.compiled.rng import uniform
from cardsim.core.builtin import AT_RANDOM, Builtin, Form
from cardsim.core.calls import FAULT
from cardsim.core.data import Columns, ViewData
from cardsim.core.game import Game, UsualSweep
from cardsim.core.match import BaseMatch, Round
from cardsim.core.view import NOBODY
from cardsim.games.plain.engine import Engine, Kernels, PlainHidden, PlainRules, PlainSeen, PlainView, reporting_slips
from cardsim.games.plain.state import (
    DECK,
    MOST_DRAWS_AT_ONCE,
    NO_CARD,
    BaseState,
    Card,
    Cards,
    EachSeat,
    Field,
    Hidden,
    Own,
    count,
    draw,
    each_card,
    fields_of,
    holds,
    just,
)
from cardsim.text.options import Option, Value

__all__ = [
    "DECK",
    "NO_CARD",
    "BaseState",
    "Card",
    "Cards",
    "EachSeat",
    "Hidden",
    "Option",
    "Own",
    "count",
    "draw",
    "each_card",
    "holds",
    "just",
    "plain_game",
]


def plain_game(
    *,
    name: str,
    players: range,
    state: type[BaseState],
    moves: Sequence[str],
    deal: Callable[[Any], None],
    is_legal: Callable[[Any, int], bool],
    step: Callable[[Any, int], None],
    score: Callable[[Any, int], int],
    house_rules: Sequence[Option] = (),
    policies: Mapping[Callable[..., int], Sequence[Option]] | None = None,
) -> Game:
    """Returns a game, which its module must name GAME. That module's docstring tells people how it is played.

    - `moves` spells every move. In the code, a move is its place in that list.
    - `deal(state)` starts a game.
    - `is_legal(view, move)` tells whether the player to move may make a move.
    - `step(state, move)` makes a legal move. It sets `state.mover`, or else `state.is_over`.
    - `score(state, seat)` ranks the seats at the end. The highest wins.
    - `policies` has functions of a view, each with its parameters. The first is the usual one. `random` is added.
    """
    module = inspect.getmodule(state)
    assert module is not None
    for function in filter(inspect.isfunction, vars(module).values()):
        if function.__module__ == module.__name__:
            checked_inline(function)

    rules = PlainRules(fields_of(state), list(map(_field_for, house_rules)), moves, deal, is_legal, step, score)
    version = sha256(inspect.getsource(module).encode()).hexdigest()[:16]
    engine = Engine(f"{module.__name__}_{version}", rules, players[-1])
    builtins: list[Builtin] = [_Policy(Form(decide), tuple(options)) for decide, options in (policies or {}).items()]
    builtins.append(_random_policy(rules))

    game = Game(
        name=name,
        title=name.replace("-", " ").capitalize(),
        package=module.__name__,
        version=version,
        players=players,
        summary=lambda rules: " ".join((module.__doc__ or "").split()),
        house_rules=tuple(house_rules),
        policy_names=tuple(builtin.name for builtin in builtins),
        usual_policy=builtins[0].name,
        usual_sweep=_usual_sweep(builtins[0]),
    )
    members = {"game": game, "engine": engine, "view_class": engine.view_class, "empty_lanes": engine.empty_lanes}
    game.parts.update(
        {
            "view:View": engine.view_class,
            "engine.driver:play_games": engine.play_games,
            "match:MATCH": type("Match", (_Match,), members),
            "policies:BUILTINS": builtins,
            "data:VIEW_DATA": _view_data(engine.view_class),
        }
    )
    return game


def _field_for(rule: Option) -> Field:
    if not all(isinstance(value, int) for value in (rule.default, *rule.choices)) or not rule.whole:
        raise TypeError(f"The house rule {rule.name} must be a switch or a whole number.")
    return Field(rule.name, "open", type(rule.default))


class _Policy(Builtin):
    def __post_init__(self) -> None:
        super().__post_init__()
        for option in self.options:
            if any(isinstance(value, str) for value in (option.default, *option.choices)):
                raise TypeError(f"The parameter {option.name} must be a switch or a number.")

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        with reporting_slips():
            return super().code_address(game, arguments)


def _usual_sweep(policy: Builtin) -> UsualSweep:
    """It tries the first parameter that lists values to try."""
    sweeps = (UsualSweep(policy.name, each.name, ",".join(map(str, each.tries))) for each in policy.options)
    return next((sweep for sweep in sweeps if sweep.values), UsualSweep(policy.name))


def _random_policy(rules: PlainRules) -> Builtin:
    is_legal = rules.is_legal
    move_count = len(rules.moves)

    @inline
    def random(view: PlainView) -> int:
        """Makes any legal move, each as likely as the next."""
        legal_moves = 0
        for move in range(move_count):
            if is_legal(view, move):
                legal_moves += 1
        to_skip = int(uniform(view._random_bits()) * legal_moves)
        for move in range(move_count):
            if is_legal(view, move):
                if to_skip == 0:
                    return move
                to_skip -= 1
        return FAULT

    return _Policy(Form(random), reveals_hand=False, phrase=AT_RANDOM)


def _view_data(view_class: type[PlainView]) -> ViewData:
    def columns(seen: PlainSeen, lanes: Longs, by_opponent: bool) -> Columns:
        views = [view_class(seen, lane) for lane in lanes]
        fields = [field for field in view_class._fields if (field.sight == "each seat") == by_opponent]
        return {field.name: [view._data(field) for view in views] for field in fields}

    def plain_columns(seen: PlainSeen, lanes: Longs) -> Columns:
        common = {"seat": (seen.mover[lanes] + 1).tolist(), "players": [seen.seats] * len(lanes)}
        return common | columns(seen, lanes, by_opponent=False)

    def opponent_columns(seen: PlainSeen, lanes: Longs) -> Columns:
        return columns(seen, lanes, by_opponent=True)

    return ViewData(plain_columns, opponent_columns)


class _Match(BaseMatch):
    engine: ClassVar[Engine]
    hidden: PlainHidden
    seen: PlainSeen
    _given_cards: Sequence[int] = ()

    @property
    def _kernels(self) -> Kernels:
        return self.engine.kernels_for(self.players)

    @property
    def to_move(self) -> int | None:
        return int(self.seen.mover[0]) if self.is_round_open else None

    def deal(self, cards: Sequence[int] | None = None) -> None:
        self._given_cards = cards or ()
        self.rounds.append(Round(cards=[]))
        self._settle_draws(self.hidden.first_state)
        with reporting_slips():
            self._kernels.start_game(self.hidden, self.seen, self.batch, 0, 0)
        self._note_draws()

    def _step(self, move: int) -> bool:
        self._settle_draws(self.hidden.states[0])
        with reporting_slips():
            is_legal = self._kernels.make_move(self.hidden, self.seen, self.batch, 0, move)
        if is_legal:
            self._note_draws()
        return is_legal

    def legal_moves(self) -> list[int]:
        with reporting_slips():
            return super().legal_moves()

    def _settle_draws(self, numbers: Longs) -> None:
        """Has a state's next draws take the given cards, as far as there are any."""
        coming = self._given_cards[len(self.rounds[0].cards) :][:MOST_DRAWS_AT_ONCE]
        [state] = numbers.view(self._kernels.layout)
        state["_given_draws"] = len(coming)
        state["_drawn"][: len(coming)] = coming

    def _note_draws(self) -> None:
        [state] = self.hidden.states[0].view(self._kernels.layout)
        self.rounds[0].cards += state["_drawn"][: state["_new_draws"]].tolist()
        self.is_round_open = bool(self.seen.entrant[0] != NOBODY)
