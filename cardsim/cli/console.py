"""Readies the standard streams, and ends the process."""

import codecs
import errno
import io
import os
import signal
import socket
import sys
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from cardsim.core.cards import SUITS, SYMBOLS
from cardsim.errors import InputError

# The streams

_ERROR_HANDLER = "cardsim-plain"
# For each sign that we print, what stands in for it.
_PLAIN_SIGNS = {
    **dict(zip(SYMBOLS, SUITS, strict=True)),
    **dict.fromkeys("–−", "-"),
    **dict.fromkeys("“”", '"'),
    "±": "+/-",
    "→": "->",
    "½": ".5",
    "×": "x",
    "÷": "/",
    "≥": ">=",
    "≤": "<=",
    "…": "...",
}
# Python keeps the bytes of a file name that is not UTF-8 as these characters.
_UNDECODED_BYTES = range(0xDC80, 0xDD00)


def ready_streams() -> None:
    codecs.register_error(_ERROR_HANDLER, _in_plain_characters)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed when the program started
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_ERROR_HANDLER if mode == "w" else "replace")


def _in_plain_characters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plain_character, error.object[error.start : error.end])), error.end


def _plain_character(character: str) -> str:
    if ord(character) in _UNDECODED_BYTES:
        return f"\\x{ord(character) & 0xFF:x}"
    without_accents = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN_SIGNS.get(character) or without_accents or "?"


# Ending the process

OUTPUT_CLOSED = 1  # as typer has it
BAD_INPUT = 2
INTERRUPTED = 130

# After Ctrl-C the main thread has this long to save the run and exit by itself.
_GRACE_SECONDS = 0.7
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_STDERR = 2
_SHOW_CURSOR = b"\x1b[?25h"


def exit_at_once(status: int, message: str = "") -> NoReturn:
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    with suppress(OSError, ValueError):
        if message:
            print(message, file=sys.stderr)
        sys.stderr.flush()
    os._exit(status)


@contextmanager
def exiting_on_errors() -> Iterator[None]:
    """Ends the process with a message, and no traceback, on bad input or where the system refuses something."""
    try:
        try:
            yield
        except SystemExit:
            sys.stdout.flush()  # a short output fails only now
            raise
        sys.stdout.flush()
    except InputError as error:
        exit_at_once(BAD_INPUT, f"Error: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        exit_at_once(OUTPUT_CLOSED)
    except OSError as error:
        exit_at_once(BAD_INPUT, f"Error: {_describe_refusal(error)}")


def _describe_refusal(error: OSError) -> str:
    # Our own files report their failures themselves, so a write that fails here is one to a standard stream.
    if error.filename is None and error.errno in _WRITE_ERRORS:
        return f"Cannot write the output: {error.strerror}. Make room for it, or send it somewhere else."
    place = "" if error.filename is None else f" {error.filename}"
    return f"The system refused{place}: {error.strerror or error}. Mend that, and run again."


def watch_for_interrupts() -> None:
    """Starts a thread that ends the process after Ctrl-C, in case compiled code keeps Python from hearing it."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.set_wakeup_fd(sender.detach())
    threading.Thread(target=_exit_after_interrupt, args=(receiver,), daemon=True).start()


def _exit_after_interrupt(signals: socket.socket) -> None:
    while signals.recv(1) != bytes([signal.SIGINT]):
        pass
    time.sleep(_GRACE_SECONDS)
    if os.isatty(_STDERR):
        # The progress bar may have hidden the cursor.
        os.write(_STDERR, _SHOW_CURSOR + b"\n")
    os.write(_STDERR, b"Stopped.\n")
    os._exit(INTERRUPTED)
