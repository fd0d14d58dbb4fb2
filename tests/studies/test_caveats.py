"""An answer about a hasty player, or about an expert under house rules, says so."""

from pathlib import Path

import pytest
from support import DATA, cli_in_process

import cardsim

HASTY_ANSWERS = [
    "sweep trettien --players 2",
    "matrix trettien --vary knock=21,24 --players 2",
    "tune trettien",
    "chart trettien --players 2",
    "compare trettien threshold:knock=21 thumb",
    "simulate trettien --policy Me=Threshold:SWAPS=Hasty",
    "league trettien threshold random",
    "series trettien",
    "variants trettien --policy random --vary lives=1,2",
]
OTHER_ANSWERS = [
    "sweep trettien --policy threshold:swaps=patient --players 2",
    "sweep trettien --vary swaps=hasty,patient --players 2",
    "sweep trettien --vary knock=21,24 --vary swaps=hasty,patient --players 2",
    "chart trettien --swaps patient --players 2",
    "compare trettien thumb random",
    "sweep hopp-i-havet --players 2",
]


@pytest.mark.parametrize("command", HASTY_ANSWERS + OTHER_ANSWERS)
def test_it_says_what_it_assumes_and_how_to_try_the_other_ways(command):
    printed = " ".join(cli_in_process(*command.split(), "--games", 20).stdout.split())
    assert ("knocks even when a better card lies open" in printed) == (command in HASTY_ANSWERS)
    assert ("first make" in printed) == (command in HASTY_ANSWERS)


def test_the_headline_the_json_the_page_and_the_charts_all_say_it():
    result = cardsim.sweep("trettien", vary="knock=21,24", players=2, games=20, out="out")
    assert result.headline.endswith("This assumes hasty play.")
    [assumption] = result.as_json()["assumptions"]
    assert assumption.startswith("This is not the recommended way to play.")
    assert assumption.partition("`")[0] in Path("out/index.html").read_text("utf-8")
    assert "It assumes hasty play" in Path("out/win_share.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "applies"),
    [
        ("variants hopp-i-havet --against book_size=2", True),
        ("variants hopp-i-havet --against book_size=2 --policy memory", False),
        ("simulate scat --policy Anna=expert:mistakes=0.1 --field random --rule lives=1", True),
        ("simulate scat --policy expert", False),
        (
            f"simulate hopp-i-havet --policy expert:weights={DATA / 'weights' / '1-hopp-i-havet.npz'} --rule refill=2",
            False,
        ),
    ],
)
def test_the_shipped_expert_under_house_rules_is_said_to_be_trained_without_them(command, applies):
    printed = " ".join(cli_in_process(*command.split(), "--games", 20).stdout.split())
    assert ("may only mean that it is unfit" in printed) == applies


def test_advice_says_so_too():
    advice = cardsim.advise("scat", hand="AH 9H 7C", top="5H", field="expert", rules={"lives": 1}, samples=256)
    assert any("trained on the default rules" in assumption for assumption in advice.attrs["assumptions"])
