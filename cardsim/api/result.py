"""Running any study, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.bots.reader import PolicyReader
from cardsim.core.findings import Findings
from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.export import check_export, export_games
from cardsim.runs.folder import Folder
from cardsim.runs.runner import Progress, Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics, load_statistics
from cardsim.runs.workers import Threads, Workers, read_threads

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """What a study found."""

    def __init__(self, statistics: Statistics, games_per_second: int = 0) -> None:
        self._statistics, self._games_per_second = statistics, games_per_second

    @cached_property
    def _findings(self) -> Findings:
        statistics = self._statistics
        if not statistics.jobs or not statistics.jobs[0].tally.blocks:
            findings = Findings("No games yet", "", [], {"results": []})
        else:
            findings = import_module(f"cardsim.studies.{statistics.experiment.study}").findings(statistics)
        if statistics.finished:
            return findings
        warning = f"This run is unfinished, at {statistics.games:,} games; the same command resumes it."
        return replace(findings, headline=f"{warning} So far: {findings.headline}" if findings.headline else warning)

    @property
    def headline(self) -> str:
        """The finding, in a sentence."""
        return self._findings.headline

    @property
    def finished(self) -> bool:
        return self._statistics.finished

    @property
    def table(self) -> "pd.DataFrame":
        """The main table, as in `results.csv`."""
        return self.tables["results"]

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """Every tidy table, by name."""
        from cardsim.report.tables import frame

        return {name: frame(rows) for name, rows in self._findings.tables.items()}

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        statistics, experiment = self._statistics, self._statistics.experiment
        common = {
            "study": experiment.study,
            "game": experiment.game,
            "seed": experiment.seed,
            "rules": dict(experiment.rules),
        }
        totals = {"total_games": statistics.games, "games_per_second": self._games_per_second}
        return common | {"finished": self.finished, "headline": self.headline} | self._findings.json | totals

    def _write_report(self, folder: Folder) -> None:
        from cardsim.report.page import report_files

        folder.replace_report(report_files(self._statistics, self._findings))

    def __repr__(self) -> str:
        return f"<cardsim.Result: {self.headline}>"


@dataclass(frozen=True)
class Running:
    """How a study is run. None of it changes the result."""

    out: Path | None = None
    threads: object = None
    scheduler: str | None = None
    overwrite: bool = False
    allow_large: bool = False
    export: Path | None = None
    progress: Progress | None = None

    def connect(self) -> Workers:
        if self.scheduler is None:
            return Threads(read_threads(self.threads))
        from cardsim.runs.cluster import Cluster

        return Cluster(self.scheduler)


def perform(experiment: Experiment, reader: PolicyReader, running: Running) -> Result:
    study, setup = import_module(f"cardsim.studies.{experiment.study}"), Setup(experiment, reader)
    read_threads(running.threads)
    if running.export:
        if experiment.study != "simulate":
            raise InputError("Only simulate exports its games. It can play any one table of another study.")
        check_export(running.export, running.out, running.overwrite)
    folder = None if running.out is None else Folder(running.out, running.overwrite)
    runner = Runner(Statistics(experiment), running.connect, folder, running.progress, running.allow_large)
    try:
        try:
            study.play(setup, runner)
            runner.finish()
        finally:
            runner.close()
        result = Result(runner.statistics, runner.games_per_second)
        if running.export:
            export_games(study.table_job(setup), running.export, running.progress)
        if folder:
            result._write_report(folder)
        return result
    finally:
        if folder:
            folder.release()


def redraw(path: Path) -> Result:
    """Draws a folder's report again from its statistics."""
    result = Result(load_statistics(path))
    folder = Folder(path.parent if path.is_file() else path)
    if result.finished:
        folder.hold()  # an unfinished run may be going on, and its report can be looked at meanwhile
    try:
        result._write_report(folder)
    finally:
        folder.release()
    return result
