"""Runs kernels side by side. They hold no GIL, so threads are enough."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


def map_on_threads(task: Callable[[ItemT], ResultT], items: Iterable[ItemT], threads: int) -> list[ResultT]:
    """With one thread it starts none, since a bot in plain Python may need to stay on the caller's."""
    if threads == 1:
        return list(map(task, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(task, items))
