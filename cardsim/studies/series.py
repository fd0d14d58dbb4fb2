"""Finds each policy's chance to take a points series: to have the highest total after so many games."""

from dataclasses import replace

from cardsim.core.builtin import mention
from cardsim.core.findings import Curve, Findings, LineChart, Panel, Section, tidy_all
from cardsim.core.policy import Player
from cardsim.runs.job_result import JobResult
from cardsim.runs.jobs.series import SeriesJob
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import LENGTH
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.phrasing import SITTING_AFTER, with_caveats
from cardsim.studies.shared.sections import Seated, identify, seated_at, sitting_after_sections
from cardsim.text.wording import counted, describe_fair_share, join_sentences

_SURE = 0.95
_ROUND_LENGTHS = [first_digits * 10**zeros for zeros in range(5) for first_digits in (10, 15, 20, 30, 40, 50, 70)]
_SCORED_LENGTHS = [*range(1, 10), *_ROUND_LENGTHS]
_LONGEST_ON_LINEAR_AXIS = 30


def play(setup: Setup, runner: Runner) -> None:
    matchup, seating = setup.whole_table()
    # A series needs every rotation, even where all seats play alike.
    seating = replace(seating, rotations=setup.players)
    longest = setup.experiment.value_of(LENGTH)
    shorter = [length for length in _SCORED_LENGTHS if length < longest]
    runner.run([setup.job(SeriesJob, "series", [matchup], seating, lengths=[*shorter, longest])])


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("series")
    lengths = job.plan.lengths
    series_count = job.tally.blocks * job.plan.seating.games
    players = job.plan.cells[0].entrants
    chances = [_chances(job, entrant) for entrant in range(len(players))]
    enough = _enough_games(chances[0])
    too_few = _too_few_games(chances[0])
    rows = [
        {"length": length, **who, "chance": by_length[length]}
        for length in lengths
        for who, by_length in zip(identify(players), chances, strict=True)
    ]
    longest = lengths[-1]
    table = seated_at(job, len(lengths) - 1)
    entrants = [
        {**who, "chance": seated.win_share, **seated.sitting_after_column}
        for who, seated in zip(identify(players), table, strict=True)
    ]
    found = Findings(
        title="Who wins a series of games?",
        headline=_headline(job, players[0], chances[0]),
        sections=[_chances_section(job, chances, series_count), *_sitting_after_sections(table, longest)],
        tables={"results": rows},
        json={
            "players": job.players,
            "games": job.games,
            "series": series_count,
            "length": longest,
            "enough_games": enough,
            "too_few_games": too_few,
            "entrants": tidy_all(entrants),
            "rows": tidy_all(rows),
        },
    )
    return with_caveats(found, run, players[:1])


def _sitting_after_sections(table: list[Seated], longest: int) -> list[Section]:
    text = (
        f"Sitting right after a player changes your chance to win a series of {counted(longest, 'game')}. "
        "The gain is counted from your own average. The order round the table is shuffled for each series."
    )
    rows = [{"player": each.player.label, SITTING_AFTER: each.sitting_after} for each in table]
    sections = sitting_after_sections([(each.player.label, each) for each in table])
    return [replace(section, text=text, rows=rows, in_terminal=True) for section in sections]


def _chances(job: JobResult, entrant: int) -> dict[int, Estimate]:
    """Returns an entrant's chance per seat to take a series of each length."""
    return {length: job.win_share(place, entrant) for place, length in enumerate(job.plan.lengths)}


def _enough_games(chances: dict[int, Estimate]) -> int | None:
    """Returns the shortest length from which on the chance is surely 95% or more."""
    last_unsure = max((length for length, chance in chances.items() if chance.low < _SURE), default=0)
    return min((length for length in chances if length > last_unsure), default=None)


def _too_few_games(chances: dict[int, Estimate]) -> int:
    """Returns the longest length at which the chance is surely below 95%, or 0."""
    return max((length for length, chance in chances.items() if chance.high < _SURE), default=0)


def _headline(job: JobResult, player: Player, chances: dict[int, Estimate]) -> str:
    longest = job.plan.lengths[-1]
    who = mention(job.game, player, among=job.plan.cells[0].entrants, opens_sentence=True)
    return join_sentences(
        f"{who} has a chance of {chances[longest]} to win a series of {counted(longest, 'game')}.",
        f"The chance in a single game is {chances[1]}." if longest > 1 else "",
        describe_fair_share(job.players),
        _describe_length_needed(chances),
    )


def _describe_length_needed(chances: dict[int, Estimate]) -> str:
    """Returns the sentences on how long a series must be for a 95% chance, if any that was played is long enough."""
    enough = _enough_games(chances)
    too_few = _too_few_games(chances)
    if enough is None:
        return ""
    return join_sentences(
        f"For a 95% chance, a series of {counted(enough, 'game')} is enough.",
        f"A series of {too_few:,} is too short." if too_few else "",
    )


def _chances_section(job: JobResult, by_entrant: list[dict[int, Estimate]], series_count: int) -> Section:
    chances = dict(zip([player.label for player in job.plan.cells[0].entrants], by_entrant, strict=True))
    lengths = job.plan.lengths
    curves = [Curve(policy, lengths, list(by_length.values())) for policy, by_length in chances.items()]
    return Section(
        name="series",
        title="The chance to win the series",
        text=(
            f"The highest total of points wins a series, and a tie is shared. Each chance is for one player. "
            f"It comes from {series_count:,} series. A shorter series is the first games of the longest one."
        ),
        chart=LineChart(
            "games in the series",
            "chance to win the series",
            [Panel("", curves, job.par)],
            log_x=lengths[-1] > _LONGEST_ON_LINEAR_AXIS,
        ),
        rows=[{"games": length, **{policy: each[length] for policy, each in chances.items()}} for length in lengths],
        in_terminal=True,
    )
