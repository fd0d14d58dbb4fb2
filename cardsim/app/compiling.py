"""Gets each game ready in the background: for play, then for hints and reviews, and last for real tables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from cardsim.api.followed_games import FollowedGame, Position, new_record
from cardsim.api.known_people import sketch_of
from cardsim.api.match import Match
from cardsim.api.saved_games import Following, SavedGame
from cardsim.app.background import Background, Job
from cardsim.app.menu import LEVELS, opponents_in
from cardsim.compiled.threads import Progress
from cardsim.core.entering import Question
from cardsim.core.game import Game, all_games, find_game
from cardsim.runs.process_pool import ProcessPool

_BEGINNER = next(iter(LEVELS))
_MOVES_TO_COMPILE_A_REVIEW = 5
_ENTRIES_TO_COMPILE = 5


class Compiler:
    def __init__(self) -> None:
        # Compiling holds the GIL, which would slow any game that has begun. So another process fills the cache.
        self._pool = ProcessPool(1, __name__)
        self._background: Background[None] = Background("compiling")
        self._play = self._start_for_each_game(_compile_play)
        self._coaching = self._start_for_each_game(_compile_coaching)
        self._real_tables = self._start_for_each_game(_compile_real_tables)
        self._background.start("last", lambda progress: self.close())

    def _start_for_each_game(self, stage: Callable[[str], None]) -> dict[Game, Job[None]]:
        def run(game: str, progress: Progress) -> None:
            with suppress(ChildProcessError):
                self._pool.call(stage, game)
            # This loads what the other process has cached. If that has died, it compiles.
            stage(game)

        return {game: self._background.start((stage, game), partial(run, game.name)) for game in all_games()}

    def need_play(self, game: Game, opponents: Sequence[str | None] = ()) -> None:
        """Raises NotReadyError unless the game can be shown, and played against these opponents."""
        self._background.result(self._play[game])
        # Only the levels are compiled along with play.
        if any(opponent not in (*LEVELS, None) for opponent in opponents):
            self.need_coaching(game)

    def need_coaching(self, game: Game) -> None:
        """Raises NotReadyError unless the game can also be given hints and reviews."""
        self.need_play(game)
        self._background.result(self._coaching[game])

    def wait_for_coaching(self, game: Game) -> None:
        self._coaching[game].result()

    def need_real_tables(self, game: Game) -> None:
        """Raises NotReadyError unless people can be learnt too, and positions advised on without their past."""
        self.need_coaching(game)
        self._background.result(self._real_tables[game])

    def wait_for_real_tables(self, game: Game) -> None:
        self._real_tables[game].result()

    def close(self) -> None:
        self._pool.close()


def _compile_play(game: str) -> None:
    """Does all that a game against the levels will do, so that none of it has to be compiled then."""
    match = Match(game)
    match.legal_moves()
    for policy in LEVELS:
        match.suggest(policy)
    while match.to_move is not None:
        match.play(match.suggest(_BEGINNER))
    SavedGame(match.record()).outlook(1)
    _followed_at_random(find_game(game))


def _followed_at_random(game: Game) -> FollowedGame:
    """Returns the start of a real game."""
    following = Following(seat=1, series="", people=[None] * 3, entries=[])
    followed = FollowedGame.of(new_record(game, game.read_rules(), ["Me", "Anna", "Bo"], following))
    lots = Random(1)
    while followed.fitting < _ENTRIES_TO_COMPILE:
        taps: list[str] = []
        outcome: FollowedGame | Question = followed.question(followed.fitting)
        while isinstance(outcome, Question):
            taps.append(lots.choice(sorted(set(outcome.possible) - set(outcome.asides))))
            outcome = followed.entered(followed.fitting, taps, replaces=False)
        followed = outcome
    return followed


def _compile_coaching(game: str) -> None:
    """Like `_compile_play`, for hints, reviews and puzzles too."""
    match = Match(game, 3)
    first_move = match.suggest(_BEGINNER)
    for policy in (*opponents_in(find_game(game)), "person"):
        match.suggest(policy)
    for _ in range(_MOVES_TO_COMPILE_A_REVIEW):
        match.play(match.suggest(_BEGINNER))
    saved = SavedGame(match.record() | {"seats": [_BEGINNER, "human", "A stranger"]})
    saved.lesson(2)
    saved.answer(1, first_move)


def _compile_real_tables(name: str) -> None:
    game = find_game(name)
    sketch_of(game, "Anna", [_followed_at_random(game).record], answers={"skill": 0.3})
    taps: list[str] = []
    while not (position := Position(game, game.read_rules(), 3, taps)).is_whole:
        # Any position will do. "0" comes last, since it could leave a hand empty.
        taps.append(min(position.question.possible, key=lambda tap: (tap == "0", len(tap), tap)))
    position.hint([None, "person"])
