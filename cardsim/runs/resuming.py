"""Goes on from an earlier run: gives each job the games that the folder holds of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.bots.checking import miscompiled_bots
from cardsim.errors import InputError
from cardsim.runs.jobs.base import Job
from cardsim.runs.store import StoredRun
from cardsim.runs.tally import Tally
from cardsim.runs.workers import Workers
from cardsim.text.log import note
from cardsim.text.wording import listed

if TYPE_CHECKING:
    from cardsim.runs.folder import Folder


class Resumption:
    """The earlier run's jobs become the current run's spare ones, and are taken from there as it reaches them."""

    def __init__(self, current: StoredRun, earlier: StoredRun, folder: Folder) -> None:
        self._current = current
        self._folder = folder
        self._earlier_command = earlier.experiment.as_command()
        self.has_unchecked_games = not earlier.bots_checked
        current.spare = [job for job in (*earlier.jobs, *earlier.spare) if job.tally.blocks > 0]
        current.add_unrepeatable_bots(earlier.unrepeatable_bots)
        note(f"Going on from the {earlier.games:,} games in {folder.path}.")

    def take_tallies(self, jobs: Sequence[Job], workers: Workers) -> list[Tally]:
        """Returns what was played of each job. It raises InputError if those games must not be used or lost."""
        if self.has_unchecked_games:
            self._check_bots([job for job in jobs if job.bots], workers)
        return [self._take_tally(job) for job in jobs]

    def _check_bots(self, jobs: Sequence[Job], workers: Workers) -> None:
        """A release without checks played a bot's compiled code, even where that differs from its Python."""
        for job in jobs:
            workers.prepare(job)
        miscompiled = miscompiled_bots(policies for job in jobs for policies in job.cell_policies)
        if not miscompiled:
            return
        if not self._folder.overwrite:
            raise InputError(
                f"The games in {self._folder.path} were played by compiled code that differs from the Python of "
                f"{listed(miscompiled)}. Choose another folder, or add --overwrite to play them again."
            )
        self._current.spare = []
        self.has_unchecked_games = False

    def _take_tally(self, job: Job) -> Tally:
        spare = self._current.spare
        place = next((place for place, earlier in enumerate(spare) if job.can_resume(earlier.plan)), None)
        if place is None:
            return Tally()
        if spare[place].tally.blocks <= job.plan.blocks:
            return spare.pop(place).tally
        if self._folder.overwrite:
            return Tally()
        raise InputError(
            f"The folder holds a longer run of this study: `{self._earlier_command}`. "
            "Ask for at least as many games, choose another folder, or add --overwrite."
        )
