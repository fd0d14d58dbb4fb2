"""Ends the process promptly, even while threads are deep in compiled code. Files are only ever replaced whole."""

import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

BAD_INPUT = 2
INTERRUPTED = 130

# After Ctrl-C the main thread has this long to save the run and exit by itself.
_GRACE_SECONDS = 0.7
_STDERR = 2
_SHOW_CURSOR = b"\x1b[?25h"


def exit_at_once(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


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
