"""At what hand should I knock?"""

import cardsim
from analysis.writing import Page, figure, rows


def main() -> None:
    page = Page("knock", "At what hand should I knock? Is “knock at 25” right?")
    sweep = cardsim.sweep("trettien", games="1.5M", out=page.folder / "sweep")
    best = rows(sweep, "best")
    page.text(f"{sweep.headline} No hand is worth 22 or 23, so 22–24 means any three cards of one suit.")
    page.table(
        {"players": row["players"], "could be best": row["could_be_best"], "pick": row["pick"]}
        | {"its gain on fresh deals (points)": figure(row, "over_par", "points")}
        for row in best
    )
    page.chart("sweep", "win_share")
    page.chart("sweep", "close_up")

    matrix = cardsim.matrix("trettien", vary="knock=24..29", players="2..6", games="1M", out=page.folder / "matrix")
    page.text(f"The best reply depends on what the others do. {matrix.headline}")
    page.chart("matrix", "matrix")

    card = cardsim.chart("trettien", players=4, games="100k", out=page.folder / "chart")
    page.text(f"The threshold can also follow the turn and the players left. {card.headline}")
    page.chart("chart", "card")

    two, four, most = best[0], best[2], max(best, key=lambda row: row["over_par"])
    low = next(row for row in rows(sweep) if row["players"] == 4 and row["policy"].endswith("=21"))
    page.finish(
        f"Against players who knock at 25, the best threshold is {two['could_be_best']} with two players and "
        f"{four['could_be_best']} with four, but the most that any pick gains over 25 is "
        f"{figure(most, 'over_par', 'points')} points (with {most['players']} players), while knocking at 21 "
        f"costs {figure(low, 'win_share', 'points', 1 / 4).lstrip('-')} with four."
    )
