"""Drops what one thread prints, and lets the program's other threads print on."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO, cast


class _MutedForOneThread:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.muted_thread: int | None = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self.muted_thread else self.stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


@contextmanager
def muted_stdout() -> Iterator[None]:
    muted = _MutedForOneThread(sys.stdout)
    sys.stdout = cast(TextIO, muted)
    try:
        yield
    finally:
        muted.muted_thread = None
        # Another thread may have put its own stream there since, and will put ours back.
        if cast(object, sys.stdout) is muted:
            sys.stdout = muted.stream
