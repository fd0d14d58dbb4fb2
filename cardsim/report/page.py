"""The report's files: one self-contained page, the same as Markdown, the charts, and the tables."""

import base64
import re
from typing import Any

import jinja2

from cardsim.core.findings import Findings, Section, grid
from cardsim.report.charts import NARROW, WIDE, draw, without_title
from cardsim.report.tables import as_csv
from cardsim.runs.store import Statistics
from cardsim.text.wording import spell_value


def _markdown_text(text: object) -> str:
    return re.sub(r"([\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(str(text).split()))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("cardsim.report"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"grid": grid, "md": _markdown_text}


def _embedded(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _setting(statistics: Statistics) -> dict[str, str]:
    experiment, game = statistics.experiment, statistics.game
    fields = {cell.policies[-1] for job in statistics.jobs for cell in job.plan.cells}
    has_field = experiment.study in ("sweep", "compare", "variants", "tune", "chart") and len(fields) == 1
    field = experiment.field or (fields.pop() if has_field else None)
    setting = {
        "Rules": game.describe_rules(dict(experiment.rules)),
        "Players": ", ".join(map(str, experiment.players)),
    }
    return (
        setting | ({"Field": field} if field else {}) | {"Games": f"{statistics.games:,}", "Seed": str(experiment.seed)}
    )


def report_files(statistics: Statistics, findings: Findings) -> dict[str, bytes]:
    experiment, game, setting = statistics.experiment, statistics.game, _setting(statistics)
    files = {f"{name}.csv": as_csv(rows) for name, rows in findings.tables.items() if rows or name == "results"}
    against = f", field {setting['Field']}" if "Field" in setting else ""
    state = "" if statistics.finished else "Unfinished run. "
    played_by = "rules as labelled" if experiment.study == "variants" else setting["Rules"]
    caption = f"{state}{game.title}, {played_by}{against}. Intervals are 95%. Seed {experiment.seed}."

    def pictures(section: Section) -> tuple[str, str] | None:
        if section.chart is None:
            return None
        png, svg = draw(section.chart, section.title, caption, WIDE, ("png", "svg"))
        files[f"{section.name}.png"], files[f"{section.name}.svg"] = png, svg
        return _embedded(without_title(svg)), _embedded(draw(section.chart, "", "", NARROW, ("svg",))[0])

    rules = dict(experiment.rules)
    context: dict[str, Any] = {
        "game": game,
        "findings": findings,
        "sections": [(section, pictures(section)) for section in findings.sections],
        "setting": setting,
        "rules": [
            (rule.name, spell_value(rules[rule.name]), rule.meaning, rules[rule.name] != rule.default)
            for rule in game.house_rules
        ],
        "command": experiment.as_command(),
        "toml": experiment.as_toml(),
    }
    files["experiment.toml"] = context["toml"].encode()
    files["README.md"] = _TEMPLATES.get_template("summary.md").render(context).encode()
    files["index.html"] = _TEMPLATES.get_template("page.html").render(context).encode()
    return files
