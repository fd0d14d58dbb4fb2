"""Runs one study at a time, in a process that gives way to all others. That process keeps the study's file."""

import json
import math
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from cardsim.api.table_studies import GAMES, Findings, study_table
from cardsim.app import menu
from cardsim.app.store import NotFoundError, Store, find_file, write_json
from cardsim.core.game import Game, find_game
from cardsim.core.people import name_key
from cardsim.core.records import MAX_FILE_BYTES
from cardsim.errors import InputError
from cardsim.runs.process_pool import ProcessPool
from cardsim.text.files import read_text_file

STUDY_FORMAT = "cardsim-study/1"
_SECONDS_BETWEEN_SAVES = 0.4
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)  # Windows has classes, and the others have numbers


class Seated(NamedTuple):
    """A person as an opponent."""

    name: str
    field: str  # NAME=POLICY
    knows_little: bool


class _Run:
    """A study's process, and the thread that waits for it."""

    def __init__(self, path: Path, study: dict[str, Any], games: Sequence[int]) -> None:
        self.name = path.stem
        self._is_stopped = False
        self._pool = ProcessPool(1, __name__)
        self._thread = threading.Thread(target=self._wait, args=[path, study, games], daemon=True)
        self._thread.start()

    def _wait(self, path: Path, study: dict[str, Any], games: Sequence[int]) -> None:
        try:
            self._pool.call(_work, path, study, games)
        except Exception as error:
            if not self._is_stopped:
                write_json(path, _read(path) | {"error": str(error) or repr(error)})
        finally:
            self._pool.close()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._is_stopped = True
        self._pool.close()
        self._thread.join()


class Studies:
    games = GAMES

    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest: _Run | None = None
        self._lock = threading.RLock()

    def start(self, game: Game, people: Sequence[Seated], given_rules: object, given_change: object) -> str:
        """With no change of rules, it finds when to knock. It returns the study's name."""
        players = len(people) + 1
        if players not in game.players:
            raise InputError(f"Pick from 1 to {game.players[-1] - 1} people.")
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
            "strangers": [place for place, each in enumerate(people) if each.knows_little],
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
            write_json(path, study)
            self._latest = _Run(path, study, self.games)
        return name

    def _running_name(self) -> str | None:
        run = self._latest
        return run.name if run and run.is_running else None

    def stop(self, name: str | None = None) -> None:
        """Stops that study if it is running, or else any. What it has found stays."""
        with self._lock:
            if self._latest and name in (None, self._latest.name):
                self._latest.stop()

    # The files

    def _path(self, name: str) -> Path:
        return find_file(
            self._store.studies_folder, name, NotFoundError("That study is not here. It may have been deleted.")
        )

    def show(self, name: str) -> dict[str, Any]:
        is_running = self._running_name() == name  # asked first, or a study that just ends would pass for stopped
        return _read(self._path(name)) | {"name": name, "is_running": is_running}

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
            if new:
                self.stop(name)
                path = self._path(name)
                write_json(path, _read(path) | {"people": people})
            else:
                self.delete(name)


def _read(path: Path) -> dict[str, Any]:
    text = read_text_file(path, MAX_FILE_BYTES)
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        study = json.loads(text)
        if study["format"] == STUDY_FORMAT and all(isinstance(name, str) for name in study["people"]):
            return study
    raise InputError("That study is damaged, or needs a newer cardsim.")


def _work(path: Path, study: dict[str, Any], games: Sequence[int]) -> None:
    """This runs in the study's own process."""
    psutil.Process().nice(_LOWEST_PRIORITY)
    last_save = -math.inf

    def note(findings: Findings, part_done: float) -> None:
        nonlocal last_save
        study.update(findings=findings, part_done=max(part_done, study["part_done"]))
        if time.monotonic() > last_save + _SECONDS_BETWEEN_SAVES:
            write_json(path, study)
            last_save = time.monotonic()

    study_table(find_game(study["game"]), study["rules"], study["fields"], study["change"], note, games)
    write_json(path, study)
