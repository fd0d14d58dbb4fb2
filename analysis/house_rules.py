"""What do Trettien's house rules change?"""

import cardsim
from analysis.writing import Page, Row, direction, figure, rows

FIRST = "knock_from=second_circuit"
OTHERS = (
    *("knock_from=first_turn", "lives=1", "lives=5", "swimming=false", "deck=36", "three_of_a_kind=30"),
    *("three_of_a_kind=none", "three_aces=fire", "thirty_one_costs=lowest", "knock_after_swap=true"),
    *(
        "knocker_penalty=2",
        "passing=false",
        "dealer_choice=true",
        "short_stock=showdown",
        "max_circuits=3",
        "schwimmen",
    ),
)


def changes(result: cardsim.Result) -> dict[str, Row]:
    return {row["figure"]: row for row in rows(result, "figures") if row["rules"] != "default rules"}


def main() -> None:
    page = Page("house_rules", "What does barring knocks in the first circuit change? And the other house rules?")
    results = {
        rule: cardsim.variants(
            "trettien", against=rule, games="2M" if rule == FIRST else "80k", out=page.folder / rule.replace("=", "_")
        )
        for rule in (FIRST, *OTHERS)
    }
    found = {rule: changes(result) for rule, result in results.items()}
    usual = {row["figure"]: row for row in rows(results[FIRST], "figures") if row["rules"] == "default rules"}
    page.text(
        f"Four players who knock at 25 take {figure(usual['turns_per_game'], 'value', 'number')} "
        "turns for a game under "
        "the default rules, and one `expert` among them wins "
        f"{figure(usual['better_policy_wins'], 'value')}. The expert "
        "was trained under those rules, so its figure may understate what skill could do under others. Each row is one "
        "rule changed; among so many intervals, a few will miss."
    )
    page.table(
        {
            "rule": f"`{rule}`",
            "change in turns": figure(each["turns_per_game"], "change", "number"),
            "change in the expert's wins (points)": figure(each["better_policy_wins"], "change", "points"),
            "best seat over worst (points)": figure(each["best_seat_over_worst"], "value", "points"),
            "rounds stalled": figure(each["rounds_stalled"], "value"),
            "best knock": rows(results[rule], "best")[-1]["could_be_best"],
        }
        for rule, each in found.items()
    )
    page.text(
        "Under the default rules the best seat leads the worst by "
        f"{figure(usual['best_seat_over_worst'], 'value', 'points')} points."
    )
    page.chart(FIRST.replace("=", "_"), "seats")
    page.chart(FIRST.replace("=", "_"), "length")

    length, gap = found[FIRST]["turns_per_game"], found[FIRST]["best_seat_over_worst"]
    largest = max(OTHERS[3:], key=lambda rule: abs(found[rule]["better_policy_wins"]["change"]))
    page.finish(
        f"Among four players who knock at 25, barring first-circuit knocks changes a game's length by "
        f"{figure(length, 'change', 'number')} turns and "
        f"{direction(gap, 'change', 'widens', 'narrows', 'makes no clear difference to')} "
        f"the gap between the best and worst seats ({figure(gap, 'change', 'points')} points); "
        "lives aside, the largest "
        f"change measured in an expert's wins is from `{largest}` "
        f"({figure(found[largest]['better_policy_wins'], 'change', 'points')} points)."
    )
