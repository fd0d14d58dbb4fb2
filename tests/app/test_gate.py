"""`cardsim serve` starts as promised, and nobody else gets in."""

import json
import signal
import socket
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from running_app import Client
from support import cli, started

import cardsim
from cardsim.app import server

PATHS = ["/", "/main.js", "/report/viewer/table.js", "/api/menu", "/api/games", "/nothing"]


@pytest.mark.parametrize("path", PATHS)
def test_every_request_needs_the_token_or_its_cookie(app, path):
    cookie = app.send("GET", "/").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite" in cookie
    name, token = cookie.partition(";")[0].split("=")

    def status(query="", **headers):
        return app.send("GET", path + query, headers=headers, with_token=False).status

    assert status() == status("?token=") == status("?token=%C3%A6") == status(f"?token={token[:-1]}") == 403
    assert status(Cookie=f"{name}=") == status(Cookie=f"{name}={token}x") == 403
    assert status(Cookie=f"{name}={token}") == status(f"?token={token}") == (404 if path == "/nothing" else 200)


def test_the_host_and_the_origin_are_checked(app):
    port = app.parts.port

    def status(**headers):
        return app.send("POST", "/api/scat/rules", '{"rules": {}}', headers).status

    assert status(Origin=f"http://127.0.0.1:{port}") == status(Host=f"localhost:{port}") == 200
    for host in (f"rebound.example:{port}", f"127.0.0.1.rebound.example:{port}", ""):
        assert status(Host=host, Origin=f"http://{host}") == 403
    for origin in ("null", "http://other.example", f"http://127.0.0.1:{port + 1}"):
        assert status(Origin=origin) == 403
    for site in ("cross-site", "same-site"):
        assert [app.send("GET", path, headers={"Sec-Fetch-Site": site}).status for path in PATHS[:2]] == [200, 403]


def test_the_pages_may_load_nothing_from_elsewhere_and_cannot_be_embedded(app):
    headers = app.send("GET", "/").headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


def test_the_address_for_the_browsers_command_line_works_once(app):
    browser = Client(app.gate.address_for_one_use("127.0.0.1"))
    assert [browser.send("GET", "/").status for _ in range(2)] == [200, 403]


@pytest.mark.parametrize("name", ["..%2Fapp", "%2E%2E%2Fapp", "..%5Capp", "%00", "x" * 400])
def test_a_games_name_cannot_reach_another_file(app, data, name):
    assert app.send("GET", f"/api/games/{name}/record").status == 404
    assert app.send("DELETE", f"/api/games/{name}").status in (404, 405)
    assert app.send("GET", "/../store.py").status == app.send("GET", "/report/viewer/../page.py").status == 404
    assert (data / "app.json").exists()


@pytest.mark.parametrize(
    "opponent", ["bot.py:decide", "exec:touch ran", "expert:weights=bot.py", "coach:effort=100", ["expert"], None]
)
def test_only_the_opponents_on_offer_can_be_picked(app, opponent):
    Path("bot.py").write_text("open('ran', 'w')")
    refusal = app.call("POST", "trettien/deal", {"opponents": [opponent], "rules": {}}, status=400)
    assert "that the app offers" in refusal["error"]
    assert not Path("ran").exists()


def test_an_upload_starts_no_bot_and_reads_no_file(app, rough_advice, monkeypatch):
    Path("bot.py").write_text("open('ran', 'w')")
    monkeypatch.setattr("cardsim.bots.reader.PolicyReader.read", lambda *_: pytest.fail("A policy was read."))
    seats = ["human", "bot.py:decide", "Bo=exec:touch ran", "Kim=expert:weights=bot.py", "coach:people=bot.py"]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 5, "seats": seats}
    cards = "7C 8D 9H  7D 8H 9S  7H 8S 9C  7S 8C 9D  10C JD QH  AH AD KS"
    app.call("POST", "games", record | {"rounds": [{"cards": cards, "moves": ["pass"]}]})
    review = app.call("POST", "games/1/review")
    assert review["policies"] == [None] * 5
    assert len(review["lesson"]["walkthrough"]["marks"]) == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000, b'{"opponents": 3, "rules": 3}'])
@pytest.mark.parametrize("path", ["scat/deal", "scat/rules", "chess/deal", "answers", "games", "games/1/seat"])
def test_a_bad_request_gets_a_message(app, path, body):
    reply = app.send("POST", f"/api/{path}", body)
    assert reply.status in (400, 404)
    assert json.loads(reply.text)["error"]


# The command


@contextmanager
def serving(*flags):
    process = started("serve", "--port", 0, "--no-browser", "--data", "data", *flags)
    try:
        yield process, Client(process.stdout.readline().strip())
    finally:
        process.kill()
        process.communicate()


def test_it_listens_on_loopback_and_loses_nothing_when_it_is_killed():
    with serving() as (process, first):
        listening = [each.laddr for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
        assert listening == [("127.0.0.1", first.parts.port)]
        taken = cli("serve", "--port", first.parts.port, "--no-browser", "--data", "data")
        assert (taken.returncode, taken.stdout) == (2, "")
        assert "is in use" in taken.stderr
        name = first.deal("trettien")
        first.own_turn(name)
        before = first.table(name)

    with serving() as (process, second):
        assert second.table(name) == before
        assert second.send("GET", f"/?{first.parts.query}", with_token=False).status == 403
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    assert cli("replay", f"data/games/{name}.json").returncode == 0


def test_a_phone_is_offered_the_home_networks_address_first(monkeypatch, capsys):
    addresses = {"lo": "127.0.0.1", "bridge": "172.17.0.1", "wifi": "192.168.1.7", "unplugged": "192.168.0.2"}
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert server._lan_addresses() == ["192.168.1.7", "172.17.0.1"]

    server._invite_phones(["http://192.168.1.7:3131/?token=x"])
    assert len(capsys.readouterr().out.splitlines()) > 15  # the code

    del cards["bridge"], cards["wifi"]
    with pytest.raises(cardsim.InputError, match="no network"):
        server._lan_addresses()
