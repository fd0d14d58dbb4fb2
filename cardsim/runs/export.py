"""Gives a job's games one by one: as matches to narrate, as a row for each game, or as a row for each decision.

Games are numbered from 1, and are those of the job's first cell.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiled.threads import Progress
from cardsim.core.batch import Batch
from cardsim.core.calls import PythonCallback, Turn
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.data import view_data_of
from cardsim.core.match import BaseMatch
from cardsim.core.playing import play_to_end
from cardsim.core.view import view_of
from cardsim.errors import InputError
from cardsim.runs.games_job import GamesJob
from cardsim.runs.store import FILE_NAME
from cardsim.runs.study import Study
from cardsim.stats.estimate import divide_rounding_up
from cardsim.text.files import check_new_file, csv_writer, open_atomically, spreadsheet_safe

# The rows of one batch are held in memory.
_GAMES_PER_BATCH = 128
_UNKNOWN = "?"

Row = dict[str, Any]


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


# The files


def check_exports(paths: Sequence[Path], study: Study, out: Path | None, overwrite: bool) -> None:
    """Refuses files that a study cannot export to."""
    if paths and "export" not in study.flags:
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

    with open_atomically(path, overwrite) as file, csv_writer(file, decimal_comma, names) as writer:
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


def export_decisions(
    job: GamesJob, path: Path, overwrite: bool, decimal_comma: bool, progress: Progress | None
) -> None:
    names = [player.in_full for player in job.plan.cells[0].entrants]
    with open_atomically(path, overwrite) as file, csv_writer(file, decimal_comma, names) as writer:
        has_heading = False
        for rows in filter(None, decisions_by_batch(job)):
            if not has_heading:
                writer.writerow(rows[0])
                has_heading = True
            for row in rows:
                row["policy"] = spreadsheet_safe(row["policy"])
                writer.writerow(map(_with_decimal_comma, row.values()) if decimal_comma else row.values())
            if progress:
                progress(rows[-1]["game"], job.plan.total_games)


def _with_decimal_comma(cell: object) -> object:
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


# A row for each decision: what the player saw, the move, and how things ended


class _Decision(NamedTuple):
    seen: Row
    move: int


def decisions_by_batch(job: GamesJob) -> Iterator[list[Row]]:
    """Plays the games, and yields the rows of some of them at a time. Every row has the same keys."""
    job.check_bots()
    games_per_block = job.plan.seating.games
    for first_block, batch in job.batches(0, job.plan.stop, _GAMES_PER_BATCH):
        rows = []
        for game, decisions in enumerate(_note_decisions(job, batch)):
            games_before = first_block * games_per_block + game
            numbers: Row = {"game": games_before + 1, "block": games_before // games_per_block + 1}
            rows += [numbers | row for row in _with_outcomes(job.match(0, batch, game), decisions)]
        yield rows


def _note_decisions(job: GamesJob, batch: Batch) -> list[list[_Decision]]:
    """Plays a batch, and returns each game's decisions in order."""
    policies = job.cell_policies[0]
    view_data = view_data_of(job.game)
    decisions: list[list[_Decision]] = []

    def pass_on_and_note(turn: Turn) -> None:
        _, entrant, _ = turn.c_arguments
        turn.call(int(policies.calls[entrant, 0]))
        lanes = np.array(turn.lanes)
        columns = {name: _as_cells(values) for name, values in view_data.plain_columns(turn.seen, lanes).items()}
        for name, values in view_data.opponent_columns(turn.seen, lanes).items():
            # Those who are out leave their columns empty.
            by_opponent = [_as_cells(each) for each in zip(*values, strict=True)]
            by_opponent += [[None] * len(lanes)] * (job.plan.players - len(by_opponent))
            columns |= {f"{name}_{opponent}": cells for opponent, cells in enumerate(by_opponent)}
        for lane, cells in zip(turn.lanes, zip(*columns.values(), strict=True), strict=True):
            seen = dict(zip(columns, cells, strict=True))
            decisions[turn.seen.game[lane]].append(_Decision(seen, int(turn.seen.move[lane])))

    callback = PythonCallback(pass_on_and_note, view_of(job.game))
    stand_ins = dict.fromkeys(range(len(policies.policies)), callback.address)
    noting = CompiledPolicies(job.game, policies.rules, policies.policies, stand_ins)

    def play() -> None:
        decisions[:] = [[] for _ in batch.deal_keys]
        job.play_batch_once(0, batch, noting)

    policies.retrying_in_python(play)
    return decisions


def _as_cells(values: Sequence[Any]) -> Sequence[object]:
    """Returns a column with each list as one text, such as "? 7C AH"."""
    if not isinstance(values[0], list):
        return values
    return [" ".join([_UNKNOWN if item is None else str(item) for item in items]) for items in values]


def _with_outcomes(match: BaseMatch, decisions: list[_Decision]) -> Iterator[Row]:
    """Plays a game's moves again in a new match, since a batch does not keep how each round ended."""
    made = []
    for decision in decisions:
        assert match.to_move is not None
        made.append((len(match.rounds) - 1, match.to_move, match.spell_move(decision.move)))
        match.play(decision.move)

    policies = [player.in_full for player in match.seated_players]
    places = match.batch.places[0].tolist()
    winners = places.count(1)
    for number, (decision, (round_number, seat, move)) in enumerate(zip(decisions, made, strict=True), 1):
        yield {
            "decision": number,
            "seat": seat + 1,
            "policy": policies[seat],
            **decision.seen,
            "move": move,
            **match.outcome(round_number, seat),
            "place": places[seat],
            "win_share": (places[seat] == 1) / winners,
        }
