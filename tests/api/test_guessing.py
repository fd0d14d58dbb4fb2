"""A guess agrees with all that the mover has seen, and tells nothing of the real hidden cards."""

from collections import Counter
from random import Random

import pytest
from hidden_cards import with_other_hidden_cards
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee import referee_after
from strategies import seeds, unfinished_games
from support import GAMES, play_randomly

import cardsim

WHOLE_VIEWS = 20
GUESSERS = {
    "of a match": lambda match, seed: match.guess(seed),
    "of a view": lambda match, seed: match.view().guess(seed),
}


def seen_to_the_end(match):
    """Plays a match to its end, and returns what was seen on the way.

    Whole views are slow to make. After the first ones, the legal moves and the result show any other deal.
    """
    seen = []
    random = Random(1)
    while match.to_move is not None:
        moves = match.legal_moves()
        seen.append(match.view().as_dict() if len(seen) < WHOLE_VIEWS else moves)
        match.play(random.choice(moves))
    return seen, match.result()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("guesser", GUESSERS)
@given(data=st.data(), seed=seeds)
@settings(max_examples=20)
def test_a_guess_has_the_same_view_and_can_be_played_out(game, guesser, data, seed):
    record = data.draw(unfinished_games(game, "random"))
    match = cardsim.Match.from_record(record)
    guess = GUESSERS[guesser](match, seed)
    assert guess.view().as_dict() == match.view().as_dict()
    assert guess.legal_moves() == match.legal_moves()
    assert play_randomly(guess).result()["winners"]
    assert match.record() == record


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), seed=seeds)
@settings(max_examples=15)
def test_the_referee_accepts_a_guessed_game(game, data, seed):
    match = cardsim.Match.from_record(data.draw(unfinished_games(game, "random")))
    guess = play_randomly(match.guess(seed))
    assert referee_after(guess.record()).result() == guess.result()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("guesser", GUESSERS)
@given(data=st.data(), seed=seeds)
@settings(max_examples=12)
def test_no_view_and_no_guess_depends_on_a_hidden_card(game, guesser, data, seed):
    real = data.draw(unfinished_games(game, "random", within_moves=30))
    redealt = with_other_hidden_cards(real, Random(seed))
    assume(redealt != real)

    # Their seeds differ too, and so do the deals that are still to come.
    match = cardsim.Match.from_record(real, seed=1)
    other = cardsim.Match.from_record(redealt, seed=2)
    assert match.view().as_dict() == other.view().as_dict()
    assert seen_to_the_end(GUESSERS[guesser](match, seed)) == seen_to_the_end(GUESSERS[guesser](other, seed))


@pytest.mark.parametrize("guesser", GUESSERS)
def test_every_unseen_card_is_about_as_likely(guesser):
    match = cardsim.Match("trettien", players=2)
    counts = Counter()
    for seed in range(1300):
        guess = GUESSERS[guesser](match, seed)
        guess.play("pass")
        counts.update(guess.view().hand)
    # Each of 26 cards is expected 150 times, with a standard deviation of 11.5.
    assert len(counts) == 26
    assert 105 < min(counts.values()) < max(counts.values()) < 195


@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("trettien", {"hand": "AH KH 7C", "middle": "10H 9S QD"}),
        ("scat", {"hand": "AH KH 7C", "top": "2S"}),
        ("hopp-i-havet", {"hand": "2C 2D 5H 9S KD"}),
    ],
)
def test_a_guess_with_the_seed_of_the_deal_is_not_the_truth(game, position):
    def next_players_hand(match):
        while match.to_move == 1:
            match.play(match.legal_moves()[0])
        return tuple(match.view().as_dict()["hand"])

    match = cardsim.Match.from_position(game, seed=7, **position)
    assert len({next_players_hand(each) for each in (match.copy(), match.guess(7), match.view().guess(7))}) == 3


def test_a_view_gives_another_guess_each_time_and_the_same_ones_in_each_run():
    def guessed_hands():
        view = cardsim.Match("trettien").view()
        guesses = [view.guess() for _ in range(3)]
        for guess in guesses:
            guess.play("pass")
        return [guess.view().hand for guess in guesses]

    assert guessed_hands() == guessed_hands()
    assert len(set(guessed_hands())) == 3


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_that_guesses_gets_its_own_view_back_in_any_lane(game):
    def looks_ahead(view):
        guess = view.guess()
        assert guess.view().as_dict() == view.as_dict()
        return guess.suggest("random")

    rules = {} if game == "hopp-i-havet" else {"lives": 1}
    result = cardsim.simulate(game, looks_ahead, field="random", players=3, rules=rules, games=12)
    assert result.as_json()["repeatable"]
