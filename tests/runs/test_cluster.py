"""Studies on a real Dask cluster of separate processes on this computer."""

import json
import logging
import multiprocessing
import os
import signal
import socket
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import distributed
import pytest
from game_files import write_game
from programs import write_program
from support import timeless, wait_until

import cardsim

LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

HELPER = """\
def knock():
    return 28
"""
BOT = """\
from helper import knock
from cardsim.games.trettien.starter import decide as usual

def decide(view):
    return usual(view, knock())
"""
# It runs as plain Python, imports its helpers in two ways, and wants to stay on one thread.
PLAIN_BOT = """\
import threading
import tools.extra
from cardsim.games.trettien.starter import decide as usual

def decide(view):
    import helper
    assert threading.current_thread().name.startswith(("cardsim-python", "MainThread"))
    return usual(view, helper.knock() + tools.extra.points())
"""
# These two go wrong only on a worker.
FAILS_IN_A_LIBRARY = """\
import json, os

def decide(view):
    return view.best_swap if os.getpid() == {here} else json.loads("[")
"""
KILLS_ITS_FIRST_WORKER = """\
import os
from pathlib import Path

def decide(view):
    if os.getpid() != {here} and not Path("death").exists():
        Path("death").touch()
        os._exit(1)
    return view.best_swap
"""
# Each makes a worker unlike this machine.
NO_CARDSIM = "sys.modules['cardsim'] = sys.modules['cardsim.runs'] = None"
ANOTHER_RELEASE = "sys.modules['cardsim.runs.cluster'].__version__ = '0.0.1'"
# As a real one may, it crashes on a function that is sent as bytecode.
ANOTHER_PYTHON = """\
import cloudpickle, platform
platform.python_version_tuple = lambda: ("3", "99", "0")
cloudpickle.cloudpickle._make_function = lambda *parts: os._exit(1)
"""
DIES_AT_ONCE = "sys.modules['cardsim.runs.cluster'].build = lambda: os._exit(1)"

DASK_PROGRAM = """\
import os, sys, dask
os.chdir({folder!r})
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
# Dask then gives a chunk up at its first death, and not at its fourth.
dask.config.set({{"distributed.scheduler.allowed-failures": 0}})
# Or it would try for 30 seconds to reach a killed worker.
dask.config.set({{"distributed.comm.timeouts.connect": "3s"}})
{change}
sys.modules["distributed.cli.{program}"].main({arguments!r})
"""
# The processes are forks of one that has imported these, since that takes most of their time.
PRELOADED = ["distributed.cli.dask_scheduler", "distributed.cli.dask_worker", "cardsim.runs.cluster"]


class LocalCluster:
    """A scheduler, and the workers that a test adds to it. They run in a folder where they see no file of a test."""

    def __init__(self, folder):
        self.folder = folder
        self._processes = []
        scheduler_file = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", ["--port", "0", "--scheduler-file", str(scheduler_file)])
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
        self.address = json.loads(scheduler_file.read_text())["address"]

    def add_workers(self, count=1, threads=1, change=""):
        """Starts workers that first run the code in `change`. Returns the last one's process once all have joined."""
        with distributed.Client(self.address, set_as_default=False) as client:
            earlier_workers = set(client.nthreads())
            for _ in range(count):
                process = self._start("dask_worker", [self.address, "--nthreads", str(threads), "--no-nanny"], change)
            wait_until(lambda: len(set(client.nthreads()) - earlier_workers) == count)
        return process

    def close(self):
        for process in self._processes:
            process.kill()
            process.join()

    def _start(self, program, arguments, change=""):
        parts = {"folder": str(self.folder), "program": program, "arguments": [*LOOPBACK_ONLY, *arguments]}
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(PRELOADED)
        process = forks.Process(target=exec, args=(DASK_PROGRAM.format(change=change, **parts), {}))
        process.start()
        self._processes.append(process)
        return process


def exit_status(process):
    process.join()
    return process.exitcode


@pytest.fixture
def cluster(tmp_path_factory):
    """Gives a cluster without workers."""
    with closing(LocalCluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster


def test_results_equal_the_local_ones_with_bots_and_with_a_worker_killed(cluster):
    # These checks share one cluster, since a worker is slow to load its first job.
    cluster.add_workers(threads=3)
    log_level = logging.getLogger("distributed").level
    check_a_bot_is_sent_with_its_helper(cluster)
    check_a_bots_fault_comes_back(cluster)
    check_a_games_file_is_sent(cluster)
    check_a_killed_worker_changes_no_result(cluster, cluster.add_workers())
    assert logging.getLogger("distributed").level == log_level != logging.CRITICAL


def check_a_bot_is_sent_with_its_helper(cluster):
    Path("helper.py").write_text(HELPER)
    Path("tools").mkdir()
    Path("tools/extra.py").write_text("def points():\n    return -1\n")
    for source in (BOT, PLAIN_BOT):
        Path("bot.py").write_text(source)
        table = {"policy": "bot.py:decide", "field": "threshold", "players": 2, "games": 20}
        remote = cardsim.simulate("trettien", scheduler=cluster.address, **table)
        local = cardsim.simulate("trettien", **table)
        assert timeless(remote) == timeless(local)


def check_a_bots_fault_comes_back(cluster):
    with pytest.raises(cardsim.BotError, match="returned None"):
        cardsim.simulate("trettien", lambda view: None, scheduler=cluster.address)
    Path("bot.py").write_text(FAILS_IN_A_LIBRARY.format(here=os.getpid()))
    with pytest.raises(cardsim.BotError, match=r"JSONDecodeError on line 4 of bot\.py") as caught:
        cardsim.simulate("trettien", "bot.py:decide", games=8, scheduler=cluster.address)
    assert cardsim.replay(caught.value.record)["to_move"] == 1


def check_a_games_file_is_sent(cluster):
    game = write_game(("def score(", "import os; os.path.exists('game.py') and os.remove('game.py')\n\ndef score("))
    remote = cardsim.simulate(game, "thrifty", field="random", games=2000, scheduler=cluster.address)
    local = cardsim.simulate(write_game(), "thrifty", field="random", games=2000)
    assert timeless(remote) == timeless(local)


def check_a_killed_worker_changes_no_result(cluster, worker):
    def kill_part_way(games_done, games_planned):
        if games_done > 0 and worker.is_alive():
            assert games_done < games_planned
            worker.kill()

    study = {"vary": "knock=24,28", "players": "2,4", "games": 100_000}
    remote = cardsim.sweep("trettien", scheduler=cluster.address, progress=kill_part_way, **study)
    assert exit_status(worker) == -signal.SIGKILL
    local = cardsim.sweep("trettien", **study)
    assert timeless(remote) == timeless(local)


def test_a_run_outlives_a_worker_that_dies_at_the_start_and_waits_for_the_next(cluster, caplog, monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._SECONDS_BETWEEN_COUNTS", 0.1)
    first_worker = cluster.add_workers(change=DIES_AT_ONCE)
    advice = f"dask worker {cluster.address}"
    later_workers = []

    def follow_the_advice(games_done, games_planned):
        if advice in caplog.text and not later_workers:
            later_workers.append(cluster.add_workers())

    remote = cardsim.simulate("trettien", games=100, scheduler=cluster.address, progress=follow_the_advice)
    assert exit_status(first_worker) == 1
    assert caplog.text.count(advice) == 1
    assert timeless(remote) == timeless(cardsim.simulate("trettien", games=100))


def test_an_adaptive_cluster_may_take_hours_to_start_a_worker(monkeypatch):
    # To cardsim, each second is an hour.
    fast_time = SimpleNamespace(monotonic=lambda: 3600 * time.monotonic(), sleep=time.sleep)
    monkeypatch.setattr("cardsim.runs.cluster.time", fast_time)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=False, protocol="tcp"
    ) as adaptive:
        adaptive.adapt(maximum=1, interval="100ms")
        remote = cardsim.simulate("trettien", games=100, scheduler=adaptive.scheduler_address)
    assert timeless(remote) == timeless(cardsim.simulate("trettien", games=100))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (NO_CARDSIM, "worker has no usable cardsim"),
        (ANOTHER_RELEASE, r"worker has cardsim 0\.0\.1"),
        (ANOTHER_PYTHON, r"on Python 3\.99, and this machine has .* on Python 3\."),
    ],
    ids=["no cardsim", "another release", "another Python"],
)
def test_a_worker_that_is_unlike_this_machine_is_refused(change, message, cluster):
    cluster.add_workers(change=change)
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_a_program_is_refused_on_a_cluster(cluster):
    with pytest.raises(cardsim.InputError, match="cannot be sent to a cluster"):
        cardsim.simulate("trettien", write_program(), scheduler=cluster.address)


def test_an_unreachable_scheduler_is_named_and_nothing_is_written(monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._CONNECT_SECONDS", 0.2)
    # The socket holds a port, and never listens on it.
    with socket.socket() as silent_socket:
        silent_socket.bind(("127.0.0.1", 0))
        host, port = silent_socket.getsockname()
        with pytest.raises(cardsim.InputError, match="Cannot reach a Dask scheduler"):
            cardsim.simulate("trettien", scheduler=f"tcp://{host}:{port}", out="out")
    assert not Path("out").exists()


def test_workers_that_keep_dying_end_the_run_in_words(cluster, monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._EXTRA_TRIES", 1)
    cluster.add_workers(3, change=DIES_AT_ONCE)
    with pytest.raises(cardsim.InputError, match="Worker after worker has died"):
        cardsim.simulate("trettien", games=1, scheduler=cluster.address)


def test_a_chunk_that_dask_gives_up_is_sent_again(cluster):
    Path("bot.py").write_text(KILLS_ITS_FIRST_WORKER.format(here=os.getpid()))
    cluster.add_workers(2)
    remote = cardsim.simulate("trettien", "bot.py:decide", games=1, scheduler=cluster.address)
    assert (cluster.folder / "death").exists()
    assert timeless(remote) == timeless(cardsim.simulate("trettien", "bot.py:decide", games=1))


def test_a_lost_scheduler_ends_the_run_in_words_and_keeps_its_games(cluster, caplog, monkeypatch):
    def kill_part_way(games_done, games_planned):
        if games_done > 0:
            cluster.scheduler.kill()

    monkeypatch.setattr("cardsim.runs.cluster._SECONDS_BETWEEN_COUNTS", 0.2)
    cluster.add_workers()
    with pytest.raises(cardsim.InputError, match=r"^The connection to the scheduler"):
        cardsim.simulate("trettien", games="1e10", scheduler=cluster.address, out="out", progress=kill_part_way)
    assert not [record for record in caplog.records if record.name != "cardsim"]
    assert not cardsim.load("out").finished


def test_a_worker_with_another_version_of_an_installed_bot_is_refused(cluster, monkeypatch, tmp_path):
    here, there = (tmp_path / machine / "site-packages" for machine in ("here", "there"))
    for folder in (here, there):
        folder.mkdir(parents=True)
        (folder / "cluster_bot.py").write_text("def decide(view):\n    return view.best_swap\n")
    monkeypatch.syspath_prepend(here)
    bot = import_module("cluster_bot").decide
    cluster.add_workers(change=f"sys.path.insert(0, {str(there)!r})")
    remote = cardsim.simulate("trettien", bot, games=10, scheduler=cluster.address)
    assert timeless(remote) == timeless(cardsim.simulate("trettien", bot, games=10))

    (there / "cluster_bot.py").write_text("def decide(view):\n    return 0\n")
    with pytest.raises(cardsim.InputError, match="another version of cluster_bot"):
        cardsim.simulate("trettien", bot, games=20, scheduler=cluster.address)
