"""A game against the computer. Its file is all that there is of it, so each request reads it and writes it."""

import time

from cardsim.api.match import Match
from cardsim.api.saved_games import SavedGame
from cardsim.app import menu
from cardsim.app.people import PERSON_MARK, People
from cardsim.app.shelf import Shelf, is_against_the_app, is_in_play, summary_of
from cardsim.core.game import Game
from cardsim.core.people import name_key
from cardsim.errors import InputError

# For the opponents' moves in one request. The browser asks for more, while it shows those that it has.
_SECONDS_FOR_OPPONENTS = 0.1


def _is_offered(game: Game, opponent: object) -> bool:
    return isinstance(opponent, str) and (opponent in menu.opponents_in(game) or opponent.startswith(PERSON_MARK))


class Playing:
    def __init__(self, shelf: Shelf, people: People) -> None:
        self._people = people
        self._shelf = shelf
        self._store = shelf.store

    def start(self, game: Game, opponents: object, rules: object, is_once: object) -> str:
        """Deals a game, and returns its name. Unless it is only for once, the table is remembered."""
        if not isinstance(opponents, list) or not all(_is_offered(game, each) for each in opponents):
            raise InputError("Pick the opponents and the house rules from those that the app offers.")
        house_rules = menu.read_rules(game, 1 + len(opponents), rules)
        self._shelf.compiler.need_play(game, opponents)
        name = self._store.new_name(game.name)
        match = Match(game.name, 1 + len(opponents), rules=house_rules, seed=self._store.seed(name))
        self._store.add(name, match.record() | {"seats": ["human", *self._seats(game, opponents)]})
        if is_once:
            return name
        with self._store.editing_notes() as notes:
            notes["setups"][game.name] = {"opponents": opponents, "rules": game.changed_rules(house_rules)}
        return name

    def _seats(self, game: Game, opponents: list[str]) -> list[str]:
        """Returns each opponent as NAME=POLICY."""
        picked = [each.removeprefix(PERSON_MARK) for each in opponents if each.startswith(PERSON_MARK)]
        people = (each.field for each in self._people.seated(picked, game))
        names = (name for name in menu.OPPONENT_NAMES if name_key(name) not in map(name_key, picked))
        return [next(people) if each.startswith(PERSON_MARK) else f"{next(names)}={each}" for each in opponents]

    def show(self, name: str, first: int | None = None) -> dict[str, object]:
        """Returns what the user has seen, from a scene on."""
        saved = self._shelf.open(name)
        if saved.human is None or not is_against_the_app(saved):
            raise InputError("That game cannot be played on here. It can be reviewed.")
        return {
            **vars(summary_of(saved)),
            **vars(saved.outlook(saved.human, first)),
            "version": self._store.version(saved.record),
            "can_undo": is_in_play(saved) and saved.has_moved(saved.human),
            "sentences": menu.rules_in_sentences(saved.game, saved.rules),
        }

    def move(self, name: str, version: object, move: object) -> dict[str, object]:
        with self._store.lock:
            saved, seat = self._open_in_play(name, version)
            match = Match.from_record(saved.record, seed=self._store.seed(name))
            if match.to_move != seat or move not in match.legal_moves():
                raise InputError("That move is not possible now.")
            match.play(str(move))
            return self._save(name, saved, seat, match)

    def let_opponents_play(self, name: str, version: object) -> dict[str, object]:
        with self._store.lock:
            saved, seat = self._open_in_play(name, version)
            self._shelf.compiler.need_play(saved.game, saved.policies)
            match = Match.from_record(saved.record, seed=self._store.seed(name))
            deadline = time.monotonic() + _SECONDS_FOR_OPPONENTS
            while match.to_move and (policy := saved.policies[match.to_move - 1]):
                match.play(match.suggest(policy))
                if time.monotonic() > deadline:
                    break
            return self._save(name, saved, seat, match)

    def _save(self, name: str, before: SavedGame, seat: int, match: Match) -> dict[str, object]:
        """Returns the scenes that are new."""
        record = match.record()
        self._store.replace(name, record)
        if match.to_move is None:
            self._shelf.start_review(name, self._store.version(record), seat)
        return self.show(name, first=before.scenes)

    def undo(self, name: str, version: object) -> dict[str, object]:
        with self._store.lock:
            saved, seat = self._open_in_play(name, version)
            if not saved.has_moved(seat):
                raise InputError("You have made no move to take back.")
            self._store.replace(name, saved.before_last_move_of(seat))
            return self.show(name)

    def hint(self, name: str, version: object) -> object:
        saved, seat = self._open_in_play(name, version)
        if not saved.is_turn_of(seat):
            raise InputError("It is not your turn.")
        self._shelf.compiler.need_coaching(saved.game)
        return saved.hint()

    def _open_in_play(self, name: str, version: object) -> tuple[SavedGame, int]:
        """Also returns the user's seat."""
        saved = self._shelf.open(name)
        self._store.check_version(saved.record, version)
        if not is_in_play(saved) or saved.human is None:
            raise InputError("That game is over.")
        return saved, saved.human
