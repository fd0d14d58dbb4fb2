"""A file of people is read as it is typed, and seats them wherever fields go."""

import json
import tomllib
from pathlib import Path

import pytest
from support import DATA, GAMES, cli_in_process, timeless

import cardsim
from cardsim.core.game import find_game
from cardsim.core.people import read_people

STORED = DATA / "people.toml"  # it never changes
HEAD = 'format = "cardsim-people/1"\n'
TWO = f"{HEAD}[trettien.Anna]\nknock = 20\nlate = -2\n[trettien.Bo]\nknock = 31\nchase = 31\n"
FIELDS = ["Anna=person:knock=20,late=-2", "Bo=person:knock=31,chase=31"]


def written(text, name="people.toml", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize("game", GAMES)
def test_a_stored_file_opens_whole(game):
    people = read_people(STORED, find_game(game))
    assert {each.name: dict(each.given) for each in people} == tomllib.loads(STORED.read_text())[game]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TWO.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (TWO, "utf-16"),
        (TWO.replace("knock", "Knock").replace("trettien", "Trettien").replace("format", "FORMAT"), "utf-8"),
        (TWO.replace("[trettien.Bo]", "[Trettien.Bo]"), "utf-8"),
        (TWO.replace(" = ", "\N{NO-BREAK SPACE}= ").replace("20", '"20"'), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(text, encoding):
    people = read_people(written(text, encoding=encoding), find_game("trettien"))
    assert [each.player.in_full for each in people] == FIELDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'starts with format = "cardsim-people/1"'),
        (TWO.replace("people/1", "people/2"), "may need a newer cardsim"),
        (f"{HEAD}[Anna]\nknock = 20", r"as in \[trettien.Anna\]"),
        (f"{HEAD}[scat.Anna]", "no player of Trettien. It has players of Scat"),
        (f"{HEAD}[tretien.Anna]", "Did you mean 'trettien'"),
        (f"{HEAD}[trettien.Anna]\nknok = 20", "Anna: .*Did you mean 'knock'"),
        (f"{HEAD}[trettien.Anna]\noverlook = 30", "Anna: overlook cannot be 30"),
        (f"{HEAD}[trettien.Anna]\noverlook = 0,3", "A decimal is written with a point"),
        (f"{HEAD}[trettien.Anna]\n[trettien.ANNA]", "there twice"),
        (f'{HEAD}[trettien."?"]', "is no name"),
        (f"{HEAD}[trettien.Åse]", "needs double quotes"),
        (HEAD + "#" * 1_000_000, "larger than the limit"),
    ],
    ids=lambda each: each[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(cardsim.InputError, match=message):
        read_people(written(text), find_game("trettien"))


@pytest.mark.parametrize(
    ("study", "options"),
    [
        ("simulate", {"policy": "thumb"}),
        ("sweep", {"vary": "knock=24,29"}),
        ("compare", {"policies": ["thumb", "early"]}),
        ("series", {"policy": "thumb", "length": 2}),
        ("variants", {"against": "lives=1"}),
        ("tune", {"vary": "knock=24,29"}),
        ("chart", {"page": True}),
    ],
)
def test_a_study_takes_the_people_as_its_fields(study, options):
    run = getattr(cardsim, study)
    with_people = run("trettien", people=written(TWO), games=60, **options)
    assert timeless(with_people) == timeless(run("trettien", field=FIELDS, games=60, **options))


@pytest.mark.parametrize("study", ["league", "matrix"])
def test_a_study_without_fields_adds_them_to_its_policies(study):
    run = getattr(cardsim, study)
    with_people = run("trettien", ["thumb"], people=written(TWO), players=2, games=60)
    assert timeless(with_people) == timeless(run("trettien", [*FIELDS, "thumb"], players=2, games=60))


def test_a_policy_or_a_field_replaces_the_person_of_that_name():
    [record] = cardsim.trace(
        "trettien", "anna=thumb", people=written(TWO), field="Kim=child", keep_order=True, number=1
    )
    assert record["seats"] == ["anna=thumb", FIELDS[1], "Kim=child"]


def test_a_study_stands_without_the_file_that_its_experiment_found_beside_it(tmp_path):
    (tmp_path / "home").mkdir()
    written(TWO, "home/people.toml")
    written('study = "simulate"\ngame = "trettien"\npeople = "people.toml"\ngames = 30', "home/study.toml")
    first = cardsim.run("home/study.toml", out="out")
    Path("home/people.toml").unlink()
    assert timeless(cardsim.run("out/experiment.toml")) == timeless(first)


def test_a_coach_at_the_table_is_told_of_the_people():
    rules = {"lives": 1, "swimming": False}
    [record] = cardsim.trace("trettien", "Me=coach:effort=0.1", people=written(TWO), rules=rules, number=1)
    assert "Me=coach:effort=0.1,people=people.toml" in record["seats"]


def test_you_can_play_against_them_and_go_on_against_them():
    cli_in_process("play", "trettien", "--people", written(TWO), "--save", "game.json", input="quit\n")
    record = json.loads(Path("game.json").read_text())
    assert record["seats"] == ["human", *FIELDS]
    written(json.dumps(record | {"seats": ["human", "Bo", "Kim"]}), "typed.json")
    cli_in_process("play", "--record", "typed.json", "--people", "people.toml", "--save", "on.json", input="quit\n")
    assert json.loads(Path("on.json").read_text())["seats"] == ["human", FIELDS[1], "Kim=expert"]


def chance_after_a_pass(seats, **options):
    """Seat 1 has waited. That shows a weak hand in one who knocks early."""
    played_round = {"cards": "? ? ?  AH 9H 7C  7S 8D 9C", "moves": ["pass", "pass", "pass"]}
    played_round["cards"] += "  7D 8S 8C"
    record = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": [played_round]}
    advice = cardsim.advise(record=record | ({"seats": seats} if seats else {}), samples="8k", **options)
    return advice.set_index("move").value["knock"], " ".join(advice.attrs["assumptions"])


def test_advice_finds_the_people_by_their_names(caplog):
    against_anna, assumed = chance_after_a_pass(["ANNA", "Me"], people=written(TWO))
    against_bo, _ = chance_after_a_pass(["Bo", "Me"], people="people.toml")
    assert against_anna > against_bo + 0.03
    assert "ANNA is taken to play as the file of people says" in assumed
    assert chance_after_a_pass(["Kim", "Me"], people="people.toml") == chance_after_a_pass(["Kim", "Me"])
    assert "None of these people has a seat in the game: Anna and Bo." in caplog.text


def test_a_field_overrules_the_people_and_they_overrule_the_record():
    people = written(TWO)
    assert chance_after_a_pass(["Anna=expert", "Me"], people=people) == chance_after_a_pass(
        ["Anna", "Me"], people=people
    )
    by_field = chance_after_a_pass(["Anna", "Me"], field="Anna=child")
    assert chance_after_a_pass(["Anna", "Me"], field="Anna=child", people=people)[0] == by_field[0]


def test_where_no_seat_has_a_name_everybody_gets_one():
    position = {"hand": "AH KH 7C", "middle": "8H 9S QD", "samples": 256}
    advice = cardsim.advise("trettien", people=written(TWO), **position)
    assert "The other players play as the file of people says" in " ".join(advice.attrs["assumptions"])
    with pytest.raises(cardsim.InputError, match="too small"):
        cardsim.advise("trettien", people="people.toml", players=2, **position)
