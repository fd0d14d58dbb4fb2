"""What does the expert do that a threshold does not?"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cardsim
from analysis.figures import Figure, find_row, read_points, read_rows, read_share
from analysis.games import HOPP_I_HAVET, TITLES, TRETTIEN, USUAL_POLICIES
from analysis.habits import GETS_31, HABITS, NEXT_PLAYER_GETS_31, TRACED_GAMES, Habit, measure_habits
from analysis.page import FIGURES_FILE, Page

KNOCK_25 = USUAL_POLICIES[TRETTIEN]
TABLE_SIZES = {TRETTIEN: (2, 4, 9), HOPP_I_HAVET: (2, 4)}
# Habits and challengers are measured at these sizes only.
SMALL_TABLE_SIZES = (2, 4)
FIELDS = {
    TRETTIEN: (KNOCK_25, "threshold:knock=21", "threshold:knock=29", "thumb"),
    HOPP_I_HAVET: (USUAL_POLICIES[HOPP_I_HAVET], "random", "greedy:recall=1"),
}
# Rounds of Trettien, and games of Hopp i havet.
CHALLENGER_EPISODES = {TRETTIEN: "10M", HOPP_I_HAVET: "4M"}
STRENGTH_SEED = 2
CHALLENGER_SEED = 2
# The parameters of the policy `thumb`. Setting one to 0 turns its rule off.
RULES_OF_THUMB = (
    "feed",
    "reserve",
    "bait",
    "made",
    "outs",
    "ace",
    "twins",
    "late",
    "last_life",
    "polish",
    "calm",
    "squeeze",
)

# By policy and table size.
Habits = dict[tuple[str, int], dict[Habit, Figure]]
# By table size.
WinShares = dict[int, Figure]


def main() -> None:
    page = Page("expert", "What does the expert do that a threshold does not?")
    habits = add_habits(page)
    expert_wins = add_strength(page)
    thumb_wins = add_rules_of_thumb(page, expert_wins)
    add_challengers(page)
    page.write(answer(habits, expert_wins, thumb_wins))


def add_habits(page: Page) -> Habits:
    """Adds the expert's habits beside a threshold's, and returns both."""
    habits: Habits = {}
    for players in SMALL_TABLE_SIZES:
        for policy in ("expert", "threshold"):
            habits[policy, players] = measure_habits(policy, players)

    lines = []
    for habit in HABITS:
        line: dict[str, object] = {"": habit.name}
        for (policy, players), shares in habits.items():
            page.record(habit.name, shares[habit], game=TRETTIEN, players=players, policy=policy, field=KNOCK_25)
            line[f"`{policy}`, {players} players"] = shares[habit]
        lines.append(line)

    page.add_heading("Its habits")
    page.add_text(
        f"One seat of Trettien against `{KNOCK_25}`, "
        f"in {TRACED_GAMES:,} traced games a column ([{FIGURES_FILE}]({FIGURES_FILE}))."
    )
    page.add_table(lines)
    return habits


def add_strength(page: Page) -> WinShares:
    """Adds what the expert wins against each field. Returns what it wins among players who knock at 25."""
    wins: dict[tuple[str, str], WinShares] = {}
    for game, fields in FIELDS.items():
        for field in fields:
            wins[game, field] = {players: measure_strength(page, game, field, players) for players in TABLE_SIZES[game]}

    lines = []
    for (game, field), win_shares in wins.items():
        cells = {f"{players} players": win_share for players, win_share in win_shares.items()}
        lines.append({"game": TITLES[game], "field": f"`{field}`", **cells})

    page.add_heading("How strong it is")
    page.add_text("The win share of one `expert`. Par is 50%, 25% and 11.1%.")
    page.add_table(lines)
    return wins[TRETTIEN, KNOCK_25]


def measure_strength(page: Page, game: str, field: str, players: int) -> Figure:
    """Returns the win share of one expert against a field."""
    games = "200k" if field == USUAL_POLICIES[game] else "40k"
    out = page.raw_folder / f"{game}_{players}_field_{FIELDS[game].index(field)}"
    result = cardsim.simulate(
        game, "expert", field=field, players=players, games=games, seed=STRENGTH_SEED, out=out, overwrite=True
    )
    win_share = read_share(find_row(read_rows(result), policy="expert"), "win_share")
    page.record("win share", win_share, game=game, players=players, policy="expert", field=field)
    return win_share


def add_rules_of_thumb(page: Page, expert_wins: WinShares) -> WinShares:
    """Adds what the rules of thumb earn, together and one by one. Returns what they win together."""
    thumb_wins = {}
    whole_line: dict[str, object] = {"": "all rules: win share"}
    edge_line: dict[str, object] = {"": "as a part of the expert's edge"}
    rule_lines: dict[str, dict[str, object]] = {rule: {"": f"`{rule}`"} for rule in RULES_OF_THUMB}
    for players in TABLE_SIZES[TRETTIEN]:
        win_share, earnings = measure_rules_of_thumb(page, players)
        part_of_edge = round(100 * win_share.over_par(players).value / expert_wins[players].over_par(players).value)

        column = f"{players} players"
        setting = {"game": TRETTIEN, "players": players, "policy": "thumb", "field": KNOCK_25}
        page.record("win share", win_share, **setting)
        whole_line[column] = win_share
        page.record_without_interval("part of the expert's edge", part_of_edge, "percent", **setting)
        edge_line[column] = f"about {part_of_edge}%"
        for rule, earning in earnings.items():
            page.record(f"lost without the rule {rule}", earning, **setting)
            rule_lines[rule][column] = earning
        thumb_wins[players] = win_share

    page.add_heading("What a person can keep of it")
    page.add_text(
        "The policy [`thumb`](../../docs/trettien.md#rules-of-thumb) turns the expert's habits into rules. "
        f"Each rule's row is the points lost when it alone is turned off, against `{KNOCK_25}`. "
        "The rules overlap, so the rows do not add up."
    )
    page.add_table([whole_line, edge_line, *rule_lines.values()])
    return thumb_wins


def measure_rules_of_thumb(page: Page, players: int) -> tuple[Figure, dict[str, Figure]]:
    """Returns the win share of `thumb`, and the points that it loses without each of its rules."""
    without = {rule: f"thumb:{rule}=0" for rule in RULES_OF_THUMB}
    policies = ["thumb", *without.values()]
    out = page.raw_folder / f"thumb_{players}"
    result = cardsim.compare(TRETTIEN, policies, players=players, games="200k", out=out, overwrite=True)

    win_share = read_share(find_row(read_rows(result, "entrants"), policy="thumb"), "win_share")
    pairs = read_rows(result)
    earnings = {rule: read_points(find_row(pairs, a="thumb", b=without[rule]), "difference") for rule in without}
    return win_share, earnings


def add_challengers(page: Page) -> None:
    """Adds what a network gains by training against the expert alone."""
    page.raw_folder.mkdir(parents=True, exist_ok=True)
    # Training uses one thread, so the two games train side by side.
    with ThreadPoolExecutor() as pool:
        trainings = {game: pool.submit(train_challenger, game, page.raw_folder) for game in CHALLENGER_EPISODES}

    lines = []
    for game, training in trainings.items():
        for players in SMALL_TABLE_SIZES:
            gain = measure_challenger(page, game, training.result(), players)
            lines.append({"game": TITLES[game], "players": players, "the challenger over par (points)": gain})

    page.add_heading("How far it can be exploited")
    page.add_text(
        "A challenger starts from the expert's weights and trains against the expert alone, "
        f"for {CHALLENGER_EPISODES[TRETTIEN]} rounds of Trettien "
        f"or {CHALLENGER_EPISODES[HOPP_I_HAVET]} games of Hopp i havet. "
        "Its gain is a floor. [`cardsim exploit` finds more](../master/README.md#how-far-each-can-be-exploited)."
    )
    page.add_table(lines)


def train_challenger(game: str, folder: Path) -> Path:
    """Returns the file of a challenger's weights. It always trains afresh, since the expert may have changed."""
    weights = folder / f"challenger_{game}.npz"
    cardsim.train(
        game,
        weights,
        episodes=CHALLENGER_EPISODES[game],
        against=["expert"],
        start="shipped",
        seed=CHALLENGER_SEED,
        overwrite=True,
    )
    return weights


def measure_challenger(page: Page, game: str, weights: Path, players: int) -> Figure:
    """Returns the challenger's win share over par among experts."""
    challenger = f"expert:weights={weights.as_posix()}"
    out = page.raw_folder / f"challenger_{game}_{players}"
    result = cardsim.simulate(game, challenger, field="expert", players=players, games="80k", out=out, overwrite=True)
    gain = read_share(find_row(read_rows(result), policy=challenger), "win_share").over_par(players)
    page.record("win share over par", gain, game=game, players=players, policy="the challenger", field="expert")
    return gain


def answer(habits: Habits, expert_wins: WinShares, thumb_wins: WinShares) -> str:
    expert = habits["expert", 4]
    threshold = habits["threshold", 4]
    return (
        "Among three players who knock at 25, "
        f"it gets 31 in {expert[GETS_31]} of rounds against a threshold's {threshold[GETS_31]}, "
        f"and lets the next player get it in {expert[NEXT_PLAYER_GETS_31]} against {threshold[NEXT_PLAYER_GETS_31]}; "
        f"it wins {expert_wins[4]} of games, and rules of thumb drawn from it win {thumb_wins[4]}."
    )
