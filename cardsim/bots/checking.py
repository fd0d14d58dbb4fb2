"""Checks bots before they play: whether each can be repeated, and whether its compiled code plays as its Python."""

from collections.abc import Callable, Iterable

from cardsim.bots.muting import muted_stdout
from cardsim.bots.trial import Difference, Moves, Trial, TrialSize
from cardsim.compiled.datatypes import Address
from cardsim.core.calls import FAULT
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies
from cardsim.core.policy import BotFamily, plain_arguments
from cardsim.errors import BotError

# A bot gets a long trial at its first table, and a short one for each other set of parameters, rules and players.
FIRST_COMPILED_TRIAL = TrialSize(batches=(1, 3, 12, 48, 192, 256), seconds=2)
_FIRST_PYTHON_TRIAL = TrialSize(batches=(1, 3, 12, 48), seconds=1)
_LATER_TRIAL = TrialSize(batches=(16,), seconds=0.2)


def check_bots(policies: CompiledPolicies, players: int, only_compiled: bool = False) -> None:
    """Tries each bot against the built-in policies among these, and has it run as plain Python if need be.

    With `only_compiled`, a plain Python bot plays no trial games. Use that where repeatability is not reported.
    """
    opponents = [policy for policy in policies.policies if not isinstance(policy.family, BotFamily)]
    for policy in policies.policies:
        bot = policy.family
        if not isinstance(bot, BotFamily) or not bot.is_repeatable:
            continue
        table = (policy.identity(policies.rules), tuple(policies.rules.items()), players)
        if table not in bot.checked_tables:
            _check(bot, Trial(policies.game, policies.rules, players, policy, opponents), only_compiled)
            bot.checked_tables.add(table)
            bot.last_fault = None


def unrepeatable_bots(tables: Iterable[CompiledPolicies]) -> list[str]:
    """Returns the bots that a check has found to be unrepeatable, as users know them."""
    return _bots_that(lambda bot: not bot.is_repeatable, tables)


def miscompiled_bots(tables: Iterable[CompiledPolicies]) -> list[str]:
    """Returns the bots whose compiled code has failed its check, as users know them."""
    return _bots_that(lambda bot: bot.is_miscompiled, tables)


def _bots_that(condition: Callable[[BotFamily], bool], tables: Iterable[CompiledPolicies]) -> list[str]:
    policies = [policy for table in tables for policy in table.policies]
    names = [policy.head for policy in policies if isinstance(policy.family, BotFamily) and condition(policy.family)]
    return list(dict.fromkeys(names))


def _check(bot: BotFamily, trial: Trial, only_compiled: bool) -> None:
    arguments = plain_arguments(trial.bot.arguments(trial.rules))
    python = bot.python_address(trial.game, trial.rules, arguments)
    if bot.compiles(trial.game, arguments):
        # What it prints in the trial games would bury what it prints in the user's.
        with muted_stdout():
            _check_compiled(bot, trial, python, bot.code_address(trial.game, arguments))
    elif not only_compiled:
        size = _LATER_TRIAL if bot.checked_tables else _FIRST_PYTHON_TRIAL
        if moves := _python_moves(bot, trial, python, size):
            bot.is_repeatable = _repeats_its_moves(bot, trial, python, moves)


def _check_compiled(bot: BotFamily, trial: Trial, python: Address, compiled: Address) -> None:
    moves = _python_moves(bot, trial, python, _LATER_TRIAL if bot.checked_tables else FIRST_COMPILED_TRIAL)
    if moves is None:
        # Compiled code might play on where Python stops.
        bot.is_miscompiled = True
        bot.use_python(f"in a trial game it {_fault_of(bot)}")
        return
    difference = trial.first_difference(compiled, moves)
    if difference is None:
        return
    if _repeats_its_moves(bot, trial, python, moves):
        bot.is_miscompiled = True
        bot.use_python(_describe(trial, difference))
    else:
        bot.is_repeatable = False
        bot.use_python("it is not repeatable, and so its compiled code cannot be checked")


def _repeats_its_moves(bot: BotFamily, trial: Trial, python: Address, moves: Moves) -> bool:
    difference = trial.first_difference(python, moves)
    if difference and difference.new_move == FAULT:
        raise one_off_fault_error(bot, trial)
    return difference is None


def _python_moves(bot: BotFamily, trial: Trial, python: Address, size: TrialSize) -> Moves | None:
    """Returns the moves of the bot's Python, or None after a fault.

    A fault that comes again is left to the run, which gives a record of it. One that does not is raised here,
    since the run might never meet it.
    """
    noted = trial.note_moves(python, size)
    if noted is None:
        error = one_off_fault_error(bot, trial)
        comes_again = trial.note_moves(python, size) is None
        if not comes_again:
            raise error
        return None
    bot.seconds_by_players[trial.players] = noted.seconds_per_seat
    return noted.moves


def _fault_of(bot: BotFamily) -> str:
    return bot.last_fault or "made an illegal move"


def one_off_fault_error(bot: BotFamily, trial: Trial) -> BotError:
    """Returns the error for the bot's latest fault, in case that does not come again."""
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
