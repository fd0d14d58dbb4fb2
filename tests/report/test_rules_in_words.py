"""A report tells the rules that were played."""

import html
from pathlib import Path

import pytest
from support import GAMES

import cardsim
from cardsim.core.game import find_game

pytestmark = pytest.mark.usefixtures("without_charts")

# Under the defaults, these rules have no effect.
NEEDED_RULES = {"ranked_triples": {"three_of_a_kind": 30}}


def values_of(rule):
    return [True, False] if isinstance(rule.default, bool) else [*rule.choices, *(rule.span or ())]


@pytest.mark.parametrize("game", [find_game(name) for name in GAMES], ids=GAMES)
def test_each_value_of_each_house_rule_has_its_own_words(game):
    for rule in game.house_rules:
        rule_sets = [NEEDED_RULES.get(rule.name, {}) | {rule.name: value} for value in values_of(rule)]
        assert len({game.summary(game.read_rules(rules)) for rules in rule_sets}) == len(rule_sets), rule.name
        labels = {rule.in_words(value) for value in values_of(rule)}
        assert len(labels) == len(rule_sets), rule.name
        assert not any("=" in label for label in labels), rule.name


def page():
    return html.unescape(Path("out/index.html").read_text("utf-8"))


def test_the_page_describes_the_house_rules():
    cardsim.simulate("trettien", preset="schwimmen", rules={"lives": 1, "three_of_a_kind": 30}, games=8, out="out")
    for words in ("Three of a kind is worth 30.", "only the lowest hand loses", "has 1 life.", "The dealer first"):
        assert words in page()
    assert "30½" not in page()


@pytest.mark.parametrize("change", [{"vary": "book_size=4,2"}, {"against": "book_size=2"}])
def test_the_page_says_which_rules_differ_between_its_figures(change):
    cardsim.variants("hopp-i-havet", "random", players=2, games=8, out="out", **change)
    assert "This study tries several rules. With “books of four”, the game goes like this." in page()


def test_the_page_describes_a_game_that_was_played():
    cardsim.sweep("trettien", vary=["knock=24,28", "lives=1,2"], players=2, games=8, out="out")
    assert "With “1 life”, the game goes like this." in page()
    assert "Everyone has 1 life." in page()


def test_the_page_says_that_a_limit_is_on_the_mean():
    cardsim.variants("trettien", "random", vary="lives=1,2", limits="minutes=10..20", players=2, games=8, out="out")
    assert "You asked that a game's average length be from 10 to 20 minutes." in page()
    assert "single games may break it" in page()
