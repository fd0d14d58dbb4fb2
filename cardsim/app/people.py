"""The people at the user's real tables. Someone is known if they were described, or have a name in a real game."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from cardsim.api.known_people import questions_on, sketch_of
from cardsim.app.background import Background, Job, NotReadyError
from cardsim.app.shelf import Listed, Shelf
from cardsim.app.store import Notes, NotFoundError, PersonNote
from cardsim.app.studies import Seated
from cardsim.compiled.threads import Progress
from cardsim.core.game import Game, all_games, find_game
from cardsim.core.people import name_key, plain_name
from cardsim.core.records import name_in
from cardsim.errors import InputError
from cardsim.version import __version__

# In front of a name, among the opponents that the user has picked.
PERSON_MARK = "@"
_MOST_PEOPLE_KEPT = 100
_LATEST_GAMES_LEARNT_FROM = 100


def read_name(typed: object) -> str:
    name = " ".join(typed.split()) if isinstance(typed, str) else ""
    if not name_key(name):
        raise InputError("Give everybody a name.")
    is_kept = all(name_in(each, game) == each for each in (name, plain_name(name)) for game in all_games())
    if not is_kept:
        raise InputError(
            "A name has up to 40 signs, and no =. It cannot be a number, or a word such as Child or Master."
        )
    return name


def check_one_seat_each(names: Sequence[str]) -> None:
    if len({name_key(name) for name in names}) < len(names):
        raise InputError("Nobody can have two seats.")


def sits_in(name: str, game: Listed) -> bool:
    return name_key(name) in map(name_key, game.summary.names)


def note_on(name: str, notes: Notes) -> PersonNote:
    return notes["people"].get(name_key(name), PersonNote(name=name, answers={}, sketches={}))


def _kept_note_on(name: str, notes: Notes) -> PersonNote:
    """Adds a blank note if there is none, so that a change to it is saved."""
    return notes["people"].setdefault(name_key(name), note_on(name, notes))


def _person_not_here() -> NotFoundError:
    return NotFoundError("That person is not here. They may have been renamed or deleted.")


class People:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._store = shelf.store
        self._learning: Background[None] = Background("learning")

    def real_games(self) -> list[Listed]:
        return [each for each in self._shelf.listing().games if each.summary.human is None]

    def _names(self, games: Sequence[Listed], notes: Notes) -> dict[str, str]:
        """Returns them by their keys."""
        names = {name_key(name): name for each in games for name in each.summary.names if name_key(name)}
        return names | {key: note["name"] for key, note in notes["people"].items()}

    def everybody(self) -> list[dict[str, Any]]:
        games = self.real_games()
        names = self._names(games, self._store.notes())
        return [
            {"name": name, "games": [each.summary.game for each in games if sits_in(name, each)]}
            for _, name in sorted(names.items())
        ]

    def find(self, typed: object) -> str:
        """Returns a known person's name, as the app spells it."""
        name = self._names(self.real_games(), self._store.notes()).get(name_key(str(typed)))
        if name is None:
            raise _person_not_here()
        return name

    def add(self, typed: object) -> str:
        """Returns the name as the app spells it, which may be in another letter case."""
        name = read_name(typed)
        with self._store.editing_notes() as notes:
            if name_key(name) not in notes["people"] and len(notes["people"]) >= _MOST_PEOPLE_KEPT:
                raise InputError(f"The app keeps at most {_MOST_PEOPLE_KEPT} people. Delete some.")
            return _kept_note_on(name, notes)["name"]

    # How they play

    def page(self, typed: object, game: Game) -> dict[str, object]:
        name = self.find(typed)
        sketch = self.sketch(name, game)
        questions = [
            {"trait": trait, "words": words, "answers": [{"words": each, "value": answers[each]} for each in answers]}
            for trait, (words, answers) in questions_on(game).items()
        ]
        answers = note_on(name, self._store.notes())["answers"].get(game.name, {})
        return {"name": name, "sketch": sketch, "questions": questions, "answers": answers}

    def describe(self, typed: object, game: Game, answers: object) -> None:
        name = self.find(typed)
        offered = {trait: list(values.values()) for trait, (_, values) in questions_on(game).items()}
        if not isinstance(answers, dict) or any(answers[trait] not in offered.get(trait, ()) for trait in answers):
            raise InputError("Pick from the answers that the app offers.")
        with self._store.editing_notes() as notes:
            _kept_note_on(name, notes)["answers"][game.name] = answers

    def sketch(self, name: str, game: Game) -> dict[str, Any]:
        """Raises NotReadyError until it has been brought up to date."""
        if job := self._start_learning(note_on(name, self._store.notes()), game, self.real_games()):
            self._shelf.compiler.need_real_tables(game)
            self._learning.result(job)
        sketch = note_on(name, self._store.notes())["sketches"].get(game.name)
        if sketch is None:
            raise _person_not_here()
        return sketch

    def seated(self, names: Sequence[object], game: Game) -> list[Seated]:
        found = [self.find(name) for name in names]
        check_one_seat_each(found)
        sketches = {name: self.sketch(name, game) for name in found}
        return [
            Seated(name, f"{plain_name(name)}={each['policy']}", each["knows_little"])
            for name, each in sketches.items()
        ]

    def policies_so_far(self, names: Sequence[str], game: Game) -> list[str | None]:
        """Returns what has been learnt, without waiting. That may lack the latest games, but has none that is gone."""
        notes = self._store.notes()
        games = set(self._store.names())

        def policy_of(name: str) -> str | None:
            sketch = note_on(name, notes)["sketches"].get(game.name)
            if not sketch or sketch["is_blank"]:
                return None
            return sketch["policy"] if games.issuperset(sketch["learnt_from"]) else None

        return [policy_of(name) for name in names]

    def catch_up(self) -> None:
        """Starts to learn from any games that are new. It also starts any review that is due."""
        with suppress(NotReadyError):
            games = self.real_games()
            notes = self._store.notes()
            names = self._names(games, notes)
            seated = {(name_key(name), each.summary.game) for each in games for name in each.summary.names}
            sketched = {(key, kind) for key, note in notes["people"].items() for kind in note["sketches"]}
            for key, kind in sorted(seated | sketched):
                if key:
                    self._start_learning(note_on(names[key], notes), find_game(kind), games)

    def _start_learning(self, note: PersonNote, game: Game, real_games: Sequence[Listed]) -> Job[None] | None:
        """There is no job if the sketch is up to date."""
        name = note["name"]
        theirs = [each for each in real_games if each.summary.game == game.name and sits_in(name, each)]
        games = theirs[-_LATEST_GAMES_LEARNT_FROM:]
        answers = note["answers"].get(game.name, {})
        version = self._store.version([__version__, name, answers, [each.version for each in games]])
        if note["sketches"].get(game.name, {}).get("version") == version:
            return None
        learn = partial(self._learn, name, game, [each.name for each in games], answers, version)
        return self._learning.start((game, version), learn, again=True)

    def _learn(
        self, name: str, game: Game, games: list[str], answers: dict[str, float], version: str, progress: Progress
    ) -> None:
        self._shelf.compiler.wait_for_real_tables(game)
        sketch = sketch_of(game, name, [self._store.read(each) for each in games], answers)
        with self._store.editing_notes() as notes:
            # They may have been renamed or deleted meanwhile.
            if name in self._names(self.real_games(), notes).values():
                note = _kept_note_on(name, notes)
                note["sketches"][game.name] = sketch | {"version": version, "learnt_from": games}
