"""What the app asks of one position that is entered by taps. The user has seat 1."""

from collections.abc import Sequence

from cardsim.api.saved_games import described_in, hint_for
from cardsim.coaching.lessons import Hint
from cardsim.core.entering import Taps, UnansweredError, sheet_class
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch
from cardsim.core.scenes import scene_now
from cardsim.errors import InputError
from cardsim.search.table import Table


class Position:
    """A position, as far as some taps tell it."""

    def __init__(self, game: Game, rules: Rules, players: int, tapped: Sequence[str]) -> None:
        taps = Taps(tapped)
        self._match: BaseMatch | None = None
        self.is_whole = False  # whether no fact is half entered
        try:
            for match in sheet_class(game).positions(rules, players, taps):
                self._match = match
                self.is_whole = not taps.left
        except UnansweredError as unanswered:
            self.question = unanswered.question
        except InputError:
            raise InputError("The game cannot stand like that, with you to move.") from None
        self.scenes = [scene_now(self._match, 0)] if self._match else []

    def hint(self, people: Sequence[str | None]) -> Hint:
        """`people` has the policy of each seat's person, if one is known."""
        match = self._match
        if match is None:
            raise InputError("Enter the position first.")
        described = described_in(match.game, people)
        return hint_for(match, Table(match.game, match.rules, [None] * match.players, described=described))
