"""The printed page: its pictures show what its policy does, its words follow the rules, and it fits its paper."""

import re
from itertools import product
from pathlib import Path

import pytest
from browser import needs_browser, run_browser

import cardsim
from cardsim.core.builtin import builtin_policy
from cardsim.core.cards import SUITS, SYMBOLS
from cardsim.core.game import find_game
from cardsim.core.printed import page_of

POSITION_KEYWORDS = {"your hand": "hand", "the middle": "middle", "the discard": "top", "you drew": "drawn"}


def spelled(faces):
    return " ".join(face.rank + SUITS[SYMBOLS.index(face.suit)] for face in faces)


def position_in(picture):
    """Returns the keywords of `Match.from_position` for what a picture shows."""
    piles = dict(picture.piles)
    position = {"known": {2: spelled(piles.pop("next player"))}} if "next player" in piles else {}
    position |= {POSITION_KEYWORDS[heading]: spelled(faces) for heading, faces in piles.items()}
    if "drawn" in position:
        position["top"] = "2D"
    if "has knocked" in picture.caption:
        position["knocked_by"] = 2
    return position


def move_in(picture):
    """Returns the move that a picture's labels show, or else its caption's first word."""
    labelled = {face.label: spelled([face]) for faces in picture.piles.values() for face in faces}
    if "give" in labelled:
        return f"swap {labelled['give']} {labelled['take']}"
    if "throw" in labelled:
        return f"{'take' if 'take' in labelled else 'discard'} {labelled['throw']}"
    return picture.caption.partition("!")[0].lower()


def pages_to_check(game):
    """Yields the usual page, the page with no habits, and each with every value that the search may give a number."""
    layout = page_of(game)
    usual = builtin_policy(game, "page")
    for policy in (usual, usual.with_settings(dict.fromkeys(layout.HABITS, False))):
        for name in layout.NUMBERS:
            yield from (policy.with_settings({name: value}) for value in policy.option(name).tries)
    yield from (usual.with_settings({habit: False}) for habit in layout.HABITS)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("trettien", {}),
        ("trettien", {"passing": False, "deck": 36, "three_of_a_kind": "none"}),
        ("trettien", {"knock_after_swap": True, "three_aces": "fire"}),
        ("scat", {}),
        ("scat", {"instant_31": False, "three_of_a_kind": 30.5}),
    ],
)
def test_each_picture_shows_what_the_policy_does(name, rules):
    game = find_game(name)
    layout = page_of(game)
    for policy, (players, own_turn) in product(pages_to_check(game), [(2, 1), (3, 2)]):
        knock = policy.settings[layout.parameter(players, own_turn)]
        for step in layout.steps(policy.settings, game.read_rules(rules)):
            if step.numbers and knock == 31:
                continue
            position = position_in(step.example)
            # A knock takes some turns to come round.
            turn = players * (own_turn + ("knocked_by" in position))
            match = cardsim.Match.from_position(name, players=players, rules=rules, turn=turn, **position)
            move = match.suggest(policy.spelling)
            # Under knock_after_swap, the rule for knocking says which swaps come with a knock.
            assert move.removesuffix(" knock") == move_in(step.example), (policy.spelling, step.title)


@pytest.mark.parametrize(
    ("name", "rules", "ranks"),
    [("trettien", {}, "7 8 9"), ("trettien", {"deck": 36}, "6 7 8 9"), ("scat", {}, "2 3 4 5 6 7 8 9")],
)
def test_every_card_of_the_deck_has_its_value(name, rules, ranks):
    game = find_game(name)
    [faces] = page_of(game).card_values(game.read_rules(rules)).piles.values()
    numbers = {rank: rank for rank in ranks.split()}
    assert {face.rank: face.label for face in faces} == numbers | dict.fromkeys(["10", *"JQK"], "10") | {"A": "11"}


@pytest.mark.parametrize(
    ("name", "rules", "words"),
    [
        ("trettien", {"knock_after_swap": True}, "knock in the same turn"),
        ("trettien", {"dealer_choice": True}, "worth 16 or more"),
        ("trettien", {"three_aces": "fire"}, "Three aces are 32"),
        ("trettien", {"passing": False}, "only if you must"),
        ("scat", {"three_of_a_kind": 30.5}, "Three of a kind is 30½"),
        ("scat", {"instant_31": False}, "less than 31"),
    ],
)
def test_the_words_follow_the_house_rules(name, rules, words):
    game = find_game(name)
    layout = page_of(game)
    settings = builtin_policy(game, "page").settings

    def text(changes):
        played = game.read_rules(changes)
        steps = [step.words for step in layout.steps(settings, played)]
        return " ".join([layout.card_values(played).caption, *steps, layout.small_print(settings, played)])

    assert words in text(rules)
    assert words not in text({})


@needs_browser
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("trettien", {"knock_after_swap": True, "dealer_choice": True, "three_aces": "fire", "lives": 1}),
        ("scat", {"instant_31": False, "three_of_a_kind": 30.5, "three_aces": "fire", "lives": 1}),
    ],
)
def test_the_fullest_page_prints_on_one_sheet(name, rules, without_charts):
    names = [f"Great aunt Wilhelmina {number}=threshold:knock=21" for number in range(8)]
    cardsim.chart(name, field=names, rules=rules, page=True, games=9, out="out")
    pdf = Path("page.pdf").resolve()
    run_browser(Path("out/page.html").resolve(), f"--print-to-pdf={pdf}")
    assert re.findall(rb"/Count (\d+)", pdf.read_bytes())[0] == b"1"
