"""How all reports put things: headings, tables and their sizes, verdicts, and what an answer assumes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from cardsim.core.builtin import mention, way_of_playing, what_players_do
from cardsim.core.findings import Findings, Row
from cardsim.core.game import Caveat, Game
from cardsim.core.policy import Player
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.text.wording import PERCENTAGE_POINTS, describe_fair_share, listed

GAMES_WON = "games won"
ABOVE_FAIR_SHARE = f"above a fair share ({PERCENTAGE_POINTS})"
GAMES_WON_ABOVE_FAIR_SHARE = f"{GAMES_WON} {ABOVE_FAIR_SHARE}"
SITTING_AFTER = f"gain for the next player ({PERCENTAGE_POINTS})"

# What people read in place of the tidy tables' column names.
_HEADINGS = {
    "win_share": GAMES_WON,
    "mean_place": "average place",
    "sitting_after": SITTING_AFTER,
}

Verdict = Literal["a", "b", "undecided"]


def with_headings(rows: Sequence[Row], **own_headings: str) -> list[Row]:
    """Returns tidy rows under headings for people. Each keyword gives the heading of one more column."""
    headings = _HEADINGS | own_headings
    return [{headings.get(column, column): cell for column, cell in row.items()} for row in rows]


def player_table(game: Game, rows: Sequence[Row], **own_headings: str) -> list[Row]:
    """Like `with_headings`, but with "player", and "plays" for those who have a name, for `name` and `policy`."""
    players = [Player(str(row.get("name") or ""), str(row["policy"])) for row in rows]
    rows = with_headings(rows, **own_headings)
    return [
        {
            "player": label,
            "plays": way_of_playing(game, player.policy) if player.name else None,
            **{column: cell for column, cell in row.items() if column not in ("name", "policy", "field")},
        }
        for row, player, label in zip(rows, players, labels_of(game, players), strict=True)
    ]


def labels_of(game: Game, players: Sequence[Player]) -> list[str]:
    """Returns what charts and tables call each player."""
    distinct = list(dict.fromkeys(players))
    return [mention(game, player, among=distinct) for player in players]


def rates_in_words(job: JobResult) -> dict[str, Estimate]:
    return {job.game.figure_in_words(name): rate for name, rate in job.rates().items()}


# Tables, and their sizes


def describe_opponents(job: JobResult) -> str:
    """Returns a phrase such as "opponents who knock at 25" or "Anna, Bo and others who knock early"."""
    return describe_fields(job.game, job.entrants[1:])


def describe_fields(game: Game, fields: Sequence[Player]) -> str:
    """Names those who have a name, and tells how the others play."""
    names = [field.name for field in fields if field.name]
    ways = [what_players_do(game, field.policy) for field in fields if not field.name]
    unnamed = [f"{'others' if names else 'opponents'} who {listed(ways, 'or')}"] if ways else []
    return listed([*names, *unnamed])


def describe_table(job: JobResult) -> str:
    """Returns the sentences that say whom the measured seat met, and what a fair share is there."""
    return f"The games were against {describe_opponents(job)}. {describe_fair_share(job.players)}"


def describe_field_alone(job: JobResult) -> str:
    """Returns a clause on a job in which the fields have every seat, such as "all players knock at 25"."""
    if len(job.entrants) == 1:
        return f"all players {what_players_do(job.game, job.entrants[0].policy)}"
    return f"{listed(labels_of(job.game, job.entrants))} fill the seats in turn"


def describe_best(job: JobResult, players: Sequence[Player], contenders: Sequence[Player], share: Estimate) -> str:
    """Returns the sentences that name the best of some players. `share` is what the first contender wins."""
    names = [mention(job.game, player, among=players) for player in contenders]
    opening = f"The best of these {len(players)} is {listed(names, 'or')}."
    if len(contenders) > 1:
        return f"{opening} The games cannot tell which."
    return f"{opening} It wins {share} of its games."


def describe_sizes(sizes: Sequence[int]) -> str:
    """Returns a phrase such as "4", "2 or 4" or "3 to 9"."""
    are_in_a_row = list(sizes) == list(range(sizes[0], sizes[-1] + 1))
    return f"{sizes[0]} to {sizes[-1]}" if are_in_a_row and len(sizes) > 2 else listed(sizes, "or")


def describe_by_players(subject: str, answers: Mapping[int, str | None], if_none: str = "") -> str:
    """Returns sentences such as "With 2 players, SUBJECT is 24. With 3 to 5 players, it is 28."

    `if_none` is the clause for a table size that has no answer.
    """
    stretches: list[list[int]] = []  # of neighbouring table sizes that have the same answer
    for players, answer in answers.items():
        if players - 1 in answers and answers[players - 1] == answer:
            stretches[-1].append(players)
        else:
            stretches.append([players])

    sentences = []
    for sizes in stretches:
        clause = if_none
        if answer := answers[sizes[0]]:
            clause = f"{subject} is {answer}"
            subject = "it"
        sentences.append(f"With {describe_sizes(sizes)} players, {clause}.")
    return " ".join(sentences)


# Verdicts


def verdict_on(difference: Estimate) -> Verdict:
    """Returns the better of `a` and `b`, given the share of `a` less that of `b`."""
    if difference.low > 0:
        return "a"
    if difference.high < 0:
        return "b"
    return "undecided"


def describe_gain(gain: Estimate, other: str) -> str:
    """Returns the sentences that set a win share against another's. They follow one that gives the share."""
    if gain.is_exact:
        return f"That is exactly the same as {other}."
    verdict = verdict_on(gain)
    if verdict == "a":
        return f"That is {gain.unsigned()} percentage points more than {other}."
    if verdict == "b":
        return f"That is {(-gain).unsigned()} percentage points less than {other}."
    return f"That is no clear gain over {other}. The difference is {gain} percentage points."


# What an answer assumes, where that rests on a default that users are apt to overlook


def with_caveats(findings: Findings, run: StoredRun, players: Sequence[Player], is_advice: bool = False) -> Findings:
    """Adds the game's caveats on the players whom the answer is about. Advice names them in its headline too."""
    spellings = [player.policy for player in players]
    caveats = [caveat for caveat in run.game.caveats if caveat.applies_to(spellings)]
    if not is_advice:
        return replace(findings, caveats=caveats)
    remarks = [f"This assumes {caveat.brief or caveat.setting}." for caveat in caveats]
    caveats = [caveat._replace(text=caveat.for_advice or caveat.text) for caveat in caveats]
    return replace(findings, headline=" ".join([findings.headline, *remarks]), caveats=caveats)


def expert_caveats(run: StoredRun) -> list[Caveat]:
    """Returns the caveat on the shipped expert if it has played by house rules in this run, or else none."""
    cells = [cell for job in run.jobs for cell in job.plan.cells]
    return list({caveat for cell in cells for caveat in run.game.expert_caveats(cell.rules, cell.policies)})
