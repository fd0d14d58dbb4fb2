"""Measures how strong the masters are. These are sections of the master's page."""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, read_rows, read_share
from analysis.games import HOPP_I_HAVET, TITLES, TRETTIEN, USUAL_POLICIES
from analysis.house_rules import MAIN_RULE, OTHER_RULES, study_name
from analysis.page import Page

TABLE_SIZES = (2, 4)
# The masters were trained with seed 1.
SEED = 2
OPEN_HANDS = "open_hands=true"


class Table(NamedTuple):
    """The opponents of one seat, and the rules."""

    game: str
    field: str
    games: str
    rules: str = ""  # a house rule or a preset


AMONG_THRESHOLDS = Table(TRETTIEN, USUAL_POLICIES[TRETTIEN], "100k")
AMONG_EXPERTS = Table(TRETTIEN, "expert", "40k")
TABLES = (
    AMONG_THRESHOLDS,
    Table(TRETTIEN, "thumb", "40k"),
    AMONG_EXPERTS,
    Table(HOPP_I_HAVET, USUAL_POLICIES[HOPP_I_HAVET], "400k"),
    Table(HOPP_I_HAVET, "expert", "100k"),
    Table(HOPP_I_HAVET, USUAL_POLICIES[HOPP_I_HAVET], "400k", OPEN_HANDS),
)

# By policy, table and table size.
WinShares = dict[tuple[str, Table, int], Figure]


def measure_win_share(page: Page, policy: str, table: Table, players: int) -> Figure:
    game, field, games, rules = table
    name = study_name(f"{game}_{policy}_{field}_{players}_{rules}").replace(":", "_")
    key, is_house_rule, value = rules.partition("=")
    result = cardsim.simulate(
        game,
        policy,
        field=field,
        players=players,
        games=games,
        rules={key: value} if is_house_rule else None,
        preset=rules if rules and not is_house_rule else None,
        seed=SEED,
        out=page.raw_folder / name,
        overwrite=True,
    )
    win_share = read_share(read_rows(result)[0], "win_share")
    page.record("win share", win_share, game=game, players=players, policy=policy, field=field, rules=rules)
    return win_share


def add_strength(page: Page) -> WinShares:
    """Adds what each master and each expert wins at each table, and returns that."""
    win_shares: WinShares = {}
    lines = []
    for table in TABLES:
        against = f"`{table.field}`, with `{table.rules}`" if table.rules else f"`{table.field}`"
        line: dict[str, object] = {"game": TITLES[table.game], "against": against}
        for players in TABLE_SIZES:
            for policy in ("master", "expert"):
                win_shares[policy, table, players] = measure_win_share(page, policy, table, players)
                line[f"`{policy}`, {players} players"] = win_shares[policy, table, players]
        lines.append(line)

    page.add_heading("How strong it is")
    page.add_text("The win share of one seat. Par is 50% with two players, and 25% with four.")
    page.add_table(lines)
    return win_shares


def add_house_rules(page: Page) -> None:
    lines = []
    clear_wins = 0
    for rule in (MAIN_RULE, *OTHER_RULES):
        table = Table(TRETTIEN, "expert", "12k", rule)
        gains = {
            players: measure_win_share(page, "master", table, players).over_par(players) for players in TABLE_SIZES
        }
        clear_wins += sum(gain.low > 0 for gain in gains.values())
        lines.append({"rule": f"`{rule}`", **{f"{players} players": gain for players, gain in gains.items()}})

    page.add_heading("Under house rules")
    page.add_text(
        "This is what one Trettien master wins over par among experts, in points. "
        f"It is clearly ahead in {clear_wins} of {len(lines) * len(TABLE_SIZES)} cases."
    )
    page.add_table(lines)
