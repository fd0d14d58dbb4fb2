"""Before a slow bot's long run, a note says how long it will take, and what shortens it."""

import time
from types import SimpleNamespace

import pytest

import cardsim
from cardsim.runs.slowness import SlownessNotes, Work

TABLE = {"players": 2, "rules": "lives=1,swimming=false", "threads": 1}


class StopError(Exception):
    pass


def slow(view):
    time.sleep(0.001)
    return view.best_swap


@pytest.mark.parametrize(
    ("study", "flag"),
    [({"games": "10M"}, "fewer --games"), ({"precision": 0.0001}, "larger --precision or a smaller --max-games")],
)
def test_a_long_run_says_so_at_its_start(study, flag, caplog, monkeypatch):
    monkeypatch.setattr("cardsim.runs.slowness._SECONDS_TO_LOOK_AT", (0.01,))
    monkeypatch.setattr("cardsim.runs.slowness._LONG_RUN_SECONDS", 0.5)
    monkeypatch.setattr("cardsim.runs.runner._LONGEST_FIRST_CHUNK_SECONDS", 0.05)

    def stop_at_the_note(done, planned):
        if flag in caplog.text or done > 2000:
            raise StopError

    with pytest.raises(StopError):
        cardsim.compare("trettien", [slow, "threshold"], progress=stop_at_the_note, **TABLE, **study)
    assert "take about" in caplog.text
    assert flag in caplog.text


def test_a_short_run_says_nothing_of_its_length(caplog):
    cardsim.simulate("trettien", slow, field="threshold", games=2, **TABLE)
    assert "To shorten" not in caplog.text


def start_made_up_job(seconds_per_game, most_games, monkeypatch):
    """Starts a job of 1,000 games on two cores. Returns a function that notes some games, played in a given time."""
    monkeypatch.setattr("cardsim.runs.slowness._tell_speed", lambda *arguments: None)
    plan = SimpleNamespace(games_in=lambda blocks: blocks)
    job = SimpleNamespace(
        plan=plan,
        has_interpreted_bot=True,
        plays_in_python=True,
        expected_seconds=lambda blocks: blocks * seconds_per_game,
    )
    notes = SlownessNotes(SimpleNamespace(precision=None))
    notes.start([Work(job, blocks=1000, cores=2)], most_games)
    return lambda games, seconds: notes.add_chunk(
        job, SimpleNamespace(tally=SimpleNamespace(blocks=games), seconds=seconds), False
    )


def test_the_length_follows_the_first_games_and_is_corrected_only_if_far_off(caplog, monkeypatch):
    play = start_made_up_job(seconds_per_game=0.1, most_games=1000, monkeypatch=monkeypatch)
    play(games=2, seconds=2.4)
    play(games=4, seconds=3.6)
    play(games=294, seconds=24)
    assert caplog.messages == [
        "This run will take about 10 minutes on 2 cores. To shorten it, give fewer --games.",
        "Going by more games, that is about 50 seconds on 2 cores.",
    ]


def test_a_very_slow_bots_note_comes_before_any_game_and_covers_the_later_stages(caplog, monkeypatch):
    start_made_up_job(seconds_per_game=36, most_games=3000, monkeypatch=monkeypatch)
    assert caplog.messages == ["This run may take up to about 15 hours on 2 cores. To shorten it, give fewer --games."]
