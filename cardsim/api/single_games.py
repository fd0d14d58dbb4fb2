"""From a user's arguments to single games: those of a run, and positions to advise on."""

from collections.abc import Iterator
from typing import Any

from cardsim.bots.reader import PolicyReader
from cardsim.core.match import Match
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.play.advice import MAX_SAMPLES, Advice, advise
from cardsim.play.records import replay_record
from cardsim.runs.experiment import read_experiment
from cardsim.runs.export import matches
from cardsim.runs.setup import Setup
from cardsim.runs.workers import read_threads
from cardsim.studies.simulate import table_job
from cardsim.text import cards
from cardsim.text.parsing import read_count, read_seed


def traced(game: str, games: object, number: object, keys: dict[str, Any]) -> Iterator[tuple[int, Match]]:
    """The games that `simulate` plays, with their numbers; or one of them, without playing those before it."""
    reader = PolicyReader(find_game(game))
    named = {key: reader.name_objects(keys[key]) for key in ("policies", "field")}
    job = table_job(
        Setup(
            read_experiment(keys | named | {"study": "simulate", "game": game, "games": 1 if games is None else games}),
            reader,
        )
    )
    first, last = 1, job.plan.stop * job.plan.seating.games
    if number is not None:
        first = last = (
            read_count(number, "The game's number") if games is None else read_count(number, "The game's number", last)
        )
    return enumerate(matches(job, first, last), first)


def position(name: str | None, record: object, flags: dict[str, Any]) -> Match:
    """The match that a record, or else the flags, describe."""
    given = {flag: value for flag, value in flags.items() if value is not None}
    if record is not None:
        if given:
            raise InputError(f"A record tells the whole position, so leave off: {', '.join(given)}.")
        match = replay_record(record)
        if name is not None and find_game(name) is not match.game:
            raise InputError(f"The record is of {match.game.name}, not of {name}. Leave the game's name off.")
        return match
    if name is None or "hand" not in given:
        raise InputError(
            'Give a game and a position, as in: advise trettien --hand "AH '
            'KH 7C" --middle "8H 9S QD". Or give --record FILE.'
        )
    game = find_game(name)
    rules, players = (
        game.read_rules(given.pop("rules", None), given.pop("preset", None)),
        game.read_players(given.pop("players", 4)),
    )
    game.check_playable(rules, players)
    return game.load_guessing().position_from_flags(rules, players, cards.read_cards(given.pop("hand")), given)


def advice_for(match: Match, field: object, own: object, samples: object, seed: object, threads: object) -> Advice:
    reader = PolicyReader(match.game)
    others = reader.read(str(reader.name_objects(field or match.game.usual_policy)))
    count = None if samples is None else read_count(samples, "The number of samples", MAX_SAMPLES)
    return advise(
        match,
        others,
        reader.read(str(reader.name_objects(own))) if own else others,
        seed=read_seed(seed),
        threads=read_threads(threads),
        samples=count,
    )
