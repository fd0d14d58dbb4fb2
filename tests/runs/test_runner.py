"""How the work is split into chunks and threads changes no result, and takes bounded memory."""

import pytest
from support import knock_at, timeless

import cardsim
from cardsim.runs import runner
from cardsim.runs.job import Job


@pytest.mark.parametrize(
    ("game", "policies"),
    [("trettien", ["threshold", "random", knock_at(28)]), ("hopp-i-havet", ["memory", "random", "greedy"])],
)
def test_threads_and_chunks_change_no_result_but_the_seed_does(game, policies, monkeypatch):
    on_one_thread = timeless(cardsim.simulate(game, policies, games=60_000, threads=1))
    monkeypatch.setattr(runner, "_FIRST_CHUNK_GAMES", 7)
    assert timeless(cardsim.simulate(game, policies, games=60_000, threads=3)) == on_one_thread

    with_another_seed = timeless(cardsim.simulate(game, policies, games=60_000, seed=2))
    assert with_another_seed != on_one_thread | {"seed": 2}


def test_the_chunks_in_flight_are_bounded(monkeypatch):
    # It has an item for each chunk that was started and not yet added up. Threads can share a list safely.
    in_flight = []
    real_play_chunk = Job.play_chunk
    real_add_chunk = runner.Runner._add_chunk

    def play_chunk(*arguments):
        in_flight.append("a chunk")
        return real_play_chunk(*arguments)

    def add_chunk(*arguments):
        in_flight.pop()
        return real_add_chunk(*arguments)

    def check_and_stop_early(games_done, games_planned):
        assert len(in_flight) <= 6
        if games_done > 500_000:
            raise KeyboardInterrupt

    monkeypatch.setattr(Job, "play_chunk", play_chunk)
    monkeypatch.setattr(runner.Runner, "_add_chunk", add_chunk)
    with pytest.raises(KeyboardInterrupt):
        cardsim.simulate("trettien", games=1e10, threads=2, progress=check_and_stop_early)


@pytest.mark.parametrize(
    ("game", "policy", "rules"),
    [
        ("trettien", "master", {"max_circuits": 4, "knock_from": "second_circuit"}),
        ("trettien", "expert", {}),
        ("scat", "expert", {}),
        ("hopp-i-havet", "master", {"books_to_win": 4, "book_size": 2}),
    ],
)
def test_a_networks_move_owes_nothing_to_the_games_beside_it(game, policy, rules, monkeypatch):
    in_one_chunk = timeless(cardsim.simulate(game, policy, rules=rules, games=1500, threads=1))
    monkeypatch.setattr(runner, "_FIRST_CHUNK_GAMES", 7)
    assert timeless(cardsim.simulate(game, policy, rules=rules, games=1500, threads=1)) == in_one_chunk
