"""What a person sees of each command, against the files in tests/data/transcripts.

A line that starts with `$` is a command, and all up to the next is its output, notes and errors too.
`<<< 'a; b'` after a command types those lines into it, and `> FILE` sends its output to a file.
"""

import logging
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import DATA, GAMES, cli_in_process
from typer.main import get_command
from typer.testing import CliRunner

from cardsim import InputError
from cardsim.cli import app

pytestmark = pytest.mark.full_trials

TRANSCRIPTS = sorted((DATA / "transcripts").glob("*.txt"))
COMMAND = re.compile(r"^\$ (cardsim (.*?)(?: <<< '(.*)')?(?: > (\S+))?)$", re.MULTILINE)


class NotesToStderr(logging.Handler):
    """Prints notes as they come in a terminal. The one on compiling depends on what ran before."""

    def emit(self, record):
        if not record.getMessage().startswith("Compiling"):
            print(record.getMessage(), file=sys.stderr, flush=True)


@pytest.fixture(autouse=True)
def as_in_a_terminal(monkeypatch, without_charts):
    def input_with_echo(prompt, read=input):
        typed = read(prompt)
        print(typed)
        return typed

    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.setattr("builtins.input", input_with_echo)
    monkeypatch.setattr(logging.getLogger("cardsim"), "handlers", [NotesToStderr()])


def run(words, typed_lines, output_file):
    """Returns what a command shows, without its speed."""
    typed = "".join(f"{line}\n" for line in typed_lines.split("; ")) if typed_lines else None
    done = CliRunner().invoke(app, shlex.split(words), input=typed)
    if isinstance(done.exception, InputError):
        return f"{done.output}Error: {done.exception}\n"
    if done.exception:
        raise done.exception
    if output_file:
        Path(output_file).write_text(done.stdout, "utf-8")
        return done.stderr
    return re.sub(r" at [\d,]+ a second", " at N a second", done.output)


def check_or_renew(path, shown, request):
    if request.config.getoption("--renew-transcripts"):
        path.write_text(shown, "utf-8")
        pytest.skip("It was renewed. Read the changes before you commit them.")
    assert shown == path.read_text("utf-8")


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_a_command_shows_what_its_transcript_holds(path, request):
    commands = COMMAND.findall(path.read_text("utf-8"))
    check_or_renew(path, "\n".join(f"$ {line}\n{run(*parts)}" for line, *parts in commands), request)


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_is_told_as_its_file_has_it(game, request):
    check_or_renew(DATA / f"{game}.txt", cli_in_process("trace", game, "--players", 3).stdout, request)


def test_every_command_has_a_transcript():
    assert {path.stem for path in TRANSCRIPTS} == set(get_command(app).commands)
    for path in TRANSCRIPTS:
        assert f"$ cardsim {path.stem}" in path.read_text("utf-8")
