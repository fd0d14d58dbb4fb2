"""What advice predicts is what the real cards give. This is the quick form of `make calibration`."""

import pytest

from analysis.calibration import KINDS, scores, try_positions
from cardsim.core.game import find_game

# An interval is 1.96 standard errors wide. With thirty figures, one of them may well be off by three.
INTERVALS_ALLOWED = 1.7


@pytest.mark.parametrize("kind", KINDS, ids=" ".join)
def test_the_predicted_chances_come_true(kind, monkeypatch):
    monkeypatch.setattr("cardsim.coaching.advice.WORK", 10_000_000)
    positions = try_positions(kind, 160, [find_game(kind.game).usual_policy])
    found = scores(positions)
    for name, (_, gap) in found.items():
        assert abs(gap.value) < INTERVALS_ALLOWED * gap.half_width, name
    # A forecast that never commits itself would come true as well.
    assert found["high chances"].predicted > found["low chances"].predicted + 0.15
    assert sum(position.is_doubted for position in positions) <= 8
