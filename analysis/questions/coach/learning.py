"""Lets `learn` watch simulated players, and measures how good the fitted persons are."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import cardsim
from analysis.questions.coach.tasks import FOLDER, SEED
from analysis.shared.figures import Figure, read_rows, read_share
from analysis.shared.games import HOPP_I_HAVET, SCAT, TRETTIEN, USUAL_POLICIES
from cardsim.core.builtin import builtin_policy
from cardsim.core.game import find_game
from cardsim.core.people import Entry, as_toml
from cardsim.core.person import person_of, person_with
from cardsim.core.records import replay_record
from cardsim.search.evidence import log_chances, usual_pilot
from cardsim.search.fitting import observe

NAME = "Anna"
_WATCHER = "threshold:knock=21,swaps=patient"  # the README's rule for two players
_KNOCKS = "17..21,24..31"
_GAMES_TO_PICK = 10_000
_GAMES_TO_MEASURE = 40_000
_GAMES_OF_A_STAND_IN = 40
_GAMES_TO_PREDICT = 200
_SETS = 10
_USUAL_AS_PERSON = {TRETTIEN: "person", SCAT: "person", HOPP_I_HAVET: "person:memory=1"}


class Learnt(NamedTuple):
    covered: float  # the share of the true traits that lie inside their intervals
    knock_error: float
    knock_width: float  # of its interval
    gain_of_best_knock: float  # over the rule for a stranger, if it is picked against the fitted person


class StandIn(NamedTuple):
    foresight: list[tuple[float, float]]  # for each of some sets of new games. See `_foresight`.
    true_wins: Figure  # against the usual policy
    fitted_wins: Figure


def simulated_person(game: str, number: int, players: int) -> str:
    """Draws a person from what `learn` expects of a stranger."""
    found = find_game(game)
    random = np.random.RandomState([SEED, number])
    traits = person_of(found).traits
    values = [
        each.at(random.uniform()) if each.fewest_players <= players else float(each.option.default) for each in traits
    ]
    return person_with(found, values).spelling


def people_file(number: int, games: int | None) -> Path:
    """With None it holds the truth."""
    return FOLDER / f"people_{number}_{games or 'true'}.toml"


def watch(number: int, games: int | None) -> Learnt:
    """Fits one simulated person on so many games of Trettien for two, and writes the file. None takes the truth."""
    truth = simulated_person(TRETTIEN, number, players=2)
    settings = builtin_policy(find_game(TRETTIEN), truth).settings
    if games is None:
        entry = Entry(find_game(TRETTIEN), NAME, "", [(name, value, "") for name, value in settings.items()])
        people_file(number, games).write_text(as_toml([entry]), "utf-8")
        return Learnt(1, 0, 0, _gain_of_best_knock(truth, truth))
    records = _records(TRETTIEN, truth, _WATCHER, 2, games, seed=number)
    [fitted] = cardsim.learn(records, out=people_file(number, games), overwrite=True, threads=1)["players"]
    knock = fitted["traits"][0]
    covered = np.mean([each["low"] <= settings[each["name"]] <= each["high"] for each in fitted["traits"]])
    error = abs(knock["value"] - settings["knock"])
    return Learnt(float(covered), error, knock["high"] - knock["low"], _gain_of_best_knock(fitted["policy"], truth))


def _gain_of_best_knock(fitted: str, truth: str) -> float:
    sweep = cardsim.sweep(
        TRETTIEN,
        "threshold:swaps=patient",
        vary={"knock": _KNOCKS},
        field=fitted,
        players=2,
        games=_GAMES_TO_PICK,
        threads=1,
    )
    pick = sweep.as_json()["best"][0]["pick"]
    return (_wins(TRETTIEN, pick, truth, 2).value - _wins(TRETTIEN, _WATCHER, truth, 2).value) / 100


def stand_in(game: str, policy: str, players: int) -> StandIn:
    """Fits a person to any policy."""
    usual = USUAL_POLICIES[game]
    records = _records(game, policy, usual, players, _GAMES_OF_A_STAND_IN, SEED)
    fitted = cardsim.learn(records, threads=1)["players"][0]["policy"]
    new_records = _records(game, policy, usual, players, _GAMES_TO_PREDICT, SEED + 1)
    foresight = [_foresight(game, new_records[first::_SETS], fitted) for first in range(_SETS)]
    return StandIn(foresight, _wins(game, policy, usual, players), _wins(game, fitted, usual, players))


def _foresight(game: str, records: list[dict[str, Any]], fitted: str) -> tuple[float, float]:
    """Returns the geometric mean of the chances that are given to the moves: by the person, and by the usual policy.

    The usual policy is taken as a person with just the share of slips that suits it best.
    """
    found = find_game(game)
    observed = []
    for match in map(replay_record, records):
        pilots = {match.names.index(NAME): usual_pilot(found)}
        observed += [evidence.clues.ravel() for _, evidence in observe(match, pilots, key=0)]
    usual = builtin_policy(found, _USUAL_AS_PERSON[game])
    policies = [builtin_policy(found, fitted), *(usual.with_settings({"slips": each / 20}) for each in range(21))]
    rows = np.array([list(policy.settings.values()) for policy in policies])
    by_fitted, *by_usual = np.exp(log_chances(found, np.concatenate(observed), rows).mean(axis=1))
    return by_fitted, max(by_usual)


def _records(game: str, policy: str, field: str, players: int, games: int, seed: int) -> list[dict[str, Any]]:
    """Each game has a deal of its own, and the player's seat moves on."""
    in_every_seat = list(
        cardsim.trace(game, {NAME: policy}, field=field, players=players, games=games * players, seed=seed)
    )
    return [in_every_seat[deal * players + deal % players] for deal in range(games)]


def _wins(game: str, policy: str, field: str, players: int) -> Figure:
    table: dict[str, Any] = {"field": field, "players": players, "games": _GAMES_TO_MEASURE}
    return read_share(read_rows(cardsim.simulate(game, {NAME: policy}, seed=SEED, threads=1, **table))[0], "win_share")
