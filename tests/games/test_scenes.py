"""The pictures of the table agree with the referee, and show a seat only what it has seen."""

import json
import re
from itertools import permutations

import pytest
from hidden_cards import count_moves, with_other_hidden_cards
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee import referee_after, referee_before
from referee.cards import rank_of
from referee.hopp_i_havet import Ask
from strategies import finished_games, randoms, unfinished_games
from support import GAMES

from cardsim.core.game import find_game
from cardsim.core.records import replay_record
from cardsim.core.scenes import scenes_of, turn_of


def short_games(game):
    policies = st.sampled_from(["random", find_game(game).usual_policy])
    rules = {} if game == "hopp-i-havet" else {"lives": 1}
    return policies.flatmap(lambda policy: finished_games(game, policy, **rules))


@pytest.mark.parametrize("game", ["trettien", "scat"])
@given(data=st.data())
@settings(max_examples=25)
def test_the_scenes_of_31_agree_with_the_referee(game, data):
    record = data.draw(short_games(game))
    assume(count_moves(record) < 400)
    scenes = scenes_of(replay_record(record), viewer=0, with_real_hands=True)
    referee = referee_before(record)
    for scene, _move in zip([each for each in scenes if each.to_move], referee.follow_record(), strict=True):
        assert scene.to_move == referee.mover + 1
        assert [hand.lives for hand in scene.hands] == referee.lives
        assert [seat for seat, hand in enumerate(scene.hands) if hand.has_knocked] == [referee.knocker] * (
            referee.knocker is not None
        )
        for seat, held in referee.hands.items():
            drawn = [referee.drawn] if game == "scat" and referee.drawn and seat == referee.mover else []
            visible = {*held, *drawn} if seat == 0 else referee.known[seat]
            assert sorted(scene.real_hands[seat].cards) == sorted([*held, *drawn])
            assert set(scene.hands[seat].cards) - {"?"} == visible
            is_worth_known = visible >= set(held)
            assert scene.hands[seat].value == (in_words(referee.value(held)) if is_worth_known else "")
        if game == "scat":
            assert (scene.piles[0].count, scene.piles[1].cards) == (len(referee.stock), referee.pile[-1:])
        else:
            assert set(scene.piles[0].cards) == ({"?"} if referee.is_dealers_choice else set(referee.middle))

    showdowns = [each for each in scenes if not each.to_move]
    for scene, result in zip(showdowns, referee.round_results, strict=True):
        assert [hand.value for hand in scene.hands] == [in_words(value) if value else "" for value in result["values"]]
        assert [seat for seat, hand in enumerate(scene.hands, 1) if hand.has_lost] == result["losers"]
        on_table = [card for place in (*scene.hands, *scene.piles) for card in place.cards if card != "?"]
        assert len(set(on_table)) == len(on_table)
    assert scenes[-1].winners == referee.result()["winners"]


def in_words(value):
    return str(value).replace(".5", "½")


@given(record=short_games("hopp-i-havet"))
@settings(max_examples=25)
def test_the_scenes_of_hopp_i_havet_agree_with_the_referee(record):
    assume(count_moves(record) < 200)
    *scenes, last = scenes_of(replay_record(record), viewer=0, with_real_hands=True)
    referee = referee_before(record)
    for scene, _move in zip(scenes, referee.follow_record(), strict=True):
        assert (scene.to_move, scene.piles[0].count) == (referee.mover + 1, len(referee.sea))
        assert [len(hand.books) for hand in scene.hands] == referee.books
        asks = [event for event in referee.public_events if isinstance(event, Ask)]
        ranks_seen_moving = {ask.rank for ask in asks if ask.cards_got or ask.was_lucky}
        for seat, held in enumerate(referee.hands):
            cards = scene.hands[seat].cards
            assert sorted(map(rank_of, scene.real_hands[seat].cards)) == sorted(held)
            assert len(cards) == len(held)
            if seat == 0 or referee.rules["open_hands"]:
                assert cards == scene.real_hands[seat].cards
                continue
            assert {card.rstrip("CDHS") for card in cards} - {"?"} == referee.known[seat]
            assert {rank_of(card) for card in cards if card[-1] in "CDHS"} <= ranks_seen_moving
    assert last.winners == referee.result()["winners"]


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), random=randoms)
@settings(max_examples=25)
def test_the_scenes_do_not_depend_on_cards_that_the_viewer_has_not_seen(game, data, random):
    record = data.draw(unfinished_games(game, "random", within_moves=40))
    viewer = referee_after(record).mover

    def all_that_is_shown(played):
        match = replay_record(played)
        text = json.dumps([scenes_of(match, viewer), turn_of(match)], default=vars, ensure_ascii=False)
        # There the other deal keeps only the ranks that the viewer has seen.
        return re.sub("(?<=[0-9JQKA])[CDHS♣♦♥♠]", "", text) if game == "hopp-i-havet" else text

    assert all_that_is_shown(record) == all_that_is_shown(with_other_hidden_cards(record, random))


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=40)
def test_every_legal_move_can_be_tapped(game, data):
    record = data.draw(unfinished_games(game, "random", within_moves=30))
    match = replay_record(record)
    turn = turn_of(match)
    assert {choice.move for choice in turn.choices} == set(referee_after(record).legal_moves())

    scene = scenes_of(match, match.to_move)[-1]
    cards = [*scene.hands[match.to_move].cards, *(card for pile in scene.piles for card in pile.cards)]
    seats = [f"seat {seat}" for seat in range(1, match.players + 1)]
    on_screen = {*cards, *(card[:-1] for card in cards), *seats, *(pile.name for pile in scene.piles), *turn.buttons}
    assert {tap for choice in turn.choices for tap in choice.taps} <= on_screen
    for first, second in permutations(turn.choices, 2):
        # In the order listed, no move is made on the way to another.
        assert all(set(first.taps[:count]) != set(second.taps) for count in range(1, len(first.taps) + 1))
