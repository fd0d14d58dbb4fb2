"""A bot in any language plays by the line protocol. Each of its faults has a message, and no process is left."""

import gc
import json
import shutil
import signal
from pathlib import Path

import pytest
from programs import assert_all_end, noted_processes, write_program
from support import GAMES, bot_outcome, cli_in_process, started, timeless, wait_until

import cardsim
from cardsim.core.game import find_game

needs_node = pytest.mark.skipif(shutil.which("node") is None, reason="Node.js is not installed.")
LOG_QUESTION = 'print(json.dumps(question), file=open("questions.jsonl", "a"))'


def logged_questions():
    return [json.loads(line) for line in Path("questions.jsonl").read_text().splitlines()]


def test_a_program_plays_the_games_of_the_policy_that_it_copies():
    assert bot_outcome(write_program(), games=80) == bot_outcome("threshold", games=80)
    assert_all_end(noted_processes())


def test_a_question_has_the_view_and_the_legal_moves():
    match = cardsim.Match("trettien", rules={"lives": 2})
    match.suggest(write_program(f"question['greeting'] = greeting; {LOG_QUESTION}"))
    [question] = logged_questions()
    assert question["greeting"] == {"protocol": "cardsim-bot/1", "game": "trettien", "rules": match.view().rules}
    assert question["view"] == match.view().as_dict()
    assert question["legal"] == match.legal_moves()
    assert question["random"] == match.view().random()


def test_an_id_names_one_seat_of_one_game_until_it_is_said_to_have_ended():
    cardsim.simulate("trettien", write_program(LOG_QUESTION), players=2, rules={"lives": 1}, games=200)
    latest_turns = {}
    ended = set()
    for question in logged_questions():
        ended.update(question.get("ended", []))
        view = question["view"]
        assert question["id"] not in ended
        assert question["id"].endswith(f"/{view['seat']}")
        assert (view["round"], view["turn"]) > latest_turns.get(question["id"], (0, 0))
        latest_turns[question["id"]] = (view["round"], view["turn"])
    assert len(latest_turns) > 380
    assert ended


def test_each_set_of_rules_gets_a_process_that_was_told_of_them():
    policy = write_program('assert view["round"] > 1 or view["lives"] == greeting["rules"]["lives"]')
    cardsim.sweep("trettien", policy, vary="lives=1,2", players=2, games=20)
    assert len(noted_processes()) >= 2
    assert_all_end(noted_processes())


def test_all_that_follows_exec_is_the_command_and_no_shell_reads_it():
    policy = write_program(start="Path('arguments.json').write_text(json.dumps(sys.argv[1:]))", file="my bot.py")
    result = cardsim.simulate("trettien", f"Anna={policy} knock=25,x:y.py:z $HOME > out.txt", games=4)
    assert json.loads(Path("arguments.json").read_text()) == ["knock=25,x:y.py:z", "$HOME", ">", "out.txt"]
    assert result.as_json()["entrants"][0]["name"] == "Anna"


def test_a_program_with_chance_of_its_own_is_not_repeatable():
    policy = write_program('move = random.choice(question["legal"])', start="import random")
    result = cardsim.simulate("trettien", policy, players=2, games=2)
    assert not result.as_json()["repeatable"]
    assert 'only from "random"' in result.headline


# Faults


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.exit(3)", "crashed, with exit status 3"),
        ("os.kill(os.getpid(), 9)", "crashed, with signal 9"),
        ("subprocess.Popen(['sleep', '100']); sys.exit(3)", "crashed, with exit status 3"),
        ("os.close(1); time.sleep(100)", "closed its output"),
        ("sys.exit()", "exited before it had answered"),
        ("time.sleep(100)", "gave no answer within 1 second.*flush"),
        ("print('thinking')", "answered 'thinking', which is not JSON"),
        ("answer(['pass'])", "which has no move"),
        ("move = 'keep'", "made an illegal move, 'keep'. The legal moves were: swap"),
        ("print('x' * 2_000_000, end='', flush=True); time.sleep(100)", "without ending the line"),
    ],
)
def test_a_fault_has_its_own_message_with_the_error_output_and_a_record(fault, message, monkeypatch):
    if "flush" in message:
        monkeypatch.setenv("CARDSIM_BOT_SECONDS", "1")
    policy = write_program(f"if view['round'] == 3: print('at', *view['hand'], file=sys.stderr); {fault}")
    with pytest.raises(cardsim.BotError, match=f"(?s){message}.*Its last error output") as caught:
        cardsim.simulate("trettien", policy, field="threshold", games=400)

    record = caught.value.record
    view = cardsim.Match.from_record(record).view().as_dict()
    assert record["seats"][view["seat"] - 1] == policy
    assert view["round"] == 3
    assert f"| at {' '.join(view['hand'])}" in str(caught.value)
    assert_all_end(noted_processes())


def test_an_answer_too_many_is_not_taken_for_the_next_questions():
    policy = write_program("""sys.stdout.write('{"move": "pass"}\\n' * 2); sys.stdout.flush(); continue""")
    match = cardsim.Match("trettien")
    match.suggest(policy)
    with pytest.raises(cardsim.BotError, match="printed more lines than it was asked for"):
        match.suggest(policy)


def test_a_fault_among_many_games_has_the_record_of_its_own_game():
    start = "calls = iter(range(10**9))"
    policy = write_program("if next(calls) == 3000: sys.exit(' '.join(view['hand'] + view['middle']))", start)
    with pytest.raises(cardsim.BotError, match="crashed") as caught:
        cardsim.simulate("trettien", policy, field="random", players=2, games=1000, threads=1)
    view = cardsim.Match.from_record(caught.value.record).view().as_dict()
    assert f"| {' '.join(view['hand'] + view['middle'])}" in str(caught.value)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("import missing_module", "crashed.*No module named 'missing_module'"),
        ("print('{}', flush=True)", "answered the first line with '{}'"),
        (
            "sys.stdout = open(1, 'w', buffering=9999); print('{\"ready\": true}'); sys.stdin.read()",
            "flush.*the first line",
        ),
    ],
)
def test_a_fault_at_the_start_has_its_message_too(start, message, monkeypatch):
    if "flush" in message:
        monkeypatch.setenv("CARDSIM_BOT_SECONDS", "0.2")
    with pytest.raises(cardsim.BotError, match=f"(?s){message}"):
        bot_outcome(write_program(start=start))


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("exec:", "Write a command after exec:"),
        ("exec:no-such-program bot.js", "there is no program 'no-such-program'"),
        ("exec:node 'bot.js", "Cannot read the command"),
        ("exec:./bot.js", "name its interpreter first"),
        ("bot.js", "Give the command that runs it"),
    ],
)
def test_a_command_that_cannot_start_is_refused(policy, message):
    Path("bot.js").write_text("")
    with pytest.raises(cardsim.InputError, match=message):
        bot_outcome(policy)


@pytest.mark.parametrize("seconds", ["0", "soon", "1e9"])
def test_a_bad_time_limit_is_refused(seconds, monkeypatch):
    monkeypatch.setenv("CARDSIM_BOT_SECONDS", seconds)
    with pytest.raises(cardsim.InputError, match="CARDSIM_BOT_SECONDS must be"):
        bot_outcome(write_program())


# No process is left

START_A_HELPER = "note_process(subprocess.Popen(['sleep', '100']).pid)"


def asks_in_its_guesses(policy):
    return lambda view: view.guess().suggest(policy)


USES = {
    "trace": lambda policy: list(cardsim.trace("trettien", policy, rules="lives=1")),
    "part of a trace": lambda policy: next(cardsim.trace("trettien", policy, games=9)),
    "decisions": lambda policy: cardsim.decisions("trettien", policy, rules="lives=1", games=1),
    "advise": lambda policy: cardsim.advise("trettien", hand="AH KH 7C", middle="8H 9S QD", policy=policy, samples=8),
    "train": lambda policy: cardsim.train("trettien", "weights.npz", against=[policy], episodes=1),
    "play": lambda policy: cli_in_process("play", "trettien", "--field", policy, "--seat", 3),
    "a match": lambda policy: cardsim.Match("trettien").suggest(policy),
    "another bot": lambda policy: list(cardsim.trace("trettien", asks_in_its_guesses(policy), rules="lives=1")),
}


@pytest.mark.parametrize("use", USES)
def test_a_program_and_its_helpers_end_with_whatever_used_them(use):
    gc.disable()  # they must end without waiting for a collection
    try:
        USES[use](write_program(start=START_A_HELPER))
        assert_all_end(noted_processes())
    finally:
        gc.enable()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stuck_program_ends_however_the_run_does(ending):
    policy = write_program("time.sleep(100)", start=START_A_HELPER)
    with started("simulate", "trettien", "--policy", policy) as run:
        wait_until(lambda: Path("processes.txt").exists() and len(noted_processes()) == 2)
        run.send_signal(ending)
        assert "Traceback" not in run.communicate()[1]
    assert_all_end(noted_processes())


# Stored runs


def test_a_run_resumes_unless_the_programs_file_has_changed(without_charts):
    policy = write_program()
    cardsim.simulate("trettien", policy, games=4, out="out")
    resumed = cardsim.simulate("trettien", policy, games=8, out="out")
    assert timeless(resumed) == timeless(cardsim.simulate("trettien", policy, games=8))

    write_program("move = move.upper()")
    with pytest.raises(cardsim.InputError, match="changed"):
        cardsim.simulate("trettien", policy, games=60, out="out")


def test_an_experiment_file_starts_a_program_that_lies_beside_it():
    policy = write_program()
    Path("study").mkdir()
    Path("bot.py").rename("study/bot.py")
    Path("study/study.toml").write_text(f'study = "simulate"\ngame = "trettien"\ngames = 4\npolicy = "{policy}"\n')
    assert cardsim.run("study/study.toml").finished
    assert Path("study/processes.txt").exists()


# The JavaScript starters


@needs_node
@pytest.mark.parametrize(("game", "file"), [("trettien", "bot.js"), ("scat", "bot.mjs")])
def test_the_javascript_starter_plays_as_the_python_one(game, file):
    cli_in_process("new-policy", game, file)
    table = {"preset": "schwimmen"} if game == "trettien" else {}
    program = bot_outcome(f"exec:node {file}", game, games=24, **table)
    assert program == bot_outcome(find_game(game).usual_policy, game, games=24, **table)


@needs_node
@pytest.mark.parametrize("game", GAMES)
def test_the_javascript_starter_is_repeatable_and_beats_random_play(game):
    cli_in_process("new-policy", game, "bot.js")
    result = cardsim.simulate(game, "exec:node bot.js", field="random", games=24)
    assert result.as_json()["repeatable"]
    assert result.table.low[0] > 0.25
