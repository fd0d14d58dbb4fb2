"""Studies on a real Dask cluster of separate processes on this computer."""

import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import distributed
import pytest
from programs import write_program
from support import ROOT, started, timeless, wait_until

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
KILLS_ITS_WORKER = """\
import os
from importlib import import_module
from pathlib import Path

def decide(view):
    deaths = Path("deaths").read_text() if Path("deaths").exists() else ""
    if os.getpid() != {here} and len(deaths) < {times}:
        Path("deaths").write_text(deaths + "x")
        os._exit(1)
    return view.best_swap
"""
# As a real one may, it crashes on a function that is sent as bytecode.
ANOTHER_PYTHON = """\
import os, platform
import cloudpickle

platform.python_version_tuple = lambda: ("3", "99", "0")
cloudpickle.cloudpickle._make_function = lambda *parts: os._exit(1)
"""


class LocalCluster:
    """A scheduler, and the workers that a test adds to it. Closing `cleanup` stops them all."""

    def __init__(self, folder, cleanup):
        self.folder = folder
        self._cleanup = cleanup
        self._workers = []
        scheduler_file = folder / "scheduler.json"
        # Dask then gives a chunk up at its first death, and not at its fourth.
        impatient = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        self._scheduler = self._start("dask_scheduler", ["--port", "0", "--scheduler-file", scheduler_file], impatient)
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
        self.address = json.loads(scheduler_file.read_text())["address"]
        self._client = cleanup.enter_context(distributed.Client(self.address, set_as_default=False))

    def add_worker(self, threads=1, **variables):
        """Starts a worker with these environment variables, and returns its process once it has joined."""
        earlier_workers = self._worker_addresses()
        process = self._start_worker(threads, variables)
        wait_until(lambda: self._worker_addresses() - earlier_workers)
        return process

    def add_workers(self, count):
        """Starts them all at once, and returns when all have joined."""
        earlier_workers = self._worker_addresses()
        for _ in range(count):
            self._start_worker(threads=1, variables={})
        wait_until(lambda: len(self._worker_addresses() - earlier_workers) == count)

    def remove_workers(self):
        while self._workers:
            kill_and_wait(self._workers.pop())
        wait_until(lambda: not self._worker_addresses())

    def kill_scheduler(self):
        self._client.close()
        self._scheduler.kill()

    def _worker_addresses(self):
        return set(self._client.nthreads())

    def _start_worker(self, threads, variables):
        process = self._start("dask_worker", [self.address, "--nthreads", str(threads), "--no-nanny"], variables)
        self._workers.append(process)
        return process

    def _start(self, program, arguments, variables):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK_ONLY, *arguments]
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, stderr=subprocess.DEVNULL)
        self._cleanup.callback(kill_and_wait, process)
        return process


def path_starting_with(folder):
    """This checkout comes next, in case another one is installed."""
    return f"{folder}{os.pathsep}{ROOT}"


def kill_and_wait(process):
    process.kill()
    process.wait()


@contextmanager
def new_cluster(tmp_path_factory):
    """Starts a cluster without workers. It runs in a folder of its own, so it cannot see a test's files."""
    with ExitStack() as cleanup:
        yield LocalCluster(tmp_path_factory.mktemp("cluster"), cleanup)


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with new_cluster(tmp_path_factory) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """Gives a cluster without workers. The tests share its scheduler, which is slow to start."""
    yield shared_cluster
    shared_cluster.remove_workers()
    (shared_cluster.folder / "deaths").unlink(missing_ok=True)


def test_results_equal_the_local_ones_with_bots_and_with_a_worker_killed(cluster):
    # These checks share one cluster, since workers are slow to start.
    cluster.add_worker(threads=3)
    second_worker = cluster.add_worker()
    log_level = logging.getLogger("distributed").level
    check_a_bot_is_sent_with_its_helper(cluster)
    check_a_bots_fault_comes_back(cluster)
    check_a_killed_worker_changes_no_result(cluster, second_worker)
    assert logging.getLogger("distributed").level == log_level != logging.CRITICAL


def check_a_bot_is_sent_with_its_helper(cluster):
    Path("helper.py").write_text(HELPER)
    Path("tools").mkdir()
    Path("tools/extra.py").write_text("def points():\n    return -1\n")
    for source in (BOT, PLAIN_BOT):
        Path("bot.py").write_text(source)
        table = {"policy": "bot.py:decide", "field": "threshold", "games": 200}
        remote = cardsim.simulate("trettien", scheduler=cluster.address, **table)
        local = cardsim.simulate("trettien", **table)
        assert timeless(remote) == timeless(local)


def check_a_bots_fault_comes_back(cluster):
    with pytest.raises(cardsim.BotError, match="returned None"):
        cardsim.simulate("trettien", lambda view: None, scheduler=cluster.address)
    Path("bot.py").write_text(FAILS_IN_A_LIBRARY.format(here=os.getpid()))
    with pytest.raises(cardsim.BotError, match=r"JSONDecodeError on line 4 of bot\.py") as caught:
        cardsim.simulate("trettien", "bot.py:decide", scheduler=cluster.address)
    assert cardsim.replay(caught.value.record)["to_move"] == 1


def check_a_killed_worker_changes_no_result(cluster, worker):
    def kill_part_way(games_done, games_planned):
        is_alive = worker.poll() is None
        if games_done > 0 and is_alive:
            assert games_done < games_planned
            worker.kill()

    study = {"vary": "knock=24,28", "players": "2,4", "games": 500_000}
    remote = cardsim.sweep("trettien", scheduler=cluster.address, progress=kill_part_way, **study)
    assert worker.wait() == -signal.SIGKILL
    local = cardsim.sweep("trettien", **study)
    assert timeless(remote) == timeless(local)


def test_a_run_outlives_a_worker_that_dies_at_the_start_and_waits_for_the_next(cluster, caplog, tmp_path):
    Path("deadly").mkdir()
    Path("deadly/cardsim.py").write_text("import os\nos._exit(1)\n")
    first_worker = cluster.add_worker(PYTHONPATH=path_starting_with(tmp_path / "deadly"))
    advice = f"dask worker {cluster.address}"
    later_workers = []

    def follow_the_advice(games_done, games_planned):
        if advice in caplog.text and not later_workers:
            later_workers.append(cluster.add_worker())

    remote = cardsim.simulate("trettien", games=100, scheduler=cluster.address, progress=follow_the_advice)
    assert first_worker.wait() == 1
    assert caplog.text.count(advice) == 1
    assert timeless(remote) == timeless(cardsim.simulate("trettien", games=100))


def test_an_adaptive_cluster_may_take_hours_to_start_a_worker(monkeypatch):
    # To cardsim, each second is an hour.
    fast_time = SimpleNamespace(monotonic=lambda: 3600 * time.monotonic(), sleep=time.sleep)
    monkeypatch.setattr("cardsim.runs.cluster.time", fast_time)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as adaptive:
        adaptive.adapt(maximum=1, interval="100ms")
        remote = cardsim.simulate("trettien", games=100, scheduler=adaptive.scheduler_address)
    assert timeless(remote) == timeless(cardsim.simulate("trettien", games=100))


def test_a_worker_without_cardsim_is_refused(cluster, tmp_path):
    Path("sitecustomize.py").write_text("import sys\nsys.modules['cardsim'] = None\n")
    cluster.add_worker(PYTHONPATH=path_starting_with(tmp_path))
    with pytest.raises(cardsim.InputError, match="worker has no usable cardsim"):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_a_worker_of_another_version_is_refused(cluster, tmp_path):
    shutil.copytree(ROOT / "cardsim", "other/cardsim")
    with Path("other/cardsim/version.py").open("a") as file:
        file.write('__version__ = "0.0.1"\n')
    cluster.add_worker(PYTHONPATH=path_starting_with(tmp_path / "other"))
    with pytest.raises(cardsim.InputError, match=r"worker has cardsim 0\.0\.1"):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_a_program_is_refused_on_a_cluster(cluster):
    with pytest.raises(cardsim.InputError, match="cannot be sent to a cluster"):
        cardsim.simulate("trettien", write_program(), scheduler=cluster.address)


def test_an_unreachable_scheduler_is_named_and_nothing_is_written(monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._CONNECT_SECONDS", 1)
    # The socket holds a port, and never listens on it.
    with socket.socket() as silent_socket:
        silent_socket.bind(("127.0.0.1", 0))
        host, port = silent_socket.getsockname()
        with pytest.raises(cardsim.InputError, match="Cannot reach a Dask scheduler"):
            cardsim.simulate("trettien", scheduler=f"tcp://{host}:{port}", out="out")
    assert not Path("out").exists()


def test_a_worker_with_another_python_is_refused(cluster, tmp_path):
    Path("sitecustomize.py").write_text(ANOTHER_PYTHON)
    cluster.add_worker(PYTHONPATH=path_starting_with(tmp_path))
    with pytest.raises(cardsim.InputError, match=r"on Python 3\.99, and this machine has .* on Python 3\."):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_workers_that_keep_dying_end_the_run_in_words(cluster, monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._EXTRA_TRIES", 1)
    Path("bot.py").write_text(KILLS_ITS_WORKER.format(here=os.getpid(), times=99))
    cluster.add_workers(3)
    with pytest.raises(cardsim.InputError, match="Worker after worker has died"):
        cardsim.simulate("trettien", "bot.py:decide", games=1, scheduler=cluster.address)


def test_a_chunk_that_dask_gives_up_is_sent_again(cluster):
    Path("bot.py").write_text(KILLS_ITS_WORKER.format(here=os.getpid(), times=1))
    cluster.add_workers(2)
    remote = cardsim.simulate("trettien", "bot.py:decide", games=1, scheduler=cluster.address)
    assert (cluster.folder / "deaths").read_text() == "x"
    assert timeless(remote) == timeless(cardsim.simulate("trettien", "bot.py:decide", games=1))


def test_a_lost_scheduler_ends_the_run_in_words_and_keeps_its_games(tmp_path_factory):
    with new_cluster(tmp_path_factory) as cluster:
        cluster.add_worker()
        run = started("simulate", "trettien", "--games", "1e10", "--scheduler", cluster.address, "--out", "out")
        wait_until(Path("out/statistics.json").exists)
        cluster.kill_scheduler()
        _, errors = run.communicate(timeout=100)
    assert run.returncode == 2
    assert errors.startswith("Error: The connection to the scheduler")
    assert errors.count("\n") == 1
    assert not cardsim.load("out").finished


def test_a_worker_with_another_version_of_an_installed_bot_is_refused(cluster, monkeypatch, tmp_path):
    here, there = (tmp_path / machine / "site-packages" for machine in ("here", "there"))
    for folder in (here, there):
        folder.mkdir(parents=True)
        (folder / "cluster_bot.py").write_text("def decide(view):\n    return view.best_swap\n")
    monkeypatch.syspath_prepend(here)
    bot = import_module("cluster_bot").decide
    cluster.add_worker(PYTHONPATH=path_starting_with(there))
    remote = cardsim.simulate("trettien", bot, games=10, scheduler=cluster.address)
    assert timeless(remote) == timeless(cardsim.simulate("trettien", bot, games=10))

    (there / "cluster_bot.py").write_text("def decide(view):\n    return 0\n")
    with pytest.raises(cardsim.InputError, match="another version of cluster_bot"):
        cardsim.simulate("trettien", bot, games=20, scheduler=cluster.address)
