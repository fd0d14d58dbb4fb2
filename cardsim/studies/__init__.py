"""The studies. Each that `cardsim.runs.study` declares has a module or a package of its name here."""

from importlib import import_module
from typing import Protocol, cast

from cardsim.core.findings import Findings
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun


class StudyModule(Protocol):
    def play(self, setup: Setup, runner: Runner) -> None:
        """Builds the study's jobs, and has the runner play them."""

    def findings(self, run: StoredRun) -> Findings:
        """Reads those jobs from the stored run alone, which may be unfinished."""


def module_of(study: str) -> StudyModule:
    return cast(StudyModule, import_module(f"{__name__}.{study}"))
