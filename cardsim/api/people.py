"""The public functions that take many records: `learn` and `review_games`."""

from collections.abc import Sequence
from typing import Any

from cardsim.api.coaching import review_record, with_parameters_of
from cardsim.api.many_records import Played, Records, games_in
from cardsim.coaching import portraits
from cardsim.coaching.habits import Habits, Reviewed, reviewed
from cardsim.coaching.portraits import Portrait
from cardsim.compiled.threads import Progress
from cardsim.core.match import BaseMatch
from cardsim.core.people import as_toml, name_key
from cardsim.errors import InputError, quoted
from cardsim.runs.options import File, Policies, Policy
from cardsim.runs.workers import read_threads
from cardsim.text.files import check_new_file, read_path, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, as_number, read_seed
from cardsim.text.wording import listed, note

_MOST_NAMES_TOLD = 10


# Learning


def learn_from(
    records: Records,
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
    found = portraits.portraits_in(_with_real_players(games_in(records)), seed, threads, progress)
    if not found:
        raise InputError('No player in these records has a name. Write them in each, as in "seats": ["Anna", "Bo"].')
    if path:
        write_atomically(path, as_toml(portrait.as_entry() for portrait in found), overwrite)
    return found


def _with_real_players(games: Sequence[Played]) -> list[BaseMatch]:
    """In a game from `play`, only the human keeps a name. It tells the user of all who are left out."""
    left_out = set()
    for game in games:
        if game.human is not None:
            game.match.name_players([name if seat == game.human else "" for seat, name in enumerate(game.match.names)])
        seats = zip(game.entries, game.match.names, strict=True)
        left_out |= {quoted(entry) for entry, name in seats if entry and not name}
    if left_out:
        note(
            f"Note: these seats are left out: {listed(sorted(left_out)[:_MOST_NAMES_TOLD])}. A policy's name is no "
            "player's name, and nor is one that two seats share. The computer's players in `play` are left out too."
        )
    return [game.match for game in games]


def learned_as_json(found: Sequence[Portrait]) -> dict[str, Any]:
    return {"players": [portrait.as_json() for portrait in found], "assumptions": list(portraits.ASSUMPTIONS)}


@with_parameters_of(learn_from)
def learn(*arguments: Any, **keywords: Any) -> dict[str, Any]:
    """Fits a `person` to each named player in some records. Returns what `cardsim learn --json` prints.

    `out` is a file to write them to, which other functions take as `people`.
    """
    return learned_as_json(learn_from(*arguments, **keywords))


# One player's errors over many games


def habits_in(
    records: Records,
    seat: int | str | None = None,
    *,
    field: Policy | Policies | None = None,
    people: File | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Habits:
    given = games_in(records)
    theirs = [(game, place) for game in given if (place := _seat_in(game, seat)) is not None]
    if not theirs:
        raise _not_found(seat, given)

    games: list[Reviewed] = []
    for done, (game, place) in enumerate(theirs):
        if progress:
            progress(done, len(theirs))
        review = review_record(game.record, seat=place + 1, field=field, people=people, seed=seed, threads=threads)
        if review.judged:
            games.append(reviewed(review, len(games) + 1, game.source))

    first_game, first_place = theirs[0]
    name = "the player" if seat is None else first_game.match.mention(first_place)
    if as_number(seat) is not None:
        name = f"seat {seat}"  # it may have had another player in each game
    if not games:
        raise InputError(f"No move by {name} can be judged, since the records lack their cards.")
    if left_out := len(given) - len(games):
        note(f"Note: this leaves out {left_out} of the {len(given)} records, with no move by {name} to judge.")
    return Habits(name, games, read_seed(seed))


def _seat_in(game: Played, seat: int | str | None) -> int | None:
    """Returns the player's seat, if they have one. With no player given, it is the one that `play` gave you."""
    if seat is None:
        return game.human
    if as_number(seat) is not None:
        return game.match.read_seat(seat, f"The seat in {game.source}")
    seats = {name_key(name): place for place, name in enumerate(game.match.names) if name}
    return seats.get(name_key(str(seat)))


def _not_found(seat: object, games: Sequence[Played]) -> InputError:
    names = {name_key(name): name for game in games for name in game.match.names if name}
    choices = f"The names in them are {listed(sorted(names.values()))}." if names else "A seat's number will do."
    if seat is None:
        return InputError(f"Say whose games to review. Give their name as the seat, as in --seat Anna. {choices}")
    return InputError(f"No record has {quoted(seat)} in it. {choices}")


@with_parameters_of(habits_in)
def review_games(*arguments: Any, **keywords: Any) -> dict[str, Any]:
    """Finds one player's recurring errors. Returns what `cardsim review --json` prints for many records."""
    return habits_in(*arguments, **keywords).as_json()
