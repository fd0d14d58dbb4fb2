"""Which tips for Hopp i havet work?"""

import cardsim
from analysis.writing import Page, Row, direction, figure, rows

GAME = "hopp-i-havet"
TIPS = {
    "most_drawn": "ask whoever has drawn most",
    "just_drawn": "ask for the rank just drawn",
    "greedy": "ask for the rank you hold most of",
}
VARIANTS = {
    "books_to_win=3": "the short game: first to three books",
    "book_size=2": "pairs",
    "open_hands=true": "open hands",
}


def gains(page: Page, field: str, policies: list[str], players: int) -> list[Row]:
    """Each policy's gain over the field's own way."""
    out = page.folder / f"{field}_{players}"
    result = cardsim.compare(GAME, [*policies, field], field=field, players=players, games="500k", out=out)
    return [pair for pair in rows(result) if pair["b"] == field]


def main() -> None:
    page = Page("go_fish_tips", "Which tips for Hopp i havet work, and what do its variants do?")
    forgetful = {players: gains(page, "random", [*TIPS, "memory"], players) for players in (2, 4)}
    attentive = {players: gains(page, "memory", [f"{tip}:recall=1" for tip in TIPS], players) for players in (2, 4)}
    page.text(
        "The points that one seat gains by a tip, when it otherwise plays as the others do. "
        "A tip is followed blindly here, even into an ask "
        "that was just refused. With two players there is only one player to ask, so the first tip changes nothing."
    )
    page.table(
        {"tip": tip}
        | {
            f"{company}, {players} players": figure(pairs[place], "difference", "points") if place < len(pairs) else ""
            for company, tables in (("among `random`", forgetful), ("among `memory`", attentive))
            for players, pairs in tables.items()
        }
        for place, tip in enumerate([*TIPS.values(), "remember the asks"])
    )
    cardsim.sweep(GAME, vary="recall=0..1:0.1", players="2,4", games="200k", out=page.folder / "recall")
    page.chart("recall", "win_share")

    lines: list[Row] = []
    effects = {}
    for rule, name in VARIANTS.items():
        result = cardsim.variants(
            GAME,
            "memory",
            field="memory:recall=0.3",
            against=rule,
            games="200k",
            out=page.folder / rule.replace("=", "_"),
        )
        figures = rows(result, "figures")
        for rules in ("default rules", rule)[bool(lines) :]:
            each = effects[rules] = {row["figure"]: row for row in figures if row["rules"] == rules}
            lines.append(
                {
                    "rules": f"{name} (`{rule}`)" if rules == rule else rules,
                    "asks per game": figure(each["asks_per_game"], "value", "number"),
                }
                | {
                    "the win is shared": figure(each["win_is_shared"], "value"),
                    "the adult wins": figure(each["better_policy_wins"], "value"),
                }
            )
    page.text(
        "## The variants\n\nFour children who remember three asks in "
        "ten (`memory:recall=0.3`). In the last column, one "
        "seat goes to an adult who remembers all (`memory`); par is 25%. With open hands nobody needs to remember."
    )
    page.table(lines)

    drawn, short = forgetful[4][0], effects["books_to_win=3"]
    page.finish(
        "Among four who ask at random, remembering the asks gains "
        f"{figure(forgetful[4][-1], 'difference', 'points').lstrip('+')} points, "
        "and asking whoever has drawn most "
        f"{direction(drawn, 'difference', 'gains', 'loses', 'makes no clear difference:')} "
        f"{figure(drawn, 'difference', 'points').lstrip('+-')}; among forgetful children, "
        "playing to three books changes the length by "
        f"{figure(short['asks_per_game'], 'change', 'number')} asks and an attentive player's wins by "
        f"{figure(short['better_policy_wins'], 'change', 'points')} points."
    )
