"""Sets a trained player's habits beside a plain player's. The expert's page and the master's have this section."""

from analysis.shared.claims import checked
from analysis.shared.figures import Figure
from analysis.shared.habits import (
    HABITS,
    KNOCKS,
    LOST_KNOCKS,
    NEXT_PLAYER_GETS_31,
    PASSES,
    TRACED_GAMES,
    Habit,
    measure_habits,
)
from analysis.shared.page import Page

TABLE_SIZES = (2, 4)
# At its defaults, this policy knocks at 25.
PLAIN = "threshold"

# By the policy and the table size.
Habits = dict[tuple[str, int], dict[Habit, Figure]]


def measure_beside_plain(trained: str) -> Habits:
    return {
        (policy, players): measure_habits(policy, players) for players in TABLE_SIZES for policy in (trained, PLAIN)
    }


def add_habits(page: Page, heading: str, trained: str, habits: Habits) -> None:
    answer = checked(
        f"The {trained} passes less and knocks less than a plain player, who knocks at 25. "
        "Its knocks cost it a life less often. It also lets the next player get 31 less often.",
        all(
            habits[PLAIN, players][habit].is_clearly_above(habits[trained, players][habit])
            for habit in (PASSES, KNOCKS, LOST_KNOCKS, NEXT_PLAYER_GETS_31)
            for players in TABLE_SIZES
        ),
    )
    page.add_section(heading, answer)
    page.add_text(f"Each column counts {TRACED_GAMES:,} games of Trettien against players who knock at 25.")
    names = {trained: f"the {trained}", PLAIN: "a plain player"}
    columns = {f"{names[policy]}, {players} players": shares for (policy, players), shares in habits.items()}
    lines = []
    for habit in HABITS:
        cells = {column: shares[habit] for column, shares in columns.items()}
        lines.append({"the share of": habit.name, **cells})
    page.add_table(lines)
