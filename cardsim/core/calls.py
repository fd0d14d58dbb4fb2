"""Lets an engine call policies by address.

An engine plays many games side by side, one to a lane. On each turn it calls each policy once, and the policy
fills in the moves of its own lanes. So the engine is compiled once for all policies, and one call serves many
moves. A policy is handed the seen state only, and never a hidden card.

Every policy is a C function of three integers: the address of the seen state, the policy's number as an entrant,
and the address of its arguments.
"""

import ctypes
import threading
from collections.abc import Callable
from typing import NamedTuple

from cardsim.compiled.addresses import POLICY_SIGNATURE, PlainArguments, argument_reader, call_policy
from cardsim.compiled.bot_code import compile_bot_code, is_simple, load_bot_code
from cardsim.compiled.datatypes import Address, Longs, Short
from cardsim.compiled.fast_fields import fast_fields_at
from cardsim.compiled.jit import CFunction, c_function, inline
from cardsim.compiled.lanes import each_lane_of, lanes_where
from cardsim.compiled.state import state_at
from cardsim.compiled.words import byte, pick_short, short
from cardsim.core.policy import Calling, Decide
from cardsim.core.view import BaseSeen, BaseView

# What a lane holds in place of a move when its bot raised an exception, or returned something that is no move.
FAULT = 0xFFFF


@inline
def ask_policies(seen: BaseSeen, calls: Longs) -> None:
    """Fills in every waiting lane's move. `calls` has a row per entrant: the addresses of its code and arguments."""
    for entrant in range(len(calls)):
        call_policy(calls[entrant, 0], seen, entrant, calls[entrant, 1])


@inline
def set_own_move(seen: BaseSeen, entrant: int, lane: int, move: int) -> None:
    """Fills in a lane's move if the lane is this entrant's. It does not branch."""
    seen.move[lane] = pick_short(seen.entrant[lane] == byte(entrant), move, seen.move[lane])


def compile_builtin(decide: Decide, view: type[BaseView], arguments: PlainArguments, calling: Calling) -> CFunction:
    """Compiles a built-in policy for arguments of these types, or loads it from the cache."""
    layout = view._layout
    read_arguments = argument_reader(arguments)

    def in_all_lanes(seen_address: Address, entrant: int, arguments_address: Address) -> None:
        seen: BaseSeen = state_at(seen_address, layout)
        values = read_arguments(arguments_address)
        for lane in each_lane_of(seen.entrant):
            set_own_move(seen, entrant, lane, decide(view(seen, lane), *values))

    def in_own_lanes(seen_address: Address, entrant: int, arguments_address: Address) -> None:
        seen: BaseSeen = state_at(seen_address, layout)
        values = read_arguments(arguments_address)
        for lane in lanes_where(seen.entrant, entrant):
            seen.move[lane] = decide(view(seen, lane), *values)

    def once(seen_address: Address, entrant: int, arguments_address: Address) -> None:
        decide(state_at(seen_address, layout), entrant, *read_arguments(arguments_address))

    loop = {Calling.ALL_LANES: in_all_lanes, Calling.OWN_LANES: in_own_lanes, Calling.ONCE: once}[calling]
    # The cached code is named after it.
    loop.__qualname__ = f"{view.__module__}.{decide.__module__}.{decide.__name__}".replace(".", "_")
    return c_function(POLICY_SIGNATURE, loop)


def compile_bot(decide: Decide, view: type[BaseView], arguments: PlainArguments, digest: str | None) -> CFunction:
    """Compiles a user's bot for arguments of these types, or raises what numba raises.

    `digest` stands for all that the bot's code rests on. The code is cached under it, unless it is None.
    """
    if cached := load_bot_code(digest):
        return cached
    layout = view._layout
    read_arguments = argument_reader(arguments)

    def in_vectors(seen: BaseSeen, entrant: int, arguments_address: Address) -> None:
        """LLVM follows all of a simple bot's branches in all lanes, and keeps the right results."""
        values = read_arguments(arguments_address)
        for lane in each_lane_of(seen.entrant):
            move = seen.move[lane]
            if seen.entrant[lane] == byte(entrant):
                move = _move_or_fault(decide(view(seen, lane), *values))
            seen.move[lane] = move

    def lane_by_lane(seen: BaseSeen, entrant: int, arguments_address: Address) -> None:
        values = read_arguments(arguments_address)
        for lane in lanes_where(seen.entrant, entrant):
            seen.move[lane] = _move_or_fault(decide(view(seen, lane), *values))

    loop = inline(in_vectors if is_simple(decide, view._numba_type, arguments) else lane_by_lane)

    def bot(seen_address: Address, entrant: int, arguments_address: Address) -> None:
        """If the bot raises, that lane and its later ones are left holding FAULT."""
        seen: BaseSeen = state_at(seen_address, layout)
        for lane in each_lane_of(seen.entrant):
            set_own_move(seen, entrant, lane, FAULT)
        try:  # noqa: SIM105 (numba has no `suppress`)
            loop(seen, entrant, arguments_address)
        except Exception:
            pass

    return compile_bot_code(bot, digest)


@inline
def _move_or_fault(number: int) -> Short:
    return short(number) if 0 <= number < FAULT else short(FAULT)


# Plain Python is called as any policy is: by address, once a turn.


_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


# Nothing can be raised through C. So an exception, such as that of Ctrl-C, waits here until the engine has stopped.
_waiting = threading.local()


class Turn(NamedTuple):
    """One call of a policy by an engine."""

    seen: BaseSeen  # the engine's own, which is freed soon after the turn
    lanes: list[int]  # in which the policy is to move
    c_arguments: tuple[Address, int, Address]

    def call(self, code: Address) -> None:
        """Has another policy's code fill in the moves."""
        _SIGNATURE(code)(*self.c_arguments)


class PythonCallback:
    """A C function that has Python fill in a turn's moves. A lane that gets none holds FAULT, and stops the engine."""

    def __init__(self, fill_in_moves: Callable[[Turn], None], view: type[BaseView]) -> None:
        self._fill_in_moves = fill_in_moves
        self._layout = view._layout
        self._c_function = _SIGNATURE(self._play_turn)

    @property
    def address(self) -> Address:
        return ctypes.cast(self._c_function, ctypes.c_void_p).value or 0

    def _play_turn(self, seen_address: Address, entrant: int, arguments_address: Address) -> None:
        seen: BaseSeen = fast_fields_at(seen_address, self._layout)
        lanes = list(lanes_where(seen.entrant, entrant))
        try:
            if lanes:
                seen.move[lanes] = FAULT
                self._fill_in_moves(Turn(seen, lanes, (seen_address, entrant, arguments_address)))
        except BaseException as error:
            _waiting.error = error
            seen.move[lanes] = FAULT


def raise_waiting_error() -> None:
    """Raises the exception that ended a callback on this thread, if there was one. Call it when an engine stops."""
    if error := vars(_waiting).pop("error", None):
        raise error
