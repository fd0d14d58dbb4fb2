"""Which seat is best?"""

import cardsim
from analysis.shared.figures import Figure, checked, read_rows, read_share
from analysis.shared.games import HOPP_I_HAVET, SCAT, TITLES, TRETTIEN, USUAL_PLAYERS, USUAL_POLICIES
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Line, Opening, Page
from cardsim.text.wording import fair_share

TABLE_SIZES = {TRETTIEN: range(2, 10), HOPP_I_HAVET: range(2, 7), SCAT: range(2, 10)}

# What each seat of one table wins over a fair share, by the seat's number.
Seats = dict[int, Figure]
# By the number of players.
Tables = dict[int, Seats]


def main() -> None:
    page = Page("seats", "Which seat is best, in each game?")
    games = {
        game: {players: measure_seats(page, game, players) for players in sizes} for game, sizes in TABLE_SIZES.items()
    }
    for game, tables in games.items():
        add_game(page, game, tables)
    page.write(opening(games))


def measure_seats(page: Page, game: str, players: int) -> Seats:
    """Plays a table at which everyone plays alike."""
    result = cardsim.simulate(game, players=players, games="5M", **page.kept_in(f"{game}_{players}"))
    seats = {row["seat"]: read_share(row, "win_share").over_fair_share(players) for row in read_rows(result, "seats")}
    for seat, gain in seats.items():
        page.record("win share over par", gain, game=game, policy=USUAL_POLICIES[game], players=players, seat=seat)
    return seats


def best_seat(seats: Seats) -> int:
    return max(seats, key=lambda seat: seats[seat].value)


def worst_seat(seats: Seats) -> int:
    return min(seats, key=lambda seat: seats[seat].value)


def is_last_seat_worst(tables: Tables) -> bool:
    return all(worst_seat(seats) == players for players, seats in tables.items())


def is_last_seat_best(tables: Tables) -> bool:
    return all(best_seat(seats) == players for players, seats in tables.items())


def opening(games: dict[str, Tables]) -> Opening:
    advice = checked(
        "Avoid the last seat in Trettien and Scat, and take it in Hopp i havet.",
        is_last_seat_worst(games[TRETTIEN])
        and is_last_seat_worst(games[SCAT])
        and is_last_seat_best(games[HOPP_I_HAVET]),
    )
    usual_tables = {game: tables[USUAL_PLAYERS] for game, tables in games.items()}
    largest = max(
        (gain for seats in usual_tables.values() for gain in seats.values()), key=lambda gain: abs(gain.value)
    )
    return Opening(
        answer=f"{advice} With four players, a seat gains or costs at most {largest.in_prose()} wins per 100 games.",
        table=[win_share_line(game, seats) for game, seats in usual_tables.items()],
        note=f"The table has the games that each seat wins, where a fair share is {fair_share(USUAL_PLAYERS)}. "
        "Seat 1 moves first. In Trettien and Scat everyone knocks at 25. In Hopp i havet everyone remembers every ask.",
    )


def win_share_line(game: str, seats: Seats) -> Line:
    cells = {f"seat {seat}": gain.plus_fair_share(len(seats)) for seat, gain in seats.items()}
    return {"game": TITLES[game], **cells, "best seat": describe_best(seats)}


def describe_best(seats: Seats) -> str:
    """Names the leader, and every seat whose interval overlaps the leader's."""
    leader = seats[best_seat(seats)]
    return " or ".join(str(seat) for seat, gain in seats.items() if gain.high >= leader.low)


def add_game(page: Page, game: str, tables: Tables) -> None:
    if is_last_seat_best(tables):
        verdict = "The last seat won most at every table size."
    else:
        verdict = checked("The last seat won least at every table size.", is_last_seat_worst(tables))
    page.add_section(TITLES[game], f"{verdict} This is among {PLAYERS_OF[USUAL_POLICIES[game]]}.")
    page.add_text(
        "Extra wins are counted from a fair share. Where two seats are named as best, their intervals overlap."
    )
    for players, seats in tables.items():
        page.add_line(
            {
                "players": players,
                "best seat": describe_best(seats),
                "the best seat's extra wins per 100 games": seats[best_seat(seats)],
                "worst seat": worst_seat(seats),
                "the worst seat's": seats[worst_seat(seats)],
            }
        )
    page.add_study_chart(
        f"{game}_{USUAL_PLAYERS}",
        "seats",
        title=f"In {TITLES[game]} for {USUAL_PLAYERS}, seat {describe_best(tables[USUAL_PLAYERS])} wins most",
        setting=f"Seat 1 moves first. All seats have {PLAYERS_OF[USUAL_POLICIES[game]]}.",
        saved_as=f"seats_{game}.png",
        shows=f"How far each seat is from a fair share of the wins, in {TITLES[game]} for {USUAL_PLAYERS} players",
    )
