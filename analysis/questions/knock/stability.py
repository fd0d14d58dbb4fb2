"""Finds the hands to knock at that a whole table could settle on. This is a section of the page on knocking."""

import cardsim
from analysis.shared.figures import Row, checked
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from analysis.shared.page import Page
from cardsim.text.wording import listed

# What is stable, by the way of swapping and then by the number of players.
Stability = dict[str, dict[int, Row]]


def measure_stability(page: Page) -> Stability:
    stability = {}
    for way in ("hasty", "patient"):
        matrix = cardsim.matrix(
            TRETTIEN,
            f"threshold:swaps={way}",
            vary="knock=21,24..29",
            players="2..5",
            games="500k",
            **page.kept_in(f"matrix_{way}"),
        )
        page.record_win_shares("win share in the matrix", matrix)
        stability[way] = {row["players"]: row for row in matrix.as_json()["stability"]}
    return stability


def add_stability(page: Page, stability: Stability) -> None:
    stable = stability["patient"][USUAL_PLAYERS]["stable"]
    answer = f"If four patient players all knock at {' or '.join(stable)}, none of them gains by changing."
    page.add_section("If everyone adapts", checked(answer, bool(stable)))
    page.add_text(
        "A table has settled when no one player gains by knocking at another hand. "
        "The hands 21 and 24 to 29 were each tried against a whole table of each. "
        "“Perhaps” marks a hand that the games can neither confirm nor rule out."
    )
    for players in stability["patient"]:
        cells = {f"{way} players settle on": _describe(rows[players]) for way, rows in stability.items()}
        page.add_line({"players": players, **cells})


def _describe(row: Row) -> str:
    """Returns a phrase such as "28, and perhaps 27"."""
    unsure = [knock for knock in row["could_be_stable"] if knock not in row["stable"]]
    phrases = []
    if row["stable"]:
        phrases.append(listed(row["stable"], "or"))
    if unsure:
        phrases.append(f"perhaps {listed(unsure, 'or')}")
    return ", and ".join(phrases) or "none"
