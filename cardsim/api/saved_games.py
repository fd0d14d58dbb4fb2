"""What the app asks of one player's saved games. It goes the same way as `advise` and `review`, to the same figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from typing import Any, NamedTuple, Self

from cardsim.coaching.advice import Advice, advise
from cardsim.coaching.habits import FEWEST_GAMES_FOR_A_TREND, Error, Habits, Reviewed, kind_of_error
from cardsim.coaching.lessons import Hint, Mark, hint_from, mark_of, walkthrough_of
from cardsim.coaching.review import MAX_REVIEWED_MOVES, Step, review_match
from cardsim.coaching.verdicts import is_good_enough, verdict_from
from cardsim.coaching.wording import errors_of
from cardsim.compiled.threads import Progress
from cardsim.core.builtin import find_builtin
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch, count_record_moves
from cardsim.core.person import PERSON_NAME
from cardsim.core.policy import Policy
from cardsim.core.records import FOLLOWED_KEY, LABEL_KEYS, human_seat, open_record, seat_entries
from cardsim.core.scenes import Choice, Scene, Turn, choice_of, count_scenes, scene_before_last_deal, scenes_of, turn_of
from cardsim.errors import InputError
from cardsim.runs.workers import read_threads
from cardsim.search.table import Table
from cardsim.stats.intervals import not_below_zero
from cardsim.text.parsing import DEFAULT_SEED
from cardsim.text.sayings import Saying


@dataclass
class Outlook:
    """All that a seat has seen from some scene on, and nothing more."""

    scenes: list[Scene]
    turn: Turn | None  # if the seat is to move


@dataclass
class ErrorNote:
    """An error in a game."""

    number: int  # of the move
    kind: Saying
    cost: float


@dataclass
class Lesson:
    walkthrough: dict[str, Any]
    errors: list[ErrorNote]
    cost: Saying  # of the errors together, in percentage points
    luck: Saying
    unjudged: int  # moves


@dataclass
class Answer:
    """How a move does in a puzzle."""

    is_right: bool
    mark: Mark
    hint: Hint
    played_then: Choice


class Following(NamedTuple):
    """What a record has under FOLLOWED_KEY."""

    seat: int  # of whoever entered the game
    series: str
    people: list[str | None]  # by seat: the policy of that person, as they were known when the game began
    entries: list[str]

    @classmethod
    def read(cls, given: object, players: int) -> Self | None:
        """A game with anything else under that key is an ordinary record."""
        if not isinstance(given, dict) or given.keys() != set(cls._fields):
            return None
        seat, series, people, entries = (given[key] for key in cls._fields)
        has_people = isinstance(people, list) and len(people) == players
        has_entries = isinstance(entries, list) and all(isinstance(entry, str) for entry in entries)
        has_seat = isinstance(seat, int) and 1 <= seat <= players
        return cls(**given) if has_seat and isinstance(series, str) and has_people and has_entries else None


class SavedGame:
    """A record that has been checked. Seats count from 1."""

    def __init__(self, record: Any) -> None:
        match, parts = open_record(record)
        if count_record_moves(parts) > MAX_REVIEWED_MOVES:
            raise InputError(f"A game may have at most {MAX_REVIEWED_MOVES:,} moves.")
        match.follow(parts)
        self._match = match
        self._labels = {key: parts[key] for key in LABEL_KEYS if key in parts}
        self._entries = seat_entries(parts, match.players)
        self._policies = [_harmless_policy(match.game, entry) for entry in self._entries]

        self.record = record
        self.game = match.game
        self.rules = match.rules
        self.names = list(match.names)
        self.policies = [policy.spelling if policy else None for policy in self._policies]
        self.moves = match.moves_made
        self.scenes = count_scenes(match)
        self.winners = [] if match.missing_for_result() else match.winners
        self.has_all_cards = bool(match.rounds) and not (match.has_stand_ins or match.has_missed_play)
        self.has_missed_play = match.has_missed_play
        self.following = Following.read(parts.get(FOLLOWED_KEY), match.players)
        human = human_seat(self._entries)  # in a game against the computer
        self.human = None if human is None else human + 1

    @cached_property
    def _table(self) -> Table:
        described = described_in(self.game, self.following.people if self.following else [])
        return Table(self.game, self.rules, self._policies, described=described)

    # Playing

    def outlook(self, seat: int, first: int | None = None) -> Outlook:
        """By default it starts with the latest showdown before this round."""
        return _outlook(self._match, seat, first)

    def hint(self) -> Hint:
        return hint_from(advice_at(self._match, self._table))

    def is_turn_of(self, seat: int) -> bool:
        return is_turn_of(self._match, seat)

    def has_moved(self, seat: int) -> bool:
        return any(before.view.seat == seat for before, _ in self._match.past_moves())

    def before_last_move_of(self, seat: int) -> dict[str, Any]:
        """Returns the record without that move, and all that followed it."""
        own_turns = [before for before, _ in self._match.past_moves() if before.view.seat == seat]
        return own_turns[-1].record() | self._labels

    # Learning from it

    def lesson(self, seat: int, progress: Progress | None = None) -> Lesson:
        threads = read_threads(None)
        review = review_match(
            self._match, self._table, [seat - 1], self._entries, seed=DEFAULT_SEED, threads=threads, progress=progress
        )
        errors = [ErrorNote(step.number, kind_of_error(step), step.verdict.cost.value) for step in errors_of(review)]
        cost = Saying(review.cost_of_errors(seat - 1).unsigned())
        luck = Saying(str(review.luck[seat - 1]))
        return Lesson(walkthrough_of(review), errors, cost, luck, unjudged=review.unjudged.get(seat - 1, 0))

    def puzzle(self, number: int) -> tuple[int, Outlook]:
        """Returns who made a move, and what they had seen by then."""
        before, _ = self._step(number)
        return before.view.seat, _outlook(before, before.view.seat, None)

    def answer(self, number: int, typed_move: str) -> Answer:
        """Judges another move in the place of one that was made."""
        before, played = self._step(number)
        move = before.read_move(typed_move)
        if objection := before.objection(move):
            raise InputError(objection)
        advice = advice_at(before, self._table)
        verdict = verdict_from(before, move, advice.table, advice.ratings)
        mark = mark_of(Step(number, before, move, verdict))
        return Answer(is_good_enough(before, verdict), mark, hint_from(advice), choice_of(before, played))

    def _step(self, number: int) -> tuple[BaseMatch, int]:
        return next(step for each, step in enumerate(self._match.past_moves(), 1) if each == number)


def advice_at(match: BaseMatch, table: Table) -> Advice:
    return advise(match, table, seed=DEFAULT_SEED, threads=read_threads(None))


def described_in(game: Game, people: Sequence[object]) -> dict[int, Policy]:
    """Takes a policy or None for each seat, and returns those that are persons."""
    policies = [_harmless_policy(game, each) for each in people]
    return {seat: policy for seat, policy in enumerate(policies) if policy and policy.family.name == PERSON_NAME}


def _harmless_policy(game: Game, entry: object) -> Policy | None:
    """Returns a seat's built-in policy, unless that names a file. Any other player is taken to be a stranger."""
    # PolicyReader is of no use here, since it looks for the files that a text names.
    before, _, after = str(entry).partition("=")
    has_name = after and ":" not in before  # or else the sign belongs to a parameter
    spelling = after if has_name else str(entry)
    try:
        policy = find_builtin(game, spelling.strip().lower())
    except InputError:
        return None
    if policy and any(policy.option(parameter).takes_any_text for parameter in policy.given):
        return None
    return policy


def _outlook(match: BaseMatch, seat: int, first: int | None) -> Outlook:
    if first is None:
        first = scene_before_last_deal(match)
    return Outlook(scenes_of(match, seat - 1, first), turn_of(match) if is_turn_of(match, seat) else None)


def is_turn_of(match: BaseMatch, seat: int) -> bool:
    return match.is_round_open and match.to_move == seat - 1 and not match.missing_for_mover()


# Many games


def habits_of(games: Sequence[tuple[int, Sequence[ErrorNote]]]) -> dict[str, object]:
    """Takes each game's judged moves and its errors. Returns the habits, with the costliest first, and the trend."""
    kinds = {note.kind.in_english(): note.kind for _, errors in games for note in errors}
    reviewed = [
        Reviewed(moves, [Error(note.kind.in_english(), note.cost, number, "", note.number) for note in errors])
        for number, (moves, errors) in enumerate(games, 1)
    ]
    habits = Habits("you", reviewed, DEFAULT_SEED)
    found = []
    for kind in habits.kinds:
        times_by_game = [sum(error.kind == kind.name for error in game.errors) for game in reviewed]
        # That of an average game, in percentage points. There is none until there are games enough to tell.
        cost = Saying(kind.cost.unsigned()) if isfinite(kind.cost.high) else None
        found.append({"kind": kinds[kind.name], "times": kind.times, "cost": cost, "times_by_game": times_by_game})
    return {"habits": found, "trend": _trend(habits)}


def _trend(habits: Habits) -> Saying:
    if habits.halves is None:
        return Saying("It takes {count} games to tell whether you are getting better.", count=FEWEST_GAMES_FOR_A_TREND)
    verdicts = {
        "better": Saying("You are getting better."),
        "worse": Saying("You are getting worse."),
        "unclear": Saying("The games cannot yet tell whether you are getting better."),
    }
    earlier, later = (Saying(not_below_zero(half).unsigned()) for half in habits.halves)
    return Saying(
        "{verdict} Errors cost an average move {earlier} percentage points at first, and {later} lately.",
        verdict=verdicts[habits.trend],
        earlier=earlier,
        later=later,
    )
