"""The public function that reviews a game, and what the commands `review` and `play` share with it."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.api import arguments
from cardsim.api.arguments import File
from cardsim.bots.reader import PolicyReader, read_policy_list
from cardsim.core.fields import deal_out
from cardsim.core.match import EngineMatch
from cardsim.core.policy import Policy
from cardsim.core.records import open_record, seat_names
from cardsim.errors import InputError, quoted
from cardsim.play.review.review import AssumedPlayers, Review, review_match
from cardsim.runs.runner import Progress
from cardsim.runs.workers import read_threads
from cardsim.text.files import prepare_folder, write_atomically
from cardsim.text.log import note
from cardsim.text.parsing import DEFAULT_SEED, fold, read_seed, read_whole

if TYPE_CHECKING:
    import pandas as pd

PAGE = "index.html"
MOVE_COLUMNS = ["seat", "move", "best", "cost", "low", "high", "grade", "reason", "number", "round"]
MAX_MOVES = 5000  # of a game that is reviewed. Each move keeps a copy of the game.


def review(
    record: Mapping[str, Any],
    *,
    seat: int | None = None,
    field: arguments.Policy | arguments.Policies | None = None,
    seed: int = DEFAULT_SEED,
    out: File | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> "pd.DataFrame":
    """Returns a row for each move of a record, or of one seat, with its cost and its grade.

    `attrs["players"]` sums up each seat's errors and luck, and `attrs["assumptions"]` says what was assumed.
    """
    from cardsim.report.tables import as_frame

    outcome = review_record(
        dict(record) if isinstance(record, Mapping) else record,
        seat=seat,
        field=field,
        seed=seed,
        out=out,
        overwrite=overwrite,
        threads=threads,
        progress=progress,
    )
    frame = as_frame(outcome.move_rows).reindex(columns=MOVE_COLUMNS)
    frame.attrs["players"] = outcome.as_json()["players"]
    frame.attrs["assumptions"] = outcome.assumptions
    return frame


def review_record(
    record: object,
    *,
    seat: object,
    field: object,
    seed: object,
    out: File | None,
    overwrite: bool,
    threads: object,
    progress: Progress | None,
) -> Review:
    """Reads a user's arguments, reviews the record, and writes the page if there is a folder for it."""
    match, parts = open_record(record)
    if match.count_record_moves(parts) > MAX_MOVES:
        raise InputError(f"A review takes at most {MAX_MOVES:,} moves. Leave the last ones off.")
    match.follow(parts)
    seats = range(match.players) if seat is None else [read_whole(seat, "The seat", 1, match.players) - 1]
    folder = None if out is None else Path(out).absolute()  # a bot may change the working folder
    checked_seed = read_seed(seed)
    thread_count = read_threads(threads)

    names = seat_names(parts, match.players)
    with closing(PolicyReader(match.game)) as reader:
        strongest = reader.builtin(match.game.strongest_policy)
        fields = _seat_fields(match, reader, field, names, seats) if field else {}
        others = [fields.get(each) or _policy_named(reader, name, strongest) for each, name in enumerate(names)]
        if folder:
            prepare_folder(folder, [PAGE], overwrite)
        assumed = AssumedPlayers(others, own=strongest)
        outcome = review_match(match, assumed, seats, names, seed=checked_seed, threads=thread_count, progress=progress)
    if folder:
        from cardsim.report.review_page import review_page

        write_atomically(folder / PAGE, review_page(outcome), overwrite)
    return outcome


def _policy_named(reader: PolicyReader, name: object, otherwise: Policy) -> Policy:
    """Returns the built-in policy that a record calls a seat, if there is one."""
    try:
        return reader.read_if_builtin(name) or otherwise
    except InputError as error:
        note(f"The record's player {quoted(name)} is taken to play as {otherwise.spelling}. {error}")
        return otherwise


def _seat_fields(
    match: EngineMatch, reader: PolicyReader, field: object, names: Sequence[object], reviewed: Sequence[int]
) -> dict[int, Policy]:
    """Returns the fields by seat. One with a player's name gets that seat, and the rest fill the others in order."""
    [spellings] = map(read_policy_list, reader.name_objects(field))
    if len(spellings) > match.players:
        raise InputError(f"The game has {match.players} seats, too few for {len(spellings)} fields. Leave some out.")
    reader.refuse_repeated_names(spellings)
    seats_by_name = {fold(str(name).partition("=")[0]): seat for seat, name in enumerate(names) if name}

    seated = {}
    unseated = []
    for policy in map(reader.read, spellings):
        if fold(policy.name) in seats_by_name:
            seated[seats_by_name[fold(policy.name)]] = policy
        else:
            unseated.append(policy)

    free_seats = [seat for seat in range(match.players) if seat not in seated]
    if len(reviewed) == 1 and len(unseated) < len(free_seats):
        free_seats = [seat for seat in free_seats if seat not in reviewed]
    if unseated:
        seated.update(zip(free_seats, deal_out(unseated, len(free_seats)), strict=True))
    return seated
