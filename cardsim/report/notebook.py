"""Shows findings in a notebook, and hands their charts out as figures."""

from typing import TYPE_CHECKING

from cardsim.core.findings import Findings
from cardsim.report.charts import Drawing, draw_all
from cardsim.report.page import TEMPLATES, chart_caption, data_url, describe_setting
from cardsim.report.style import WIDE
from cardsim.runs.store import StoredRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_ROWS_SHOWN = 30


def figures(run: StoredRun, findings: Findings) -> dict[str, "Figure"]:
    """Returns every chart of a report, by the name of its file."""
    from cardsim.report.charts.figure import as_figure

    caption = chart_caption(run, findings)
    return {
        section.name: as_figure(section.chart, section.title, caption, WIDE)
        for section in findings.sections
        if section.chart is not None
    }


def as_html(run: StoredRun, findings: Findings) -> str:
    """Returns the headline, the first chart and the start of the main table, as a part of a page."""
    main = next((section for section in findings.sections if section.chart is not None), None)
    picture = None
    if main is not None and main.chart is not None:
        [[svg]] = draw_all([Drawing(main.chart, main.title, chart_caption(run, findings), WIDE, ("svg",))], cores=1)
        picture = {"address": data_url(svg), "title": main.title}
    rows = findings.tables["results"]
    return TEMPLATES.get_template("notebook.html").render(
        findings=findings,
        setting=describe_setting(run, findings),
        picture=picture,
        rows=rows[:_MOST_ROWS_SHOWN],
        row_count=len(rows),
    )
