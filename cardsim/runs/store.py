"""A run's sums, and the file that stores them. docs/formats.md describes the format.

All that reads that file is here. Whatever a stored run lacks takes its default.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.core.fields import join_fields
from cardsim.core.game import Game, find_game
from cardsim.errors import InputError, quoted
from cardsim.runs.experiment import Experiment
from cardsim.runs.experiment_reader import read_experiment
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import Cell, Pace, Plan, Seating
from cardsim.runs.tally import HISTOGRAMS, LENGTH_BINS, Tally, exact
from cardsim.text.files import is_file, read_text_file
from cardsim.version import ENGINE_VERSION

FORMAT = "cardsim-results/1"
FILE_NAME = "statistics.json"
MAX_FILE_BYTES = 500_000_000
MAX_LISTS = 20_000_000  # parsed, a list takes many times its size in the file
SEVERAL_ENGINES = 0  # in place of the version of the engine that played a run

_HOW_TO_MEND = "Restore it from a copy, or run the study again with --overwrite."


class FinishedRun(NamedTuple):
    experiment: Experiment
    games: int


@dataclass
class StoredRun:
    """All that is kept of a run. Findings are drawn from this alone."""

    experiment: Experiment
    jobs: list[JobResult] = field(default_factory=list)
    spare: list[JobResult] = field(default_factory=list)  # from earlier runs, and not used by this one
    finished: bool = False
    last_finished: FinishedRun | None = None  # an earlier run, whose jobs are kept until this one is finished
    engine: int = ENGINE_VERSION
    unrepeatable_bots: list[str] = field(default_factory=list)

    @property
    def game(self) -> Game:
        return self.experiment.game

    @property
    def field_text(self) -> str:
        """The fields as they were typed, or else the game's usual one, for a table or for JSON."""
        return join_fields(self.experiment.field) or self.game.usual_policy

    @property
    def games(self) -> int:
        """Played so far, in all jobs."""
        return sum(job.games * len(job.plan.cells) for job in self.jobs)

    @property
    def finished_run(self) -> FinishedRun | None:
        """The latest run that has all its games here."""
        return FinishedRun(self.experiment, self.games) if self.finished else self.last_finished

    @property
    def is_of_this_engine(self) -> bool:
        return self.engine == ENGINE_VERSION

    @property
    def is_repeatable(self) -> bool:
        """Whether its command would give the same figures in an empty folder."""
        return self.is_of_this_engine and not self.unrepeatable_bots

    def add_unrepeatable_bots(self, bots: Sequence[str]) -> None:
        self.unrepeatable_bots += [bot for bot in bots if bot not in self.unrepeatable_bots]

    def stage(self, name: str) -> list[JobResult]:
        """Returns the jobs of a stage that have played any games."""
        return [job for job in self.jobs if job.plan.stage == name and job.tally.blocks > 0]

    def to_text(self) -> str:
        body = {
            "format": FORMAT,
            "engine": self.engine,
            "finished": self.finished,
            "experiment": self.experiment.as_keys(),
            "jobs": [_job_to_stored(job) for job in self.jobs],
            "spare": [_job_to_stored(job) for job in self.spare],
        }
        if self.last_finished:
            experiment, games = self.last_finished
            body["last_finished"] = {"experiment": experiment.as_keys(), "games": games}
        if self.game.file:
            body["game_file"] = self.game.file
        if self.unrepeatable_bots:
            body["unrepeatable_bots"] = self.unrepeatable_bots
        # The checksum is spliced in, so that a large body is turned into text only once.
        text = _compact_json(body)
        return f'{text.removesuffix("}")},"checksum":"{_checksum(text)}"}}\n'


def _job_to_stored(job: JobResult) -> dict[str, object]:
    tally = job.tally
    sums = {}
    for name, rows in tally.sums.items():
        sums[name] = [np.trim_zeros(row, "b").tolist() for row in rows] if name in HISTOGRAMS else rows.tolist()
    history = [(mark, then["wins"].tolist(), then["cross"].tolist()) for mark, then in tally.history.items()]
    return {"plan": asdict(job.plan), "tally": {"blocks": tally.blocks, "sums": sums, "history": history}}


def _compact_json(body: Mapping[str, object]) -> str:
    return json.dumps(body, separators=(",", ":"))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


# Reading


def stored_file(folder: Path) -> Path:
    """Returns the file of the run in a folder. The path of that file will do as well."""
    path = folder if folder.name == FILE_NAME else folder / FILE_NAME
    if not is_file(path):
        raise InputError(f"{folder} holds no {FILE_NAME}. Give the folder that a study wrote with --out.")
    return path


def load_run(folder: Path) -> StoredRun:
    path = stored_file(folder)
    text = read_text_file(path, MAX_FILE_BYTES)
    if text.count("[") + text.count("{") > MAX_LISTS:
        raise InputError(f"{path} is past the limit of {MAX_LISTS:,} lists. {_HOW_TO_MEND}")
    try:
        body = json.loads(text)
        if body["format"] != FORMAT:
            raise InputError(
                f"{path} has the format {quoted(body['format'])}, and this cardsim reads {FORMAT}. Upgrade cardsim."
            )
        if body.pop("checksum") != _checksum(_compact_json(body)):
            raise InputError(f"{path} is damaged: its checksum does not match. {_HOW_TO_MEND}")
        return _run_from_stored(body)
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"{path} does not fit in this machine's memory. Open it on a larger one.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path} is not whole {FORMAT} JSON. If it is another program's, choose another folder. "
            f"If it is cardsim's, it is damaged. {_HOW_TO_MEND}"
        ) from None


def _run_from_stored(body: Mapping[str, Any]) -> StoredRun:
    find = partial(find_game, opened=_game_from_file(body))
    experiment = read_experiment(body["experiment"], find=find)
    game = experiment.game
    last = body.get("last_finished")
    return StoredRun(
        experiment,
        jobs=[_job_from_stored(job, game) for job in body["jobs"]],
        spare=[_job_from_stored(job, game) for job in body["spare"]],
        finished=body["finished"],
        last_finished=FinishedRun(read_experiment(last["experiment"], find=find), last["games"]) if last else None,
        engine=body["engine"],
        unrepeatable_bots=body.get("unrepeatable_bots", []),
    )


def _game_from_file(body: Mapping[str, Any]) -> Game | None:
    if "game_file" not in body:
        return None
    from cardsim.game_file.description import described_game

    return described_game(body["experiment"]["game"], body["game_file"])


def _job_from_stored(stored: Mapping[str, Any], game: Game) -> JobResult:
    plan = stored["plan"]
    default_rules = game.read_rules()
    parts = {
        "cells": [Cell(**{**cell, "rules": default_rules | cell["rules"]}) for cell in plan["cells"]],
        "seating": Seating(**plan["seating"]),
        "pace": Pace(*plan["pace"]) if plan.get("pace") else None,
    }
    return JobResult(game, Plan(**plan | parts), _tally_from_stored(stored["tally"]))


def _tally_from_stored(stored: Mapping[str, Any]) -> Tally:
    sums = {name: _padded(rows) if name in HISTOGRAMS else exact(rows) for name, rows in stored["sums"].items()}
    history = {mark: {"wins": exact(wins), "cross": exact(cross)} for mark, wins, cross in stored["history"]}
    return Tally(stored["blocks"], sums, history)


def _padded(histograms: list[list[int]]) -> NDArray[Any]:
    return np.array([row + [0] * (LENGTH_BINS - len(row)) for row in histograms], np.int64)
