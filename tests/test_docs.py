"""The manual's examples run, its links lead somewhere, and it names exactly what is public."""

import inspect
import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import ROOT, cli_in_process
from typer.main import get_command

import cardsim
from analysis import quick_start
from cardsim import game_file
from cardsim.cli import app
from cardsim.core.builtin import builtins_of
from cardsim.core.game import all_games, find_game
from cardsim.core.view import view_of
from cardsim.game_file import cards
from cardsim.game_file import table as table_module
from cardsim.runs.options import StudyOptions

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES_WITH_EXAMPLES = [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))]

# Its groups are the language, the NAME of an optional `file=NAME`, and the code.
CODE_BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Its groups are the path and the anchor of a link within the project. Either may be empty.
LOCAL_LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def doc_page(name):
    """Returns the text of a page under docs/."""
    return (ROOT / "docs" / name).read_text("utf-8")


def run_commands(script):
    """Runs the lines of a shell example that call cardsim."""
    for line in re.findall("^cardsim (.*)", script, re.MULTILINE):
        if "exec:node" in line and not shutil.which("node"):
            continue
        command, _, file = line.partition(" > ")
        done = cli_in_process(*shlex.split(command, comments=True))
        if file:
            Path(file).write_text(done.stdout, "utf-8")
        assert done.exit_code == 0, line
        assert done.stdout, line


def apply_diff(file, diff):
    """Makes the change that a block shows. Its old lines must be in the file exactly once."""
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+")
    text = file.read_text("utf-8")
    assert text.count(old) == 1, old
    file.write_text(text.replace(old, new), "utf-8")


def test_the_tutorial_builds_the_example():
    cli_in_process("new-game", "our_rules.py", "--like", "trettien")
    for language, file_name, code in CODE_BLOCK.findall(doc_page("your-own-game.md")):
        if language == "diff":
            apply_diff(Path(file_name), code)
    assert Path("our_rules.py").read_bytes() == (ROOT / "examples/trettien_house_rules.py").read_bytes()


def test_the_manual_names_all_that_a_games_file_can_import():
    names = set(game_file.__all__)
    for module in (cards, table_module):
        names |= {name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__}
    mentioned = names_in_backticks(doc_page("your-own-game.md").replace("@", "").replace(": ", "`"))
    assert {name for name in names if not name.startswith("_")} <= mentioned


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, without_charts, rough_advice):
    text = page.read_text("utf-8")
    monkeypatch.syspath_prepend(tmp_path)  # as for a script in that folder
    for language, file_name, code in CODE_BLOCK.findall(text):
        if language == "diff":
            apply_diff(Path(file_name), code)
        elif file_name:
            Path(file_name).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), {"__name__": "example"})
        elif language == "sh":
            run_commands(code)


def test_every_row_of_a_table_has_as_many_cells_as_its_header():
    tables = [table for page in PAGES for table in TABLE.findall(page.read_text("utf-8"))]
    assert tables
    for table in tables:
        header, *rows = table.splitlines()
        for row in rows:
            assert row.count("|") == header.count("|"), row


def test_the_commands_that_take_too_long_to_run_have_valid_flags():
    """The manual shows such commands in `text` blocks."""
    blocks = [block for page in PAGES for block in CODE_BLOCK.findall(page.read_text("utf-8"))]
    script = "".join(code for language, _, code in blocks if language == "text")
    lines = re.findall("^cardsim (.*)", script, re.MULTILINE)
    assert lines
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        get_command(app).commands[name].make_context(name, arguments)


def test_no_two_examples_claim_one_folder():
    """A reader tries many in one place, and a folder refuses a second study. A resumed study may change its games."""
    help_texts = [command.help for command in get_command(app).commands.values()]
    text = "\n".join([*(page.read_text("utf-8") for page in PAGES), *help_texts])
    studies = {quick_start.OUT.as_posix(): "make run"}
    for command, folder in re.findall(r"(cardsim [^`\n]*?) --out (out/\w+)", text):
        study = re.sub(r" --games \w+", "", command)
        assert studies.setdefault(folder, study) == study
    assert len(studies) > 10


def anchors_in(page):
    """Returns the anchors that GitHub makes of a page's headings."""
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    without_punctuation = [re.sub(r"[^\w\- ]", "", heading) for heading in headings]
    return [heading.lower().replace(" ", "-") for heading in without_punctuation]


def test_links_lead_somewhere():
    for page in [*PAGES, *(ROOT / "reports").rglob("README.md")]:
        for path, anchor in LOCAL_LINK.findall(page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page} links to {path}"
            if anchor:
                assert anchor in anchors_in(target), f"{page} links to {path}#{anchor}"


def test_the_places_in_the_architecture_page_are_in_a_game():
    places = re.findall(r"^\| `([\w./]+)` \|.*\| `\w+\.py`.* \|$", doc_page("architecture.md"), re.MULTILINE)
    assert len(places) == 12
    for place in places:
        assert find_spec(f"cardsim.games.trettien.{place.removesuffix('.py').rstrip('/')}"), place


def test_the_files_that_the_docs_name_exist():
    for page in PAGES:
        for path in re.findall(r"`((?:cardsim|tests|analysis)/[\w/.*]*)`", page.read_text("utf-8")):
            assert list(ROOT.glob(path.rstrip("/"))), f"{page.name} names {path}"


def public_names(namespace):
    """Returns the names in a class or module that have no leading underscore."""
    return {name for name in dir(namespace) if not name.startswith("_")}


def names_in_backticks(text):
    """Returns every name that comes right after a backtick."""
    return set(re.findall(r"`(\w+)", text))


def test_the_manual_names_exactly_the_public_api():
    assert set(re.findall(r"`cardsim\.(\w+)", doc_page("python.md"))) == {*cardsim.__all__, "pettingzoo"}


def test_the_manual_lists_exactly_the_members_of_a_result():
    # Such a row starts with | `name` | or | `name()` |.
    listed = re.findall(r"^\| `(\w+)(?:\(\))?` \|", doc_page("python.md"), re.MULTILINE)
    assert set(listed) == public_names(cardsim.Result)


def test_the_manual_lists_exactly_the_members_of_a_match():
    assert set(re.findall(r"^\| `[Mm]atch\.(\w+)", doc_page("python.md"), re.MULTILINE)) == public_names(cardsim.Match)


def test_the_manual_lists_the_arguments_of_each_study_in_order():
    # Such a row reads | `cardsim.name` | `argument`, `argument` |.
    rows = re.findall(r"^\| `cardsim\.(\w+)` \| (`.*)", doc_page("python.md"), re.MULTILINE)
    assert rows
    for function, rest_of_row in rows:
        listed = re.findall(r"`(\w+)`", rest_of_row)
        parameters = inspect.signature(getattr(cardsim, function)).parameters
        shared = {"games", *StudyOptions.__annotations__}
        assert [name for name in parameters if name not in shared] == ["game", *listed]


def test_every_command_is_in_the_manual():
    mentioned = set(re.findall(r"`(?:cardsim )?([\w-]+)", "".join(page.read_text("utf-8") for page in PAGES)))
    assert set(get_command(app).commands) <= mentioned


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_member_of_the_view_is_in_the_manual(game):
    view_module = inspect.getmodule(view_of(game))
    parts_of_a_move = public_names(view_module.Move) - public_names(int)
    names = {*view_module.__all__, *public_names(view_module.View), *parts_of_a_move}
    assert names | set(cardsim.Match(game.name).view().as_dict()) <= names_in_backticks(doc_page("views.md"))


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_house_rule_and_policy_is_in_the_manual(game):
    mentioned = names_in_backticks(doc_page(f"{game.name}.md"))
    assert {rule.name for rule in game.house_rules} <= mentioned
    assert {policy.name for policy in builtins_of(game)} <= mentioned


def test_the_manual_gives_the_defaults_of_the_rules_of_thumb():
    [thumb] = [policy for policy in builtins_of(find_game("trettien")) if policy.name == "thumb"]
    for option in thumb.options:
        default = str(option.default).lower().replace("-", "\N{MINUS SIGN}")
        assert f"| `{option.name}` | {default} |" in doc_page("trettien.md")
