"""Against a real Dask cluster of separate processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client
from support import ROOT, timeless, wait_until

import cardsim
from cardsim.runs import cluster as module


class LocalCluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self._start("dask_scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, program, *words, **variables):
        command = [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1", "--no-dashboard", *words]
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, stderr=subprocess.DEVNULL)
        self.stack.callback(lambda: process.kill() or process.wait())
        return process

    def add_worker(self, **variables):
        before = set(self.client.nthreads())
        worker = self._start(
            "dask_worker",
            self.address,
            "--nthreads",
            "1",
            "--no-nanny",
            "--dashboard-address",
            "127.0.0.1:0",
            **variables,
        )
        wait_until(lambda: set(self.client.nthreads()) - before)
        return worker


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield LocalCluster(tmp_path_factory.mktemp("cluster"), stack)


def test_results_equal_the_local_ones_with_bots_and_with_a_worker_killed(cluster):
    cluster.add_worker()
    doomed = cluster.add_worker()
    Path("helper.py").write_text("def knock():\n    return 28\n")
    Path("bot.py").write_text(
        "from helper import knock\nfrom cardsim.games.trettien.starter import decide as usual\n"
        "def decide(view):\n    return usual(view, knock())\n"
    )
    table = {"policy": "bot.py:decide", "field": "threshold", "games": 200}
    assert timeless(cardsim.simulate("trettien", scheduler=cluster.address, **table)) == timeless(
        cardsim.simulate("trettien", **table)
    )

    with pytest.raises(cardsim.BotError, match="returned None"):
        cardsim.simulate("trettien", lambda view: None, scheduler=cluster.address)

    def kill_part_way(done, total):
        if done and doomed.poll() is None:
            assert done < total
            doomed.kill()

    study = {"vary": "knock=24,28", "players": "2,4", "games": 2_000_000}
    remote = cardsim.sweep("trettien", scheduler=cluster.address, progress=kill_part_way, **study)
    assert doomed.wait() == -9 and timeless(remote) == timeless(cardsim.sweep("trettien", **study))


def test_no_workers_and_a_worker_of_another_version_are_refused(cluster, monkeypatch, tmp_path):
    with monkeypatch.context() as patch, pytest.raises(cardsim.InputError, match="no workers"):
        patch.setattr(module, "_WORKERLESS_SECONDS", 1)
        cardsim.simulate("trettien", scheduler=cluster.address)
    shutil.copytree(ROOT / "cardsim", "other/cardsim")
    with Path("other/cardsim/version.py").open("a") as file:
        file.write('__version__ = "0.0.1"\n')
    cluster.add_worker(PYTHONPATH=str(tmp_path / "other"))
    with pytest.raises(cardsim.InputError, match=r"worker has cardsim 0\.0\.1"):
        cardsim.simulate("trettien", scheduler=cluster.address)


def test_an_unreachable_scheduler_is_named_and_nothing_is_written(monkeypatch):
    monkeypatch.setattr(module, "_CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(cardsim.InputError, match="Cannot reach a Dask scheduler"):
            cardsim.simulate("trettien", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}", out="out")
    assert not Path("out").exists()
