"""Studies on a real Dask cluster of separate processes on this computer."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client
from support import ROOT, timeless, wait_until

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


class LocalCluster:
    """A scheduler, and the workers that a test adds to it. Closing `cleanup` stops them all."""

    def __init__(self, folder, cleanup):
        self._folder = folder
        self._cleanup = cleanup
        scheduler_file = folder / "scheduler.json"
        self._start("dask_scheduler", ["--port", "0", "--scheduler-file", scheduler_file], variables={})
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
        self.address = json.loads(scheduler_file.read_text())["address"]
        self._client = cleanup.enter_context(Client(self.address, set_as_default=False))

    def add_worker(self, **variables):
        """Starts a worker with these environment variables, and returns its process once it has joined."""
        earlier_workers = self._worker_addresses()
        process = self._start("dask_worker", [self.address, "--nthreads", "1", "--no-nanny"], variables)
        wait_until(lambda: self._worker_addresses() - earlier_workers)
        return process

    def _worker_addresses(self):
        return set(self._client.nthreads())

    def _start(self, program, arguments, variables):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK_ONLY, *arguments]
        process = subprocess.Popen(command, cwd=self._folder, env=os.environ | variables, stderr=subprocess.DEVNULL)
        self._cleanup.callback(kill_and_wait, process)
        return process


def kill_and_wait(process):
    process.kill()
    process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    """Gives a cluster without workers. It runs in another folder than the test, so it cannot see the test's files."""
    with ExitStack() as cleanup:
        yield LocalCluster(tmp_path_factory.mktemp("cluster"), cleanup)


def test_results_equal_the_local_ones_with_bots_and_with_a_worker_killed(cluster):
    # These three checks share one cluster, since workers are slow to start.
    cluster.add_worker()
    second_worker = cluster.add_worker()
    check_a_bot_is_sent_with_its_helper(cluster)
    check_a_bots_fault_comes_back(cluster)
    check_a_killed_worker_changes_no_result(cluster, second_worker)


def check_a_bot_is_sent_with_its_helper(cluster):
    Path("helper.py").write_text(HELPER)
    Path("bot.py").write_text(BOT)
    table = {"policy": "bot.py:decide", "field": "threshold", "games": 200}
    remote = cardsim.simulate("trettien", scheduler=cluster.address, **table)
    local = cardsim.simulate("trettien", **table)
    assert timeless(remote) == timeless(local)


def check_a_bots_fault_comes_back(cluster):
    with pytest.raises(cardsim.BotError, match="returned None"):
        cardsim.simulate("trettien", lambda view: None, scheduler=cluster.address)


def check_a_killed_worker_changes_no_result(cluster, worker):
    def kill_part_way(games_done, games_planned):
        is_alive = worker.poll() is None
        if games_done > 0 and is_alive:
            assert games_done < games_planned
            worker.kill()

    study = {"vary": "knock=24,28", "players": "2,4", "games": 2_000_000}
    remote = cardsim.sweep("trettien", scheduler=cluster.address, progress=kill_part_way, **study)
    assert worker.wait() == -signal.SIGKILL
    local = cardsim.sweep("trettien", **study)
    assert timeless(remote) == timeless(local)


def test_no_workers_and_a_worker_of_another_version_are_refused(cluster, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("cardsim.runs.cluster._WORKERLESS_SECONDS", 1)
        with pytest.raises(cardsim.InputError, match="no workers"):
            cardsim.simulate("trettien", scheduler=cluster.address)

    shutil.copytree(ROOT / "cardsim", "other/cardsim")
    with Path("other/cardsim/version.py").open("a") as file:
        file.write('__version__ = "0.0.1"\n')
    cluster.add_worker(PYTHONPATH=str(tmp_path / "other"))
    with pytest.raises(cardsim.InputError, match=r"worker has cardsim 0\.0\.1"):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_an_unreachable_scheduler_is_named_and_nothing_is_written(monkeypatch):
    monkeypatch.setattr("cardsim.runs.cluster._CONNECT_SECONDS", 1)
    # The socket holds a port, and never listens on it.
    with socket.socket() as silent_socket:
        silent_socket.bind(("127.0.0.1", 0))
        host, port = silent_socket.getsockname()
        with pytest.raises(cardsim.InputError, match="Cannot reach a Dask scheduler"):
            cardsim.simulate("trettien", scheduler=f"tcp://{host}:{port}", out="out")
    assert not Path("out").exists()
