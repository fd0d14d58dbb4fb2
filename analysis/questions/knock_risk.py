"""Is knocking riskier with more players?"""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, checked, find_row, read_gain, read_rows, read_share
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from analysis.shared.opponents import (
    FAMILY,
    HASTY,
    MAIN_OPPONENTS,
    WAYS,
    Opponents,
    add_ways_of_swapping,
    add_who_they_are,
)
from analysis.shared.page import Opening, Page
from cardsim.text.wording import listed

MOST_PLAYERS = 9
# With one life and no swimming, a larger part of the rounds is played by a full table.
ONE_LIFE = {"lives": 1, "swimming": False}
LOW_KNOCK = 21
USUAL_KNOCK = 24

# How often the knocker loses a life, by the kind of table and then by the number of players.
Risks = dict[Opponents, dict[int, Figure]]


class LowerKnock(NamedTuple):
    """What knocking at 21 gains over knocking at 24, at one table."""

    opponents: Opponents
    players: int
    gains: dict[str, Figure]  # by the way of swapping


def main() -> None:
    page = Page("knock_risk", "Is knocking riskier with more players? Should I knock lower then?")
    risks = {opponents: measure_risks(page, opponents, rules=None) for opponents in MAIN_OPPONENTS}
    with_one_life = measure_risks(page, HASTY, rules=ONE_LIFE)
    lower_knocks = [
        measure_lower_knock(page, opponents, players) for opponents in MAIN_OPPONENTS for players in opponents.sizes
    ]

    add_risks(page, risks, with_one_life)
    add_lower_knocks(page, lower_knocks)
    add_who_they_are(page, MAIN_OPPONENTS)
    page.write(opening(risks, lower_knocks))


def measure_risks(page: Page, opponents: Opponents, rules: dict[str, int] | None) -> dict[int, Figure]:
    risks = {}
    for players in range(max(len(opponents.field), 2), MOST_PLAYERS + 1):
        folder = f"{'short' if rules else 'table'}_{opponents.name}_{players}"
        table = cardsim.simulate(
            TRETTIEN, field=opponents.field, players=players, games="300k", rules=rules, **page.kept_in(folder)
        )
        risks[players] = read_share(find_row(read_rows(table, "details"), figure="knocker_loses"), "value")
        setting = {"players": players, "field": opponents.field_label}
        page.record("the knocker loses a life", risks[players], rules="one life" if rules else "default", **setting)
    return risks


def measure_lower_knock(page: Page, opponents: Opponents, players: int) -> LowerKnock:
    pairs = {way: [f"threshold:knock={knock},swaps={way}" for knock in (LOW_KNOCK, USUAL_KNOCK)] for way in WAYS}
    result = cardsim.compare(
        TRETTIEN,
        [policy for pair in pairs.values() for policy in pair],
        field=opponents.field,
        players=players,
        games="100k",
        **page.kept_in(f"lower_{opponents.name}_{players}"),
    )
    gains = {}
    for way, (low, usual) in pairs.items():
        gains[way] = read_gain(result, low, over=usual)
        page.record(f"gain over {usual}", gains[way], players=players, field=opponents.field_label, policy=low)
    return LowerKnock(opponents, players, gains)


def opening(risks: Risks, lower_knocks: list[LowerKnock]) -> Opening:
    answer = checked(
        "At most tables, a knock is riskier with nine players than with four. Do not knock lower because of that.",
        len(where_risk_grows(risks)) > len(risks) / 2 and does_lower_lose_at_large_tables(lower_knocks),
    )
    return Opening(
        answer=answer,
        table=[
            {
                "who is at the table": opponents.words,
                f"knocks that cost a life, with {USUAL_PLAYERS} players": risk[USUAL_PLAYERS],
                f"with {MOST_PLAYERS} players": risk[MOST_PLAYERS],
            }
            for opponents, risk in risks.items()
        ],
        note=f"This is Trettien. {describe_large_tables(lower_knocks)} "
        "Patient players take a better card before they knock, and good players follow rules of thumb. "
        "The family is an early knocker, one who holds out for 31, and a child.",
    )


def where_risk_grows(risks: Risks) -> list[Opponents]:
    return [opponents for opponents, risk in risks.items() if risk[MOST_PLAYERS].is_clearly_above(risk[USUAL_PLAYERS])]


def add_risks(page: Page, risks: Risks, with_one_life: dict[int, Figure]) -> None:
    growing = where_risk_grows(risks)
    page.add_section(
        "How often a knock costs the knocker a life",
        checked(
            f"From four players to nine, the risk grows among {listed([opponents.words for opponents in growing])}. "
            "It does not grow in a family.",
            set(risks) - set(growing) == {FAMILY},
        ),
    )
    for players in with_one_life:
        page.add_line(
            {
                "players at the start": players,
                **{opponents.words: risk.get(players, "") for opponents, risk in risks.items()},
                f"{HASTY.words}, with one life": with_one_life[players],
            }
        )
    page.add_text(
        "- The players that a column names fill all the seats.\n"
        "- The family's mix changes with its size. With four players, two of them knock early.\n"
        "- A large table shrinks as players go out, so its figures mix rounds of every size. "
        "The last column has fewer small rounds, because a player is out after one loss."
    )


def does_lower_lose_at_large_tables(lower_knocks: list[LowerKnock]) -> bool:
    return all(gain.is_clear_loss for table in lower_knocks if table.players > 2 for gain in table.gains.values())


def describe_large_tables(lower_knocks: list[LowerKnock]) -> str:
    return checked(
        f"With four or nine players, knocking at {LOW_KNOCK} did worse than knocking at {USUAL_KNOCK} "
        "in every case tried.",
        does_lower_lose_at_large_tables(lower_knocks),
    )


def add_lower_knocks(page: Page, lower_knocks: list[LowerKnock]) -> None:
    paying = {(way, table.players) for table in lower_knocks for way, gain in table.gains.items() if gain.is_clear_gain}
    exception = checked("Knocking at 21 paid only for a patient player with one opponent.", paying == {("patient", 2)})
    page.add_section("Knocking lower", f"{describe_large_tables(lower_knocks)} {exception}")
    page.add_text(
        f"The table has your extra wins per 100 games if you knock at {LOW_KNOCK} instead of {USUAL_KNOCK}. "
        "A minus means that you win less."
    )
    for table in lower_knocks:
        cells = {f"{way} swaps": gain for way, gain in table.gains.items()}
        page.add_line({"against": table.opponents.words, "players": table.players, **cells})
    add_ways_of_swapping(page)
