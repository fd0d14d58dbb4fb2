"""A game's file is taken wherever a game's name is, and is run only where the user names it."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from game_files import TRETTIEN, TRICKS, write_game
from pettingzoo.test import api_test
from support import DATA, cli, cli_in_process, cli_json, play_randomly, timeless

import cardsim
from cardsim.core.cards import NAMES

RECORD = {"format": "cardsim-record/1", "game": "game.py", "players": 2, "rules": {"hand_size": 2}}
TRAP = "open('ran', 'w').close()\n"


@pytest.fixture(autouse=True)
def game(in_scratch_folder):
    return write_game()


def test_new_game_writes_a_starter_and_replaces_no_file():
    cli_in_process("new-game")
    cli_in_process("new-game", "ours.py", "--like", "Trettien")
    assert Path("my_game.py").read_bytes() == TRICKS.read_bytes()
    assert Path("ours.py").read_bytes() == TRETTIEN.read_bytes()
    for words, message in [(["ours.py"], "--overwrite"), (["x.txt"], r"ends in \.py"), (["--like", "scat"], "tricks")]:
        with pytest.raises(cardsim.InputError, match=message):
            cli_in_process("new-game", *words)


STUDIES = {
    "simulate": [],
    "compare": ["thrifty", "random"],
    "sweep": ["--vary", "lead_from=2,14", "--vary", "follow_suit=false,true", "--players", 2],
    "series": ["--length", 3],
    "league": ["thrifty", "thrifty:lead_from=2", "random"],
    "matrix": ["--players", 2],
    "tune": [],
    "variants": ["--vary", "hand_size=3,5"],
}


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_has_a_report_that_is_drawn_again_without_running_the_file(study, without_charts):
    printed = cli_in_process(study, "game.py", *STUDIES[study], "--games", 200, "--out", "run", "--json").stdout
    page = Path("run/index.html").read_text("utf-8")
    assert "You must follow suit" in page
    assert timeless(cardsim.run("run/experiment.toml")) == timeless(json.loads(printed))

    Path("game.py").write_text(TRAP)
    assert timeless(json.loads(cli_in_process("report", "run", "--json").stdout)) == timeless(json.loads(printed))
    assert Path("run/index.html").read_text("utf-8") == page
    assert not Path("ran").exists()


def test_variants_measures_skill_against_random_play():
    variants = cardsim.variants("game.py", against="follow_suit=false", games=4000)
    simulated = cardsim.simulate("game.py", "thrifty", field="random", games=4000)
    assert list(variants.table.field) == ["random", "random"]
    assert variants.table.win_share[0] == simulated.table.win_share[0]


def test_a_stored_run_of_a_game_file_keeps_opening():
    sample = DATA / "stored_game_file"
    shutil.copytree(sample, "run")
    assert cardsim.load("run").table.to_csv(index=False) == (sample / "expected.csv").read_text("utf-8")


def test_rules_and_policies_tell_what_the_file_says():
    assert "follow_suit=true" in cli_in_process("rules", "game.py").output
    assert "takes a trick as cheaply" in " ".join(cli_in_process("policies", "game.py").output.split())


def test_threads_resuming_and_kept_code_change_no_figure(without_charts):
    study = {"policy": "thrifty", "field": "random", "players": 3}
    expected = timeless(cardsim.simulate("game.py", games=60_000, threads=1, **study))
    cardsim.simulate("game.py", games=30_000, out="run", **study)
    resumed = cardsim.simulate(Path("game.py").absolute(), games=60_000, threads=2, out="run", **study)
    assert timeless(resumed) | {"game": "game.py"} == expected
    flags = ["--policy", "thrifty", "--field", "random", "--players", 3, "--games", 60_000]
    assert timeless(cli_json("simulate", "game.py", *flags)) == expected


def test_an_experiment_file_finds_the_game_beside_it():
    Path("folder").mkdir()
    Path("game.py").rename("folder/game.py")
    Path("folder/study.toml").write_text('study = "simulate"\ngame = "game.py"\ngames = 40\n')
    assert cardsim.run("folder/study.toml").as_json()["games"] == 40


@pytest.mark.parametrize(
    "change",
    [
        ("return state.tricks[seat]", "return -state.tricks[seat]"),
        ("return state.tricks[seat]", "return SIGN * state.tricks[seat]"),
    ],
    ids=["in the file", "in what the file reads"],
)
def test_an_edit_takes_effect_and_is_not_mixed_into_a_saved_run(change, without_charts):
    study = ["simulate", "game.py", "--policy=thrifty", "--field=random", "--players=2", "--out=run", "--games"]
    reads_sign = ("DECK = ", "SIGN = int(open('sign').read())\nDECK = ")
    Path("sign").write_text("1")
    write_game(*([reads_sign, change] if "SIGN" in change[1] else []))
    assert cli_json(*study, 20_000)["entrants"][0]["low"] > 0.5

    Path("sign").write_text("-1")
    write_game(reads_sign, change)
    assert "before the game's file was changed" in cli(*study, 40_000).stderr
    assert cli_json(*study, 20_000, "--overwrite")["entrants"][0]["high"] < 0.5


def test_a_record_never_runs_a_file():
    [record] = cardsim.trace(Path("game.py").absolute(), number=1)
    assert record["game"] == "game.py"
    Path("record.json").write_text(json.dumps(record))
    assert " win" in cli_in_process("replay", "record.json", "--game", "game.py").output

    Path("game.py").write_text(TRAP)
    for command in ("replay", "review", "learn", "play --record", "advise --record"):
        with pytest.raises(cardsim.InputError, match="--game FILE"):
            cli_in_process(*command.split(), "record.json")
    for read in (cardsim.replay, cardsim.Match.from_record):
        with pytest.raises(cardsim.InputError, match="game=FILE"):
            read(record)
    assert not Path("ran").exists()


def test_a_record_of_a_built_in_game_is_not_played_by_a_file():
    with pytest.raises(cardsim.InputError, match=r"is of trettien, not of game\.py"):
        cardsim.replay(cardsim.Match("trettien").record(), game="game.py")


def test_a_person_plays_it_sees_no_other_hand_and_goes_on_later():
    every_card = "".join(f"play {name}\n" for name in NAMES)
    first = cli_in_process("play", "game.py", "--players", 2, "--save", "a.json", input="hint\nquit\n")
    assert "game.py has no advice" in first.output
    assert "cardsim play game.py --record a.json" in first.output
    second = cli_in_process("play", "game.py", "--record", "a.json", "--save", "b.json", input=every_card * 5)
    assert "no legal move here" in second.output
    assert "Seat 1 sees" in second.output
    assert "Seat 2 sees" not in second.output
    assert cardsim.replay(json.loads(Path("b.json").read_text()), game="game.py")["finished"]


def test_a_match_copies_pickles_and_goes_on_from_a_record():
    match = play_randomly(cardsim.Match("game.py", 4, rules={"hand_size": 13}), moves=7)
    twins = [match.copy(), pickle.loads(pickle.dumps(match)), cardsim.Match.from_record(match.record(), game="game.py")]
    record = play_randomly(match).record()
    assert [play_randomly(twin).record() for twin in twins] == [record] * 3
    assert len(record["moves"]) == 52


def test_a_view_has_the_movers_hand_and_counts_seats_from_the_mover():
    record = RECORD | {"cards": "2C 3H AC KS", "moves": ["play 2C", "Play a♣"]}
    match = cardsim.Match.from_record(record, game="game.py")
    seen = {"hand": ["KS"], "trick": [], "played": ["2C", "AC"], "best": None, "tricks": [1, 0]}
    assert match.view().as_dict() == {"seat": 2, "players": 2, "hand_size": 2, "follow_suit": True, **seen}
    assert "tricks by seat: 0, 1" in str(match)
    assert match.legal_moves() == ["play KS"]
    assert not hasattr(match.view(), "best_seat")


def test_the_cards_that_a_record_leaves_open_are_dealt_evenly():
    ranks = []
    for seed in range(400):
        match = cardsim.Match.from_record(RECORD | {"cards": "2C"}, seed=seed, game="game.py")
        ranks.append(NAMES.index(match.view().as_dict()["hand"][1]) // 4)
    # The mean of the other 51 cards' ranks, give or take four standard errors.
    assert sum(ranks) / len(ranks) == pytest.approx(312 / 51, abs=0.75)


@pytest.mark.parametrize(
    ("cards", "moves", "words"),
    [
        ("2C 3H AC KS", ["play 2C", "play KS"], "Move 2.*no legal move here.*play AC"),
        ("2C AC 3H", [], 'has 3 "cards", and its moves need 4'),
        ("2C AC 2C KS", [], "2C where that card cannot come"),
    ],
)
def test_a_wrong_record_is_refused(cards, moves, words):
    with pytest.raises(cardsim.InputError, match=words):
        cardsim.replay(RECORD | {"cards": cards, "moves": moves}, game="game.py")


def test_a_bot_plays_it_compiled_and_in_python_alike(caplog):
    def highest(view):
        return view.legal_moves()[-1]

    def highest_in_python(view):
        return str(view.legal_moves()[-1]) if view.rules else 0

    compiled = cardsim.simulate("game.py", highest, games=200).as_json()
    assert "plain Python" not in caplog.text
    in_python = cardsim.simulate("game.py", highest_in_python, games=200).as_json()
    assert "plain Python" in caplog.text
    assert compiled["seat_win_share"] == in_python["seat_win_share"]


@pytest.mark.parametrize(("file", "policy"), [("bot.py", "bot.py:decide"), ("bot.js", "exec:node bot.js")])
def test_the_starter_bots_play_it(file, policy):
    if "node" in policy and not shutil.which("node"):
        pytest.skip("Node.js is missing")
    cli_in_process("new-policy", "game.py", file)
    assert json.loads(cli_in_process("check-policy", "game.py", policy, "--players", 2, "--json").stdout)["repeatable"]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is missing")
def test_a_program_is_told_the_legal_moves_of_the_latest_edit():
    cli_in_process("new-policy", "game.py", "bot.js")
    study = {"policy": "exec:node bot.js", "players": 2, "games": 40}
    by_house_rule = cardsim.simulate("game.py", rules={"follow_suit": False}, **study)
    write_game(("not view.follow_suit", "view.follow_suit"))
    by_edit = cardsim.simulate("game.py", **study)
    assert by_edit.as_json()["seat_win_share"] == by_house_rule.as_json()["seat_win_share"]


def test_it_has_a_row_for_each_decision():
    decisions = cardsim.decisions("game.py", players=2, games=4)
    assert len(decisions) == 4 * 10
    assert all(row.move.removeprefix("play ") in row.hand for row in decisions.itertuples())


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_is_a_pettingzoo_environment():
    api_test(cardsim.pettingzoo.env("game.py", 3))
    environment = cardsim.pettingzoo.env("game.py", 2, rules={"hand_size": 2}, field="thrifty")
    environment.reset(seed=1, options={"record": RECORD | {"cards": "2C 3H AC KS"}})
    seen = environment.observe("seat_1")
    hand = [NAMES.index("2C"), NAMES.index("3H")]
    assert seen["action_mask"].nonzero()[0].tolist() == hand
    assert seen["observation"][:2].tolist() == [1, 2]
    assert seen["observation"][2:54].nonzero()[0].tolist() == hand


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("odds game.py", "odds"),
        ("chart game.py", "chart"),
        ("advise game.py", "advice"),
        ("advise game.py --record record.json", "advice"),
        ("exploit game.py thrifty", "advice"),
        ("train game.py --out weights.npz", "training"),
    ],
)
def test_a_command_says_which_extra_is_lacking(command, extra):
    Path("record.json").write_text(json.dumps(RECORD | {"cards": "2C 3H AC KS"}))
    with pytest.raises(cardsim.InputError, match=rf"game\.py has no {extra}"):
        cli_in_process(*command.split())
