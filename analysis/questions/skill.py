"""How much of each game is skill?"""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, checked, find_row, read_rows, read_share
from analysis.shared.games import HOPP_I_HAVET, KNOCK_25, TITLES, TRETTIEN, USUAL_PLAYERS
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Opening, Page
from cardsim.text.wording import fair_share

# What the page calls the better player.
PLAYER_OF = {
    "expert": "the expert",
    KNOCK_25: "one who knocks at 25",
    "threshold:knock=28": "one who knocks at 28",
    "memory": "one who remembers every ask",
}
# No table of people plays a series this long.
ENDLESS_SERIES = 10_000
# The chance to finish first that `series` counts as sure.
SURE = 0.95


class Contest(NamedTuple):
    """One better player against three others."""

    study: str
    game: str
    policy: str
    field: str
    longest_series: int
    games: str


class Outcome(NamedTuple):
    """How the better player does. It is sure of a series if it takes 95% of them."""

    wins_a_game: Figure
    too_few_games: int  # the longest series shown not to make it sure, or 0
    enough_games: int | None  # the shortest series shown to make it sure

    @property
    def games_needed(self) -> str:
        """The range in which the shortest sure series lies."""
        if self.enough_games is None:
            return f"more than {self.too_few_games:,}"
        if self.enough_games == self.too_few_games + 1:
            return str(self.enough_games)
        return f"{self.too_few_games + 1:,} to {self.enough_games:,}"


PLAIN_KNOCKER = Contest("series_1", TRETTIEN, KNOCK_25, "random", longest_series=10, games="400k")
TRETTIEN_EXPERT = Contest("series_2", TRETTIEN, "expert", KNOCK_25, longest_series=100, games="1.2M")
LATER_KNOCKER = Contest("series_3", TRETTIEN, "threshold:knock=28", KNOCK_25, longest_series=100_000, games="200M")
MEMORY = Contest("series_4", HOPP_I_HAVET, "memory", "random", longest_series=30, games="1M")
HOPP_I_HAVET_EXPERT = Contest("series_5", HOPP_I_HAVET, "expert", "memory", longest_series=100, games="1.2M")
CONTESTS = (PLAIN_KNOCKER, TRETTIEN_EXPERT, LATER_KNOCKER, MEMORY, HOPP_I_HAVET_EXPERT)


def main() -> None:
    page = Page("skill", "How much is skill? How many games does it take to show?")
    outcomes = {contest: play_series(page, contest) for contest in CONTESTS}
    add_large_edge(page, outcomes)
    add_small_edge(page, outcomes[LATER_KNOCKER])
    add_method(page)
    page.write(opening(outcomes))


def play_series(page: Page, contest: Contest) -> Outcome:
    """Returns how often the better player wins a game, and how long a series it needs."""
    result = cardsim.series(
        contest.game,
        contest.policy,
        field=contest.field,
        length=contest.longest_series,
        games=contest.games,
        **page.kept_in(contest.study),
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
    return Outcome(wins_a_game, too_few, enough)


def opening(outcomes: dict[Contest, Outcome]) -> Opening:
    expert = outcomes[TRETTIEN_EXPERT]
    advice = checked("To find the best player, play a long series.", expert.too_few_games > 1)
    return Opening(
        answer=f"{advice} "
        f"In Trettien, even the expert needs {expert.games_needed} games to be sure of finishing first.",
        table=[
            {
                "game": TITLES[contest.game],
                "the better player": PLAYER_OF[contest.policy],
                "against three": PLAYERS_OF[contest.field],
                "single games won": outcome.wins_a_game,
                "games needed to be sure": outcome.games_needed,
            }
            for contest, outcome in outcomes.items()
        ],
        note="“Sure” means finishing first in 95 series out of 100. "
        f"Luck alone would win {fair_share(USUAL_PLAYERS)} of single games.",
    )


def add_large_edge(page: Page, outcomes: dict[Contest, Outcome]) -> None:
    page.add_section(
        "A large edge",
        f"Trettien's expert needs {outcomes[TRETTIEN_EXPERT].games_needed} games against players who knock at 25. "
        f"Hopp i havet's expert needs {outcomes[HOPP_I_HAVET_EXPERT].games_needed} "
        "against players who remember every ask.",
    )
    add_series_chart(page, TRETTIEN_EXPERT, saved_as="series_expert.png")


def add_small_edge(page: Page, outcome: Outcome) -> None:
    verdict = checked("A small edge will never show at your table.", outcome.too_few_games >= ENDLESS_SERIES)
    page.add_section(
        "A small edge",
        f"{verdict} A player who knocks at 28 needs {outcome.games_needed} games against players who knock at 25.",
    )
    add_series_chart(page, LATER_KNOCKER, saved_as="series_knock_28.png")


def add_series_chart(page: Page, contest: Contest, saved_as: str) -> None:
    player = PLAYER_OF[contest.policy]
    others = PLAYERS_OF[contest.field]
    page.add_study_chart(
        contest.study,
        "series",
        title=f"How often {player} finishes first",
        setting=f"{TITLES[contest.game]}, with the default rules.",
        level_line=(SURE, f"sure: {SURE:.0%}"),
        saved_as=saved_as,
        shows=f"The chance to finish first in {TITLES[contest.game]}, by the length of the series. "
        f"One line is for {player}, and one for each of three {others}",
    )


def add_method(page: Page) -> None:
    page.add_section(
        "How skill is measured",
        "Skill has no one figure. It is what one way of playing wins against another. "
        "Only some lengths of series were tried, so the games needed are often a range. "
        "For example, “11 to 15” means that 10 games were clearly too few, and that 15 were clearly enough.",
    )
