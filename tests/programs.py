"""Writes bots that are programs of their own. They are in Python, which every machine that runs the tests has."""

import shlex
import sys
from pathlib import Path

import psutil
from support import wait_until

_TEMPLATE = """\
import json, os, subprocess, sys, time
from pathlib import Path

def decide(question, view):
    if view["best_value"] >= 31:
        return view["best_swap"]
    if view["can_knock"] and view["value"] >= 25:
        return "knock"
    return view["best_swap"] if view["best_value"] > view["value"] else "pass"

def answer(message):
    print(json.dumps(message), flush=True)

def note_process(number):
    with open("processes.txt", "a") as file:
        print(number, file=file)

note_process(os.getpid())
{start}
for line in sys.stdin:
    question = json.loads(line)
    if "protocol" in question:
        greeting = question
        answer({{"ready": True, "endings": {wants_endings}}})
        continue
    if "legal" not in question:
        {on_ending}
        answer({{}})
        continue
    view = question["view"]
    move = decide(question, view)
    {before_answering}
    answer({{"move": move}})
"""


def write_program(before_answering="pass", start="", file="bot.py", on_ending=None):
    """Writes a program that plays Trettien as `threshold` does, and returns it as a policy."""
    parts = {"before_answering": before_answering, "start": start, "on_ending": on_ending or "raise SystemExit"}
    Path(file).write_text(_TEMPLATE.format(**parts, wants_endings=on_ending is not None))
    return f"exec:{shlex.quote(sys.executable)} -S {shlex.quote(file)}"


def noted_processes():
    """Returns the numbers of the processes that have written theirs to processes.txt."""
    return [int(number) for number in Path("processes.txt").read_text().split()]


def is_running(process):
    try:
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_all_end(processes):
    """A process that has been killed takes a moment to go."""
    assert processes
    wait_until(lambda: not any(map(is_running, processes)), seconds=10)
