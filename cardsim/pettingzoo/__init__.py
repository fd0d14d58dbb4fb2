"""The games as PettingZoo environments, and an agent that was trained in one as a bot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.errors import InputError
from cardsim.pettingzoo.agents import as_bot
from cardsim.runs.options import Policies, Policy, Rules

if TYPE_CHECKING:
    from cardsim.pettingzoo.environment import Environment

__all__ = ["as_bot", "env"]


def env(
    game: str,
    players: int | None = None,
    *,
    rules: Rules | None = None,
    preset: str | None = None,
    field: Policy | Policies | None = None,
    seats: int | Sequence[int] | None = None,
    render_mode: str | None = None,
) -> Environment:
    """Returns a game as an AEC environment. The agents have the `seats`, and the `field` plays in the others.

    Without a field they have every seat, and with one they have seat 1 unless `seats` says otherwise.
    """
    try:
        from cardsim.pettingzoo.environment import Environment
    except ModuleNotFoundError as error:
        raise InputError(
            f'An environment needs {error.name}. Install it with `pip install ".[pettingzoo]"` in the cardsim checkout.'
        ) from None
    return Environment(game, players, rules, preset, field, seats, render_mode)
