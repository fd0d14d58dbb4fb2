"""The benchmark's check tells a vectorised loop from one that is not."""

import numpy as np
import pytest

from analysis.benchmark.vectorisation import find_scalar_loops
from cardsim.compiled.jit import kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.words import byte, not_unrolled


def add_one(row):
    for lane in each_lane(64):
        row[lane] = byte(row[lane] + 1)


def add_one_through_assembly(row):
    for lane in each_lane(64):
        row[lane] = byte(not_unrolled(row[lane]) + 1)


@pytest.mark.parametrize(("function", "faults"), [(add_one, 0), (add_one_through_assembly, 1)])
def test_only_a_loop_that_llvm_cannot_vectorise_is_a_fault(function, faults, monkeypatch):
    monkeypatch.setattr("cardsim.compiled.cache.cache_folder", lambda: None)
    compiled = kernel(function)
    row = np.arange(64, dtype=np.uint8)
    compiled(row)
    assert row.tolist() == list(range(1, 65))
    [result] = compiled.overloads.values()
    assert len(find_scalar_loops({"kernel": result.library.get_llvm_str()})) == faults
