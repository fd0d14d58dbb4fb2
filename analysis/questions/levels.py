"""How strong is each of the expert's levels?"""

from itertools import pairwise
from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, by_value, checked, count_clear_gains, find_row, read_rows, read_share
from analysis.shared.games import TITLES, TRETTIEN, USUAL_PLAYERS, USUAL_POLICIES
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Line, Opening, Page
from cardsim.text.wording import fair_share

LEVELS = (1, 2, 3, 4, 5)
TABLE_SIZES = (2, 4)
GAMES = "20k"
# The levels were set with seed 1.
SEED = 2


class Table(NamedTuple):
    game: str
    field: str
    players: int


# By the table, and then by the level.
WinShares = dict[Table, dict[int, Figure]]


def main() -> None:
    page = Page("levels", "How strong is each of the expert's levels?")
    tables = [
        Table(game, field, players)
        for game, usual_policy in USUAL_POLICIES.items()
        for field in (usual_policy, "expert")
        for players in TABLE_SIZES
    ]
    win_shares = {table: measure_levels(page, table) for table in tables}
    add_every_table(page, win_shares)
    page.write(opening(win_shares))


def measure_levels(page: Page, table: Table) -> dict[int, Figure]:
    game, field, players = table
    folder = f"{game}_{players}_{field.partition(':')[0]}"
    result = cardsim.sweep(
        game,
        "expert",
        vary={"level": LEVELS},
        field=field,
        players=players,
        games=GAMES,
        seed=SEED,
        **page.kept_in(folder),
    )
    page.record_win_shares(f"win share in {game}", result)
    rows = read_rows(result)
    return {level: read_share(find_row(rows, policy=f"expert:level={level}"), "win_share") for level in LEVELS}


def steps_between_levels(win_shares: WinShares) -> list[Figure]:
    """Returns what each level gains over the one below it, at every table."""
    return [higher.less(lower) for by_level in win_shares.values() for lower, higher in pairwise(by_level.values())]


def level_cells(by_level: dict[int, Figure]) -> Line:
    return {f"level {level}": win_share for level, win_share in by_level.items()}


def opening(win_shares: WinShares) -> Opening:
    usual = {game: win_shares[Table(game, field, USUAL_PLAYERS)] for game, field in USUAL_POLICIES.items()}
    verdict = checked(
        "Each level is clearly stronger than the one below it.",
        all(step.is_clear_gain for step in steps_between_levels(win_shares)),
    )
    closest = min(LEVELS, key=lambda level: abs(usual[TRETTIEN][level].over_fair_share(USUAL_PLAYERS).value))
    return Opening(
        answer=f"{verdict} In Trettien for four, level {closest} is the closest match for players who knock at 25.",
        table=[{"game": TITLES[game], **level_cells(by_level)} for game, by_level in usual.items()],
        note=f"The table has the four-player games that each level wins, where a fair share is "
        f"{fair_share(USUAL_PLAYERS)}. In Trettien and Scat the others knock at 25. "
        "In Hopp i havet they remember every ask.",
    )


def add_every_table(page: Page, win_shares: WinShares) -> None:
    steps = steps_between_levels(win_shares)
    page.add_section(
        "At every table tried",
        f"One level up adds from {min(steps, key=by_value).in_prose()} to {max(steps, key=by_value).in_prose()} "
        f"wins per 100 games. The gain is clear in {count_clear_gains(steps)} cases.",
    )
    page.add_text(
        "The table has the games that one expert of each level wins. "
        f"A fair share is {fair_share(2)} with two players, and {fair_share(4)} with four. "
        "In a command, write `expert:level=3`. [The manual](../../docs/experts.md#levels) tells how the levels play."
    )
    for (game, field, players), by_level in win_shares.items():
        page.add_line({"game": TITLES[game], "against": PLAYERS_OF[field], "players": players, **level_cells(by_level)})
