"""Draws named figures one below the other, each with its interval."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cardsim.core.findings import Ranking
from cardsim.report.charts.axes import tick_formatter, whiskers_of, wrap_label
from cardsim.report.style import INK, MUTED, PAR_DASHES, curve_style
from cardsim.stats.estimate import in_one_form

_NAME_CHARACTERS_PER_INCH = 5  # of the whole width, so that names take about half of it
_TICKS_PER_INCH = 0.8


def draw_ranking(figure: Figure, chart: Ranking, width: float) -> float:
    ax = figure.subplots()
    names = [wrap_label(name, int(width * _NAME_CHARACTERS_PER_INCH)) for name, _ in chart.rows]
    estimates = [estimate for _, estimate in chart.rows]
    colour = curve_style(0).colour
    texts = in_one_form(estimates)
    for row, estimate in enumerate(estimates):
        value = estimate.value
        whiskers = whiskers_of([estimate])
        ax.errorbar([value], [row], xerr=whiskers, color=colour, marker="o", markersize=6, capsize=3)
        ax.annotate(texts[row], (value, row), (0, 7), textcoords="offset points", ha="center", size=8.5, color=MUTED)
    ax.axvline(chart.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=chart.par_label)

    ax.set_yticks(range(len(names)), names, color=INK)
    ax.set_ylim(len(names) - 0.5, -0.7)  # the first row on top, with room for its figure
    ax.margins(x=0.2)
    ax.xaxis.set_major_locator(MaxNLocator(int(width * _TICKS_PER_INCH), steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(tick_formatter(estimates[0].unit))
    ax.set_xlabel(chart.x_label)

    most_lines = max(name.count("\n") + 1 for name in names)
    row_height = 0.3 + 0.14 * most_lines
    return 0.8 + len(names) * row_height
