"""The games that cardsim ships as files, and copies of them for a test to change."""

from pathlib import Path

from support import ROOT

TRICKS = ROOT / "cardsim/game_file/starters/tricks.py"
TRETTIEN = ROOT / "cardsim/game_file/starters/trettien.py"
HOUSE_RULES = ROOT / "examples/trettien_house_rules.py"
CRAZY_EIGHTS = ROOT / "examples/crazy_eights.py"


def write_game(*changes, name="game.py"):
    """Writes the game of tricks with each old text replaced by a new one, and returns its name."""
    source = TRICKS.read_text("utf-8")
    for old, new in changes:
        assert old in source, old
        source = source.replace(old, new, 1)
    Path(name).write_text(source, "utf-8")
    return name


def line_with(text, name="game.py"):
    [number] = [number for number, line in enumerate(Path(name).read_text("utf-8").splitlines(), 1) if text in line]
    return number
