"""Puzzles: the user's own errors, and a starter set. It picks the next one from the answers so far."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from cardsim.api.saved_games import SavedGame
from cardsim.app.menu import rules_in_sentences
from cardsim.app.shelf import Listed, Shelf, errors_in, summary_of
from cardsim.app.store import AnswerNote
from cardsim.core.game import Game
from cardsim.errors import InputError

# Records whose last move is an error. `analysis/starter_puzzles.py` makes them.
STARTER_FILE = Path(__file__).with_name("starter_puzzles.jsonl")

# A puzzle that is missed returns after so many other answers. Once solved, it returns one last time a day later.
_ANSWERS_BEFORE_RETURN = 3
_SECONDS_BEFORE_LAST_RETURN = 20 * 3600


class Practice:
    """A puzzle is known as GAME/MOVE, or else by a hash of its record in the starter set."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._store = shelf.store

    def next_puzzle(self, game: Game, skipped: object) -> dict[str, object]:
        """The puzzles in `skipped` come last, in that order."""
        games = self._shelf.listing().of(game)
        starters = [key for key, record in _starters().items() if record["game"] == game.name]
        puzzles = [*own_puzzles(games), *starters]
        answers = self._store.notes()["answers"]
        due = puzzles_due(puzzles, answers, time.time())
        if isinstance(skipped, list):
            places = {str(key): place for place, key in enumerate(skipped)}
            due.sort(key=lambda key: places.get(key, -1))
        progress = {
            "solved": len(puzzles) - len(due),
            "total": len(puzzles),
            "is_reviewing": any(each.is_being_reviewed for each in games),
        }
        if not due:
            return progress | {"puzzle": None}

        saved, number = self._open(due[0])
        seat, outlook = saved.puzzle(number)
        puzzle = {
            **vars(summary_of(saved)),
            **vars(outlook),
            "key": due[0],
            "seat": seat,
            "is_own": due[0] not in starters,
            "is_return": any(answer["puzzle"] == due[0] for answer in answers),
            "sentences": rules_in_sentences(game, saved.rules),
        }
        return progress | {"puzzle": puzzle}

    def answer(self, key: object, move: object) -> object:
        if not isinstance(key, str) or key not in (*_starters(), *own_puzzles(self._shelf.listing().games)):
            raise InputError("That puzzle is not here. Its game may have been deleted.")
        saved, number = self._open(key)
        self._shelf.compiler.need_coaching(saved.game)
        answer = saved.answer(number, str(move))
        with self._store.editing_notes() as notes:
            notes["answers"].append(AnswerNote(puzzle=key, right=answer.is_right, time=round(time.time())))
        return answer

    def _open(self, key: str) -> tuple[SavedGame, int]:
        """Returns a puzzle's game, and the number of its move."""
        if key in _starters():
            saved = self._shelf.check(_starters()[key])
            return saved, saved.moves
        name, _, number = key.rpartition("/")
        return self._shelf.open_with_all_cards(name), int(number)


@cache
def _starters() -> dict[str, Any]:
    return {sha256(line).hexdigest()[:12]: json.loads(line) for line in STARTER_FILE.read_bytes().splitlines()}


def own_puzzles(games: Sequence[Listed]) -> list[str]:
    """Returns the errors of the costliest kind first, and within a kind the costliest first."""
    errors = {f"{each.name}/{error.number}": error for each in games if each.review for error in errors_in(each.review)}
    kinds = {key: error.kind.in_english() for key, error in errors.items()}
    cost_of_kind: dict[str, float] = defaultdict(float)
    for key, error in errors.items():
        cost_of_kind[kinds[key]] += error.cost
    return sorted(errors, key=lambda key: (-cost_of_kind[kinds[key]], -errors[key].cost))


def puzzles_due(puzzles: Sequence[str], answers: Sequence[AnswerNote], now: float) -> list[str]:
    """Returns the puzzles to be solved now, in order. Those that return come first, unless it is too soon for them."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, answer in enumerate(answers):
        places[answer["puzzle"]].append(place)

    missed = []
    to_confirm = []
    for puzzle in filter(places.get, puzzles):
        *earlier, last = (answers[place] for place in places[puzzle])
        if not last["right"]:
            missed.append(puzzle)
        elif earlier and not earlier[-1]["right"] and now - last["time"] > _SECONDS_BEFORE_LAST_RETURN:
            to_confirm.append(puzzle)

    missed.sort(key=lambda puzzle: places[puzzle][-1])
    too_soon = [puzzle for puzzle in missed if len(answers) - places[puzzle][-1] <= _ANSWERS_BEFORE_RETURN]
    returning = [puzzle for puzzle in missed if puzzle not in too_soon]
    untried = [puzzle for puzzle in puzzles if puzzle not in places]
    return [*returning, *to_confirm, *untried, *too_soon]
