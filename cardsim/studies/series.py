"""Finds each policy's chance to take a points series: to have the highest total after so many games."""

from dataclasses import replace

import numpy as np

from cardsim.compiled.datatypes import Bytes, Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.builtin import mention
from cardsim.core.findings import Curve, Findings, LineChart, Panel, Section, tidy_all
from cardsim.runs.games_job import count_winners, share_among, stacked, sum_neighbours, sum_wins
from cardsim.runs.job import IsCancelled, Job, seat_of
from cardsim.runs.job_result import JobResult
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import LENGTH
from cardsim.runs.tally import Tally
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.phrasing import SITTING_AFTER, labels_of, with_caveats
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


class SeriesJob(Job):
    """It has one cell, and its block is a whole series.

    Each deal is played in every rotation. The opening seat moves on after each game, so the same games serve as one
    series for each player who could open it.
    """

    kind = "series"

    def compile(self) -> None:
        self.play_batch(0, self.lay_out(first_deal=0, deals=0))

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        plan = self.plan
        blocks = stop - start
        first_deal = start * plan.series_length
        points = np.zeros((plan.players, plan.players), np.int64)
        series_won = np.zeros((blocks, len(plan.lengths), plan.seating.entrants), np.int32)
        won_after = np.zeros_like(series_won)
        for batch_start, batch in self.batches(first_deal, stop * plan.series_length):
            if is_cancelled():
                raise InterruptedError
            self.play_batch(0, batch)
            _score(batch, batch_start - first_deal, np.array(plan.lengths), points, series_won, won_after)

        sums = sum_wins(series_won.reshape(blocks, -1).T)
        if plan.neighbours:
            by_length = zip(series_won.swapaxes(0, 1), won_after.swapaxes(0, 1), strict=True)
            sums |= stacked([sum_neighbours(plan.players, won, after) for won, after in by_length])
        return Tally(blocks, sums)


@kernel
def _score(batch: Batch, deals_before: int, lengths: Longs, points: Longs, series_won: Ints, won_after: Ints) -> None:
    """Scores a batch, which follows so many deals of the chunk.

    `points[opener, player]` carries an unfinished series from batch to batch.
    `series_won[block, length, entrant]` gets the wins, and `won_after` those of whoever sits after the entrant.
    """
    games, players = batch.places.shape
    for deal in range(games // players):
        block, games_before = divmod(deals_before + deal, lengths[-1])
        first_game = deal * players
        for opener in range(players):
            rotation = (opener + games_before) % players
            game = index(first_game + rotation)
            share = share_among(count_winners(batch.places, game))
            for player in range(players):
                carried = points[opener, player] if games_before > 0 else 0
                has_won = batch.places[game, seat_of(player, rotation, players)] == 1
                points[opener, player] = carried + share * has_won

        for number in range(len(lengths)):
            if lengths[number] == games_before + 1:
                for opener in range(players):
                    _award_series(
                        points[opener], batch.seating[first_game], series_won[block, number], won_after[block, number]
                    )


@inline
def _award_series(points: Longs, entrants: Bytes, series_won: Ints, won_after: Ints) -> None:
    """The players with most points share the series."""
    most = 0
    for player in range(len(points)):
        most = max(most, points[player])
    leaders = 0
    for player in range(len(points)):
        leaders += points[player] == most
    for player in range(len(points)):
        if points[player] == most:
            series_won[entrants[player]] += share_among(leaders)
            won_after[entrants[player - 1]] += share_among(leaders)


# The findings


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("series")
    lengths = job.plan.lengths
    series_count = job.tally.blocks * job.plan.seating.games
    table = seated_at(job, len(lengths) - 1)
    chances = [_chances(job, entrant) for entrant in range(len(table))]
    rows = [
        {"length": length, **who, "chance": by_length[length]}
        for length in lengths
        for who, by_length in zip(identify(job.entrants), chances, strict=True)
    ]
    entrants = [
        {**who, "chance": seated.win_share, **seated.sitting_after_column}
        for who, seated in zip(identify(job.entrants), table, strict=True)
    ]
    found = Findings(
        title="Who wins a series of games?",
        headline=_headline(job, chances[0]),
        sections=[_chances_section(job, chances, series_count), *_sitting_after_sections(job, table)],
        tables={"results": rows},
        json={
            "players": job.players,
            "games": job.games,
            "series": series_count,
            "length": lengths[-1],
            "enough_games": _enough_games(chances[0]),
            "too_few_games": _too_few_games(chances[0]),
            "entrants": tidy_all(entrants),
            "rows": tidy_all(rows),
        },
    )
    return with_caveats(found, run, job.entrants[:1])


def _sitting_after_sections(job: JobResult, table: list[Seated]) -> list[Section]:
    longest = job.plan.lengths[-1]
    text = (
        f"Sitting right after a player changes your chance to win a series of {counted(longest, 'game')}. "
        "The gain is counted from your own average. The order round the table is shuffled for each series."
    )
    rows = [{"player": each.label, SITTING_AFTER: each.sitting_after} for each in table]
    return [replace(section, text=text, rows=rows, in_terminal=True) for section in sitting_after_sections(table)]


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


def _headline(job: JobResult, chances: dict[int, Estimate]) -> str:
    longest = job.plan.lengths[-1]
    who = mention(job.game, job.entrants[0], among=job.entrants, opens_sentence=True)
    enough = _enough_games(chances)
    too_few = _too_few_games(chances)
    return join_sentences(
        f"{who} has a chance of {chances[longest]} to win a series of {counted(longest, 'game')}.",
        f"The chance in a single game is {chances[1]}." if longest > 1 else "",
        describe_fair_share(job.players),
        f"For a 95% chance, a series of {counted(enough, 'game')} is enough." if enough else "",
        f"A series of {too_few:,} is too short." if enough and too_few else "",
    )


def _chances_section(job: JobResult, by_entrant: list[dict[int, Estimate]], series_count: int) -> Section:
    chances = dict(zip(labels_of(job.game, job.entrants), by_entrant, strict=True))
    lengths = job.plan.lengths
    curves = [Curve(policy, lengths, list(by_length.values())) for policy, by_length in chances.items()]
    return Section(
        name="series",
        title="The chance to win the series",
        text=(
            "Whoever wins most games takes the series, and a tie is shared. Each chance is for one player. "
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
