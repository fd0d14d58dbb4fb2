"""How much of each game is skill?"""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, find_row, read_rows, read_share
from analysis.games import HOPP_I_HAVET, TITLES, TRETTIEN
from analysis.page import Page


class Contest(NamedTuple):
    """One better player against three others."""

    study: str
    game: str
    policy: str
    field: str
    longest_series: int
    games: str


class Outcome(NamedTuple):
    wins_a_game: Figure
    games_needed: str  # for the better player to take 95% of series


KNOCK_25 = Contest("series_1", TRETTIEN, "threshold:knock=25", "random", longest_series=10, games="400k")
TRETTIEN_EXPERT = Contest("series_2", TRETTIEN, "expert", "threshold:knock=25", longest_series=100, games="1.2M")
KNOCK_28 = Contest(
    "series_3", TRETTIEN, "threshold:knock=28", "threshold:knock=25", longest_series=100_000, games="200M"
)
MEMORY = Contest("series_4", HOPP_I_HAVET, "memory", "random", longest_series=30, games="1M")
HOPP_I_HAVET_EXPERT = Contest("series_5", HOPP_I_HAVET, "expert", "memory", longest_series=100, games="1.2M")
CONTESTS = (KNOCK_25, TRETTIEN_EXPERT, KNOCK_28, MEMORY, HOPP_I_HAVET_EXPERT)


def main() -> None:
    page = Page("skill", "How much is skill? How long must a series be to show it?")
    outcomes = {contest: play_series(page, contest) for contest in CONTESTS}
    lines = [
        {
            "game": TITLES[contest.game],
            "one seat": f"`{contest.policy}`",
            "the others": f"`{contest.field}`",
            "wins a game": outcome.wins_a_game,
            "games to take 95% of series": outcome.games_needed,
        }
        for contest, outcome in outcomes.items()
    ]
    page.add_text(
        "Skill has no one figure: it is what one way of playing wins against another. "
        "All tables have four players, so luck alone gives 25%. "
        "The lengths run from just past the longest series shown to fall short to the shortest shown to suffice."
    )
    page.add_table(lines)
    page.add_chart(TRETTIEN_EXPERT.study, "series", saved_as="series_expert")
    page.add_chart(KNOCK_28.study, "series", saved_as="series_knock_28")

    in_trettien = describe(TRETTIEN_EXPERT, outcomes[TRETTIEN_EXPERT])
    in_hopp_i_havet = describe(HOPP_I_HAVET_EXPERT, outcomes[HOPP_I_HAVET_EXPERT])
    page.write(f"Where par is 25%, `expert` wins {in_trettien} to be 95% sure of it; it wins {in_hopp_i_havet}.")


def play_series(page: Page, contest: Contest) -> Outcome:
    """Returns how often the better player wins a game, and how long a series it needs."""
    result = cardsim.series(
        contest.game,
        contest.policy,
        field=contest.field,
        length=contest.longest_series,
        games=contest.games,
        out=page.raw_folder / contest.study,
        overwrite=True,
    )
    summary = result.as_json()
    too_few = summary["too_few_games"]
    enough = summary["enough_games"]
    own_rows = [row for row in read_rows(result) if row["policy"] == contest.policy]

    setting = {"game": contest.game, "players": summary["players"], "policy": contest.policy, "field": contest.field}
    for row in own_rows:
        page.record("chance to take the series", read_share(row, "chance"), **setting, series_length=row["length"])
    if too_few:
        page.record_without_interval("longest series shown to fall short of 95%", too_few, "games", **setting)
    if enough:
        page.record_without_interval("shortest series shown to reach 95%", enough, "games", **setting)

    wins_a_game = read_share(find_row(own_rows, length=1), "chance")
    return Outcome(wins_a_game, describe_length(too_few, enough))


def describe_length(too_few: int, enough: int | None) -> str:
    """Returns the range in which the shortest sufficient series lies."""
    if enough is None:
        return f"more than {too_few:,}"
    if enough == too_few + 1:
        return str(enough)
    return f"{too_few + 1:,} to {enough:,}"


def describe(contest: Contest, outcome: Outcome) -> str:
    return (
        f"{outcome.wins_a_game} of {TITLES[contest.game]} games against `{contest.field}` "
        f"and needs a series of {outcome.games_needed} games"
    )
