"""`make` installs cardsim, or says why it cannot."""

import subprocess
from pathlib import Path

from support import ROOT


def test_a_system_without_a_numba_wheel_is_told_so_and_builds_none(tmp_path):
    # This stands for a Python whose pip fails.
    python = Path("bin/python")
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$@"\nexit 1\n')
    python.chmod(0o755)

    done = subprocess.run(["make", f"VENV={tmp_path}", "run"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode != 0
    assert "--only-binary numba,llvmlite" in done.stdout
    assert "Intel Macs" in done.stderr
    assert not Path(".has-core").exists()
