"""Draws the charts that findings describe."""

import io
import re
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from cardsim.core.findings import Card, Chart, Curve, Heat, Lines, Panel, Ranking
from cardsim.report.style import GRID, INK, MUTED, SETTINGS, curve_style
from cardsim.stats.estimate import Estimate

WIDE, NARROW = 9.6, 4.4  # inches
_TITLE = 0.35


def draw(chart: Chart, title: str, caption: str, width: float, formats: tuple[str, ...]) -> list[bytes]:
    """A chart as image files. The caption lets it be read away from its page."""
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(layout="constrained")
        drawers: dict[type, Any] = {Lines: _lines, Ranking: _ranking, Heat: _heat, Card: _card}
        height = drawers[type(chart)](figure, chart, width)
        lines = textwrap.wrap(caption, int(width * 16)) if title else []
        head, foot = (_TITLE, 0.1 + 0.15 * len(lines)) if lines else (0, 0)
        key, key_height = _legend(figure, width)
        height += head + key_height + foot
        if lines:
            figure.text(0.008, 1 - 0.08 / height, title, va="top", size=12.5, weight="bold")
            figure.text(0.008, 0.06 / height, "\n".join(lines), va="bottom", size=8, color=MUTED)
        if key:
            key.set_bbox_to_anchor((0.5, foot / height))
        below = (foot + key_height) / height
        figure.set_layout_engine("constrained", rect=(0, below, 1, 1 - below - head / height))
        figure.set_size_inches(width, height)
        images = []
        for kind in formats:
            file = io.BytesIO()
            figure.savefig(file, format=kind, metadata={"Software" if kind == "png" else "Date": None})
            figure.set_layout_engine("none")  # laid out once, for all formats
            images.append(file.getvalue())
        return images


def without_title(svg: bytes) -> bytes:
    """For the page, where a heading stands over the chart already."""

    def crop(box: re.Match[bytes]) -> bytes:
        head, height = 72 * _TITLE, float(box[2]) - 72 * _TITLE
        return b'height="%gpt" viewBox="0 %g %s %g"' % (height, head, box[1], height)

    return re.sub(rb'height="[\d.]+pt" viewBox="0 0 ([\d.]+) ([\d.]+)"', crop, svg, count=1)


def _legend(figure: Figure, width: float) -> tuple[Legend | None, float]:
    """One key for all panels, and its height in inches."""
    # Labels carry a leading space, since matplotlib drops any that starts with an underscore.
    entries = {
        _short(label.strip(), int(width * 10)): handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return None, 0
    longest = max(len(line) for label in entries for line in label.splitlines())
    columns = max(min(len(entries), int(width / (0.7 + 0.075 * longest))), 1)
    key = figure.legend(
        entries.values(), [f" {label}" for label in entries], loc="lower center", ncols=columns, borderaxespad=0
    )
    return key, key.get_window_extent().height / figure.dpi + 0.05


def _grid(figure: Figure, count: int, most: int, **shared: Any) -> tuple[list[Axes], int]:
    rows = -(-count // most)
    axes = list(figure.subplots(rows, -(-count // rows), squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return axes[:count], rows


def _formatter(sample: Estimate) -> FuncFormatter:
    if sample.unit == "share":
        return FuncFormatter(lambda value, _: f"{100 * value:.6g}%")
    if sample.unit == "points":
        return FuncFormatter(lambda value, _: f"{round(100 * value, 8):+.6g}" if round(value, 10) else "0")
    return FuncFormatter(lambda value, _: f"{value:,.6g}")


def _short(label: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width, max_lines=3, placeholder="…") for line in label.splitlines())


def _lines(figure: Figure, chart: Lines, width: float) -> float:
    most = 2 if width == NARROW else 4
    crowded = any(len(panel.curves) > 1 for panel in chart.panels) and len(chart.panels) <= 4
    axes, rows = _grid(figure, len(chart.panels), most // 2 if crowded else most, sharey=chart.same_y)
    for panel, ax in zip(chart.panels, axes, strict=True):
        _panel(ax, panel, chart, room=width / -(-len(axes) // rows))
    figure.supylabel(chart.y_label)
    for ax in axes[-(-len(axes) // rows) * (rows - 1) :]:
        ax.set_xlabel(chart.x_label)
    tall = (4.0 if width == WIDE else 3.0) if len(axes) == 1 else 2.6 if width == WIDE else 1.9
    return rows * tall


def _panel(ax: Axes, panel: Panel, chart: Lines, room: float) -> None:
    for number, curve in enumerate(panel.curves):
        _curve(ax, curve, number, chart.marked_label)
    if panel.par is not None:
        ax.axhline(panel.par, color=INK, linewidth=1, linestyle=(0, (4, 3)), label=f" {chart.par_label}")
    ax.set_title(_short(panel.title, int(room * 10)))
    ax.margins(y=0.08)
    xs = list(panel.curves[0].x)
    if chart.log_y:
        ax.set_yscale("log")
        ax.yaxis.set_minor_formatter(NullFormatter())
    ax.yaxis.set_major_formatter(_formatter(panel.curves[0].y[0]))
    if isinstance(xs[0], str):
        ax.set_xticks(
            range(len(xs)),
            [_short(label, 24) for label in xs],
            rotation=90 if len("".join(xs)) > 7 * room else 0,
        )
    elif chart.log_x:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    elif len(xs) <= 9 and all(type(x) is int for x in xs):
        ax.set_xticks(xs)
    else:
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=max(xs) - min(xs) >= 4))


def _curve(ax: Axes, curve: Curve, number: int, marked_label: str) -> None:
    style, label = curve_style(number), f" {curve.label}" if curve.label else None
    x = list(range(len(curve.x))) if isinstance(curve.x[0], str) else list(curve.x)
    value, low, high = (np.array([getattr(each, end) for each in curve.y]) for end in ("value", "low", "high"))
    whiskers = np.maximum([value - low, high - value], 0)
    if curve.style == "bars":
        gap = min(np.diff(x), default=1)
        ax.bar(x, value, 0.75 * gap, color=style["color"], alpha=0.55, label=label)
        if whiskers.any():
            ax.errorbar(x, value, whiskers, fmt="none", color=INK, linewidth=1, capsize=2)
    elif curve.style == "dots" or len(x) == 1:
        ax.errorbar(
            x,
            value,
            whiskers,
            linestyle="none",
            color=style["color"],
            marker=style["marker"],
            capsize=2,
            label=label,
        )
    elif curve.label == "par":
        ax.plot(x, value, color=INK, linewidth=1, linestyle=(0, (4, 3)), label=label)
    else:
        ax.fill_between(x, low, high, color=style["color"], alpha=0.22, linewidth=0)
        ax.plot(x, value, linewidth=1.4, markevery=max(len(x) // 18, 1), label=label, **style)
    if marked := [place for place, each in enumerate(curve.x) if each in curve.marked]:
        ring: dict[str, Any] = {"marker": "o", "markersize": 10, "markerfacecolor": "none", "markeredgecolor": INK}
        ax.plot([x[place] for place in marked], value[marked], linestyle="none", label=f" {marked_label}", **ring)


def _ranking(figure: Figure, chart: Ranking, width: float) -> float:
    ax, labels = figure.subplots(), [_short(label, int(width * 5)) for label, _ in chart.rows]
    for place, (_, each) in enumerate(chart.rows):
        whiskers = [[max(each.value - each.low, 0)], [max(each.high - each.value, 0)]]
        ax.errorbar(
            [each.value],
            [place],
            xerr=whiskers,
            color=curve_style(0)["color"],
            marker="o",
            markersize=6,
            capsize=3,
        )
        ax.annotate(
            str(each),
            (each.value, place),
            (0, 7),
            textcoords="offset points",
            ha="center",
            size=8.5,
            color=MUTED,
        )
    ax.axvline(chart.par, color=INK, linewidth=1, linestyle=(0, (4, 3)), label=chart.par_label)
    ax.set_yticks(range(len(labels)), labels, color=INK)
    ax.set_ylim(len(labels) - 0.5, -0.7)
    ax.margins(x=0.2)
    ax.xaxis.set_major_locator(MaxNLocator(int(width * 0.8), steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(_formatter(chart.rows[0][1]))
    ax.set_xlabel(chart.x_label)
    return 0.8 + len(labels) * (0.3 + 0.14 * max(label.count("\n") + 1 for label in labels))


def _heat(figure: Figure, chart: Heat, width: float) -> float:
    axes, rows = _grid(figure, len(chart.squares), 1 if width == NARROW else 2)
    names, side = [_short(name, 20) for name in chart.names], width / -(-len(axes) // rows)
    size = min(side * 17 / len(names), 11)
    for ax, (title, fields) in zip(axes, chart.squares.items(), strict=True):
        points = 100 * np.array(fields).T
        # Darker is better throughout, which greyscale keeps. A few hopeless cells must not flatten the rest.
        limit = max(float(np.abs(points).max()), 0.1)
        shade = SymLogNorm(0.5, vmin=-limit, vmax=limit)
        ax.imshow(points, cmap="Blues", norm=shade, origin="lower", interpolation="none")
        for (row, column), value in np.ndenumerate(points) if len(names) <= 20 else ():
            text = f"{value:.0f}" if abs(value) >= 9.95 else f"{value:z.1f}" if value else "0"
            ax.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                size=size,
                color="white" if shade(value) > 0.62 else INK,
                in_layout=False,
            )
        for column, row in enumerate(points.argmax(axis=0)):
            for colour, line in (("white", 3.6), ("black", 1.6)):
                corner = (column - 0.46, row - 0.46)
                ax.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, edgecolor=colour, linewidth=line))
        ax.set_xticks(range(points.shape[1]), names[: points.shape[1]], rotation=90 if max(map(len, names)) > 3 else 0)
        ax.set_yticks(range(len(names)), names)
        ax.set(title=title, xlabel="the field plays", ylabel="one seat plays")
        ax.grid(False)
    frame: dict[str, Any] = {"marker": "s", "markersize": 11, "markerfacecolor": "none", "color": "black"}
    axes[0].add_line(Line2D([], [], linestyle="none", label=" best reply; figures are points over par", **frame))
    return rows * min(side, 7)


def _card(figure: Figure, chart: Card, width: float) -> float:
    ax, columns, scale = figure.subplots(), len(chart.columns) + 1, min(width / 7, 1.15)
    ax.set(xlim=(0, columns), ylim=(len(chart.rows) + 1, 0))
    ax.axis("off")
    ax.set_title(chart.heading, size=15 * scale, loc="center")
    for column, text in enumerate([chart.corner, *(f"turn\n{name}" for name in chart.columns)]):
        ax.add_patch(Rectangle((column, 0), 1, 1, facecolor=INK, edgecolor="white"))
        ax.text(column + 0.5, 0.5, text, ha="center", va="center", color="white", weight="bold", size=11 * scale)
    for row, (name, cells) in enumerate(chart.rows.items(), 1):
        for column, (large, small) in enumerate([(name, ""), *cells]):
            ax.add_patch(
                Rectangle((column, row), 1, 1, facecolor="white" if column else GRID, edgecolor=MUTED, clip_on=False)
            )
            ax.text(
                column + 0.5,
                row + (0.42 if small else 0.5),
                large,
                ha="center",
                va="center",
                size=17 * scale,
                weight="bold",
            )
            ax.text(column + 0.5, row + 0.8, small, ha="center", va="center", size=8.5 * scale, color=MUTED)
    footer = textwrap.fill(chart.footer, int(width * 12 / scale))
    ax.text(columns / 2, len(chart.rows) + 1.15, footer, ha="center", va="top", size=9.5 * scale)
    return 1.0 + 0.68 * scale * (len(chart.rows) + 1)
