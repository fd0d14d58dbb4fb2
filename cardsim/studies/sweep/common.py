"""What the reports of both kinds of sweep share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardsim.core.findings import FAIR_SHARE, Curve, LineChart, Panel, Row, Section, tidy
from cardsim.runs.job_result import JobResult
from cardsim.stats.estimate import Estimate, exactly
from cardsim.studies.shared.candidates import Candidate, Contest
from cardsim.studies.shared.phrasing import ABOVE_FAIR_SHARE, GAMES_WON, describe_opponents
from cardsim.text.options import Settings
from cardsim.text.wording import describe_fair_share, join_sentences

_RESULT_COLUMNS = ("players", "name", "policy", "field", "games", "win_share", "low", "high")
_TAKEN_COLUMNS = (*_RESULT_COLUMNS, "could_be_best", "pick", "fresh_win_share", "over_par")


class Best(NamedTuple):
    """The best value of a parameter at one table size. In a two-way sweep it is for one value of the second."""

    contest: Contest
    fresh: tuple[JobResult, int] | None  # the job and the cell that played the leader again, once they have
    given: Settings  # that value, if there is one
    given_in_words: str = ""

    @property
    def pick(self) -> Candidate:
        return self.contest.candidates[self.contest.leader]

    @property
    def fresh_share(self) -> Estimate | None:
        return JobResult.win_share(*self.fresh) if self.fresh else None

    def describe_wins(self) -> str:
        if self.fresh_share is None:
            return ""
        fair_share = describe_fair_share(self.contest.job.players)
        return f"On new deals, the choice that won most wins {self.fresh_share} of the games. {fair_share}"

    def as_row(self) -> Row:
        job = self.contest.job
        return {
            "players": job.players,
            **as_columns(self.given),
            "could_be_best": self.contest.could_be_best,
            "pick": self.pick["label"],
            "fresh_win_share": self.fresh_share,
            "over_par": self.fresh_share.over(job.par) if self.fresh_share else None,
        }

    def as_json(self) -> Row:
        row = {
            "players": self.contest.job.players,
            "could_be_best": [policy for candidate in self.contest.contenders for policy in candidate["policies"]],
            "pick": self.pick["policies"][0],
            "fresh_win_share": self.fresh_share,
        }
        if self.given:
            row |= {"given": self.given, "settings": {self.contest.parameter: self.pick["values"][0], **self.given}}
        return tidy(row)


def as_columns(settings: Settings) -> Row:
    """A bot's parameter may have the name of another column."""
    return {f"setting_{name}" if name in _TAKEN_COLUMNS else name: value for name, value in settings.items()}


def describe_trying(job: JobResult, panels: int) -> str:
    return join_sentences(
        f"One player tries each choice against {describe_opponents(job)}, all on the same deals.",
        "A ring marks each choice that could be the best, as far as these games can tell.",
        "Each panel has its own scale." if panels > 1 else "",
    )


def best_section(title: str, best: Sequence[Best]) -> Section:
    rows: list[Row] = [
        {
            "players": each.contest.job.players,
            "with": each.given_in_words or None,
            "could be best": each.contest.could_be_best,
            "won most": each.pick["label"],
            "its wins on new deals": each.fresh_share,
            ABOVE_FAIR_SHARE: each.as_row()["over_par"],
        }
        for each in best
    ]
    return Section(
        name="best",
        title=title,
        text=(
            "Of the choices tried, the truly best one is among those that “could be best”, 95 times in 100. "
            "The one that won most may have been lucky, so it was played again on new deals."
        ),
        rows=rows,
        in_terminal=True,
        needs_its_text=True,
    )


def by_players_sections(shares: Mapping[str, Mapping[int, Estimate]], remark: str) -> list[Section]:
    """Charts win shares, which are given by the curve's label and then by the number of players."""
    absolute = []
    relative = []
    for label, by_size in shares.items():
        absolute.append(Curve(label, list(by_size), list(by_size.values())))
        relative.append(Curve(label, list(by_size), [share.times(players) for players, share in by_size.items()]))
    sizes = list(next(iter(shares.values())))
    par = Curve(FAIR_SHARE, sizes, [exactly(1 / players) for players in sizes], style="par")
    return [
        Section(
            name="by_players",
            title="Games won, by the number of players",
            text=join_sentences(remark, "Every curve falls as the table grows, since more players split the wins."),
            chart=LineChart("players", GAMES_WON, [Panel("", [*absolute, par])]),
        ),
        Section(
            name="by_players_relative",
            title="Games won, as a multiple of a fair share",
            text="These are the same figures, divided by a fair share. So 1.10 means a tenth more wins than is fair.",
            chart=LineChart("players", f"{GAMES_WON} ÷ {FAIR_SHARE}", [Panel("", relative, par=1)]),
        ),
    ]


def spread_evenly(count: int, most: int) -> list[int]:
    """Returns at most so many of the places below `count`, with the first and the last among them."""
    if count <= most:
        return list(range(count))
    return [round(step * (count - 1) / (most - 1)) for step in range(most)]
