"""The public functions that take many records: `learn` and `review_games`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.api.coaching import review_record
from cardsim.coaching import portraits
from cardsim.coaching.habits import Habits, Reviewed, reviewed
from cardsim.coaching.portraits import Portrait
from cardsim.compiled.threads import Progress
from cardsim.core.match import HUMAN_NAME, BaseMatch, count_record_moves
from cardsim.core.people import as_toml, plain_name
from cardsim.core.records import open_record, read_records, seat_entries
from cardsim.errors import InputError, quoted
from cardsim.runs.options import File, Policies, Policy
from cardsim.runs.workers import read_threads
from cardsim.text.files import check_new_file, read_path, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, as_number, fold, read_seed
from cardsim.text.wording import counted, listed, note

MAX_RECORDS = 1000
MAX_MOVES = 200_000

Records = Mapping[str, Any] | Iterable[Mapping[str, Any]]


class Sourced(NamedTuple):
    """A record, with words for where it comes from."""

    source: str
    record: Any


def records_in_files(paths: Sequence[Path]) -> Iterator[Sourced]:
    for path in paths:
        for line, record in read_records(path):
            yield Sourced(str(path) if line == 1 else f"{path}, line {line}", record)


def numbered(records: Records) -> Iterator[Sourced]:
    is_list = isinstance(records, Iterable) and not isinstance(records, Mapping | str)
    for number, record in enumerate(records if is_list else [records], 1):
        yield Sourced(f"record {number}", record)


def within_limits(records: Iterable[Sourced]) -> list[Sourced]:
    """A record that comes twice counts once."""
    distinct: dict[str, Sourced] = {}
    moves = 0
    count = 0
    for count, sourced in enumerate(records, 1):
        _, parts = _opened(sourced)
        moves += count_record_moves(parts)
        if count > MAX_RECORDS or moves > MAX_MOVES:
            raise InputError(f"The limit is {MAX_RECORDS:,} records and {MAX_MOVES:,} moves. Leave the oldest out.")
        distinct.setdefault(json.dumps(parts, default=str), sourced)
    if count == 0:
        raise InputError("Give at least one record.")
    if count > len(distinct):
        note(f"Note: {counted(count - len(distinct), 'record')} came twice, and each counts only once.")
    return list(distinct.values())


def _opened(sourced: Sourced) -> tuple[BaseMatch, dict[str, object]]:
    try:
        return open_record(sourced.record)
    except InputError as error:
        raise InputError(f"{sourced.source}: {error}") from None


def followed(sourced: Sourced) -> BaseMatch:
    match, parts = _opened(sourced)
    try:
        match.follow(parts)
    except InputError as error:
        raise InputError(f"{sourced.source}: {error}") from None
    return match


# Learning


def learn_from(
    records: Iterable[Sourced],
    *,
    out: File | None = None,
    overwrite: bool = False,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Portrait]:
    """Fits every named player, and writes the file if there is one."""
    seed = read_seed(seed)
    threads = read_threads(threads)
    path = None if out is None else read_path(out, "out")
    if path:
        check_new_file(path, overwrite)
    found = portraits.portraits_in([*map(followed, within_limits(records))], seed, threads, progress)
    if not found:
        raise InputError('No player in these records has a name. Write them in each, as in "seats": ["Anna", "Bo"].')
    if path:
        write_atomically(path, as_toml(portrait.as_entry() for portrait in found), overwrite)
    return found


def learned_as_json(found: Sequence[Portrait]) -> dict[str, Any]:
    return {"players": [portrait.as_json() for portrait in found], "assumptions": list(portraits.ASSUMPTIONS)}


def learn(
    records: Records,
    *,
    out: File | None = None,
    overwrite: bool = False,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Fits a `person` to each named player in some records. Returns what `cardsim learn --json` prints.

    `out` is a file to write them to, which other functions take as `people`.
    """
    found = learn_from(numbered(records), out=out, overwrite=overwrite, seed=seed, threads=threads, progress=progress)
    return learned_as_json(found)


# One player's errors over many games


def habits_in(
    records: Iterable[Sourced],
    seat: int | str | None = None,
    *,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
    **options: Any,
) -> Habits:
    """`options` go to the review of each game."""
    given = within_limits(records)
    matches = [followed(sourced) for sourced in given]
    seats = [_seat_in(sourced, seat) for sourced in given]
    theirs = [each for each in zip(given, matches, seats, strict=True) if each[2] is not None]
    if not theirs:
        names = sorted({name for match in matches for name in match.names if name})
        choices = f"The names in them are {listed(names)}." if names else "A seat's number will do."
        whom = "Say whose games to review, with --seat" if seat is None else f"No record has {quoted(seat)} in it"
        raise InputError(f"{whom}. {choices}")

    games: list[Reviewed] = []
    for done, (sourced, _, place) in enumerate(theirs):
        if progress:
            progress(done, len(theirs))
        review = review_record(sourced.record, seat=place, seed=seed, **options)
        if review.move_rows:
            games.append(reviewed(review, len(games) + 1, sourced.source))
    _, first_match, first_place = theirs[0]
    is_named = seat is not None and as_number(seat) is None
    name = first_match.names[(first_place or 1) - 1] if is_named else f"seat {seat}" if seat else "the player"
    if not games:
        raise InputError(f"No move by {name} can be judged, since the records lack their cards.")
    if left_out := len(given) - len(games):
        note(f"Note: {left_out} of the {len(given)} records have no move by {name} to judge, and are left out.")
    return Habits(name, games, read_seed(seed))


def _seat_in(sourced: Sourced, seat: int | str | None) -> int | None:
    """Returns the player's seat from 1, if they have one. With no player given, it is the one that `play` gave you."""
    match, parts = _opened(sourced)
    if seat is None:
        labels = [str(entry).rpartition("=")[2] for entry in seat_entries(parts, match.players)]
        return labels.index(HUMAN_NAME) + 1 if HUMAN_NAME in labels else None
    if as_number(seat) is not None:
        return match.read_seat(seat, f"The seat in {sourced.source}") + 1
    names = [fold(plain_name(name)) for name in match.names]
    wanted = fold(plain_name(str(seat)))
    return names.index(wanted) + 1 if wanted and wanted in names else None


def review_games(
    records: Records,
    seat: int | str | None = None,
    *,
    field: Policy | Policies | None = None,
    people: File | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Finds one player's recurring errors. Returns what `cardsim review --json` prints for many records."""
    options = {"field": field, "people": people, "threads": threads}
    return habits_in(numbered(records), seat, seed=seed, progress=progress, **options).as_json()
