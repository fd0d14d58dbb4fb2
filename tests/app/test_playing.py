"""Games in the app follow the rules, keep their secrets, and survive undo, restarts and second tabs."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from referee import referee_after
from running_app import SHORT_RULES, running_app
from support import GAMES

import cardsim
from cardsim.app.background import NotReadyError
from cardsim.app.menu import opponents_in, values_of
from cardsim.core.game import find_game


def record_of(data, name):
    return json.loads((data / "games" / f"{name}.json").read_text())


@pytest.mark.parametrize("game", GAMES)
def test_any_table_on_offer_can_be_played_with_undo(app, data, game, rough_advice):
    random = Random(1)
    description = find_game(game)
    for opponent in opponents_in(description):
        rules = {rule.name: random.choice(values_of(rule)[:3]) for rule in description.house_rules}
        name = app.deal(game, [opponent] * random.randint(1, 3), **rules)
        for _ in range(6):
            state = app.own_turn(name)
            if not state["is_in_play"]:
                break
            moves = [choice["move"] for choice in state["turn"]["choices"]]
            assert set(moves) == set(referee_after(record_of(data, name)).legal_moves())
            state = app.act(name, "move", state, random.choice(moves))
            if state["can_undo"] and random.random() < 0.3:
                assert app.act(name, "undo", state)["turn"]
        assert cardsim.replay(record_of(data, name)) == referee_after(record_of(data, name)).result()


@pytest.mark.parametrize("game", GAMES)
def test_undo_and_a_restart_keep_the_cards_to_come(data, game):
    def play_on(app):
        """Passing brings new middles."""
        for _ in range(12):
            state = app.own_turn("1")
            moves = [choice["move"] for choice in state["turn"]["choices"]]
            app.act("1", "move", state, "pass" if "pass" in moves else moves[0])
        app.own_turn("1")
        return record_of(data, "1")

    with running_app(data) as app:
        app.deal(game, **({} if game == "hopp-i-havet" else {"lives": 9}))
        start = app.own_turn("1")["scenes"][-1]
        first_time = play_on(app)
        while (state := app.table("1"))["can_undo"]:
            app.act("1", "undo", state)
        assert state["scenes"][-1] == start
    with running_app(data) as app:
        assert play_on(app) == first_time


@pytest.mark.parametrize("game", ["trettien", "scat"])
def test_no_answer_has_a_card_that_the_player_has_not_seen(app, data, game, rough_advice):
    name = app.deal(game, ["expert:level=1"] * 3)
    state = app.own_turn(name)
    dealt = set(referee_after(record_of(data, name)).hands[0])
    app.act(name, "move", state, "draw" if game == "scat" else "pass")
    state = app.own_turn(name)
    answers = [
        app.table(name),
        app.act(name, "hint", state),
        app.act(name, "move", state, "swap 7C 7C", status=400),
        app.call("GET", "games"),
        app.call("GET", f"games/{name}/record", status=400),
        app.call("POST", f"games/{name}/review", status=400),
        app.call("POST", "answers", {"puzzle": f"{name}/2", "move": "pass"}, status=400),
    ]
    text = json.dumps(answers, ensure_ascii=False).translate(str.maketrans("♣♦♥♠", "CDHS"))
    referee = referee_after(record_of(data, name))
    assert len(record_of(data, name)["rounds"]) == 1
    seen = dealt | referee.shown | {getattr(referee, "drawn", None)}
    assert dealt < set(re.findall(r"\b(?:10|[2-9JQKA])[CDHS]\b", text)) <= seen


def test_of_many_tabs_that_move_at_once_only_one_does(app, data):
    name = app.deal("trettien")
    state = app.own_turn(name)
    bodies = [json.dumps({"version": state["version"], "move": each["move"]}) for each in state["turn"]["choices"]]
    with ThreadPoolExecutor(len(bodies)) as pool:
        replies = list(pool.map(lambda body: app.send("POST", f"/api/games/{name}/move", body), bodies))
    assert sorted(reply.status for reply in replies) == [200] + [409] * (len(bodies) - 1)
    assert len(record_of(data, name)["rounds"][0]["moves"]) == 1
    app.act(name, "undo", state, status=409)


def test_the_user_cannot_move_for_an_opponent_or_see_their_hint(app):
    name = app.deal("trettien")
    state = app.act(name, "move", app.own_turn(name), "pass")
    assert "not possible" in app.act(name, "move", state, "pass", status=400)["error"]
    assert "not your turn" in app.act(name, "hint", state, status=400)["error"]


@pytest.mark.parametrize("game", GAMES)
def test_hints_and_reviews_have_the_figures_of_the_commands(app, data, game, rough_advice):
    name = app.deal(game, ["expert:level=2", "expert"], **SHORT_RULES[game])
    hint = app.act(name, "hint", app.own_turn(name))
    advice = cardsim.advise(record=record_of(data, name))
    assert hint["best"]["move"] == advice.attrs["move"]
    assert [each["choice"]["move"] for each in hint["moves"]] == list(advice.move[:4])
    assert float(hint["moves"][0]["chance"]["words"].partition("%")[0]) == pytest.approx(100 * advice.value[0], abs=0.5)

    last = app.play_to_end(name, Random(1))
    app.act(name, "undo", last, status=400)
    marks = app.call("POST", f"games/{name}/review")["lesson"]["walkthrough"]["marks"]
    rows = cardsim.review(app.call("GET", f"games/{name}/record"), seat=1)
    assert [(each["number"], each["grade"], each["cost"]) for each in marks] == list(
        zip(rows.number, rows.grade, rows.cost, strict=True)
    )


def test_the_graphs_chance_is_what_the_advice_gave_the_move(app, data):
    cards = "9H 8H JS  7C 8D 9S  QH 10S KS"
    record = {
        "format": "cardsim-record/1",
        "game": "trettien",
        "players": 2,
        "seats": ["human", "Bo = Threshold:knock=22"],
    }
    app.call("POST", "games", record | {"rounds": [{"cards": cards, "moves": ["pass"]}]})
    [mark] = app.call("POST", "games/1/review")["lesson"]["walkthrough"]["marks"]
    advice = cardsim.advise(record=record | {"rounds": [{"cards": cards}]})
    assert mark["grade"] != "fine"
    assert mark["chance"]["value"] == advice.set_index("move").value["pass"]
    assert mark["chance"]["value"] + mark["cost"] == pytest.approx(advice.value[0])


def test_a_game_that_is_not_compiled_yet_is_announced_and_holds_up_nothing(data):
    class StillCompiling:
        def need_play(self, *_):
            raise NotReadyError("compiling", None)

    with running_app(data, StillCompiling()) as app:
        reply = app.send("POST", "/api/scat/deal", json.dumps({"opponents": ["expert"], "rules": {}}))
        assert (reply.status, json.loads(reply.text)["activity"]) == (202, "compiling")
        assert app.send("GET", "/api/menu").status == app.send("GET", "/api/games").status == 200
    assert not list((data / "games").iterdir())


def test_the_table_that_was_picked_is_remembered_whatever_is_uploaded(app):
    app.deal("scat", ["expert"], lives=5)
    app.call("POST", "games", cardsim.Match("scat", 2).record() | {"seats": ["human", "expert:level=1"]})
    [scat] = [game for game in app.call("GET", "menu") if game["name"] == "scat"]
    assert scat["setup"] == {"opponents": ["expert"], "rules": {"lives": 5}}
    assert app.own_turn("2")["turn"]
