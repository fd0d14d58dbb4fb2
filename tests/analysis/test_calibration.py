"""What advice predicts is what the real cards give. This is the quick form of `make calibration`."""

from functools import cache

import pytest
from support import GAMES

from analysis.calibration import EARLY, FLAGS, KINDS, LATE, RECORD, scores, try_positions
from cardsim.core.game import find_game

POSITIONS_PER_KIND = 64
# An interval is 1.96 standard errors wide. With fifty figures, one of them may well be off by three.
INTERVALS_ALLOWED = 1.7


def kinds_of_31(source, stage):
    return [kind for kind in KINDS if kind.game != "hopp-i-havet" and (kind.source, kind.stage) == (source, stage)]


# Kinds that share code are also scored together, where a smaller fault shows.
GROUPS = {
    **{" ".join(kind): [kind] for kind in KINDS},
    **{game: [kind for kind in KINDS if kind.game == game] for game in GAMES},
    **{f"31 {source} {stage}": kinds_of_31(source, stage) for source in (RECORD, FLAGS) for stage in (EARLY, LATE)},
    "all": KINDS,
}


@cache
def positions_of(kind):
    return try_positions(kind, POSITIONS_PER_KIND, [find_game(kind.game).usual_policy])


@pytest.mark.parametrize("group", GROUPS)
def test_the_predicted_chances_come_true(group, rough_advice, monkeypatch):
    # The noise is in what comes true, so finer predictions would add nothing.
    monkeypatch.setattr("analysis.calibration.SAMPLES", 256)
    positions = [position for kind in GROUPS[group] for position in positions_of(kind)]
    found = scores(positions)
    for name, (_, gap) in found.items():
        assert abs(gap.value) < INTERVALS_ALLOWED * gap.half_width, name
    # A forecast that never commits itself would come true as well.
    assert found["high chances"].predicted > found["low chances"].predicted + 0.15
    assert sum(position.is_doubted for position in positions) <= len(positions) / 20
