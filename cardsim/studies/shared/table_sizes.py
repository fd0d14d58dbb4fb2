"""Groups jobs and answers by the number of players."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardsim.runs.job_result import JobResult
from cardsim.text.wording import listed


def by_players(jobs: Sequence[JobResult]) -> dict[int, list[JobResult]]:
    groups: dict[int, list[JobResult]] = {}
    for job in jobs:
        groups.setdefault(job.players, []).append(job)
    return groups


def describe_sizes(sizes: Sequence[int]) -> str:
    """Returns a phrase such as "4", "2 or 4" or "3 to 9"."""
    are_in_a_row = list(sizes) == list(range(sizes[0], sizes[-1] + 1))
    return f"{sizes[0]} to {sizes[-1]}" if are_in_a_row and len(sizes) > 2 else listed(sizes, "or")


class _Stretch(NamedTuple):
    answer: str
    sizes: list[int]


def describe_by_players(answers: Mapping[int, str]) -> str:
    """Returns a phrase such as "24 with 2 players; 28 with 3 to 5". Neighbouring sizes share an equal answer."""
    stretches: list[_Stretch] = []
    for players, answer in answers.items():
        if answers.get(players - 1) == answer:
            stretches[-1].sizes.append(players)
        else:
            stretches.append(_Stretch(answer, [players]))

    phrases = [f"{answer} with {describe_sizes(sizes)}" for answer, sizes in stretches]
    phrases[0] += " players"
    return "; ".join(phrases)
