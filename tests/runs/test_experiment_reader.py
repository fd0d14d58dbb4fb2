"""Experiment files, as people type and save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from junk import junk_values

from cardsim import InputError
from cardsim.runs.experiment_reader import read_experiment, read_experiment_file

SWEEP = """\
study = "sweep"
game = "trettien"
players = "2..3"
games = 1000000

[vary]
knock = "29..30.5"

[rules]
swimming = false
"""
KEYS_OF_VARIANTS = [
    "game",
    "players",
    "rules",
    "preset",
    "seed",
    "games",
    "policies",
    "field",
    "keep_order",
    "vary",
    "against",
    "rank_by",
    "limits",
    "seconds_per_turn",
    "seconds_per_deal",
]


def read_as_file(text, encoding="utf-8"):
    """Saves the text as an experiment file, and returns the experiment that is read from it."""
    path = Path("study.toml")
    path.write_bytes(text.encode(encoding))
    return read_experiment_file(path)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(SWEEP.replace("\n", "\r\n"), id="Windows line ends"),
        pytest.param(SWEEP.upper().replace("FALSE", "false"), id="upper case"),
        pytest.param(SWEEP.replace(" ", "\N{NO-BREAK SPACE}"), id="no-break spaces"),
        pytest.param(SWEEP.replace("1000000", "1e6"), id="1e6"),
        pytest.param(SWEEP.replace("1000000", '"1M"'), id="1M"),
        pytest.param(SWEEP.replace('"2..3"', "[3, 2]").replace('"29..30.5"', '[29, 30.0, "30½"]'), id="lists"),
    ],
)
def test_experiment_files_read_alike(text):
    assert read_as_file(text, "utf-8-sig") == read_as_file(SWEEP)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(SWEEP.replace("games", "gams"), "Did you mean 'games'", id="a misspelt key"),
        pytest.param(SWEEP.replace("games = 1000000", "length = 5"), "key in a sweep study", id="another study's key"),
        pytest.param(SWEEP.replace("1000000", "1M"), "double quotes", id="no quotes"),
        pytest.param('format = "cardsim-experiment/9"\n' + SWEEP, "newer cardsim", id="a later format"),
        pytest.param("#" * 200_000, "limit", id="huge"),
    ],
)
def test_a_bad_experiment_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_as_file(text)


@given(st.sampled_from(KEYS_OF_VARIANTS), junk_values)
def test_junk_in_an_experiment_is_read_or_refused_with_a_message(key, junk):
    try:
        experiment = read_experiment({"study": "variants", "game": "trettien", key: junk})
    except InputError as error:
        assert str(error)
    else:
        # Hashing fails if a list or a dictionary got through unread.
        values = [tuple(each.items()) if isinstance(each, dict) else each for each in vars(experiment).values()]
        assert isinstance(hash(tuple(values)), int)


def test_a_no_break_space_is_a_space_between_values_and_stays_inside_a_text():
    Path("study.toml").write_text(
        'study\xa0=\xa0"simulate"\ngame = "trettien"\npolicy = "my\xa0bot.py:decide"', "utf-8"
    )
    assert read_experiment_file(Path("study.toml")).policies == ("my\xa0bot.py:decide",)
