"""Finds each policy's chance to take a points series: to have the highest total after so many games."""

from dataclasses import replace

from cardsim.core.findings import Curve, Findings, LineChart, Panel, Section, tidy, tidy_all
from cardsim.runs.job_result import JobResult
from cardsim.runs.seating import one_lineup
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study, TableSizes
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.rounding import divide_rounding_up

_SURE = 0.95
_ROUND_LENGTHS = [first_digits * 10**zeros for zeros in range(5) for first_digits in (10, 15, 20, 30, 40, 50, 70)]
_LONGEST_ON_LINEAR_AXIS = 30


def play(setup: Setup, runner: JobRunner) -> None:
    policies, lineup = setup.whole_table()
    longest = setup.experiment.length or 1
    # A series needs every rotation, even where all seats play alike.
    seating = replace(one_lineup(lineup), rotations=setup.players)
    blocks = divide_rounding_up(setup.games, longest * seating.games)
    runner.run([setup.series_job("series", Matchup(setup.rules, policies), seating, _scored_lengths(longest), blocks)])


def _scored_lengths(longest: int) -> list[int]:
    """Returns every short length, and round numbers from there on."""
    return [*(length for length in (*range(1, 10), *_ROUND_LENGTHS) if length < longest), longest]


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("series")
    lengths = job.plan.lengths
    series_count = job.tally.blocks * job.plan.seating.games
    chances = {policy: _chances(job, entrant) for entrant, policy in enumerate(job.plan.cells[0].policies)}
    first_policy = job.plan.cells[0].policies[0]
    enough = _enough_games(chances[first_policy])
    too_few = _too_few_games(chances[first_policy])
    rows = [
        {"length": length, "policy": policy, "chance": by_length[length]}
        for length in lengths
        for policy, by_length in chances.items()
    ]
    longest = lengths[-1]
    return Findings(
        title="Points series",
        headline=_headline(job, first_policy, chances[first_policy]),
        sections=[_chances_section(job, chances, series_count)],
        tables={"results": rows},
        json={
            "players": job.players,
            "games": job.games,
            "series": series_count,
            "length": longest,
            "enough_games": enough,
            "too_few_games": too_few,
            "entrants": [tidy({"policy": policy, "chance": each[longest]}) for policy, each in chances.items()],
            "rows": tidy_all(rows),
        },
    )


def _chances(job: JobResult, entrant: int) -> dict[int, Estimate]:
    """Returns an entrant's chance per seat to take a series of each length."""
    if job.plan.cells[0].all_play_alike:
        return dict.fromkeys(job.plan.lengths, exactly(job.par))
    return {length: job.paired_shares([(place, entrant)]).interval(0) for place, length in enumerate(job.plan.lengths)}


def _enough_games(chances: dict[int, Estimate]) -> int | None:
    """Returns the shortest length from which on the chance is surely 95% or more."""
    last_unsure = max((length for length, chance in chances.items() if chance.low < _SURE), default=0)
    return min((length for length in chances if length > last_unsure), default=None)


def _too_few_games(chances: dict[int, Estimate]) -> int:
    """Returns the longest length at which the chance is surely below 95%, or 0."""
    return max((length for length, chance in chances.items() if chance.high < _SURE), default=0)


def _headline(job: JobResult, policy: str, chances: dict[int, Estimate]) -> str:
    longest = job.plan.lengths[-1]
    single_game = f", and a single game {chances[1]}" if longest > 1 else ""
    headline = (
        f"At this table of {job.players}, a player of {policy} "
        f"takes a series of {longest:,} games {chances[longest]} of the time{single_game}."
    )
    if enough := _enough_games(chances):
        too_few = _too_few_games(chances)
        lower_bound = f" and {too_few:,} are too few" if too_few else ""
        headline += f" To take it 95% of the time, {enough:,} games are enough{lower_bound}."
    return headline


def _chances_section(job: JobResult, chances: dict[str, dict[int, Estimate]], series_count: int) -> Section:
    lengths = job.plan.lengths
    curves = [Curve(policy, lengths, list(by_length.values())) for policy, by_length in chances.items()]
    return Section(
        name="series",
        title="The chance to take the series",
        text=(
            f"The chance per player, from {series_count:,} series. "
            "The shorter series are the first games of the longest, and a tie is shared."
        ),
        chart=LineChart(
            "games in the series",
            "chance to take the series",
            [Panel("", curves, job.par)],
            log_x=lengths[-1] > _LONGEST_ON_LINEAR_AXIS,
        ),
        rows=[{"games": length, **{policy: each[length] for policy, each in chances.items()}} for length in lengths],
        in_terminal=True,
    )


STUDY = Study(
    play=play,
    findings=findings,
    keys=("policies", "field", "length"),
    default_games=1_000_000,
    defaults={"length": 20},
    table_sizes=TableSizes.ONE_PER_POLICY,
)
