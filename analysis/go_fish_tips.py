"""Which tips for Hopp i havet work?"""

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
from analysis.games import HOPP_I_HAVET
from analysis.page import Page

TABLE_SIZES = (2, 4)
TIPS = {
    "most_drawn": "ask whoever has drawn most",
    "just_drawn": "ask for the rank just drawn",
    "greedy": "ask for the rank you hold most of",
    "memory": "remember the asks",
}
# For each field and tip, the policy that follows the tip and otherwise plays as the field does.
FOLLOWERS = {
    "random": {tip: tip for tip in TIPS},
    "memory": {tip: f"{tip}:recall=1" for tip in TIPS if tip != "memory"},
}

SHORT_GAME = "books_to_win=3"
VARIANTS = {
    SHORT_GAME: "the short game: first to three books",
    "book_size=2": "pairs",
    "open_hands=true": "open hands",
}
ADULT = "memory"
CHILD = "memory:recall=0.3"
# The table that the variants are played at.
CHILDREN = {"players": 4, "field": CHILD}


class Company(NamedTuple):
    """The table at which a tip is tried."""

    field: str
    players: int


class ShortGame(NamedTuple):
    """What playing to three books changes."""

    change_in_asks: Figure
    change_in_adult_wins: Figure


def main() -> None:
    page = Page("go_fish_tips", "Which tips for Hopp i havet work, and what do its variants do?")
    gains = add_tips(page)
    add_recall(page)
    variants = add_variants(page)
    short_game = read_short_game(page, variants[SHORT_GAME])
    page.write(answer(gains[Company("random", players=4)], short_game))


def add_tips(page: Page) -> dict[Company, dict[str, Figure]]:
    """Adds what each tip gains in each company, and returns the gains."""
    companies = [Company(field, players) for field in FOLLOWERS for players in TABLE_SIZES]
    gains = {company: measure_gains(page, company) for company in companies}
    lines = []
    for tip, wording in TIPS.items():
        line: dict[str, object] = {"tip": wording}
        for company in companies:
            line[f"among `{company.field}`, {company.players} players"] = gains[company].get(tip, "")
        lines.append(line)

    page.add_text(
        "The points that one seat gains by a tip, when it otherwise plays as the others do. "
        "A tip is followed blindly here, even into an ask that was just refused. "
        "With two players there is only one player to ask, so the first tip changes nothing."
    )
    page.add_table(lines)
    return gains


def measure_gains(page: Page, company: Company) -> dict[str, Figure]:
    """Returns what each tip gains over playing as the field does."""
    field, players = company
    followers = FOLLOWERS[field]
    result = cardsim.compare(
        HOPP_I_HAVET,
        [*followers.values(), field],
        field=field,
        players=players,
        games="500k",
        out=page.raw_folder / f"{field}_{players}",
        overwrite=True,
    )
    pairs = read_rows(result)
    gains = {}
    for tip, policy in followers.items():
        gains[tip] = read_points(find_row(pairs, a=policy, b=field), "difference")
        page.record("gain over the field's own way", gains[tip], players=players, policy=policy, field=field)
    return gains


def add_recall(page: Page) -> None:
    """Adds how the win share grows with the part of the asks that a player remembers."""
    out = page.raw_folder / "recall"
    sweep = cardsim.sweep(HOPP_I_HAVET, vary="recall=0..1:0.1", players="2,4", games="200k", out=out, overwrite=True)
    page.record_win_shares("win share", sweep)
    page.add_chart("recall", "win_share")


def add_variants(page: Page) -> dict[str, cardsim.Result]:
    """Adds what each variant does to a game among children, and returns the studies by their rules."""
    results = {rule: compare_with_default(page, rule) for rule in VARIANTS}
    # Every study plays the default rules too, so any of them can give the first line.
    lines = [variant_line(page, results[SHORT_GAME], DEFAULT_RULES, label=DEFAULT_RULES)]
    for rule, name in VARIANTS.items():
        lines.append(variant_line(page, results[rule], rule, label=f"{name} (`{rule}`)"))

    page.add_heading("The variants")
    page.add_text(
        f"Four children who remember three asks in ten (`{CHILD}`). "
        f"In the last column, one seat goes to an adult who remembers all (`{ADULT}`); par is 25%. "
        "With open hands nobody needs to remember."
    )
    page.add_table(lines)
    return results


def compare_with_default(page: Page, rule: str) -> cardsim.Result:
    out = page.raw_folder / rule.replace("=", "_")
    return cardsim.variants(HOPP_I_HAVET, ADULT, field=CHILD, against=rule, games="200k", out=out, overwrite=True)


def variant_line(page: Page, result: cardsim.Result, rules: str, label: str) -> dict[str, object]:
    """Records the figures of one set of rules, and returns them as a line of the table."""
    rows = rows_by_figure(result, rules)
    figures = {
        "asks per game": read_number(rows["asks_per_game"], "value", "asks"),
        "the win is shared": read_share(rows["win_is_shared"], "value"),
        "the adult wins": read_share(rows["better_policy_wins"], "value"),
    }
    for name, figure in figures.items():
        page.record(name, figure, rules=rules, **CHILDREN)
    return {"rules": label, **figures}


def read_short_game(page: Page, result: cardsim.Result) -> ShortGame:
    """Records and returns the changes that the answer quotes."""
    rows = rows_by_figure(result, SHORT_GAME)
    change_in_asks = read_number(rows["asks_per_game"], "change", "asks", is_difference=True)
    change_in_adult_wins = read_points(rows["better_policy_wins"], "change")
    page.record("change in asks per game", change_in_asks, rules=SHORT_GAME, **CHILDREN)
    page.record("change in the adult's wins", change_in_adult_wins, rules=SHORT_GAME, **CHILDREN)
    return ShortGame(change_in_asks, change_in_adult_wins)


def answer(gains_among_random: dict[str, Figure], short_game: ShortGame) -> str:
    remembering = gains_among_random["memory"]
    most_drawn = gains_among_random["most_drawn"]
    verb = most_drawn.direction(up="gains", down="loses", unclear="makes no clear difference:")
    return (
        f"Among four who ask at random, remembering the asks gains {str(remembering).removeprefix('+')} points, "
        f"and asking whoever has drawn most {verb} {most_drawn.without_sign()}; "
        f"among forgetful children, playing to three books changes the length by {short_game.change_in_asks} asks "
        f"and an attentive player's wins by {short_game.change_in_adult_wins} points."
    )
