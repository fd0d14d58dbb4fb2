"""What bots keep from move to move. Each seat of each game has numbers of its own, and may have a Python object."""

import pickle
from collections.abc import Callable
from copy import deepcopy
from typing import Self, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from cardsim.compiled.datatypes import Address, Doubles
from cardsim.compiled.memory import reserved_zeros
from cardsim.errors import InputError

MEMORY_SLOTS = 64  # of `view.memory`
# One more slot tells whether the seat has its object. So setting the slots to zero starts a new game in every way.
SLOTS_PER_SEAT = MEMORY_SLOTS + 1

T = TypeVar("T")

# The seen state can hold only an address.
_by_address: "WeakValueDictionary[Address, BotMemory]" = WeakValueDictionary()


class BotMemory:
    """The memory of some games' seats. A seat's place in it is `game * seats + seat`, with both counted from 0."""

    def __init__(self, games: int, seats: int, is_likely_used: bool = True) -> None:
        self.games = games
        self._seats = seats
        size = games * seats * SLOTS_PER_SEAT
        self.slots = np.zeros(size) if is_likely_used or size == 0 else reserved_zeros(size)
        self.address: Address = self.slots.ctypes.data
        self._objects: dict[int, object] = {}
        self.endings_told: dict[int, int] = {}  # by place, for a bot that wants to be told
        if size > 0:
            _by_address[self.address] = self

    @property
    def is_blank(self) -> bool:
        return not (self.slots.any() or self.endings_told)

    def numbers_of(self, place: int) -> Doubles:
        """Returns a seat's `view.memory`. It is no copy."""
        start = place * SLOTS_PER_SEAT
        return self.slots[start : start + MEMORY_SLOTS]

    def object_of(self, place: int, make: Callable[[], T]) -> T:
        """Returns a seat's object. `make` is called for it at the seat's first move in a game."""
        flag = place * SLOTS_PER_SEAT + MEMORY_SLOTS
        if not self.slots[flag]:
            self._objects[place] = make()
            self.slots[flag] = True
        return cast(T, self._objects[place])

    def existing_object_of(self, place: int) -> object:
        """Returns a seat's object, or None if it has none."""
        return self._objects.get(place)

    def copy(self) -> Self:
        copy = type(self)(self.games, self._seats)
        copy.slots[:] = self.slots
        copy.endings_told = dict(self.endings_told)
        try:
            copy._objects = deepcopy(self._objects)
        except TypeError as error:
            raise InputError(f"A bot's instance cannot be copied: {error}. Give its class a __deepcopy__.") from None
        return copy

    def __reduce__(self) -> tuple[object, ...]:
        """In another process it has another address. pickle cannot find the class of a bot's file by its name."""
        import cloudpickle

        try:
            objects = cloudpickle.dumps(self._objects)
        except TypeError as error:
            raise InputError(f"A bot's instance cannot be pickled: {error}. Give its class a __getstate__.") from None
        return type(self), (self.games, self._seats), (self.slots, self.endings_told, objects)

    def __setstate__(self, state: tuple[Doubles, dict[int, int], bytes]) -> None:
        slots, endings_told, objects = state
        self.slots[:] = slots
        self.endings_told = endings_told
        self._objects = pickle.loads(objects)


def memory_at(address: Address) -> BotMemory:
    return _by_address[address]
