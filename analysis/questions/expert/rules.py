"""Measures the rules of thumb drawn from the expert, together and one by one. This is a section of its page."""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import (
    Figure,
    checked,
    first_win_share,
    read_gain,
)
from analysis.shared.games import KNOCK_25, TRETTIEN, USUAL_PLAYERS
from analysis.shared.page import Page

# The parameters of the policy `thumb`, and their rules in a player's words. Setting one to 0 turns its rule off.
RULES_OF_THUMB = {
    "feed": "Do not leave a card that the next players collect",
    "reserve": "Leave a card that you can use on your next turn",
    "bait": "Above all, leave a card that would give you 31",
    "made": "Prefer a hand of 24 or more",
    "outs": "Prefer a hand that an unseen card would bring to 31",
    "ace": "Keep aces",
    "twins": "Keep a pair in a hand under 24",
    "late": "Knock on less once everyone has had a turn",
    "last_life": "Knock on less when the next loss puts you out",
    "polish": "Take a better card before you knock",
    "calm": "Do not knock while the middle helps the next players",
    "squeeze": "Knock when you know that a lone opponent cannot catch up",
}


class Thumb(NamedTuple):
    """What the rules of thumb earn at one table size."""

    win_share: Figure
    part_of_edge: int  # the percentage that it keeps of what the expert wins over a fair share
    worth: dict[str, Figure]  # what it loses without each rule


def measure_rules_of_thumb(page: Page, players: int, expert_wins: Figure) -> Thumb:
    without = {rule: f"thumb:{rule}=0" for rule in RULES_OF_THUMB}
    policies = ["thumb", *without.values()]
    result = cardsim.compare(TRETTIEN, policies, players=players, games="200k", **page.kept_in(f"thumb_{players}"))

    win_share = first_win_share(result)
    part_of_edge = round(100 * win_share.over_fair_share(players).value / expert_wins.over_fair_share(players).value)
    worth = {rule: read_gain(result, "thumb", over=without[rule]) for rule in without}

    setting = {"game": TRETTIEN, "players": players, "policy": "thumb", "field": KNOCK_25}
    page.record("win share", win_share, **setting)
    page.record_without_interval("part of the expert's edge", part_of_edge, "percent", **setting)
    for rule, loss in worth.items():
        page.record(f"lost without the rule {rule}", loss, **setting)
    return Thumb(win_share, part_of_edge, worth)


def add_rules_of_thumb(page: Page, thumbs: dict[int, Thumb]) -> None:
    """Adds what the rules earn. `thumbs` goes by the number of players."""
    usual = thumbs[USUAL_PLAYERS]
    ranking = sorted(RULES_OF_THUMB, key=lambda rule: usual.worth[rule].value, reverse=True)
    first, second, third, *_ = ranking
    lead = checked("Two rules earn most:", usual.worth[second].is_clearly_above(usual.worth[third]))
    page.add_section(
        "What a person can keep of it",
        f"Rules of thumb keep about {usual.part_of_edge}% of the expert's edge in Trettien for four. {lead}",
    )
    page.add_text(f"- {RULES_OF_THUMB[first]}.\n- {RULES_OF_THUMB[second]}.")
    page.add_text(
        "The policy [`thumb`](../../docs/trettien.md#rules-of-thumb) follows all twelve rules. "
        "Seven of them choose its swaps, and five say when it knocks. "
        "Here it plays against players who knock at 25. An *edge* is what a player wins beyond a fair share."
    )
    for players, thumb in thumbs.items():
        page.add_line(
            {
                "players": players,
                "games won with all the rules": thumb.win_share,
                "part of the expert's edge": f"about {thumb.part_of_edge}%",
            }
        )
    page.add_text(
        "A rule's worth is the wins per 100 games that are lost when it alone is dropped. "
        "The rules overlap, so their worths do not add up. Some apply only to two players, and some only to more."
    )
    for rule in ranking:
        cells = {
            f"worth with {players} players": thumb.worth[rule] if thumb.worth[rule].value else "no effect"
            for players, thumb in thumbs.items()
        }
        page.add_line({"rule": RULES_OF_THUMB[rule], "in commands": f"`{rule}`", **cells})
