"""A game that is tapped in agrees with the referee, takes few taps, and can be corrected."""

from random import Random

import pytest
from hidden_cards import count_moves, cut_before_move
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from referee import referee_after
from strategies import VARIED_POLICIES, finished_games, randoms
from support import GAMES
from watcher import Phone, Watcher

import cardsim
from cardsim.api.followed_games import FollowedGame, Position, series_points
from cardsim.api.saved_games import SavedGame
from cardsim.core.game import find_game
from cardsim.core.match import MAX_LATER_PARTS
from cardsim.core.records import replay_record


def short_games(game):
    rules = {"hand_size": "auto", "refill": 1} if game == "hopp-i-havet" else {"lives": 1}
    return st.sampled_from(VARIED_POLICIES[game]).flatmap(lambda policy: finished_games(game, policy, **rules))


@pytest.mark.parametrize("missed_share", [0, 0.1])
@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), random=randoms)
@settings(max_examples=12)
def test_a_followed_game_agrees_with_the_referee(game, missed_share, data, random):
    record = data.draw(short_games(game))
    assume(count_moves(record) < 150)
    seat = random.randrange(record["players"])
    phone = Phone(record, seat)

    def check(referee):
        hands = phone.scene["hands"]
        if game == "hopp-i-havet":
            assert [len(hand["books"]) for hand in hands] == referee.books
        else:
            assert [hand["lives"] for hand in hands] == referee.lives
        if referee.mover is None or getattr(referee, "is_over", False):
            return
        if game == "trettien" and referee.is_dealers_choice and seat not in referee.hands:
            return  # nothing has been entered of the new round
        assert phone.scene["to_move"] == referee.mover + 1
        for each, held in referee.hands.items() if game != "hopp-i-havet" else enumerate(referee.hands):
            shown = [card for card in hands[each]["cards"] if card != "?"]
            assert len(hands[each]["cards"]) == len(held) and all(
                shown.count(card) <= held.count(card) for card in shown
            )
            assert each != seat or sorted(shown) == sorted(held)
            if game != "hopp-i-havet" and each != referee.mover:
                assert not set(shown) & set(phone.question["possible"])

    watcher = Watcher(phone, record, seat, lambda: random.random() < missed_share, lambda: random.random() < 0.5, check)
    tapped = watcher.watch().tapped
    assert all(each.taps - each.first_sights <= 3 for each in tapped if each.what == "opponent's turn")
    result, truth = cardsim.replay(phone.game.record), referee_after(record).result()
    assert [result.get(key) for key in ("winners", "lives", "books")] == [
        truth.get(key) for key in ("winners", "lives", "books")
    ]
    assert FollowedGame.of(phone.game.record).record == phone.game.record


@pytest.mark.usefixtures("rough_advice")
@pytest.mark.parametrize("game", GAMES)
def test_a_hint_is_the_advice_on_the_whole_record(game):
    [record] = cardsim.trace(game, players=3, seed=4)
    del record["seats"]
    phone = Phone(record, 1)
    hints = {}

    def ask(referee):
        if referee.mover == 1 and len(hints) < 2:
            assert phone.game.can_advise
            hints[phone.scene["moves_made"]] = SavedGame(phone.game.record).hint()

    Watcher(phone, record, 1, check=ask).watch()
    assert len(hints) == 2
    for moves, hint in hints.items():
        assert hint == SavedGame(cut_before_move(record, moves) | {"seats": phone.game.record["seats"]}).hint()


# Corrections. The writer is the second of three.


def entered(*entries, game="trettien", players=3, **rules):
    phone = Phone({"game": game, "players": players, "rules": rules}, 1)
    for tap in " ".join(entries).split():
        phone.tap(tap.replace("_", " "))
    assert not phone.taps
    return phone.game


def rounds_of(game):
    return game.record["rounds"]


ROUND = ["AH KH 7C", "9S 10S 8H", "9S 7D", "7C 8H", "7D QC", "Knock", "Pass", "Pass", "Not_shown seat_3 Done"]


def test_a_mistaken_card_is_mended_wherever_it_moves_on():
    slip = entered(*(entry.replace("7D", "8D") for entry in ROUND))
    assert slip.entered(2, ["9S", "7D"], replaces=True).record == entered(*ROUND).record


def test_a_forgotten_turn_is_added_and_an_extra_one_is_removed():
    turns = ["AH KH 7C", "9S 10S 8H", "9S 7D", "Pass", "10S QC"]
    forgetful = entered(*turns[:3], "Pass")
    mended = forgetful.with_entries([*forgetful.following.entries[:3], "turn: 10S, QC"])
    assert (mended.fitting, len(mended.lines)) == (3, 4)  # the writer does not hold that card
    assert mended.entered(3, ["Pass"], replaces=False).record == entered(*turns).record


def test_entries_that_no_longer_fit_wait_in_the_record_until_that_is_mended():
    whole = entered(*ROUND, "7H 8C 9D", "AS KS QD")
    changed = whole.entered(0, ["AH", "JC", "JD"], replaces=True)
    assert (changed.fitting, changed.can_advise) == (3, False)
    assert rounds_of(changed)[0]["moves"] == ["swap 7D 9S"]
    reopened = FollowedGame.of(changed.record)
    mended = reopened.entered(3, ["JC", "8H"], replaces=True)
    assert mended.fitting == len(mended.lines) == len(whole.lines)
    assert rounds_of(mended)[1] == rounds_of(whole)[1]


def test_a_wrong_loser_is_mended_rounds_later():
    game = entered("Round_over seat_1 Done", "Round_over seat_2 Done", "Round_over seat_3 seat_1 Done")
    assert cardsim.replay(game.record)["lives"] == [1, 2, 2]
    assert cardsim.replay(game.entered(0, ["Round over", "seat 2", "Done"], replaces=True).record)["lives"] == [2, 1, 2]


def test_a_loser_whom_the_cards_rule_out_is_refused():
    game = entered("AH KH 9H", "7S 8C 9D", "Swap_all 7C 8D 10S", "Knock", "Pass", "Pass")
    with pytest.raises(cardsim.InputError, match="cannot have happened"):
        game.entered(6, ["Not shown", "seat 2", "Done"], replaces=False)
    assert not any(hand.has_lost or hand.lives != 3 for hand in game.scenes(6)[-1].hands)


@pytest.mark.parametrize(("answer", "lives"), [("Yes", [2, 3]), ("No", [1, 3])])
def test_a_knocker_who_loses_to_31_loses_one_life(answer, lives):
    missed_end = entered(f"Round_over seat_1 Done seat_1 {answer}", game="scat", players=2)
    assert cardsim.replay(missed_end.record)["lives"] == lives
    unshown = entered(
        "2C 3D 4H", "AS", "Stock 5C", "Knock", "Stock 6C", f"Not_shown seat_2 Done {answer}", game="scat", players=2
    )
    assert cardsim.replay(unshown.record)["lives"] == lives[::-1]


@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_knocking_opens_during_missed_turns(answer):
    game = entered(
        "AH KH 9H", "7S 8C 9D", f"Missed Nobody seat_2 {answer} Yes", "7S 8C 9D", knock_from="second_circuit"
    )
    assert ("Knock" in game.question(game.fitting).possible) == (answer == "Yes")


@pytest.mark.parametrize(
    ("game", "missed", "end"),
    [
        ("trettien", "Missed Nobody seat_1 No", "Round_over seat_1 Done"),
        ("hopp-i-havet", "Missed Done seat_1 5 5 5", "Game_over Done"),
    ],
)
def test_a_round_can_be_ended_after_any_number_of_missed_turns(game, missed, end):
    with pytest.raises(cardsim.InputError):
        entered(*[missed] * MAX_LATER_PARTS, game=game)
    assert replay_record(entered(*[missed] * (MAX_LATER_PARTS - 1), end, game=game).record).has_missed_play


def test_a_book_that_is_noticed_late_goes_to_the_ask_that_made_it():
    asks = ["2 3 4 5 6 7 8", "K seat_3 Go_fish", "2 seat_3 9", "Q seat_2 Go_fish"]
    late = entered(*asks, "Book seat_1 10", game="hopp-i-havet")
    assert late.record["moves"] == ["ask 3 K fish book 10", "ask 3 2 fish", "ask 2 Q fish"]
    assert cardsim.replay(late.record)["books"] == [1, 0, 0]


def test_31_is_offered_only_for_those_who_can_have_it():
    game = entered("9H 9C 9D", "7S 8C JD", "Pass", "Knock")
    assert game.entered(game.fitting, ["31!"], replaces=False).possible == ["seat 3"]


def test_when_all_who_swim_tie_nobody_goes_out():
    tie = "Round_over seat_1 seat_2 seat_3 Done"
    assert cardsim.replay(entered(tie, tie, lives=1).record)["lives"] == [0, 0, 0]


def test_an_edited_record_is_not_followed_on():
    record = entered(*ROUND).record
    record["rounds"] = [rounds_of(entered(*ROUND[:4]))[0]]
    with pytest.raises(cardsim.InputError, match="only be reviewed"):
        FollowedGame.of(record)


@pytest.mark.parametrize("game", GAMES)
def test_any_taps_that_are_offered_give_a_record_or_a_refusal(game):
    random = Random(3)
    entries = 0
    for players in (2, 3, 6):
        phone = Phone({"game": game, "players": players}, 1)
        for _ in range(120):
            if not phone.question["possible"]:
                break
            try:
                entries += phone.tap(random.choice(phone.question["possible"]))
            except cardsim.InputError:
                phone.taps.clear()
                phone.question = vars(phone.game.question(phone.game.fitting))
        assert SavedGame(phone.game.record).winners == phone.scene["winners"]
    assert entries > 10


def test_a_win_scores_the_number_of_players():
    games = [(["Anna", "Bo", "Kim"], [2]), (["Bo", "Kim", "Anna", "Dag"], [1, 3])]
    assert series_points(games) == {"Anna": 2, "Bo": 5, "Kim": 0, "Dag": 0}


# One position


@pytest.mark.usefixtures("rough_advice")
@pytest.mark.parametrize(
    ("game", "taps", "flags"),
    [
        (
            "trettien",
            "9H,8H,7C,KH,8D,QD,seat 3,1,Known card,seat 2,AD,A knock,seat 3,Lives,seat 1,0",
            {"middle": "KH 8D QD", "turn": 5, "known": "2=AD", "knocked_by": 3, "lives": "0,3,3"},
        ),
        ("scat", "9H,8H,7C,2S,seat 1,1,My draw,KC", {"top": "2S", "turn": 4, "drawn": "KC"}),
    ],
)
def test_a_tapped_position_gets_the_advice_of_its_flags(game, taps, flags):
    position = Position(find_game(game), find_game(game).read_rules(), 3, taps.split(","))
    advice = cardsim.advise(game, hand="9H 8H 7C", players=3, **flags)
    hint = position.hint([None] * 3)
    assert position.is_whole and hint.best.move == advice.attrs["move"]
    assert [each.choice.move for each in hint.moves] == list(advice["move"][:4])
    assert float(hint.moves[0].chance.words.partition("%")[0]) == pytest.approx(100 * advice["value"][0], abs=0.51)


def test_a_known_card_makes_a_sure_win_in_hopp_i_havet():
    game = find_game("hopp-i-havet")
    taps = ["Done", "3", "4", "5", "7", "7", "7", "Known card", "seat 3", "7"]
    hint = Position(game, game.read_rules(), 3, taps).hint([None] * 3)
    assert hint.best.move == "ask 3 7" and hint.moves[0].chance.words.startswith("100")
