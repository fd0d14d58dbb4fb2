"""The command that starts the app."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path

from cardsim.cli.flags import option, switch
from cardsim.text.parsing import read_whole

_USUAL_PORT = 3131


def serve(
    port: Annotated[
        str | None, option("N", f"The port to listen on. 0 picks a free one. Default: {_USUAL_PORT}.")
    ] = None,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the address, and do not open it.")] = False,
    lan: Annotated[bool, switch("--lan", "Also let in a phone on your network. It prints a QR code.")] = False,
    data: Annotated[
        Path | None, option("DIR", "The folder for your games. Default: cardsim in your system's data folder.")
    ] = None,
) -> None:
    """Play in the browser, see your mistakes, and practise them.

    Example: cardsim serve --lan
    """
    from cardsim.app.server import run_app

    number = read_whole(_USUAL_PORT if port is None else port, "The port", 0, 65535)
    run_app(number, data or user_data_path("cardsim", appauthor=False), lan=lan, opens_browser=not no_browser)
