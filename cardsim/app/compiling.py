"""Gets each game ready in the background: first for play, and then for hints and reviews."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from cardsim.api.match import Match
from cardsim.api.saved_games import SavedGame
from cardsim.app.background import Background, Job
from cardsim.app.menu import LEVELS, opponents_in
from cardsim.compiled.threads import Progress
from cardsim.core.game import Game, all_games
from cardsim.runs.process_pool import ProcessPool

_MOVES_TO_COMPILE_A_REVIEW = 5


class Compiler:
    def __init__(self) -> None:
        # Compiling holds the GIL, which would slow any game that has begun. So another process fills the cache.
        self._pool = ProcessPool(1, __name__)
        self._background: Background[None] = Background("compiling")
        self._play = {game: self._start(_compile_play, game, list(LEVELS)) for game in all_games()}
        self._coaching = {game: self._start(_compile_coaching, game, list(opponents_in(game))) for game in all_games()}
        self._background.start("last", lambda progress: self.close())

    def _start(self, stage: Callable[[str, Sequence[str]], None], game: Game, policies: list[str]) -> Job[None]:
        def run(progress: Progress) -> None:
            with suppress(ChildProcessError):
                self._pool.call(stage, game.name, policies)
            # This loads what the other process has cached. If that has died, it compiles.
            stage(game.name, policies)

        return self._background.start((stage, game), run)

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
        self._coaching[game].outcome.result()

    def close(self) -> None:
        self._pool.close()


def _compile_play(game: str, policies: Sequence[str]) -> None:
    """Does all that a game against these policies will do, so that none of it has to be compiled then."""
    match = Match(game)
    match.legal_moves()
    for policy in policies:
        match.suggest(policy)
    while match.to_move is not None:
        match.play(match.suggest(policies[0]))
    SavedGame(match.record()).outlook(1)


def _compile_coaching(game: str, policies: Sequence[str]) -> None:
    """Like `_compile_play`, for hints, reviews and puzzles too."""
    match = Match(game, 3)
    first_move = match.suggest(policies[0])
    for policy in policies:
        match.suggest(policy)
    for _ in range(_MOVES_TO_COMPILE_A_REVIEW):
        match.play(match.suggest(policies[0]))
    saved = SavedGame(match.record() | {"seats": [policies[0], "human", "A stranger"]})
    saved.lesson(2)
    saved.answer(1, first_move)
