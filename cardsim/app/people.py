"""The people at the user's real tables. Someone is known if they were described, or have a name in a real game."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from cardsim.api.known_people import questions_on, renamed, sketch_of
from cardsim.app.background import Background, Job
from cardsim.app.menu import is_person
from cardsim.app.shelf import Listed, Shelf
from cardsim.app.store import Notes, NotFoundError, PersonNote
from cardsim.app.studies import Seated, Studies
from cardsim.compiled.threads import Progress
from cardsim.core.game import Game, all_games
from cardsim.core.people import name_key, plain_name
from cardsim.core.records import name_in
from cardsim.errors import InputError
from cardsim.version import __version__

# In front of a name, among the opponents that the user has picked.
PERSON_MARK = "@"
MAX_PEOPLE = 100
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


def _seat_of(name: str, game: Listed) -> int | None:
    keys = [name_key(each) for each in game.summary.names]
    return keys.index(name_key(name)) if name_key(name) in keys else None


def _note_on(name: str, notes: Notes) -> PersonNote:
    return notes["people"].get(name_key(name), PersonNote(name=name, answers={}, sketches={}))


class People:
    def __init__(self, shelf: Shelf, studies: Studies) -> None:
        self._shelf = shelf
        self._store = shelf.store
        self._studies = studies
        self._learning: Background[None] = Background("learning")

    def _real_games(self) -> list[Listed]:
        return [each for each in self._shelf.listing().games if each.summary.human is None]

    def everybody(self) -> list[dict[str, Any]]:
        games = self._real_games()
        names = {name_key(name): name for each in games for name in each.summary.names if name_key(name)}
        names |= {key: note["name"] for key, note in self._store.notes()["people"].items()}
        return [
            {"name": name, "games": [each.summary.game for each in games if _seat_of(name, each) is not None]}
            for _, name in sorted(names.items())
        ]

    def find(self, typed: object) -> str:
        """Returns a known person's name, as the app spells it."""
        for person in self.everybody():
            if isinstance(typed, str) and name_key(person["name"]) == name_key(typed):
                return str(person["name"])
        raise NotFoundError("That person is not here. They may have been renamed or deleted.")

    def add(self, typed: object) -> str:
        """Returns the name as the app spells it, which may be in another letter case."""
        name = read_name(typed)
        with self._store.editing_notes() as notes:
            if name_key(name) not in notes["people"] and len(notes["people"]) >= MAX_PEOPLE:
                raise InputError(f"The app keeps at most {MAX_PEOPLE} people. Delete some.")
            return notes["people"].setdefault(name_key(name), _note_on(name, notes))["name"]

    # How they play

    def page(self, typed: object, game: Game) -> dict[str, object]:
        name = self.find(typed)
        sketch = self.sketch(name, game)
        questions = [
            {"trait": trait, "words": words, "answers": [{"words": each, "value": answers[each]} for each in answers]}
            for trait, (words, answers) in questions_on(game).items()
        ]
        answers = _note_on(name, self._store.notes())["answers"].get(game.name, {})
        return {"name": name, "sketch": sketch, "questions": questions, "answers": answers}

    def describe(self, typed: object, game: Game, answers: object) -> None:
        name = self.find(typed)
        offered = {trait: list(values.values()) for trait, (_, values) in questions_on(game).items()}
        if not isinstance(answers, dict) or any(
            value not in offered.get(trait, ()) for trait, value in answers.items()
        ):
            raise InputError("Pick from the answers that the app offers.")
        with self._store.editing_notes() as notes:
            notes["people"].setdefault(name_key(name), _note_on(name, notes))["answers"][game.name] = answers

    def sketch(self, name: str, game: Game) -> dict[str, Any]:
        """Raises NotReadyError until it has been brought up to date."""
        if job := self.start_learning(name, game):
            self._shelf.compiler.need_real_tables(game)
            self._learning.result(job)
        sketch = _note_on(name, self._store.notes())["sketches"].get(game.name)
        if sketch is None:
            raise NotFoundError("That person is not here. They may have been renamed or deleted.")
        return sketch

    def seated(self, names: Sequence[object], game: Game) -> list[Seated]:
        found = [self.find(name) for name in names]
        if len(set(found)) < len(found):
            raise InputError("Nobody can have two seats.")
        sketches = {name: self.sketch(name, game) for name in found}
        return [
            Seated(name, f"{plain_name(name)}={each['policy']}", each["is_stranger"]) for name, each in sketches.items()
        ]

    def policy_so_far(self, name: str, game: Game) -> str | None:
        """Returns what has been learnt, without waiting. It is None for someone who is still a stranger."""
        note = _note_on(name, self._store.notes())
        sketch = note["sketches"].get(game.name)
        return sketch["policy"] if sketch and (sketch["moves"] or note["answers"].get(game.name)) else None

    def start_learning(self, name: str, game: Game) -> Job[None] | None:
        """There is no job if the sketch is up to date."""
        theirs = [
            each for each in self._real_games() if each.summary.game == game.name and _seat_of(name, each) is not None
        ]
        games = theirs[-_LATEST_GAMES_LEARNT_FROM:]
        note = _note_on(name, self._store.notes())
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
            if any(person["name"] == name for person in self.everybody()):
                note = notes["people"].setdefault(name_key(name), _note_on(name, notes))
                note["sketches"][game.name] = asdict(sketch) | {"version": version}

    # Changing who is who

    def rename(self, typed: object, typed_new: object) -> str:
        """With the name of someone else, the two become one."""
        with self._store.lock:
            old, new = self.find(typed), read_name(typed_new)
            is_merger = name_key(old) != name_key(new)
            if is_merger and any(None not in (_seat_of(old, each), _seat_of(new, each)) for each in self._real_games()):
                raise InputError("Those two have sat at one table, so they cannot be the same person.")
            self._replace(old, new)
            return new

    def delete(self, typed: object) -> None:
        with self._store.lock:
            self._replace(self.find(typed), "")

    def _replace(self, old: str, new: str) -> None:
        """An empty name deletes the person. If this is cut short, it can be done again."""
        records = {}
        for each in self._shelf.listing().games:
            seat = _seat_of(old, each)
            # The computer's players have names too.
            if seat is not None and (each.summary.human is None or is_person(each.summary.policies[seat])):
                records[each.name] = renamed(self._store.read(each.name), old, new)
                self._shelf.check(records[each.name])
        self._studies.replace_person(old, new)
        for name, record in records.items():
            self._store.replace(name, record)

        with self._store.editing_notes() as notes:
            was = _note_on(old, notes)
            notes["people"].pop(name_key(old), None)
            if new:
                other = _note_on(new, notes)
                answers, sketches = was["answers"] | other["answers"], was["sketches"] | other["sketches"]
                notes["people"][name_key(new)] = PersonNote(name=new, answers=answers, sketches=sketches)
            for table in notes["tables"].values():
                own, *others = [new if name_key(name) == name_key(old) else name for name in table["names"]]
                table["names"] = [own, *([*filter(None, others)] or others)]
            for game, setup in list(notes["setups"].items()):
                if any(name_key(each) == name_key(old) for each in setup["opponents"] if each.startswith(PERSON_MARK)):
                    del notes["setups"][game]
