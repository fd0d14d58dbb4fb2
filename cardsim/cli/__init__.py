"""The command line. Commands parse, call the library and print.

They import the library only once they run, so that `--help` does not wait for numba.
"""

import io
import os
import sys

from cardsim.cli.application import app
from cardsim.cli.exiting import BAD_INPUT, INTERRUPTED, exit_at_once, watch_for_interrupts
from cardsim.errors import InputError

__all__ = ["app", "main"]


def main() -> None:
    # The engines use every core themselves, and numpy's own pool costs start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A terminal that lacks the suit symbols gets text all the same.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    watch_for_interrupts()
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        exit_at_once(BAD_INPUT)
    except (KeyboardInterrupt, SystemExit) as stop:
        # typer turns most presses of Ctrl-C into an exit of its own.
        if isinstance(stop, SystemExit) and stop.code != INTERRUPTED:
            raise
        saved = " What was played is saved, and the same command resumes." if _saves_as_it_goes(sys.argv) else ""
        print(f"\nStopped.{saved}", file=sys.stderr)
        exit_at_once(INTERRUPTED)


def _saves_as_it_goes(words: list[str]) -> bool:
    """Tells whether a command line is a study with a folder. `train` has an --out too, but writes it last."""
    return any(word.startswith("--out") for word in words) and "train" not in words
