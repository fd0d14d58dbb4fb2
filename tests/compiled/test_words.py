"""Each helper in `words` gives the same answer compiled as its plain Python body does."""

import json
import os
import subprocess
import sys
from functools import cache
from random import Random

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim.compiled import words

LONGS = st.integers(-(2**63), 2**63 - 1)
SETS = st.integers(0, 2**63 - 1)  # no set uses the sign bit
PLACES = st.integers(0, 63)
CHOICE = (st.booleans(), LONGS, LONGS)

ARGUMENTS = {
    words.word_shift_left: (LONGS, PLACES),
    words.word_shift_right: (LONGS, PLACES),
    words.unsigned_shift_right: (LONGS, st.integers(1, 63)),
    words.high_product: (LONGS, LONGS),
    words.count_word_bits: (LONGS,),
    words.count_bits: (SETS,),
    words.lowest_bit: (LONGS,),
    words.without_lowest_bit: (SETS,),
    words.has_bit: (LONGS, PLACES),
    words.nth_bit: (SETS, PLACES),
    words.byte: (LONGS,),
    words.short: (LONGS,),
    words.word: (LONGS,),
    words.wide: (LONGS,),
    words.index: (SETS,),
    words.pick_byte: CHOICE,
    words.pick_short: CHOICE,
    words.pick_word: CHOICE,
    words.pick: CHOICE,
}


@cache
def compiled(helper):
    """Returns a compiled function that only calls the helper."""
    return numba.njit(lambda *arguments: helper(*arguments))


@pytest.mark.parametrize("helper", ARGUMENTS, ids=lambda helper: helper.__name__)
@given(data=st.data())
@settings(max_examples=50)
def test_a_compiled_helper_agrees_with_plain_python(helper, data):
    arguments = data.draw(st.tuples(*ARGUMENTS[helper]))
    assert compiled(helper)(*arguments) == helper(*arguments)


# `nth_bit` is compiled in one way for processors with the BMI2 instructions, and in another for the rest.


def nth_bit_cases():
    """Returns (set, skip, place) for every bit of some sets, and for the one past their last."""
    random = Random(1)
    cases = []
    for bit_set in [0, 1, 1 << 62, (1 << 63) - 1, *(random.getrandbits(63) for _ in range(20))]:
        places = [place for place in range(64) if bit_set & (1 << place)]
        cases += [(bit_set, skip, place) for skip, place in enumerate([*places, 64])]
    return cases


def test_nth_bit_on_this_processor():
    for bit_set, skip, place in nth_bit_cases():
        assert words.nth_bit(bit_set, skip) == place
        assert compiled(words.nth_bit)(bit_set, skip) == place


NTH_BIT_SCRIPT = """
import json, sys
import numba
from cardsim.compiled.words import nth_bit
from cardsim.compiled.jit import HAS_BMI2

compiled = numba.njit(lambda bit_set, skip: nth_bit(bit_set, skip))
places = [compiled(bit_set, skip) for bit_set, skip, _ in json.load(sys.stdin)]
print(json.dumps({"has_bmi2": HAS_BMI2, "places": places}))
"""


def test_nth_bit_on_a_processor_without_bmi2():
    cases = nth_bit_cases()
    # numba reads these as it is imported, so they need a process of their own.
    plain_processor = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run(
        [sys.executable, "-c", NTH_BIT_SCRIPT],
        input=json.dumps(cases),
        env=os.environ | plain_processor,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr

    answer = json.loads(done.stdout)
    assert answer["has_bmi2"] is False
    assert answer["places"] == [place for _, _, place in cases]
