"""A result shows itself in a notebook, and gives its charts as figures."""

from pathlib import Path

import matplotlib
import pytest
from markupsafe import escape
from matplotlib.figure import Figure

import cardsim


@pytest.fixture(scope="module")
def sweep():
    return cardsim.sweep("trettien", vary="knock=20..30", players="2..4", games=200)


def test_a_result_shows_its_headline_its_main_chart_and_the_start_of_its_table(sweep):
    html = sweep._repr_html_()
    assert str(escape(sweep.headline)) in html
    assert html.count('<img src="data:image/svg+xml') == 1
    assert html.count("<tr>") == 1 + 30
    assert "has all 33" in html


def test_a_users_text_stays_text():
    Path("<b>.py").write_text("def decide(view):\n    return view.best_swap\n")
    html = cardsim.simulate("trettien", "<b>.py:decide", field="threshold", games=8)._repr_html_()
    assert "&lt;b&gt;.py" in html
    assert "<b>" not in html


def test_the_figures_are_the_reports_charts_and_the_callers_own(without_charts, tmp_path):
    result = cardsim.simulate("trettien", games=100, out="out")
    settings = dict(matplotlib.rcParams)
    figures = result.figures()
    assert set(figures) == {path.stem for path in (tmp_path / "out").glob("*.png")}
    assert dict(matplotlib.rcParams) == settings

    name, figure = next(iter(figures.items()))
    assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
    figure.axes[0].set_ylabel("mine")
    assert result.figures()[name].axes[0].get_ylabel() != "mine"
