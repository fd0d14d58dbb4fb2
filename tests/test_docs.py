"""The manual's examples run, its links lead somewhere, and it names exactly what is public."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
from support import ROOT
from typer.main import get_command
from typer.testing import CliRunner

import cardsim
from cardsim.cli import app
from cardsim.core.registry import all_games

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_run(page):
    for language, file, code in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), {"__name__": "example"})
        elif language == "sh":
            for line in re.findall("^cardsim (.*)", code, re.MULTILINE):
                command, _, target = line.partition(" > ")
                done = CliRunner().invoke(app, shlex.split(command, comments=True), catch_exceptions=False)
                assert done.exit_code == 0 and done.stdout, line
                if target:
                    Path(target).write_text(done.stdout)


def test_links_lead_somewhere():
    for page in [*PAGES, *(ROOT / "reports").rglob("README.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page,
                    anchor,
                )


def public(namespace):
    return {name for name in dir(namespace) if not name.startswith("_")}


def test_the_public_api_is_what_the_docs_name():
    page = text_of("python.md")
    assert set(re.findall(r"`cardsim\.(\w+)", page)) == set(cardsim.__all__)
    assert set(re.findall(r"^\| `(\w+)(?:\(\))?` \|", page, re.MULTILINE)) == public(cardsim.Result)
    for name, arguments in re.findall(r"^\| `cardsim\.(\w+)` \| (`.*)", page, re.MULTILINE):
        assert ["game", *re.findall(r"`(\w+)`", arguments), "options"] == list(
            inspect.signature(getattr(cardsim, name)).parameters
        )


def test_every_command_is_in_the_manual():
    assert set(get_command(app).commands) <= set(re.findall(r"`([\w-]+)", text_of("commands.md")))


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_rule_policy_and_member_of_the_view_is_in_the_manual(game):
    view, builtins = inspect.getmodule(game.load_view()), game.load_policies()
    assert {*view.__all__, *public(view.View)} <= set(re.findall(r"`(\w+)", text_of("bots.md")))
    assert {each.name for each in (*game.house_rules, *builtins)} <= set(
        re.findall(r"`(\w+)", text_of(f"{game.name}.md"))
    )
    for option in (option for policy in builtins if policy.name == "thumb" for option in policy.options):
        assert f"| `{option.name}` | {str(option.default).lower().replace('-', '−')} |" in text_of("trettien.md")
