"""Runs any study, from a call's arguments to its result and report."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.api.arguments import File, Options
from cardsim.api.result import Result, findings_of
from cardsim.bots.reader import PolicyReader
from cardsim.compiled.threads import Progress
from cardsim.core.findings import Findings
from cardsim.core.game import find_game
from cardsim.errors import InputError, quoted
from cardsim.runs.decisions import export_decisions
from cardsim.runs.experiment import Experiment
from cardsim.runs.experiment_reader import read_experiment, read_file_with_typed_ranges, typed_ranges
from cardsim.runs.export import check_exports, export_games
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun, load_run, stored_file
from cardsim.runs.study import find_study
from cardsim.runs.workers import Threads, Workers, read_threads
from cardsim.text.files import read_path
from cardsim.text.limits import check_limits
from cardsim.text.log import note
from cardsim.text.parsing import read_keys

if TYPE_CHECKING:
    from cardsim.runs.folder import Folder
    from cardsim.runs.report_folder import ReportFolder


@dataclass(frozen=True)
class _RunSettings:
    """`RunOptions` with their defaults, and the files to export to."""

    out: File | None = None
    threads: object = None
    processes: bool = False
    scheduler: str | None = None
    overwrite: bool = False
    decimal_comma: bool = False
    allow_large: bool = False
    progress: Progress | None = None
    export: File | None = None
    export_decisions: File | None = None

    def connect(self) -> Workers:
        if self.scheduler is None:
            return Threads(read_threads(self.threads), sends_objects=self.processes)
        try:
            from cardsim.runs.cluster import Cluster
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. Install it with `pip install ".[cluster]"` in the cardsim checkout.'
            ) from None
        return Cluster(self.scheduler)


# Each setting that names a file to export to, with what writes that file.
_EXPORTERS = {"export": export_games, "export_decisions": export_decisions}
_RUN_SETTINGS = [field.name for field in fields(_RunSettings)]


def new_setup(study: str, game: str, keys: Mapping[str, object]) -> Setup:
    """Reads a call's experiment keys. Among them, a bot may be a Python object."""
    check_limits(keys, "The study")
    reader = PolicyReader(find_game(game))
    policies, field = reader.name_objects(keys.get("policies"), keys.get("field"))
    experiment = read_experiment({"study": study, "game": game, **keys, "policies": policies, "field": field})
    return Setup(experiment, reader, typed_ranges({"vary": keys.get("vary")}))


def run_study(study: str, game: str, options: Mapping[str, Any], **own_keys: object) -> Result:
    """Runs a study with the options that all studies take, and its own keys."""
    checked: dict[str, Any] = read_keys(options, [*Options.__annotations__, *_EXPORTERS], f"call of {study}")
    settings = _RunSettings(**{key: value for key, value in checked.items() if key in _RUN_SETTINGS})
    common_keys = {key: value for key, value in checked.items() if key not in _RUN_SETTINGS}
    return _run(new_setup(study, game, {**common_keys, **own_keys}), settings)


def run_file(file: Path, options: Mapping[str, Any]) -> Result:
    """Runs the study in an experiment file. Bots are looked for beside the file first."""
    checked: dict[str, Any] = read_keys(options, _RUN_SETTINGS, "call of run")
    experiment, ranges = read_file_with_typed_ranges(file)
    reader = PolicyReader(find_game(experiment.game), file.parent)
    return _run(Setup(experiment, reader, ranges), _RunSettings(**checked))


def _run(setup: Setup, settings: _RunSettings) -> Result:
    study = find_study(setup.experiment.study)
    # A bot may change the working folder.
    out = None if settings.out is None else read_path(settings.out, "out").absolute()
    files = {name: getattr(settings, name) for name in _EXPORTERS}
    exports = {name: read_path(file, name).absolute() for name, file in files.items() if file is not None}
    cores = read_threads(settings.threads)  # a bad number is refused before any work, and on a cluster too
    if not isinstance(settings.processes, bool):
        raise InputError(f"processes is True or False, not {quoted(settings.processes)}. Their number is threads.")
    check_exports(list(exports.values()), study, out, settings.overwrite)
    if out or exports:
        _check_can_be_written(setup.experiment)
    elif settings.decimal_comma:
        raise InputError("--decimal-comma is for CSV files, and this run writes none. Add --out DIR.")

    with ExitStack() as cleanup:
        cleanup.callback(setup.reader.close)
        folder = None
        if out:
            # Imported here, since file locks are slow to import and most runs have no folder.
            from cardsim.runs.folder import Folder

            folder = Folder(out, settings.overwrite)
            cleanup.callback(folder.release)
        runner = _play_unless_held(setup, settings, folder)
        run = runner.stored_run
        result = Result(run, runner.games_per_second)
        for name, path in exports.items():
            assert study.exported_job is not None
            job = study.exported_job(setup)
            _EXPORTERS[name](job, path, settings.overwrite, settings.decimal_comma, settings.progress)
        if folder:
            _write_report(run, findings_of(result), folder.report, settings.decimal_comma, cores)
        return result


def _play_unless_held(setup: Setup, settings: _RunSettings, folder: Folder | None) -> Runner:
    """Plays the study. If the folder has finished a larger run of it, that run is the result."""
    asked = setup.experiment
    held = folder.finished_run(asked) if folder else None
    if held is None:
        return _play(setup, settings, folder)
    if not asked.is_surely_within(held.experiment):
        runner = _play(setup, settings, folder)
        # Only the games can tell how many a precision needs.
        has_precision = asked.precision or held.experiment.precision
        if not has_precision or runner.stored_run.games >= held.games:
            return runner
    larger = asked.with_size_of(held.experiment)
    runner = _play(replace(setup, experiment=larger), replace(settings, allow_large=True), folder)
    if larger != asked:
        note("This shows the larger run that the folder holds. To replace it with a smaller one, add --overwrite.")
    return runner


def _play(setup: Setup, settings: _RunSettings, folder: Folder | None) -> Runner:
    run = StoredRun(setup.experiment)
    with closing(Runner(run, settings.connect, folder, settings.progress, settings.allow_large)) as runner:
        find_study(setup.experiment.study).play(setup, runner)
        runner.finish()
    return runner


def redraw(path: Path, overwrite: bool = False, decimal_comma: bool = False) -> Result:
    """Draws a folder's report again from its stored run."""
    from cardsim.runs.report_folder import ReportFolder

    folder = ReportFolder(stored_file(path).parent, overwrite)
    # The run may be going on. If it ends meanwhile, its own report must come after this one.
    with folder.held():
        run = load_run(path)
        _check_can_be_written(run.experiment)
        result = Result(run)
        _write_report(run, findings_of(result), folder, decimal_comma, read_threads(None))
    return result


def _check_can_be_written(experiment: Experiment) -> None:
    """Refuses an experiment with a name that is not UTF-8, since no report or CSV file could hold that name."""
    try:
        experiment.as_command().encode()
    except UnicodeEncodeError:
        raise InputError(
            f"A name in `{experiment.as_command()}` is not UTF-8 text, so it cannot be written to a file. "
            "Rename that file or player."
        ) from None


def _write_report(run: StoredRun, findings: Findings, folder: ReportFolder, decimal_comma: bool, cores: int) -> None:
    # Imported here, so that only a run with a report waits for pandas and matplotlib.
    from cardsim.report.page import report_files

    folder.replace(report_files(run, findings, decimal_comma, cores), run.experiment)
