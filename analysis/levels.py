"""How strong is each of the expert's levels?"""

from itertools import pairwise

import cardsim
from analysis.figures import Figure, find_row, read_rows, read_share
from analysis.games import TITLES, USUAL_POLICIES
from analysis.page import Page

LEVELS = (1, 2, 3, 4, 5)
TABLE_SIZES = (2, 4)
GAMES = "20k"
# The levels were set with seed 1.
SEED = 2


def main() -> None:
    page = Page("levels", "How strong is each of the expert's levels?")
    lines = []
    steps = []
    for game, usual_policy in USUAL_POLICIES.items():
        for field in (usual_policy, "expert"):
            for players in TABLE_SIZES:
                win_shares = measure_levels(page, game, field, players)
                cells = {f"level {level}": win_share for level, win_share in zip(LEVELS, win_shares, strict=True)}
                lines.append({"game": TITLES[game], "against": f"`{field}`", "players": players, **cells})
                steps += [higher.less(lower) for lower, higher in pairwise(win_shares)]

    page.add_text(
        "Each cell is the win share of one `expert:level=N`. Par is 50% with two players, and 25% with four. "
        "[The manual](../../docs/experts.md#levels) tells how the levels play."
    )
    page.add_table(lines)
    page.write(answer(steps))


def measure_levels(page: Page, game: str, field: str, players: int) -> list[Figure]:
    """Returns each level's win share against a field, from the lowest level up."""
    out = page.raw_folder / f"{game}_{players}_{field.partition(':')[0]}"
    result = cardsim.sweep(
        game,
        "expert",
        vary={"level": LEVELS},
        field=field,
        players=players,
        games=GAMES,
        seed=SEED,
        out=out,
        overwrite=True,
    )
    page.record_win_shares(f"win share in {game}", result)
    rows = read_rows(result)
    return [read_share(find_row(rows, policy=f"expert:level={level}"), "win_share") for level in LEVELS]


def answer(steps: list[Figure]) -> str:
    clear_gains = sum(step.low > 0 for step in steps)
    smallest = min(steps, key=lambda step: step.value)
    largest = max(steps, key=lambda step: step.value)
    return (
        f"A level is clearly stronger than the one below it in {clear_gains} of {len(steps)} cases. "
        f"One step is worth from {smallest.without_sign()} to {largest.without_sign()} points, by game and table."
    )
