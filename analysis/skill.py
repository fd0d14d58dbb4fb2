"""How much of each game is skill?"""

import cardsim
from analysis.writing import TITLES, Page, figure

# The better player, the three others, the longest series, and the games to play.
TABLES = (
    ("trettien", "threshold:knock=25", "random", 10, "400k"),
    ("trettien", "expert", "threshold:knock=25", 100, "1.2M"),
    ("trettien", "threshold:knock=28", "threshold:knock=25", 100_000, "200M"),
    ("hopp-i-havet", "memory", "random", 30, "1M"),
    ("hopp-i-havet", "expert", "memory", 100, "1.2M"),
)


def main() -> None:
    page, lines, answers = Page("skill", "How much is skill? How long must a series be to show it?"), [], []
    for number, (game, better, field, length, games) in enumerate(TABLES, 1):
        run = cardsim.series(
            game, better, field=field, length=length, games=games, out=page.folder / f"series_{number}"
        ).as_json()
        enough, too_few, single = run["enough_games"], run["too_few_games"], figure(run["rows"][0], "chance")
        needed = f"{too_few + 1:,} to {enough:,}" if enough else f"more than {too_few:,}"
        needed = str(enough) if enough == too_few + 1 else needed
        lines.append(
            {
                "game": TITLES[game],
                "one seat": f"`{better}`",
                "the others": f"`{field}`",
                "wins a game": single,
                "games to take 95% of series": needed,
            }
        )
        if better == "expert":
            answers.append(f"{single} of {TITLES[game]} games against `{field}` and needs a series of {needed} games")
    page.text(
        "Skill has no one figure: it is what one way of playing wins against another. All tables have four players, so "
        "luck alone gives 25%. The lengths run from just past the longest series "
        "shown to fall short to the shortest shown to suffice."
    )
    page.table(lines)
    page.chart("series_2", "series")
    page.chart("series_3", "series")
    page.finish(f"Where par is 25%, `expert` wins {answers[0]} to be 95% sure of it; it wins {answers[1]}.")
