"""The public function that reviews a game, and what the commands `review` and `play` share with it."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.api.arguments import File, Policies, Policy
from cardsim.bots.reader import PolicyReader, read_policy_list
from cardsim.core import policy as policies
from cardsim.core.fields import deal_out, seating_round
from cardsim.core.match import EngineMatch
from cardsim.core.records import open_record, seat_names
from cardsim.errors import InputError
from cardsim.play.review import review as reviews
from cardsim.play.review.review import Review, Table
from cardsim.runs.runner import Progress
from cardsim.runs.workers import read_threads
from cardsim.text.files import check_new_files, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, read_seed, read_whole

if TYPE_CHECKING:
    import pandas as pd

PAGE = "index.html"
MAX_MOVES = 5000  # of a game that is reviewed. Each move keeps a copy of the game.


def review(
    record: Mapping[str, Any],
    *,
    seat: int | None = None,
    field: Policy | Policies | None = None,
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

    found = review_record(
        dict(record) if isinstance(record, Mapping) else record,
        seat=seat,
        field=field,
        seed=seed,
        out=out,
        overwrite=overwrite,
        threads=threads,
        progress=progress,
    )
    table = as_frame(found.move_rows)
    table.attrs["players"] = found.as_json()["players"]
    table.attrs["assumptions"] = found.assumptions
    return table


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
    if folder:
        check_new_files(folder, [PAGE], overwrite)

    names = seat_names(parts, match.players)
    with closing(PolicyReader(match.game)) as reader:
        strongest = reader.builtin(match.game.strongest_policy)
        if field:
            others = _seat_fields(match, reader, field, seats)
        else:
            others = [reader.read_if_builtin(name) or strongest for name in names]
        table = Table(others, strongest)
        found = reviews.review(
            match, table, seats, seed=read_seed(seed), threads=read_threads(threads), progress=progress
        )
    if folder:
        from cardsim.report.review_page import review_page

        write_atomically(folder / PAGE, review_page(found, names), overwrite)
    return found


def _seat_fields(
    match: EngineMatch, reader: PolicyReader, field: object, seats: Sequence[int]
) -> list[policies.Policy]:
    """Returns a policy for each seat. The fields pass over the one seat that is reviewed, unless each seat has one."""
    [spellings] = map(read_policy_list, reader.name_objects(field))
    if len(spellings) > match.players:
        raise InputError(f"The game has {match.players} seats, too few for {len(spellings)} fields. Leave some out.")
    fields = [reader.read(spelling) for spelling in spellings]
    if len(seats) > 1 or len(fields) == match.players:
        return deal_out(fields, match.players)
    return [fields[entrant] for entrant in seating_round(seats[0], 0, len(fields), match.players)]
