"""How reports name the players of a table, and the sections on a mixed one."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.core.builtin import mention, what_players_do
from cardsim.core.findings import Ranking, Row, Section, tidy_all
from cardsim.core.policy import Player
from cardsim.runs.job_result import JobResult
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.headings import GAMES_WON, SITTING_AFTER
from cardsim.text.wording import describe_fair_share, join_sentences, listed

_ABOUT_SITTING_AFTER = (
    "“Gain for the next player” is what someone wins when sitting right after this player, above their own average."
)
_LONGEST_POLICY_SHOWN = 40


def identify(players: Sequence[Player]) -> list[Row]:
    """Returns the columns that tell each player: `policy`, with `name` before it if any of them has one."""
    with_name = any(player.name for player in players)
    return [_columns_of(player, with_name) for player in players]


def identify_candidate(job: JobResult, cell: int) -> Row:
    """Returns `identify`'s columns for one cell's candidate, without making them for all the others."""
    candidate = job.plan.cells[cell].entrants[0]
    return _columns_of(candidate, with_name=any(each.names and each.names[0] for each in job.plan.cells))


def _columns_of(player: Player, with_name: bool) -> Row:
    return {"name": player.name or None, "policy": player.policy} if with_name else {"policy": player.policy}


def candidates_of(job: JobResult) -> list[Player]:
    """Returns the player whom each cell sets against the field."""
    return [cell.entrants[0] for cell in job.plan.cells]


def describe_opponents(job: JobResult) -> str:
    """Returns a phrase such as "opponents who knock at 25" or "Anna, Bo and thumb"."""
    fields = job.plan.cells[0].entrants[1:]
    if _has_mixed_field(job):
        return listed([field.label for field in fields])
    return f"opponents who {what_players_do(job.game, fields[0].policy)}"


def describe_table(job: JobResult) -> str:
    """Returns the sentences that say whom the measured seat met, and what a fair share is there."""
    return f"The games were against {describe_opponents(job)}. {describe_fair_share(job.players)}"


def describe_field_alone(job: JobResult) -> str:
    """Returns a clause on a job in which the fields have every seat, such as "all players knock at 25"."""
    entrants = job.plan.cells[0].entrants
    if len(entrants) == 1:
        return f"all players {what_players_do(job.game, entrants[0].policy)}"
    return f"{listed([player.label for player in entrants])} fill the seats in turn"


def describe_best(job: JobResult, players: Sequence[Player], contenders: Sequence[Player], share: Estimate) -> str:
    """Returns the sentences that name the best of some players. `share` is what the first contender wins."""
    names = [mention(job.game, player, among=players) for player in contenders]
    opening = f"The best of these {len(players)} is {listed(names, 'or')}."
    if len(contenders) > 1:
        return f"{opening} The games cannot tell which."
    return f"{opening} It wins {share} of its games."


class Seated(NamedTuple):
    """How one entrant does at a table."""

    player: Player
    seats: int
    win_share: Estimate  # per seat held
    sitting_after: Estimate | None  # what it is worth to sit right after them, where that was measured

    @property
    def sitting_after_column(self) -> Row:
        """For a row of `entrants`. It is empty where that was not measured."""
        return {"sitting_after": self.sitting_after} if self.sitting_after else {}


def seated_at(job: JobResult, cell: int) -> list[Seated]:
    [lineup] = job.plan.seating.lineups
    return [
        Seated(player, lineup.count(entrant), job.win_share(cell, entrant), job.worth_of_sitting_after(cell, entrant))
        for entrant, player in enumerate(job.played_cell(cell).entrants)
    ]


def sitting_after_sections(tables: Sequence[tuple[str, Seated]]) -> list[Section]:
    """Returns a chart of what it is worth to sit after each of these labelled players, if that was measured."""
    worths = [(label, seated.sitting_after) for label, seated in tables if seated.sitting_after]
    if not worths:
        return []
    section = Section(
        name="sitting_after",
        title="Whom is it good to sit after?",
        text=f"{_ABOUT_SITTING_AFTER} The order round the table is shuffled for each deal.",
        chart=Ranking(SITTING_AFTER, worths, par=0, par_label="no difference"),
    )
    return [section]


class Lineups:
    """Everyone's share at the tables where a candidate met named players, or several fields.

    Each table is a job and one of its cells. Where the field is one policy with no name, all of this is empty.
    """

    def __init__(self, tables: Sequence[tuple[JobResult, int]]) -> None:
        self._tables = [(job, seated_at(job, cell)) for job, cell in tables if _has_mixed_field(job)]

    @property
    def tables(self) -> dict[str, list[Row]]:
        """For `Findings.tables`."""
        rows: list[Row] = [
            {
                "players": job.players,
                **_columns_of(each.player, with_name=True),
                "seats": each.seats,
                "win_share": each.win_share,
                "sitting_after": each.sitting_after,
            }
            for job, table in self._tables
            for each in table
        ]
        return {"lineup": rows} if rows else {}

    @property
    def json(self) -> dict[str, object]:
        """For `Findings.json`."""
        return {name: tidy_all(rows) for name, rows in self.tables.items()}

    def sections(self, circumstances: str) -> list[Section]:
        """`circumstances` says how the measured seat plays, as in "you play by the chart"."""
        if not self._tables:
            return []
        has_several = len(self._tables) > 1
        rows: list[Row] = []
        labelled = []
        for job, table in self._tables:
            is_you_taken = any(each.player.name.lower() == "you" for each in table)
            measured_seat = "the measured seat" if is_you_taken else "you"
            for entrant, each in enumerate(table):
                label = each.player.name or (measured_seat if entrant == 0 else each.player.policy)
                labelled.append((f"{label}, {job.players} players" if has_several else label, each))
                rows.append(
                    {
                        "players": job.players if has_several else None,
                        "player": label,
                        "seats": each.seats if len(table) < job.players else None,
                        GAMES_WON: each.win_share,
                        SITTING_AFTER: each.sitting_after,
                        "plays": _shortened(each.player.policy),
                    }
                )
        first_job, _ = self._tables[0]
        shares = [(label, each.win_share) for label, each in labelled]
        section = Section(
            name="lineup",
            title=f"Who wins when {circumstances}",
            text=join_sentences(describe_order(first_job), about_several_seats([each for _, each in labelled])),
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
        "Leave --keep-order off to see whom it is good to sit after."
    )


def about_several_seats(table: Sequence[Seated]) -> str:
    """Returns a sentence on how to read the figure of a policy that has several seats, if there is one."""
    has_several = any(seated.seats > 1 for seated in table)
    return "Where a policy has several seats, its figure is for one of them." if has_several else ""


def _has_mixed_field(job: JobResult) -> bool:
    fields = job.plan.cells[0].entrants[1:]
    return len(fields) > 1 or any(field.name for field in fields)


def _shortened(policy: str) -> str:
    """A tuned chart's spelling would fill several lines. The tidy table has it whole."""
    return policy if len(policy) <= _LONGEST_POLICY_SHOWN else policy[: _LONGEST_POLICY_SHOWN - 1] + "…"
