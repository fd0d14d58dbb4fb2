"""Tries values at each table size: what each wins, which could be best, and the pick on fresh deals."""

from cardsim.core.findings import Findings
from cardsim.errors import InputError
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study, TableSizes
from cardsim.studies.sweep import one_way, two_way, two_way_findings


def play(setup: Setup, runner: JobRunner) -> None:
    varied = len(setup.experiment.vary)
    if varied > 2:
        raise InputError(f"sweep varies one or two things at a time, not {varied}. `cardsim tune` searches more.")
    if varied == 2:
        two_way.play(setup, runner)
    else:
        one_way.play(setup, runner)


def findings(run: StoredRun) -> Findings:
    return two_way_findings.findings(run) if len(run.experiment.vary) == 2 else one_way.findings(run)


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "keep_order", "vary"),
    default_games=100_000,
    tables=("best",),
    charts=("win_share",),
    table_sizes=TableSizes.ALL,
    always_has_field=True,
    study_for_house_rule="variants",
)
