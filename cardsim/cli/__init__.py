"""The command line. Commands parse, call the library and print.

They import the library only once they run, so that `--help` does not wait for numba.
"""

import atexit
import gc
import os
import sys

from cardsim.cli.application import app, keep_only_command
from cardsim.cli.completion import mending_bash_words
from cardsim.cli.console import INTERRUPTED, exit_at_once, exiting_on_errors, ready_streams, watch_for_interrupts

__all__ = ["app", "main"]

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # The engines use every core themselves, and numpy's own pool costs start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make millions of objects that stay, and the collector would keep searching them.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)
    ready_streams()
    watch_for_interrupts()
    if len(sys.argv) > 1:
        keep_only_command(sys.argv[1])
    try:
        with exiting_on_errors(), mending_bash_words():
            app()
    except (KeyboardInterrupt, SystemExit) as stop:
        # typer turns most presses of Ctrl-C into an exit of its own.
        if isinstance(stop, SystemExit) and stop.code != INTERRUPTED:
            raise
        saved = " What was played is saved, and the same command resumes." if _saves_as_it_goes(sys.argv) else ""
        exit_at_once(INTERRUPTED, f"\nStopped.{saved}")


def _skip_last_collection() -> None:
    """Python's last search for garbage is a sixth of a short command's time.

    It is needed only to flush files that a bot has left open.
    """
    if "cardsim.bots.loading" not in sys.modules:
        gc.freeze()


def _saves_as_it_goes(words: list[str]) -> bool:
    """Tells whether a command line is a training, or a study with a folder. Some commands write their --out last."""
    command = words[1] if len(words) > 1 else None
    return command not in ("exploit", "learn", "review") and any(word.startswith("--out") for word in words)
