"""A game against the computer. Its file is all that there is of it, so each request reads it and writes it."""

import time

from cardsim.api.match import Match
from cardsim.app import menu
from cardsim.app.people import PERSON_MARK, People
from cardsim.app.shelf import Opened, Shelf, is_against_the_app, is_in_play, summary_of
from cardsim.core.game import Game
from cardsim.core.people import name_key
from cardsim.errors import InputError

# For the opponents' moves in one request. The browser asks for more, while it shows those that it has.
_SECONDS_FOR_OPPONENTS = 0.1


class OutOfDateError(Exception):
    """The game has gone on in another tab."""


def check_version(seen: object, saved: str) -> None:
    if seen != saved:
        raise OutOfDateError("The game has gone on in another tab. This is how it stands now.")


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
        opened = self._shelf.open(name)
        saved = opened.saved
        if saved.human is None or not is_against_the_app(saved):
            raise InputError("That game cannot be played on here. It can be reviewed.")
        return {
            **vars(summary_of(saved)),
            **vars(saved.outlook(saved.human, first)),
            "version": opened.version,
            "can_undo": is_in_play(saved) and saved.has_moved(saved.human),
            "sentences": menu.rules_in_sentences(saved.game, saved.rules),
        }

    def move(self, name: str, version: object, move: object) -> dict[str, object]:
        with self._store.lock:
            opened, seat = self._open_in_play(name, version)
            match = Match.from_record(opened.record, seed=self._store.seed(name))
            if match.to_move != seat or move not in match.legal_moves():
                raise InputError("That move is not possible now.")
            match.play(str(move))
            return self._save(opened, seat, match)

    def let_opponents_play(self, name: str, version: object) -> dict[str, object]:
        with self._store.lock:
            opened, seat = self._open_in_play(name, version)
            policies = opened.saved.policies
            self._shelf.compiler.need_play(opened.saved.game, policies)
            match = Match.from_record(opened.record, seed=self._store.seed(name))
            deadline = time.monotonic() + _SECONDS_FOR_OPPONENTS
            while match.to_move and (policy := policies[match.to_move - 1]):
                match.play(match.suggest(policy))
                if time.monotonic() > deadline:
                    break
            return self._save(opened, seat, match)

    def _save(self, before: Opened, seat: int, match: Match) -> dict[str, object]:
        """Returns the scenes that are new."""
        record = match.record()
        self._store.replace(before.name, record)
        if match.to_move is None:
            self._shelf.start_review(before.name, self._store.version(record), seat)
        return self.show(before.name, first=before.saved.scenes)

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
        check_version(version, opened.version)
        if not is_in_play(opened.saved) or opened.saved.human is None:
            raise InputError("That game is over.")
        return opened, opened.saved.human
