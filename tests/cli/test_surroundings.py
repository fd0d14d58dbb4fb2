"""Commands work, or fail in words, whatever the streams, file names and settings around them."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.style
import pytest
from support import COMMAND, DATA, SHORT_TRETTIEN_FLAGS, cli, cli_in_process

import cardsim
from cardsim.cli import app
from cardsim.cli.console import ready_streams

NOT_UTF_8 = os.fsdecode(b"b\xe5t")


def with_variables(**variables):
    return {"env": os.environ | variables}


def printed_in(encoding, *words):
    """Runs a command in this process, with an output that has this encoding."""
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    with pytest.MonkeyPatch.context() as patch:
        for name, stream in {"stdin": io.StringIO(), "stdout": output, "stderr": io.StringIO()}.items():
            patch.setattr(sys, name, stream)
        patch.setattr(sys, "excepthook", sys.excepthook)  # typer sets its own
        ready_streams()
        app([*map(str, words)], standalone_mode=False)
    output.seek(0)
    return output.read()


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_an_output_without_suit_symbols_gets_letters(encoding):
    output = printed_in(encoding, "trace", "trettien", "--players", 3)
    with_letters = (DATA / "trettien.txt").read_text("utf-8").translate(str.maketrans("♣♦♥♠", "CDHS"))
    assert output == (with_letters if encoding == "cp1252" else with_letters.replace("½", ".5"))


def test_other_signs_have_stand_ins_too():
    words = ("sweep", "trettien", "--players", 3, "--field", "Åse=early", "--field", "child", "--games", 100)
    output = printed_in("ascii", *words)
    assert "+/-" in output
    assert "Ase" in output
    assert "?" not in output


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="The system has no device that is always full.")
@pytest.mark.parametrize("command", ["--help", "games", "games --json", "trace trettien --games 9"])
def test_a_full_output_is_an_error_in_words(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert re.fullmatch(r"(Compiling.*\n)?Error: Cannot write the output: No space left on device\..*\n", done.stderr)


@pytest.mark.parametrize("command", ["games", "trace hopp-i-havet --games 9"])
def test_a_reader_that_has_left_ends_the_command_quietly(command):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = subprocess.run([*COMMAND, *command.split()], stdout=writing_end, stderr=subprocess.PIPE, text=True)
    os.close(writing_end)
    assert done.returncode == 1
    assert re.fullmatch(r"(Compiling.*\n)?", done.stderr)


def test_closed_streams_do_no_harm():
    def close_them():
        for stream in (0, 1, 2):
            os.close(stream)

    assert subprocess.run([*COMMAND, "play", "trettien", "--field", "early"], preexec_fn=close_them).returncode == 0


def test_a_file_name_that_is_not_utf_8_works_until_a_report_would_have_to_name_it():
    assert "Wrote b\\xe5t.py" in cli("new-policy", "trettien", f"{NOT_UTF_8}.py").stdout
    study = ("simulate", "trettien", "--policy", f"{NOT_UTF_8}.py:decide", "--games", 8, *SHORT_TRETTIEN_FLAGS)
    assert "b\\xe5t.py" in printed_in("utf-8", *study)
    for flag in ("--out", "--export"):
        with pytest.raises(cardsim.InputError, match=rf"{NOT_UTF_8}\.py.*is not UTF-8"):
            cli_in_process(*study, flag, "results")
    assert not Path("results").exists()


def chart_files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.suffix in (".png", ".svg")}


def test_charts_are_the_same_under_any_matplotlib_settings_and_in_any_folder():
    study = ("odds", "trettien", "--games", 100)
    with matplotlib.style.context("dark_background"):
        cli_in_process(*study, "--out", "dark")
        assert matplotlib.rcParams["figure.facecolor"] == "black"
    Path("matplotlibrc").write_text("text.usetex: True\nfigure.facecolor: red\nsavefig.bbox: tight\nfont.family: serif")
    as_in_a_notebook = with_variables(MPLBACKEND="module://matplotlib_inline.backend_inline")
    done = cli(*study, "--out", NOT_UTF_8, **as_in_a_notebook)
    assert done.returncode == 0, done.stderr
    assert chart_files(NOT_UTF_8) == chart_files("dark") != {}


def test_a_programs_own_matplotlib_settings_are_left_as_they_were():
    script = (
        "import os, cardsim.report.charts.figure, matplotlib\n"
        "assert matplotlib.get_backend() == os.environ['MPLBACKEND'] == 'svg'\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True, **with_variables(MPLBACKEND="svg"))
