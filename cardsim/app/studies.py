"""Runs one study at a time, in a process that gives way to all others. That process keeps the study's file."""

import json
import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from cardsim.api.table_studies import GAMES, Findings, study_table
from cardsim.app import menu
from cardsim.app.store import NotFoundError, Store, find_file
from cardsim.core.game import Game, find_game
from cardsim.core.people import name_key
from cardsim.core.records import MAX_FILE_BYTES
from cardsim.errors import InputError
from cardsim.runs.process_pool import ProcessPool
from cardsim.text.files import read_text_file, write_atomically

STUDY_FORMAT = "cardsim-study/1"
_SECONDS_BETWEEN_SAVES = 0.4
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)  # Windows has classes, and the others have numbers


class Seated(NamedTuple):
    """A person as an opponent."""

    name: str
    field: str  # NAME=POLICY
    is_stranger: bool


class Studies:
    games = GAMES

    def __init__(self, store: Store) -> None:
        self._store = store
        self._running: tuple[str, ProcessPool, threading.Thread] | None = None
        self._lock = threading.RLock()

    def start(self, game: Game, people: Sequence[Seated], given_rules: object, given_change: object) -> str:
        """With no change of rules, it finds when to knock. It returns the study's name."""
        if len(people) + 1 not in game.players:
            raise InputError(f"Pick from 1 to {game.players[-1] - 1} people.")
        players = len(people) + 1
        rules = menu.read_rules(game, players, given_rules)
        changed = menu.read_rules(game, players, {**rules, **given_change} if isinstance(given_change, dict) else rules)
        change = {name: value for name, value in changed.items() if value != rules[name]}
        if not change and (given_change or not menu.has_knocking(game)):
            raise InputError("Pick a house rule that differs from yours.")
        study = {
            "format": STUDY_FORMAT,
            "game": game.name,
            "people": [each.name for each in people],
            "fields": [each.field for each in people],
            "strangers": [place for place, each in enumerate(people) if each.is_stranger],
            "rules": game.changed_rules(rules),
            "change": change,
            "part_done": 0,
            "error": None,
            "findings": None,
        }
        with self._lock:
            if self._running_name():
                raise InputError("Another study is running. Stop it first, or wait for it.")
            name = self._store.new_name(game.name)
            path = self._store.studies_folder / f"{name}.json"
            write_atomically(path, json.dumps(study) + "\n", overwrite=False)
            pool = ProcessPool(1, __name__)
            thread = threading.Thread(target=_wait_for, args=[pool, path, study, self.games], daemon=True)
            thread.start()
            self._running = name, pool, thread
        return name

    def _running_name(self) -> str | None:
        running = self._running
        return running[0] if running and running[2].is_alive() else None

    def stop(self, name: str | None = None) -> None:
        """Stops that study if it is running, or else any. What it has found stays."""
        with self._lock:
            if self._running and name in (None, self._running[0]):
                _, pool, thread = self._running
                pool.close()
                thread.join()

    # The files

    def _path(self, name: str) -> Path:
        return find_file(
            self._store.studies_folder, name, NotFoundError("That study is not here. It may have been deleted.")
        )

    def _read(self, name: str) -> dict[str, Any]:
        text = read_text_file(self._path(name), MAX_FILE_BYTES)
        with suppress(ValueError, RecursionError):
            study = json.loads(text)
            if isinstance(study, dict) and study.get("format") == STUDY_FORMAT:
                return study
        raise InputError("That study is damaged, or needs a newer cardsim.")

    def show(self, name: str) -> dict[str, Any]:
        is_running = self._running_name() == name  # asked first, or a study that just ends would pass for stopped
        return self._read(name) | {"name": name, "is_running": is_running}

    def listing(self) -> list[dict[str, Any]]:
        """Returns those that can be read, from the oldest on, without their findings."""
        found = []
        for path in sorted(self._store.studies_folder.glob("[!.]*.json")):
            with suppress(InputError):
                found.append(self.show(path.stem) | {"findings": None})
        return found

    def delete(self, name: str) -> None:
        self.stop(name)
        self._path(name).unlink()

    def replace_person(self, old: str, new: str) -> None:
        """With an empty name, it deletes their studies. A study's commands keep the name that it ran with."""
        for listed in self.listing():
            people = [new if name_key(each) == name_key(old) else each for each in listed["people"]]
            if people == listed["people"]:
                continue
            name = listed["name"]
            self.stop(name)
            if new:
                write_atomically(self._path(name), json.dumps(self._read(name) | {"people": people}), overwrite=True)
            else:
                self.delete(name)


def _wait_for(pool: ProcessPool, path: Path, study: dict[str, Any], games: Sequence[int]) -> None:
    # These tell that the pool was closed. The file then shows how far the study came.
    with suppress(ChildProcessError, BrokenExecutor, CancelledError, RuntimeError):
        pool.call(_run, path, study, games)
    pool.close()


def _run(path: Path, study: dict[str, Any], games: Sequence[int]) -> None:
    psutil.Process().nice(_LOWEST_PRIORITY)
    last_save = -math.inf

    def save() -> None:
        write_atomically(path, json.dumps(study, default=vars) + "\n", overwrite=True)

    def note(findings: Findings, part_done: float) -> None:
        nonlocal last_save
        study.update(findings=findings, part_done=max(part_done, study["part_done"]))
        if time.monotonic() > last_save + _SECONDS_BETWEEN_SAVES:
            save()
            last_save = time.monotonic()

    game = find_game(study["game"])
    try:
        study_table(game, study["rules"], study["fields"], study["change"], note, games)
    except InputError as error:
        study["error"] = str(error)
    save()
