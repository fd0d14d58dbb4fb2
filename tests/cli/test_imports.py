"""A command imports no slow package that it does not need."""

import subprocess
import sys

SLOW_PACKAGES = {"numba", "pandas", "matplotlib"}

SHOW_ALL_HELP = """
from cardsim.cli import app
from cardsim.runs.study import STUDIES

app(["--help"], standalone_mode=False)
for study in STUDIES:
    app([study.name, "--help"], standalone_mode=False)
"""

# typer answers a shell only under the program's own name.
RUN_AS_CARDSIM = """
from cardsim.cli import app

app(prog_name="cardsim")
"""


def modules_imported_by(*python_arguments):
    """Runs Python in a process of its own, and returns the names of the modules that it imported."""
    done = subprocess.run([sys.executable, "-X", "importtime", *python_arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    # Each line ends in "| NAME".
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in modules, "Every command imports typer, so the names were not read right."
    return modules


def test_a_studys_help_imports_no_slow_package():
    assert not modules_imported_by("-m", "cardsim", "sweep", "--help") & SLOW_PACKAGES


def test_the_main_help_does_not_even_import_numpy():
    assert "numpy" not in modules_imported_by("-m", "cardsim", "--help")


def test_the_main_help_and_that_of_all_studies_import_no_slow_package():
    assert not modules_imported_by("-c", SHOW_ALL_HELP) & SLOW_PACKAGES


def test_completing_a_policy_imports_no_slow_package(monkeypatch):
    monkeypatch.setenv("_CARDSIM_COMPLETE", "complete_zsh")
    monkeypatch.setenv("_TYPER_COMPLETE_ARGS", "cardsim sweep trettien --field ")
    assert not modules_imported_by("-c", RUN_AS_CARDSIM) & SLOW_PACKAGES


def test_a_simulation_without_a_report_or_a_cluster_imports_nothing_for_them():
    modules = modules_imported_by("-m", "cardsim", "simulate", "trettien", "--games", "9")
    assert not modules & {"pandas", "matplotlib", "distributed"}
