"""What do the two house rules in examples/trettien_house_rules.py change?"""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import (
    Figure,
    checked,
    find_row,
    read_number,
    read_points,
    read_rows,
    read_share,
    rows_by_figure,
)
from analysis.shared.games import KNOCK_25, USUAL_PLAYERS
from analysis.shared.page import Line, Opening, Page, folder_name

GAME = "examples/trettien_house_rules.py"
PLAIN = "default rules"
SWAP_TWO = "swap_two=true"
LOW_LIMIT = "least_to_knock=21"
HIGH_LIMIT = "least_to_knock=28"
# Each rule as a command takes it, and in a player's words.
RULES = {
    SWAP_TWO: "You may swap two cards",
    LOW_LIMIT: "A knock needs 21",
    "least_to_knock=26": "A knock needs 26",
    HIGH_LIMIT: "A knock needs 28",
    "least_to_knock=30": "A knock needs 30",
}
HASTY_KNOCKER = "threshold:knock=18"
TABLE_SIZES = (2, USUAL_PLAYERS, 6)


class Effect(NamedTuple):
    """The game under one rule, at one table size."""

    turns: Figure
    seat_gap: Figure  # the best seat's win share less the worst seat's
    hasty_wins: Figure
    best_knock: str


# By the number of players, and then by the rule.
Effects = dict[int, dict[str, Effect]]


def main() -> None:
    page = Page("own_rules", "What if you may swap two cards, or need a good hand to knock?")
    effects = {players: measure(page, players) for players in TABLE_SIZES}
    page.add_section(
        "At other tables",
        "The game is [the example](../../examples/trettien_house_rules.py) that "
        "[Your own game](../../docs/your-own-game.md) builds. Its players always make the swap that gives the highest "
        "hand, so a cleverer player may get more out of either rule. The best hand to knock at is among 21 and 24 to "
        "29. Where a knock needs more than that, a player knocks as soon as it is allowed.",
    )
    for players, by_rule in effects.items():
        for rule, effect in by_rule.items():
            details = {"best seat's lead, in wins per 100": effect.seat_gap, "best hand to knock at": effect.best_knock}
            page.add_line({"players": players, **line_for(rule, effect), **details})
    page.write(opening(effects[USUAL_PLAYERS]))


def measure(page: Page, players: int) -> dict[str, Effect]:
    effects: dict[str, Effect] = {}
    for rule in RULES:
        folder = page.kept_in(folder_name(f"{rule} {players}"))
        result = cardsim.variants(
            GAME, HASTY_KNOCKER, against=rule, field=KNOCK_25, players=players, games="400k", **folder
        )
        effects.setdefault(PLAIN, read_effect(result, PLAIN))
        effects[rule] = read_effect(result, rule)
    for rule, effect in effects.items():
        setting = {"rules": rule, "players": players, "field": KNOCK_25}
        page.record("turns per game", effect.turns, **setting)
        page.record("best seat over worst", effect.seat_gap, **setting)
        page.record(f"wins of {HASTY_KNOCKER}", effect.hasty_wins, **setting)
    return effects


def read_effect(result: cardsim.Result, rule: str) -> Effect:
    rows = rows_by_figure(result, rule)
    return Effect(
        turns=read_number(rows["moves_per_game"], "value", "turns"),
        seat_gap=read_points(rows["best_seat_over_worst"], "value"),
        hasty_wins=read_share(rows["better_policy_wins"], "value"),
        best_knock=find_row(read_rows(result, "best"), rules=rule)["could_be_best"],
    )


def line_for(rule: str, effect: Effect) -> Line:
    return {
        "rule": RULES.get(rule, "Neither"),
        "turns per game": effect.turns,
        "games won by knocking at 18": effect.hasty_wins,
    }


def opening(effects: dict[str, Effect]) -> Opening:
    plain = effects[PLAIN]
    shorter = 1 - effects[SWAP_TWO].turns.value / plain.turns.value
    longer = effects[HIGH_LIMIT].turns.value / plain.turns.value - 1
    on_swapping = checked(f"Swapping two cards cuts a game's turns by {shorter:.0%}.", shorter > 0)
    on_knocking = checked(
        f"A least hand to knock on helps those who would knock too soon. At 28 it adds {longer:.0%} to the turns.",
        effects[LOW_LIMIT].hasty_wins.is_clearly_above(plain.hasty_wins) and longer > 0,
    )
    return Opening(
        answer=f"{on_swapping} {on_knocking}",
        table=[line_for(rule, effect) for rule, effect in effects.items()],
        note="This is Trettien for four players who knock at 25. In the last column, one of them would rather knock at "
        "18. A fair share is 25%.",
    )
