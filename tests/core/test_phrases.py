"""A sentence speaks of a policy in words, but only where those tell all about it."""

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
        ("trettien", "threshold:knock=28,swaps=patient", "play as threshold:knock=28,swaps=patient"),
        ("trettien", "early", "play as early"),
        ("trettien", "threshold.py:decide", "play as threshold.py:decide"),
        ("trettien", "exec:node bot.js", "play as exec:node bot.js"),
        ("scat", "threshold:knock=22,gain=4.0", "knock at 22"),
        ("scat", "threshold:gain=2", "play as threshold:gain=2"),
        ("hopp-i-havet", "memory", "remember every ask"),
        ("hopp-i-havet", "memory:recall=0.5", "play as memory:recall=0.5"),
    ],
)
def test_the_words_are_used_only_if_they_tell_every_changed_parameter(game, spelling, words):
    assert what_players_do(find_game(game), spelling) == words


@pytest.mark.parametrize(
    ("player", "within", "at_start"),
    [
        (Player("", "threshold:knock=28"), "knocking at 28", "Knocking at 28"),
        (Player("anna", "threshold:knock=28"), "anna", "anna"),
        (Player("", "random"), "random", "random"),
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
        if policy.phrase and policy.phrase.noun:
            for option in policy.options:
                assert policy.phrase.tells(option.name) == (f"{{{option.name}}}" in policy.phrase.noun)
