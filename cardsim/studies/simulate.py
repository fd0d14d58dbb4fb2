"""Plays one table: who wins, and how the games go."""

from dataclasses import replace
from functools import partial

from cardsim.core.builtin import mention, what_players_do
from cardsim.core.findings import Findings, Ranking, Row, Section, tidy, tidy_all
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job_result import JobResult
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import in_one_form
from cardsim.studies.shared.phrasing import GAMES_WON, player_table, rates_in_words, with_caveats
from cardsim.studies.shared.sections import (
    Seated,
    about_several_seats,
    describe_order,
    identify,
    seat_rows,
    seated_at,
    seats_section,
    settling_sections,
    sitting_after_sections,
)
from cardsim.text.wording import describe_fair_share, join_sentences


def table_job(setup: Setup) -> GamesJob:
    matchup, seating = setup.whole_table()
    return setup.job(GamesJob, "table", [matchup], seating, history=True)


def play(setup: Setup, runner: Runner) -> None:
    runner.run([table_job(setup)])


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("table")
    table = seated_at(job, 0)
    entrants = _entrant_rows(job, table)
    places = _place_rows(job)
    seats = seat_rows([job])
    rates = job.rates()

    sections = _game_sections(job, places)
    if len(table) > 1:
        shares = {each.label: partial(job.win_share, 0, entrant) for entrant, each in enumerate(table)}
        settling = settling_sections(job, shares, GAMES_WON, job.par)
        sections = [*_entrants_sections(job, table, entrants), *sections, *settling]
    found = Findings(
        title=f"A table of {job.players} players",
        headline=_describe_first_player(job, table[0]) if len(table) > 1 else _describe_seats(job, table[0]),
        sections=sections,
        tables={
            "results": entrants,
            "seats": seats,
            "places": places,
            "details": [{"figure": name, "value": rate} for name, rate in rates.items()],
        },
        json={
            "players": job.players,
            "games": job.games,
            "entrants": tidy_all(entrants),
            "seat_win_share": [share.value for share in job.seat_shares()],
            "seats": tidy_all(seats),
            "decisions_per_game": job.mean_length().value,
            "counts": {counter: job.total(counter) for counter in job.game.counters},
            "details": {name: tidy({"value": rate}) for name, rate in rates.items()},
        },
    )
    return with_caveats(found, run, [table[0].player])


def _describe_seats(job: JobResult, everyone: Seated) -> str:
    """Returns the headline for a table at which all play alike."""
    shares = job.seat_shares()
    first, last = in_one_form([shares[0], shares[-1]])
    return join_sentences(
        f"Seat 1 wins {first} of the games, and seat {job.players} wins {last}.",
        describe_fair_share(job.players),
        f"All players {what_players_do(job.game, everyone.player.policy)}.",
    )


def _describe_first_player(job: JobResult, first: Seated) -> str:
    """Returns the headline for a mixed table."""
    who = mention(job.game, first.player, among=job.entrants, opens_sentence=True)
    share = first.win_share
    in_each_seat = f" in each of {first.seats} seats" if first.seats > 1 else ""
    is_unclear = not share.is_exact and share.low <= job.par <= share.high
    return join_sentences(
        f"{who} wins {share} of the games{in_each_seat}.",
        describe_fair_share(job.players),
        "The games show no clear difference from that." if is_unclear else "",
    )


def _entrant_rows(job: JobResult, table: list[Seated]) -> list[Row]:
    return [
        {
            **who,
            "win_share": seated.win_share,
            "seats": seated.seats,
            "mean_place": job.mean_place(0, entrant),
            **seated.sitting_after_column,
        }
        for entrant, (who, seated) in enumerate(zip(identify(job.entrants), table, strict=True))
    ]


def _place_rows(job: JobResult) -> list[Row]:
    return [
        {**who, "place": place, "share": share}
        for entrant, who in enumerate(identify(job.entrants))
        for place, share in enumerate(job.place_shares(0, entrant), 1)
    ]


def _entrants_sections(job: JobResult, table: list[Seated], rows: list[Row]) -> list[Section]:
    about_seats = about_several_seats(table)
    section = Section(
        name="entrants",
        title="Who wins",
        text=join_sentences(describe_order(job), about_seats),
        chart=Ranking(GAMES_WON, [(each.label, each.win_share) for each in table], job.par),
        rows=player_table(job.game, rows),
        in_terminal=True,
        needs_its_text=job.plan.neighbours or bool(about_seats),
    )
    return [section, *sitting_after_sections(table)]


def _game_sections(job: JobResult, places: list[Row]) -> list[Section]:
    seats = [{"seat": seat, GAMES_WON: share} for seat, share in enumerate(job.seat_shares(), 1)]
    rates = [{"figure": words, "value": rate} for words, rate in rates_in_words(job).items()]
    finishes = player_table(job.game, places, share="how often")
    about_ties = "Players who finish together share the better place."
    by_seat = seats_section([job], "over all games at this table")
    return [
        replace(by_seat, rows=seats, in_terminal=True, is_folded=False),
        Section(name="rates", title="How the games went", rows=rates, in_terminal=True),
        Section(name="places", title="Finishing places", text=about_ties, rows=finishes, is_folded=True),
    ]
