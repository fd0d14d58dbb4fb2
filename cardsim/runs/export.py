"""Gives a job's games one by one: as matches to narrate, and as the rows of a CSV file.

Games are numbered from 1, and are those of the job's first cell.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cardsim.compiled.threads import Progress
from cardsim.core.match import BaseMatch
from cardsim.core.playing import play_to_end
from cardsim.errors import InputError
from cardsim.runs.jobs.games import GamesJob
from cardsim.runs.store import FILE_NAME
from cardsim.runs.study import Study
from cardsim.stats.rounding import divide_rounding_up
from cardsim.text.files import check_new_file, open_large_file
from cardsim.text.spreadsheets import csv_writer, spreadsheet_safe


def played_matches(job: GamesJob, first: int, last: int) -> Iterator[BaseMatch]:
    """Yields the games from `first` to `last`, each played to its end."""
    games_per_block = job.plan.seating.games
    start = (first - 1) // games_per_block
    stop = divide_rounding_up(last, games_per_block)
    for first_block, batch in job.batches(start, stop):
        for game in range(len(batch.deal_keys)):
            number = first_block * games_per_block + game + 1
            if first <= number <= last:
                match = job.match(0, batch, game)
                play_to_end(match)
                yield match


def check_exports(paths: Sequence[Path], study: Study, out: Path | None, overwrite: bool) -> None:
    """Refuses files that a study cannot export to."""
    if paths and study.exported_job is None:
        raise InputError("Only simulate exports its games. It can play any one table of another study.")
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError(f"The games and the decisions cannot both go to {paths[0]}. Give each a file of its own.")
    for path in paths:
        _check_export(path, study, out, overwrite)


def _check_export(path: Path, study: Study, out: Path | None, overwrite: bool) -> None:
    """Refuses a file that cannot be written. It may lie in the study's own folder, which need not be there yet."""
    if out and Path(os.path.realpath(out)).is_relative_to(os.path.realpath(path)):
        raise InputError(f"--out makes {path} a folder. Export to a file, such as {out / 'games.csv'}.")
    if out and os.path.realpath(path.parent) == os.path.realpath(out):
        own_files = [name.lower() for name in (FILE_NAME, *study.report_files)]
        if path.name.lower() in own_files or path.suffix.lower() in (".png", ".svg"):
            raise InputError(f"The report may have a file of its own named {path.name}. Export to games.csv, say.")
        if not os.path.lexists(out):
            return
    check_new_file(path, overwrite)


def export_games(job: GamesJob, path: Path, overwrite: bool, decimal_comma: bool, progress: Progress | None) -> None:
    """Plays the games again, one batch at a time, and writes a row for each."""
    job.check_bots()  # which the run has not done, if it found all its games stored
    games_per_block = job.plan.seating.games
    seats = range(1, job.plan.players + 1)
    policy_columns = [f"policy_{seat}" for seat in seats]
    place_columns = [f"place_{seat}" for seat in seats]
    names = np.array([spreadsheet_safe(player.in_full) for player in job.plan.cells[0].entrants], dtype=object)

    with open_large_file(path, overwrite) as file, csv_writer(file, decimal_comma, names) as writer:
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
