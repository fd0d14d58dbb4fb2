"""The README shows what `make run` really prints."""

from support import ROOT

from analysis import quick_start


def test_the_readme_has_the_output_of_make_run():
    # The text tells of every way of swapping with four players, and otherwise only of the patient one.
    # A row does not depend on which others are played, so those others are left out.
    usual_table = quick_start.find_best_knocks(quick_start.WAYS, [4], out=None)
    other_sizes = [players for players in quick_start.TABLE_SIZES if players != 4]
    best = usual_table + quick_start.find_best_knocks(["patient"], other_sizes, out=None)
    printed = quick_start.describe(sorted(best, key=lambda row: row["players"]))
    assert f"```text\n{printed}\n```" in (ROOT / "README.md").read_text("utf-8")
