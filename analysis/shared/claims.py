"""Keeps a written conclusion from outliving the figures that it rests on."""

from collections.abc import Iterable

from analysis.shared.figures import Figure


class UnsupportedClaimError(Exception):
    """The figures no longer support a sentence."""


def checked(claim: str, holds: bool) -> str:
    """Returns a claim if it holds, and stops the script if not."""
    if not holds:
        raise UnsupportedClaimError(f'The figures no longer support "{claim}" Reword it in its script.')
    return claim


def count_clear_gains(gains: Iterable[Figure]) -> str:
    """Returns a phrase such as "all 14" or "9 of the 14"."""
    verdicts = [gain.is_clear_gain for gain in gains]
    return f"all {len(verdicts)}" if all(verdicts) else f"{sum(verdicts)} of the {len(verdicts)}"
