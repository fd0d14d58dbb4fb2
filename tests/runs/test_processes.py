"""An interpreted bot plays on every core, in worker processes, and the result stays the same."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from programs import assert_all_end, noted_processes, write_program
from support import SHORT_TRETTIEN_FLAGS, timeless, wait_until

import cardsim
from cardsim.runs import process_pool, workers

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
TABLE = {"field": "threshold", "players": 2, "rules": "lives=1", "games": 600}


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

    class ReadyPool(process_pool.ProcessPool):
        def __init__(self, count, module):
            super().__init__(count, module)
            self.started.exception()

    monkeypatch.setattr(workers, "_SECONDS_PER_PROCESS", 1e-9)
    monkeypatch.setattr(process_pool, "ProcessPool", ReadyPool)


def test_a_program_gives_the_same_result_on_two_cores_and_ends_by_itself(with_worker_at_once):
    at_exit = "import atexit; atexit.register(Path(f'ended-{os.getpid()}').touch)"
    policy = write_program(start=f"assert 'PYTHONSAFEPATH' not in os.environ; {at_exit}")
    table = TABLE | {"games": 200}
    alone = cardsim.simulate("trettien", policy, threads=1, **table)
    assert len(set(noted_processes())) == 1

    Path("processes.txt").unlink()
    assert timeless(cardsim.simulate("trettien", policy, threads=2, **table)) == timeless(alone)
    assert len(set(noted_processes())) == 2
    assert all(Path(f"ended-{process}").exists() for process in noted_processes())
    assert_all_end(other_processes())


def test_a_study_of_many_stages_gives_the_same_result_on_two_cores(with_worker_at_once, capfd):
    # No copy of this bot could play: it has a lock, and a global that its code does not name.
    at_load = (
        "import functools, threading\nLOCK = threading.Lock()\n@functools.cache\ndef unnamed(): print('A bot prints.')"
    )
    policy = write_bot(f"with LOCK: os.getpid() == {os.getpid()} or globals()['un' + 'named']()", at_load)
    study = {"vary": "lowest=22,24,26", "players": 2, "rules": "lives=1", "games": 200}
    switch_seconds = sys.getswitchinterval()
    on_two_cores = cardsim.tune("trettien", policy, threads=2, **study)
    assert len(other_processes()) == 1
    assert_all_end(other_processes())
    assert sys.getswitchinterval() == switch_seconds
    printed = capfd.readouterr()
    assert "A bot prints." in printed.err
    assert not printed.out
    assert timeless(on_two_cores) == timeless(cardsim.tune("trettien", policy, threads=1, **study))


def test_a_short_run_starts_no_process(monkeypatch):
    monkeypatch.setattr(process_pool, "ProcessPool", lambda *_: pytest.fail("A process was started."))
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


def test_a_bot_plays_on_at_home_if_the_script_has_set_a_librarys_value(with_worker_at_once, caplog, monkeypatch):
    monkeypatch.setattr("math.tau", 7)
    assert cardsim.simulate("trettien", write_bot("assert math.tau == 7", "import math"), threads=2, **TABLE).finished
    assert "another value of math.tau" in caplog.text
    assert not other_processes()


def test_an_object_that_cannot_be_sent_plays_on_at_home(with_worker_at_once, caplog):
    lock = threading.Lock()

    def holds_a_lock(view):
        with lock:
            return view.best_swap

    assert cardsim.simulate("trettien", holds_a_lock, threads=2, processes=True, **TABLE).finished
    assert "the bots stay on one core" in caplog.text


def test_a_daemon_process_plays_on_at_home(with_worker_at_once, caplog, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert cardsim.simulate("trettien", write_bot(), threads=2, **TABLE).finished
    assert "the bots stay on one core" in caplog.text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        # Only a copy of the bot can know the number of our process.
        ("1 / (LOADED_IN - {here})", "(?s)ZeroDivisionError on line 10 of bot.py.*cardsim replay"),
        ("os._exit(7) if os.fork() else __import__('time').sleep(100)", "exit status 7"),
    ],
)
def test_a_worker_gets_a_copy_of_a_bot_that_differs_at_each_load_and_its_fault_stops_the_run(
    fault, message, with_worker_at_once
):
    in_worker = f"if os.getpid() != {os.getpid()} and view.round == 2"
    policy = write_bot(f"{in_worker}: {fault.format(here=os.getpid())}", at_load="LOADED_IN = os.getpid()")
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.simulate("trettien", policy, threads=2, **TABLE)
    assert_all_end(other_processes())


@contextmanager
def playing_on_two_cores(*arguments):
    """Starts a Python, and yields it once a worker plays. Afterwards, all that it has started must end."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], process_group=0, **pipes) as run:
        try:
            wait_until(lambda: Path("processes.txt").exists() and len(other_processes()) == 2)
            children = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
            yield run
        finally:
            run.kill()
    assert_all_end(children)


def test_a_script_needs_no_main_guard_and_nothing_outlives_it_when_it_is_killed():
    script = f"""\
import cardsim
print("started", flush=True)
cardsim.simulate("trettien", "{write_bot()}", threads=2, **{TABLE | {"games": "100M"}})
"""
    Path("scripts").mkdir()
    Path("scripts/script.py").write_text(script)
    Path("random.py").write_text("print('started')")  # no process may take it for Python's own
    with playing_on_two_cores("scripts/script.py") as run:
        run.kill()
        output, errors = run.communicate(timeout=20)
    assert (output + errors).count("started") == 1
    assert "Warning" not in errors


def test_ctrl_c_stops_the_workers_quietly_and_keeps_the_games():
    study = ("simulate", "trettien", "--policy", write_bot(), "--games", "100M", "--threads", "2", "--out", "out")
    with playing_on_two_cores("-m", "cardsim", *study, *SHORT_TRETTIEN_FLAGS) as run:
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does
        _, errors = run.communicate(timeout=20)
    assert run.returncode == 130
    assert errors.splitlines()[-1].startswith("Stopped.")
    assert "Traceback" not in errors
    assert not cardsim.load("out").finished


def test_processes_is_no_number():
    with pytest.raises(cardsim.InputError, match="Their number is threads"):
        cardsim.simulate("trettien", processes=4)
