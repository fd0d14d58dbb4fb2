"""Taking moves back, going on from a record, and hints, with piped input."""

import json
from pathlib import Path

import pytest
from support import GAMES, cli_in_process, play_randomly

import cardsim
from cardsim.core.game import find_game
from cardsim.core.records import replay_record


def play(*words, typed=(), save="game.json"):
    """Returns what the command printed, on one line, and the record that it saved."""
    lines = "".join(f"{line}\n" for line in typed)
    done = cli_in_process("play", *words, "--save", save, "--overwrite", input=lines)
    return " ".join(done.stdout.split()), json.loads(Path(save).read_text())


def first_moves(words, count):
    """Returns so many legal moves for the person, one after another."""
    moves = []
    for _ in range(count):
        _, record = play(*words, typed=moves)
        moves.append(cardsim.Match.from_record(record).legal_moves()[0])
    return moves


def table_of(game):
    return [game, "--field", f"Bo={find_game(game).usual_policy}", "--field", "random", "--seat", 2]


@pytest.mark.parametrize("game", GAMES)
def test_a_move_that_is_taken_back_leaves_no_trace(game):
    first, second, third = first_moves(table_of(game), 3)
    _, straight = play(*table_of(game), typed=[first, second, third])
    _, undone = play(*table_of(game), typed=[first, second, "undo", "undo", first, second, third])
    assert undone == straight


def test_there_is_nothing_to_take_back_at_first():
    printed, _ = play("trettien", "--field", "threshold", typed=["undo"])
    assert "no move to take back" in printed


@pytest.mark.parametrize("game", GAMES)
def test_a_game_goes_on_from_its_record_as_if_it_had_not_stopped(game):
    first, second, third = first_moves(table_of(game), 3)
    _, straight = play(*table_of(game), typed=[first, second, third])
    _, half = play(*table_of(game), typed=[first], save="half.json")

    assert play("--record", "half.json", typed=[second, third])[1] == straight
    assert play("--record", "half.json", typed=["undo", first, second, third])[1] == straight
    assert json.loads(Path("half.json").read_text()) == half


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        ({"seats": ["human", "exec:touch ran"]}, [], "cannot start a bot"),
        ({"seats": ["human", "expert:level=9"]}, [], "level cannot be '9'"),
        ({}, ["--players", 3], "leave off: players"),
        ({}, ["scat"], "not of scat"),
        ({"rules": {"lives": 1, "swimming": False}, "rounds": [{"cards": "AH KH QH 7C 8D 9S"}]}, [], "game is over"),
    ],
)
def test_a_record_that_cannot_go_on_is_refused(change, words, message):
    _, record = play("trettien", "--players", 2, "--field", "threshold")
    Path("saved.json").write_text(json.dumps(record | change))
    with pytest.raises(cardsim.InputError, match=message):
        play("--record", "saved.json", *words)
    assert not Path("ran").exists()


def test_a_hint_gives_its_reason_and_names_the_real_opponents(rough_advice):
    rounds = [{"cards": "AH KH 7C  8D 9S JC  7H 8H 9D  10H 7S 8C"}]
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 3, "rounds": rounds}
    Path("saved.json").write_text(json.dumps(record))
    printed, _ = play("--record", "saved.json", "--field", "expert", "--field", "Kim=child", typed=["hint"])
    assert 'The best move is "give 7♣, take 10♥"' in printed
    assert "passes up 31" in printed
    assert "Seat 2 is taken to play as the computer's expert and Kim is taken to play as a child" in printed


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_hints(game, rough_advice):
    printed, _ = play(game, "--players", 2, "--field", find_game(game).usual_policy, typed=["hint"])
    assert "could be best" in printed


def test_a_hint_hides_what_a_bot_prints(rough_advice):
    Path("talker.py").write_text("def decide(view):\n    print('thinking')\n    return view.best_swap\n")
    printed, _ = play(
        "trettien", "--players", 2, "--rule", "max_circuits=2", "--field", "talker.py:decide", typed=["hint"]
    )
    assert "This assumes" in printed
    assert "thinking" not in printed
    assert "cardsim review game.json --seat 1 --field talker.py:decide" in printed


def test_going_on_keeps_the_name_and_the_note():
    _, record = play("trettien", "--field", "threshold")
    Path("saved.json").write_text(json.dumps(record | {"name": "Friday", "note": "at Bo's"}))
    _, saved = play("--record", "saved.json", typed=["pass"])
    assert (saved["name"], saved["note"]) == ("Friday", "at Bo's")


def test_the_seed_shuffles_a_sea_that_was_left_off():
    hands = "2C 3C 4C 5C 6C 7C 8C 9C 10C JC QC KC AC 9D"
    record = {"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2, "cards": hands, "moves": []}
    Path("saved.json").write_text(json.dumps(record))
    words = ["--record", "saved.json", "--field", "memory"]
    one, two = (play(*words, "--seed", seed)[1]["cards"] for seed in (1, 2))
    assert one.startswith(hands)
    assert two.startswith(hands)
    assert one != two


def test_a_typed_game_goes_on_with_its_names_and_moves_in_words():
    first = {"cards": "? ? ? AH KH 7H 9S 10S JS", "moves": ["pass", "knock", "pass"], "losers": [1]}
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "seats": ["Anna", "Kim"]}
    Path("saved.json").write_text(json.dumps(record | {"rounds": [first, {"cards": "7C 8C 9D ? ? ? 9C 7S 7H"}]}))
    printed, saved = play("--record", "saved.json", "--field", "anna=early", typed=["gi 9D, ta 9C"])
    assert "Kim gives 9♦ for 9♣" in printed
    assert "Seat " not in printed
    assert saved["seats"] == ["Anna=early", "Kim=human"]
    assert saved["rounds"][0] == first
    assert "?" not in saved["rounds"][1]["cards"]

    Path("saved.json").write_text(json.dumps(saved))
    assert "You have seat 2" in play("--record", "saved.json")[0]


def moves_of_seat(record, seat):
    """Returns a seat's moves in a game of rounds."""
    match = replay_record(record)
    return [before.spell_move(move) for before, move in match.past_moves() if before.to_move == seat - 1]


def several_rounds_of(game, rounds, **options):
    """Returns a record that `threshold` has played in all seats, up to seat 1's first turn after so many rounds."""
    match = cardsim.Match(game, 3, seed=7, **options)
    while len(match.result()["rounds"]) < rounds or match.to_move != 1:
        match.play(match.suggest("threshold"))
    Path("saved.json").write_text(json.dumps(match.record() | {"seats": ["human", "threshold", "threshold"]}))
    return match.record()


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_undoing_into_an_earlier_round_of_a_record_keeps_its_later_cards(game):
    record = several_rounds_of(game, 3)
    moves = moves_of_seat(record, 1)
    _, again = play("--record", "saved.json", "--seed", 99, typed=["undo"] * len(moves) + moves)
    assert again["rounds"] == record["rounds"]


@pytest.mark.parametrize("game", ["trettien", "scat"])
@pytest.mark.parametrize(("first_players", "later_players"), [(2, 4), (4, 2)])
def test_a_later_round_keeps_its_cards_with_other_players_left(game, first_players, later_players):
    later = replay_record(play_randomly(cardsim.Match(game, first_players)).record())
    match = replay_record(cardsim.Match(game, later_players).record() | {"rounds": []})
    match.take_later_deals(later)
    match.deal_on()
    assert match.rounds[0].cards[:9] == later.rounds[0].cards[:9]
    assert play_randomly(cardsim.Match.from_record(match.record())).to_move is None


@pytest.mark.parametrize("count", [0, 2])
def test_a_saved_game_that_is_edited_meanwhile_is_left_alone(count, monkeypatch, caplog):
    moves = first_moves(table_of("trettien"), count)
    _, straight = play(*table_of("trettien"), typed=moves)
    answers = iter([*moves, "quit"])

    def edit_and_answer(prompt):
        Path("game.json").write_text("my edits")
        return next(answers)

    monkeypatch.setattr("builtins.input", edit_and_answer)
    done = cli_in_process("play", *table_of("trettien"), "--save", "game.json", "--overwrite")
    assert Path("game.json").read_text() == "my edits"
    assert json.loads(Path("game-2.json").read_text()) == straight
    assert "cardsim replay game-2.json" in done.stdout
    assert "left alone" in caplog.text


def test_the_rules_are_those_of_the_table():
    printed, _ = play("hopp-i-havet", "--field", "random", "--rule", "book_size=2", typed=["rules"])
    assert "A pair is a book." in printed
