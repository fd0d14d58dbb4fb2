"""A game that gives only its rules gets every general command, and runs compiled."""

import importlib
import json
import pickle
from itertools import count, permutations
from pathlib import Path

import pytest
from support import ROOT, cli_in_process, play_randomly

import cardsim
from cardsim.core import game as registry
from cardsim.core.cards import NAMES

EDITIONS = count()
SOURCE = (ROOT / "tests" / "tiny_game.py").read_text()


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "GAME_MODULES", [*registry.GAME_MODULES, "tiny_game"])


@pytest.fixture
def edited_game(monkeypatch):
    """Returns a function that registers the tiny game with some of its text replaced, under the name `edited`."""

    def register(old, new):
        assert old in SOURCE
        module = f"edited_{next(EDITIONS)}"
        Path(f"{module}.py").write_text(SOURCE.replace(old, new).replace('name="tricks"', 'name="edited"'))
        monkeypatch.syspath_prepend(Path.cwd())
        importlib.import_module(module)
        registry.GAME_MODULES.append(module)

    return register


def tricks_by_hand(record):
    """Plays a record by the rules in the game's docstring, and returns each seat's tricks."""
    players = record["players"]
    cards = iter(record["cards"].split())
    hands = [[] for _ in range(players)]
    for number in range(players * record["rules"].get("hand_size", 5)):
        hands[number % players].append(next(cards))
    tricks = [0] * players
    leader = 0
    for start in range(0, len(record["moves"]), players):
        trick = [move.split()[1] for move in record["moves"][start : start + players]]
        suit = trick[0][-1]
        for place, card in enumerate(trick):
            hand = hands[(leader + place) % players]
            assert card[-1] == suit or not any(held[-1] == suit for held in hand)
            hand.remove(card)
        best = max((card for card in trick if card[-1] == suit), key=NAMES.index)
        leader = (leader + trick.index(best)) % players
        tricks[leader] += 1
        for hand, card in zip(hands, cards, strict=False):
            hand.append(card)
    assert not any(hands)
    return tricks


def test_it_is_tiny():
    assert len(SOURCE.splitlines()) <= 150


@pytest.mark.parametrize("rules", [{}, {"refill": True, "hand_size": 3}])
@pytest.mark.parametrize("players", [2, 4])
def test_simulate_trace_and_replay_agree_with_the_rules(players, rules):
    table = {"field": "random", "players": players, "games": 120, "rules": rules}
    wins = [0] * players
    moves = 0
    for record in cardsim.trace("tricks", "thrifty", **table):
        tricks = tricks_by_hand(record)
        winners = [seat + 1 for seat in range(players) if tricks[seat] == max(tricks)]
        assert cardsim.replay(record)["winners"] == winners
        moves += len(record["moves"])
        for seat in winners:
            wins[seat - 1] += 1 / len(winners) / 120
    simulated = cardsim.simulate("tricks", "thrifty", **table).as_json()
    assert simulated["seat_win_share"] == pytest.approx(wins)
    assert simulated["counts"] == {"moves": moves}


def test_the_leader_wins_a_single_trick_as_often_as_counting_says():
    deals = list(permutations(range(52), 2))
    exact = sum(led % 4 != answer % 4 or led > answer for led, answer in deals) / len(deals)
    [first_seat, _] = cardsim.simulate("tricks", players=2, rules={"hand_size": 1}, games=200_000).as_json()["seats"]
    assert first_seat["win_share"] == pytest.approx(exact, abs=first_seat["high"] - first_seat["low"])


def test_compare_finds_the_better_policy():
    [difference] = cardsim.compare("tricks", ["thrifty", "random"], players=2, games=20_000).table.itertuples()
    assert difference.low > 0


def test_sweep_tries_the_usual_values_or_a_house_rule():
    assert len(cardsim.sweep("tricks", players=2, games=2000).table) == 3
    cli_in_process(
        "sweep", "tricks", "--vary", "lead_from=2,14", "--vary", "refill=false,true", "--players", 2, "--games", 400
    )


@pytest.mark.parametrize("command", ["rules", "policies", "trace", "series", "tune", "league", "matrix", "variants"])
def test_other_commands_run(command):
    flags = {
        "rules": [],
        "policies": [],
        "trace": [],
        "series": ["--length", 3, "--games", 200],
        "league": ["thrifty", "random", "--games", 200],
        "matrix": ["--players", 2, "--games", 200],
        "variants": ["--vary", "hand_size=3,5", "--field", "random", "--games", 200],
    }.get(command, ["--games", 200])
    done = cli_in_process(command, "tricks", *flags)
    assert done.exit_code == 0
    assert any(word in done.output for word in ("thrifty", "hand_size", "lead_from"))


def test_a_person_plays_it_and_sees_no_other_hand():
    typed = "hint\nplay 1X\n" + "".join(f"play {name}\n" for name in NAMES) * 5
    done = cli_in_process("play", "tricks", "--players", 2, "--save", "game.json", input=typed)
    assert "Tricks has no advice" in done.output
    assert "is not a move" in done.output
    assert "Seat 1 sees" in done.output
    assert "Seat 2 sees" not in done.output
    assert cardsim.replay(json.loads(Path("game.json").read_text()))["finished"]


def test_a_match_copies_pickles_and_goes_on_from_a_record():
    match = play_randomly(cardsim.Match("tricks", 4, rules={"refill": True}), moves=7)
    twins = [match.copy(), pickle.loads(pickle.dumps(match)), cardsim.Match.from_record(match.record())]
    record = play_randomly(match).record()
    assert [play_randomly(twin).record() for twin in twins] == [record] * 3
    assert len(record["moves"]) == 52


def test_a_view_has_the_movers_hand_and_counts_seats_from_the_mover():
    record = {"format": "cardsim-record/1", "game": "tricks", "players": 2, "rules": {"hand_size": 2}}
    match = cardsim.Match.from_record(record | {"cards": "2C AC 3H KS", "moves": ["play 2C", "Play a♣"]})
    seen = {"hand": ["KS"], "trick": [], "best": None, "hand_size": 2, "refill": False, "tricks": [1, 0]}
    assert match.view().as_dict() == {"seat": 2, "players": 2, **seen}
    assert match.legal_moves() == ["play KS"]


@pytest.mark.parametrize(
    ("cards", "moves", "words"),
    [
        ("2C AC 3H KS", ["play 2C", "play KS"], "Move 2.*Seat 2 cannot.*play AC"),
        ("2C AC 3H", [], 'has 3 "cards", and its moves need 4'),
        ("2C AC 2C KS", [], "2C where that card cannot come"),
    ],
)
def test_a_wrong_record_is_refused(cards, moves, words):
    record = {"format": "cardsim-record/1", "game": "tricks", "players": 2, "rules": {"hand_size": 2}}
    with pytest.raises(cardsim.InputError, match=words):
        cardsim.replay(record | {"cards": cards, "moves": moves})


def test_a_bot_plays_it_compiled_and_in_python_alike(caplog):
    def highest(view):
        return view.legal_moves()[-1]

    def highest_in_python(view):
        return view.legal_moves()[-1] if view.rules else 0

    compiled = cardsim.simulate("tricks", highest, games=200).as_json()
    assert "plain Python" not in caplog.text
    in_python = cardsim.simulate("tricks", highest_in_python, games=200).as_json()
    assert "plain Python" in caplog.text
    assert compiled["seat_win_share"] == in_python["seat_win_share"]


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("odds tricks", "odds"),
        ("chart tricks", "chart"),
        ("advise tricks", "advice"),
        ("exploit tricks thrifty", "advice"),
        ("train tricks --out weights.npz", "training"),
        ("new-policy tricks", "starter bot"),
    ],
)
def test_a_command_says_which_extra_is_lacking(command, extra):
    with pytest.raises(cardsim.InputError, match=f"Tricks has no {extra}"):
        cli_in_process(*command.split())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        # The game allows four players, and this table has two.
        ("state.hand[seat] |=", "state.hand[seat + 1] |=", "raised IndexError"),
        ("state.stock = DECK", "state.stack = DECK", "uses the field 'stack'"),
        ("range(state.hand_size)", "range(hand_size)", "cannot be compiled.*'hand_size' is not defined"),
        ("range(state.hand_size)", "range(state.hand_size.real_size)", r"know 'real_size' at line \d+ of .*edited"),
    ],
)
def test_a_slip_in_the_rules_gives_a_short_error(edited_game, old, new, words):
    edited_game(old, new)
    with pytest.raises(cardsim.InputError, match=words) as caught:
        cardsim.Match("edited", 2)
    assert "\n" not in str(caught.value)


def test_an_edit_takes_effect_and_is_not_mixed_into_a_saved_run(edited_game, without_charts):
    study = {"field": "random", "players": 2, "out": "run"}
    edited_game("name=", "name=")
    assert cardsim.simulate("edited", "thrifty", games=2000, **study).table.low[0] > 0.5
    registry.GAME_MODULES.pop()

    edited_game("return state.tricks[seat]", "return -state.tricks[seat]")
    for games in (1000, 2000, 4000):
        with pytest.raises(cardsim.InputError, match="before the game's file was changed"):
            cardsim.simulate("edited", "thrifty", games=games, **study)
    assert cardsim.simulate("edited", "thrifty", games=2000, overwrite=True, **study).table.high[0] < 0.5


def test_a_policys_illegal_move_is_reported_with_a_record(edited_game):
    edited_game("    return lowest\n", "    return 0\n")
    with pytest.raises(cardsim.BotError, match=r"thrifty, in seat .* illegal move") as caught:
        cardsim.simulate("edited", players=2, games=10)
    assert not cardsim.replay(caught.value.record)["finished"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("best: Card ", "best: float ", "best must be an int"),
        ("trick: Cards", "seat: Cards", "needs another name"),
        ("best: Card ", "best: Card = 3 ", "set it in the deal"),
        ('"lead_from", 12', '"lead_from", "high"', "a switch or a number"),
    ],
)
def test_a_field_that_cannot_be_is_refused(edited_game, old, new, words):
    with pytest.raises(TypeError, match=words):
        edited_game(old, new)
