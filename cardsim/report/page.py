"""Makes a report's files: one self-contained page, the same as Markdown, the charts, and the tables.

It also makes what a notebook shows of a study.
"""

import base64
import re
from typing import TYPE_CHECKING

import jinja2

from cardsim.core.findings import PRINTED_PAGE, Findings, as_text_grid
from cardsim.report.charts import Drawing, draw_all
from cardsim.report.style import NARROW, TITLE_HEIGHT, WIDE
from cardsim.report.tables import as_csv
from cardsim.runs.experiment import RULE_PREFIX
from cardsim.runs.options import FIELD
from cardsim.runs.store import StoredRun
from cardsim.runs.study import EXPERIMENT_FILE, MAIN_PAGE, SUMMARY_PAGE, find_study
from cardsim.text.wording import listed, spell_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# An underscore inside a word means nothing to Markdown, so it is left alone there.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_POINTS_PER_INCH = 72
_MOST_ROWS_IN_A_NOTEBOOK = 30
_SVG_SIZE = re.compile(rb'height="[\d.]+pt" viewBox="0 0 (?P<width>[\d.]+) (?P<height>[\d.]+)"')


def _escape_markdown(text: object) -> str:
    one_line = " ".join(str(text).split())
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line)


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("cardsim.report"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters |= {"grid": as_text_grid, "md": _escape_markdown, "spelled": spell_value}


def report_files(run: StoredRun, findings: Findings, decimal_comma: bool = False, cores: int = 1) -> dict[str, bytes]:
    """Returns the content of every file of a report, by name."""
    tables = {name: rows for name, rows in findings.tables.items() if rows or name == "results"}
    files = {f"{name}.csv": as_csv(rows, decimal_comma) for name, rows in tables.items()}

    caption = _chart_caption(run, findings)
    drawings = []
    for section, chart in findings.charts:
        drawings.append(Drawing(chart, section.title, caption, WIDE, ("png", "svg")))
        drawings.append(Drawing(chart, "", "", NARROW, ("svg",)))  # for phones
    images = draw_all(drawings, cores)
    pictures = {}  # for the page, which holds them itself
    for (section, _), (png, svg), [narrow_svg] in zip(findings.charts, images[::2], images[1::2], strict=True):
        files |= {f"{section.name}.png": png, f"{section.name}.svg": svg}
        pictures[section.name] = {"wide": _data_url(_without_title(svg)), "narrow": _data_url(narrow_svg)}

    toml = run.experiment.as_toml()
    context = {
        "game": run.game,
        "findings": findings,
        "sections": [(section, pictures.get(section.name)) for section in findings.sections],
        "setting": _describe_setting(run, findings),
        "how_it_is_played": _describe_play(run, findings),
        "rules": {**run.experiment.rules, **dict.fromkeys(findings.varied_rules, "as labelled")},
        "command": run.experiment.as_command(),
        "toml": toml,
        "is_repeatable": not run.unrepeatable_bots,
        "printed_page": PRINTED_PAGE,
        "page": findings.page,
    }
    files[EXPERIMENT_FILE] = toml.encode()
    files[SUMMARY_PAGE] = TEMPLATES.get_template("summary.md").render(context).encode()
    files[MAIN_PAGE] = TEMPLATES.get_template("page.html").render(context).encode()
    if findings.page:
        files[PRINTED_PAGE] = TEMPLATES.get_template("printed_page.html").render(context).encode()
    return files


def _without_title(svg: bytes) -> bytes:
    """Crops the title off, for the page, where a heading stands over the chart already."""

    def cropped(size: re.Match[bytes]) -> bytes:
        top = _POINTS_PER_INCH * TITLE_HEIGHT
        height = float(size["height"]) - top
        return b'height="%gpt" viewBox="0 %g %s %g"' % (height, top, size["width"], height)

    return _SVG_SIZE.sub(cropped, svg, count=1)


def _data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


# What the figures assume


def _field(run: StoredRun) -> str | None:
    has_field = run.experiment.field or FIELD in find_study(run.experiment.study).flags.values()
    return run.field_text if has_field else None


def _describe_rules(run: StoredRun, findings: Findings) -> str:
    defaults = run.game.read_rules()
    fixed = {**run.experiment.rules, **{name: defaults[name] for name in findings.varied_rules}}
    return ", ".join([run.game.describe_rules(fixed), *(f"{name} as labelled" for name in findings.varied_rules)])


def _describe_setting(run: StoredRun, findings: Findings) -> dict[str, str]:
    """Returns what the figures assume, for the top of the page."""
    experiment = run.experiment
    setting = {
        "Rules": _describe_rules(run, findings),
        "Players": ", ".join(map(str, experiment.players)),
        "Opponents": _field(run),
        "Order round the table": "as given" if experiment.keep_order else None,
        "Games": f"{run.games:,}",
        "Seed": str(experiment.seed),
    }
    return {name: value for name, value in setting.items() if value}


def _chart_caption(run: StoredRun, findings: Findings) -> str:
    """Returns the line that lets a chart be read away from its page."""
    experiment = run.experiment
    warning = "" if run.finished else "Unfinished run. "
    rules = "rules as labelled" if experiment.study == "variants" else _describe_rules(run, findings)
    field = _field(run)
    against = f", against {field}" if field else ""
    assumptions = "".join(f" It assumes {caveat.brief or caveat.setting}." for caveat in findings.caveats)
    seed = f"Seed {experiment.seed}{', but a bot is not repeatable' if run.unrepeatable_bots else ''}"
    return f"{warning}{run.game.title}, {rules}{against}.{assumptions} Intervals are 95%. {seed}."


def _describe_play(run: StoredRun, findings: Findings) -> str:
    first_values = {name.removeprefix(RULE_PREFIX): values[0] for name, values in run.experiment.vary}
    changes = {name: first_values[name] for name in findings.varied_rules if name in first_values}
    rules = run.game.read_rules({**run.experiment.rules, **changes})
    summary = run.game.summary(rules)
    if not findings.varied_rules:
        return summary
    example = listed([f"{name}={spell_value(rules[name])}" for name in findings.varied_rules])
    return f"This study varies {listed(findings.varied_rules)}. With {example}, the game goes like this. {summary}"


# In a notebook


def figures(run: StoredRun, findings: Findings) -> dict[str, "Figure"]:
    """Returns every chart of a report, by the name of its file."""
    from cardsim.report.charts.figure import as_figure

    caption = _chart_caption(run, findings)
    return {section.name: as_figure(chart, section.title, caption, WIDE) for section, chart in findings.charts}


def as_html(run: StoredRun, findings: Findings) -> str:
    """Returns the headline, the first chart and the start of the main table, as a part of a page."""
    picture = None
    if findings.charts:
        section, chart = findings.charts[0]
        [[svg]] = draw_all([Drawing(chart, section.title, _chart_caption(run, findings), WIDE, ("svg",))], cores=1)
        picture = {"address": _data_url(svg), "title": section.title}
    rows = findings.tables["results"]
    return TEMPLATES.get_template("notebook.html").render(
        findings=findings,
        setting=_describe_setting(run, findings),
        picture=picture,
        rows=rows[:_MOST_ROWS_IN_A_NOTEBOOK],
        row_count=len(rows),
    )
