"""Before a slow bot's long run, a note says how long it will take, and what shortens it."""

import time

import pytest

import cardsim


class StopError(Exception):
    pass


def slow(view):
    time.sleep(0.001)
    return view.best_swap


@pytest.mark.parametrize(
    ("study", "flag"),
    [({"games": "10M"}, "fewer --games"), ({"precision": 0.0001}, "larger --precision or a smaller --max-games")],
)
def test_a_long_run_says_so_at_its_start(study, flag, caplog):
    def stop_at_the_note(done, planned):
        if flag in caplog.text or done > 2000:
            raise StopError

    with pytest.raises(StopError):
        cardsim.compare("trettien", [slow, "threshold"], players=2, progress=stop_at_the_note, **study)
    assert "take about" in caplog.text
    assert flag in caplog.text


def test_a_short_run_says_nothing_of_its_length(caplog):
    cardsim.simulate("trettien", slow, field="threshold", players=2, games=2)
    assert "To shorten" not in caplog.text
