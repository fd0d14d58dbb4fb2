"""The README shows what `make run` really prints."""

from support import ROOT

from analysis import quick_start


def test_the_readme_has_the_output_of_make_run():
    best = quick_start.find_best_knocks(out=None)
    printed = quick_start.describe(best, quick_start.OUT)
    assert f"```text\n{printed}\n```" in (ROOT / "README.md").read_text("utf-8")
