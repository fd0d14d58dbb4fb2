"""Compiles a plain game's rules into an engine. Each lane holds one game's state as a row of numbers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple

from cardsim.compiled.bot_code import cause_of
from cardsim.compiled.classes import compiled_as_integer, compiled_view
from cardsim.compiled.datatypes import Address, Bytes, Longs
from cardsim.compiled.jit import inline, kernel_for
from cardsim.compiled.state import LANE, Layout, State, layout_of, new_state, state_at
from cardsim.compiled.words import wide
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.calls import FAULT, ask_policies
from cardsim.core.cards import SUITS, SYMBOLS
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.view import MOST_LEGAL_MOVES, NOBODY, BaseMove, BaseSeen, BaseView
from cardsim.errors import InputError, quoted
from cardsim.games.plain.state import Field, layout_for
from cardsim.text.parsing import fold

_LANES = 64
_SUIT_LETTERS = str.maketrans(SYMBOLS, SUITS)
_MOST_MOVES = 50_000  # in one game
_ENDLESS = f"The game has not ended after {_MOST_MOVES:,} moves."
_TOO_MANY_MOVES = f"A position has more than {MOST_LEGAL_MOVES} legal moves."


class PlainRules(NamedTuple):
    """`cardsim.games.plain.plain_game` says what each is."""

    fields: Sequence[Field]
    house_rules: Sequence[Field]
    moves: Sequence[str]
    deal: Callable[[Any], None]
    is_legal: Callable[[Any, int], bool]
    step: Callable[[Any, int], None]
    score: Callable[[Any, int], int]


class PlainSeen(BaseSeen):
    lanes = _LANES

    mover: Annotated[Bytes, LANE]
    moves_made: Annotated[Longs, LANE]
    shown: Annotated[Longs, LANE, 1]  # the numbers that the mover sees. Each game has its own length.


class PlainHidden(State):
    """Each game has its own lengths of these."""

    lanes = _LANES

    states: Annotated[Longs, LANE, 1]
    first_state: Annotated[Longs, 1]  # before the deal
    sources: Annotated[Longs, 1, 1]  # for each mover: where in the state each number of `PlainSeen.shown` lies


class PlainView(BaseView):
    """Each game's subclass has a member for each field that the mover sees."""

    __slots__ = ()
    _seen: PlainSeen
    _fields: ClassVar[list[Field]]
    _rule_names: ClassVar[Sequence[str]]
    _spellings: ClassVar[Sequence[str]]
    _move_class: ClassVar[type[BaseMove]]

    @property
    def players(self) -> int:
        return wide(self._seen.seats)

    @property
    def seat(self) -> int:
        return wide(self._seen.mover[self._lane]) + 1

    @property
    def _decision_number(self) -> int:
        return wide(self._seen.moves_made[self._lane])

    def _as_moves(self, numbers: list[int]) -> tuple[BaseMove, ...]:
        return tuple(map(self._move_class, numbers))

    def _spell_moves(self, numbers: list[int]) -> list[str]:
        return [self._spellings[number] for number in numbers]

    def _read_move(self, text: str) -> int:
        wanted = _comparable(text)
        for number, spelling in enumerate(self._spellings):
            if _comparable(spelling) == wanted:
                return number
        raise InputError(f"{quoted(text)} is not a move. Write one as in: {self._spellings[0]}.")

    def _data(self, field: Field) -> Any:
        member = getattr(self, field.name)
        if field.sight == "each seat":
            return [field.as_data(member(opponent)) for opponent in range(self.players)]
        return field.as_data(member)

    def __repr__(self) -> str:
        fields = [field for field in self._fields if field.name not in self._rule_names]
        return ", ".join(f"{field.name} {_in_words(self._data(field))}" for field in fields)


def _comparable(move: str) -> str:
    """A move may be typed in any letter case, and with its suits as symbols."""
    return fold(move.translate(_SUIT_LETTERS))


def _in_words(data: object) -> str:
    if isinstance(data, list):
        return f"({' '.join(map(_in_words, data))})"
    return str(data).lower() if data is None or isinstance(data, bool) else str(data)


class Kernels(NamedTuple):
    """The rules, compiled for one table size."""

    layout: Layout  # of a game's state
    start_game: Callable[[PlainHidden, PlainSeen, Batch, int, int], None]
    make_move: Callable[[PlainHidden, PlainSeen, Batch, int, int], bool]
    play_batch: Callable[[PlainHidden, PlainSeen, Batch, Longs], int]


@contextmanager
def reporting_slips() -> Iterator[None]:
    """Turns a slip in a game's code into a short error. numba's own runs to hundreds of lines."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"The game's code uses the field {error}, which its state does not declare.") from None
    except (IndexError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"The game's code raised {type(error).__name__}: {error}") from None
    except Exception as error:
        raise InputError(f"The game's code cannot be compiled: {cause_of(error)}.") from None


class Engine:
    def __init__(self, name: str, rules: PlainRules, most_players: int) -> None:
        """Compiled code is cached under `name`, so that must change whenever the rules do."""
        self._name = name
        self._rules = rules
        self._most_players = most_players
        self._fields = [*rules.fields, *rules.house_rules]
        self._shown_fields = [field for field in self._fields if field.sight != "hidden"]
        self._seen_class = _resized(PlainSeen, shown=(LANE, len(self._sources(0, most_players))))
        self.view_class = self._make_view_class()
        self.kernels_for = cache(self._compile)

    def empty_lanes(self, rules: Rules, seats: int) -> tuple[PlainHidden, PlainSeen]:
        sources = [self._sources(mover, seats) for mover in range(seats)]
        numbers = sum(field.size(seats) for field in self._fields)
        shapes = {"states": (LANE, numbers), "first_state": (numbers,), "sources": (seats, len(sources[0]))}
        hidden: PlainHidden = new_state(_resized(PlainHidden, **shapes))
        hidden.sources[:] = sources
        [first_state] = hidden.first_state.view(self.kernels_for(seats).layout)
        for name, value in {**rules, "players": seats}.items():
            first_state[name] = value
        seen = new_state(self._seen_class)
        seen.seats = seats
        seen.entrant[:] = NOBODY
        return hidden, seen

    def play_games(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        _, seats = batch.seating.shape
        hidden, seen = self.empty_lanes(rules, seats)
        seen.memory = memory
        calls = policies.calls
        with reporting_slips():
            return self.kernels_for(seats).play_batch(hidden, seen, batch, calls)

    def _sources(self, mover: int, players: int) -> list[int]:
        """A view gets only these numbers of the state, so it cannot show a hidden card."""
        sources = []
        start = 0
        for field in self._fields:
            if field.sight == "each seat":
                sources += [start + (mover + opponent) % players for opponent in range(self._most_players)]
            elif field.sight != "hidden":
                sources.append(start + mover if field.sight == "own" else start)
            start += field.size(players)
        return sources

    def _make_view_class(self) -> type[PlainView]:
        name = self._name
        is_legal = self._rules.is_legal
        spellings = self._rules.moves
        move_count = len(spellings)

        @compiled_as_integer
        class Move(BaseMove):
            def _spell(self) -> str:
                return spellings[self] if 0 <= self < move_count else "no move"

        @kernel_for(name)
        def list_legal_moves(seen: PlainSeen, lane: int, moves: Longs) -> int:
            count = 0
            for move in range(move_count):
                if is_legal(View(seen, lane), move):
                    if count == MOST_LEGAL_MOVES:
                        raise InputError(_TOO_MANY_MOVES)
                    moves[count] = move
                    count += 1
            return count

        class View(PlainView):
            __module__ = name  # the cached code of policies and bots is named after it
            __slots__ = ()
            _layout = layout_of(self._seen_class)
            _fields = self._shown_fields
            _rule_names = tuple(rule.name for rule in self._rules.house_rules)
            _spellings = spellings
            _move_class = Move

            def _list_legal_moves(self, moves: Longs) -> int:
                return list_legal_moves(self._seen, self._lane, moves)

        start = 0
        for field in self._shown_fields:
            if hasattr(View, field.name):
                raise TypeError(f"The field {field.name} needs another name, since every view has that one.")
            setattr(View, field.name, _reader(field, start))
            start += self._most_players if field.sight == "each seat" else 1
        return compiled_view(View)

    def _compile(self, players: int) -> Kernels:
        """Each kernel is compiled on its first call."""
        name = f"{self._name}_{players}"
        layout = layout_for(self._fields, players)
        view_class = self.view_class
        move_count = len(self._rules.moves)
        deal = self._rules.deal
        is_legal = self._rules.is_legal
        step = self._rules.step
        score = self._rules.score

        @inline
        def go_on(hidden: PlainHidden, seen: PlainSeen, batch: Batch, lane: int, state: Any) -> None:
            """Shows the next mover their view, or else writes the result and frees the lane."""
            game = seen.game[lane]
            if not state.is_over:
                _show(hidden, seen, batch, lane, state.mover)
                return
            seen.entrant[lane] = NOBODY
            batch.counts[game, 0] = seen.moves_made[lane]
            for seat in range(seen.seats):
                own_score = score(state, seat)
                batch.places[game, seat] = 1
                for other in range(seen.seats):
                    batch.places[game, seat] += score(state, other) > own_score

        @kernel_for(name)
        def start_game(hidden: PlainHidden, seen: PlainSeen, batch: Batch, lane: int, game: int) -> None:
            for number in range(len(hidden.first_state)):
                hidden.states[lane, number] = hidden.first_state[number]
            seen.game[lane] = game
            seen.policy_key[lane] = batch.policy_keys[game]
            seen.moves_made[lane] = 0
            state = state_at(wide(hidden.states[lane].ctypes.data), layout)
            state._key = batch.deal_keys[game]
            deal(state)
            go_on(hidden, seen, batch, lane, state)

        @kernel_for(name)
        def make_move(hidden: PlainHidden, seen: PlainSeen, batch: Batch, lane: int, move: int) -> bool:
            """Makes a move if it is legal, and tells whether it was."""
            if not (0 <= move < move_count and is_legal(view_class(seen, lane), move)):
                return False
            seen.moves_made[lane] += 1
            if seen.moves_made[lane] > _MOST_MOVES:
                raise InputError(_ENDLESS)
            state = state_at(wide(hidden.states[lane].ctypes.data), layout)
            state._new_draws = 0
            step(state, move)
            go_on(hidden, seen, batch, lane, state)
            return True

        @kernel_for(name)
        def play_batch(hidden: PlainHidden, seen: PlainSeen, batch: Batch, calls: Longs) -> int:
            started = 0
            is_playing = True
            while is_playing:
                is_playing = False
                for lane in range(_LANES):
                    while seen.entrant[lane] == NOBODY and started < len(batch.deal_keys):
                        start_game(hidden, seen, batch, lane, started)
                        started += 1
                ask_policies(seen, calls)
                for lane in range(_LANES):
                    if seen.entrant[lane] != NOBODY:
                        is_playing = True
                        if not make_move(hidden, seen, batch, lane, wide(seen.move[lane])):
                            return wide(seen.game[lane])
            return NO_FAULT

        return Kernels(layout, start_game, make_move, play_batch)


@inline
def _show(hidden: PlainHidden, seen: PlainSeen, batch: Batch, lane: int, mover: int) -> None:
    if not 0 <= mover < seen.seats:
        raise InputError("The game has made `mover` a seat that is not at the table.")
    for number in range(seen.shown.shape[1]):
        seen.shown[lane, number] = hidden.states[lane, hidden.sources[mover, number]]
    seen.mover[lane] = mover
    seen.entrant[lane] = batch.seating[seen.game[lane], mover]
    seen.random_draws[lane] = 0
    seen.move[lane] = FAULT  # which stays if the policy raises an error


def _reader(field: Field, start: int) -> object:
    """Returns a view's member for a field whose numbers lie from `start` on in `PlainSeen.shown`."""

    def by_opponent(self: PlainView, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        return wide(self._seen.shown[self._lane, start + opponent])

    def single(self: PlainView) -> int:
        return wide(self._seen.shown[self._lane, start])

    return by_opponent if field.sight == "each seat" else property(single)


@cache
def _resized(declaration: Any, **shapes: tuple[object, ...]) -> Any:
    """Returns a subclass of a state in which some fields have other shapes."""
    annotations = {name: Annotated[Longs, *shape] for name, shape in shapes.items()}
    return type(declaration.__name__, (declaration,), {"__annotations__": annotations})
