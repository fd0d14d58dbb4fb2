"""At what hand should I knock?"""

import cardsim
from analysis.figures import find_row, read_number, read_points, read_rows, read_share
from analysis.games import TRETTIEN, USUAL_POLICIES
from analysis.page import Page

FIELD = USUAL_POLICIES[TRETTIEN]
CARD_PLAYERS = 4


def main() -> None:
    page = Page("knock", "At what hand should I knock? Is “knock at 25” right?")
    sweep = add_best_thresholds(page)
    add_best_replies(page)
    add_strategy_card(page)
    page.write(answer(sweep))


def add_best_thresholds(page: Page) -> cardsim.Result:
    """Adds the best threshold at each table size, and returns the sweep that found it."""
    sweep = cardsim.sweep(TRETTIEN, games="1.5M", out=page.raw_folder / "sweep", overwrite=True)
    lines = []
    for best in read_rows(sweep, "best"):
        gain = read_points(best, "over_par")
        pick = f"knock at {best['pick']}"
        page.record("the pick's gain on fresh deals", gain, players=best["players"], policy=pick, field=FIELD)
        lines.append(
            {
                "players": best["players"],
                "could be best": best["could_be_best"],
                "pick": best["pick"],
                "its gain on fresh deals (points)": gain,
            }
        )
    page.record_win_shares("win share in the sweep", sweep)

    page.add_text(f"{sweep.headline} No hand is worth 22 or 23, so 22–24 means any three cards of one suit.")
    page.add_table(lines)
    page.add_chart("sweep", "win_share")
    page.add_chart("sweep", "close_up")
    return sweep


def add_best_replies(page: Page) -> None:
    """Adds how each threshold does against each other one."""
    out = page.raw_folder / "matrix"
    matrix = cardsim.matrix(TRETTIEN, vary="knock=24..29", players="2..6", games="1M", out=out, overwrite=True)
    page.record_win_shares("win share in the matrix", matrix)
    page.add_text(f"The best reply depends on what the others do. {matrix.headline}")
    page.add_chart("matrix", "matrix")


def add_strategy_card(page: Page) -> None:
    """Adds a card with a threshold for each turn and each number of players left."""
    card = cardsim.chart(TRETTIEN, players=CARD_PLAYERS, games="100k", out=page.raw_folder / "chart", overwrite=True)
    summary = card.as_json()
    setting = {"players": CARD_PLAYERS, "policy": "the card", "field": FIELD}
    page.record("win share on fresh deals", read_share(summary, "win_share"), **setting)
    page.record("gain on fresh deals", read_points(summary, "gain"), **setting)
    for cell in read_rows(card):
        threshold = read_number(cell, "knock", "hand value")
        name = "threshold (low to high could be best)"
        page.record(name, threshold, **setting, players_left=cell["players"], turn=cell["turn"])

    page.add_text(f"The threshold can also follow the turn and the players left. {card.headline}")
    page.add_chart("chart", "card")


def answer(sweep: cardsim.Result) -> str:
    best_rows = read_rows(sweep, "best")
    best_with_two = find_row(best_rows, players=2)["could_be_best"]
    best_with_four = find_row(best_rows, players=4)["could_be_best"]
    largest = max(best_rows, key=lambda row: row["over_par"])
    largest_gain = read_points(largest, "over_par")
    at_21 = find_row(read_rows(sweep), players=4, policy="threshold:knock=21")
    cost_of_21 = read_share(at_21, "win_share").over_par(players=4)
    return (
        "Against players who knock at 25, "
        f"the best threshold is {best_with_two} with two players and {best_with_four} with four, "
        f"but the most that any pick gains over 25 is {largest_gain} points (with {largest['players']} players), "
        f"while knocking at 21 costs {cost_of_21.without_sign()} with four."
    )
