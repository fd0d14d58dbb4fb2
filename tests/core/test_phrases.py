"""A sentence speaks of a policy in words that tell all about it."""

import pytest

from cardsim.core.builtin import builtins_of, mention, what_players_do
from cardsim.core.game import all_games, find_game
from cardsim.core.policy import Player

TRETTIEN = find_game("trettien")


@pytest.mark.parametrize(
    ("game", "spelling", "words"),
    [
        ("trettien", "threshold", "knock at 25"),
        ("trettien", "Threshold:KNOCK=30.5,swaps=Hasty", "knock at 30.5"),
        ("trettien", "threshold:knock=28,swaps=patient", "knock at 28 with patient swaps"),
        ("trettien", "early", "knock early"),
        ("trettien", "threshold.py:decide", "play as threshold.py:decide"),
        ("trettien", "exec:node bot.js", "play as exec:node bot.js"),
        ("scat", "threshold:knock=22,gain=4.0", "knock at 22"),
        ("scat", "threshold:gain=2", "knock at 25 with discards that add 2 or more"),
        ("hopp-i-havet", "memory", "remember 100% of the asks"),
        ("hopp-i-havet", "memory:recall=0.5", "remember 50% of the asks"),
        ("scat", "expert:level=2", "play as the computer's expert with skill level 2 of 5"),
        ("trettien", "thumb:feed=1", "follow rules of thumb with feed=1"),
        ("trettien", "thumb:feed=1,ace=1,outs=1,bait=1", "follow rules of thumb with 4 settings changed"),
    ],
)
def test_the_words_tell_every_changed_parameter(game, spelling, words):
    assert what_players_do(find_game(game), spelling) == words


@pytest.mark.parametrize(
    ("player", "within", "at_start"),
    [
        (Player("", "threshold:knock=28"), "knocking at 28", "Knocking at 28"),
        (Player("anna", "threshold:knock=28"), "anna", "anna"),
        (Player("", "bot.py:decide"), "bot.py:decide", "bot.py:decide"),
    ],
)
def test_only_words_get_a_capital_and_never_a_name_or_a_spelling(player, within, at_start):
    assert mention(TRETTIEN, player) == within
    assert mention(TRETTIEN, player, opens_sentence=True) == at_start


def test_players_whom_the_same_words_would_fit_keep_their_spellings():
    players = [Player("", spelling) for spelling in ("threshold", "threshold:knock=25", "threshold:knock=28")]
    mentions = [mention(TRETTIEN, player, among=players) for player in players]
    assert mentions == ["threshold", "threshold:knock=25", "knocking at 28"]


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_both_forms_of_a_phrase_tell_the_same_parameters(game):
    for policy in builtins_of(game):
        if policy.phrase:
            for option in policy.options:
                assert policy.phrase.tells(option.name) == (f"{{{option.name}" in policy.phrase.noun)
