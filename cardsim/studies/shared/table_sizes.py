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
    answer: str | None
    sizes: list[int]


def describe_by_players(subject: str, answers: Mapping[int, str | None], if_none: str = "") -> str:
    """Returns sentences such as "With 2 players, SUBJECT is 24. With 3 to 5 players, it is 28."

    `if_none` is the clause for a table size that has no answer.
    """
    sentences = []
    for answer, sizes in _stretches(answers):
        if answer is None:
            clause = if_none
        else:
            clause = f"{subject} is {answer}"
            subject = "it"
        sentences.append(f"With {describe_sizes(sizes)} players, {clause}.")
    return " ".join(sentences)


def _stretches(answers: Mapping[int, str | None]) -> list[_Stretch]:
    """Groups neighbouring table sizes that have the same answer."""
    stretches: list[_Stretch] = []
    for players, answer in answers.items():
        if players - 1 in answers and answers[players - 1] == answer:
            stretches[-1].sizes.append(players)
        else:
            stretches.append(_Stretch(answer, [players]))
    return stretches
