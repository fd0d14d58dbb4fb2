"""Which tips for Hopp i havet work?"""

from itertools import pairwise
from typing import NamedTuple

import cardsim
from analysis.questions.go_fish_tips.variants import add_variants
from analysis.shared.figures import Figure, checked, read_gain, read_rows, read_share
from analysis.shared.games import HOPP_I_HAVET, USUAL_PLAYERS
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Opening, Page

TABLE_SIZES = (2, 4)
TIPS = {
    "most_drawn": "Ask whoever has drawn most",
    "just_drawn": "Ask for the rank that you just drew",
    "greedy": "Ask for the rank that you hold most of",
    "memory": "Remember what the others ask for",
}
# For each field and tip, the policy that follows the tip and otherwise plays as the field does.
FOLLOWERS = {
    "random": {tip: tip for tip in TIPS},
    "memory": {tip: f"{tip}:recall=1" for tip in TIPS if tip != "memory"},
}
# One tip gains far more than another if it gains this many times as much.
FAR_MORE = 3


class Company(NamedTuple):
    """The table at which a tip is tried."""

    field: str
    players: int


# By the company, and then by the tip.
Gains = dict[Company, dict[str, Figure]]


def main() -> None:
    page = Page("go_fish_tips", "Which tips for Hopp i havet work, and what do its variants do?")
    companies = [Company(field, players) for field in FOLLOWERS for players in TABLE_SIZES]
    gains = {company: measure_gains(page, company) for company in companies}
    add_tips(page, gains)
    add_recall(page)
    add_variants(page)
    page.write(opening(gains[Company("random", USUAL_PLAYERS)]))


def measure_gains(page: Page, company: Company) -> dict[str, Figure]:
    """Returns what each tip gains over playing as the field does."""
    field, players = company
    followers = FOLLOWERS[field]
    result = cardsim.compare(
        HOPP_I_HAVET,
        [*followers.values(), field],
        field=field,
        players=players,
        games="500k",
        **page.kept_in(f"{field}_{players}"),
    )
    gains = {}
    for tip, policy in followers.items():
        gains[tip] = read_gain(result, policy, over=field)
        page.record("gain over the field's own way", gains[tip], players=players, policy=policy, field=field)
    return gains


def opening(gains: dict[str, Figure]) -> Opening:
    ranking = sorted(gains, key=lambda tip: gains[tip].value, reverse=True)
    best, second, *_ = ranking
    answer = checked(
        "Remember what the others ask for. With four players, that gains far more than any other tip.",
        best == "memory" and gains[best].low > FAR_MORE * max(gains[second].high, 0),
    )
    return Opening(
        answer=answer,
        table=[{"tip": TIPS[tip], "extra wins per 100 games": gains[tip]} for tip in ranking],
        note="This is against three players who ask at random. You follow one tip, and otherwise ask as they do.",
    )


def add_tips(page: Page, gains: Gains) -> None:
    def gains_of(tip: str) -> list[Figure]:
        return [by_tip[tip] for by_tip in gains.values()]

    never_helps = checked(
        "Asking whoever has drawn most never helped.", not any(gain.is_clear_gain for gain in gains_of("most_drawn"))
    )
    depends = checked(
        "Each of the two tips about ranks helps at some tables, and hurts at others.",
        helps_and_hurts(gains_of("just_drawn")) and helps_and_hurts(gains_of("greedy")),
    )
    page.add_section("The tips at other tables", f"{never_helps} {depends}")
    page.add_text(
        "The table has your extra wins per 100 games. You follow one tip, and otherwise play as the others do. "
        "You follow it blindly, even into an ask that was just refused. "
        "With two players there is only one player to ask, so the first tip changes nothing."
    )
    for (field, players), by_tip in gains.items():
        cells = {TIPS[tip]: gain for tip, gain in by_tip.items()}
        page.add_line({"against": PLAYERS_OF[field], "players": players, **cells})


def helps_and_hurts(gains: list[Figure]) -> bool:
    return any(gain.is_clear_gain for gain in gains) and any(gain.is_clear_loss for gain in gains)


def add_recall(page: Page) -> None:
    """Adds how the win share grows with the part of the asks that a player remembers."""
    sweep = cardsim.sweep(HOPP_I_HAVET, vary="recall=0..1:0.1", players="2,4", games="200k", **page.kept_in("recall"))
    page.record_win_shares("win share", sweep)
    curves = {
        players: [read_share(row, "win_share") for row in read_rows(sweep) if row["players"] == players]
        for players in TABLE_SIZES
    }

    verdict = checked(
        "Every bit of memory helps.",
        all(more.is_clearly_above(less) for curve in curves.values() for less, more in pairwise(curve)),
    )
    with_no_memory, *_, with_full_memory = curves[USUAL_PLAYERS]
    page.add_section(
        "How much must I remember?",
        f"{verdict} Against three players who remember every ask, you win {with_no_memory.in_prose()} of games "
        f"if you remember nothing. You win {with_full_memory.in_prose()} if you remember everything.",
    )
    page.add_study_chart(
        "recall",
        "win_share",
        title=verdict.removesuffix("."),
        setting="Hopp i havet, against players who remember every ask.",
        saved_as="win_share.png",
        shows="Games won by the part of the asks that you remember, with two players and with four",
    )
