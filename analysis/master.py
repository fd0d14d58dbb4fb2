"""What does the master do that a person can copy?"""

from analysis.games import TRETTIEN, USUAL_POLICIES
from analysis.habits import HABITS, TRACED_GAMES, measure_habits
from analysis.master_exploits import Gains, add_exploits, add_mixed_moves
from analysis.master_knocks import PLAYERS, Copying, add_copying, add_knocks
from analysis.master_strength import AMONG_THRESHOLDS, TABLE_SIZES, WinShares, add_house_rules, add_strength
from analysis.page import Page


def main() -> None:
    page = Page("master", "What does the master do that a person can copy? How strong is it?")
    copying = add_copying(page)
    add_knocks(page)
    add_habits(page)
    win_shares = add_strength(page)
    add_house_rules(page)
    gains = add_exploits(page)
    add_mixed_moves(page)
    page.write(answer(copying, win_shares, gains))


def add_habits(page: Page) -> None:
    field = USUAL_POLICIES[TRETTIEN]
    lines: dict[str, dict[str, object]] = {habit.name: {"": habit.name} for habit in HABITS}
    for players in TABLE_SIZES:
        for policy in ("master", "threshold"):
            for habit, share in measure_habits(policy, players).items():
                page.record(habit.name, share, game=TRETTIEN, players=players, policy=policy, field=field)
                lines[habit.name][f"`{policy}`, {players} players"] = share

    page.add_heading("Its other habits")
    page.add_text(
        f"One seat of Trettien against `{field}`, in {TRACED_GAMES:,} traced games a column. "
        "For rules on swapping, see [the rules of thumb](../expert/README.md#what-a-person-can-keep-of-it)."
    )
    page.add_table(list(lines.values()))


def answer(copying: Copying, win_shares: WinShares, gains: Gains) -> str:
    master_wins = win_shares["master", AMONG_THRESHOLDS, PLAYERS]
    best_gain = max(gains.values(), key=lambda gain: gain.value)
    return (
        "In Trettien, knock on any three cards of one suit. "
        "Wait if you hold an ace and a ten of one suit, or if the middle has the next player's suit. "
        "Against three players who knock at 25, "
        f"four such rules gain {copying.gain.without_sign()} points over the best threshold. "
        f"The master itself wins {master_wins} there. "
        "It is not unbeatable. "
        f"With two players, a search that knows it exactly gains {best_gain.without_sign()} points."
    )
