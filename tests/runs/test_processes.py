"""An interpreted bot plays on every core, in worker processes, and the result stays the same."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from programs import assert_all_end, noted_processes, write_program
from support import started, timeless, wait_until

import cardsim
from cardsim.runs import python_workers
from cardsim.runs.worker_process import WorkerProcess

BOT = """\
import os
from pathlib import Path
from helper import SPREAD
from cardsim.games.trettien import starter

def decide(view, lowest=23):
    if view.turn == 1 and view.round == 1:
        with open({log!r}, "a") as file:
            print(os.getpid(), file=file)
    {extra}
    return starter.decide(view, lowest + SPREAD * view.random())

{at_load}
"""
TABLE = {"field": "threshold", "players": 2, "rules": "lives=1", "games": 1500}


def write_bot(extra="pass", at_load=""):
    Path("helper.py").write_text("SPREAD = 4\n")
    # After a fault, a chunk may play on for a moment, when the test has left its folder.
    log = str(Path("processes.txt").absolute())
    Path("bot.py").write_text(BOT.format(extra=extra, at_load=at_load, log=log))
    return "bot.py:decide"


def other_processes():
    return set(noted_processes()) - {os.getpid()}


@pytest.fixture
def with_worker_at_once(monkeypatch):
    """Has even a short run start a worker process, and wait for it."""

    class ReadyProcess(WorkerProcess):
        def __init__(self):
            super().__init__()
            assert super().wait_until_ready()

        def wait_until_ready(self):
            return True

    monkeypatch.setattr(python_workers, "_SECONDS_PER_PROCESS", 1e-9)
    monkeypatch.setattr("cardsim.runs.worker_process.WorkerProcess", ReadyProcess)


@pytest.mark.parametrize("write", [write_bot, write_program])
def test_two_cores_give_the_result_of_one(write, with_worker_at_once):
    policy = write()
    switch_seconds = sys.getswitchinterval()
    alone = cardsim.simulate("trettien", policy, threads=1, **TABLE)
    assert len(set(noted_processes())) == 1

    Path("processes.txt").unlink()
    assert timeless(cardsim.simulate("trettien", policy, threads=2, **TABLE)) == timeless(alone)
    assert len(set(noted_processes())) == 2
    assert_all_end(other_processes())
    assert sys.getswitchinterval() == switch_seconds


def test_a_study_of_many_stages_gives_the_same_result_on_two_cores(with_worker_at_once):
    policy = write_bot()
    study = {"vary": "lowest=22,24,26", "players": 2, "rules": "lives=1", "games": 400}
    on_two_cores = cardsim.tune("trettien", policy, threads=2, **study)
    assert len(other_processes()) == 1
    assert timeless(on_two_cores) == timeless(cardsim.tune("trettien", policy, threads=1, **study))


def test_a_short_run_starts_no_process(monkeypatch):
    monkeypatch.setattr("cardsim.runs.worker_process.WorkerProcess", lambda: pytest.fail("A process was started."))
    assert cardsim.simulate("trettien", write_bot(), games=8, threads=2).finished


def test_an_object_stays_in_the_callers_process_unless_they_say_otherwise(with_worker_at_once):
    def notes_its_process(view):
        Path(f"process-{os.getpid()}").touch()
        return view.best_swap

    at_home = cardsim.simulate("trettien", notes_its_process, threads=2, **TABLE)
    assert len(list(Path().glob("process-*"))) == 1
    sent = cardsim.simulate("trettien", notes_its_process, threads=2, processes=True, **TABLE)
    assert len(list(Path().glob("process-*"))) == 2
    assert timeless(sent) == timeless(at_home)


def test_a_worker_has_all_that_a_bots_file_defines(with_worker_at_once):
    at_load = "import functools, threading\nLOCK = threading.Lock()\n@functools.cache\ndef unnamed(): pass"
    policy = write_bot("with LOCK: globals()['un' + 'named']()", at_load)
    cardsim.simulate("trettien", policy, threads=2, **TABLE)
    assert other_processes()


def test_a_worker_gets_a_copy_of_a_bot_whose_file_gives_other_data_each_time(with_worker_at_once):
    policy = write_bot(f"assert LOADED_IN == {os.getpid()}", at_load="LOADED_IN = os.getpid()")
    cardsim.simulate("trettien", policy, threads=2, **TABLE)
    assert other_processes()


@pytest.mark.parametrize(
    ("extra", "at_load", "reason"),
    [
        ("LOG.write('.')", "LOG = open('log.txt', 'w')", "keeps a file open"),
        ("OWN", "import threading\nOWN = (os.getpid(), threading.Lock())", "other code or data"),
    ],
)
def test_a_bot_that_a_worker_would_change_plays_on_at_home(extra, at_load, reason, with_worker_at_once, caplog):
    assert cardsim.simulate("trettien", write_bot(extra, at_load), threads=2, **TABLE).finished
    assert "the bots stay on one core" in caplog.text
    assert reason in caplog.text
    assert not other_processes()


def test_an_object_that_cannot_be_sent_plays_on_at_home(with_worker_at_once, caplog):
    lock = threading.Lock()

    def holds_a_lock(view):
        with lock:
            return view.best_swap

    assert cardsim.simulate("trettien", holds_a_lock, threads=2, processes=True, **TABLE).finished
    assert "the bots stay on one core" in caplog.text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("1 / 0", "(?s)ZeroDivisionError on line 10 of bot.py.*cardsim replay"),
        ("os._exit(7)", "exit status 7"),
        ("os._exit(7) if os.fork() else __import__('time').sleep(100)", "exit status 7"),
    ],
)
def test_a_fault_in_a_worker_stops_the_run(fault, message, with_worker_at_once):
    policy = write_bot(f"if os.getpid() != {os.getpid()} and view.round == 2: {fault}")
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.simulate("trettien", policy, threads=2, **TABLE)
    assert_all_end(other_processes())


def test_a_script_needs_no_main_guard():
    script = f"""\
import cardsim
from pathlib import Path

def stop_once_two_play(done, planned):
    if len(set(Path("processes.txt").read_text().split())) == 2:
        raise SystemExit

print("started")
cardsim.simulate("trettien", "{write_bot()}", games="100M", threads=2, progress=stop_once_two_play)
"""
    Path("script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert (done.stdout + done.stderr).count("started") == 1
    assert_all_end(other_processes())


def test_no_worker_outlives_a_run_that_is_killed():
    with started("simulate", "trettien", "--policy", write_bot(), "--games", "100M", "--threads", 2) as run:
        wait_until(lambda: Path("processes.txt").exists() and len(other_processes()) == 2)
        children = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        run.kill()
    assert_all_end(children)


def test_processes_is_no_number():
    with pytest.raises(cardsim.InputError, match="Their number is threads"):
        cardsim.simulate("trettien", processes=4)
