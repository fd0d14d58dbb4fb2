"""Differences between the cells of one job, and the verdicts on them."""

from typing import Literal

from cardsim.runs.job_result import JobResult
from cardsim.stats.estimate import Estimate, exactly

Verdict = Literal["a", "b", "undecided"]


def differences(job: JobResult) -> dict[tuple[int, int], Estimate]:
    """Returns each pair of cells' difference in win share. It is exactly 0 where the two play alike."""
    identities = [cell.identities[0] for cell in job.plan.cells]
    return {
        (a, b): exactly(0.0, "points") if identities[a] == identities[b] else difference
        for (a, b), difference in job.candidates.all_differences().items()
    }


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
