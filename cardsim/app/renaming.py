"""Renames, merges or deletes a person, wherever the app has their name. If that is cut short, it can be done again."""

from cardsim.api.known_people import renamed
from cardsim.app.menu import USUAL_OPPONENT
from cardsim.app.people import PERSON_MARK, People, note_on, read_name, sits_in
from cardsim.app.shelf import Shelf
from cardsim.app.store import Notes, PersonNote
from cardsim.app.studies import Studies
from cardsim.core.people import name_key
from cardsim.errors import InputError


class Renaming:
    def __init__(self, shelf: Shelf, people: People, studies: Studies) -> None:
        self._shelf = shelf
        self._store = shelf.store
        self._people = people
        self._studies = studies

    def rename(self, typed: object, typed_new: object) -> str:
        """With the name of someone else, the two become one."""
        with self._store.lock:
            old, new = self._people.find(typed), read_name(typed_new)
            have_met = any(sits_in(old, each) and sits_in(new, each) for each in self._people.real_games())
            if have_met and name_key(old) != name_key(new):
                raise InputError("Those two have sat at one table, so they cannot be the same person.")
            self._replace(old, new)
        self._people.catch_up()
        return new

    def delete(self, typed: object) -> None:
        with self._store.lock:
            self._replace(self._people.find(typed), "")

    def _replace(self, old: str, new: str) -> None:
        """An empty name deletes the person."""
        changes = {each.name: renamed(self._store.read(each.name), old, new) for each in self._shelf.listing().games}
        records = {name: record for name, record in changes.items() if record}
        for record in records.values():
            self._shelf.check(record)
        self._studies.replace_person(old, new)
        for name, record in records.items():
            self._store.replace(name, record)
        with self._store.editing_notes() as notes:
            _move_note(notes, old, new)
            _rename_at_tables(notes, old, new)


def _move_note(notes: Notes, old: str, new: str) -> None:
    """Where both have an answer, the one who keeps the name keeps theirs."""
    moved = note_on(old, notes)
    notes["people"].pop(name_key(old), None)
    if not new:
        return
    kept = note_on(new, notes)
    games = moved["answers"] | kept["answers"]
    answers = {game: moved["answers"].get(game, {}) | kept["answers"].get(game, {}) for game in games}
    # Their sentences have the old name. Their policies serve until they have been learnt again.
    sketches = {
        game: each | {"version": "", "description": [], "advice": []} for game, each in moved["sketches"].items()
    }
    notes["people"][name_key(new)] = PersonNote(name=new, answers=answers, sketches=sketches | kept["sketches"])


def _rename_at_tables(notes: Notes, old: str, new: str) -> None:
    for table in notes["tables"].values():
        own, *others = dict.fromkeys(new if name_key(name) == name_key(old) else name for name in table["names"])
        others = [name for name in others if name]
        table["names"] = [own, *others] if others else [own, ""]

    stand_in = PERSON_MARK + new if new else USUAL_OPPONENT
    for setup in notes["setups"].values():
        for place, opponent in enumerate(setup["opponents"]):
            if opponent.startswith(PERSON_MARK) and name_key(opponent) == name_key(old):
                setup["opponents"][place] = stand_in
