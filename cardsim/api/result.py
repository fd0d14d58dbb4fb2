"""What a study returns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.core.fields import several_fields_as_json
from cardsim.core.findings import Findings
from cardsim.runs.store import StoredRun
from cardsim.studies import module_of
from cardsim.studies.shared.phrasing import expert_caveats
from cardsim.text.wording import join_sentences, unrepeatable_warning

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_OF_ANOTHER_ENGINE = "This run has games from another release of cardsim, so a seed alone will not repeat it."


class Result:
    """What a study found."""

    def __init__(self, run: StoredRun, games_per_second: int = 0) -> None:
        self._run = run
        self._games_per_second = games_per_second

    @property
    def headline(self) -> str:
        """The finding, in a few sentences."""
        return self._findings.headline

    @property
    def finished(self) -> bool:
        return self._run.finished

    @property
    def table(self) -> "pd.DataFrame":
        """The main table, as in `results.csv`."""
        return self.tables["results"]

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """Every tidy table, by name."""
        from cardsim.report.tables import as_frame

        return {name: as_frame(rows) for name, rows in self._findings.tables.items()}

    def figures(self) -> dict[str, "Figure"]:
        """Draws every chart of the report anew, and returns them by name. The first is the main one."""
        from cardsim.report import page

        return page.figures(self._run, self._findings)

    def as_json(self) -> dict[str, Any]:
        """Returns what `--json` prints."""
        experiment = self._run.experiment
        return {
            "study": experiment.study,
            "game": experiment.game.name,
            "seed": experiment.seed,
            "rules": dict(experiment.rules),
            "finished": self.finished,
            "repeatable": self._run.is_repeatable,
            "headline": self.headline,
            "assumptions": [caveat.text for caveat in self._findings.caveats],
            **_with_fields(self._findings.json, experiment.field),
            "total_games": self._run.games,
            "games_per_second": self._games_per_second,
        }

    def __repr__(self) -> str:
        return f"<cardsim.Result: {self.headline}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from cardsim.report import page

        return page.as_html(self._run, self._findings)

    @cached_property
    def _findings(self) -> Findings:
        run = self._run
        warning = f"This run is unfinished, at {run.games:,} games. The same command resumes it."
        if not run.jobs or run.jobs[0].tally.blocks == 0:
            return Findings(title="No games yet", headline=warning)
        findings = module_of(run.experiment.study).findings(run)
        headline = join_sentences(
            "" if run.finished else f"{warning} So far:",
            findings.headline,
            unrepeatable_warning(run.unrepeatable_bots) if run.unrepeatable_bots else "",
            "" if run.is_of_this_engine else _OF_ANOTHER_ENGINE,
        )
        return replace(findings, headline=headline, caveats=[*expert_caveats(run), *findings.caveats])


def _with_fields(summary: Mapping[str, Any], fields: Sequence[str]) -> Mapping[str, object]:
    """Returns a study's JSON with its several fields listed: at the top, and beside the `field` of each row."""
    both_forms = several_fields_as_json(fields)
    if "rows" in summary:
        summary = {**summary, "rows": [row | both_forms if "field" in row else row for row in summary["rows"]]}
    return {**summary, **both_forms}


def findings_of(result: Result) -> Findings:
    """Returns the sections and charts behind a result, which are no part of the public API."""
    return result._findings


def run_of(result: Result) -> StoredRun:
    """Returns the stored run behind a result, which is no part of the public API either."""
    return result._run
