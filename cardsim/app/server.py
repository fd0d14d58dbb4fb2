"""Starts the app: listens, tells where, and serves until Ctrl-C."""

import errno
import socket
import sys
import threading
import webbrowser
from contextlib import closing
from io import StringIO
from ipaddress import ip_address
from pathlib import Path

import psutil
import segno
import uvicorn
from rich.console import Console

from cardsim.app.compiling import Compiler
from cardsim.app.gate import Gate
from cardsim.app.routes import web_app
from cardsim.app.store import Store
from cardsim.errors import InputError

_LOOPBACK = "127.0.0.1"
# Each call of an engine lets go of the GIL. While a review runs, a move would wait 5 ms to get it back each time.
_SECONDS_BETWEEN_THREADS = 0.0002


def run_app(port: int, folder: Path, *, lan: bool, opens_browser: bool) -> None:
    lan_addresses = _lan_addresses() if lan else []
    listener = _listen("0.0.0.0" if lan else _LOOPBACK, port)
    store = Store(folder)
    gate = Gate([_LOOPBACK, "localhost", *lan_addresses], listener.getsockname()[1])

    print(gate.address(_LOOPBACK))
    print(f"Open that address to play. Your games are kept in {store.games_folder}. Ctrl-C stops the app.")
    if lan_addresses:
        _invite_phones([gate.address(each) for each in lan_addresses])
    sys.stdout.flush()
    if opens_browser:
        # A browser in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=[gate.address_for_one_use(_LOOPBACK)], daemon=True).start()

    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    with closing(Compiler()) as compiler:
        app = web_app(store, compiler, gate)
        # A log of requests would hold the token.
        config = uvicorn.Config(app, log_level="error", access_log=False, proxy_headers=False, ws="none")
        uvicorn.Server(config).run([listener])


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. If the app runs already, open the address that it printed. "
                "Otherwise give --port 0."
            ) from None
        raise InputError(f"Cannot listen on port {port}: {error.strerror}. Give another --port.") from None


def _lan_addresses() -> list[str]:
    """Returns this computer's addresses, with those that home routers give out first."""
    running = [name for name, state in psutil.net_if_stats().items() if state.isup]
    by_interface = psutil.net_if_addrs()
    found = [each.address for name in running for each in by_interface.get(name, []) if each.family == socket.AF_INET]
    addresses = [each for each in found if not ip_address(each).is_loopback]
    if not addresses:
        raise InputError("This computer is on no network, so no phone can reach it. Connect it, or leave --lan off.")
    return sorted(addresses, key=lambda each: (not each.startswith("192.168."), not each.startswith("10.")))


def _invite_phones(addresses: list[str]) -> None:
    first, *others = addresses
    print(f"\nOn a phone in the same network, scan this code, or open {first}")
    code = StringIO()
    segno.make_qr(first).terminal(code, compact=True, border=2)
    # The code is drawn for a dark terminal, and would be its own negative in a light one.
    Console().print(code.getvalue().rstrip("\n"), style="bright_white on black", soft_wrap=True)
    for other in others:
        print(f"If that does not answer, try {other}")
    print("The connection is not encrypted, so use it only on a network that you trust.")
