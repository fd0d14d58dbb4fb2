"""Is knocking riskier with more players?"""

import cardsim
from analysis.figures import DEFAULT_RULES, Figure, find_row, read_rows, read_share
from analysis.games import TRETTIEN, USUAL_POLICIES
from analysis.page import Page

TABLE_SIZES = range(2, 10)
# With one life and no swimming, a larger part of the rounds is played by a full table.
ONE_LIFE = {"lives": 1, "swimming": False}
LOW_THRESHOLDS = ("threshold:knock=20", "threshold:knock=21")


def main() -> None:
    page = Page("knock_risk", "Is knocking riskier with more players? Should one knock lower then?")
    risks = add_risks(page)
    sweep = add_thresholds(page)
    page.write(f"{answer_on_risk(risks)}; and {answer_on_knocking_lower(sweep)}.")


def add_risks(page: Page) -> dict[int, Figure]:
    """Adds how often the knocker loses a life, and returns that share for each table size."""
    risks = {}
    lines = []
    for players in TABLE_SIZES:
        usual = play_table(page, f"table_{players}", players, rules=None)
        one_life = play_table(page, f"short_{players}", players, rules=ONE_LIFE)
        risk = read_detail(usual, "knocker_loses")
        risk_with_one_life = read_detail(one_life, "knocker_loses")
        ended_by_31 = read_detail(usual, "rounds_ended_by_31")

        setting = {"players": players, "field": USUAL_POLICIES[TRETTIEN]}
        page.record("the knocker loses a life", risk, rules=DEFAULT_RULES, **setting)
        page.record("the knocker loses a life", risk_with_one_life, rules="one life and no swimming", **setting)
        page.record("rounds ended by 31", ended_by_31, rules=DEFAULT_RULES, **setting)
        lines.append(
            {
                "players at the start": players,
                "the knocker loses a life": risk,
                "the same, with one life": risk_with_one_life,
                "rounds ended by 31": ended_by_31,
            }
        )
        risks[players] = risk

    page.add_text(
        "Everyone knocks at 25. A large table shrinks as the game goes on, so its figures mix rounds of every size. "
        "A game of one life, with no swimming, has fewer of the small ones."
    )
    page.add_table(lines)
    return risks


def play_table(page: Page, study: str, players: int, rules: dict[str, int] | None) -> cardsim.Result:
    """Plays a table at which everyone knocks at 25."""
    out = page.raw_folder / study
    return cardsim.simulate(TRETTIEN, players=players, games="2M", rules=rules, out=out, overwrite=True)


def read_detail(result: cardsim.Result, name: str) -> Figure:
    """Returns a share from a study's table of details."""
    return read_share(find_row(read_rows(result, "details"), figure=name), "value")


def add_thresholds(page: Page) -> cardsim.Result:
    """Adds what low and high thresholds win at each table size, and returns the sweep."""
    out = page.raw_folder / "sweep"
    sweep = cardsim.sweep(TRETTIEN, vary="knock=20,21,24,28,31", games="1M", out=out, overwrite=True)
    page.record_win_shares("win share", sweep)
    page.add_text("What each threshold wins against a field that knocks at 25, as a multiple of an equal share:")
    page.add_chart("sweep", "by_players_relative")
    return sweep


def answer_on_risk(risks: dict[int, Figure]) -> str:
    with_two = risks[2]
    with_nine = risks[9]
    safest_size = min(risks, key=lambda players: risks[players].value)
    if with_nine.low > with_two.high:
        verdict = "It is riskier"
    elif with_nine.high < with_two.low:
        verdict = "It is safer"
    else:
        verdict = "The data cannot tell"
    return (
        f"{verdict}: among players who knock at 25, "
        f"the knocker loses a life in {with_two} of knocks with two players and {with_nine} with nine, "
        f"and least often with {safest_size}"
    )


def answer_on_knocking_lower(sweep: cardsim.Result) -> str:
    low_rows = [row for row in read_rows(sweep) if row["policy"] in LOW_THRESHOLDS]
    sizes_that_may_pay = sorted({row["players"] for row in low_rows if row["high"] >= 1 / row["players"]})
    verdict = f"may pay with {sizes_that_may_pay} players" if sizes_that_may_pay else "loses at every table size"
    at_21 = find_row(low_rows, players=9, policy="threshold:knock=21")
    gain = read_share(at_21, "win_share").over_par(players=9)
    return f"knocking at 20 or 21 {verdict} ({gain} points for 21 with nine)"
