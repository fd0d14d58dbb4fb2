"""Checks a bot before it plays: whether it can be repeated, and whether its compiled code plays as its Python.

The bot plays a few trial games, and is then asked for the same moves again.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple, TextIO, cast

from cardsim.compiled.datatypes import Address
from cardsim.core.batch import NO_FAULT, new_batch
from cardsim.core.calls import FAULT, PythonCallback, Turn, raise_waiting_error
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch, GameKeys, match_class
from cardsim.core.playing import ask_policy, error_with_record, play_games
from cardsim.core.policy import BotFamily, Policy, plain_arguments
from cardsim.core.view import view_of
from cardsim.errors import BotError, ProgramError


class TrialSize(NamedTuple):
    batches: tuple[int, ...]  # the games in each. They grow, so that a slow bot finishes some games.
    seconds: float  # of the bot's own time, after which it stops early


# A bot gets a long trial at its first table, and a short one for each other set of parameters, rules and players.
FIRST_COMPILED_TRIAL = TrialSize(batches=(1, 3, 12, 48, 192, 256), seconds=2)
_FIRST_PYTHON_TRIAL = TrialSize(batches=(1, 3, 12, 48), seconds=1)
_LATER_TRIAL = TrialSize(batches=(16,), seconds=0.2)
# A trial of a few moves would prove nothing, so the first batch of games gets so many times the trial's seconds.
_PATIENCE_WITH_FIRST_BATCH = 10

_BOT = 0  # as an entrant
# The trial games are the same under every seed, so the seed has no say in how a bot is run.
_KEYS = GameKeys.of_stream(0, "trial")

# The bot's moves in each game, by the game's number.
Moves = Mapping[int, Sequence[int]]


def check_bots(policies: CompiledPolicies, players: int, only_compiled: bool = False) -> None:
    """Tries each bot against the built-in policies among these, and has it run as plain Python if need be.

    With `only_compiled`, a plain Python bot plays no trial games. Use that where repeatability is not reported.
    """
    builtins = [policy for policy in policies.policies if not isinstance(policy.family, BotFamily)]
    opponents = [policy for policy in builtins if not policy.family.searches]
    for policy in policies.policies:
        bot = policy.family
        if not isinstance(bot, BotFamily) or not bot.is_repeatable:
            continue
        table = (policy.identity(policies.rules), tuple(policies.rules.items()), players)
        if table not in bot.checked_tables:
            _check(bot, Trial(policies.game, policies.rules, players, policy, opponents), only_compiled)
            bot.checked_tables.add(table)
            bot.last_fault = None


def _check(bot: BotFamily, trial: "Trial", only_compiled: bool) -> None:
    if bot.compiles(trial.game, trial.arguments):
        # What it prints in the trial games would bury what it prints in the user's.
        with muted_stdout():
            _check_compiled(bot, trial)
    elif not only_compiled:
        size = _LATER_TRIAL if bot.checked_tables else _FIRST_PYTHON_TRIAL
        if moves := _python_moves(trial, size):
            bot.is_repeatable = _repeats_its_moves(trial, moves)


def _check_compiled(bot: BotFamily, trial: "Trial") -> None:
    moves = _python_moves(trial, _LATER_TRIAL if bot.checked_tables else FIRST_COMPILED_TRIAL)
    if moves is None:
        # Compiled code might play on where Python stops.
        bot.use_python(f"in a trial game it {trial.fault}")
        return
    difference = trial.first_difference(bot.code_address(trial.game, trial.arguments), moves)
    if difference is None:
        return
    if _repeats_its_moves(trial, moves):
        bot.use_python(trial.describe_miscompiled(difference))
    else:
        bot.is_repeatable = False
        bot.use_python("it is not repeatable, and so its compiled code cannot be checked")


def _python_moves(trial: "Trial", size: TrialSize) -> Moves | None:
    """Returns the moves of the bot's Python, or None after a fault.

    A fault that comes again is left to the run, which gives a record of it. One that does not is raised here,
    since the run might never meet it.
    """
    moves = trial.note_moves(size)
    if moves is None:
        error = trial.one_off_fault_error()
        comes_again = trial.note_moves(size) is None
        if not comes_again:
            raise error
    return moves


def _repeats_its_moves(trial: "Trial", moves: Moves) -> bool:
    difference = trial.first_difference(trial.python, moves)
    if difference and difference.new_move == FAULT:
        raise trial.one_off_fault_error()
    return difference is None


# The trial games


class _StopError(Exception):
    """Stops a trial's games before their end."""


class _Difference(NamedTuple):
    """A position in which a bot did not make the move that was noted."""

    game: int
    earlier_moves: Sequence[int]
    noted_move: int
    new_move: int  # or FAULT


@dataclass
class _BotsClock:
    """Adds up the time of a bot's turns. It leaves the slowest out, since a bot may load a library or a model once."""

    seconds: float = 0
    slowest_turn: float = 0
    moves: int = 0

    def add_turn(self, seconds: float, moves: int) -> None:
        self.seconds += min(seconds, self.slowest_turn)
        self.slowest_turn = max(seconds, self.slowest_turn)
        self.moves += moves


class Trial:
    """A bot in one seat, which moves on with each game. The opponents take turns in the other seats."""

    def __init__(self, game: Game, rules: Rules, players: int, policy: Policy, opponents: Sequence[Policy]) -> None:
        """With no opponents, the bot has every seat."""
        self.game = game
        self.arguments = plain_arguments(policy.arguments(rules))
        self._bot = cast(BotFamily, policy.family)
        self.python = self._bot.python_address(game, rules, self.arguments)
        self._rules = rules
        self._players = players
        self._entrants = [policy, *opponents]

    def note_moves(self, size: TrialSize) -> Moves | None:
        """Returns the moves of the bot's Python, or None if one of them is a fault. It also times the bot."""
        clock = _BotsClock()
        moves: dict[int, list[int]] = {}
        for games in size.batches:
            time_limit = size.seconds if moves else _PATIENCE_WITH_FIRST_BATCH * size.seconds
            new_moves: dict[int, list[int]] = {len(moves) + game: [] for game in range(games)}
            try:
                if not self._note_batch(new_moves, clock, time_limit):
                    return None
            except _StopError:
                # A part of a game is kept only if there is nothing else.
                moves = moves or new_moves
                break
            moves |= new_moves
        seats = sum(self._seating(game).count(_BOT) for game in moves)
        seconds_per_move = clock.seconds / max(clock.moves, 1)
        self._bot.seconds_by_players[self._players] = seconds_per_move * sum(map(len, moves.values())) / seats
        return moves

    def _note_batch(self, moves: Mapping[int, list[int]], clock: _BotsClock, time_limit: float) -> bool:
        """Fills in the bot's moves in some games, and tells whether they all came to an end."""

        def note_turn(turn: Turn, games: Sequence[int]) -> None:
            if clock.seconds > time_limit:
                raise _StopError
            began = time.monotonic()
            turn.call(self.python)
            clock.add_turn(time.monotonic() - began, len(games))
            for lane, game in zip(turn.lanes, games, strict=True):
                moves[game].append(int(turn.seen.move[lane]))

        return self._play(list(moves), note_turn)

    def first_difference(self, code: Address, moves: Moves) -> _Difference | None:
        """Plays the noted games again, all at once and in another order, so that state shared between games shows."""
        difference = None
        moves_made = dict.fromkeys(moves, 0)

        def compare_turn(turn: Turn, games: Sequence[int]) -> None:
            nonlocal difference
            if any(moves_made[game] == len(moves[game]) for game in games):
                raise _StopError  # The noted moves have run out.
            turn.call(code)
            raise_waiting_error()
            for lane, game in zip(turn.lanes, games, strict=True):
                made = moves_made[game]
                new_move = int(turn.seen.move[lane])
                if new_move != moves[game][made]:
                    difference = _Difference(game, moves[game][:made], moves[game][made], new_move)
                    raise _StopError
                moves_made[game] += 1

        with suppress(_StopError):
            self._play(sorted(moves, reverse=True), compare_turn)
        return difference

    def _play(self, games: Sequence[int], stand_in: Callable[[Turn, Sequence[int]], None]) -> bool:
        """Plays some games side by side, and tells whether they all came to an end.

        `stand_in` is called in place of the bot, with a turn and the game in each of its lanes.
        """
        batch = new_batch(len(games), self._players, len(self.game.counters))
        for row, game in enumerate(games):
            batch.deal_keys[row], batch.policy_keys[row] = _KEYS.of_deal(game)
            batch.seating[row] = self._seating(game)

        def fill_in_moves(turn: Turn) -> None:
            stand_in(turn, [games[turn.seen.game[lane]] for lane in turn.lanes])

        callback = PythonCallback(fill_in_moves, view_of(self.game))
        policies = CompiledPolicies(self.game, self._rules, self._entrants, {_BOT: callback.address})
        try:
            faulty_game = play_games(policies, batch)
            raise_waiting_error()
        except ProgramError as error:
            raise error_with_record(self.new_match(games[error.game]), error) from None
        return faulty_game == NO_FAULT

    def new_match(self, game: int) -> BaseMatch:
        policies = CompiledPolicies(self.game, self._rules, self._entrants)
        return match_class(self.game)(self._rules, self._players, _KEYS.of_deal(game), policies, self._seating(game))

    def _seating(self, game: int) -> list[int]:
        opponents = len(self._entrants) - 1
        if opponents == 0:
            return [_BOT] * self._players
        seating = [1 + (game + seat) % opponents for seat in range(self._players)]
        seating[game % self._players] = _BOT
        return seating

    # What went wrong, in words

    @property
    def fault(self) -> str:
        return self._bot.last_fault or "made an illegal move"

    def one_off_fault_error(self) -> BotError:
        """Returns the error for the bot's latest fault, in case that does not come again."""
        return BotError(
            f"The bot {self._entrants[_BOT].spelling} {self.fault}\n"
            "That happened only once in a game that was played twice, as a check before the run. "
            "So the bot is not repeatable, and there is no record of the game."
        )

    def describe_miscompiled(self, difference: _Difference) -> str:
        if difference.new_move == FAULT:
            return FAILS_ONLY_COMPILED
        match = self._position_of(difference)
        is_legal = match.objection(difference.new_move) is None
        compiled_move = match.spell_move(difference.new_move) if is_legal else "no legal move"
        return (
            "its compiled code plays differently. "
            f"In this position Python chose “{match.spell_move(difference.noted_move)}”, "
            f"and the compiled code “{compiled_move}”:\n{match.describe_position()}\n"
            "Look for a negative power of an integer, an integer past 64 bits, or ~ on a truth value"
        )

    def _position_of(self, difference: _Difference) -> BaseMatch:
        seating = self._seating(difference.game)
        match = self.new_match(difference.game)
        earlier_moves = list(difference.earlier_moves)
        while match.to_move is not None:
            if seating[match.to_move] != _BOT:
                match.play(ask_policy(match))
            elif earlier_moves:
                match.play(earlier_moves.pop(0))
            else:
                break
        return match


# Muting


class _MutedForOneThread:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.muted_thread: int | None = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self.muted_thread else self.stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


@contextmanager
def muted_stdout() -> Iterator[None]:
    """Drops what this thread prints, and lets the program's other threads print on."""
    muted = _MutedForOneThread(sys.stdout)
    sys.stdout = cast(TextIO, muted)
    try:
        yield
    finally:
        muted.muted_thread = None
        # Another thread may have put its own stream there since, and will put ours back.
        if cast(object, sys.stdout) is muted:
            sys.stdout = muted.stream
