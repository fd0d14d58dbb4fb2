"""The studies that the app runs for a table of people. Each is a row of ordinary studies, with more and more games."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from cardsim.api import studies
from cardsim.api.result import Result, findings_of, run_of
from cardsim.core.game import Game, Rules
from cardsim.core.person import person_of
from cardsim.core.printed import NEVER, page_of
from cardsim.runs.study import SECONDS_PER_DEAL, SECONDS_PER_TURN
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import Contest
from cardsim.studies.shared.search import confirmation_of
from cardsim.studies.variants.figures import MINUTES, SEAT_GAP, SKILL_WINS, read_rule_sets
from cardsim.text.sayings import Saying, any_of
from cardsim.text.wording import fair_share, with_halves

# The games for each choice, in the first answer and in each sharper one.
GAMES = (1000, 8000, 64_000)
_FEWEST_SIZES_SHOWN = 5
_COST_OF_A_PAGE = 6  # in sweeps of as many games
_PAGE_GAMES_PER_SWEEP_GAME = 1 / 4


# What the browser is shown: the assumptions, and so far the sweeps by the number of players, the page and the trial.
Findings = dict[str, Any]


class _Step(NamedTuple):
    cost: float
    run: Callable[..., Result]
    note: Callable[[Findings, Result], None]


def study_table(
    game: Game,
    rules: Rules,
    fields: Sequence[str],
    change: Rules,
    tell: Callable[[Findings, float], None],
    games: Sequence[int],
) -> None:
    """Tries a change of rules, or else finds when to knock. It keeps telling the findings so far, and the part done."""
    steps = _trial_steps(game, rules, fields, change, games) if change else _knock_steps(game, rules, fields, games)
    assumptions = _assumptions(game, is_trial=bool(change))
    findings: Findings = {"assumptions": assumptions, "sweeps": {}, "page": None, "trial": None}
    whole = sum(step.cost for step in steps)
    done = 0.0
    for step in steps:

        def progress(played: int, planned: int, before: float = done, cost: float = step.cost) -> None:
            tell(findings, (before + cost * played / planned) / whole)

        step.note(findings, step.run(progress=progress))
        done += step.cost
        tell(findings, done / whole)


def _assumptions(game: Game, is_trial: bool) -> list[Saying]:
    sayings = [
        Saying("Each person is taken to play as their page said when the study began."),
        Saying("The intervals cover the luck of the cards. They do not cover what is not known about the people."),
    ]
    if not is_trial:
        sayings.append(Saying("Apart from when you knock, you are taken to play simply, for points."))
        if about_replies := person_of(game).about_replies:
            sayings.append(Saying(about_replies))
        sayings.append(Saying("With fewer players, the last people are away. With more, the first ones come twice."))
    else:
        pace = {"turn": str(SECONDS_PER_TURN.default), "deal": str(SECONDS_PER_DEAL.default)}
        sayings.append(Saying("A turn is taken to last {turn} seconds, and a deal {deal}.", **pace))
        sayings.append(Saying("For length and fairness, your own seat goes to the first of the people."))
        if game.strongest_policy == game.skilled_policy:
            sayings.append(
                Saying("The computer learnt this game by the usual rules, so it may misjudge your house rules.")
            )
    return [*sayings, Saying("Each ± or range is a 95% interval.")]


# When to knock


def _knock_steps(game: Game, rules: Rules, fields: Sequence[str], games: Sequence[int]) -> list[_Step]:
    """The table's own size comes first, and gets most games."""
    own_size = len(fields) + 1
    other_sizes = [size for size in game.players[: max(own_size, _FEWEST_SIZES_SHOWN)] if size != own_size]

    def sweep(players: int, count: int) -> _Step:
        options: dict[str, Any] = {"field": fields[: players - 1], "players": players, "rules": rules, "games": count}
        return _Step(count, partial(studies.sweep, game.name, person_of(game).knocker, **options), _note_sweep)

    def page(count: int) -> _Step:
        options: dict[str, Any] = {"field": fields, "players": own_size, "rules": rules, "games": count}
        return _Step(_COST_OF_A_PAGE * count, partial(studies.chart, game.name, page=True, **options), _note_page)

    steps = []
    for count in games:
        sizes = [own_size] if count == games[-1] else [own_size, *other_sizes]
        steps += [*(sweep(size, count) for size in sizes), page(round(count * _PAGE_GAMES_PER_SWEEP_GAME))]
    return steps


def _note_sweep(findings: Findings, result: Result) -> None:
    run = run_of(result)
    [job], [fresh] = run.stage("sweep"), run.stage("confirm")
    contest = Contest.of(job)
    thresholds = []
    close = []
    for cell, candidate in contest.candidates.items():
        hands = with_halves(candidate["label"])  # those to knock at that play alike, such as "22–24"
        # On the same deals, which tells far smaller gaps than the wins do.
        gap = None if cell == contest.leader else Saying(str(job.candidates.difference(cell, contest.leader)))
        could_be_best = candidate in contest.contenders
        wins = _figure(job.win_share(cell))
        thresholds.append({"hands": hands, "wins": wins, "against_best": gap, "could_be_best": could_be_best})
        if could_be_best and cell != contest.leader:
            close.append(Saying("{hands}", hands=hands))
    doubt = Saying("On the same deals every other number wins less, though some may come close.")
    if close:
        doubt = Saying("The games cannot tell that from {hands}.", hands=any_of(close))
    hand = page_of(run.game).spell_cell(float(contest.candidates[contest.leader]["values"][-1]), run.experiment.rules)
    advice = Saying("never knock") if hand == NEVER else Saying("knock at {hand} or more", hand=hand)
    findings["sweeps"][job.players] = {
        "players": job.players,
        "games": job.games,  # for each threshold
        "thresholds": thresholds,
        "best": list(contest.candidates).index(contest.leader),
        "advice": Saying("With {players} players, {advice}.", players=job.players, advice=advice),
        "wins": _figure(fresh.win_share()),  # by that advice, on new deals
        "fair_share": {"value": job.par, "low": job.par, "high": job.par, "words": Saying(fair_share(job.players))},
        "doubt": doubt,
        "command": run.experiment.as_command(),
    }


def _figure(estimate: Estimate) -> dict[str, object]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high, "words": Saying(str(estimate))}


def _note_page(findings: Findings, result: Result) -> None:
    run = run_of(result)
    sheet = findings_of(result).page
    confirmation = confirmation_of(run)
    assert sheet and confirmation
    wins = Saying(str(confirmation.job.win_share()))
    gain = Saying(str(confirmation.gain))
    usual_play = Saying(page_of(run.game).USUAL_PLAY)
    told = [
        Saying("Playing exactly by this page wins {wins} of the games.", wins=wins),
        Saying("A fair share is {share}.", share=Saying(fair_share(confirmation.job.players))),
        Saying("Compared with {play}, that is {gain} percentage points.", play=usual_play, gain=gain),
    ]
    findings["page"] = {"sheet": sheet, "result": told, "command": run.experiment.as_command()}


# What a house rule does


def _trial_steps(game: Game, rules: Rules, fields: Sequence[str], change: Rules, games: Sequence[int]) -> list[_Step]:
    options: dict[str, Any] = {"field": fields, "players": len(fields) + 1, "rules": rules, "against": change}
    run = partial(studies.variants, game.name, game.strongest_policy, **options)
    return [_Step(count, partial(run, games=count), _note_trial) for count in games]


# Each figure's heading, and the verdicts on a rise, on a fall, and on neither.
_EFFECTS = {
    MINUTES: (
        Saying("Minutes for a game"),
        Saying("Games get longer."),
        Saying("Games get shorter."),
        Saying("No change in length shows."),
    ),
    SEAT_GAP: (
        Saying("The best seat's lead over the worst, in percentage points"),
        Saying("The seats get less fair."),
        Saying("The seats get fairer."),
        Saying("No change in fairness shows."),
    ),
    SKILL_WINS: (
        Saying("Games won by a very good player"),
        Saying("Skill counts for more."),
        Saying("Skill counts for less."),
        Saying("No change in what skill is worth shows."),
    ),
}


def _note_trial(findings: Findings, result: Result) -> None:
    run = run_of(result)
    [players] = run.experiment.players
    usual, changed = read_rule_sets(run)
    effects = []
    for name, (heading, rise, fall, neither) in _EFFECTS.items():
        change = changed.changes[players][name]
        if change.low > 0:
            verdict = rise
        elif change.high < 0:
            verdict = fall
        else:
            verdict = neither
        before, after = (Saying(each.figures[players][name].unsigned()) for each in (usual, changed))
        figures = {"before": before, "after": after, "change": Saying(str(change))}
        effects.append({"verdict": verdict, "heading": heading, **figures})
    findings["trial"] = {"games": run.experiment.games or 0, "effects": effects, "command": run.experiment.as_command()}
