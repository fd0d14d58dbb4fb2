from collections import Counter

import pytest
from support import GAMES, timeless

import cardsim
from cardsim.runs import runner

KNOCK = "threshold:knock={}".format


@pytest.mark.parametrize(
    ("game", "policies"),
    [("trettien", ["threshold", "random", KNOCK(28)]), ("hopp-i-havet", ["memory", "random", "greedy"])],
)
def test_threads_and_chunks_change_no_result(game, policies, monkeypatch):
    whole = timeless(cardsim.simulate(game, policies, games=60_000, threads=1))
    monkeypatch.setattr(runner, "_FIRST_CHUNK_GAMES", 7)
    assert timeless(cardsim.simulate(game, policies, games=60_000, threads=3)) == whole
    assert timeless(cardsim.simulate(game, policies, games=60_000, seed=2)) != whole | {"seed": 2}


def test_a_run_rounds_up_to_whole_rotations_and_lists_distinct_policies_in_order():
    run = cardsim.simulate("trettien", [KNOCK(28), "random", KNOCK(28)], games=1000).as_json()
    assert (run["players"], run["games"]) == (3, 1002)
    assert [(entrant["policy"], entrant["seats"]) for entrant in run["entrants"]] == [(KNOCK(28), 2), ("random", 1)]


def test_policies_that_play_alike_win_exactly_par():
    for entrant in cardsim.simulate("trettien", KNOCK(22), field=KNOCK(24), players=5, games=500).as_json()["entrants"]:
        assert entrant["low"] == entrant["win_share"] == entrant["high"] == 0.2
    (pair,) = cardsim.compare("trettien", [KNOCK(22), KNOCK(24)], precision=0.0001).as_json()["differences"]
    assert (pair["low"], pair["high"], pair["verdict"]) == (0, 0, "undecided")


def test_three_policies_meet_all_neighbours_unless_the_order_is_kept():
    def follows_random(**options):
        records = cardsim.trace(
            "hopp-i-havet", ["random", "memory", "greedy"], games=150, rules={"books_to_win": 1}, **options
        )
        return Counter(record["seats"][(record["seats"].index("random") + 1) % 3] for record in records)

    assert min(follows_random()["memory"], follows_random()["greedy"]) > 50
    assert follows_random(keep_order=True) == {"memory": 150}


def test_one_game_of_a_huge_run_is_traced_alone():
    table = {"policy": KNOCK(28), "field": "random", "players": 3}
    assert list(cardsim.trace("trettien", number=8, **table)) == list(cardsim.trace("trettien", games=9, **table))[7:8]
    (record,) = cardsim.trace("trettien", number=10**11, **table)
    assert cardsim.replay(record)["finished"]


def test_a_sweep_has_a_row_per_value_and_plays_equal_ones_once():
    result = cardsim.sweep("trettien", "threshold", vary="knock=20..25", players="2,4", games=40_000)
    table = result.table.set_index(["players", "policy"])
    assert list(result.table) == ["players", "policy", "field", "games", "win_share", "low", "high"]
    assert list(table.loc[4].index) == [KNOCK(knock) for knock in range(20, 26)]
    assert table.win_share[4, KNOCK(22)] == table.win_share[4, KNOCK(24)]
    assert [table.win_share[4, KNOCK(knock)] for knock in (20, 21)] == pytest.approx([0.128, 0.211], abs=0.005)
    assert result.as_json()["total_games"] == 2 * (4 + 2) * 40_000
    best = result.as_json()["best"][0]
    assert best["could_be_best"] == [KNOCK(22), KNOCK(23), KNOCK(24)]
    assert best["fresh_win_share"] != table.win_share[2, KNOCK(22)] and best["low"] > 0.5
    assert "22–24 with 2 players" in result.headline


def test_compare_plays_until_the_precision_or_the_cap():
    run = cardsim.compare("trettien", [KNOCK(21), KNOCK(25), KNOCK(28)], precision=0.003).as_json()
    reaches = [max(pair["high"] - pair["difference"], pair["difference"] - pair["low"]) for pair in run["differences"]]
    assert 0.0027 < max(reaches) <= 0.003 and run["precision_reached"]
    assert [pair["verdict"] for pair in run["differences"]][:2] == ["b", "b"]
    capped = cardsim.compare("trettien", [KNOCK(28), KNOCK(29)], precision=0.0001, max_games=4000).as_json()
    assert (capped["games"], capped["precision_reached"]) == (4000, False) and "cap" in capped["headline"]
    assert capped["differences"][0]["games_to_settle"] > 4000


def test_the_matrix_finds_the_stable_threshold():
    run = cardsim.matrix("trettien", vary={"knock": [21, 24, 28]}, players=[2, 4], games=200_000).as_json()
    assert [row["stable"] for row in run["stability"]] == [["24"], ["28"]]
    assert len(run["rows"]) == 18
    regret = {row["field"]: row for row in run["regret"] if row["players"] == 2}
    assert regret["24"]["high"] == 0 < regret["28"]["low"] < regret["28"]["regret"] < regret["28"]["high"]


@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_league_is_balanced_and_ranked(players):
    table = cardsim.league(
        "hopp-i-havet", ["random", "memory", "memory:recall=0.3"], players=players, games=20_000
    ).table
    assert list(table.policy) == ["memory", "memory:recall=0.3", "random"]
    assert list(table.best_rank) == list(table.worst_rank) == [1, 2, 3]
    assert table.win_share.mean() == pytest.approx(1 / players)


@pytest.mark.parametrize(
    ("game", "policy", "field"), [("trettien", KNOCK(25), KNOCK(20)), ("hopp-i-havet", "memory", "random")]
)
def test_a_series_is_scored_as_its_games_would_be_by_hand(game, policy, field):
    players, length, blocks = 3, 4, 10
    games = players * length * blocks
    winners = [
        cardsim.replay(record)["winners"]
        for record in cardsim.trace(game, policy, field=field, players=players, games=games)
    ]
    taken = 0
    for block in range(blocks):
        for opener in range(players):
            points = Counter()
            for played in range(length):
                turned = (opener + played) % players
                won = winners[(block * length + played) * players + turned]
                points.update({(seat - 1 + turned) % players: 6 // len(won) for seat in won})
            leaders = [player for player in points if points[player] == max(points.values())]
            taken += (0 in leaders) / len(leaders)
    table = cardsim.series(game, policy, field=field, players=players, length=length, games=games).table
    assert table[table.length == length].chance.iloc[0] == pytest.approx(taken / blocks / players)


def test_a_series_longer_than_a_batch_is_carried_over():
    run = cardsim.series("trettien", KNOCK(25), field=KNOCK(21), players=2, length=20_000, games=80_000).as_json()
    assert (run["series"], run["entrants"][0]["chance"]) == (4, 1)


def test_sweeping_a_house_rule_shows_what_it_does():
    result = cardsim.sweep("trettien", KNOCK(28), vary="lives=1,4", field=KNOCK(20), players=3, games=10_000)
    changes = result.tables["figures"].query("rules == 'lives=4'").set_index("figure")
    assert (changes.change_low[["turns_per_game", "turns_99th_percentile", "better_policy_wins"]] > 0).all()
    assert list(result.table.rules) == list(result.tables["best"].rules) == ["lives=1", "lives=4"]


def test_tune_finds_a_better_threshold_and_confirms_it():
    run = cardsim.tune("trettien", KNOCK(19), players=2, games=40_000).as_json()
    assert run["settings"] == {"knock": 24} and run["improved"]
    assert run["gain_low"] > 0.2


def test_the_knock_chart_is_a_policy_that_wins_what_it_says():
    assert cardsim.compare("trettien", ["chart", "threshold"], games=4000).table.difference[0] == 0
    run = cardsim.chart("trettien", players=2, field=KNOCK(30), games=10_000).as_json()
    assert [cell["players"] for cell in run["cells"]] == [2] * 6
    again = cardsim.simulate("trettien", run["policy"], field=KNOCK(30), players=2, games=100_000, seed=9).table
    assert again.win_share[0] == pytest.approx(run["win_share"], abs=0.01)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("study", ["simulate", "sweep", "matrix", "series", "tune", "odds"])
def test_every_study_copes_with_a_single_game(game, study):
    result = getattr(cardsim, study)(game, players=2, games=1)
    assert result.finished and len(result.table) and "nan" not in result.headline
