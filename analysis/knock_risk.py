"""Is knocking riskier with more players?"""

import cardsim
from analysis.writing import Page, figure, rows

SIZES = range(2, 10)


def main() -> None:
    page = Page("knock_risk", "Is knocking riskier with more players? Should one knock lower then?")
    # With one life and no swimming, and everyone in until someone loses, most rounds are played by a full table.
    rules = {"lives": 1, "swimming": False}
    risks = {}
    for players in SIZES:
        run = cardsim.simulate("trettien", players=players, games="2M", out=page.folder / f"table_{players}")
        short = cardsim.simulate(
            "trettien", players=players, games="2M", rules=rules, out=page.folder / f"short_{players}"
        )
        risks[players] = [each.as_json()["details"] for each in (run, short)]
    page.text(
        "Everyone knocks at 25. A large table shrinks as the game goes on, so its figures mix rounds of every size. "
        "A game of one life, with no swimming, has fewer of the small ones."
    )
    page.table(
        {"players at the start": players, "the knocker loses a life": figure(whole["knocker_loses"], "value")}
        | {"the same, with one life": figure(short["knocker_loses"], "value")}
        | {"rounds ended by 31": figure(whole["rounds_ended_by_31"], "value")}
        for players, (whole, short) in risks.items()
    )

    sweep = cardsim.sweep("trettien", vary="knock=20,21,24,28,31", games="1M", out=page.folder / "sweep")
    page.text("What each threshold wins against a field that knocks at 25, as a multiple of an equal share:")
    page.chart("sweep", "by_players_relative")
    lower = [row for row in rows(sweep) if row["policy"].endswith(("=20", "=21"))]
    pays = sorted({row["players"] for row in lower if row["high"] >= 1 / row["players"]})
    nine = lower[-1]

    few, many = (risks[players][0]["knocker_loses"] for players in (SIZES[0], SIZES[-1]))
    safest = min(SIZES, key=lambda players: risks[players][0]["knocker_loses"]["value"])
    verdict = (
        "It is riskier"
        if many["low"] > few["high"]
        else "It is safer"
        if many["high"] < few["low"]
        else "The data cannot tell"
    )
    page.finish(
        f"{verdict}: among players who knock at 25, the knocker loses a life in {figure(few, 'value')} of knocks with "
        f"two players and {figure(many, 'value')} with nine, and least often with {safest}; and knocking at 20 or 21 "
        f"{f'may pay with {pays} players' if pays else 'loses at every table size'} "
        f"({figure(nine, 'win_share', 'points', 1 / 9)} points for 21 with nine)."
    )
