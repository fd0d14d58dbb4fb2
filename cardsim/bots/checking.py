"""Checks bots before they play: whether each can be repeated, and whether its compiled code plays as its Python."""

import io
from collections.abc import Iterable
from contextlib import redirect_stdout

from cardsim.bots.bot import Bot
from cardsim.bots.trial import Difference, Moves, Trial, TrialSize
from cardsim.compiled.calls import FAULT
from cardsim.compiled.datatypes import Address
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies
from cardsim.core.policy import plain_arguments
from cardsim.errors import BotError

# A bot gets a long trial at its first table, and a short one for each other set of parameters, rules and players.
_FIRST_COMPILED_TRIAL = TrialSize(batches=(1, 3, 12, 48, 192, 256), seconds=2)
_FIRST_PYTHON_TRIAL = TrialSize(batches=(1, 3, 12, 48), seconds=1)
_LATER_TRIAL = TrialSize(batches=(16,), seconds=0.2)


def check_bots(policies: CompiledPolicies, players: int, only_compiled: bool = False) -> None:
    """Tries each bot against the built-in policies among these, and has it run as plain Python if need be.

    `only_compiled` spares plain Python bots the extra games, where nobody is told whether they are repeatable.
    """
    opponents = [policy for policy in policies.policies if not isinstance(policy.family, Bot)]
    for policy in policies.policies:
        bot = policy.family
        if not isinstance(bot, Bot) or not bot.is_repeatable:
            continue
        table = (policy.identity(policies.rules), tuple(policies.rules.items()), players)
        if table not in bot.checked_tables:
            _check(bot, Trial(policies.game, policies.rules, players, policy, opponents), only_compiled)
            bot.checked_tables.add(table)
            bot.last_fault = None


def unrepeatable_bots(tables: Iterable[CompiledPolicies]) -> list[str]:
    """Returns the bots that a check has found to be unrepeatable, as users know them."""
    policies = [policy for table in tables for policy in table.policies]
    names = [policy.head for policy in policies if isinstance(policy.family, Bot) and not policy.family.is_repeatable]
    return list(dict.fromkeys(names))


def _check(bot: Bot, trial: Trial, only_compiled: bool) -> None:
    arguments = plain_arguments(trial.bot.arguments(trial.rules))
    python = bot.python_address(trial.game, arguments)
    compiled = bot.code_address(trial.game, arguments)
    if not bot.is_interpreted:
        # What it prints in the trial games would bury what it prints in the user's.
        with redirect_stdout(io.StringIO()):
            _check_compiled(bot, trial, python, compiled)
    elif not only_compiled:
        size = _LATER_TRIAL if bot.checked_tables else _FIRST_PYTHON_TRIAL
        if moves := _python_moves(bot, trial, python, size):
            _check_repeatable(bot, trial, python, moves)


def _check_compiled(bot: Bot, trial: Trial, python: Address, compiled: Address) -> None:
    moves = _python_moves(bot, trial, python, _LATER_TRIAL if bot.checked_tables else _FIRST_COMPILED_TRIAL)
    if moves is None:
        # Compiled code might play on where Python stops.
        bot.use_python(f"in a trial game it {_fault_of(bot)}")
    elif difference := trial.first_difference(compiled, moves):
        _check_repeatable(bot, trial, python, moves)
        unrepeatable = "it is not repeatable, and so its compiled code cannot be checked"
        bot.use_python(_describe(trial, difference) if bot.is_repeatable else unrepeatable)


def _check_repeatable(bot: Bot, trial: Trial, python: Address, moves: Moves) -> None:
    difference = trial.first_difference(python, moves)
    if difference and difference.new_move == FAULT:
        raise _passing_fault(bot, trial)
    bot.is_repeatable = difference is None


def _python_moves(bot: Bot, trial: Trial, python: Address, size: TrialSize) -> Moves | None:
    """Returns None after a fault that comes again. The run itself reports that one, with a record, if it meets it."""
    moves = trial.note_moves(python, size)
    if moves is None:
        error = _passing_fault(bot, trial)
        if trial.note_moves(python, size) is not None:
            raise error
    return moves


def _fault_of(bot: Bot) -> str:
    return bot.last_fault or "made an illegal move"


def _passing_fault(bot: Bot, trial: Trial) -> BotError:
    return BotError(
        f"The bot {trial.bot.spelling} {_fault_of(bot)}\nThat happened only once in a game that was played twice, "
        "as a check before the run. So the bot is not repeatable, and there is no record of the game."
    )


def _describe(trial: Trial, difference: Difference) -> str:
    if difference.new_move == FAULT:
        return FAILS_ONLY_COMPILED
    position, python_move, compiled_move = trial.describe(difference)
    return (
        f"its compiled code plays differently. In this position Python chose “{python_move}”, "
        f"and the compiled code “{compiled_move}”:\n{position}\n"
        "Look for a negative power of an integer, an integer past 64 bits, or ~ on a truth value"
    )
