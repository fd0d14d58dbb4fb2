"""Measures what Hopp i havet's variants do to a game among children. This is a section of the page on its tips."""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import DEFAULT_RULES, Figure, checked, read_number, read_points, read_share, rows_by_figure
from analysis.shared.games import HOPP_I_HAVET, USUAL_PLAYERS
from analysis.shared.page import Page, folder_name
from cardsim.text.wording import fair_share

SHORT_GAME = "books_to_win=3"
PAIRS = "book_size=2"
OPEN_HANDS = "open_hands=true"
VARIANTS = {SHORT_GAME: "First to three books", PAIRS: "Collect pairs", OPEN_HANDS: "Open hands"}
ADULT = "memory"
CHILD = "memory:recall=0.3"
# The table that the variants are played at.
SETTING = {"players": USUAL_PLAYERS, "field": CHILD}
# An edge of fewer points than this is as good as none.
NO_EDGE = 0.1


class Outcome(NamedTuple):
    """The game under one set of rules."""

    asks: Figure
    shared_wins: Figure
    adult_wins: Figure


def add_variants(page: Page) -> None:
    results = {rule: compare_with_default(page, rule) for rule in VARIANTS}
    # Every study plays the default rules too, so any of them can give that outcome.
    outcomes = {DEFAULT_RULES: read_outcome(page, results[SHORT_GAME], DEFAULT_RULES)}
    for rule, result in results.items():
        outcomes[rule] = read_outcome(page, result, rule)

    page.add_section("The variants", advise_on_variants(outcomes))
    page.add_text(
        "Four children play, and each remembers three asks in ten. "
        "In the last column, an adult who remembers every ask takes one of the seats. "
        f"A fair share is {fair_share(USUAL_PLAYERS)}."
    )
    for rules, outcome in outcomes.items():
        page.add_line(
            {
                "rules": VARIANTS.get(rules, "The default rules"),
                "in commands": f"`{rules}`" if rules in VARIANTS else "",
                "asks per game": outcome.asks,
                "games with a shared win": outcome.shared_wins,
                "games that an adult wins": outcome.adult_wins,
            }
        )
    add_short_game(page, results[SHORT_GAME])


def compare_with_default(page: Page, rule: str) -> cardsim.Result:
    folder = folder_name(rule)
    return cardsim.variants(HOPP_I_HAVET, ADULT, field=CHILD, against=rule, games="200k", **page.kept_in(folder))


def read_outcome(page: Page, result: cardsim.Result, rules: str) -> Outcome:
    """Records and returns the figures of one set of rules."""
    rows = rows_by_figure(result, rules)
    outcome = Outcome(
        asks=read_number(rows["asks_per_game"], "value", "asks"),
        shared_wins=read_share(rows["win_is_shared"], "value"),
        adult_wins=read_share(rows["better_policy_wins"], "value"),
    )
    page.record("asks per game", outcome.asks, rules=rules, **SETTING)
    page.record("the win is shared", outcome.shared_wins, rules=rules, **SETTING)
    page.record("the adult wins", outcome.adult_wins, rules=rules, **SETTING)
    return outcome


def advise_on_variants(outcomes: dict[str, Outcome]) -> str:
    shortest = min(outcomes, key=lambda rules: outcomes[rules].asks.value)
    adult_edge = outcomes[OPEN_HANDS].adult_wins.over_fair_share(USUAL_PLAYERS)
    on_length = checked("For the shortest game, collect pairs.", shortest == PAIRS)
    on_fairness = checked(
        "To give children an equal chance, play with open hands. Then nobody needs to remember.",
        adult_edge.high < NO_EDGE,
    )
    return f"{on_length} {on_fairness}"


def add_short_game(page: Page, result: cardsim.Result) -> None:
    rows = rows_by_figure(result, SHORT_GAME)
    change_in_asks = read_number(rows["asks_per_game"], "change", "asks", is_difference=True)
    change_in_adult_wins = read_points(rows["better_policy_wins"], "change")
    page.record("change in asks per game", change_in_asks, rules=SHORT_GAME, **SETTING)
    page.record("change in the adult's wins", change_in_adult_wins, rules=SHORT_GAME, **SETTING)
    page.add_text(
        checked(
            f"Playing to three books saves {change_in_asks.in_prose()} asks per game. It does not help the children. "
            f"The adult gains {change_in_adult_wins.in_prose()} wins per 100 games by it.",
            change_in_asks.is_clear_loss and change_in_adult_wins.is_clear_gain,
        )
    )
