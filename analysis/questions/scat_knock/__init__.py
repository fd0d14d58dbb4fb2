"""When should I knock in Scat, and does it pay on the first turn?"""

from typing import NamedTuple

import cardsim
from analysis.questions.scat_knock.first_turn import (
    TABLE_SIZES,
    FirstKnock,
    add_first_turn,
    add_opening_hands,
    describe_first_knock,
)
from analysis.shared.figures import Figure, checked, find_row, first_win_share, read_rows, read_share
from analysis.shared.games import KNOCK_25, SCAT, USUAL_PLAYERS
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Opening, Page
from analysis.shared.printed_page import PrintedPage, add_habits_of, read_printed_page
from cardsim.text.wording import fair_share, listed

# The hands that the other players knock at.
EARLY_KNOCK = 21
USUAL_KNOCK = 25
LATE_KNOCK = 28
OTHERS_KNOCKS = (EARLY_KNOCK, USUAL_KNOCK, LATE_KNOCK)
# A player takes the top discard if it gains at least so many points.
GAINS = (2, 4, 6)
USUAL_GAIN = 4


class BestKnock(NamedTuple):
    hands: str  # all that could be best to knock at, such as "22 or 23"
    win_share: Figure  # of the one that was picked, on fresh deals

    @property
    def advice(self) -> str:
        return "never knock" if self.hands == "31" else f"knock at {self.hands}"


# By the hand that the others knock at and the number of players, and then by the gain.
BestKnocks = dict[tuple[int, int], dict[int, BestKnock]]


class BetterPlay(NamedTuple):
    """What a printed page and the expert win at one table size."""

    printed: PrintedPage
    page_gain: int  # the page takes a discard that gains this much
    expert_wins: Figure


def main() -> None:
    page = Page("scat_knock", "When should I knock in Scat? Does it pay on the first turn?")
    best: BestKnocks = {}
    for others_knock in OTHERS_KNOCKS:
        best |= find_best_knocks(page, others_knock)
    add_best_knocks(page, best)
    first_knock = add_first_turn(page)
    add_opening_hands(page)
    add_better_play(page, best[USUAL_KNOCK, USUAL_PLAYERS][USUAL_GAIN])
    page.write(opening(best, first_knock))


def opening(best: BestKnocks, first_knock: FirstKnock) -> Opening:
    usual = {others_knock: best[others_knock, USUAL_PLAYERS][USUAL_GAIN] for others_knock in OTHERS_KNOCKS}
    return Opening(
        answer=f"Against three players who knock at {USUAL_KNOCK}, {usual[USUAL_KNOCK].advice}. "
        f"Against three who knock at {EARLY_KNOCK}, {usual[EARLY_KNOCK].advice}.",
        table=[
            {"the three others knock at": others_knock, "what to do": knock.advice, "games won": knock.win_share}
            for others_knock, knock in usual.items()
        ],
        note=f"A fair share is {fair_share(USUAL_PLAYERS)}. {describe_first_knock(first_knock)}",
    )


# One hand to knock at


def find_best_knocks(page: Page, others_knock: int) -> BestKnocks:
    field = f"threshold:knock={others_knock}"
    folder = f"knock_at_{others_knock}"
    vary = {"knock": "18..31", "gain": GAINS}
    sweep = cardsim.sweep(SCAT, vary=vary, field=field, players=TABLE_SIZES, games="100k", **page.kept_in(folder))
    page.record_win_shares("win share in the sweep", sweep)

    def read_best(players: int, gain: int) -> BestKnock:
        row = find_row(read_rows(sweep, "best"), players=players, gain=gain)
        share = read_share(row, "fresh_win_share")
        policy = f"threshold:knock={row['pick']},gain={gain}"
        page.record("the pick's win share on fresh deals", share, players=players, policy=policy, field=field)
        return BestKnock(str(row["could_be_best"]), share)

    return {(others_knock, players): {gain: read_best(players, gain) for gain in GAINS} for players in TABLE_SIZES}


def add_best_knocks(page: Page, best: BestKnocks) -> None:
    usual_hands = {best[others_knock, USUAL_PLAYERS][USUAL_GAIN].hands for others_knock in OTHERS_KNOCKS}
    verdict = checked("The best hand to knock at depends on when the others knock.", len(usual_hands) > 1)
    page.add_section("One hand to knock at", verdict)
    page.add_text(
        f"You take the top discard if it gains enough. The columns try {listed(GAINS)} points as enough. "
        f"The others take it for {USUAL_GAIN}, and so do you in the table above."
    )
    page.add_text(
        "The bold number is the hand to knock at. The hands tried were 18 to 31, where 31 means never knocking. "
        "Where there are several, the games cannot tell which is best. "
        "After it comes how often you then win, measured on fresh deals."
    )
    for (others_knock, players), by_gain in best.items():
        table = {"the others knock at": others_knock, "players": players, "a fair share": fair_share(players)}
        cells = {f"you take it for {gain}": f"**{each.hands}**: {each.win_share}" for gain, each in by_gain.items()}
        page.add_line(table | cells)
    page.add_study_chart(
        f"knock_at_{USUAL_KNOCK}",
        "win_share",
        title=f"Games won against {PLAYERS_OF[KNOCK_25]}",
        setting="Scat, with the default rules.",
        saved_as="win_share.png",
        shows=f"Games won against {PLAYERS_OF[KNOCK_25]}, by the hand that you knock at. "
        "Each gain that you take the discard for has a line, and each table size a panel",
    )


# Better play


def add_better_play(page: Page, best_knock: BestKnock) -> None:
    """Adds what a printed page and the expert win. `best_knock` is what they must beat at the usual table."""
    plays = {players: measure_better_play(page, players) for players in (2, USUAL_PLAYERS)}
    usual = plays[USUAL_PLAYERS]
    page.add_section(
        "Playing better than a threshold",
        checked(
            "A few habits beat any one hand to knock at. Against three players who knock at 25, "
            f"a printed page of rules wins {usual.printed.win_share.in_prose()} of games. "
            f"The expert wins {usual.expert_wins.in_prose()}.",
            usual.printed.win_share.is_clearly_above(best_knock.win_share),
        ),
    )
    page.add_text(
        "`cardsim chart scat --page` makes such a page for your own table. "
        "It keeps the habits that help there, and picks when to take the discard. Here the others knock at 25."
    )
    for players, play in plays.items():
        page.add_line(
            {
                "players": players,
                "games won with the page": play.printed.win_share,
                "the page takes a discard that gains": play.page_gain,
                "games that the expert wins": play.expert_wins,
            }
        )
    add_habits_of(page, {f"{players} players": play.printed for players, play in plays.items()})


def measure_better_play(page: Page, players: int) -> BetterPlay:
    chart = cardsim.chart(SCAT, players=players, page=True, **page.kept_in(f"page_{players}"))
    printed = read_printed_page(chart)
    setting = {"players": players, "policy": printed.policy, "field": KNOCK_25}
    page.record("the page's win share on fresh deals", printed.win_share, **setting)

    folder = f"expert_{players}"
    expert = cardsim.simulate(SCAT, "expert", field=KNOCK_25, players=players, games="200k", **page.kept_in(folder))
    expert_wins = first_win_share(expert)
    page.record("the expert's win share", expert_wins, players=players, policy="expert", field=KNOCK_25)
    return BetterPlay(printed, chart.as_json()["settings"]["gain"], expert_wins)
