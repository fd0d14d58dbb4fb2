"""Measures how strong the masters are. These are sections of the master's page."""

from typing import NamedTuple

import cardsim
from analysis.questions.house_rules import RULES
from analysis.shared.figures import Figure, checked, count_clear_gains, first_win_share
from analysis.shared.games import HOPP_I_HAVET, TITLES, TRETTIEN, USUAL_POLICIES
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Line, Page, folder_name
from cardsim.text.wording import fair_share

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
    name = folder_name(f"{game}_{policy}_{field}_{players}_{rules}")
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
        **page.kept_in(name),
    )
    win_share = first_win_share(result)
    page.record("win share", win_share, game=game, players=players, policy=policy, field=field, rules=rules)
    return win_share


def add_strength(page: Page) -> WinShares:
    """Adds what each master and each expert wins at each table, and returns that."""
    win_shares = {
        (policy, table, players): measure_win_share(page, policy, table, players)
        for table in TABLES
        for players in TABLE_SIZES
        for policy in ("master", "expert")
    }
    page.add_section("How strong it is", describe_strength(win_shares))
    page.add_text(
        "The table has the games that one master or one expert wins. "
        f"A fair share is {fair_share(2)} with two players, and {fair_share(4)} with four."
    )
    for table in TABLES:
        page.add_line(strength_line(table, win_shares))
    return win_shares


def describe_strength(win_shares: WinShares) -> str:
    def lead_over_expert(table: Table, players: int) -> Figure:
        return win_shares["master", table, players].less(win_shares["expert", table, players])

    verdict = checked(
        "In Trettien, the master clearly beats the expert when the two meet.",
        all(lead_over_expert(AMONG_EXPERTS, players).is_clear_gain for players in TABLE_SIZES),
    )
    others = [lead_over_expert(table, players) for table in TABLES if table != AMONG_EXPERTS for players in TABLE_SIZES]
    largest = max(others, key=lambda lead: abs(lead.value))
    return f"{verdict} At every other table, the two are within {largest.in_prose()} wins per 100 games of each other."


def strength_line(table: Table, win_shares: WinShares) -> Line:
    against = PLAYERS_OF[table.field]
    if table.rules == OPEN_HANDS:
        against += ", with open hands"
    cells = {
        f"the {policy}, {players} players": win_shares[policy, table, players]
        for players in TABLE_SIZES
        for policy in ("master", "expert")
    }
    return {"game": TITLES[table.game], "against": against, **cells}


def add_house_rules(page: Page) -> None:
    table_lines = []
    all_gains: list[Figure] = []
    for rule, words in RULES.items():
        table = Table(TRETTIEN, "expert", "12k", rule)
        gains = {
            f"{players} players": measure_win_share(page, "master", table, players).over_fair_share(players)
            for players in TABLE_SIZES
        }
        all_gains += gains.values()
        table_lines.append({"house rule": words, "in commands": f"`{rule}`", **gains})

    page.add_section(
        "Under house rules",
        f"Trettien's master clearly beats the expert in {count_clear_gains(all_gains)} cases tried.",
    )
    page.add_text("One master plays against experts. The table has its extra wins per 100 games, beyond a fair share.")
    for line in table_lines:
        page.add_line(line)
