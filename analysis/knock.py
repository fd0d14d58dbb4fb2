"""When should I knock, and how should I swap?"""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, Row, find_row, read_points, read_rows, read_share
from analysis.games import TRETTIEN
from analysis.opponents import ALL_OPPONENTS, FAMILY, HASTY, WAYS, WHO_THEY_ARE, Opponents
from analysis.page import Page

KNOCKS = (20, 21, 24, 26, 28, 29, 30, 30.5, 31)
THREE_OF_A_SUIT = 24
USUAL_PLAYERS = 4


class Table(NamedTuple):
    """One kind of opponent at one table size, with the rows of its sweep."""

    opponents: Opponents
    players: int
    results: list[Row]
    best: list[Row]

    @property
    def words(self) -> str:
        return f"{self.opponents.words}, {self.players} players"

    def best_row(self, way: str) -> Row:
        return find_row(self.best, swaps=way)

    def best_share(self, way: str) -> Figure:
        """Returns what the best threshold wins on fresh deals."""
        return read_share(self.best_row(way), "fresh_win_share")

    def share(self, way: str, knock: int) -> Figure:
        return read_share(find_row(self.results, swaps=way, knock=knock), "win_share")


def main() -> None:
    page = Page("knock", "When should I knock, and how should I swap?")
    tables = [table for opponents in ALL_OPPONENTS for table in play_tables(page, opponents)]
    add_best_thresholds(page, tables)
    add_what_is_general(page, tables)
    add_what_depends(page, tables)
    add_best_replies(page)
    page_shares = add_pages(page)
    page.write(answer(tables, page_shares[HASTY]))


def play_tables(page: Page, opponents: Opponents) -> list[Table]:
    sweep = cardsim.sweep(
        TRETTIEN,
        vary={"knock": KNOCKS, "swaps": WAYS},
        field=opponents.field,
        players=opponents.sizes,
        games="150k",
        out=page.raw_folder / opponents.name,
        overwrite=True,
    )
    page.record_win_shares("win share in the sweep", sweep)

    def rows_with(players: int, table: str) -> list[Row]:
        return [row for row in read_rows(sweep, table) if row["players"] == players]

    return [Table(opponents, size, rows_with(size, "results"), rows_with(size, "best")) for size in opponents.sizes]


def add_best_thresholds(page: Page, tables: list[Table]) -> None:
    lines = []
    for table in tables:
        line: dict[str, object] = {"against": table.opponents.words, "players": table.players}
        for way in WAYS:
            best = table.best_row(way)
            policy = f"threshold:knock={best['pick']},swaps={way}"
            setting = {"players": table.players, "policy": policy, "field": " + ".join(table.opponents.field)}
            page.record("the pick's win share on fresh deals", table.best_share(way), **setting)
            line[way] = f"**{best['could_be_best']}**: {table.best_share(way)}"
        lines.append(line)

    knocks = ", ".join(map(str, KNOCKS))
    page.add_text(
        f"One seat tried knocking at {knocks}, with each of four ways of swapping. "
        f"No hand is worth 22 or 23, so {THREE_OF_A_SUIT} means any three cards of one suit, and 31 means never. "
        f"{WHO_THEY_ARE} With two players, each of the family is tried alone."
    )
    page.add_text("Each cell has the hands that could be best to knock at, and what the pick wins on fresh deals.")
    page.add_table(lines)


def add_what_is_general(page: Page, tables: list[Table]) -> None:
    page.add_heading("Across all these tables")
    steps = [
        ("Swapping carefully instead of hastily", "careful", "hasty"),
        ("Swapping as the expert does instead of carefully", "expert", "careful"),
        ("Swapping patiently instead of hastily", "patient", "hasty"),
    ]
    lines = []
    for words, better, worse in steps:
        gains = [table.best_share(better).less(table.best_share(worse)) for table in tables]
        lines.append(range_line(f"{words}, each with its best hand to knock at", gains))
    gains = [table.share(way, THREE_OF_A_SUIT).less(table.share(way, 20)) for table in tables for way in WAYS]
    lines.append(range_line(f"Knocking at {THREE_OF_A_SUIT} instead of 20, with any way of swapping", gains))
    page.add_text("A change is a general gain only if it is clearly one in every case.")
    page.add_table(lines)


def range_line(change: str, gains: list[Figure]) -> dict[str, object]:
    return {
        "change": change,
        "clearly gains in": f"{sum(gain.low > 0 for gain in gains)} of {len(gains)} cases",
        "clearly loses in": sum(gain.high < 0 for gain in gains),
        "least (points)": min(gains, key=lambda gain: gain.value),
        "most (points)": max(gains, key=lambda gain: gain.value),
    }


def add_what_depends(page: Page, tables: list[Table]) -> None:
    page.add_heading("What the best hand to knock at depends on")
    usual = find_table(tables, HASTY)
    page.add_text(
        f"It depends on how you swap. Against hasty players with {USUAL_PLAYERS} at the table, "
        f"it is {usual.best_row('hasty')['could_be_best']} if you are hasty too, "
        f"and {usual.best_row('patient')['could_be_best']} if you are patient."
    )
    page.add_chart(HASTY.name, "win_share", saved_as="against_hasty")

    page.add_text(
        f"It depends on the opponents too. This is what a careful player gains by waiting for 29, "
        f"instead of knocking at {THREE_OF_A_SUIT}:"
    )
    gains = {table.words: table.share("careful", 29).less(table.share("careful", THREE_OF_A_SUIT)) for table in tables}
    in_order = sorted(gains.items(), key=lambda each: each[1].value)
    page.add_table([{"against": words, "gain (points)": gain} for words, gain in in_order])
    page.add_chart(FAMILY.name, "win_share", saved_as="against_family")


def add_best_replies(page: Page) -> None:
    """Adds the thresholds that a whole table could settle on."""
    page.add_heading("If everyone adapts")
    page.add_text(
        "The thresholds 21 and 24 to 29 were each tried against a whole table of each. `figures.csv` has the shares."
    )
    for way in ("hasty", "patient"):
        matrix = cardsim.matrix(
            TRETTIEN,
            f"threshold:swaps={way}",
            vary="knock=21,24..29",
            players="2..5",
            games="500k",
            out=page.raw_folder / f"matrix_{way}",
            overwrite=True,
        )
        page.record_win_shares("win share in the matrix", matrix)
        page.add_text(f"Among {way} players: {matrix.headline}")


def add_pages(page: Page) -> dict[Opponents, Figure]:
    """Adds what a person can win by following one printed page, and returns those shares."""
    shares = {}
    page.add_heading("One page to play by")
    page.add_text(
        "`cardsim chart trettien --page` picks the habits that earn most at a table, and when to knock there."
    )
    lines = []
    for opponents in (HASTY, FAMILY):
        out = page.raw_folder / f"page_{opponents.name}"
        result = cardsim.chart(
            TRETTIEN, field=opponents.field, players=USUAL_PLAYERS, page=True, out=out, overwrite=True
        )
        summary = result.as_json()
        setting = {"players": USUAL_PLAYERS, "policy": summary["policy"], "field": summary["field"]}
        page.record("the page's win share on fresh deals", read_share(summary, "win_share"), **setting)
        shares[opponents] = read_share(summary, "win_share")
        habits = []
        for habit in read_rows(result, "habits"):
            page.record(f"the worth of the habit {habit['habit']}", read_points(habit, "worth"), **setting)
            habits.append(f"{habit['title']} ({read_points(habit, 'worth')})")
        lines.append(
            {
                "against": f"{opponents.words}, {USUAL_PLAYERS} players",
                "the page wins": read_share(summary, "win_share"),
                "over knocking at 25 (points)": read_points(summary, "gain"),
                "its habits, and their worth in points": "; ".join(habits),
            }
        )
    page.add_table(lines)
    return shares


def find_table(tables: list[Table], opponents: Opponents) -> Table:
    return next(table for table in tables if table.opponents is opponents and table.players == USUAL_PLAYERS)


def answer(tables: list[Table], page_share: Figure) -> str:
    gains = [table.best_share("careful").less(table.best_share("hasty")) for table in tables]
    clear_gains = sum(gain.low > 0 for gain in gains)
    where = "every table tried" if clear_gains == len(gains) else f"{clear_gains} of the {len(gains)} tables tried"
    usual = find_table(tables, HASTY)
    return (
        f"Swap with care: that pays at {where}. Against three players who knock at 25, "
        f"the best threshold alone wins {usual.best_share('hasty')}, a printed page of habits wins {page_share}, "
        f"and the computer's careful swapping wins {usual.best_share('careful')}. "
        "No one hand is always the best to knock at, since that depends on your swapping and on the opponents."
    )
