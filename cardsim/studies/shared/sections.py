"""Rows and sections that several reports have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardsim.core.builtin import way_of_playing
from cardsim.core.findings import FAIR_SHARE, Curve, Findings, LineChart, Panel, Ranking, Row, Section, tidy_all
from cardsim.core.policy import Player
from cardsim.runs.job_result import JobResult
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.phrasing import (
    GAMES_WON,
    GAMES_WON_ABOVE_FAIR_SHARE,
    SITTING_AFTER,
    labels_of,
    with_headings,
)
from cardsim.text.wording import join_sentences

_ABOUT_SITTING_AFTER = (
    "“Gain for the next player” is what someone wins when sitting right after this player, above their own average."
)

# Earlier marks of the history have intervals so wide that they would flatten the chart.
_FIRST_MARK_SHOWN = 32


def identify(players: Sequence[Player]) -> list[Row]:
    """Returns the columns that tell each player: `policy`, with `name` before it if any of them has one."""
    if any(player.name for player in players):
        return [{"name": player.name or None, "policy": player.policy} for player in players]
    return [{"policy": player.policy} for player in players]


def result_rows(job: JobResult, field: str) -> list[Row]:
    """Returns what each cell's policy wins against the field."""
    return [
        {"players": job.players, **candidate, "field": field, "games": job.games, "win_share": job.win_share(cell)}
        for cell, candidate in enumerate(identify(job.candidate_players))
    ]


def detail_rows(jobs: Sequence[JobResult], field: str) -> list[Row]:
    """Returns what explains each cell's wins, with one figure to a row."""
    rows: list[Row] = []
    for job in jobs:
        for number, candidate in enumerate(identify(job.candidate_players)):
            figures = {
                **job.rates(number),
                "mean_place": job.mean_place(number, 0),
                **{f"place_{place}": share for place, share in enumerate(job.place_shares(number, 0), 1)},
            }
            where = {"players": job.players, **candidate, "field": field}
            rows += [{**where, "figure": name, "value": figure} for name, figure in figures.items()]
    return rows


def seat_rows(jobs: Sequence[JobResult]) -> list[Row]:
    return [
        {"players": job.players, "seat": seat, "win_share": share}
        for job in jobs
        for seat, share in enumerate(job.seat_shares(), 1)
    ]


def seats_chart(tables: Sequence[tuple[str, Sequence[Estimate]]]) -> LineChart:
    """Returns a panel of bars for each table, which is given as a title and its seats' win shares."""
    panels = []
    for title, shares in tables:
        advantages = [share.over(1 / len(shares)) for share in shares]
        bars = Curve("", range(1, len(shares) + 1), advantages, style="bars")
        panels.append(Panel(title, [bars], par=0))
    return LineChart("seat", GAMES_WON_ABOVE_FAIR_SHARE, panels, same_y=True)


def seats_section(jobs: Sequence[JobResult], circumstances: str) -> Section:
    return Section(
        name="seats",
        title="Does the seat matter?",
        text=f"Each bar shows what a seat wins above a fair share, {circumstances}. Seat 1 moves first.",
        chart=seats_chart([(f"{job.players} players", job.seat_shares()) for job in jobs]),
        rows=with_headings(seat_rows(jobs)),
        is_folded=True,
    )


def settling_sections(
    job: JobResult,
    figures: Mapping[str, Callable[[int | None], Estimate]],
    y_label: str,
    par: float,
    par_label: str = FAIR_SHARE,
) -> list[Section]:
    """Returns a section on how some figures settled, or none for a short job.

    Each figure is a function of a mark of the job's history, or of None for the end.
    """
    marks = [mark for mark in job.tally.history if _FIRST_MARK_SHOWN <= mark < job.tally.blocks]
    if not marks:
        return []
    games = [*(mark * job.plan.games_per_block for mark in marks), job.games]
    curves = [Curve(label, games, [figure(mark) for mark in (*marks, None)]) for label, figure in figures.items()]
    section = Section(
        name="settling",
        title="How the figures settled as more games were played",
        text=(
            "The band is the 95% interval after that many games. It takes four times the games to halve its width. "
            "Each interval holds by itself, so a few of them may miss the true value."
        ),
        chart=LineChart("games played", y_label, [Panel("", curves, par)], log_x=True, par_label=par_label),
    )
    return [section]


# Mixed tables


class Seated(NamedTuple):
    """How one entrant does at a table."""

    player: Player
    label: str
    seats: int
    win_share: Estimate  # per seat held
    sitting_after: Estimate | None  # what it is worth to sit right after them, where that was measured

    @property
    def sitting_after_column(self) -> Row:
        """For a row of `entrants`. It is empty where that was not measured."""
        return {"sitting_after": self.sitting_after} if self.sitting_after else {}


def seated_at(job: JobResult, cell: int) -> list[Seated]:
    [lineup] = job.plan.seating.lineups
    players = job.played_cell(cell).entrants
    table = []
    for entrant, label in enumerate(labels_of(job.game, players)):
        worth = job.worth_of_sitting_after(cell, entrant)
        table.append(Seated(players[entrant], label, lineup.count(entrant), job.win_share(cell, entrant), worth))
    return table


def sitting_after_sections(table: Sequence[Seated]) -> list[Section]:
    """Returns a chart of what it is worth to sit after each of these players, if that was measured."""
    worths = [(each.label, each.sitting_after) for each in table if each.sitting_after]
    if not worths:
        return []
    text = f"{_ABOUT_SITTING_AFTER} The order round the table is shuffled for each deal."
    chart = Ranking(SITTING_AFTER, worths, par=0, par_label="no difference")
    return [Section(name="sitting_after", title="Whom is it good to sit after?", text=text, chart=chart)]


def with_lineups(
    findings: Findings, tables: Sequence[tuple[JobResult, int]], circumstances: str, then: Sequence[Section] = ()
) -> Findings:
    """Adds everyone's share at the tables where a candidate met named players or several fields, and `then` more.

    Each table is a job and one of its cells. `circumstances` says how the candidate plays, as in "you play by it".
    """
    mixed = [(job, seated_at(job, cell)) for job, cell in tables if len(job.entrants) > 2 or job.entrants[1].name]
    if not mixed:
        return replace(findings, sections=[*findings.sections, *then])
    rows: list[Row] = [
        {
            "players": job.players,
            "name": each.player.name or None,
            "policy": each.player.policy,
            "seats": each.seats,
            "win_share": each.win_share,
            "sitting_after": each.sitting_after,
        }
        for job, table in mixed
        for each in table
    ]
    return replace(
        findings,
        sections=[*findings.sections, *_lineup_sections(mixed, circumstances, findings.explains_candidates), *then],
        tables={**findings.tables, "lineup": rows},
        json={**findings.json, "lineup": tidy_all(rows)},
    )


def _lineup_sections(
    tables: Sequence[tuple[JobResult, list[Seated]]], circumstances: str, is_explained: bool
) -> list[Section]:
    """`is_explained` tells whether other sections say how the measured seat plays."""
    has_several = len(tables) > 1
    rows: list[Row] = []
    labelled = []
    for job, table in tables:
        is_you_taken = any(each.player.name.lower() == "you" for each in table)
        measured_seat = "the measured seat" if is_you_taken else "you"
        measured, *others = (each.player for each in table)
        labels = [measured.name or measured_seat, *labels_of(job.game, others)]
        for label, each in zip(labels, table, strict=True):
            plays = way_of_playing(job.game, each.player.policy)
            goes_without_saying = plays == label or (is_explained and each is table[0])
            labelled.append(each._replace(label=f"{label}, {job.players} players" if has_several else label))
            rows.append(
                {
                    "players": job.players if has_several else None,
                    "player": label,
                    "seats": each.seats if len(table) < job.players else None,
                    GAMES_WON: each.win_share,
                    SITTING_AFTER: each.sitting_after,
                    "plays": None if goes_without_saying else plays,
                }
            )
    first_job, _ = tables[0]
    shares = [(each.label, each.win_share) for each in labelled]
    section = Section(
        name="lineup",
        title=f"Who wins when {circumstances}",
        text=join_sentences(describe_order(first_job), about_several_seats(labelled)),
        chart=None if has_several else Ranking(GAMES_WON, shares, first_job.par),
        rows=rows,
        in_terminal=True,
        needs_its_text=True,
    )
    return [section, *sitting_after_sections(labelled)]


def describe_order(job: JobResult) -> str:
    """Returns a few sentences on who sits where, for a table of everyone's shares."""
    seating = job.plan.seating
    if job.plan.neighbours:
        return f"Everyone gets every seat, and the neighbours change. {_ABOUT_SITTING_AFTER}"
    if seating.mixed:
        return "Everyone plays the same deals from every seat, and the neighbours change."
    if seating.entrants <= 2:
        return "Everyone plays the same deals from every seat."
    return (
        "Everyone plays the same deals from every seat. The order round the table is as you gave it. "
        "Leave `--keep-order` off to see whom it is good to sit after."
    )


def about_several_seats(table: Sequence[Seated]) -> str:
    """Returns a sentence on how to read the figure of a policy that has several seats, if there is one."""
    has_several = any(seated.seats > 1 for seated in table)
    return "Where several seats play alike, the figure is for one of them." if has_several else ""
