"""Reads many records, for `learn` and for the review of one player's games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.core.match import BaseMatch, count_record_moves
from cardsim.core.records import human_seat, open_record, read_records, seat_entries
from cardsim.errors import InputError
from cardsim.text.wording import counted, note

MAX_RECORDS = 1000
MAX_MOVES = 100_000


class Sourced(NamedTuple):
    """A record, with words for where it comes from. A bare one goes by its number."""

    source: str
    record: Any


Records = Mapping[str, Any] | Iterable[Mapping[str, Any] | Sourced]


class Played(NamedTuple):
    source: str
    record: Any
    match: BaseMatch  # after its last move
    entries: list[object]  # what it calls each seat

    @property
    def human(self) -> int | None:
        return human_seat(self.entries)


def records_in_files(paths: Sequence[Path]) -> Iterator[Sourced]:
    for path in paths:
        for line, record in read_records(path):
            yield Sourced(str(path) if line == 1 else f"{path}, line {line}", record)


def games_in(records: Records, is_quiet: bool = False) -> list[Played]:
    """Checks and plays the records. Of several saves of one game, it keeps the one that goes furthest."""
    given: Any = records if isinstance(records, Iterable) and not isinstance(records, Mapping | str) else [records]
    opened = []
    moves = 0
    for number, each in enumerate(given, 1):
        source, record = each if isinstance(each, Sourced) else (f"record {number}", each)
        with _errors_from(source):
            match, parts = open_record(record)
        opened.append((Played(source, record, match, seat_entries(parts, match.players)), parts))
        moves += count_record_moves(parts)
        if len(opened) > MAX_RECORDS or moves > MAX_MOVES:
            raise InputError(f"The limit is {MAX_RECORDS:,} records and {MAX_MOVES:,} moves. Leave the oldest out.")
    if not opened:
        raise InputError("Give at least one record.")
    for game, parts in opened:
        with _errors_from(game.source):
            game.match.follow(parts)

    games = _without_repeats([game for game, _ in opened])
    repeats = len(opened) - len(games)
    if repeats and not is_quiet:
        note(f"Note: this leaves out {counted(repeats, 'record')} whose moves are all in another.")
    return games


@contextmanager
def _errors_from(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _without_repeats(games: list[Played]) -> list[Played]:
    moves = [[move for each in game.match.rounds for move in each.moves] for game in games]
    kept_by_start: dict[str, list[int]] = defaultdict(list)
    for place in sorted(range(len(games)), key=lambda each: -len(moves[each])):
        match = games[place].match
        first_cards = [each.cards[: 3 * match.players + 1] for each in match.rounds[:1]]
        kept = kept_by_start[repr((match.game.name, match.rules, games[place].entries, first_cards))]
        if not any(moves[longer][: len(moves[place])] == moves[place] for longer in kept):
            kept.append(place)
    return [games[place] for place in sorted(place for kept in kept_by_start.values() for place in kept)]
