"""A bot that asks for it is told how each round and game ends, in time to learn from that."""

import json
from pathlib import Path

import pytest
from programs import assert_all_end, noted_processes, write_program
from support import GAMES, bot_outcome, cli_in_process, play_randomly, timeless

import cardsim
from cardsim.pettingzoo import as_bot, env


def listening_class(diaries):
    """Returns a class bot. Each of its instances adds a list to `diaries`, and writes there what it is told."""

    class Listener:
        def __init__(self):
            self.diary = []
            diaries.append(self.diary)

        def decide(self, view):
            assert len(self.diary) == getattr(view, "round", 1) - 1, "It has had each earlier round, once."
            return view.legal_moves()[int(view.random() * len(view.legal_moves()))]

        def round_ended(self, result):
            self.diary.append(result)

        def game_ended(self, result):
            self.diary.append(result)

    return Listener


@pytest.mark.parametrize("game", GAMES)
def test_each_seat_is_told_what_the_record_shows(game):
    diaries = []
    records = list(cardsim.trace(game, listening_class(diaries), field="random", players=3, games=5))
    for record, (*rounds, end) in zip(records, diaries, strict=True):
        result = cardsim.replay(record)
        assert record["seats"][end["seat"] - 1] == "Listener"
        assert end.items() >= result.items()
        assert end["win_share"] == (end["seat"] in result["winners"]) / len(result["winners"])
        assert (end["place"] == 1) == (end["seat"] in result["winners"])
        for number, (told, shown) in enumerate(zip(rounds, result.get("rounds", []), strict=True), 1):
            assert told.items() >= {"round": number, "seat": end["seat"], **shown}.items()
            assert [seat for seat, lost in enumerate(told["lives_lost"], 1) if lost] == shown["losers"]
            assert [hand is None for hand in told["hands"]] == [value is None for value in shown["values"]]


def test_the_hands_of_a_round_are_given_by_seat():
    cards = "7C 8D 9H  AH KH 7D  10H JC 7S"
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": [{"cards": cards}]}
    diaries = []
    match = cardsim.Match.from_record(record)
    match.suggest(listening_class(diaries))
    match.play("pass")
    match.play("swap 7D 10H")
    assert [told["hands"] for told in diaries[0]] == [[["7C", "8D", "9H"], ["10H", "KH", "AH"]]]


@pytest.mark.parametrize("game", GAMES)
def test_a_study_tells_of_all_its_games_and_plays_them_as_it_would_untold(game):
    diaries = []
    listener = listening_class(diaries)
    deaf = type(
        "Listener", (), {"decide": lambda self, view: view.legal_moves()[int(view.random() * len(view.legal_moves()))]}
    )
    table = {"field": "random", "players": 2, "games": 8}
    told = cardsim.simulate(game, listener, **table, export_decisions="told.csv").as_json()
    untold = cardsim.simulate(game, deaf, **table, export_decisions="untold.csv")
    assert timeless(told) == timeless(untold)
    assert Path("told.csv").read_text() == Path("untold.csv").read_text()
    assert sum(diary[-1]["win_share"] for diary in diaries[-8:]) / 8 == pytest.approx(told["entrants"][0]["win_share"])


def test_the_wait_of_the_first_player_out_is_measured_as_for_any_bot():
    def times(field):
        return cardsim.variants("trettien", "random", vary="lives=1,2", field=field, players=3, games=6).tables["times"]

    def decide(view):
        return view.legal_moves()[-1]

    untold = times(lambda view: view.legal_moves()[-1])
    decide.game_ended = lambda result: None
    assert times(decide).equals(untold)


class Learner:
    """Changes its play with each game that it loses."""

    def __init__(self):
        self.losses = 0

    def __call__(self, view):
        return view.legal_moves()[self.losses % len(view.legal_moves())]

    def game_ended(self, result):
        self.losses += result["win_share"] == 0


@pytest.mark.parametrize("bot_of", [lambda learner: learner, lambda learner: learner.__call__])
def test_an_object_learns_from_game_to_game_and_the_result_says_so(bot_of):
    learner = Learner()
    result = cardsim.simulate("hopp-i-havet", bot_of(learner), field="memory", games=8).as_json()
    assert learner.losses > 8
    assert result["repeatable"] is False


def test_an_environments_opponent_is_told():
    diaries = []
    environment = env("trettien", 2, field=listening_class(diaries))
    environment.reset(seed=1)
    while environment.match.to_move:
        environment.step(environment.last()[0]["action_mask"].nonzero()[0][-1])
    assert diaries[-1][-1]["winners"] == environment.match.result()["winners"]


def test_a_fault_at_an_ending_names_the_line_and_has_a_record():
    Path("bot.py").write_text(
        "class Bot:\n    def decide(self, view):\n        return view.best_swap\n"
        "    def round_ended(self, result):\n        result['loser']\n"
    )
    with pytest.raises(cardsim.BotError, match="KeyError on line 5 of") as raised:
        cli_in_process("check-policy", "trettien", "bot.py:Bot")
    assert cardsim.replay(raised.value.record)["rounds"]


def test_a_program_that_asks_is_told_under_the_id_of_its_questions():
    log = 'print(json.dumps(question), file=open("lines.jsonl", "a"))'
    assert bot_outcome(write_program(log, on_ending=log), games=8) == bot_outcome("threshold", games=8)
    lines_by_id = {}
    for line in map(json.loads, Path("lines.jsonl").read_text().splitlines()):
        lines_by_id.setdefault(line["id"], []).append(line)
    assert len(lines_by_id) >= 8
    for *lines, last in lines_by_id.values():
        rounds = [line["round_ended"]["round"] for line in lines if "round_ended" in line]
        assert rounds == list(range(1, len(last["game_ended"]["rounds"]) + 1))
    assert_all_end(noted_processes())


def test_a_program_that_crashes_at_an_ending_is_reported():
    with pytest.raises(cardsim.BotError, match=r'crashed.*sent "round_ended"'):
        bot_outcome(write_program(on_ending="1 / 0"), games=8)
    assert_all_end(noted_processes())


def test_a_match_does_not_tell_of_the_rounds_that_it_came_with():
    told = []

    def decide(view):
        return view.best_swap

    decide.round_ended = lambda result: told.append(result["round"])
    match = cardsim.Match("trettien")
    while len(match.result()["rounds"]) < 2:
        match.play(match.suggest("threshold"))
    for later in (match.guess(), cardsim.Match.from_record(match.record()).copy()):
        later.suggest(decide)
        play_randomly(later)
        assert told == list(range(3, len(later.result()["rounds"]) + 1))
        told.clear()


def test_an_agent_is_told_through_as_bot():
    told = []

    def act(observation):
        return observation["action_mask"].argmax()

    act.game_ended = told.append
    records = list(cardsim.trace("hopp-i-havet", as_bot(act), field="random", games=4))
    assert [result["winners"] for result in told] == [cardsim.replay(record)["winners"] for record in records]
