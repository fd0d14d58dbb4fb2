"""The contract of a study, and how studies are found.

Every module or package directly in `cardsim/studies` is a study, but for `shared`.
It holds a `Study` named STUDY, and gives it its name.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from cardsim.errors import unknown_name
from cardsim.text.parsing import fold

if TYPE_CHECKING:
    from cardsim.core.findings import Findings
    from cardsim.runs.job_result import JobResult
    from cardsim.runs.jobs.base import Job
    from cardsim.runs.jobs.games import GamesJob
    from cardsim.runs.setup import Setup
    from cardsim.runs.store import StoredRun

_STUDY_PACKAGE = "cardsim.studies"

# Every report has these files.
MAIN_PAGE = "index.html"
SUMMARY_PAGE = "README.md"
EXPERIMENT_FILE = "experiment.toml"


class JobRunner(Protocol):
    """What a study plays its jobs with."""

    def check_size(self, games: int) -> None:
        """Refuses a study of this many games if that is seldom meant. Call it early if later jobs are to follow."""

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        """Plays the jobs, or takes them from an earlier run in the same folder."""


class TableSizes(Enum):
    """How many numbers of players a study takes, and which it takes if none is given."""

    ONE = auto()  # 4 by default
    ONE_PER_POLICY = auto()  # one, and by default as many as the policies, where those fill the table
    SEVERAL = auto()  # 4 by default
    ALL = auto()  # several, and by default all that the game allows


@dataclass(frozen=True, kw_only=True)
class Study:
    """`play` runs the jobs. `findings` reads them from the stored run alone, which may be unfinished."""

    play: Callable[[Setup, JobRunner], None]
    findings: Callable[[StoredRun], Findings]
    keys: tuple[str, ...]  # the fields of `Experiment` that it takes, beyond those that every study takes
    default_games: int
    # What all its reports have, beyond the table "results". A user's file of such a name is noticed before the games.
    tables: tuple[str, ...] = ()
    charts: tuple[str, ...] = ()
    defaults: Mapping[str, object] = field(default_factory=dict)  # for its own keys
    table_sizes: TableSizes = TableSizes.ONE
    has_positional_policies: bool = False  # on the command line
    always_has_field: bool = False  # even if none is named
    varies_house_rules: bool = False
    study_for_house_rule: str | None = None  # runs in this one's place, if what is varied is a house rule
    exported_job: Callable[[Setup], GamesJob] | None = None  # for --export

    @property
    def report_files(self) -> list[str]:
        """The files that all its reports have."""
        tables = [f"{name}.csv" for name in ("results", *self.tables)]
        charts = [f"{name}.{suffix}" for name in self.charts for suffix in ("png", "svg")]
        return [MAIN_PAGE, SUMMARY_PAGE, EXPERIMENT_FILE, *tables, *charts]


def study_names() -> list[str]:
    modules = pkgutil.iter_modules(import_module(_STUDY_PACKAGE).__path__)
    return [module.name for module in modules if module.name != "shared"]


def find_study(name: object) -> Study:
    names = study_names()
    if fold(name) not in names:
        raise unknown_name("study", name, names)
    study: Study = import_module(f"{_STUDY_PACKAGE}.{fold(name)}").STUDY
    return study
