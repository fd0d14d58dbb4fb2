"""The one recommended way to play Trettien: its words, the study behind it, and its two charts.

`make run`, the README and the page on knocking all lead with it.
"""

from collections.abc import Callable

import cardsim
from analysis.shared.figures import Figure, checked, find_row, read_share
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from cardsim.api.result import findings_of
from cardsim.core.findings import FAIR_SHARE, Curve, LineChart, Panel
from cardsim.stats.estimate import Estimate, exactly
from cardsim.text.wording import fair_share

KNOCK = 24
KNOCK_WITH_TWO = 21
RULE = (
    "If a swap gives 31 or gains more than a point, make it. "
    f"Otherwise knock with {KNOCK} or more, or with {KNOCK_WITH_TWO} or more in a game for two."
)
WHY_THE_NUMBERS_DIFFER = (
    "Each way of swapping has its own best hand to knock at. A hasty player knocks even when a better card lies open, "
    "and so must wait for a higher hand. The printed page builds big hands, and so it waits longer too."
)

# The ways to play, as the tables name them.
BY_THE_RULE = "By the rule above"
BY_THE_PAGE = "By one printed page"
BY_THUMB = f"Swap by seven rules of thumb, and knock at {KNOCK}"
AS_EXPERT = "Play every move as the computer's expert does"

TABLE_SIZES = range(2, 10)
CURVE_NAME = "when_to_knock"
BY_PLAYERS_NAME = "by_players"

_KNOCKS = (21, 24, 26, 28, 29, 30)
_WAYS = {"patient": "patient: swap first", "hasty": "hasty: knock at once"}
_GAMES = "25k"
_GAMES_WON = "games that you win"


def knock_with(players: int) -> int:
    return KNOCK_WITH_TWO if players == 2 else KNOCK


class Recommendation:
    """Tries hands to knock at, hastily and patiently, at every table size. The opponents knock at 25."""

    def __init__(self, progress: Callable[[int, int], None] | None = None) -> None:
        self.result = cardsim.sweep(
            TRETTIEN,
            vary={"knock": _KNOCKS, "swaps": tuple(_WAYS)},
            players=TABLE_SIZES,
            games=_GAMES,
            progress=progress,
        )
        self._rows = findings_of(self.result).tables["results"]
        self._best = self.result.as_json()["best"]

    def wins(self, players: int) -> Estimate:
        """Returns the part of the games that the rule wins."""
        return self._share(players, "patient", knock_with(players))

    def figure(self, players: int) -> Figure:
        """Returns the same in percent."""
        wins = self.wins(players)
        return read_share({"wins": wins.value, "low": wins.low, "high": wins.high}, "wins")

    def answer(self) -> str:
        """Returns the rule and what it wins, as long as the games bear it out."""
        could_be_best = all(knock_with(players) in self._best_knocks(players, "patient") for players in TABLE_SIZES)
        always_gains = all(self.wins(players).low > 1 / players for players in TABLE_SIZES)
        return (
            f"{checked(RULE, could_be_best and always_gains)} "
            f"That wins {self.figure(USUAL_PLAYERS).in_prose()} of games against three players who knock at 25, "
            f"where a fair share is {fair_share(USUAL_PLAYERS)}."
        )

    def curve(self) -> LineChart:
        """Charts the games won by the hand to knock at, at the usual table."""
        curves = [
            Curve(
                words,
                _KNOCKS,
                [self._share(USUAL_PLAYERS, way, knock) for knock in _KNOCKS],
                marked=[KNOCK] if way == "patient" else [],
            )
            for way, words in _WAYS.items()
        ]
        panel = Panel("", curves, par=1 / USUAL_PLAYERS)
        return LineChart("the hand that you knock at", _GAMES_WON, [panel], marked_label="the rule")

    def by_players(self) -> LineChart:
        """Charts the games that the rule wins at each table size, beside a fair share."""
        shares = [self.wins(players) for players in TABLE_SIZES]
        bars = Curve(
            "gained by the rule", TABLE_SIZES, shares, style="bars", figures=[f"{each.value:.0%}" for each in shares]
        )
        par = Curve(FAIR_SHARE, TABLE_SIZES, [exactly(1 / players) for players in TABLE_SIZES], style="par bars")
        return LineChart("players", _GAMES_WON, [Panel("", [bars, par])])

    def _share(self, players: int, way: str, knock: int) -> Estimate:
        return find_row(self._rows, players=players, swaps=way, knock=knock)["win_share"]

    def _best_knocks(self, players: int, way: str) -> list[int]:
        policies = find_row(self._best, players=players, given={"swaps": way})["could_be_best"]
        return [knock for knock in _KNOCKS if f"threshold:knock={knock},swaps={way}" in policies]
