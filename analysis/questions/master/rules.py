"""Measures what a person earns by copying the master's knocking. This is a section of the master's page."""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import (
    Figure,
    checked,
    count_clear_gains,
    first_win_share,
    read_gain,
    read_rows,
    read_share,
)
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from analysis.shared.opponents import HASTY, MAIN_OPPONENTS, Opponents
from analysis.shared.page import Page

BOT = "analysis/knocking_bot.py:decide"
# The bot without each of its two reasons to wait.
WITHOUT_RULE = {"rule 2": f"{BOT}:waits_for_31=false", "rule 3": f"{BOT}:waits_for_middle=false"}
RULES = """\
1. Knock as soon as you have 24 or more. First make any swap that gives 31, or that gains more than a point.
2. Wait if you hold an ace, and a ten or picture of its suit.
3. Wait if the middle has a card of a suit that the next player took and still holds.
4. Never wait with two players left, or when everyone else has just passed."""


class Copying(NamedTuple):
    """What the rules win at one table."""

    win_share: Figure
    best_threshold: str
    threshold_share: Figure
    worth: dict[str, Figure]  # of each rule in WITHOUT_RULE

    @property
    def gain(self) -> Figure:
        return self.win_share.less(self.threshold_share)


def add_copying(page: Page) -> Copying:
    """Adds the master's knocking as rules, and what they earn. Returns what they earn at the usual table."""
    results = {opponents: measure_copying(page, opponents) for opponents in MAIN_OPPONENTS}
    gains = [copying.gain for copying in results.values()]
    page.add_section(
        "How to knock like it",
        f"Follow these four rules. At {count_clear_gains(gains)} tables tried, "
        "they clearly beat the best single hand to knock at.",
    )
    page.add_text(RULES)
    page.add_text(
        "[A small bot](../../analysis/knocking_bot.py) followed the rules at a table of four. "
        "It simply swaps for the most points. It is compared with a player who swaps the same way, "
        "but always knocks at the same hand."
    )
    for opponents, copying in results.items():
        page.add_line(
            {
                "against": opponents.words,
                "games won with the rules": copying.win_share,
                "best single hand": copying.best_threshold,
                "games won with that hand": copying.threshold_share,
                "the rules' extra wins per 100 games": copying.gain,
            }
        )
    add_worth_of_waiting(page, results)
    return results[HASTY]


def add_worth_of_waiting(page: Page, results: dict[Opponents, Copying]) -> None:
    verdict = checked(
        "Both reasons to wait pay at every table.",
        all(worth.is_clear_gain for copying in results.values() for worth in copying.worth.values()),
    )
    page.add_text(f"{verdict} A rule's worth is the wins per 100 games that are lost without it.")
    for opponents, copying in results.items():
        cells = {f"worth of {rule}": worth for rule, worth in copying.worth.items()}
        page.add_line({"against": opponents.words, **cells})


def measure_copying(page: Page, opponents: Opponents) -> Copying:
    policies = [BOT, *WITHOUT_RULE.values()]
    folder = f"rules_{opponents.name}"
    rules = cardsim.compare(
        TRETTIEN, policies, field=opponents.field, players=USUAL_PLAYERS, games="600k", **page.kept_in(folder)
    )
    best_threshold, threshold_share = find_best_threshold(page, opponents)
    copying = Copying(
        win_share=first_win_share(rules),
        best_threshold=best_threshold,
        threshold_share=threshold_share,
        worth={rule: read_gain(rules, BOT, over=policy) for rule, policy in WITHOUT_RULE.items()},
    )

    setting = {"game": TRETTIEN, "players": USUAL_PLAYERS, "field": opponents.field_label}
    page.record("win share", copying.win_share, policy=BOT, **setting)
    page.record("win share", threshold_share, policy=f"threshold:knock={best_threshold},swaps=patient", **setting)
    for rule, worth in copying.worth.items():
        page.record(f"lost without {rule}", worth, policy=BOT, **setting)
    return copying


def find_best_threshold(page: Page, opponents: Opponents) -> tuple[str, Figure]:
    """Returns the best hand to knock at for one who swaps as the bot does, and what it wins on fresh deals."""
    sweep = cardsim.sweep(
        TRETTIEN,
        "threshold:swaps=patient",
        vary="knock=21,24..31",
        field=opponents.field,
        players=USUAL_PLAYERS,
        games="600k",
        **page.kept_in(f"thresholds_{opponents.name}"),
    )
    [best] = read_rows(sweep, "best")
    return str(best["pick"]), read_share(best, "fresh_win_share")
