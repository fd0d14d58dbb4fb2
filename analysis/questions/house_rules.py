"""What do Trettien's house rules change?"""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import (
    DEFAULT_RULES,
    Figure,
    checked,
    find_row,
    read_number,
    read_points,
    read_rows,
    read_share,
    rows_by_figure,
)
from analysis.shared.games import KNOCK_25, TRETTIEN, USUAL_PLAYERS
from analysis.shared.page import Line, Opening, Page, folder_name
from cardsim.text.wording import fair_share

# The rule that the question is about. It gets more games than the others.
MAIN_RULE = "knock_from=second_circuit"
SWAP_AND_KNOCK = "knock_after_swap=true"
# Each rule as a command takes it, and in a player's words.
RULES = {
    MAIN_RULE: "No knock until everyone has had a turn",
    "knock_from=first_turn": "You may knock on the very first turn",
    "lives=1": "One life",
    "lives=5": "Five lives",
    "swimming=false": "You are out with your last life",
    "deck=36": "The deck has the sixes too",
    "three_of_a_kind=30": "Three of a kind counts 30",
    "three_of_a_kind=none": "Three of a kind is nothing special",
    "three_aces=fire": "Three aces end the round",
    "thirty_one_costs=lowest": "Only the lowest hand loses to a 31",
    SWAP_AND_KNOCK: "You may swap and knock in one turn",
    "knocker_penalty=2": "A knocker who loses pays two lives",
    "passing=false": "No passing",
    "dealer_choice=true": "The dealer chooses between two hands",
    "short_stock=showdown": "Hands are shown when the stock runs out",
    "max_circuits=3": "Hands are shown after three turns each",
    "ranked_triples=true": "A higher three of a kind beats a lower",
    "knocker_tie=safe": "A knocker who ties is safe",
    "schwimmen": "The rules of Schwimmen",
}
# The table that a `variants` study plays by default.
SETTING = {"players": USUAL_PLAYERS, "field": KNOCK_25}
# A rule changes little if it moves no figure by more than these.
FEW_TURNS = 2
FEW_POINTS = 1


class Defaults(NamedTuple):
    """The game under the default rules."""

    turns: Figure
    master_wins: Figure
    seat_gap: Figure  # the best seat's win share less the worst seat's


class Effect(NamedTuple):
    """What one rule does. Each change is from the default rules."""

    change_in_turns: Figure
    change_in_master_wins: Figure
    seat_gap: Figure
    change_in_seat_gap: Figure
    rounds_stalled: Figure
    best_knock: str


# By the rule.
Effects = dict[str, Effect]


def main() -> None:
    page = Page("house_rules", "What if nobody may knock until all have had a turn? What do other house rules change?")
    results = {rule: compare_with_default(page, rule) for rule in RULES}
    defaults = read_defaults(results[MAIN_RULE])
    effects = {rule: read_effect(result, rule) for rule, result in results.items()}
    record_figures(page, defaults, effects)

    add_main_rule(page, defaults, effects[MAIN_RULE])
    add_length_and_skill(page, effects)
    add_seats_and_knocks(page, defaults, effects)
    page.write(opening(defaults, effects))


# Measuring


def compare_with_default(page: Page, rule: str) -> cardsim.Result:
    games = "2M" if rule == MAIN_RULE else "80k"
    return cardsim.variants(TRETTIEN, "master", against=rule, games=games, **page.kept_in(folder_name(rule)))


def read_defaults(result: cardsim.Result) -> Defaults:
    rows = rows_by_figure(result, DEFAULT_RULES)
    return Defaults(
        turns=read_number(rows["turns_per_game"], "value", "turns"),
        master_wins=read_share(rows["better_policy_wins"], "value"),
        seat_gap=read_points(rows["best_seat_over_worst"], "value"),
    )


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


def record_figures(page: Page, defaults: Defaults, effects: Effects) -> None:
    page.record("turns per game", defaults.turns, rules=DEFAULT_RULES, **SETTING)
    page.record("the master's wins", defaults.master_wins, rules=DEFAULT_RULES, **SETTING)
    for rule, effect in effects.items():
        page.record("change in turns", effect.change_in_turns, rules=rule, **SETTING)
        page.record("change in the master's wins", effect.change_in_master_wins, rules=rule, **SETTING)
        page.record("best seat over worst", effect.seat_gap, rules=rule, **SETTING)
        page.record("change in best seat over worst", effect.change_in_seat_gap, rules=rule, **SETTING)
        page.record("rounds stalled", effect.rounds_stalled, rules=rule, **SETTING)
    page.record("best seat over worst", defaults.seat_gap, rules=DEFAULT_RULES, **SETTING)


# The page


def opening(defaults: Defaults, effects: Effects) -> Opening:
    most_luck, *_, most_skill = from_luck_to_skill(effects)
    verdict = checked("Barring knocks until all have had a turn changes little.", changes_little(effects[MAIN_RULE]))
    advice = checked(
        "To give weaker players a better chance, allow a swap and a knock in one turn.",
        most_luck == SWAP_AND_KNOCK and effects[most_luck].change_in_master_wins.is_clear_loss,
    )
    return Opening(
        answer=f"{verdict} {advice}",
        table=[
            {"house rule": RULES[rule], **length_and_skill_cells(effects[rule])}
            for rule in (MAIN_RULE, most_luck, most_skill)
        ],
        note="This is Trettien for four players who knock at 25. "
        f"Under the default rules, their game takes {defaults.turns.in_prose()} turns. "
        f"A master in one of the seats wins {defaults.master_wins.in_prose()} of games, "
        f"where a fair share is {fair_share(USUAL_PLAYERS)}. "
        "The more it wins, the more a rule rewards skill.",
    )


def changes_little(effect: Effect) -> bool:
    return (
        abs(effect.change_in_turns.value) < FEW_TURNS
        and abs(effect.change_in_master_wins.value) < FEW_POINTS
        and abs(effect.change_in_seat_gap.value) < FEW_POINTS
    )


def from_luck_to_skill(effects: Effects) -> list[str]:
    """Returns the rules in the order of what the master wins. The number of lives is left aside."""
    rules = [rule for rule in effects if not rule.startswith("lives=")]
    return sorted(rules, key=lambda rule: effects[rule].change_in_master_wins.value)


def length_and_skill_cells(effect: Effect) -> Line:
    return {
        "extra turns per game": effect.change_in_turns,
        "the master's extra wins per 100 games": effect.change_in_master_wins,
    }


def add_main_rule(page: Page, defaults: Defaults, effect: Effect) -> None:
    page.add_section(
        RULES[MAIN_RULE],
        checked(
            "This rule makes a game slightly longer. It does little to even out the seats.",
            changes_little(effect) and effect.change_in_turns.is_clear_gain,
        ),
    )
    rows = [
        ("turns per game", defaults.turns, effect.change_in_turns),
        ("games that a master wins", defaults.master_wins, effect.change_in_master_wins),
        ("the best seat's lead over the worst, in wins per 100 games", defaults.seat_gap, effect.change_in_seat_gap),
    ]
    for name, value, change in rows:
        page.add_line({"figure": name, "by default": value, "change": change})
    page.add_study_chart(
        folder_name(MAIN_RULE),
        "seats",
        title="What each seat wins, with the rule and without it",
        setting="Trettien for four players who knock at 25.",
        saved_as="seats.png",
        shows="How far each of the four seats is from a fair share of the wins, with this rule and without it",
    )


def add_length_and_skill(page: Page, effects: Effects) -> None:
    most_luck, *_, most_skill = from_luck_to_skill(effects)
    page.add_section(
        "What each rule does to length and skill",
        f"Skill counts most under “{RULES[most_skill]}”. It counts least under “{RULES[most_luck]}”. "
        "This ranking leaves out the rules that change the number of lives.",
    )
    page.add_text(
        "Each row is one change from [the default rules](../../docs/trettien.md#house-rules). "
        "The master has learnt the house rules, so its wins tell how much a rule leaves to skill. "
        "About one interval in 20 misses the true figure."
    )
    for rule, effect in effects.items():
        page.add_line({"house rule": RULES[rule], "in commands": f"`{rule}`", **length_and_skill_cells(effect)})


def add_seats_and_knocks(page: Page, defaults: Defaults, effects: Effects) -> None:
    page.add_section(
        "What each rule does to seats and knocks",
        checked("No rule makes the seats equal.", all(effect.seat_gap.is_clear_gain for effect in effects.values())),
    )
    page.add_text(
        f"By default, the best seat wins {defaults.seat_gap.in_prose()} more games in 100 than the worst. "
        "A round *stalls* when the hands must be shown although nobody has knocked or reached 31. "
        "Where several hands to knock at are named, the games cannot tell which is best."
    )
    page.add_text(
        "The hands to knock at are for a hasty player, who knocks even when a better card lies open. "
        "[Other ways of swapping](../knock/README.md) have other best hands. "
        "“22–24” is one choice, since no hand is worth 22 or 23."
    )
    for rule, effect in effects.items():
        page.add_line(
            {
                "house rule": RULES[rule],
                "the best seat's lead, in wins per 100 games": effect.seat_gap,
                "rounds that stall": effect.rounds_stalled,
                "best hand to knock at": effect.best_knock,
            }
        )
