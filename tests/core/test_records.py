"""Records of games, as people type and save them."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from junk import junk_values

import cardsim
from cardsim.core.records import replay_file

ROUND = {"cards": "7C 8D 9H AH KH 7D 10H JC 7S", "moves": ["pass", "swap 7D 10H"]}
RECORD = {"format": "cardsim-record/1", "game": "trettien", "players": 2, "rounds": [ROUND]}
RECORD_KEYS = ["format", "game", "players", "rules", "preset", "seats", "rounds"]


def replay_bytes(content):
    """Saves the bytes as a file of records, and returns how each of its games stands."""
    path = Path("records.jsonl")
    path.write_bytes(content)
    return [match.result() for match in replay_file(path)]


def with_round(**changes):
    """Returns the usual record with parts of its one round replaced."""
    return RECORD | {"rounds": [ROUND | changes]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_record_reads_the_same(encoding):
    typed = {
        "Format": "cardsim-record/1",
        "GAME": "Trettien",
        "players": "2",
        "rounds": [{"Cards": "7♣,8d, 9h ah K♥ 7D th Jc 7♠", "moves": [" Pass", "SWAP 7♦, TH"]}],
    }
    two_records = json.dumps(typed, indent=2, ensure_ascii=False) + "\n\n" + json.dumps(RECORD)
    content = two_records.replace("\n", "\r\n").encode(encoding)
    expected = cardsim.replay(RECORD)
    assert replay_bytes(content) == [expected, expected]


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
        (with_round(moves=["pass"] * 3), "lack cards 10, 11 and 12"),
        (with_round(moves=["pass"] * 200_000), "limit of 100,000 moves"),
        (with_round(cards="6C 8D 9H AH KH 7D 10H JC 7S"), "not in the 32-card deck"),
        (with_round(cards="7C 8D 9H AH KH 7D"), "lack cards 7, 8 and 9"),
        (RECORD | {"rounds": [ROUND | {"moves": []}] * 2}, "Round 1 is not over"),
    ],
)
def test_a_bad_record_is_refused_with_its_reason(record, message):
    with pytest.raises(cardsim.InputError, match=f"line 1: .*{message}"):
        replay_bytes(json.dumps(record).encode())


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"{", id="cut short"),
        pytest.param(b"\xff\x00", id="not text"),
        pytest.param(b"[" * 100_000, id="deeply nested"),
        pytest.param(b'{"a": 1, "a": 2}', id="a key twice"),
        pytest.param(b'{"note": "' + b"x" * 3_000_000 + b'"}', id="huge"),
    ],
)
def test_a_file_that_is_no_record_is_refused(content):
    with pytest.raises(cardsim.InputError):
        replay_bytes(content)


@given(st.sampled_from([*RECORD_KEYS, *ROUND, "shown", "losers"]), junk_values)
def test_junk_in_a_record_is_read_or_refused_with_a_message(key, junk):
    record = with_round(**{key: junk}) if key not in RECORD_KEYS else RECORD | {key: junk}
    try:
        result = cardsim.replay(record)
    except cardsim.InputError as error:
        assert str(error)
    else:
        assert "finished" in result
