"""A game against the computer. Its file is all that there is of it, so each request reads it and writes it."""

import time

from cardsim.api.match import Match
from cardsim.app import menu
from cardsim.app.shelf import Opened, Shelf, summary_of
from cardsim.core.game import Game
from cardsim.errors import InputError

# For the opponents' moves in one request. The browser asks for more, while it shows those that it has.
_SECONDS_FOR_OPPONENTS = 0.1


class OutOfDateError(Exception):
    """The game has gone on in another tab."""


class Playing:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._store = shelf.store

    def start(self, game: Game, opponents: object, rules: object) -> str:
        """Deals a game, and returns its name."""
        policies = menu.read_opponents(game, opponents)
        house_rules, players = game.read_table(1 + len(policies), menu.read_rules(game, rules), None)
        self._shelf.compiler.need_play(game, policies)
        name = self._store.new_name(game.name)
        match = Match(game.name, players, rules=house_rules, seed=self._store.seed(name))
        seats = [f"{player}={policy}" for player, policy in zip(menu.OPPONENT_NAMES, policies, strict=False)]
        self._store.add(name, match.record() | {"seats": ["human", *seats]})
        return name

    def show(self, name: str, first: int | None = None) -> dict[str, object]:
        """Returns what the user has seen, from a scene on."""
        opened = self._shelf.open(name)
        saved = opened.saved
        if saved.human is None or not (saved.is_in_play or saved.winners):
            raise InputError("That game cannot be played on here. It can be reviewed.")
        return {
            **vars(summary_of(saved)),
            **vars(saved.outlook(saved.human, first)),
            "version": opened.version,
            "can_undo": saved.is_in_play and saved.has_moved(saved.human),
            "sentences": menu.rules_in_sentences(saved.game, saved.rules),
        }

    def move(self, name: str, version: object, move: object) -> dict[str, object]:
        """Makes the user's move. Given None, it lets the opponents play for a short while."""
        with self._store.lock:
            opened, seat = self._open_in_play(name, version)
            self._shelf.compiler.need_play(opened.saved.game, opened.saved.policies)
            match = Match.from_record(opened.record, seed=self._store.seed(name))
            if move is None:
                _let_opponents_play(match, opened.saved.policies)
            elif match.to_move == seat and move in match.legal_moves():
                match.play(str(move))
            else:
                raise InputError("That move is not possible now.")
            record = match.record()
            self._store.replace(name, record)
            if match.to_move is None:
                self._shelf.start_review(name, record, seat)
            return self.show(name, first=opened.saved.scenes)

    def undo(self, name: str, version: object) -> dict[str, object]:
        with self._store.lock:
            opened, seat = self._open_in_play(name, version)
            if not opened.saved.has_moved(seat):
                raise InputError("You have made no move to take back.")
            self._store.replace(name, opened.saved.before_last_move_of(seat))
            return self.show(name)

    def hint(self, name: str, version: object) -> object:
        opened, seat = self._open_in_play(name, version)
        if not opened.saved.is_turn_of(seat):
            raise InputError("It is not your turn.")
        self._shelf.compiler.need_coaching(opened.saved.game)
        return opened.saved.hint()

    def _open_in_play(self, name: str, version: object) -> tuple[Opened, int]:
        """Also returns the user's seat."""
        opened = self._shelf.open(name)
        if version != opened.version:
            raise OutOfDateError("The game has gone on in another tab. This is how it stands now.")
        if not opened.saved.is_in_play or opened.saved.human is None:
            raise InputError("That game is over.")
        return opened, opened.saved.human


def _let_opponents_play(match: Match, policies: list[str | None]) -> None:
    deadline = time.monotonic() + _SECONDS_FOR_OPPONENTS
    while match.to_move and (policy := policies[match.to_move - 1]):
        match.play(match.suggest(policy))
        if time.monotonic() > deadline:
            return
