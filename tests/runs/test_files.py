"""Records and experiment files, as people type and save them."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import timeless
from typer.testing import CliRunner

import cardsim
from cardsim.cli import app
from cardsim.play.records import replay_file
from cardsim.runs.experiment_reader import read_experiment, read_experiment_file

RECORD = {
    "format": "cardsim-record/1",
    "game": "trettien",
    "players": 2,
    "rounds": [{"cards": "7C 8D 9H AH KH 7D 10H JC 7S", "moves": ["pass", "swap 7D 10H"]}],
}
STUDY = (
    'study = "sweep"\ngame = "trettien"\nplayers = "2..3"\ngames = 1000000\n'
    '\n[vary]\nknock = "29..30.5"\n\n[rules]\nswimming = false\n'
)


def results_of(content):
    Path("file").write_bytes(content)
    return [match.result() for match in replay_file(Path("file"))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_record_reads_the_same(encoding):
    typed = {
        "Format": "cardsim-record/1",
        "GAME": "Trettien",
        "players": "2",
        "rounds": [{"Cards": "7♣,8d, 9h ah K♥ 7D th Jc 7♠", "moves": [" Pass", "SWAP 7♦, TH"]}],
    }
    text = json.dumps(typed, indent=2, ensure_ascii=False) + "\n\n" + json.dumps(RECORD)
    assert results_of(text.replace("\n", "\r\n").encode(encoding)) == [cardsim.replay(RECORD)] * 2


def with_round(**parts):
    return RECORD | {"rounds": [RECORD["rounds"][0] | parts]}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (RECORD | {"format": "cardsim-record/2"}, "newer cardsim"),
        (RECORD | {"rule": {"lives": 1}}, "Did you mean 'rules'"),
        (RECORD | {"seats": ["me"]}, "2 names"),
        (with_round(moves=["knock"]), "Round 1: Move 1, 'knock'.*first turn"),
        (with_round(moves=["swap 7C QS"]), "not in the middle"),
        (with_round(moves=["keep"]), "dealer_choice"),
        (with_round(moves=["pass", "swap-all knock"]), "knock_after_swap"),
        (with_round(moves=["pass"] * 3), "lack the three of the new middle"),
        (with_round(moves=["pass"] * 200_000), "limit of 100,000 moves"),
        (with_round(cards="6C 8D 9H AH KH 7D 10H JC 7S"), "not in the 32-card deck"),
        (with_round(cards="7C 8D 9H AH KH 7D"), "needs 9 cards"),
        (RECORD | {"rounds": with_round(moves=[])["rounds"] * 2}, "Round 1 is not over"),
    ],
)
def test_a_bad_record_is_refused_with_its_reason(record, message):
    with pytest.raises(cardsim.InputError, match=f"line 1: .*{message}"):
        results_of(json.dumps(record).encode())


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"\xff\x00", b"[" * 100_000, b'{"a": 1, "a": 2}', b'{"note": "' + b"x" * 3_000_000 + b'"}'],
    ids=len,
)
def test_a_file_that_is_no_record_is_refused(content):
    with pytest.raises(cardsim.InputError):
        results_of(content)


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=5,
)


@given(st.sampled_from(["format", "game", "players", "rules", "preset", "seats", "rounds", "cards", "moves"]), JUNK)
def test_no_junk_in_a_record_crashes(key, junk):
    try:
        assert "finished" in cardsim.replay(
            with_round(**{key: junk}) if key in ("cards", "moves") else RECORD | {key: junk}
        )
    except cardsim.InputError as error:
        assert str(error)


@given(
    st.sampled_from(["game", "players", "rules", "preset", "seed", "games", "policies", "field", "vary", "against"]),
    JUNK,
)
def test_no_junk_in_an_experiment_crashes(key, junk):
    try:
        assert hash(read_experiment({"study": "variants", "game": "trettien", key: junk})) is not None
    except cardsim.InputError as error:
        assert str(error)


def experiment_of(text, encoding="utf-8"):
    Path("study.toml").write_bytes(text.encode(encoding))
    return read_experiment_file(Path("study.toml"))


@pytest.mark.parametrize(
    "text",
    [
        STUDY.replace("\n", "\r\n"),
        STUDY.upper().replace("FALSE", "false"),
        STUDY.replace(" = ", "\u00a0=\u00a0"),
        STUDY.replace("1000000", "1e6"),
        STUDY.replace("1000000", '"1M"'),
        STUDY.replace('"2..3"', "[3, 2]").replace('"29..30.5"', '[29, 30.0, "30½"]'),
    ],
)
def test_experiment_files_read_alike(text):
    assert experiment_of(text, "utf-8-sig") == experiment_of(STUDY)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STUDY.replace("games", "gams"), "Did you mean 'games'"),
        (STUDY.replace("games = 1000000", "length = 5"), "key in a sweep study"),
        (STUDY.replace("1000000", "1M"), "double quotes"),
        ('format = "cardsim-experiment/9"\n' + STUDY, "newer cardsim"),
        ("#" * 200_000, "limit"),
    ],
    ids=range(5),
)
def test_a_bad_experiment_file_is_refused(text, message):
    with pytest.raises(cardsim.InputError, match=message):
        experiment_of(text)


@pytest.mark.parametrize(
    "command",
    [
        (
            "simulate trettien --policy random --policy threshold --policy "
            "threshold:knock=30 --keep-order --seed 0 --preset schwimmen"
        ),
        "sweep hopp-i-havet --vary recall=0..1:0.5 --players 2,3,4,6",
        "compare trettien random threshold --precision 0.05",
        "series trettien --policy random --field threshold --length 3",
        "variants trettien --policy threshold --rule lives=1 --against schwimmen --against lives=3",
        "league trettien random threshold",
    ],
)
def test_the_command_and_the_file_in_a_report_reproduce_it(command, monkeypatch):
    results = []
    monkeypatch.setattr("cardsim.cli.study_commands.show_result", lambda result, *_: results.append(result))
    CliRunner().invoke(app, command.split() + ["--games", "300"] * ("precision" not in command), catch_exceptions=False)
    experiment = results[0]._run.experiment
    CliRunner().invoke(app, shlex.split(experiment.as_command())[1:], catch_exceptions=False)
    assert experiment_of(experiment.as_toml()) == experiment
    assert timeless(results[0]) == timeless(results[1]) == timeless(cardsim.run("study.toml"))
