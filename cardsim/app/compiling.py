"""Gets each game ready in the background: first for play, and then for hints and reviews."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from cardsim.api.saved_games import compile_coaching, compile_play
from cardsim.app.background import Background, Job
from cardsim.app.menu import LEVELS, opponents_in
from cardsim.compiled.threads import Progress
from cardsim.core.game import Game, all_games
from cardsim.runs.process_pool import ProcessPool


class Compiler:
    def __init__(self) -> None:
        # Compiling holds the GIL, which would slow any game that has begun. So another process fills the cache.
        self._pool = ProcessPool(1, compile_play.__module__)
        self._background: Background[None] = Background("compiling")
        self._play = {game: self._start(compile_play, game, list(LEVELS)) for game in all_games()}
        self._coaching = {game: self._start(compile_coaching, game, list(opponents_in(game))) for game in all_games()}
        self._background.start("last", lambda progress: self.close())

    def _start(self, stage: Callable[[str, Sequence[str]], None], game: Game, policies: list[str]) -> Job[None]:
        return self._background.start((stage, game), partial(self._compile, partial(stage, game.name, policies)))

    def _compile(self, stage: Callable[[], None], progress: Progress) -> None:
        with suppress(ChildProcessError):  # the next line then compiles by itself
            self._pool.call(stage)
        stage()

    def need_play(self, game: Game, opponents: Sequence[str | None] = ()) -> None:
        """Raises NotReadyError unless the game can be played and shown. So does the next method."""
        self._background.result(self._play[game])
        if any(opponent not in (*LEVELS, None) for opponent in opponents):
            self.need_coaching(game)

    def need_coaching(self, game: Game) -> None:
        self.need_play(game)
        self._background.result(self._coaching[game])

    def wait_for_coaching(self, game: Game) -> None:
        self._coaching[game].outcome.result()

    def close(self) -> None:
        self._pool.close()
