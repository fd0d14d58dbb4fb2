"""Tries each hand to knock at with each way of swapping, at every kind of table. The page on knocking reads these."""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, Row, find_row, read_rows, read_share
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from analysis.shared.opponents import ALL_OPPONENTS, WAYS, Opponents
from analysis.shared.page import Page

KNOCKS = (20, 21, 24, 26, 28, 29, 30, 30.5, 31)


class Sweep(NamedTuple):
    """The rows of a sweep against one kind of opponent, at one table size."""

    opponents: Opponents
    players: int
    results: list[Row]
    best: list[Row]

    def best_row(self, way: str) -> Row:
        return find_row(self.best, swaps=way)

    def best_knocks(self, way: str) -> str:
        """Returns the hands that could be best to knock at, such as "28 or 29"."""
        return str(self.best_row(way)["could_be_best"])

    def best_share(self, way: str) -> Figure:
        """Returns what the best hand to knock at wins on fresh deals."""
        return read_share(self.best_row(way), "fresh_win_share")

    def gain_by_swapping(self, way: str, instead_of: str) -> Figure:
        """Returns what one way of swapping gains over another, when each has its best hand to knock at."""
        return self.best_share(way).less(self.best_share(instead_of))

    def gain_by_knocking(self, way: str, knock: int, instead_of: int) -> Figure:
        return self.share(way, knock).less(self.share(way, instead_of))

    def share(self, way: str, knock: int) -> Figure:
        return read_share(find_row(self.results, swaps=way, knock=knock), "win_share")


def play_sweeps(page: Page) -> list[Sweep]:
    sweeps = [sweep for opponents in ALL_OPPONENTS for sweep in _play_against(page, opponents)]
    for sweep in sweeps:
        for way in WAYS:
            policy = f"threshold:knock={sweep.best_row(way)['pick']},swaps={way}"
            setting = {"players": sweep.players, "policy": policy, "field": sweep.opponents.field_label}
            page.record("the pick's win share on fresh deals", sweep.best_share(way), **setting)
    return sweeps


def _play_against(page: Page, opponents: Opponents) -> list[Sweep]:
    result = cardsim.sweep(
        TRETTIEN,
        vary={"knock": KNOCKS, "swaps": tuple(WAYS)},
        field=opponents.field,
        players=opponents.sizes,
        games="150k",
        **page.kept_in(opponents.name),
    )
    page.record_win_shares("win share in the sweep", result)

    def rows_with(players: int, table: str) -> list[Row]:
        return [row for row in read_rows(result, table) if row["players"] == players]

    return [Sweep(opponents, size, rows_with(size, "results"), rows_with(size, "best")) for size in opponents.sizes]


def at_usual_size(sweeps: list[Sweep], opponents: Opponents) -> Sweep:
    return next(sweep for sweep in sweeps if sweep.opponents is opponents and sweep.players == USUAL_PLAYERS)
