"""The help lists every command, and tells the true defaults."""

import re

import pytest
from support import cli_in_process
from typer.main import get_command

from cardsim.cli import app
from cardsim.runs.experiment_reader import read_experiment
from cardsim.runs.study import STUDIES

# A section is a heading that ends in a colon, and the indented lines right below it.
SECTION = re.compile(r"^(\S.*):\n((?:  .*\n)+)", re.MULTILINE)
FIRST_WORD_OF_A_ROW = re.compile(r"^  (\S+)", re.MULTILINE)


def test_every_command_is_listed_once_under_the_heading_of_a_group():
    sections = dict(SECTION.findall(cli_in_process("--help").stdout))
    del sections["Options"]
    # A list that is not grouped has this heading.
    assert "Commands" not in sections
    assert len(sections) > 1

    listed = [name for rows in sections.values() for name in FIRST_WORD_OF_A_ROW.findall(rows)]
    assert sorted(listed) == sorted(get_command(app).commands)


def test_an_example_is_on_one_line_so_that_it_can_be_copied():
    assert re.search(r"^  Example: cardsim sweep .* --out out/sweep$", cli_in_process("sweep", "--help").stdout, re.M)


@pytest.mark.parametrize("study", [study.name for study in STUDIES])
def test_a_studys_help_shows_the_games_that_it_plays_by_default(study):
    help_on_one_line = " ".join(cli_in_process(study, "--help").stdout.split())
    shown = re.search(r"--games COUNT .*? Default: (.*?)\.", help_on_one_line).group(1)
    default_games = read_experiment({"study": study, "game": "trettien"}).games
    assert shown == f"{default_games:,}"
