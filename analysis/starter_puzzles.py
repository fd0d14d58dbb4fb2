"""Makes the app's starter puzzles: the clearest errors of a beginner, in seeded games against steady players.

Run it with `python -m analysis.starter_puzzles` after a change to the advice. It takes some minutes.
"""

import json
from collections import defaultdict
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import cardsim
from cardsim.api.saved_games import ErrorNote, SavedGame
from cardsim.app.menu import OPPONENT_NAMES
from cardsim.app.practice import STARTER_FILE
from cardsim.core.game import all_games

_GAMES = 60
_PUZZLES_PER_GAME = 12
_BEGINNER = "expert:level=1"
_OPPONENT = "expert:level=3"


class Puzzle(NamedTuple):
    error: ErrorNote
    record: dict[str, Any]  # it ends with the error


def costliest_error(game: str, seed: int) -> Puzzle | None:
    players = 2 + seed % 3
    seats = ["human", *(f"{name}={_OPPONENT}" for name in OPPONENT_NAMES[: players - 1])]
    match = cardsim.Match(game, players, seed=seed)
    records = []
    while match.to_move is not None:
        match.play(match.suggest(_BEGINNER if match.to_move == 1 else _OPPONENT))
        records.append(match.record() | {"seats": seats})
    errors = SavedGame(records[-1]).lesson(1).errors
    error = max(errors, key=lambda each: each.cost, default=None)
    return Puzzle(error, records[error.number - 1]) if error else None


def is_sharp(puzzle: Puzzle) -> bool:
    """Tells whether at most a third of the moves are right, so that a guess seldom is."""
    saved = SavedGame(puzzle.record)
    _, outlook = saved.puzzle(saved.moves)
    assert outlook.turn is not None
    are_right = [saved.answer(saved.moves, each.move).is_right for each in outlook.turn.choices]
    return sum(are_right) <= len(are_right) / 3


def starter_set(game: str) -> list[Puzzle]:
    """The kinds take turns, each with its costliest error first. Those that a plain fact explains go first."""
    found = filter(None, (costliest_error(game, seed) for seed in range(1, _GAMES + 1)))
    by_kind = defaultdict(list)
    for puzzle in sorted(found, key=lambda each: (bool(each.error.kind.facts), -each.error.cost)):
        by_kind[puzzle.error.kind.in_english()].append(puzzle)
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_kind.values())))
    return list(islice(filter(is_sharp, in_turns), _PUZZLES_PER_GAME))


def main() -> None:
    puzzles = [puzzle for game in all_games() for puzzle in starter_set(game.name)]
    STARTER_FILE.write_text("".join(json.dumps(puzzle.record) + "\n" for puzzle in puzzles), "utf-8")
    for puzzle in puzzles:
        print(f"{puzzle.record['game']}: {puzzle.error.kind.in_english()}")


if __name__ == "__main__":
    main()
