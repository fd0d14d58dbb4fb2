"""Following a game, the people, and the studies, as the browser asks for them."""

import json
import shlex
import shutil

import pytest
from running_app import running_app
from support import DATA, GAMES, cli_in_process, wait_until
from watcher import NAMES, Caller, Watcher

import cardsim
from cardsim.api.known_people import questions_on
from cardsim.app.studies import Studies
from cardsim.core.game import find_game

pytestmark = pytest.mark.usefixtures("rough_advice")


def follow(app, game="trettien", names=("Bo", "Kim", "Anna"), opener=2, series=None, rules=None, status=200):
    return app.call(
        "POST", f"{game}/follow", {"names": names, "rules": rules or {}, "opener": opener, "series": series}, status
    )


def follow_a_game(app, seed, series=None):
    """The user is Bo, in the second seat. Anna knocks early."""
    record, *_ = cardsim.trace(
        "trettien", ["threshold:knock=19", "threshold", "threshold"], players=3, seed=seed, rules={"lives": 2}
    )
    name = follow(app, series=series, rules={"lives": 2})
    Watcher(Caller(app, name), record, 1).watch()
    return name, cardsim.replay(record)["winners"]


def person(app, name, game="trettien", status=200):
    return app.call("POST", f"{game}/person", {"name": name}, status)


def all_text(data):
    return "".join(path.read_text() for path in data.rglob("*.json"))


# Following


def test_a_series_is_kept_and_teaches_about_the_people(app, data):
    first, winners = follow_a_game(app, seed=1)
    moves_after_one = person(app, "anna")["sketch"]["moves"]
    second, more_winners = follow_a_game(app, seed=2, series=first)
    follow_a_game(app, seed=3)
    points = {name: 3 * [*winners, *more_winners].count(seat) for seat, name in enumerate(NAMES[:3], 1)}
    assert app.call("GET", f"games/{second}/series") == {"games": 2, "points": points}

    records = [json.loads((data / f"games/{name}.json").read_text()) for name in "123"]
    learnt = cardsim.learn([record | {"seats": ["Anna", "", ""]} for record in records])["players"][0]
    sketch = person(app, "Anna")["sketch"]
    assert (sketch["policy"], sketch["games"]) == (learnt["policy"], 3) and sketch["moves"] > moves_after_one > 0
    assert [bool(each) for each in records[1]["followed"]["people"]][:2] == [True, False]
    assert all(each["seat"] == 2 and each["judged"] for each in app.reviewed_games())
    assert app.call("GET", "menu")[0]["table"] == {"names": ["Bo", "Kim", "Anna"], "rules": {"lives": 2}}


def test_a_restart_or_a_second_tab_loses_nothing(data):
    with running_app(data) as app:
        line = Caller(app, follow(app))
        stale = dict(line.state)
        for tap in ["AH", "KH", "7C", "9S", "10S", "8H", "Pass"]:
            line.tap(tap)
        app.call("POST", "games/1/taps", {"version": stale["version"], "at": 0, "taps": ["7H", "8H", "9H"]}, 409)
        app.call("POST", "games/1/keep", {"entries": []}, 409)
    with running_app(data) as app:
        assert app.call("POST", "games/1/entries", {}) == line.state
        assert app.call("POST", "games/1/advice", {"version": line.state["version"]})["best"]["move"] == "swap 7C 8H"


@pytest.mark.parametrize(
    "names", [["Bo"], ["Bo", ""], ["Bo", "bo"], ["Bo", "Child"], ["Bo", "7"], ["Bo", "a=b"], "Bo", [1, 2]]
)
def test_names_that_would_not_tell_people_apart_are_refused(app, names):
    follow(app, names=names, opener=0, status=400)
    assert app.call("GET", "people") == []


@pytest.mark.parametrize("junk", [None, -1, 99, "x", [], ["??"], [[]], {"a": 1}, True])
def test_junk_in_a_request_is_refused(app, junk):
    state = Caller(app, follow(app)).state
    good = {"version": state["version"], "at": 0, "taps": ["AH"], "entries": [], "names": ["Bo", "Kim"], "rules": {}}
    good |= {"opener": 0, "name": "Kim", "to": "Kim", "answers": {}, "people": [], "change": {}}
    paths = ["games/1/taps", "games/1/keep", "games/1/entries", "scat/table", "scat/position", "scat/advice"]
    for path in [*paths, "people", "people/rename", "scat/describe", "scat/study"]:
        for key in good:
            assert app.send("POST", f"/api/{path}", json.dumps(good | {key: junk})).status < 500, (path, key)


# People


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("place", [0, -1])
def test_a_description_makes_the_person(app, game, place):
    app.call("POST", "people", {"name": "Åse Marie"})
    answers = {trait: list(values.values())[place] for trait, (_, values) in questions_on(find_game(game)).items()}
    app.call("POST", f"{game}/describe", {"name": "åse-marie", "answers": answers})
    sketch = person(app, "Åse Marie", game)["sketch"]
    traits = dict(each.split("=") for each in sketch["policy"].removeprefix("person:").split(","))
    assert {trait: float(traits.get(trait, 0)) for trait in answers} == answers

    name = app.deal(game, ["@Åse Marie", "expert"])
    assert app.own_turn(name)["policies"] == [None, sketch["policy"], "expert"]
    assert app.call("GET", "people") == [{"name": "Åse Marie", "games": []}]


def test_the_games_overrule_a_description(app):
    records = [
        each | {"seats": ["Anna", ""]} for each in cardsim.trace("trettien", "threshold:knock=19", players=2, games=10)
    ]
    app.call("POST", "games", json.dumps(records).encode())
    app.call("POST", "trettien/describe", {"name": "Anna", "answers": {"knock": 28}})
    assert person(app, "Anna")["sketch"]["policy"].startswith("person:knock=19")


TYPED = """
{"format": "cardsim-record/1", "game": "hopp-i-havet", "players": 2, "seats": ["Kim", "Annah"],
 "cards": "7 7 7 K 2 3 9", "moves": ["spør Annah om sjuere fikk 1 stikk 7", "ask Annah K fish 5", "ask Kim Q lucky"]}
{"format": "cardsim-record/1", "game": "trettien", "players": 2, "seats": ["Annah", "Kim"], "Rounds": [
 {"cards": "? ? ? AH KH 7H 9S 10S JS", "moves": ["pass", "knock", "pass"], "shown": {"Annah": "7C 8D 9C"}},
 {"cards": "", "after_missed": [{"losers": "Annah", "knocked_by": "Annah"}]}]}
"""


def test_a_merger_and_a_deletion_change_the_name_and_nothing_else(app, data):
    app.call("POST", "games", TYPED.encode())
    followed, _ = follow_a_game(app, seed=1)
    against = app.deal("trettien", ["@Annah", "expert"])

    def results():
        return [cardsim.replay(json.loads(path.read_text())) for path in sorted(data.glob("games/*.json"))]

    before = results()
    app.call("POST", "people/rename", {"name": "Annah", "to": "Kim"}, 400)
    app.call("POST", "people/rename", {"name": "Annah", "to": "Anna"})
    assert results() == before and "Annah" not in all_text(data)
    assert app.call("GET", "people")[0] == {"name": "Anna", "games": ["hopp-i-havet", "trettien", "trettien"]}
    assert person(app, "Anna")["sketch"]["games"] == 2

    study = start_study(app, people=["Anna", "Kim"])
    app.call("POST", "people/delete", {"name": "Anna"})
    assert results() == before and "anna" not in all_text(data).lower()
    person(app, "Anna", status=404)
    app.call("GET", f"studies/{study}", status=404)
    assert app.call("POST", f"games/{followed}/entries", {})["names"] == ["", "Bo", "Kim"]
    assert json.loads((data / f"games/{against}.json").read_text())["seats"] == ["human", "", "Ada=expert"]
    assert app.call("GET", "menu")[0]["setup"]["opponents"] == ["expert:level=2", "expert"]


def test_a_merger_keeps_the_answers_and_the_tables_of_both(app):
    app.call("POST", "trettien/table", {"names": ["Bo", "Per", "Pær", "Kim"], "rules": {}})
    app.call("POST", "trettien/describe", {"name": "Pær", "answers": {"knock": 21, "chase": 8}})
    app.call("POST", "trettien/describe", {"name": "Per", "answers": {"knock": 28}})
    app.deal("trettien", ["@Pær"], lives=5)
    app.call("POST", "people/rename", {"name": "Pær", "to": "Per"})
    assert person(app, "Per")["answers"] == {"knock": 28, "chase": 8}
    menu = app.call("GET", "menu")[0]
    assert (menu["table"]["names"], menu["setup"]) == (
        ["Bo", "Per", "Kim"],
        {"opponents": ["@Per"], "rules": {"lives": 5}},
    )


@pytest.mark.parametrize(
    "seats", [["Kim=human", "Anna", "Bo=expert"], ["Kim", "Anna", "anna"], ["Anna=human", "Kim", "Bo"]]
)
def test_a_deleted_name_leaves_any_seat(app, data, seats):
    [record] = cardsim.trace("scat", players=3, rules={"lives": 1})
    app.call("POST", "games", json.dumps(record | {"seats": seats}).encode())
    (data / "studies/damaged.json").write_text('{"format": "cardsim-study/1"}')
    app.call("POST", "people", {"name": "Anna"})
    app.call("POST", "people/delete", {"name": "Anna"})
    assert "anna" not in all_text(data).lower() and "Kim" in all_text(data)


def test_hints_know_of_uploaded_games_and_forget_deleted_ones(app, data):
    def known_of_anna():
        return json.loads((data / f"games/{follow(app)}.json").read_text())["followed"]["people"][0]

    [record] = cardsim.trace("trettien", players=2)
    app.call("POST", "games", json.dumps(record | {"seats": ["Anna", ""]}).encode())
    wait_until(lambda: "learnt_from" in all_text(data))
    assert known_of_anna().startswith("person:")
    app.call("DELETE", "games/1")
    assert known_of_anna() is None


# Studies


def start_study(app, game="trettien", people=("Anna", "Kim"), rules=None, change=None, status=200):
    for name in people:
        app.call("POST", "people", {"name": name})
    return app.call("POST", f"{game}/study", {"people": people, "rules": rules or {}, "change": change or {}}, status)


def finished(app, name):
    wait_until(lambda: not app.call("GET", f"studies/{name}")["is_running"])
    return app.call("GET", f"studies/{name}")


def repeated(command):
    return json.loads(cli_in_process(*shlex.split(command)[1:], "--json").stdout)


@pytest.fixture
def small_studies(monkeypatch):
    monkeypatch.setattr(Studies, "games", (60, 240))


@pytest.mark.usefixtures("small_studies")
def test_a_study_has_the_figures_of_its_commands_and_outlasts_a_restart(data):
    with running_app(data) as app:
        study = finished(app, start_study(app, rules={"lives": 1}))
    with running_app(data) as app:
        assert app.call("GET", f"studies/{study['name']}") == study
    assert (study["part_done"], study["error"], study["strangers"]) == (1, None, [0, 1])

    sweeps = study["findings"]["sweeps"]
    assert {size: each["games"] for size, each in sweeps.items()} == {"2": 60, "3": 240, "4": 60, "5": 60, "6": 60}
    for sweep in (sweeps["2"], sweeps["3"], sweeps["6"]):
        again = repeated(sweep["command"])
        shares = {(row["win_share"], row["low"], row["high"]) for row in again["rows"]}
        assert {tuple(each["wins"].values())[:3] for each in sweep["thresholds"]} == shares
        assert again["best"][0]["fresh_win_share"] == sweep["wins"]["value"]
        assert sweep["thresholds"][sweep["best"]]["wins"]["value"] == max(shares)[0]
        assert again["rules"]["lives"] == 1
    page = study["findings"]["page"]
    assert page["result"][0]["facts"]["wins"]["words"] in repeated(page["command"])["headline"]


@pytest.mark.usefixtures("small_studies")
@pytest.mark.parametrize(("game", "change"), [("scat", {"lives": 1}), ("hopp-i-havet", {"books_to_win": 1})])
def test_a_house_rule_that_shortens_the_game_is_said_to(app, game, change):
    trial = finished(app, start_study(app, game, change=change))["findings"]["trial"]
    length = trial["effects"][0]
    assert length["verdict"]["words"] == "Games get shorter."
    minutes = [row["value"] for row in repeated(trial["command"])["times"] if row["figure"] == "minutes"]
    assert [float(length[key]["words"].split()[0]) for key in ("before", "after")] == pytest.approx(minutes, abs=0.06)


def test_a_game_goes_on_beside_a_study_and_a_stopped_study_keeps_its_answer(app, monkeypatch):
    monkeypatch.setattr(Studies, "games", (60, 10**8))
    name = start_study(app)
    wait_until(lambda: (app.call("GET", f"studies/{name}")["findings"] or {}).get("page"))
    start_study(app, status=400)
    assert app.own_turn(app.deal("scat"))["turn"] and app.call("GET", f"studies/{name}")["is_running"]
    app.call("POST", f"studies/{name}/stop")
    study = app.call("GET", f"studies/{name}")
    assert not study["is_running"] and study["part_done"] < 1 and study["findings"]["sweeps"]["3"]["games"] == 60


def test_a_study_that_breaks_off_says_why(app, monkeypatch):
    monkeypatch.setattr(Studies, "games", (10**13,))
    assert "games" in finished(app, start_study(app))["error"]


def test_a_study_that_cannot_be_run_is_refused(app):
    start_study(app, people=[], status=400)
    start_study(app, "hopp-i-havet", status=400)
    start_study(app, change={"lives": 3}, status=400)
    start_study(app, change={"lives": 99}, status=400)
    assert app.call("GET", "studies") == []


def test_a_released_data_folder_of_a_real_table_opens_whole(data):
    shutil.copytree(DATA / "app_real_table", data)
    with running_app(data) as app:
        games = app.call("GET", "games")["games"]
        assert [each["game"] for each in games] == ["trettien", "scat", "hopp-i-havet"]
        for each in games:
            state = app.call("POST", f"games/{each['name']}/entries", {})
            assert state["fitting"] == len(state["lines"]) > 20 and state["scenes"][-1]["winners"] == each["winners"]
        assert person(app, "Kim")["answers"] == {"knock": 28}
        [study] = app.call("GET", "studies")
        assert app.call("GET", f"studies/{study['name']}")["findings"]["page"]
