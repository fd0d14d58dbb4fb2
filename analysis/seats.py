"""Which seat is best?"""

import cardsim
from analysis.writing import TITLES, USUAL, Page, figure, rows

SIZES = {"trettien": range(2, 10), "hopp-i-havet": range(2, 7)}


def main() -> None:
    page, answers = Page("seats", "Which seat is best, in each game?"), []
    for game, sizes in SIZES.items():
        lines = []
        for players in sizes:
            seats = rows(
                cardsim.simulate(game, players=players, games="5M", out=page.folder / f"{game}_{players}"), "seats"
            )
            top, bottom = (pick(seats, key=lambda seat: seat["win_share"]) for pick in (max, min))
            close = " or ".join(str(seat["seat"]) for seat in seats if seat["high"] >= top["low"])
            edge, lack = (figure(seat, "win_share", "points", 1 / players) for seat in (top, bottom))
            lines.append(
                {
                    "players": players,
                    "best seat": close,
                    "over par (points)": edge,
                    "lowest seat": bottom["seat"],
                    "its points": lack,
                }
            )
            if players == 4:
                answers.append(f"seat {close} in {TITLES[game]} ({edge} points over par, all playing `{USUAL[game]}`)")
        page.text(
            f"## {TITLES[game]}\n\nEveryone plays `{USUAL[game]}`. "
            "Seats whose intervals overlap the leader's are named with it."
        )
        page.table(lines)
        page.chart(f"{game}_{sizes[-1]}", "seats")
    page.finish(f"With four players it is {answers[0]}, and {answers[1]}.")
