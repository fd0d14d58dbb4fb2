"""A view lists its legal moves, prints well, and has the same content as plain data."""

import json
import pickle

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import unfinished_games
from support import GAMES, bot_outcome

import cardsim
from cardsim.core.cards import CARD_COUNT, NAMES, RANKS
from cardsim.games.hopp_i_havet import view as hopp_i_havet
from cardsim.games.scat import view as scat
from cardsim.games.trettien import view as trettien


def name_cards(cards, unknown):
    return [None if card == unknown else NAMES[card] for card in cards]


def name_those(is_member):
    return [NAMES[card] for card in range(CARD_COUNT) if is_member(card)]


def members_of_31(view, unknown):
    plain = "seat players round turn circuit lives value best_value can_knock knocked knocker"
    return {name: getattr(view, name) for name in plain.split()} | {
        "hand": name_cards(view.hand, unknown),
        "lives_of": [view.lives_of(each) for each in range(view.players)],
        "known": [name_cards(view.known(each), unknown) for each in range(view.players)],
    }


def members_of_trettien(view):
    last_moves = [view.last_move(each) for each in range(view.players)]
    return members_of_31(view, trettien.UNKNOWN) | {
        **{name: getattr(view, name) for name in ("can_pass", "can_swap_and_knock", "must_choose", "passes")},
        "middle": name_cards(view.middle, trettien.UNKNOWN),
        "best_swap": None if view.must_choose else str(view.best_swap),
        "set_aside": name_those(view.is_set_aside),
        "last_move": [None if move == trettien.NO_MOVE else str(move) for move in last_moves],
        "left_behind": [name_cards(view.left_behind(each), trettien.UNKNOWN) for each in range(view.players)],
    }


def members_of_scat(view):
    def name(card):
        return name_cards([card], scat.UNKNOWN)[0]

    turns = [view.past_turn(back) for back in range(1, min(view.turn, 256))]
    return members_of_31(view, scat.UNKNOWN) | {
        "top": name(view.top),
        "drawn": name(view.drawn),
        "must_discard": view.must_discard,
        "best_swap": str(view.best_swap),
        "stock": view.stock,
        "buried": name_those(view.is_buried),
        "past_turns": [turn._asdict() | {"top": name(turn.top), "discarded": name(turn.discarded)} for turn in turns],
    }


def members_of_hopp_i_havet(view):
    def ranks_by(count):
        return [RANKS[rank - 2] for rank in hopp_i_havet.RANKS for _ in range(count(rank))]

    players = range(view.players)
    asks = [view.past_ask(back) for back in range(1, min(view.asks, 256) + 1)]
    return {
        **{name: getattr(view, name) for name in ("seat", "players", "asks", "sea", "book_size", "open_hands")},
        **{name: [getattr(view, name)(each) for each in players] for name in ("cards", "books", "draws")},
        "hand": ranks_by(view.count),
        "laid": ranks_by(view.laid),
        "just_drawn": RANKS[view.just_drawn - 2] if view.just_drawn else None,
        "known": [ranks_by(lambda rank, each=each: view.known(each, rank)) for each in players],
        "draws_since_none": [[view.draws_since_none(each, rank) for rank in hopp_i_havet.RANKS] for each in players],
        "past_asks": [ask._asdict() | {"rank": RANKS[ask.rank - 2]} for ask in asks],
    }


MEMBERS = {"trettien": members_of_trettien, "scat": members_of_scat, "hopp-i-havet": members_of_hopp_i_havet}


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=30)
def test_the_plain_data_says_what_the_members_say(game, data):
    match = cardsim.Match.from_record(data.draw(unfinished_games(game, "random")))
    view = match.view()
    plain = view.as_dict()
    assert json.loads(json.dumps(plain, allow_nan=False)) == plain

    assert plain.pop("seat_of")[0] == view.seat == match.to_move
    assert not any(view.is_unseen(NAMES.index(name)) for name in plain.pop("reshuffled", []))
    assert plain == MEMBERS[game](view)
    assert [str(move) for move in view.legal_moves()] == match.legal_moves()


def picks_a_legal_move(view):
    moves = view.legal_moves()
    return moves[int(view.random() * len(moves))]


@pytest.mark.parametrize(("game", "preset"), [("trettien", "schwimmen"), ("scat", None), ("hopp-i-havet", None)])
def test_a_compiled_bot_has_the_legal_moves_too(game, preset, caplog):
    # The check before a run sets its compiled moves against those of its Python.
    bot_outcome(picks_a_legal_move, game, preset=preset)
    assert "plain Python" not in caplog.text


def test_a_view_has_the_tables_rules_and_cannot_change_them():
    match = cardsim.Match("trettien", rules={"lives": 1})
    match.view().rules["lives"] = 2
    assert match.view().rules["lives"] == 1
    assert match.view().rules["deck"] == 32


def test_a_bot_that_reads_the_rules_gets_each_tables_own(caplog):
    def checks_the_rules(view):
        assert view.round > 1 or view.lives == view.rules["lives"]
        return view.best_swap

    cardsim.sweep("trettien", checks_the_rules, vary="lives=1,2", players=2, games=20)
    assert "plain Python" in caplog.text


def test_a_view_stays_as_it_was_when_the_game_goes_on():
    match = cardsim.Match("trettien")
    view = match.view()
    before = view.as_dict()
    match.play("swap-all")
    assert view.as_dict() == before


@pytest.mark.parametrize(
    ("game", "position", "text"),
    [
        (
            "trettien",
            {"hand": "AH KH 7C", "middle": "10H 9S QD", "turn": 5},
            "<Trettien, seat 1, round 1, turn 5: hand 7C KH AH worth 21, middle 9S 10H QD>",
        ),
        (
            "scat",
            {"hand": "AH KH 7C", "top": "2S", "drawn": "3D", "turn": 5},
            "<Scat, seat 1, round 1, turn 5: hand 7C KH AH worth 21, top 2S, drawn 3D>",
        ),
        (
            "hopp-i-havet",
            {"hand": "2C 2D 5H 9S KD"},
            "<Hopp i havet, seat 1, ask 1: hand 2 2 5 9 K, books 0, sea 32>",
        ),
    ],
)
def test_a_view_prints_its_position(game, position, text):
    assert repr(cardsim.Match.from_position(game, **position).view()) == text


@pytest.mark.parametrize("game", GAMES)
def test_a_view_can_be_sent_to_another_process(game):
    view = cardsim.Match(game).view()
    sent = pickle.loads(pickle.dumps(view))
    assert sent.as_dict() == sent.guess().view().as_dict() == view.as_dict()


# Moves


def test_a_move_prints_as_text_and_can_be_taken_apart():
    seven, ace = NAMES.index("7C"), NAMES.index("AH")
    move = trettien.and_knock(trettien.swap(seven, ace))
    assert (f"{move}", move.kind, move.give, move.take, move.knocks) == ("swap 7C AH knock", "swap", seven, ace, True)
    assert (repr(trettien.KNOCK), trettien.KNOCK.kind, trettien.KNOCK.give) == ("knock", "knock", None)

    move = scat.discard(seven)
    assert (str(move), move.kind, move.give, scat.DRAW.give) == ("discard 7C", "discard", seven, None)

    move = hopp_i_havet.ask(2, 12)
    assert (str(move), move.kind, move.opponent, move.rank) == ("ask opponent 2 for Q", "ask", 2, 12)


def test_a_move_is_an_integer():
    assert (trettien.PASS, trettien.swap(20, 22), scat.DRAW) == (4096, 9494, 128)
    assert {4096: "found"}[trettien.PASS] == "found"
    assert json.dumps([trettien.PASS]) == "[4096]"
    assert f"{trettien.PASS:d}, {trettien.PASS:>6}" == "4096,   pass"


def test_a_users_own_compiled_code_takes_moves():
    @numba.njit
    def knocks_instead(move, usual=trettien.PASS):
        return trettien.KNOCK if move in (usual, trettien.SWAP_ALL) else move

    assert knocks_instead(trettien.PASS) == trettien.KNOCK
    assert knocks_instead(trettien.swap(20, 22), trettien.KEEP) == 9494


@pytest.mark.parametrize("game", GAMES)
def test_a_move_equals_its_text_and_its_number(game):
    match = cardsim.Match(game)
    moves = match.view().legal_moves()
    assert list(moves) == match.legal_moves() == list(moves)
    assert [int(move) for move in moves] == list(moves)
    assert moves[0] != match.legal_moves()[1]
    assert not moves[0] != match.legal_moves()[0]  # noqa: SIM202 (int has an != of its own)
    assert int(moves[0]) in set(moves)


def may_knock(view):
    return "knock" in view.legal_moves()


@pytest.mark.parametrize(
    "can_knock",
    [
        may_knock,
        lambda view: view.legal_moves()[-1] == "knock",
        lambda view: view.legal_moves()[-1] in ("knock", "keep"),
        lambda view: str(view.legal_moves()[-1]) == "knock",
        lambda view: f"{view.legal_moves()[-1]}" == "knock",
    ],
)
def test_a_bot_that_takes_a_move_for_a_text_is_never_compiled(can_knock, monkeypatch, caplog):
    from cardsim.games.trettien.view import KNOCK

    monkeypatch.setattr("cardsim.bots.checking._check", lambda *arguments: None)
    by_text = bot_outcome(lambda view: KNOCK if can_knock(view) else view.best_swap, games=20)
    assert "as text" in caplog.text
    assert by_text == bot_outcome(lambda view: KNOCK if view.can_knock else view.best_swap, games=20)
