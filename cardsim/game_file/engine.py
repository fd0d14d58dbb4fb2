"""Compiles the rules in a game's file into an engine. Each lane holds one game's state."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Long, Longs
from cardsim.compiled.game_state import state_maker
from cardsim.compiled.jit import inline, kernel_for
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.state import LANE, State, new_state
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch, new_batch
from cardsim.core.calls import ask_policies
from cardsim.core.game import Game
from cardsim.core.view import NOBODY, BaseSeen, BaseView
from cardsim.game_file.cards import NO_CARD
from cardsim.game_file.source import compiling
from cardsim.game_file.state import LOG_LENGTH, OWN, Card, Row
from cardsim.text.options import Value

MOST_MOVES = 50_000  # in one game
_LANES = 64

# How a turn has gone. At a fault, `FileHidden.game` has the game's number.
GOES_ON, ALL_OVER, ILLEGAL_MOVE, ENDLESS, NO_SUCH_MOVER = range(5)


class FileRules(NamedTuple):
    """What a game's file defines. docs/your-own-game.md says what each is."""

    deck: int
    move_count: int
    deal: Callable[[Any], None]
    is_legal: Callable[[Any, int], bool]
    step: Callable[[Any, int], None]
    score: Callable[[Any, int], float]
    spell: Callable[[Any, int], str]


class FileSeen(BaseSeen):
    lanes = _LANES

    mover: Annotated[Bytes, LANE]
    moves_made: Annotated[Longs, LANE]
    shown: Longs  # a row for each lane: the state's public numbers, and then the mover's own


class FileHidden(State):
    lanes = _LANES

    states: Longs  # a row for each lane
    first_state: Longs  # before the deal
    log: Annotated[Longs, LOG_LENGTH]
    keeps_log: Long
    started: Long  # of the batch's games
    game: Long  # the one in hand


def own_starts(row: Row) -> dict[str, int]:
    """Returns where each field lies of which a seat sees its own."""
    return {field.name: row.places[field.name].start for field in row.fields if field.sight == OWN}


def seen_class(row: Row) -> type[FileSeen]:
    return _sized(FileSeen, shown=(LANE, row.public_length + len(own_starts(row))))


def _sized(declaration: Any, **shapes: tuple[object, ...]) -> Any:
    """Returns a subclass of a state in which some fields have shapes."""
    annotations = {name: Annotated[Longs, *shape] for name, shape in shapes.items()}
    return type(declaration.__name__, (declaration,), {"__annotations__": annotations})


class Engine:
    def __init__(self, game: Game, rules: FileRules, row: Row, seen: type[FileSeen], view: type[BaseView]) -> None:
        self.rules = rules
        self.row = row
        self._game = game
        self._seen_class = seen
        self._hidden_class = _sized(FileHidden, states=(LANE, row.length), first_state=(row.length,))
        self.play_turn, self.play_batch = _kernels(game.version, rules, row, view)
        self._is_compiled = False

    def empty_lanes(self, rules: Mapping[str, Value], seats: int) -> tuple[FileHidden, FileSeen]:
        hidden: FileHidden = new_state(self._hidden_class)
        no_cards = {field.name: NO_CARD for field in self.row.fields if field.content == Card}
        table = {"players": seats, "_seats_in": (1 << seats) - 1, "stock": self.rules.deck}
        for name, value in {**no_cards, **rules, **table}.items():
            start, is_by_seat, _ = self.row.places[name]
            hidden.first_state[start : start + (seats if is_by_seat else 1)] = value
        seen = new_state(self._seen_class)
        seen.seats = seats
        seen.entrant[:] = NOBODY
        if not self._is_compiled:
            self._compile(hidden, seen)
        return hidden, seen

    def _compile(self, hidden: FileHidden, seen: FileSeen) -> None:
        """After this, any exception is one that the rules raise as they run."""
        no_games = new_batch(0, seen.seats, len(self._game.counters))
        with compiling(self._game.title):
            self.play_turn(hidden, seen, no_games)
            self.play_batch(hidden, seen, no_games, np.zeros((0, 2), np.int64))
        self._is_compiled = True


def _kernels(name: str, rules: FileRules, row: Row, view_class: type[BaseView]) -> tuple[Any, Any]:
    """Compiled code is cached under `name`, so that must change whenever the rules do."""
    _, move_count, deal, is_legal, step, score, _ = rules
    state_in = state_maker(name, row.places)
    row_length = row.length
    public_length = row.public_length
    own_count = len(own_starts(row))
    starts = (*own_starts(row).values(), 0)  # numba cannot index an empty tuple

    @inline
    def state_of(hidden: FileHidden, seen: FileSeen, lane: int) -> Any:
        state = state_in(hidden.states[lane], seen.seats)
        state._log = wide(hidden.log.ctypes.data) if hidden.keeps_log else 0
        return state

    @inline
    def start_game(hidden: FileHidden, seen: FileSeen, batch: Batch, lane: int) -> None:
        game = hidden.started
        hidden.started += 1
        hidden.game = game
        seen.game[lane] = game
        seen.policy_key[lane] = batch.policy_keys[game]
        seen.moves_made[lane] = 0
        for number in range(row_length):
            hidden.states[lane, number] = hidden.first_state[number]
        state = state_of(hidden, seen, lane)
        state._key = batch.deal_keys[game]
        deal(state)

    @inline
    def end_game(seen: FileSeen, batch: Batch, lane: int, state: Any) -> None:
        game = seen.game[lane]
        batch.counts[game, 0] = seen.moves_made[lane]
        batch.counts[game, 1] = 1 + state._reshuffles
        for seat in range(seen.seats):
            own_score = score(state, seat)
            if own_score != own_score:
                raise ValueError("`score` gives NaN, which is no number")
            place = 1
            for other in range(seen.seats):
                place += score(state, other) > own_score
            batch.places[game, seat] = place

    @inline
    def open_turn(hidden: FileHidden, seen: FileSeen, batch: Batch, lane: int, mover: int) -> None:
        """A view gets only these numbers of the state, so it cannot show a hidden field."""
        for number in each_wide_lane(public_length):
            seen.shown[lane, number] = hidden.states[lane, number]
        for number in range(own_count):
            seen.shown[lane, public_length + number] = hidden.states[lane, index(starts[number] + mover)]
        seen.mover[lane] = mover
        seen.entrant[lane] = batch.seating[index(seen.game[lane]), index(mover)]
        seen.random_draws[lane] = 0

    @inline
    def start_next_game(hidden: FileHidden, seen: FileSeen, batch: Batch, lane: int) -> bool:
        """Starts games in a free lane until one has someone to move. Tells whether one has."""
        while hidden.started < len(batch.deal_keys):
            start_game(hidden, seen, batch, lane)
            state = state_of(hidden, seen, lane)
            if not state.is_over:
                return True
            end_game(seen, batch, lane, state)
        return False

    @kernel_for(name)
    def play_turn(hidden: FileHidden, seen: FileSeen, batch: Batch) -> int:
        """Makes the move in each lane, and starts the batch's next games in the lanes that are free."""
        outcome = ALL_OVER
        for number in range(_LANES):
            lane = index(number)
            state = state_of(hidden, seen, lane)
            if seen.entrant[lane] != NOBODY:
                hidden.game = seen.game[lane]
                move = wide(seen.move[lane])
                if not (move < move_count and is_legal(view_class(seen, lane), move)):
                    return ILLEGAL_MOVE
                if seen.moves_made[lane] == MOST_MOVES:
                    return ENDLESS
                seen.moves_made[lane] += 1
                step(state, move)
                if state.is_over:
                    end_game(seen, batch, lane, state)
                    seen.entrant[lane] = NOBODY
            if seen.entrant[lane] != NOBODY or start_next_game(hidden, seen, batch, lane):
                if not 0 <= state.mover < seen.seats:
                    return NO_SUCH_MOVER
                open_turn(hidden, seen, batch, lane, state.mover)
                outcome = GOES_ON
        return outcome

    @kernel_for(name)
    def play_batch(hidden: FileHidden, seen: FileSeen, batch: Batch, calls: Longs) -> int:
        outcome = play_turn(hidden, seen, batch)
        while outcome == GOES_ON:
            ask_policies(seen, calls)
            outcome = play_turn(hidden, seen, batch)
        return outcome

    return play_turn, play_batch
