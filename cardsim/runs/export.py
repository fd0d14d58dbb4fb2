"""A table's games one by one: as matches to narrate, and as rows of a CSV file."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from cardsim.core.match import Match
from cardsim.errors import InputError
from cardsim.runs.job import Job
from cardsim.text.files import check_new_file, open_atomically, spreadsheet_safe


def matches(job: Job, first: int, last: int) -> Iterator[Match]:
    """Games `first` to `last` of a job's first cell, counted from 1 and played to their ends."""
    size = job.plan.seating.games
    for block, batch in job.slices((first - 1) // size, -(-last // size)):
        for game in range(len(batch.deal_keys)):
            if first <= block * size + game + 1 <= last:
                match = job.match(0, batch, game)
                match.play_out()
                yield match


def export_games(job: Job, path: Path, progress: Callable[[int, int], None] | None) -> None:
    """Plays the games again and writes a row for each, a batch at a time."""
    size, seats = job.plan.seating.games, range(1, job.plan.players + 1)
    names = np.array([spreadsheet_safe(policy) for policy in job.plan.cells[0].policies], dtype=object)
    with open_atomically(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(
            [
                "game",
                "block",
                *(f"policy_{s}" for s in seats),
                *(f"place_{s}" for s in seats),
                *job.game.counters,
            ]
        )
        for block, batch in job.slices(0, job.plan.stop):
            job.play(0, batch)
            numbers = block * size + np.arange(len(batch.deal_keys))
            columns = [
                numbers + 1,
                numbers // size + 1,
                *names[batch.seating].T,
                *batch.places.T,
                *batch.counts.T,
            ]
            writer.writerows(zip(*(column.tolist() for column in columns), strict=True))
            if progress:
                progress(int(numbers[-1]) + 1, job.plan.stop * size)
        text.detach()


def check_export(path: Path, out: Path | None, overwrite: bool) -> None:
    """The file may lie in the study's own folder, which need not be there yet."""
    if out and path.parent.resolve() == out.resolve():
        if path.stem in (
            "results",
            "details",
            "seats",
            "places",
            "statistics",
            "index",
            "README",
            "experiment",
        ):
            raise InputError(f"The report has a file of its own named {path.stem}. Export to games.csv, say.")
        if not out.exists():
            return
    check_new_file(path, overwrite)
