"""A real game that the user enters by taps, and a single position. Each entry is saved at once."""

from collections.abc import Sequence
from typing import Any

from cardsim.api.followed_games import MAX_ENTRIES, FollowedGame, Position, new_record, series_points
from cardsim.api.saved_games import Following
from cardsim.app import menu
from cardsim.app.people import People, check_one_seat_each, read_name
from cardsim.app.shelf import Shelf
from cardsim.core.game import Game
from cardsim.core.records import game_of
from cardsim.errors import InputError
from cardsim.text.parsing import read_whole

_MOST_TAPS = 200


class RealTable:
    def __init__(self, shelf: Shelf, people: People) -> None:
        self._shelf = shelf
        self._store = shelf.store
        self._people = people
        self._latest: FollowedGame | None = None  # so that a request need not follow every entry again

    def remember(self, game: Game, typed_names: object, given_rules: object) -> dict[str, Any]:
        """The user's name comes first, and then the others' clockwise."""
        names = [read_name(name) for name in _read_texts(typed_names)]
        check_one_seat_each(names)
        rules = game.changed_rules(menu.read_rules(game, len(names), given_rules))
        names = [self._people.add(name) for name in names]
        table = {"names": names, "rules": rules}
        with self._store.editing_notes() as notes:
            notes["tables"][game.name] = table
        self._people.catch_up()
        return table

    # Following a game

    def start(self, game: Game, names: object, rules: object, opener: object, series: object) -> str:
        """`opener` is a place among the names, from 0. Without a series, it starts one. It returns the game's name."""
        self._shelf.compiler.need_play(game)
        table = self.remember(game, names, rules)
        players = len(table["names"])
        first = read_whole(opener, "The opener", 0, players - 1)
        seats = table["names"][first:] + table["names"][:first]
        own_seat = seats.index(table["names"][0]) + 1
        people = self._people.policies_so_far(seats, game)
        people[own_seat - 1] = None
        name = self._store.new_name(game.name)
        following = Following(own_seat, series if isinstance(series, str) else name, people, entries=[])
        try:
            record = new_record(game, game.read_rules(table["rules"]), seats, following)
        except InputError:
            raise InputError("So large hands are sure to have books. Deal fewer cards, to follow the game.") from None
        self._store.add(name, record)
        return name

    def _open(self, name: str, seen_version: object = None) -> tuple[FollowedGame, str]:
        """Also returns the record's version. It must be the one that the browser has seen, if that is given."""
        record = self._store.read(name)
        self._shelf.compiler.need_play(game_of(record))
        if seen_version is not None:
            self._store.check_version(record, seen_version)
        self._latest = FollowedGame.of(record, like=self._latest)
        return self._latest, self._store.version(record)

    def show(self, name: str, at: object = None) -> dict[str, object]:
        """Returns how the game stands after so many entries. By default those are all that fit."""
        followed, version = self._open(name)
        place = followed.fitting if at is None else _read_place(at, followed)
        match = followed.header
        return {
            "game": match.game.name,
            "names": match.names,
            "rules": match.game.changed_rules(match.rules),
            "sentences": menu.rules_in_sentences(match.game, match.rules),
            "seat": followed.following.seat,
            "series": followed.following.series,
            "version": version,
            "at": place,
            "fitting": followed.fitting,
            "lines": followed.lines,
            "scenes": followed.scenes(place),
            "question": followed.question(place),
            "can_advise": followed.can_advise and place == len(followed.lines),
        }

    def tap(self, name: str, version: object, at: object, taps: object, replaces: object) -> dict[str, object]:
        """If the entry takes more taps, it returns only the next question."""
        with self._store.lock:
            followed, _ = self._open(name, str(version))
            outcome = followed.entered(_read_place(at, followed), _read_texts(taps), replaces is True)
            return self._save(name, outcome) if isinstance(outcome, FollowedGame) else {"question": outcome}

    def keep(self, name: str, version: object, entries: object) -> dict[str, object]:
        with self._store.lock:
            followed, _ = self._open(name, str(version))
            return self._save(name, followed.with_entries(_read_texts(entries, MAX_ENTRIES)))

    def _save(self, name: str, followed: FollowedGame) -> dict[str, object]:
        self._store.replace(name, followed.record)
        self._latest = followed
        if followed.scenes(followed.fitting)[-1].winners:
            self._people.catch_up()
        return self.show(name)

    def hint(self, name: str, version: object) -> object:
        followed, _ = self._open(name, str(version))
        if not followed.can_advise:
            raise InputError("It is not your turn.")
        saved = self._shelf.open(name)
        if saved.has_missed_play:
            self._shelf.compiler.need_real_tables(saved.game)
        else:
            self._shelf.compiler.need_coaching(saved.game)
        return saved.hint()

    def standings(self, name: str) -> dict[str, object]:
        """Returns the points in a game's series."""
        series = self._open(name)[0].following.series
        games = [each.summary for each in self._shelf.listing().games if each.summary.series == series]
        finished = [(each.names, each.winners) for each in games if each.winners]
        return {"games": len(finished), "points": series_points(finished)}

    # One position, of the first of some names

    def _position(self, game: Game, names: Sequence[str], given_rules: object, taps: object) -> Position:
        self._shelf.compiler.need_play(game)
        return Position(game, menu.read_rules(game, len(names), given_rules), len(names), _read_texts(taps))

    def position(self, game: Game, names: object, rules: object, taps: object) -> dict[str, object]:
        position = self._position(game, _read_texts(names), rules, taps)
        return {"question": position.question, "scenes": position.scenes, "can_advise": position.is_whole}

    def advice(self, game: Game, typed_names: object, rules: object, taps: object) -> object:
        names = _read_texts(typed_names)
        position = self._position(game, names, rules, taps)
        self._shelf.compiler.need_real_tables(game)
        return position.hint([None, *self._people.policies_so_far(names[1:], game)])


def _read_place(at: object, followed: FollowedGame) -> int:
    return read_whole(at, "The place of the entry", 0, followed.fitting)


def _read_texts(given: object, most: int = _MOST_TAPS) -> list[str]:
    if not isinstance(given, list) or len(given) > most or not all(isinstance(each, str) for each in given):
        raise InputError(f"The request needs a list of at most {most} texts.")
    return given
