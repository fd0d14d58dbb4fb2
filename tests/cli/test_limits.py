"""Input that is too deep, too large or no path at all gets a clear refusal, whatever reads it."""

import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import write_program
from support import cli_in_process

import cardsim
from cardsim.core import records
from cardsim.text.parsing import check_limits

RECORD = {
    "format": "cardsim-record/1",
    "game": "trettien",
    "players": 2,
    "rounds": [{"cards": "9H 8H JS  7C 8D 9S  QH 10S KS", "moves": ["swap JS QH"]}],
}


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def peak_bytes_of_refusal(call, message):
    tracemalloc.start()
    try:
        with pytest.raises(cardsim.InputError, match=message):
            call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "line",
    [
        "rules" + ".a" * 45_000 + " = 1",
        "[rules" + " . 'a'" * 15_000 + "]",
        "rules" + '."\\""' * 15_000 + " = 1",
        "rules = " + "[" * 200 + "]" * 200,
        "rules = " + "{a=" * 20_000,
        "seed = " + "9" * 9000,
        "seed = 0x" + "F" * 9000,
    ],
    ids=lambda line: line[:14],
)
def test_an_experiment_file_past_a_limit_is_refused_in_little_memory(line):
    Path("study.toml").write_text(f'study = "odds"\ngame = "trettien"\n{line}\n')
    assert peak_bytes_of_refusal(lambda: cardsim.run("study.toml"), "past the limit") < 10_000_000


@pytest.mark.parametrize(
    ("start", "unit", "message"),
    [
        ("[", "[[]],", "is a JSON object"),
        ('{"note": [', "[[]],", "past the limit"),
        ('{"note": "', "a", "past the limit"),
    ],
)
def test_a_record_file_takes_memory_only_by_its_size(start, unit, message, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 10_000)
    monkeypatch.setattr(records, "MAX_FILE_BYTES", 3_000_000)
    Path("huge.json").write_text(start + unit * (2_000_000 // len(unit)))
    assert peak_bytes_of_refusal(lambda: list(records.replay_file(Path("huge.json"))), message) < 10_000_000


NOTES = st.dictionaries(st.just("note"), st.text('a"\\\n{}[], å🂡', max_size=4), max_size=1)


@given(st.lists(st.lists(NOTES, min_size=1, max_size=6), min_size=1, max_size=6))
def test_records_are_read_whole_wherever_the_window_ends(groups):
    texts = [json.dumps(group if len(group) > 1 else group[0], indent=1) for group in groups]
    Path("records.json").write_text("\n".join(texts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "MAX_RECORD_CHARACTERS", 70)
        lines, found = zip(*records.read_records(Path("records.json")), strict=True)
    assert list(found) == [record for group in groups for record in group]
    text_lines = Path("records.json").read_text().split("\n")
    assert all(text_lines[line - 1].lstrip().startswith("{") for line in lines)


@pytest.mark.parametrize("text", ["[{}", "[{} {}]", "[{},]", "{}]"])
def test_a_broken_list_of_records_is_refused(text):
    Path("records.json").write_text(text)
    with pytest.raises(cardsim.InputError, match="not JSON"):
        list(records.read_records(Path("records.json")))


def test_stored_statistics_of_countless_lists_are_refused(monkeypatch):
    monkeypatch.setattr("cardsim.runs.store.MAX_LISTS", 100)
    Path("statistics.json").write_text("[" + "[]," * 100 + "[]]")
    with pytest.raises(cardsim.InputError, match="past the limit"):
        cardsim.load(".")


def looped():
    value = []
    value += [value, value]
    return value


CALLS = {
    "note": lambda value: cardsim.Match.from_record(RECORD | {"note": value}),
    "record": lambda value: cardsim.replay(value),
    "study's seed": lambda value: cardsim.simulate("trettien", seed=value),
    "study's game": lambda value: cardsim.simulate(value),
    "study's policy": lambda value: cardsim.simulate("trettien", value),
    "threads": lambda value: cardsim.simulate("trettien", threads=value),
    "match's seed": lambda value: cardsim.Match("trettien", seed=value),
    "match's rules": lambda value: cardsim.Match("trettien", rules={"lives": value}),
    "move": lambda value: cardsim.Match("trettien").play(value),
    "hand": lambda value: cardsim.advise("trettien", hand=value, middle="7C 8C 9C"),
    "folder": lambda value: cardsim.load(value),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("make", [lambda: nested(5000), lambda: 10**9000, looped], ids=["deep", "long", "looped"])
def test_a_python_value_past_a_limit_is_refused(call, make, monkeypatch):
    monkeypatch.setattr(f"{check_limits.__module__}.MAX_VALUES", 10_000)
    with pytest.raises(cardsim.InputError):
        call(make())


def test_a_note_within_the_limits_is_kept():
    assert cardsim.Match.from_record(RECORD | {"note": nested(90)}).record()["note"] == nested(90)


@pytest.mark.parametrize("call", [cardsim.replay, cardsim.review, cardsim.Match.from_record])
@pytest.mark.parametrize("name", ["r.json", Path("r.json")])
def test_a_files_name_is_no_record(call, name):
    with pytest.raises(cardsim.InputError, match=r"json\.load"):
        call(name)
    with pytest.raises(cardsim.InputError, match=r"json\.load"):
        cardsim.advise(record=name)


@pytest.mark.parametrize("depth", [300, 5000])
def test_a_programs_deep_answer_is_quoted(depth):
    program = write_program(f'print("[" * {depth} + "]" * {depth}, flush=True)')
    with pytest.raises(cardsim.BotError, match=r"answered '\[\[\["):
        cardsim.Match("trettien").suggest(program)


@pytest.mark.usefixtures("rough_advice")
def test_half_a_character_in_a_name_does_not_stop_a_review():
    Path("game.json").write_text(json.dumps(RECORD | {"seats": ["An\ud83dna", "\udcffbot.py:decide"]}))
    cardsim.review(json.loads(Path("game.json").read_text()), out="out")
    assert "Anna" in Path("out/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        ["simulate", "trettien", "--out"],
        ["simulate", "trettien", "--export"],
        ["exploit", "trettien", "random", "--out"],
        ["review", "game.json", "--out"],
        ["train", "trettien", "--out"],
        ["train", "trettien", "--out", "weights.npz", "--start"],
        ["play", "trettien", "--save"],
        ["advise", "--record"],
        ["report"],
        ["run"],
        ["new-policy", "trettien"],
    ],
    ids=" ".join,
)
def test_an_empty_path_is_not_the_working_folder(words):
    with pytest.raises(cardsim.InputError, match="must name a file or a folder"):
        cli_in_process(*words, "")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "call",
    [
        lambda path: cardsim.odds("trettien", out=path),
        lambda path: cardsim.simulate("trettien", export_decisions=path),
        lambda path: cardsim.review(RECORD, out=path),
        lambda path: cardsim.exploit("trettien", "random", out=path),
        lambda path: cardsim.train("trettien", path),
        cardsim.load,
        cardsim.run,
    ],
)
@pytest.mark.parametrize("path", ["", " ", "a\0b", 7])
def test_a_function_refuses_what_is_no_path(call, path):
    with pytest.raises(cardsim.InputError, match="must name a file or a folder"):
        call(path)
    assert not list(Path().iterdir())
