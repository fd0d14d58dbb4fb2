"""`learn` finds the traits of simulated players, whatever part of their cards was seen."""

import json
from functools import cache
from itertools import product

import numpy as np
import pytest
from support import GAMES, cli_in_process
from unseen_cards import as_typed_by

import cardsim
from cardsim.coaching import portraits
from cardsim.core.belief import belief_of
from cardsim.core.cards import cards_in_set, spell
from cardsim.core.game import find_game
from cardsim.core.person import person_of, person_with
from cardsim.core.records import replay_record
from cardsim.games.thirty_one.advice.weighing import DRAWN_SHIFT
from cardsim.search import fitting

FAMILY = {"Me": "threshold", "Anna": "threshold:knock=21", "Bo": "holdout", "Kim": "child"}


@cache
def family_records():
    return list(cardsim.trace("trettien", FAMILY, games=20))


@cache
def family():
    return by_name(cardsim.learn(family_records()))


def by_name(learnt):
    return {player["name"]: player for player in learnt["players"]}


def trait_of(player, name):
    [trait] = [each for each in player["traits"] if each["name"] == name]
    return trait


@pytest.fixture
def short_fits(monkeypatch):
    monkeypatch.setattr(fitting, "_CHAINS", 1)
    monkeypatch.setattr(portraits, "_best_reply", lambda *_: "")


def test_it_finds_each_players_habit():
    anna, bo, kim = (family()[name] for name in ("Anna", "Bo", "Kim"))
    assert trait_of(anna, "knock") == {"name": "knock", "value": 21, "low": 21, "high": 21}
    assert "Anna knocks at 21." in anna["description"]
    assert "Bo hardly ever knocks." in bo["description"]
    assert trait_of(bo, "chase")["low"] > 8
    assert 0.2 < trait_of(kim, "overlook")["low"] <= 0.3 <= trait_of(kim, "overlook")["high"] < 0.45
    assert (anna["games"], anna["knows_little"]) == (20, False)


def test_the_moves_are_counted():
    total = sum(len(each["moves"]) for record in family_records() for each in record["rounds"])
    assert sum(player["moves"] for player in family().values()) == total


def test_the_advice_is_what_a_sweep_against_the_real_player_finds():
    for name, knock in (("Kim", 24), ("Anna", 29)):
        assert family()[name]["advice"][0].startswith(f"In a game for 4 against players like {name}, knock at {knock}.")
        tried = {"vary": "knock=18,21,24,27,29,31", "players": 4, "games": "40k"}
        sweep = cardsim.sweep("trettien", "threshold:swaps=patient", field=FAMILY[name], **tried)
        assert f"threshold:swaps=patient,knock={knock}" in sweep.as_json()["best"][0]["could_be_best"]


@pytest.mark.usefixtures("short_fits")
def test_enough_moves_take_a_trait_beyond_what_is_usual():
    records = cardsim.trace("trettien", "Ed=person:slips=0.7", field="threshold", players=2, games=40)
    slips = trait_of(cardsim.learn(records)["players"][0], "slips")
    assert 0.5 < slips["low"] <= 0.7 <= slips["high"] < 0.9


@pytest.mark.usefixtures("short_fits")
def test_it_says_when_a_player_is_cleverer_than_a_person_can_be():
    records = cardsim.trace("trettien", "Xi=master", field="Al=expert:level=3", players=2, games=20)
    learnt = by_name(cardsim.learn(records))
    is_said = {name: "clever ways that a person lacks" in " ".join(learnt[name]["description"]) for name in learnt}
    assert is_said == {"Xi": True, "Al": False}


@pytest.mark.usefixtures("short_fits")
def test_it_tells_of_the_seats_that_it_leaves_out(caplog):
    typed, played = cardsim.trace("trettien", players=2, games=2)
    records = [typed | {"seats": ["Anna", "Page"]}, played | {"seats": ["Bo=person", "Kim=human"]}]
    assert list(by_name(cardsim.learn(records))) == ["Anna", "Kim"]
    assert "these seats are left out: 'Bo=person' and 'Page'." in caplog.text


@pytest.mark.usefixtures("short_fits")
@pytest.mark.parametrize(("game", "ending"), [*product(GAMES, ["whole", "losers"]), ("scat", "shown")])
def test_the_true_traits_lie_inside_the_intervals(game, ending):
    found = find_game(game)
    traits = person_of(found).traits
    random = np.random.RandomState(1)
    truth = {name: [trait.at(random.uniform()) for trait in traits] for name in "ABC"}
    players = [found.usual_policy, *(f"{name}={person_with(found, each).spelling}" for name, each in truth.items())]
    records = list(cardsim.trace(game, players, games=4 if game == "scat" else 12))
    if ending != "whole":
        records = [as_typed_by(each, each["seats"].index(found.usual_policy), ending) for each in records]

    is_inside = []
    widths = []
    for name, player in by_name(cardsim.learn(records)).items():
        for trait, figure, value in zip(traits, player["traits"], truth[name], strict=True):
            is_inside.append(figure["low"] - 1e-9 <= value <= figure["high"] + 1e-9)
            widths.append((figure["high"] - figure["low"]) / (trait.at(0.975) - trait.at(0.025)))
    assert np.mean(is_inside) >= 0.87
    assert np.median(widths) < 0.5  # or else the prior alone would pass


def test_with_no_moves_it_gives_the_prior_and_says_that_it_knows_little():
    record = cardsim.Match("trettien", 2).record() | {"seats": ["Anna", "expert"]}
    [anna] = cardsim.learn(record)["players"]
    knock = trait_of(anna, "knock")
    assert (anna["moves"], anna["knows_little"], anna["advice"]) == (0, True, ["Play as you would against a stranger."])
    assert knock["low"] < 19 and 24 <= knock["value"] <= 26 and knock["high"] > 29
    assert anna["description"][0].startswith("So few moves tell little.")


@pytest.mark.usefixtures("short_fits")
def test_games_for_two_say_nothing_of_larger_tables():
    [anna] = cardsim.learn(list(cardsim.trace("trettien", "Anna=early", field="random", players=2, games=60)))[
        "players"
    ]
    assert "duel" not in [trait["name"] for trait in anna["traits"]]
    assert trait_of(anna, "knock")["value"] == 20


def test_the_histories_of_a_scat_hand_are_those_that_the_rules_allow():
    played_round = {
        "cards": "? ? ?  4S 5S QD  7H",
        "moves": ["draw", "discard 2C", "knock", "draw", "discard 3D"],
        "shown": {"1": "9H 10H KH"},
    }
    match = replay_record({"format": "cardsim-record/1", "game": "scat", "players": 2, "rounds": [played_round]})
    [(_, dealt)] = match.past_deals()
    stretch, _ = belief_of(match.game).stretches(match, dealt, None, 2048, key=1)
    states = stretch.last_states
    draws = []
    for place in (3, 2, 1, 0):
        holdings, states, _ = stretch.step_back(place, states, place)
        draws.append(holdings >> DRAWN_SHIFT)
    pairs = {(spell([first]), spell([second])) for first, second in zip(draws[2], draws[0], strict=True)}
    kept = ["9H", "10H", "KH", "3D"]
    assert pairs == {(first, second) for first in ["2C", *kept] for second in kept if first != second}
    assert all(len(cards_in_set(int(hand))) == 3 for hand in states)


def test_a_round_that_a_31_has_ended_is_followed_whatever_the_others_hold():
    played_round = {
        "cards": "? ? ? ? ? ? AS AH 8S ? ? ? JH 8H 10D",
        "moves": ["swap JC 8H", "knock", "swap 8S JH", "swap 7C 10D"],
        "losers": [1, 2, 3],
        "ended_by": "31",
    }
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 4, "rounds": [played_round]}
    assert cardsim.replay(record)["lives"] == [2, 2, 2, 3]


@pytest.mark.usefixtures("short_fits")
def test_one_name_in_several_spellings_is_one_player_in_each_game(caplog):
    first, second = (
        each | {"seats": ["Anne-Marie", "expert"]} for each in cardsim.trace("trettien", players=2, games=2)
    )
    second["seats"] = ["random", "ANNE MARIE"]
    other_game = next(cardsim.trace("hopp-i-havet", players=2)) | {"seats": ["Anne-Marie", "2"]}
    earlier_save = first | {"rounds": first["rounds"][:2]}
    learnt = cardsim.learn([earlier_save, first, second, other_game, first | {"note": "again"}], out="people.toml")
    assert [(each["name"], each["game"], each["games"]) for each in learnt["players"]] == [
        ("Anne-Marie", "trettien", 2),
        ("Anne-Marie", "hopp-i-havet", 1),
    ]
    assert "leaves out 2 records whose moves are all in another" in caplog.text
    for player in learnt["players"]:
        [record] = cardsim.trace(player["game"], "random", people="people.toml", players=2, number=1)
        spelled = record["seats"][1].removeprefix("Anne Marie=")
        assert cardsim.Match(player["game"]).suggest(spelled) == cardsim.Match(player["game"]).suggest(player["policy"])


@pytest.mark.usefixtures("short_fits")
def test_the_command_gives_the_same_on_any_number_of_threads(tmp_path):
    for number, record in enumerate(family_records()[:2]):
        (tmp_path / f"{number}.json").write_text(json.dumps(record))
    printed = cli_in_process("learn", "0.json", "1.json", "--threads", 2, "--json").stdout
    assert json.loads(printed) == cardsim.learn(family_records()[:2], threads=1)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "at least one record"),
        ("games.json", "record 1: A record is a JSON object"),
        (None, "record 1: A record is a JSON object"),
        ([{"format": "cardsim-record/1", "game": "scat", "players": 2, "rounds": []}], "No player .* has a name"),
        ([{"format": "cardsim-record/1", "game": "scat", "players": 2, "rounds": []}] * 1001, "limit is 1,000"),
    ],
)
def test_bad_records_are_refused(records, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.learn(records)


def test_it_does_not_replace_a_file_that_may_have_been_edited(tmp_path):
    (tmp_path / "people.toml").write_text("mine")
    with pytest.raises(cardsim.InputError, match="exists already"):
        cardsim.learn(family_records(), out="people.toml")
    assert (tmp_path / "people.toml").read_text() == "mine"


def test_it_never_writes_over_the_games(tmp_path):
    (tmp_path / "games.json").write_text(json.dumps(family_records()[0]))
    with pytest.raises(cardsim.InputError, match="holds games to learn from"):
        cli_in_process("learn", "games.json", "--out", tmp_path / "games.json", "--overwrite")
