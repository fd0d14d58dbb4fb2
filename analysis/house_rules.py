"""What do Trettien's house rules change?"""

from typing import NamedTuple

import cardsim
from analysis.figures import (
    DEFAULT_RULES,
    Figure,
    find_row,
    read_number,
    read_points,
    read_rows,
    read_share,
    rows_by_figure,
)
from analysis.games import TRETTIEN, USUAL_POLICIES
from analysis.page import Page

# The rule that the question is about. It gets more games than the others.
MAIN_RULE = "knock_from=second_circuit"
OTHER_RULES = (
    "knock_from=first_turn",
    "lives=1",
    "lives=5",
    "swimming=false",
    "deck=36",
    "three_of_a_kind=30",
    "three_of_a_kind=none",
    "three_aces=fire",
    "thirty_one_costs=lowest",
    "knock_after_swap=true",
    "knocker_penalty=2",
    "passing=false",
    "dealer_choice=true",
    "short_stock=showdown",
    "max_circuits=3",
    "ranked_triples=true",
    "knocker_tie=safe",
    "schwimmen",
)
# The table that a `variants` study plays by default.
SETTING = {"players": 4, "field": USUAL_POLICIES[TRETTIEN]}


class Effect(NamedTuple):
    """What one rule does. Each change is from the default rules."""

    change_in_turns: Figure
    change_in_master_wins: Figure
    seat_gap: Figure  # the best seat's win share less the worst seat's
    change_in_seat_gap: Figure
    rounds_stalled: Figure
    best_knock: str


def main() -> None:
    page = Page("house_rules", "What does barring knocks in the first circuit change? And the other house rules?")
    results = {MAIN_RULE: compare_with_default(page, MAIN_RULE, games="2M")}
    for rule in OTHER_RULES:
        results[rule] = compare_with_default(page, rule, games="80k")
    effects = {rule: read_effect(result, rule) for rule, result in results.items()}

    add_introduction(page, results[MAIN_RULE])
    add_effects(page, effects)
    add_default_seat_gap(page, results[MAIN_RULE])
    page.add_chart(study_name(MAIN_RULE), "seats")
    page.add_chart(study_name(MAIN_RULE), "length")
    page.write(answer(effects))


def study_name(rule: str) -> str:
    return rule.replace("=", "_")


def compare_with_default(page: Page, rule: str, games: str) -> cardsim.Result:
    out = page.raw_folder / study_name(rule)
    return cardsim.variants(TRETTIEN, "master", against=rule, games=games, out=out, overwrite=True)


def read_effect(result: cardsim.Result, rule: str) -> Effect:
    rows = rows_by_figure(result, rule)
    best = find_row(read_rows(result, "best"), rules=rule)
    return Effect(
        change_in_turns=read_number(rows["turns_per_game"], "change", "turns", is_difference=True),
        change_in_master_wins=read_points(rows["better_policy_wins"], "change"),
        seat_gap=read_points(rows["best_seat_over_worst"], "value"),
        change_in_seat_gap=read_points(rows["best_seat_over_worst"], "change"),
        rounds_stalled=read_share(rows["rounds_stalled"], "value"),
        best_knock=best["could_be_best"],
    )


def add_introduction(page: Page, result: cardsim.Result) -> None:
    """Adds the game's length and the master's win share under the default rules."""
    rows = rows_by_figure(result, DEFAULT_RULES)
    turns = read_number(rows["turns_per_game"], "value", "turns")
    master_wins = read_share(rows["better_policy_wins"], "value")
    page.record("turns per game", turns, rules=DEFAULT_RULES, **SETTING)
    page.record("the master's wins", master_wins, rules=DEFAULT_RULES, **SETTING)
    page.add_text(
        f"Four players who knock at 25 take {turns} turns for a game under the default rules, "
        f"and one `master` among them wins {master_wins}. "
        "The master has learnt the house rules, so a change in its wins tells how much a rule leaves to skill. "
        "Each row is one rule changed; among so many intervals, a few will miss."
    )


def add_effects(page: Page, effects: dict[str, Effect]) -> None:
    lines = []
    for rule, effect in effects.items():
        page.record("change in turns", effect.change_in_turns, rules=rule, **SETTING)
        page.record("change in the master's wins", effect.change_in_master_wins, rules=rule, **SETTING)
        page.record("best seat over worst", effect.seat_gap, rules=rule, **SETTING)
        page.record("change in best seat over worst", effect.change_in_seat_gap, rules=rule, **SETTING)
        page.record("rounds stalled", effect.rounds_stalled, rules=rule, **SETTING)
        lines.append(
            {
                "rule": f"`{rule}`",
                "change in turns": effect.change_in_turns,
                "change in the master's wins (points)": effect.change_in_master_wins,
                "best seat over worst (points)": effect.seat_gap,
                "rounds stalled": effect.rounds_stalled,
                "best knock": effect.best_knock,
            }
        )
    page.add_table(lines)


def add_default_seat_gap(page: Page, result: cardsim.Result) -> None:
    seat_gap = read_points(rows_by_figure(result, DEFAULT_RULES)["best_seat_over_worst"], "value")
    page.record("best seat over worst", seat_gap, rules=DEFAULT_RULES, **SETTING)
    page.add_text(f"Under the default rules the best seat leads the worst by {seat_gap} points.")


def answer(effects: dict[str, Effect]) -> str:
    barring = effects[MAIN_RULE]
    verb = barring.change_in_seat_gap.direction(up="widens", down="narrows", unclear="makes no clear difference to")
    lives_aside = [rule for rule in effects if not rule.startswith("lives=")]
    strongest_rule = max(lives_aside, key=lambda rule: abs(effects[rule].change_in_master_wins.value))
    return (
        "Among four players who knock at 25, "
        f"barring first-circuit knocks changes a game's length by {barring.change_in_turns} turns "
        f"and {verb} the gap between the best and worst seats ({barring.change_in_seat_gap} points); "
        f"lives aside, the largest change measured in a master's wins is from `{strongest_rule}` "
        f"({effects[strongest_rule].change_in_master_wins} points)."
    )
