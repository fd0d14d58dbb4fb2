"""The public functions that look ahead: `advise`, `review` and `exploit`.

Each is a pair. The first reads the arguments and does the work, and the command calls that too. The second is public,
and puts the outcome into a DataFrame or a dictionary.
"""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from cardsim.api.seating import named_policies
from cardsim.bots.reader import PolicyReader, members_of, read_policy_list
from cardsim.coaching import advice
from cardsim.coaching.exploit import attempts, findings
from cardsim.coaching.exploit.attempts import Exploit
from cardsim.coaching.exploit.target import Target
from cardsim.coaching.exploit.weak_spots import MOST_SPOTS
from cardsim.coaching.review import MAX_REVIEWED_MOVES, Review, move_row, review_match
from cardsim.compiled.threads import Progress
from cardsim.core import policy as policy_contract
from cardsim.core.coach import TOO_SLOW
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.fields import check_room, usual_players
from cardsim.core.game import Game, open_game
from cardsim.core.match import count_record_moves
from cardsim.core.people import joined_by_people, read_people
from cardsim.core.records import open_record, read_position, seat_entries
from cardsim.errors import InputError
from cardsim.runs.options import Count, File, Policies, Policy, Rules
from cardsim.runs.workers import read_threads
from cardsim.search.table import Table
from cardsim.text.files import prepare_folder, read_path, write_atomically
from cardsim.text.options import Option
from cardsim.text.parsing import DEFAULT_SEED, read_count, read_seed
from cardsim.text.wording import note

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")
T = TypeVar("T")


def with_parameters_of(source: Callable[P, object]) -> Callable[[Callable[..., T]], Callable[P, T]]:
    """For a function that passes all its arguments on to `source`. Editors and `help()` then show what they are."""

    def decorate(function: Callable[..., T]) -> Callable[P, T]:
        parameters = list(inspect.signature(source).parameters.values())
        function.__signature__ = inspect.signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
        return function

    return decorate


def _read_folder(out: File | None) -> Path | None:
    """The path is absolute, since a bot may change the working folder."""
    return None if out is None else read_path(out, "out").absolute()


def _people_in(file: File | None, game: Game) -> list[policy_contract.Policy]:
    return [] if file is None else read_people(file, game)


# Advice


def advise_on(
    game: str | None = None,
    *,
    record: Mapping[str, Any] | None = None,
    hand: str | None = None,
    players: int | None = None,
    rules: Rules | None = None,
    preset: str | None = None,
    field: Policy | Policies | None = None,
    people: File | None = None,
    policy: Policy | None = None,
    keep_order: bool = False,
    samples: Count | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    **own_flags: object,
) -> tuple[advice.Advice, Sequence[str]]:
    """Advises the player to move. It also returns the fields, as text."""
    field_count = len(members_of(field or ()))
    if game is not None and record is None:
        typed = [each for each in members_of(field or ()) if isinstance(each, str)]
        field_count += len(joined_by_people(_people_in(people, open_game(game)), [], typed))
        if players is None and field_count > 1:
            [players] = usual_players(open_game(game), field_count, other_seats=1, otherwise=())
    match = read_position(game, record, hand=hand, players=players, rules=rules, preset=preset, **own_flags)
    entries = seat_entries({} if record is None else open_record(record)[1], match.players)
    count = None if samples is None else read_count(samples, "The number of samples", advice.MAX_SAMPLES)

    with closing(PolicyReader(match.game)) as reader:
        fields, own_policies = map(read_policy_list, reader.name_objects(field or (), policy or ()))
        if len(own_policies) > 1:
            raise InputError(f"Advice takes one policy for you, not {len(own_policies)}. The others' go in field.")
        if record is None:
            check_room(match.game, match.players, field_count, other_seats=1)
        reader.refuse_repeated_names([*fields, *own_policies])
        known = _people_in(people, match.game)
        named, described = named_policies(match, entries, reader, fields, known, own_seat=match.to_move)
        own = reader.read(own_policies[0]) if own_policies else None
        table = Table(match.game, match.rules, named, own, to_the_end=own is not None, described=described)
        return advice.advise(match, table, seed=read_seed(seed), threads=read_threads(threads), samples=count), fields


@with_parameters_of(advise_on)
def advise(*arguments: Any, **keywords: Any) -> "pd.DataFrame":
    """Returns every legal move with its chance to win, best first.

    `attrs["move"]` is the coach's move, and `attrs["assumptions"]` says what it assumed.

    The position is a record, or else a hand with the game's own flags, which `cardsim advise --help` lists.
    A flag such as `--knocked-by` is the keyword `knocked_by`. Several fields sit in the order given.
    """
    from cardsim.report.tables import as_frame

    found, _ = advise_on(*arguments, **keywords)
    frame = as_frame([move._asdict() for move in found.moves])
    frame.attrs = {"move": found.choice.move, "assumptions": found.assumptions}
    return frame


# Reviews

REVIEW_PAGE = "index.html"
_MOVE_COLUMNS = ["seat", "move", "best", "cost", "low", "high", "grade", "reason", "number", "round", "fact"]


def review_record(
    record: Mapping[str, Any],
    *,
    seat: int | str | None = None,
    field: Policy | Policies | None = None,
    people: File | None = None,
    seed: int = DEFAULT_SEED,
    out: File | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Review:
    """Reviews a record, and writes the page if there is a folder for it."""
    if isinstance(record, list):
        raise InputError("review takes one record. For one player's many games, call review_games.")
    match, parts = open_record(record)
    if count_record_moves(parts) > MAX_REVIEWED_MOVES:
        raise InputError(f"A review takes at most {MAX_REVIEWED_MOVES:,} moves. Leave the last ones off.")
    match.follow(parts)
    seats = range(match.players) if seat is None else [match.read_seat(seat, "The seat")]
    folder = _read_folder(out)
    seed = read_seed(seed)
    threads = read_threads(threads)

    entries = seat_entries(parts, match.players)
    with closing(PolicyReader(match.game)) as reader:
        [fields] = map(read_policy_list, reader.name_objects(field or ()))
        own_seat = None if seat is None else seats[0]
        known = [] if people is None else read_people(people, match.game, may_be_empty=True)
        if people and not known:
            note(f"Note: {people} has no player of {match.game.title}.")
        named, described = named_policies(match, entries, reader, fields, known, own_seat)
        table = Table(match.game, match.rules, named, described=described)
        if folder:
            prepare_folder(folder, [REVIEW_PAGE], overwrite)
        outcome = review_match(match, table, seats, entries, seed=seed, threads=threads, progress=progress)
    if folder:
        from cardsim.report.review_page import review_page

        write_atomically(folder / REVIEW_PAGE, review_page(outcome), overwrite)
    return outcome


@with_parameters_of(review_record)
def review(*arguments: Any, **keywords: Any) -> "pd.DataFrame":
    """Returns a row for each move of a record, or of one seat, with its cost and its grade.

    `attrs["players"]` accounts for each seat's result. `attrs["unjudged"]` lists the seats whose cards the record
    lacks, and `attrs["assumptions"]` says what was assumed.
    """
    from cardsim.report.tables import as_frame

    outcome = review_record(*arguments, **keywords)
    frame = as_frame([move_row(step) for step in outcome.judged]).reindex(columns=_MOVE_COLUMNS)
    summary = outcome.as_json()
    frame.attrs = {key: summary[key] for key in ("players", "unjudged", "assumptions")}
    return frame


# How beatable a policy is

EXAMPLE_FILES = [f"example-{number}.json" for number in range(1, MOST_SPOTS + 1)]
_RESULT_FILE = "exploit.json"
_WEIGHTS_FILE = "challenger.npz"
_EFFORT = Option("effort", 1, "", span=(0.001, 100), whole=False)


def exploit_policy(
    game: str,
    policy: Policy,
    *,
    players: int | None = None,
    effort: float = 1,
    seed: int = DEFAULT_SEED,
    rules: Rules | None = None,
    preset: str | None = None,
    out: File | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Exploit:
    """Makes the attempts, and writes the files if there is a folder for them."""
    found = open_game(game)
    house_rules, players = found.read_table(found.players[0] if players is None else players, rules, preset)
    effort = float(_EFFORT.read(effort))
    threads = read_threads(threads)
    folder = _read_folder(out)

    with closing(PolicyReader(found)) as reader, TemporaryDirectory() as scratch:
        [spellings] = map(read_policy_list, reader.name_objects(policy))
        if len(spellings) != 1:
            raise InputError(f"exploit takes one policy, not {len(spellings)}. Run it once for each.")
        policies = CompiledPolicies(found, house_rules, map(reader.read, spellings))
        if policies.has_searcher:
            raise InputError(TOO_SLOW)
        target = Target(policies, players, read_seed(seed))
        if folder:
            prepare_folder(folder, [_RESULT_FILE, _WEIGHTS_FILE, *EXAMPLE_FILES], overwrite)
        weights = Path(scratch, _WEIGHTS_FILE)
        outcome = attempts.exploit(target, weights, effort=effort, threads=threads, progress=progress)
        if folder:
            _write_exploit(folder, outcome, weights.read_bytes(), overwrite)
    return outcome


def _write_exploit(folder: Path, outcome: Exploit, weights: bytes, overwrite: bool) -> None:
    write_atomically(folder / _RESULT_FILE, json.dumps(findings.as_json(outcome)) + "\n", overwrite)
    write_atomically(folder / _WEIGHTS_FILE, weights, overwrite)
    for name, spot in zip_longest(EXAMPLE_FILES, outcome.weak_spots):
        if spot:
            write_atomically(folder / name, json.dumps(spot.example.record) + "\n", overwrite)
        elif overwrite:
            (folder / name).unlink(missing_ok=True)  # an earlier run's example would pass for one of this run


@with_parameters_of(exploit_policy)
def exploit(*arguments: Any, **keywords: Any) -> dict[str, Any]:
    """Tries in two ways to beat a policy, in a minute or two. Returns what `cardsim exploit --json` prints."""
    return findings.as_json(exploit_policy(*arguments, **keywords))
