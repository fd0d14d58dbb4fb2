"""Makes a report's files: one self-contained page, the same as Markdown, the charts, and the tables.

It also makes what a notebook shows of a study.
"""

import base64
import re
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from cardsim.core.findings import PRINTED_PAGE, Findings, Row, as_text_grid
from cardsim.core.policy import Player
from cardsim.report.charts import Drawing, draw_all
from cardsim.report.glossary import explained_values, who_plays_how
from cardsim.report.style import NARROW, TITLE_HEIGHT, WIDE
from cardsim.runs.experiment import RULE_PREFIX
from cardsim.runs.options import FIELD
from cardsim.runs.store import StoredRun
from cardsim.runs.study import EXPERIMENT_FILE, MAIN_PAGE, SUMMARY_PAGE, find_study
from cardsim.studies.shared.phrasing import describe_fields, describe_sizes
from cardsim.text.wording import listed, spell_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# An underscore inside a word means nothing to Markdown, so it is left alone there.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_CODE = re.compile("`([^`]+)`")
_POINTS_PER_INCH = 72
_MOST_ROWS_IN_A_NOTEBOOK = 30
_SVG_SIZE = re.compile(rb'height="[\d.]+pt" viewBox="0 0 (?P<width>[\d.]+) (?P<height>[\d.]+)"')


# A table's measures, in rem. The widths of the letters are those of a wide typeface.
_LETTER_WIDTH = 0.53
_COLUMN_GAP = 0.7
_LEAST_LETTERS_OF_TEXT = 12  # in a line of a cell that wraps
_MOST_LETTERS_UNBROKEN = 18


def _escape_markdown(text: object) -> str:
    """What stands between backticks is code to Markdown, and needs no escaping but for a table's bars."""
    parts = _CODE.split(" ".join(str(text).split()))
    parts[0::2] = [_MARKDOWN_SYNTAX.sub(r"\\\g<0>", part) for part in parts[0::2]]
    parts[1::2] = ["`{}`".format(code.replace("|", r"\|")) for code in parts[1::2]]
    return "".join(parts)


def _as_prose(text: str) -> Markup:
    """Returns a text as HTML, with what stands between backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


def _is_unbroken(cell: str) -> bool:
    return len(cell) <= _MOST_LETTERS_UNBROKEN


def _table_width(headings: list[str], body: list[list[str]]) -> float:
    """Returns the least width in rem at which a table's columns fit side by side."""
    letters = 0
    for heading, *cells in zip(headings, *body, strict=True):
        pieces = heading.split(" ")
        for cell in cells:
            pieces += [cell] if _is_unbroken(cell) else [*cell.split(" "), cell[:_LEAST_LETTERS_OF_TEXT]]
        letters += max(map(len, pieces))
    return round(_LETTER_WIDTH * letters + _COLUMN_GAP * len(headings), 1)


VIEWER = Path(__file__).with_name("viewer")
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("cardsim.report"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters |= {"grid": as_text_grid, "md": _escape_markdown, "prose": _as_prose}
TEMPLATES.tests |= {"unbroken": _is_unbroken}
TEMPLATES.globals |= {"table_width": _table_width}


def report_files(run: StoredRun, findings: Findings, decimal_comma: bool = False, cores: int = 1) -> dict[str, bytes]:
    """Returns the content of every file of a report, by name."""
    # Imported here, so that a page without tables does not wait for pandas.
    from cardsim.report.tables import as_csv

    tables = {name: rows for name, rows in findings.tables.items() if rows or name == "results"}
    files = {f"{name}.csv": as_csv(rows, decimal_comma) for name, rows in tables.items()}
    return files | page_files(run, findings, cores)


def page_files(run: StoredRun, findings: Findings, cores: int = 1) -> dict[str, bytes]:
    """Returns all of a report's files but its tables."""
    files: dict[str, bytes] = {}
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
        "terms": {**explained_values(run), **findings.terms},
        "who_plays_how": who_plays_how(run, only_fields=findings.explains_candidates),
        "rule_rows": _rule_rows(run, findings),
        "command": run.experiment.as_command(),
        "toml": toml,
        "is_repeatable": run.is_repeatable,
        "printed_page": PRINTED_PAGE,
        "page": findings.page,
    }
    files[EXPERIMENT_FILE] = toml.encode()
    files[SUMMARY_PAGE] = TEMPLATES.get_template("summary.md").render(context).encode()
    files[MAIN_PAGE] = TEMPLATES.get_template("page.html").render(context).encode()
    if findings.page:
        context["sheet_style"] = style_sheet("sheet.css")
        files[PRINTED_PAGE] = TEMPLATES.get_template("printed_page.html").render(context).encode()
    return files


def style_sheet(name: str) -> Markup:
    """Returns one of those that pages share with the app."""
    return Markup((VIEWER / name).read_text("utf-8"))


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


def _opponents(run: StoredRun) -> str | None:
    """Returns words to follow "against", for a study that has a field."""
    experiment = run.experiment
    if not experiment.field and FIELD not in find_study(experiment.study).flags.values():
        return None
    seated = {player.in_full: player for job in run.jobs for player in job.entrants}
    fields = [seated.get(typed, Player("", typed)) for typed in experiment.field or [run.game.usual_policy]]
    return describe_fields(run.game, list(dict.fromkeys(fields)))


def _describe_rules(run: StoredRun, findings: Findings) -> str:
    defaults = run.game.read_rules()
    fixed = {**run.experiment.rules, **{name: defaults[name] for name in findings.varied_rules}}
    return run.game.rules_in_words(fixed) + (", except as labelled" if findings.varied_rules else "")


def _rule_rows(run: StoredRun, findings: Findings) -> list[Row]:
    rows: list[Row] = []
    for rule in run.game.house_rules:
        value = run.experiment.rules[rule.name]
        is_varied = rule.name in findings.varied_rules
        typed = rule.name if is_varied else f"{rule.name}={spell_value(value)}"
        played = "as labelled" if is_varied else rule.in_words(value)
        rows.append({"as played": played, "in a command": f"`{typed}`", "meaning": rule.meaning})
    return rows


def _describe_setting(run: StoredRun, findings: Findings) -> dict[str, str]:
    """Returns what the figures assume, for the top of the page."""
    experiment = run.experiment
    setting = {
        "Rules": _describe_rules(run, findings),
        "Players": describe_sizes(experiment.players),
        "Against": _opponents(run),
        "Order round the table": "as given" if experiment.keep_order else None,
        "Games": f"{run.games:,}",
    }
    return {name: value for name, value in setting.items() if value}


def _chart_caption(run: StoredRun, findings: Findings) -> str:
    """Returns the line that lets a chart be read away from its page."""
    experiment = run.experiment
    warning = "" if run.finished else "Unfinished run. "
    rules = _describe_rules(run, findings)
    opponents = _opponents(run)
    against = f", against {opponents}" if opponents else ""
    assumptions = "".join(f" It assumes {caveat.brief or caveat.setting}." for caveat in findings.caveats)
    seed = f"Seed {experiment.seed}{'' if run.is_repeatable else ', which will not repeat these figures'}"
    return f"{warning}{run.game.title}, {rules}{against}.{assumptions} Intervals are 95%. {seed}."


def _describe_play(run: StoredRun, findings: Findings) -> str:
    first_values = {name.removeprefix(RULE_PREFIX): values[0] for name, values in run.experiment.vary}
    changes = {name: first_values[name] for name in findings.varied_rules if name in first_values}
    rules = run.game.read_rules({**run.experiment.rules, **changes})
    summary = run.game.summary(rules)
    if not findings.varied_rules:
        return summary
    example = listed([f"“{run.game.house_rule(name).in_words(rules[name])}”" for name in findings.varied_rules])
    return f"This study tries several rules. With {example}, the game goes like this. {summary}"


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
        seed=run.experiment.seed,
        picture=picture,
        rows=rows[:_MOST_ROWS_IN_A_NOTEBOOK],
        row_count=len(rows),
    )
