"""The command line. Commands parse, call the library and print; they import it only once they run."""

import io
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from cardsim.cli import catalogue, games, studies
from cardsim.errors import InputError
from cardsim.version import __version__

BAD_INPUT, INTERRUPTED = 2, 130
_GRACE_SECONDS = 0.7

app = typer.Typer(
    name="cardsim",
    help=(
        "Strategy analysis for the card games Trettien and Hopp i havet.\n"
        "\nStart with: cardsim sweep trettien --players 4"
    ),
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (*studies.COMMANDS, *games.COMMANDS, *catalogue.COMMANDS):
    app.command()(_command)


@app.callback(invoke_without_command=True)
def _root(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        print(f"cardsim {__version__}")
        raise typer.Exit


def _leave(status: int) -> NoReturn:
    """Exits without waiting for threads that may be deep in compiled code. Files are only ever replaced whole."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


def _watch_for_interrupts() -> None:
    """Python hears Ctrl-C only between its own steps. If compiled code holds it up, this thread ends the run."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.set_wakeup_fd(bell.detach())

    def watch() -> None:
        while listener.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_GRACE_SECONDS)
        os.write(2, b"\x1b[?25h\nStopped.\n" if os.isatty(2) else b"Stopped.\n")
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    # The engines use every core themselves, and numpy's own pool costs start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    _watch_for_interrupts()
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        _leave(BAD_INPUT)
    except KeyboardInterrupt:
        status: object = INTERRUPTED
    except SystemExit as exit:
        status = exit.code
    if status == INTERRUPTED:
        saved = " What was played is saved, and the same command resumes." * any(
            word.startswith("--out") for word in sys.argv
        )
        print(f"\nStopped.{saved * ('train' not in sys.argv and 'play' not in sys.argv)}", file=sys.stderr)
        _leave(INTERRUPTED)
    sys.exit(status)  # type: ignore[arg-type]
