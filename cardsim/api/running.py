"""Runs any study, from a call's arguments to its result and report."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from cardsim.api.result import Result, findings_of, run_of
from cardsim.bots.reader import PolicyReader
from cardsim.core.game import open_game
from cardsim.errors import InputError, quoted
from cardsim.runs.experiment import Experiment
from cardsim.runs.experiment_reader import read_experiment, read_experiment_file
from cardsim.runs.export import check_exports, export_decisions, export_games
from cardsim.runs.folder import Folder, ReportFolder
from cardsim.runs.options import ExportingOptions, RunOptions
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun, load_run, stored_file
from cardsim.runs.study import find_study
from cardsim.runs.workers import Threads, Workers, read_threads
from cardsim.studies import module_of
from cardsim.studies.simulate import table_job
from cardsim.text.files import read_path
from cardsim.text.parsing import check_limits, read_keys
from cardsim.text.wording import note

# Each option that names a file to export to, with what writes that file.
_EXPORTERS = {"export": export_games, "export_decisions": export_decisions}


def new_setup(study: str, game: str, keys: Mapping[str, object]) -> Setup:
    """Reads a call's experiment keys. Among them, a bot may be a Python object."""
    check_limits(keys, "The study")
    found = open_game(game)
    reader = PolicyReader(found)
    policies, field = reader.name_objects(keys.get("policies"), keys.get("field"))
    given = {"study": study, "game": found.name, **keys, "policies": policies, "field": field}
    return Setup(read_experiment(given, find=lambda name: found), reader)


def run_study(name: str, game: str, options: Mapping[str, object], policies: object = None) -> Result:
    """Runs a study with the options of its record."""
    known = [*find_study(name).options.__annotations__, *_EXPORTERS]
    given = read_keys(options, dict.fromkeys(known), f"call of {name}")
    keys = {key: value for key, value in given.items() if key not in ExportingOptions.__annotations__}
    return _run(new_setup(name, game, {**keys, "policies": policies}), cast(ExportingOptions, given))


def run_file(file: Path, options: Mapping[str, object]) -> Result:
    """Runs the study in an experiment file. Bots and a game's file are looked for beside the file first."""
    given = read_keys(options, ExportingOptions.__annotations__, "call of run")
    experiment = read_experiment_file(file, partial(open_game, folder=file.parent))
    reader = PolicyReader(experiment.game, file.parent)
    return _run(Setup(experiment, reader), cast(ExportingOptions, given))


def _run(setup: Setup, options: ExportingOptions) -> Result:
    overwrite = options.get("overwrite", False)
    decimal_comma = options.get("decimal_comma", False)
    # A bot may change the working folder.
    paths = {
        key: read_path(file, key).absolute() for key in ("out", *_EXPORTERS) if (file := options.get(key)) is not None
    }
    out = paths.pop("out", None)
    cores = read_threads(options.get("threads"))  # a bad number is refused before any work, and on a cluster too
    if not isinstance(options.get("processes", False), bool):
        raise InputError(f"processes is True or False, not {quoted(options['processes'])}. Their number is threads.")
    check_exports(list(paths.values()), find_study(setup.experiment.study), out, overwrite)
    if out or paths:
        _check_can_be_written(setup.experiment)
    elif decimal_comma:
        raise InputError("--decimal-comma is for CSV files, and this run writes none. Add --out DIR.")

    with ExitStack() as cleanup:
        cleanup.callback(setup.reader.close)
        folder = Folder(out, overwrite) if out else None
        if folder:
            cleanup.callback(folder.release)
        result = _play_unless_held(setup, options, folder)
        run = run_of(result)
        if paths and not run.is_of_this_engine:
            note("An export plays the seed's games anew. They are not those that another release left in the folder.")
        for key, path in paths.items():
            _EXPORTERS[key](table_job(setup), path, overwrite, decimal_comma, options.get("progress"))
        if folder:
            folder.report.replace(_report_files(result, decimal_comma, cores), run.experiment, is_redrawn=False)
        return result


def _play_unless_held(setup: Setup, options: RunOptions, folder: Folder | None) -> Result:
    """Plays the study. If the folder has finished a larger run of it, that run is the result."""
    asked = setup.experiment
    held = folder.finished_run(asked) if folder else None
    if held is None:
        return _play(setup, options, folder)
    if not asked.is_surely_within(held.experiment):
        result = _play(setup, options, folder)
        # Only the games can tell how many a precision needs.
        has_precision = asked.precision or held.experiment.precision
        if not has_precision or run_of(result).games >= held.games:
            return result
    larger = asked.with_size_of(held.experiment)
    result = _play(replace(setup, experiment=larger), {**options, "allow_large": True}, folder)
    if larger != asked:
        note("This shows the larger run that the folder holds. To replace it with a smaller one, add --overwrite.")
    return result


def _play(setup: Setup, options: RunOptions, folder: Folder | None) -> Result:
    run = StoredRun(setup.experiment)
    connect = partial(_connect, options)
    with closing(Runner(run, connect, folder, options.get("progress"), options.get("allow_large", False))) as runner:
        module_of(setup.experiment.study).play(setup, runner)
        runner.finish()
    return Result(run, runner.games_per_second)


def _connect(options: RunOptions) -> Workers:
    scheduler = options.get("scheduler")
    if scheduler is None:
        return Threads(read_threads(options.get("threads")), sends_objects=options.get("processes", False))
    try:
        from cardsim.runs.cluster import Cluster
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. Install it with `pip install ".[cluster]"` in the cardsim checkout.'
        ) from None
    return Cluster(scheduler)


def redraw(path: Path, overwrite: bool = False, decimal_comma: bool = False) -> Result:
    """Draws a folder's report again from its stored run."""
    folder = ReportFolder(stored_file(path).parent, overwrite)
    # The run may be going on. If it ends meanwhile, its own report must come after this one.
    with folder.held():
        run = load_run(path)
        _check_can_be_written(run.experiment)
        result = Result(run)
        folder.replace(_report_files(result, decimal_comma, read_threads(None)), run.experiment, is_redrawn=True)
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


def _report_files(result: Result, decimal_comma: bool, cores: int) -> Mapping[str, bytes]:
    # Imported here, so that only a run with a report waits for pandas and matplotlib.
    from cardsim.report.page import report_files

    return report_files(run_of(result), findings_of(result), decimal_comma, cores)
