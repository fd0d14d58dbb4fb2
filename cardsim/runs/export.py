"""Gives a job's games one by one: as matches to narrate, and as the rows of a CSV file.

Games are numbered from 1, and are those of the job's first cell.
"""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cardsim.core.match import Match
from cardsim.errors import InputError
from cardsim.runs.jobs.games import GamesJob
from cardsim.runs.runner import Progress
from cardsim.stats.rounding import divide_rounding_up
from cardsim.text.files import check_new_file, open_atomically, spreadsheet_safe

# Of the files that `simulate` writes to its folder.
_REPORT_STEMS = (
    "results",
    "details",
    "seats",
    "places",
    "entrants",
    "settling",
    "sitting_after",
    "statistics",
    "index",
    "README",
    "experiment",
)


def played_matches(job: GamesJob, first: int, last: int) -> Iterator[Match]:
    """Yields the games from `first` to `last`, each played to its end."""
    games_per_block = job.plan.seating.games
    start = (first - 1) // games_per_block
    stop = divide_rounding_up(last, games_per_block)
    for first_block, batch in job.batches(start, stop):
        for game in range(len(batch.deal_keys)):
            number = first_block * games_per_block + game + 1
            if first <= number <= last:
                match = job.match(0, batch, game)
                match.play_out()
                yield match


def check_export(path: Path, out: Path | None, overwrite: bool) -> None:
    """Refuses a file that cannot be written. It may lie in the study's own folder, which need not be there yet."""
    if out and path.parent.resolve() == out.resolve():
        if path.stem in _REPORT_STEMS:
            raise InputError(f"The report has a file of its own named {path.stem}. Export to games.csv, say.")
        if not out.exists():
            return
    check_new_file(path, overwrite)


def export_games(job: GamesJob, path: Path, progress: Progress | None) -> None:
    """Plays the games again, one batch at a time, and writes a row for each."""
    job.check_bots()  # which the run has not done, if it found all its games stored
    games_per_block = job.plan.seating.games
    seats = range(1, job.plan.players + 1)
    policy_columns = [f"policy_{seat}" for seat in seats]
    place_columns = [f"place_{seat}" for seat in seats]
    names = np.array([spreadsheet_safe(player.in_full) for player in job.plan.cells[0].entrants], dtype=object)

    with open_atomically(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["game", "block", *policy_columns, *place_columns, *job.game.counters])
        for first_block, batch in job.batches(0, job.plan.stop):
            job.play_batch(0, batch)
            games_before = first_block * games_per_block + np.arange(len(batch.deal_keys))
            game_numbers = games_before + 1
            block_numbers = games_before // games_per_block + 1
            columns = [game_numbers, block_numbers, *names[batch.seating].T, *batch.places.T, *batch.counts.T]
            writer.writerows(zip(*(column.tolist() for column in columns), strict=True))
            if progress:
                progress(int(game_numbers[-1]), job.plan.total_games)
        text.detach()  # which flushes it, and leaves the file open
