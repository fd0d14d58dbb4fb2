"""A policy's name, as people type it."""

from cardsim.bots.reader import PolicyReader
from cardsim.core.registry import find_game


def test_a_name_reads_in_any_case_and_keeps_its_spelling():
    policy = PolicyReader(find_game("trettien")).read("Threshold:KNOCK=30½")
    assert policy.settings == {"knock": 30.5}
    assert policy.spelling == "Threshold:KNOCK=30½"
