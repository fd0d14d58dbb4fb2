"""What is it worth to know your opponents, and how many games does that take?"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.questions.coach.gains import Pairing, Played, attackers_win, knowledge_gains, play_deal
from analysis.questions.coach.learning import NAME, Learnt, people_file, simulated_person, stand_in, watch
from analysis.questions.coach.tasks import mean_of, run_all
from analysis.shared.figures import Figure, checked
from analysis.shared.games import HOPP_I_HAVET, SCAT, TITLES, TRETTIEN
from analysis.shared.page import Line, Opening, Page
from cardsim.stats.intervals import proportion

# Opponents that are among the coach's models, or near to one.
FAMILIAR = {
    TRETTIEN: ("master", "threshold", "holdout", "child"),
    SCAT: ("expert", "threshold:knock=21"),
    HOPP_I_HAVET: ("master", "greedy:recall=1"),
}
# Bots that were written apart from the coach, and that played no part in its tuning.
STRANGERS = {
    TRETTIEN: ("astrid", "bertil", "cecilia", "dagny"),
    SCAT: ("einar", "frida"),
    HOPP_I_HAVET: ("gunnar", "hedda"),
}
# Against each opponent, by the game and the number of players.
PANEL_GAMES = {
    (TRETTIEN, 2): 160,
    (TRETTIEN, 4): 96,
    (SCAT, 2): 40,
    (SCAT, 4): 40,
    (HOPP_I_HAVET, 2): 40,
    (HOPP_I_HAVET, 4): 40,
}
LOW_EFFORT = 0.25
HALF_EFFORT = 0.5
ATTACKED_GAMES = 200

PEOPLE = 32
GAMES_WATCHED = (1, 5, 20, 100, None)  # None stands for being told the truth
GAMES_AGAINST_EACH = 10
STOOD_IN_FOR = {
    TRETTIEN: ("thumb", "expert:level=1", "expert:level=2", "expert:level=3", "expert:level=4", "page", "master"),
    SCAT: ("expert:level=3", "page"),
    HOPP_I_HAVET: ("expert:level=3", "memory:recall=0.3", "master"),
}


class Knowledge(NamedTuple):
    """What so many watched games are worth."""

    to_you: Figure  # by a better hand to knock at
    to_the_coach: Figure


def main() -> None:
    page = Page(
        "coach", "What is it worth to know your opponents? How many games does that take?", has_study_folders=False
    )
    knowledge = add_learning(page)
    gains = {(game, players): add_panel(page, game, players) for game, players in PANEL_GAMES}
    add_attack(page)
    add_stand_ins(page)
    page.write(opening(knowledge, gains[TRETTIEN, 2]))


def spelling_of(game: str, opponent: str) -> str:
    file = Path("analysis/questions/coach/strangers", f"{game.replace('-', '_')}.py")
    return f"{file.as_posix()}:{opponent}" if opponent in STRANGERS[game] else opponent


def watched(games: int | None) -> str:
    return "all: the true traits" if games is None else str(games)


# Learning


def add_learning(page: Page) -> dict[int | None, Knowledge]:
    learnt = {games: run_all(watch, [(number, games) for number in range(PEOPLE)]) for games in GAMES_WATCHED}
    by_person = _coach_gains()
    knowledge = {}
    for games, coach_gains in zip(GAMES_WATCHED, by_person.T[1:], strict=True):
        knowledge[games] = Knowledge(mean_of([each.gain_of_best_knock for each in learnt[games]]), mean_of(coach_gains))
        for name, figure in knowledge[games]._asdict().items():
            page.record(f"worth {name.replace('_', ' ')}", figure, games_watched=watched(games))
    from_nothing = mean_of(by_person[:, 0])
    page.record("gain of a coach who has watched no game", from_nothing)

    page.add_section(
        "How the fit grows",
        f"`learn` watched {PEOPLE} simulated people play Trettien for two. They were drawn from what it expects of a "
        "stranger, so real people will be harder. An interval holds the truth more than 95% of the time, since many "
        "true traits lie right on its end.",
    )
    for games in filter(None, GAMES_WATCHED):
        page.add_line(_fit_line(page, games, learnt[games]))
    page.add_text(
        f"The coach met each of them in {GAMES_AGAINST_EACH} games, at `effort={HALF_EFFORT}`. Knowing nothing at the "
        f"start, it gained {from_nothing} wins in 100 over the master. At each of its moves, coaches who had "
        "watched earlier games were asked too. The table at the top adds up what each of their moves would have gained."
    )
    return knowledge


def _coach_gains() -> np.ndarray:
    """Returns the means of `knowledge_gains`, with a row for each person."""
    calls = []
    coach = f"coach:effort={HALF_EFFORT}"
    for number in range(PEOPLE):
        pairing = Pairing(TRETTIEN, 2, f"{NAME}={simulated_person(TRETTIEN, number, players=2)}", coach)
        informed = tuple(f"{coach},people={people_file(number, games).as_posix()}" for games in GAMES_WATCHED)
        calls += [(pairing, informed, deal) for deal in range(GAMES_AGAINST_EACH)]
    return np.reshape(run_all(knowledge_gains, calls), (PEOPLE, GAMES_AGAINST_EACH, -1)).mean(axis=1)


def _fit_line(page: Page, games: int, learnt: list[Learnt]) -> Line:
    covered, errors, widths, _ = np.transpose(learnt)
    figures = {
        "true traits inside their intervals": mean_of(covered, "percent"),
        "error in the hand to knock at": mean_of(errors / 100, "points of a hand"),
        "width of its interval": mean_of(widths / 100, "points of a hand"),
    }
    for name, figure in figures.items():
        page.record(name, figure, games_watched=watched(games))
    return {"games watched": games, **figures}


# The panel


def add_panel(page: Page, game: str, players: int) -> Figure:
    """Returns the mean gain."""
    opponents = (*FAMILIAR[game], *STRANGERS[game])
    deals = range(PANEL_GAMES[game, players])
    played = {
        opponent: run_all(play_deal, [(Pairing(game, players, spelling_of(game, opponent)), deal) for deal in deals])
        for opponent in opponents
    }
    played["the strangers"] = [each for opponent in STRANGERS[game] for each in played[opponent]]
    played["all"] = [each for opponent in opponents for each in played[opponent]]
    gains = {name: mean_of([each.gain for each in games]) for name, games in played.items()}

    network = "expert" if game == SCAT else "master"
    losses = [f"`{opponent}`" for opponent in opponents if gains[opponent].is_clear_loss]
    verdict = f"It does clearly worse against {', '.join(losses) or 'no opponent'}."
    page.add_section(
        f"The coach in {TITLES[game]} for {players}",
        f"In 100 games, the coach gains {gains['all']} wins over the {network}, and {gains['the strangers']} against "
        f"the strangers alone. {verdict}",
    )
    if (game, players) == next(iter(PANEL_GAMES)):
        page.add_text(ABOUT_THE_PANEL)
    for name, games in played.items():
        page.record("gain of the coach", gains[name], game=game, players=players, opponent=name)
        page.add_line(_panel_line(f"`{name}`" if name in opponents else name, games, gains[name], network))
    return gains["all"]


ABOUT_THE_PANEL = (
    "The coach starts each game knowing nothing, and one opponent has all the other seats. Those with people's names "
    "are *strangers*: [bots in other styles](../../analysis/questions/coach/strangers), which are none of the coach's "
    "models. They were written apart from it, and were not used to tune it. The *gain* is "
    "[added up from the coach's departures](../../docs/methods.md#exploit) from the network's moves, each valued on "
    "the real cards. The column after it checks that: it counts the games won on the same deals, which is noisier."
)


def _panel_line(opponent: str, games: list[Played], gain: Figure, network: str) -> Line:
    return {
        "opponent": opponent,
        "games": f"{len(games):,}",
        f"the {network} wins": _share([each.network_wins for each in games]),
        "the coach's gain": gain,
        "by games won": mean_of([each.coach_wins - each.network_wins for each in games]),
    }


def _share(wins: list[float]) -> Figure:
    share = proportion(round(sum(wins)), len(wins))
    return Figure(100 * share.value, 100 * share.low, 100 * share.high, "percent")


def add_attack(page: Page) -> None:
    targets = ("master", f"coach:effort={LOW_EFFORT}")
    of_master, of_coach = (
        _share(run_all(attackers_win, [(target, deal) for deal in range(ATTACKED_GAMES)])) for target in targets
    )
    for target, share in zip(targets, (of_master, of_coach), strict=True):
        page.record("win share of the look-ahead player", share, game=TRETTIEN, players=2, opponent=target)
    page.add_section(
        "Against a player who looks ahead",
        f"The look-ahead player of `exploit` knows just how the master plays, and beats it in {of_master} of "
        f"Trettien games for two. It wins {of_coach} against the coach at `effort={LOW_EFFORT}`, whom it takes for "
        f"the master. Each figure is from {ATTACKED_GAMES} games. One who knew the coach itself might do better.",
    )


# Players who are no person


def add_stand_ins(page: Page) -> None:
    calls = [(game, policy) for game in STOOD_IN_FOR for policy in (*STOOD_IN_FOR[game], *STRANGERS[game])]
    lines = []
    foresees_more = 0
    is_nearer = 0
    results = run_all(stand_in, [(game, spelling_of(game, policy), 4) for game, policy in calls])
    for (game, policy), result in zip(calls, results, strict=True):
        by_fitted, by_usual = (mean_of(each, "percent") for each in np.transpose(result.foresight))
        true_wins, fitted_wins = result.true_wins, result.fitted_wins
        foresees_more += by_fitted.value > by_usual.value
        is_nearer += abs(fitted_wins.value - true_wins.value) < abs(25 - true_wins.value)
        figures = {
            "moves foreseen by the person": by_fitted,
            "by the usual policy": by_usual,
            "the player wins": true_wins,
            "the person wins": fitted_wins,
        }
        for name, figure in figures.items():
            page.record(name, figure, game=game, players=4, opponent=policy)
        lines.append({"game": TITLES[game], "player": f"`{policy}`", **figures})

    page.add_section(
        "How well a person stands in for other players",
        f"Each of these {len(calls)} players was watched for 40 games of four. The fitted person foresees the moves "
        f"of {foresees_more} of them better than the game's usual policy does. Its strength is nearer to the truth "
        f"for {is_nearer}. A clever habit that a person lacks is taken for a slip, so such players come out too weak.",
    )
    page.add_text(
        "*Moves foreseen* is the chance that is given to each move of new games, as a geometric mean. The usual policy "
        "gets just the share of random moves that suits it best. The wins are against three players of the usual "
        "policy, which itself wins 25%."
    )
    for line in lines:
        page.add_line(line)


def opening(knowledge: dict[int | None, Knowledge], panel_gain: Figure) -> Opening:
    after_five, truth = knowledge[5], knowledge[None]
    most_of_it = checked(
        "Five games give most of that.",
        all(part.value > 2 / 3 * whole.value > 0 for part, whole in zip(after_five, truth, strict=True)),
    )
    return Opening(
        answer=f"In Trettien for two, knowing your opponent wins you {truth.to_you.value:.0f} more games in 100, "
        f"and wins the coach {truth.to_the_coach.value:.0f} more. {most_of_it}",
        table=[
            {
                "games watched": watched(games),
                "you gain, by a better hand to knock at": each.to_you,
                "the coach gains": each.to_the_coach,
            }
            for games, each in knowledge.items()
        ],
        note="The table has the extra wins in 100 games against simulated people, whom `cardsim learn` has watched. "
        "You only change the hand that you knock at, from 21. The coach is cardsim's player who learns its opponents "
        f"as it plays. Even with no game watched, it gains {panel_gain} wins in 100 over the master, "
        "against a panel of eight opponents.",
    )
