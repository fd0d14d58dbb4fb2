"""Makes a report's files: one self-contained page, the same as Markdown, the charts, and the tables."""

import base64
import re
from typing import TYPE_CHECKING, NamedTuple

import jinja2

from cardsim.core.findings import PRINTED_PAGE, UNDECIDED, Findings, as_text_grid
from cardsim.report.charts import Drawing, draw_all
from cardsim.report.style import NARROW, TITLE_HEIGHT, WIDE
from cardsim.report.tables import as_csv
from cardsim.runs.experiment import RULE_PREFIX
from cardsim.runs.store import StoredRun
from cardsim.runs.study import EXPERIMENT_FILE, MAIN_PAGE, SUMMARY_PAGE, find_study
from cardsim.text.wording import listed, spell_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# An underscore inside a word means nothing to Markdown, so it is left alone there.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_POINTS_PER_INCH = 72
_SVG_SIZE = re.compile(rb'height="[\d.]+pt" viewBox="0 0 (?P<width>[\d.]+) (?P<height>[\d.]+)"')


class _Pictures(NamedTuple):
    """A chart as two addresses that hold the image itself."""

    wide: str
    narrow: str  # for phones


class _RuleRow(NamedTuple):
    name: str
    value: str
    meaning: str
    is_changed: bool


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
TEMPLATES.filters |= {"grid": as_text_grid, "md": _escape_markdown}


def report_files(run: StoredRun, findings: Findings, decimal_comma: bool = False, cores: int = 1) -> dict[str, bytes]:
    """Returns the content of every file of a report, by name."""
    tables = {name: rows for name, rows in findings.tables.items() if rows or name == "results"}
    files = {f"{name}.csv": as_csv(rows, decimal_comma) for name, rows in tables.items()}
    chart_files, pictures = _draw_charts(findings, chart_caption(run, findings), cores)
    files |= chart_files

    toml = run.experiment.as_toml()
    context = {
        "game": run.game,
        "findings": findings,
        "sections": [(section, pictures.get(number)) for number, section in enumerate(findings.sections)],
        "setting": describe_setting(run, findings),
        "how_it_is_played": _describe_play(run, findings),
        "rules": _rule_rows(run, findings),
        "command": run.experiment.as_command(),
        "toml": toml,
        "is_repeatable": not run.unrepeatable_bots,
        "printed_page": PRINTED_PAGE,
    }
    files[EXPERIMENT_FILE] = toml.encode()
    files[SUMMARY_PAGE] = TEMPLATES.get_template("summary.md").render(context).encode()
    files[MAIN_PAGE] = TEMPLATES.get_template("page.html").render(context).encode()
    if findings.page:
        printed = TEMPLATES.get_template("printed_page.html")
        files[PRINTED_PAGE] = printed.render(
            page=findings.page, command=context["command"], undecided=UNDECIDED
        ).encode()
    return files


def _draw_charts(findings: Findings, caption: str, cores: int) -> tuple[dict[str, bytes], dict[int, _Pictures]]:
    """Returns the charts' files by name, and their pictures for the page by the section's number."""
    numbers, drawings = [], []
    for number, section in enumerate(findings.sections):
        if section.chart is not None:
            numbers.append(number)
            drawings.append(Drawing(section.chart, section.title, caption, WIDE, ("png", "svg")))
            drawings.append(Drawing(section.chart, "", "", NARROW, ("svg",)))
    images = iter(draw_all(drawings, cores))

    files: dict[str, bytes] = {}
    pictures = {}
    for number in numbers:
        name = findings.sections[number].name
        png, svg = next(images)
        [narrow_svg] = next(images)
        files |= {f"{name}.png": png, f"{name}.svg": svg}
        pictures[number] = _Pictures(data_url(_without_title(svg)), data_url(narrow_svg))
    return files, pictures


def _without_title(svg: bytes) -> bytes:
    """Crops the title off, for the page, where a heading stands over the chart already."""

    def cropped(size: re.Match[bytes]) -> bytes:
        top = _POINTS_PER_INCH * TITLE_HEIGHT
        height = float(size["height"]) - top
        return b'height="%gpt" viewBox="0 %g %s %g"' % (height, top, size["width"], height)

    return _SVG_SIZE.sub(cropped, svg, count=1)


def data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _field(run: StoredRun) -> str | None:
    has_field = run.experiment.field or find_study(run.experiment.study).always_has_field
    return run.field_text if has_field else None


def _describe_rules(run: StoredRun, findings: Findings) -> str:
    defaults = run.game.read_rules()
    fixed = {name: defaults[name] if name in findings.varied_rules else value for name, value in run.experiment.rules}
    return ", ".join([run.game.describe_rules(fixed), *(f"{name} as labelled" for name in findings.varied_rules)])


def describe_setting(run: StoredRun, findings: Findings) -> dict[str, str]:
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


def chart_caption(run: StoredRun, findings: Findings) -> str:
    """Returns the line that lets a chart be read away from its page."""
    experiment = run.experiment
    warning = "" if run.finished else "Unfinished run. "
    varies_house_rules = find_study(experiment.study).varies_house_rules
    rules = "rules as labelled" if varies_house_rules else _describe_rules(run, findings)
    field = _field(run)
    against = f", against {field}" if field else ""
    assumptions = "".join(f" It assumes {caveat.brief or caveat.setting}." for caveat in findings.caveats)
    seed = f"Seed {experiment.seed}{', but a bot is not repeatable' if run.unrepeatable_bots else ''}"
    return f"{warning}{run.game.title}, {rules}{against}.{assumptions} Intervals are 95%. {seed}."


def _describe_play(run: StoredRun, findings: Findings) -> str:
    first_values = {name.removeprefix(RULE_PREFIX): values[0] for name, values in run.experiment.vary}
    changes = {name: first_values[name] for name in findings.varied_rules if name in first_values}
    rules = run.game.read_rules(dict(run.experiment.rules) | changes)
    summary = run.game.summary(rules)
    if not findings.varied_rules:
        return summary
    example = listed([f"{name}={spell_value(rules[name])}" for name in findings.varied_rules])
    return f"This study varies {listed(findings.varied_rules)}. With {example}, the game goes like this. {summary}"


def _rule_rows(run: StoredRun, findings: Findings) -> list[_RuleRow]:
    rules = dict(run.experiment.rules) | dict.fromkeys(findings.varied_rules, "as labelled")
    return [
        _RuleRow(rule.name, spell_value(rules[rule.name]), rule.meaning, is_changed=rules[rule.name] != rule.default)
        for rule in run.game.house_rules
    ]


# In a notebook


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
