"""`FeatureLayout` gives every feature a row of the weights to itself."""

from itertools import product

import pytest

from cardsim.compiled.features import bucket, feature
from cardsim.learning.network import FeatureLayout


def test_groups_follow_each_other_from_row_1():
    layout = FeatureLayout()
    first = layout.group(2, 3)
    layout.leave_unused(10)
    second = layout.group(4)

    assert first.first_row == 1
    assert second.first_row == 1 + 6 + 10
    assert layout.rows == 1 + 6 + 10 + 4


def test_a_groups_features_fill_its_rows_in_order():
    layout = FeatureLayout()
    group = layout.group(2, 3, 4)
    rows = [feature(group, *numbers) for numbers in product(range(2), range(3), range(4))]
    assert rows == list(range(1, layout.rows))


def test_repeated_groups_get_room_for_every_copy():
    layout = FeatureLayout()
    layout.group(5)
    first_repeated = layout.group(2)
    layout.group(4)
    rows_per_copy = layout.repeat_from(first_repeated, copies=3)

    assert rows_per_copy == 2 + 4
    assert layout.group(1).first_row == 1 + 5 + 3 * rows_per_copy


@pytest.mark.parametrize(("value", "expected"), [(-9, 0), (-2, 0), (0, 2), (3, 5), (9, 5)])
def test_a_bucket_counts_from_the_start_of_its_range(value, expected):
    assert bucket(value, -2, 3) == expected
