"""Plays a few games with a bot, notes its moves, and then asks it for the same moves again."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cardsim.compiled.datatypes import Address
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.calls import PythonCallback, Turn, raise_waiting_error
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch, GameKeys, match_class
from cardsim.core.playing import ask_policy, error_with_record, play_games
from cardsim.core.policy import Policy
from cardsim.core.view import view_of
from cardsim.errors import ProgramError

_BOT = 0  # as an entrant
# The trial games are the same under every seed, so the seed has no say in how a bot is run.
_KEYS = GameKeys.of_stream(0, "trial")

# A trial of a few moves would prove nothing, so the first batch of games gets so many times the trial's seconds.
_PATIENCE_WITH_FIRST_BATCH = 10

# The bot's moves in each game, by the game's number.
Moves = Mapping[int, Sequence[int]]


class _StopError(Exception):
    """Stops a trial's games before their end."""


class TrialSize(NamedTuple):
    batches: tuple[int, ...]  # the games in each. They grow, so that a slow bot finishes some games.
    seconds: float  # of the bot's own time, after which it stops early


class NotedMoves(NamedTuple):
    moves: Moves
    seconds_per_seat: float  # of one game


class Difference(NamedTuple):
    """A position in which a bot did not make the move that was noted."""

    game: int
    earlier_moves: Sequence[int]
    noted_move: int
    new_move: int  # or FAULT


class Trial(NamedTuple):
    """A bot in one seat, which moves on with each game. The opponents take turns in the other seats."""

    game: Game
    rules: Rules
    players: int
    bot: Policy
    opponents: Sequence[Policy]  # with none, the bot has every seat

    def note_moves(self, code: Address, size: TrialSize) -> NotedMoves | None:
        """Returns the moves that some code makes for the bot, or None if one of them is a fault."""
        clock = _BotsClock()
        moves: dict[int, list[int]] = {}
        for games in size.batches:
            time_limit = size.seconds if moves else _PATIENCE_WITH_FIRST_BATCH * size.seconds
            noter = _MoveNoter(code, range(len(moves), len(moves) + games), clock, time_limit)
            is_finished = self._play(noter.games, noter.fill_in_moves)
            if noter.is_out_of_time:
                # A part of a game is kept only if there is nothing else.
                moves = moves or noter.moves
                break
            if not is_finished:
                return None
            moves |= noter.moves
        seats = len(moves) * (1 if self.opponents else self.players)
        return NotedMoves(moves, clock.seconds_per_move * sum(map(len, moves.values())) / seats)

    def first_difference(self, code: Address, moves: Moves) -> Difference | None:
        """Plays the noted games again, all at once and in another order, so that state shared between games shows."""
        checker = _MoveChecker(code, moves, games=sorted(moves, reverse=True))
        self._play(checker.games, checker.fill_in_moves)
        return checker.difference

    def describe(self, difference: Difference) -> tuple[str, str, str]:
        """Returns the position of a difference, the noted move and the new one, as words."""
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
        is_legal = match.objection(difference.new_move) is None
        new_move = match.spell_move(difference.new_move) if is_legal else "no legal move"
        return match.describe_position(), match.spell_move(difference.noted_move), new_move

    def new_match(self, game: int) -> BaseMatch:
        policies = CompiledPolicies(self.game, self.rules, [self.bot, *self.opponents])
        return match_class(self.game)(self.rules, self.players, _KEYS.of_deal(game), policies, self._seating(game))

    def _play(self, games: Sequence[int], fill_in_moves: Callable[[Turn], None]) -> bool:
        """Plays some games side by side, and tells whether they all came to an end."""
        callback = PythonCallback(fill_in_moves, view_of(self.game))
        policies = CompiledPolicies(self.game, self.rules, [self.bot, *self.opponents], {_BOT: callback.address})
        try:
            faulty_game = play_games(policies, self._batch(games))
            raise_waiting_error()
        except _StopError:
            return False
        except ProgramError as error:
            raise error_with_record(self.new_match(games[error.game]), error) from None
        return faulty_game == NO_FAULT

    def _batch(self, games: Sequence[int]) -> Batch:
        batch = new_batch(len(games), self.players, len(self.game.counters))
        for row, game in enumerate(games):
            batch.deal_keys[row], batch.policy_keys[row] = _KEYS.of_deal(game)
            batch.seating[row] = self._seating(game)
        return batch

    def _seating(self, game: int) -> list[int]:
        if not self.opponents:
            return [_BOT] * self.players
        seating = [1 + (game + seat) % len(self.opponents) for seat in range(self.players)]
        seating[game % self.players] = _BOT
        return seating


class _BotsClock:
    """Adds up the time of a bot's turns. It leaves the slowest out, since a bot may load a library or a model once."""

    def __init__(self) -> None:
        self._total = 0.0
        self._slowest = 0.0
        self._moves = 0

    @property
    def seconds(self) -> float:
        return self._total - self._slowest

    @property
    def seconds_per_move(self) -> float:
        return self.seconds / max(self._moves, 1)

    def add_turn(self, seconds: float, moves: int) -> None:
        self._moves += moves
        self._total += seconds
        self._slowest = max(self._slowest, seconds)


class _MoveNoter:
    """Stands in for the bot. It passes each turn on, and notes the moves."""

    def __init__(self, code: Address, games: Sequence[int], clock: _BotsClock, time_limit: float) -> None:
        self.games = games
        self.moves: dict[int, list[int]] = {game: [] for game in games}
        self.is_out_of_time = False
        self._clock = clock
        self._time_limit = time_limit
        self._code = code

    def fill_in_moves(self, turn: Turn) -> None:
        if self._clock.seconds > self._time_limit:
            self.is_out_of_time = True
            raise _StopError
        began = time.monotonic()
        turn.call(self._code)
        self._clock.add_turn(time.monotonic() - began, len(turn.lanes))
        for lane in turn.lanes:
            self.moves[self.games[turn.seen.game[lane]]].append(int(turn.seen.move[lane]))


class _MoveChecker:
    """Stands in for the bot. It passes each turn on, and stops the games at a move that is not the noted one."""

    def __init__(self, code: Address, moves: Moves, games: Sequence[int]) -> None:
        self.games = games
        self.difference: Difference | None = None
        self._code = code
        self._moves = moves
        self._moves_made = dict.fromkeys(games, 0)

    def fill_in_moves(self, turn: Turn) -> None:
        games = [self.games[turn.seen.game[lane]] for lane in turn.lanes]
        if any(self._moves_made[game] == len(self._moves[game]) for game in games):
            raise _StopError  # The noted moves have run out.
        turn.call(self._code)
        raise_waiting_error()
        for lane, game in zip(turn.lanes, games, strict=True):
            made = self._moves_made[game]
            new_move = int(turn.seen.move[lane])
            if new_move != self._moves[game][made]:
                self.difference = Difference(game, self._moves[game][:made], self._moves[game][made], new_move)
                raise _StopError
            self._moves_made[game] += 1
