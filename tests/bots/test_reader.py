"""A policy's name, as people type it."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from cardsim.bots.reader import PolicyReader
from cardsim.core.game import find_game


def test_a_name_reads_in_any_case_and_keeps_its_spelling():
    policy = PolicyReader(find_game("trettien")).read("Threshold:KNOCK=30½")
    assert policy.given == {"knock": 30.5}
    assert policy.spelling == "Threshold:KNOCK=30½"


def read(text):
    return PolicyReader(find_game("trettien")).read(text)


NAMES = st.text(st.characters(categories=["L", "Nd"], include_characters=" _"), min_size=1, max_size=20).filter(
    str.strip
)


@given(name=NAMES, policy=st.sampled_from(["threshold", "threshold:knock=21,swaps=patient"]))
def test_a_players_name_is_split_off(name, policy):
    found = read(f"{name}={policy}")
    assert found.player == (name.strip(), policy)
    assert found.settings == read(policy).settings


def test_a_parameter_is_no_name():
    assert read("threshold:knock=25").player == ("", "threshold:knock=25")


def test_the_path_of_a_bot_that_exists_is_never_split():
    bot = "def decide(view):\n    return view.best_swap\n"
    Path("bot.py").write_text(bot)
    assert read("a=bot.py:decide").player == ("a", "bot.py:decide")
    Path("a=bot.py").write_text(bot)
    assert read("a=bot.py:decide").player == ("", "a=bot.py:decide")
    assert read("Bo=a=bot.py:decide").player == ("Bo", "a=bot.py:decide")


def test_a_bot_never_takes_the_name_of_a_builtin_policy():
    def child(view):
        return view.best_swap

    class Threshold:
        def decide(self, view):
            return view.best_swap

    names = PolicyReader(find_game("trettien")).name_objects(child, [Threshold, "Kim=child"])
    assert names == ["child_2", ["Threshold_2", "Kim=child"]]
