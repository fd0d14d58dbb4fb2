"""Tables of several fields, and players with names."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from support import GAMES, cli_in_process, knock_at, timeless

import cardsim
from cardsim import InputError
from cardsim.core.game import find_game

FIELDS = [f"Early={knock_at(19)}", f"Greedy={knock_at(31)}", "random"]
FIELD_FLAGS = [word for field in FIELDS for word in ("--field", field)]
STUDIES = {
    "simulate": {"policy": "threshold"},
    "series": {"policy": "threshold", "length": 3},
    "sweep": {"vary": "knock=24,28"},
    "compare": {"policies": [knock_at(24), knock_at(28)]},
    "variants": {"policy": "threshold", "vary": "lives=1,2"},
    "tune": {"vary": "knock=24,28"},
    "chart": {"rules": {"max_circuits": 1}},
}


def seats_of(records):
    return [tuple(seat.partition("=")[0] for seat in record["seats"]) for record in records]


# Seating


def test_fields_are_dealt_out_in_order_and_start_again():
    [first, *others] = seats_of(cardsim.trace("trettien", "Me=threshold", field=FIELDS, players=6, keep_order=True))
    assert first == ("Me", "Early", "Greedy", "random", "Early", "Greedy")
    assert others == [first[turn:] + first[:turn] for turn in range(1, 6)]


def test_fields_alone_fill_every_seat():
    [first, *_] = seats_of(cardsim.trace("trettien", field=FIELDS, players=4, keep_order=True))
    assert first == ("Early", "Greedy", "random", "Early")


@pytest.mark.parametrize("fields", [FIELDS[:2], FIELDS])
def test_seats_and_neighbours_are_balanced(fields):
    players = 2 * len(fields)
    cardsim.simulate("trettien", field=fields, players=players, games=24_000, export="games.csv")
    games = pd.read_csv("games.csv")
    for seat in range(1, players + 1):
        assert set(games[f"policy_{seat}"].value_counts()) == {len(games) // len(fields)}

    # Each has two seats, and so has one seat of its own kind to sit beside, and two of each other kind.
    pairs = Counter(zip(games.policy_1, games.policy_2, strict=True))
    assert len(pairs) == len(fields) ** 2
    for (before, after), count in pairs.items():
        expected = (1 if before == after else 2) / (players - 1) / len(fields)
        assert count / len(games) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(("lineup", "orders"), [("ABBB", 4), ("AABB", 6), ("ABAB", 6), ("ABCC", 12)])
def test_every_order_comes_up_however_the_table_was_typed(lineup, orders):
    policies = {"A": "threshold", "B": "random", "C": "early"}
    table = {"policy": [policies[letter] for letter in lineup], "games": 60, "rules": {"lives": 1}}
    assert len(set(seats_of(cardsim.trace("trettien", **table)))) == orders
    assert len(set(seats_of(cardsim.trace("trettien", **table, keep_order=True)))) <= 4


def test_candidates_meet_the_same_deals_and_neighbours():
    table = cardsim.compare("trettien", ["threshold", "chart"], field=FIELDS, games=2000).table
    assert table.difference[0] == 0


# Every study


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_takes_a_mixed_table_and_repeats_it_from_its_file(study, without_charts):
    result = getattr(cardsim, study)("trettien", field=FIELDS, games=240, out="out", **STUDIES[study])
    summary = result.as_json()
    assert summary["fields"] == FIELDS
    assert summary["field"] == " + ".join(FIELDS)
    table = summary.get("lineup", summary.get("entrants"))
    assert [row["name"] for row in table] == [None, "Early", "Greedy", None]
    assert table[1]["policy"] == knock_at(19)
    assert all(row["sitting_after_low"] < row["sitting_after_high"] for row in table)
    assert "Whom is it good to sit after?" in Path("out/index.html").read_text("utf-8")

    assert timeless(cardsim.load("out")) == timeless(result)
    assert timeless(cardsim.run("out/experiment.toml")) == timeless(result)


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_can_keep_the_order(study):
    summary = getattr(cardsim, study)("trettien", field=FIELDS, keep_order=True, games=240, **STUDIES[study]).as_json()
    table = summary.get("lineup", summary.get("entrants"))
    assert len(table) == 4
    assert all(row.get("sitting_after") is None for row in table)


def test_a_kept_order_is_the_table_that_simulate_plays():
    arguments = {"field": FIELDS, "keep_order": True, "games": 2000}
    swept = cardsim.sweep("trettien", vary="knock=28", **arguments).table
    assert swept.win_share[0] == cardsim.simulate("trettien", knock_at(28), **arguments).table.win_share[0]


def test_a_mixed_run_extends_to_what_one_long_run_gives(without_charts):
    arguments = {"policy": "threshold", "field": FIELDS}
    cardsim.simulate("trettien", **arguments, games=400, out="out")
    extended = cardsim.simulate("trettien", **arguments, games=1000, out="out")
    assert timeless(extended) == timeless(cardsim.simulate("trettien", **arguments, games=1000))


def test_the_reports_command_repeats_the_study(without_charts):
    cli_in_process(
        "sweep", "trettien", "--vary", "knock=24", *FIELD_FLAGS, "--keep-order", "--games", 40, "--out", "out"
    )
    command = f"--players 4 {' '.join(FIELD_FLAGS)} --games 40 --keep-order"
    assert command in Path("out/README.md").read_text("utf-8")


# Sitting after


def test_the_worth_of_sitting_after_is_what_the_games_show():
    players = 5
    result = cardsim.simulate("trettien", "Me=threshold", field=FIELDS, players=players, games=5000, export="games.csv")
    games = pd.read_csv("games.csv")
    seats = pd.concat(
        pd.DataFrame(
            {
                "player": games[f"policy_{seat + 1}"],
                "before": games[f"policy_{(seat - 1) % players + 1}"],
                "won": games[f"place_{seat + 1}"] == 1,
            }
        )
        for seat in range(players)
    )
    own_share = seats.groupby("player").won.mean()
    share_after = seats.groupby("before").won.mean()
    for player, found in zip(["Me=threshold", *FIELDS], result.table.sitting_after, strict=True):
        mean_share_of_the_others = (1 - own_share[player]) / (players - 1)
        assert found == pytest.approx(share_after[player] - mean_share_of_the_others)


def test_its_interval_covers_the_truth():
    arguments = {"policy": "threshold", "field": FIELDS}
    truth = cardsim.simulate("trettien", **arguments, games=400_000).table.sitting_after
    tables = [cardsim.simulate("trettien", **arguments, games=2000, seed=seed).table for seed in range(2, 62)]
    covered = pd.concat((table.sitting_after_low <= truth) & (truth <= table.sitting_after_high) for table in tables)
    assert 0.9 <= covered.mean() < 1


def test_a_series_of_one_game_has_the_worth_that_single_games_have():
    arguments = {"policy": "threshold", "field": FIELDS, "games": 2000}
    in_series = [
        row["sitting_after"] for row in cardsim.series("trettien", length=1, **arguments).as_json()["entrants"]
    ]
    assert in_series == pytest.approx(list(cardsim.simulate("trettien", **arguments).table.sitting_after))


# Names


@pytest.mark.parametrize("study", ["simulate", "compare", "league", "series"])
def test_named_players_keep_their_own_rows_where_they_play_alike(study):
    entrants = getattr(cardsim, study)("trettien", ["Åse=threshold", "Bo 2=threshold"], games=200).as_json()["entrants"]
    assert sorted((row["name"], row["policy"]) for row in entrants) == [("Bo 2", "threshold"), ("Åse", "threshold")]


def test_a_matrix_keeps_named_players_apart():
    rows = cardsim.matrix("trettien", ["A=threshold", "B=threshold", "random"], players=2, games=200).as_json()["rows"]
    assert [row["name"] for row in rows[:3]] == ["A", "B", None]


def test_a_mapping_gives_names_in_python_and_in_a_file():
    Path("table.toml").write_text(
        'study = "simulate"\ngame = "trettien"\ngames = 50\n[field]\nA = "random"\nB = "early"\n'
    )
    as_list = timeless(cardsim.simulate("trettien", field=["A=random", "B=early"], games=50))
    assert timeless(cardsim.simulate("trettien", field={"A": "random", "B": "early"}, games=50)) == as_list
    assert timeless(cardsim.run("table.toml")) == as_list


# Single games


def test_play_deals_the_fields_out_round_you():
    done = cli_in_process("play", "trettien", *FIELD_FLAGS[:4], "--players", 5, "--seat", 2, "--keep-order")
    words = " ".join(done.stdout.split())
    early, greedy = f"Early ({knock_at(19)})", f"Greedy ({knock_at(31)})"
    assert f"seat 1 is {early}, seat 3 is {greedy}, seat 4 is {early} and seat 5 is {greedy}." in words


POSITIONS = {
    "trettien": {"hand": "AH KH 7H", "middle": "8C 9S QD"},
    "hopp-i-havet": {"hand": "2C 2D 5H 9S KD 3C 4C"},
    "scat": {"hand": "AH 9H 7C", "top": "5S"},
}


@pytest.mark.parametrize("game", GAMES)
def test_advice_seats_each_field(game):
    usual = find_game(game).usual_policy

    def chances(field):
        return cardsim.advise(game, **POSITIONS[game], field=field, policy=usual, players=3, samples=512).value

    against_usual = chances(usual)
    against_both = chances([usual, "random"])
    assert chances([f"A={usual}", f"B={usual}"]).equals(against_usual)
    assert against_usual[0] < against_both[0] < chances("random")[0]
    assert not against_both.equals(chances(["random", usual]))


def test_advice_gives_each_field_a_seat_and_says_who_sits_where():
    advice = cardsim.advise("trettien", **POSITIONS["trettien"], field=["A=random", "early"], samples=256)
    assert "A is taken to play at random and seat 3 is taken to knock early." in " ".join(advice.attrs["assumptions"])


# Refusals


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"policy": "threshold", "field": FIELDS, "players": 3}, "smallest that fits has 4 players"),
        ({"policy": "threshold", "field": ["random"] * 9}, "too many fields.*at most 9"),
        ({"policy": "Bo=threshold", "field": ["bo=random", "early"]}, "name 'bo' is given to two"),
        ({"policy": ["thumb=early", "thumb"]}, "name 'thumb' is given to two"),
        ({"field": "early,child"}, "one by one"),
        ({"field": []}, "list of fields is empty"),
        ({"field": {"Anne-Marie": "random"}}, "cannot be a player's name"),
    ],
)
def test_a_table_that_cannot_be_seated_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        cardsim.simulate("trettien", **arguments)
