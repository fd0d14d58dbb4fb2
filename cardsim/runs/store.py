"""A study's statistics, and the format that stores them."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cardsim.core.game import Game
from cardsim.core.registry import find_game
from cardsim.errors import InputError, quoted
from cardsim.runs.experiment import Experiment, read_experiment
from cardsim.runs.job_result import Played
from cardsim.runs.plan import Plan
from cardsim.runs.tally import Tally
from cardsim.text.files import read_text_file
from cardsim.version import ENGINE_VERSION

FORMAT = "cardsim-results/1"
FILE = "statistics.json"
MAX_FILE_BYTES = 500_000_000


@dataclass
class Statistics:
    experiment: Experiment
    identity: str = ""  # part of the format, since release 1.0.0 resumes by it
    jobs: list[Played] = field(default_factory=list)
    spare: list[Played] = field(default_factory=list)  # from an earlier run, and not yet reached by this one
    finished: bool = False
    engine: int = ENGINE_VERSION

    @property
    def game(self) -> Game:
        return find_game(self.experiment.game)

    def stage(self, name: str) -> list[Played]:
        """The jobs of a stage that have something to show."""
        return [job for job in self.jobs if job.plan.stage == name and job.tally.blocks]

    @property
    def games(self) -> int:
        return sum(job.games * len(job.plan.cells) for job in self.jobs)

    def to_text(self) -> str:
        def stored(jobs: list[Played]) -> list[dict[str, Any]]:
            return [{"plan": asdict(job.plan), "tally": job.tally.to_stored()} for job in jobs]

        body = {
            "format": FORMAT,
            "engine": self.engine,
            "identity": self.identity,
            "finished": self.finished,
            "experiment": self.experiment.as_keys(),
            "jobs": stored(self.jobs),
            "spare": stored(self.spare),
        }
        text = _compact(body)
        return f'{text[:-1]},"checksum":"{_digest(text)}"}}\n'


def _compact(body: dict[str, Any]) -> str:
    return json.dumps(body, separators=(",", ":"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def load_statistics(folder: Path) -> Statistics:
    path = folder if folder.name == FILE else folder / FILE
    if not path.is_file():
        raise InputError(f"{folder} holds no {FILE}. Give the folder that a study wrote with --out.")
    mend = "Restore it from a copy, or run the study again with --overwrite."
    try:
        body = json.loads(read_text_file(path, MAX_FILE_BYTES))
        if body["format"] != FORMAT:
            raise InputError(
                f"{path} has the format {quoted(body['format'])}, and this cardsim reads {FORMAT}. Upgrade cardsim."
            )
        if body.pop("checksum") != _digest(_compact(body)):
            raise InputError(f"{path} is damaged: its checksum does not match. {mend}")
        experiment = read_experiment(body["experiment"])
        game = find_game(experiment.game)
        jobs, spare = (
            [
                Played(game, Plan.from_stored(job["plan"], game.read_rules()), Tally.from_stored(job["tally"]))
                for job in body[name]
            ]
            for name in ("jobs", "spare")
        )
        return Statistics(experiment, body["identity"], jobs, spare, body["finished"], body["engine"])
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged: it is not whole {FORMAT} JSON. {mend}") from None
