"""Turns views into observations and actions into moves: for the environment, and for an agent that plays as a bot."""

import inspect
import operator
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.bots.compiling import only_in_python
from cardsim.core.data import encoding_of
from cardsim.core.policy import GAME_ENDED, ROUND_ENDED
from cardsim.core.python_view import PythonView
from cardsim.errors import InputError, quoted

Observation = dict[str, NDArray[Any]]


def observe(view: PythonView) -> Observation:
    encoding = encoding_of(view._guesser.game)
    return {"observation": encoding.observation(view), "action_mask": encoding.action_mask(view)}


def move_of(action: object, view: PythonView) -> int:
    """Returns the move that an action makes. An action that the mask does not allow raises InputError."""
    moves = encoding_of(view._guesser.game).moves_by_action(view)
    legal_moves = view._legal_numbers()
    legal_actions = [number for number, move in enumerate(moves) if move in legal_moves]
    number = _as_integer(action)
    if number is None or number not in legal_actions:
        raise InputError(f"The action {quoted(action)} is not legal here. Its action_mask allows {legal_actions}.")
    return moves[number]


def _as_integer(action: object) -> int | None:
    """Takes an integer of Python, numpy or torch, also in an array of its own."""
    try:
        return operator.index(np.asarray(action).item())
    except (TypeError, ValueError):
        return None


def as_bot(agent: Callable[..., object]) -> Callable[..., int]:
    """Returns a bot for any study or match. It hands the agent an observation, and plays the action that it returns.

    The agent's further arguments are the bot's parameters.
    """
    if not callable(agent) or inspect.isclass(agent):
        raise InputError(f"An agent is a function from an observation to an action, not {quoted(agent)}.")

    # Through `wraps` a study finds the agent's name and parameters, and notices when its code or its weights change.
    @wraps(agent, updated=())
    def bot(view: PythonView, **parameters: object) -> int:
        return move_of(agent(observe(view), **parameters), view)

    for name in (ROUND_ENDED, GAME_ENDED):
        setattr(bot, name, getattr(agent, name, None))
    return only_in_python(bot, "it is a PettingZoo agent")
