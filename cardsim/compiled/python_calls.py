"""Lets an engine call plain Python as it calls any policy: by address, once a turn."""

import ctypes
import threading
from collections.abc import Callable
from typing import NamedTuple

from cardsim.compiled.calls import FAULT
from cardsim.compiled.datatypes import Address
from cardsim.compiled.fast_fields import fast_fields_at
from cardsim.compiled.lanes import lanes_where
from cardsim.compiled.views import BaseSeen, BaseView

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
