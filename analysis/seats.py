"""Which seat is best?"""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, read_rows, read_share
from analysis.games import HOPP_I_HAVET, SCAT, TITLES, TRETTIEN, USUAL_POLICIES
from analysis.page import Page

TABLE_SIZES = {TRETTIEN: range(2, 10), HOPP_I_HAVET: range(2, 7), SCAT: range(2, 10)}


class SeatRanking(NamedTuple):
    best_seats: str  # the leader, and every seat whose interval overlaps the leader's
    best_over_par: Figure
    lowest_seat: int
    lowest_over_par: Figure


def main() -> None:
    page = Page("seats", "Which seat is best, in each game?")
    best_seats = [describe_best_seat(game, add_game(page, game)[4]) for game in TABLE_SIZES]
    page.write(f"With four players it is {', '.join(best_seats[:-1])}, and {best_seats[-1]}.")


def add_game(page: Page, game: str) -> dict[int, SeatRanking]:
    """Adds a game's best and lowest seats, and returns them for each table size."""
    rankings = {players: rank_seats(measure_seats(page, game, players)) for players in TABLE_SIZES[game]}
    lines = [
        {
            "players": players,
            "best seat": ranking.best_seats,
            "over par (points)": ranking.best_over_par,
            "lowest seat": ranking.lowest_seat,
            "its points": ranking.lowest_over_par,
        }
        for players, ranking in rankings.items()
    ]
    page.add_heading(TITLES[game])
    page.add_text(
        f"Everyone plays `{USUAL_POLICIES[game]}`. Seats whose intervals overlap the leader's are named with it."
    )
    page.add_table(lines)
    largest_table = max(TABLE_SIZES[game])
    page.add_chart(f"{game}_{largest_table}", "seats", saved_as=f"seats_{game}")
    return rankings


def measure_seats(page: Page, game: str, players: int) -> dict[int, Figure]:
    """Returns each seat's win share over par, when everyone plays alike."""
    out = page.raw_folder / f"{game}_{players}"
    result = cardsim.simulate(game, players=players, games="5M", out=out, overwrite=True)
    over_par = {row["seat"]: read_share(row, "win_share").over_par(players) for row in read_rows(result, "seats")}
    for seat, figure in over_par.items():
        page.record("win share over par", figure, game=game, policy=USUAL_POLICIES[game], players=players, seat=seat)
    return over_par


def rank_seats(over_par: dict[int, Figure]) -> SeatRanking:
    leader = max(over_par, key=lambda seat: over_par[seat].value)
    lowest = min(over_par, key=lambda seat: over_par[seat].value)
    contenders = [seat for seat in over_par if over_par[seat].high >= over_par[leader].low]
    return SeatRanking(
        best_seats=" or ".join(str(seat) for seat in contenders),
        best_over_par=over_par[leader],
        lowest_seat=lowest,
        lowest_over_par=over_par[lowest],
    )


def describe_best_seat(game: str, ranking: SeatRanking) -> str:
    return (
        f"seat {ranking.best_seats} in {TITLES[game]} "
        f"({ranking.best_over_par} points over par, all playing `{USUAL_POLICIES[game]}`)"
    )
