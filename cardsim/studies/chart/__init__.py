"""Computes a strategy to print, by tuning a policy one cell of its grid at a time."""

from cardsim.core.findings import Findings
from cardsim.core.printed import card_of
from cardsim.errors import InputError
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study
from cardsim.studies.chart import card, page, page_findings


def play(setup: Setup, runner: JobRunner) -> None:
    if setup.experiment.swaps is not None:
        _check_has_ways_of_swapping(setup)
    if setup.experiment.page:
        page.play(setup, runner)
    else:
        card.play(setup, runner)


def _check_has_ways_of_swapping(setup: Setup) -> None:
    if "swaps" not in setup.reader.builtin(card_of(setup.game).POLICY).settings:
        raise InputError(f"{setup.game.title} has no ways of swapping to choose from. Leave --swaps off.")


def findings(run: StoredRun) -> Findings:
    return page_findings.findings(run) if run.experiment.page else card.findings(run)


STUDY = Study(
    play=play,
    findings=findings,
    keys=("field", "keep_order", "swaps", "page"),
    default_games=50_000,
    tables=("fresh",),
    charts=("card",),
    always_has_field=True,
)
