"""Is knocking riskier with more players?"""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, find_row, read_points, read_rows, read_share
from analysis.games import TRETTIEN
from analysis.opponents import FAMILY, GOOD, HASTY, PATIENT, WAYS, WHO_THEY_ARE, Opponents
from analysis.page import Page

OPPONENTS = (HASTY, PATIENT, GOOD, FAMILY)
MOST_PLAYERS = 9
USUAL_PLAYERS = 4
# With one life and no swimming, a larger part of the rounds is played by a full table.
ONE_LIFE = {"lives": 1, "swimming": False}
LOW_KNOCK = 21
USUAL_KNOCK = 24

# By the kind of table, and then by the number of players.
Risks = dict[Opponents, dict[int, Figure]]


class LowerKnock(NamedTuple):
    """What knocking at 21 gains over knocking at 24."""

    opponents: Opponents
    players: int
    way: str
    gain: Figure


def main() -> None:
    page = Page("knock_risk", "Is knocking riskier with more players? Should one knock lower then?")
    page.add_text(WHO_THEY_ARE)
    risks = add_risks(page)
    lower_knocks = add_lower_knocks(page)
    page.write(f"{answer_on_risk(risks)} {answer_on_knocking_lower(lower_knocks)}")


def add_risks(page: Page) -> Risks:
    """Adds how often the knocker loses a life."""
    risks = {opponents: measure_risks(page, opponents, rules=None) for opponents in OPPONENTS}
    with_one_life = measure_risks(page, HASTY, rules=ONE_LIFE)
    lines = [
        {
            "players at the start": players,
            **{opponents.words: risks[opponents].get(players, "") for opponents in OPPONENTS},
            f"{HASTY.words}, with one life": with_one_life[players],
        }
        for players in with_one_life
    ]
    page.add_heading("How often a knock costs the knocker a life")
    page.add_text(
        "Each column's players have all the seats. "
        "The family's mix changes with its size: with four players, two knock early. "
        "A large table shrinks as the game goes on, so its figures mix rounds of every size. "
        "A game of one life, with no swimming, has fewer of the small ones."
    )
    page.add_table(lines)
    return risks


def measure_risks(page: Page, opponents: Opponents, rules: dict[str, int] | None) -> dict[int, Figure]:
    risks = {}
    for players in range(max(len(opponents.field), 2), MOST_PLAYERS + 1):
        out = page.raw_folder / f"{'short' if rules else 'table'}_{opponents.name}_{players}"
        table = cardsim.simulate(
            TRETTIEN, field=opponents.field, players=players, games="300k", rules=rules, out=out, overwrite=True
        )
        risks[players] = read_share(find_row(read_rows(table, "details"), figure="knocker_loses"), "value")
        setting = {"players": players, "field": " + ".join(opponents.field)}
        page.record("the knocker loses a life", risks[players], rules="one life" if rules else "default", **setting)
    return risks


def add_lower_knocks(page: Page) -> list[LowerKnock]:
    found = []
    lines = []
    for opponents in OPPONENTS:
        for players in opponents.sizes:
            at_table = measure_lower_knocks(page, opponents, players)
            lines.append({"against": opponents.words, "players": players, **{each.way: each.gain for each in at_table}})
            found += at_table
    page.add_heading("Knocking lower")
    page.add_text(
        f"The points of win share that one seat gains by knocking at {LOW_KNOCK} instead of {USUAL_KNOCK}, "
        "with each way of swapping:"
    )
    page.add_table(lines)
    return found


def measure_lower_knocks(page: Page, opponents: Opponents, players: int) -> list[LowerKnock]:
    pairs = {way: [f"threshold:knock={knock},swaps={way}" for knock in (LOW_KNOCK, USUAL_KNOCK)] for way in WAYS}
    result = cardsim.compare(
        TRETTIEN,
        [policy for pair in pairs.values() for policy in pair],
        field=opponents.field,
        players=players,
        games="100k",
        out=page.raw_folder / f"lower_{opponents.name}_{players}",
        overwrite=True,
    )
    found = []
    for way, (low, usual) in pairs.items():
        gain = read_points(find_row(read_rows(result), a=low, b=usual), "difference")
        page.record(f"gain over {usual}", gain, players=players, field=" + ".join(opponents.field), policy=low)
        found.append(LowerKnock(opponents, players, way, gain))
    return found


def answer_on_risk(risks: Risks) -> str:
    changes = {opponents: risk[MOST_PLAYERS].less(risk[USUAL_PLAYERS]) for opponents, risk in risks.items()}
    riskier = [opponents.words for opponents, change in changes.items() if change.low > 0]
    others = [opponents.words for opponents, change in changes.items() if change.low <= 0]
    if not others:
        verdict = "A knock is riskier with nine players than with four, at every kind of table tried."
    elif not riskier:
        verdict = "A knock is no riskier with nine players than with four, at any kind of table tried."
    else:
        verdict = (
            f"That depends on the table. A knock is riskier with nine players than with four among {listed(riskier)}, "
            f"but not in {listed(others)}."
        )
    return (
        f"{verdict} With four players, the knocker loses a life in "
        f"{risks[HASTY][USUAL_PLAYERS]} of knocks among hasty players, "
        f"and in {risks[GOOD][USUAL_PLAYERS]} among good ones."
    )


def listed(words: list[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def answer_on_knocking_lower(lower_knocks: list[LowerKnock]) -> str:
    at_large_tables = [each for each in lower_knocks if each.players > 2]
    losing = sum(each.gain.high < 0 for each in at_large_tables)
    how_often = (
        "in every case tried" if losing == len(at_large_tables) else f"in {losing} of {len(at_large_tables)} cases"
    )
    paying = dict.fromkeys(
        f"a {each.way} player at a table of {each.players}" for each in lower_knocks if each.gain.low > 0
    )
    exception = f" The only cases in which it paid were of {' or '.join(paying)}." if paying else ""
    return f"With four or nine players, knocking at {LOW_KNOCK} instead of {USUAL_KNOCK} loses {how_often}.{exception}"
