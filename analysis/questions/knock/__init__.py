"""When should I knock, and how should I swap?"""

from collections import Counter

import cardsim
from analysis.questions.expert import measure_strength
from analysis.questions.knock.stability import add_stability, measure_stability
from analysis.questions.knock.sweeps import KNOCKS, Sweep, at_usual_size, play_sweeps
from analysis.shared import recommended
from analysis.shared.figures import Figure, by_value, checked, count_clear_gains
from analysis.shared.games import KNOCK_25, TRETTIEN, USUAL_PLAYERS
from analysis.shared.opponents import (
    ALL_OPPONENTS,
    EARLY,
    FAMILY,
    HASTY,
    HOLDOUT,
    WAYS,
    Opponents,
    add_ways_of_swapping,
    add_who_they_are,
)
from analysis.shared.page import Line, Opening, Page
from analysis.shared.printed_page import PrintedPage, add_habits_of, read_printed_page
from analysis.shared.recommended import Recommendation
from cardsim.report.style import NARROW
from cardsim.text.wording import fair_share, listed

LOW_KNOCK = 20
THREE_OF_A_SUIT = 24
HIGH_KNOCK = 29


def main() -> None:
    page = Page("knock", "When should I knock in Trettien, and how should I swap?")
    sweeps = play_sweeps(page)
    stability = measure_stability(page)
    printed_pages = {opponents: find_printed_page(page, opponents) for opponents in (HASTY, FAMILY)}
    usual = at_usual_size(sweeps, HASTY)
    recommendation = Recommendation()

    add_the_rule(page, recommendation)
    add_the_rule_elsewhere(page, sweeps)
    add_how_to_swap(page, sweeps)
    add_what_is_general(page, sweeps)
    add_effect_of_swapping(page, usual)
    add_effect_of_opponents(page, sweeps)
    add_best_knocks(page, sweeps)
    add_stability(page, stability)
    add_printed_pages(page, printed_pages)
    add_who_they_are(page, ALL_OPPONENTS)
    page.write(opening(page, recommendation, usual, printed_pages[HASTY]))


def find_printed_page(page: Page, opponents: Opponents) -> PrintedPage:
    folder = f"page_{opponents.name}"
    chart = cardsim.chart(TRETTIEN, field=opponents.field, players=USUAL_PLAYERS, page=True, **page.kept_in(folder))
    printed = read_printed_page(chart)
    setting = {"players": USUAL_PLAYERS, "policy": printed.policy, "field": opponents.field_label}
    page.record("the page's win share on fresh deals", printed.win_share, **setting)
    for habit in printed.habits:
        page.record(f"the worth of the habit {habit.name}", habit.worth, **setting)
    return printed


def opening(page: Page, recommendation: Recommendation, usual: Sweep, printed: PrintedPage) -> Opening:
    hasty = f"Less: swap hastily, and wait for {usual.best_row('hasty')['pick']} to knock"
    by_thumb = checked(recommended.BY_THUMB, usual.best_knocks("careful") == str(recommended.KNOCK))
    ways = {
        recommended.BY_THE_RULE: recommendation.figure(USUAL_PLAYERS),
        f"More: {recommended.BY_THE_PAGE.lower()}": printed.win_share,
        f"More: {by_thumb.lower()}": usual.best_share("careful"),
        f"More: {recommended.AS_EXPERT.lower()}": measure_strength(page, TRETTIEN, KNOCK_25, USUAL_PLAYERS),
        hasty: usual.best_share("hasty"),
    }
    why = checked(recommended.WHY_THE_NUMBERS_DIFFER, does_swapping_move_the_knock(usual))
    return Opening(
        answer=recommendation.answer(),
        table=[{"how you play": words, "games won": share} for words, share in ways.items()],
        note=f"If you want more, there is more to remember. {why} Other opponents can change the answer.",
    )


def add_the_rule(page: Page, recommendation: Recommendation) -> None:
    page.add_section("What the rule wins", "It wins more than a fair share at every table size.")
    setting = "The others knock at 25. Intervals are 95%."
    page.add_chart(
        recommendation.curve(),
        title=f"When to knock ({USUAL_PLAYERS} players)",
        caption=setting,
        width=NARROW,
        saved_as=f"{recommended.CURVE_NAME}.png",
        shows="Games won by the hand that you knock at, for a patient and for a hasty player",
    )
    page.add_chart(
        recommendation.by_players(),
        title="Wins by number of players",
        caption=setting,
        width=NARROW,
        saved_as=f"{recommended.BY_PLAYERS_NAME}.png",
        shows="Games won by the rule with 2 to 9 players, beside a fair share",
    )
    for players in recommended.TABLE_SIZES:
        knock = recommended.knock_with(players)
        wins = recommendation.figure(players)
        policy = f"threshold:knock={knock},swaps=patient"
        page.record("the rule's win share", wins, players=players, policy=policy, field=KNOCK_25)
        page.add_line(
            {
                "players": players,
                "knock at": knock,
                "you win": wins.to_one_decimal(),
                "a fair share": fair_share(players),
            }
        )


def add_the_rule_elsewhere(page: Page, sweeps: list[Sweep]) -> None:
    def gain_over_rule(sweep: Sweep) -> Figure:
        return sweep.gain_by_knocking("patient", HIGH_KNOCK, instead_of=recommended.knock_with(sweep.players))

    casual = [sweep for sweep in sweeps if sweep.opponents in (FAMILY, EARLY, HOLDOUT)]
    page.add_section(
        "The rule at other tables",
        checked(
            f"Against people who knock early or never, wait for about {HIGH_KNOCK}.",
            all(gain_over_rule(sweep).value > 0 for sweep in casual),
        ),
    )
    for sweep in sweeps:
        page.add_line(
            {
                **table_cells(sweep),
                "the rule wins": sweep.share("patient", recommended.knock_with(sweep.players)),
                "best hand to knock at": sweep.best_knocks("patient"),
                "that wins": sweep.best_share("patient"),
            }
        )


def add_how_to_swap(page: Page, sweeps: list[Sweep]) -> None:
    gains = [sweep.gain_by_swapping("careful", instead_of="hasty") for sweep in sweeps]
    page.add_section(
        "How to swap", f"Careful swapping clearly beat hasty swapping at {count_clear_gains(gains)} tables tried."
    )
    add_ways_of_swapping(page)


def add_what_is_general(page: Page, sweeps: list[Sweep]) -> None:
    careful = [sweep.gain_by_swapping("careful", instead_of="hasty") for sweep in sweeps]
    expert = [sweep.gain_by_swapping("expert", instead_of="careful") for sweep in sweeps]
    patient = [sweep.gain_by_swapping("patient", instead_of="hasty") for sweep in sweeps]
    waiting = [sweep.gain_by_knocking(way, THREE_OF_A_SUIT, instead_of=LOW_KNOCK) for sweep in sweeps for way in WAYS]
    page.add_section(
        "What holds at every table",
        checked(
            f"Choosing your swaps better always paid. So did waiting for {THREE_OF_A_SUIT} instead of knocking at "
            f"{LOW_KNOCK}. Taking a better card first never did clearly worse.",
            all(gain.is_clear_gain for gain in [*careful, *expert, *waiting])
            and not any(gain.is_clear_loss for gain in patient),
        ),
    )
    page.add_text(
        "A gain is in extra wins per 100 games. It is clear when its whole interval lies above zero. "
        "In the rows on swapping, each way knocks at its own best hand."
    )
    changes = {
        "Swap carefully, not hastily": careful,
        "Swap as the expert does, not just carefully": expert,
        "Swap patiently, not hastily": patient,
        f"Knock at {THREE_OF_A_SUIT}, not at {LOW_KNOCK}, however you swap": waiting,
    }
    for change, gains in changes.items():
        page.add_line(
            {
                "change": change,
                "clearly gains in": f"{count_clear_gains(gains)} cases",
                "smallest gain": min(gains, key=by_value),
                "largest gain": max(gains, key=by_value),
            }
        )


def does_swapping_move_the_knock(usual: Sweep) -> bool:
    return usual.best_knocks("hasty") != usual.best_knocks("patient")


def add_effect_of_swapping(page: Page, usual: Sweep) -> None:
    page.add_section(
        "The best hand to knock at depends on how you swap",
        checked(
            f"Against three players who knock at 25, a hasty player should knock at {usual.best_knocks('hasty')}. "
            f"A patient player should knock at {usual.best_knocks('patient')}.",
            does_swapping_move_the_knock(usual),
        ),
    )
    add_sweep_chart(page, HASTY)


def gain_by_waiting(sweep: Sweep) -> Figure:
    return sweep.gain_by_knocking("careful", HIGH_KNOCK, instead_of=THREE_OF_A_SUIT)


def do_opponents_move_the_knock(sweeps: list[Sweep]) -> bool:
    among_family = gain_by_waiting(at_usual_size(sweeps, FAMILY))
    among_hasty = gain_by_waiting(at_usual_size(sweeps, HASTY))
    return among_family.is_clear_gain and among_hasty.is_clear_loss


def add_effect_of_opponents(page: Page, sweeps: list[Sweep]) -> None:
    page.add_section(
        "It depends on the opponents too",
        checked(
            f"Against a family, a careful player gains by waiting for {HIGH_KNOCK}. "
            f"Against players who knock at 25, it is better to knock at {THREE_OF_A_SUIT}.",
            do_opponents_move_the_knock(sweeps),
        ),
    )
    heading = f"extra wins per 100 games by waiting for {HIGH_KNOCK}, not {THREE_OF_A_SUIT}"
    in_order = sorted(sweeps, key=lambda sweep: gain_by_waiting(sweep).value, reverse=True)
    for sweep in in_order:
        page.add_line({**table_cells(sweep), heading: gain_by_waiting(sweep)})
    add_sweep_chart(page, FAMILY)


def table_cells(sweep: Sweep) -> Line:
    return {"against": sweep.opponents.words, "players": sweep.players}


def add_sweep_chart(page: Page, opponents: Opponents) -> None:
    page.add_study_chart(
        opponents.name,
        "win_share",
        title=f"Games won against {opponents.words}",
        setting="Trettien, with the default rules.",
        saved_as=f"against_{opponents.name}.png",
        shows=f"Games won against {opponents.words}, by the hand that you knock at. "
        "Each way of swapping has a line, and each table size a panel",
    )


def add_best_knocks(page: Page, sweeps: list[Sweep]) -> None:
    picks = Counter(str(sweep.best_row(way)["pick"]) for sweep in sweeps for way in WAYS)
    [(commonest, cases)] = picks.most_common(1)
    page.add_section(
        "Look up your table",
        f"Knocking at {commonest} came out best most often, in {cases} of the {picks.total()} cases.",
    )
    page.add_text(
        "Find your opponents and your way of swapping. The bold number is the hand to knock at. "
        "Where there are several, the games cannot tell which is best. "
        "After it comes how often you then win, measured on fresh deals. "
        "With two players, each of the family is tried alone."
    )
    for sweep in sweeps:
        cells = {f"{way} swaps": f"**{sweep.best_knocks(way)}**: {sweep.best_share(way)}" for way in WAYS}
        page.add_line({**table_cells(sweep), **cells})
    page.add_text(
        f"The hands tried were {listed(KNOCKS)}. No hand is worth 22 or 23. "
        f"So knocking at {THREE_OF_A_SUIT} means knocking on any three cards of one suit. "
        "Knocking at 31 means never knocking."
    )


def add_printed_pages(page: Page, printed_pages: dict[Opponents, PrintedPage]) -> None:
    page.add_section(
        "One page to play by",
        f"A printed page of rules wins {printed_pages[HASTY].win_share.in_prose()} of games "
        "against three players who knock at 25. "
        "`cardsim chart trettien --page` makes such a page for your own table. "
        "It keeps the habits that help there, and picks the hands to knock at.",
    )
    columns = {f"against {opponents.words}": printed for opponents, printed in printed_pages.items()}
    for heading, printed in columns.items():
        page.add_line(
            {
                "four players": heading,
                "games won with the page": printed.win_share,
                "extra wins per 100 games, over knocking at 25": printed.gain,
            }
        )
    add_habits_of(page, columns)
