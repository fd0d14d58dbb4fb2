"""The public function that reviews a game, and what the commands `review` and `play` share with it."""

from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from cardsim.api.seating import named_policies
from cardsim.bots.reader import PolicyReader, read_policy_list
from cardsim.coaching.review import Review, review_match
from cardsim.compiled.threads import Progress
from cardsim.core.match import count_record_moves
from cardsim.core.records import open_record, seat_entries
from cardsim.errors import InputError
from cardsim.runs.options import File, Policies, Policy
from cardsim.runs.workers import read_threads
from cardsim.search.table import Table
from cardsim.text.files import prepare_folder, read_path, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, read_seed

if TYPE_CHECKING:
    import pandas as pd

PAGE = "index.html"
MOVE_COLUMNS = ["seat", "move", "best", "cost", "low", "high", "grade", "reason", "number", "round", "fact"]
MAX_MOVES = 5000  # of a game that is reviewed. Each move keeps a copy of the game.


def review(
    record: Mapping[str, Any],
    *,
    seat: int | str | None = None,
    field: Policy | Policies | None = None,
    seed: int = DEFAULT_SEED,
    out: File | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> "pd.DataFrame":
    """Returns a row for each move of a record, or of one seat, with its cost and its grade.

    `attrs["players"]` accounts for each seat's result. `attrs["unjudged"]` lists the seats whose cards the record
    lacks, and `attrs["assumptions"]` says what was assumed.
    """
    from cardsim.report.tables import as_frame

    outcome = review_record(
        record,
        seat=seat,
        field=field,
        seed=seed,
        out=out,
        overwrite=overwrite,
        threads=threads,
        progress=progress,
    )
    frame = as_frame(outcome.move_rows).reindex(columns=MOVE_COLUMNS)
    summary = outcome.as_json()
    frame.attrs = {key: summary[key] for key in ("players", "unjudged", "assumptions")}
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
    if count_record_moves(parts) > MAX_MOVES:
        raise InputError(f"A review takes at most {MAX_MOVES:,} moves. Leave the last ones off.")
    match.follow(parts)
    seats = range(match.players) if seat is None else [match.read_seat(seat, "The seat")]
    folder = None if out is None else read_path(out, "out").absolute()  # a bot may change the working folder
    checked_seed = read_seed(seed)
    thread_count = read_threads(threads)

    entries = seat_entries(parts, match.players)
    with closing(PolicyReader(match.game)) as reader:
        [fields] = map(read_policy_list, reader.name_objects(field or ()))
        named = named_policies(match, entries, reader, fields, own_seat=None if seat is None else seats[0])
        table = Table(match.game, match.rules, named)
        if folder:
            prepare_folder(folder, [PAGE], overwrite)
        outcome = review_match(match, table, seats, entries, seed=checked_seed, threads=thread_count, progress=progress)
    if folder:
        from cardsim.report.review_page import review_page

        write_atomically(folder / PAGE, review_page(outcome), overwrite)
    return outcome
