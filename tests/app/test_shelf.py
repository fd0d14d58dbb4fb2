"""Uploads, the data folder, and the errors over time."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from hidden_cards import cut_before_move
from running_app import SHORT_RULES, running_app
from support import DATA, GAMES
from unseen_cards import as_typed_by

import cardsim
from cardsim.app.store import Store, new_notes
from cardsim.text.sayings import Saying

EVENING = {
    "format": "cardsim-record/1",
    "game": "trettien",
    "players": 2,
    "seats": ["Anna", "Bo"],
    "rounds": [{"cards": "9H 8H JS  7C 8D 9S  QH 10S KS", "moves": ["swap JS QH", "knock", "pass"]}],
}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def test_an_upload_is_kept_as_it_is_and_only_once(app, rough_advice):
    as_notepad_saves_it = json.dumps(EVENING, indent=2).replace("\n", "\r\n").encode("utf-16")
    assert app.call("POST", "games", as_notepad_saves_it) == {"added": 1, "repeated": 0, "game": "trettien"}
    assert app.call("POST", "games", lines(EVENING, EVENING))["added"] == 0
    assert app.call("GET", "games/1/record") == EVENING

    assert app.call("POST", "games/1/review")["lesson"] is None
    app.call("POST", "games/1/seat", {"seat": 3}, status=400)
    for seat in (2, 1, 2):
        app.call("POST", "games/1/seat", {"seat": seat})
        assert app.call("POST", "games/1/review")["lesson"]["walkthrough"]["seat"] == seat
        assert app.reviewed_games()[0]["judged"] == 3 - seat


@pytest.mark.parametrize(
    ("content", "status", "told"),
    [
        (b"", 400, "The file is empty"),
        (b"a,b\n1,2", 400, "The file is not JSON"),
        (lines(EVENING, cut_before_move(EVENING, 1) | {"rules": {"lives": 0}}), 400, "Line 2: lives cannot be"),
        (lines(*[EVENING] * 51), 400, "at most 50 games"),
        (lines(EVENING | {"rounds": [{"moves": ["pass"] * 5001}]}), 400, "at most 5,000 moves"),
        (b" " * 1_000_001, 413, "at most 1 MB"),
    ],
    ids=["empty", "csv", "one bad", "many", "long", "large"],
)
def test_a_bad_upload_is_refused_whole(app, data, content, status, told):
    assert told in app.call("POST", "games", content, status)["error"]
    assert not list((data / "games").iterdir())


@pytest.mark.parametrize("game", GAMES)
def test_a_game_with_unseen_cards_is_reviewed_and_gives_puzzles(app, game, rough_advice):
    [whole] = cardsim.trace(game, "random", players=3, rules=SHORT_RULES[game], number=6)
    app.call("POST", "games", as_typed_by(whole, 1) | {"seats": ["Anna", "Bo", "Kim"]})
    app.call("POST", "games/1/seat", {"seat": 2})
    assert app.reviewed_games()[0]["errors"] > 0
    puzzle = app.next_puzzle(game)
    assert puzzle["is_own"] and puzzle["seat"] == 2
    assert app.call("POST", "answers", {"puzzle": puzzle["key"], "move": puzzle["turn"]["choices"][0]["move"]})


@pytest.mark.parametrize("rounds", [[], [{"cards": "? ? ?  AH KH 7H  9S 10S JS", "moves": ["pass", "knock", "pass"]}]])
def test_a_record_that_stops_short_is_reviewed_as_far_as_it_goes(app, rounds, rough_advice):
    app.call("POST", "games", EVENING | {"seats": ["Anna", "human"], "rounds": rounds})
    scenes = app.call("POST", "games/1/review")["lesson"]["walkthrough"]["scenes"]
    assert len(scenes) == 3 * len(rounds)


@pytest.mark.parametrize("rounds", [[], [{"cards": "AH KH 7H  ? ? ?  9S 10S JS", "moves": ["pass"]}]])
def test_no_cards_are_made_up_for_an_upload(app, rounds):
    record = EVENING | {"seats": ["human", "expert"], "rounds": rounds, "note": float("inf")}
    app.call("POST", "games", record)
    assert "cannot be played on" in app.call("GET", "games/1/table", status=400)["error"]
    assert app.call("GET", "games/1/record") == record


def test_a_review_that_fails_spoils_nothing_else_and_is_tried_again(app, monkeypatch, rough_advice):
    def fail(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as full_disk:
        full_disk.setattr(Store, "_write_notes", fail)
        app.call("POST", "games", EVENING | {"seats": ["Anna", "human"]})
        assert app.reviewed_games()[0]["judged"] is None
        assert "No space" in app.call("POST", "games/1/review", status=500)["error"]
    assert app.reviewed_games()[0]["judged"] == 1


def test_the_browser_cannot_have_a_games_file_run(app):
    Path("game.py").write_text("open('ran', 'w').close()")
    assert "a game's file" in app.call("POST", "games", EVENING | {"game": "game.py"}, status=400)["error"]
    assert "a game's file" in app.call("POST", "game.py/rules", {"rules": {}}, status=400)["error"]
    assert not Path("ran").exists()


def test_a_new_release_reviews_the_games_again(app, data, monkeypatch, rough_advice):
    app.call("POST", "games", EVENING | {"seats": ["Anna", "human"]})
    app.reviewed_games()
    monkeypatch.setattr("cardsim.app.shelf.__version__", "99")
    app.reviewed_games()
    assert Store(data).notes()["reviews"]["1"]["release"] == "99"


def test_games_that_are_copied_in_count_as_the_oldest(data):
    store = Store(data)
    own = store.new_name("scat")
    for name in (own, "game"):
        store.add(name, EVENING)
    assert store.names() == ["game", own]


def test_the_habits_are_those_that_the_command_finds(app, rough_advice):
    for seed in range(8):
        app.play_to_end(app.deal("trettien", lives=1), Random(seed))
    records = [app.call("GET", f"games/{each['name']}/record") for each in app.reviewed_games()]
    found = app.call("GET", "trettien/habits")
    expected = cardsim.review_games(records)
    assert expected["kinds"]
    assert [
        (Saying.from_json(each["kind"]).in_english(), each["times"], sum(each["times_by_game"]))
        for each in found["habits"]
    ] == [(each["kind"], each["times"], each["times"]) for each in expected["kinds"]]
    assert app.call("GET", "scat/habits")["habits"] == []


def test_a_damaged_game_is_told_of_and_left_alone(app, data):
    (data / "games/broken.json").write_text("{")
    (data / "games/copied in.json").write_text(json.dumps(EVENING))
    overview = app.call("GET", "games")
    assert [each["name"] for each in overview["games"]] == ["copied in"]
    assert "not JSON" in overview["unreadable"]["broken"]
    app.call("DELETE", "games/copied%20in")
    assert [path.name for path in (data / "games").iterdir()] == ["broken.json"]


@pytest.mark.parametrize(
    "content",
    ["{", "[]", *(json.dumps(new_notes("x") | each) for each in ({"format": "cardsim-app/2"}, {"seats": None}))],
)
def test_notes_that_cannot_be_read_are_not_replaced(tmp_path, content):
    (tmp_path / "app.json").write_text(content)
    with pytest.raises(cardsim.InputError, match="needs a newer cardsim"):
        Store(tmp_path)
    assert (tmp_path / "app.json").read_text() == content


def test_a_released_data_folder_opens_whole(data):
    shutil.copytree(DATA / "app", data)
    with running_app(data) as app:
        games = app.reviewed_games()
        assert [(each["seat"], each["is_in_play"], each["judged"]) for each in games] == [
            (1, False, 6),
            (2, False, 1),
            (1, True, None),
        ]
        assert app.next_puzzle("trettien")["key"] not in json.dumps(Store(data).notes()["answers"])
        assert app.own_turn(games[-1]["name"])["turn"]
