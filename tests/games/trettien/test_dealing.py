"""The seed decides the deals. `games/test_dealing.py` checks that they are fair."""

import cardsim


def first_deals(seed):
    """Returns the different first rounds that a hundred games are dealt."""
    return {record["rounds"][0]["cards"] for record in cardsim.trace("trettien", games=100, seed=seed)}


def test_seeds_share_no_deals():
    first = first_deals(seed=1)
    second = first_deals(seed=2)
    assert len(first) == 100
    assert len(second) == 100
    assert first.isdisjoint(second)
