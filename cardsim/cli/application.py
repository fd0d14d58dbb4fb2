"""Puts the commands together, in groups by what a user wants to do."""

import shlex
from collections.abc import Sequence
from copy import copy
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from cardsim.cli import bots, catalogue, game_files, people, play, reviews, single_games, studies
from cardsim.cli.studies import study_command
from cardsim.core.game import all_games
from cardsim.text.files import read_path
from cardsim.text.wording import listed, note
from cardsim.version import __version__

_GROUPS = {
    "Get to know a game": (
        catalogue.games,
        catalogue.rules,
        catalogue.policies,
        study_command("odds"),
        play.serve,
        play.play,
    ),
    "Play better": (
        study_command("sweep"),
        study_command("chart"),
        single_games.advise,
        reviews.review,
        people.learn,
        study_command("matrix"),
    ),
    "Try out your table and its house rules": (
        study_command("simulate"),
        study_command("variants"),
        study_command("series"),
    ),
    "Build and measure a bot": (
        bots.new_policy,
        bots.check_policy,
        study_command("compare"),
        study_command("league"),
        bots.exploit,
        study_command("tune"),
        bots.train,
    ),
    "Write a game or a house rule of your own": (game_files.new_game, game_files.check_game),
    "Look at single games": (single_games.trace, single_games.replay),
    "Come back to a study": (studies.run, studies.report),
}
_DO_NOT_WRAP = "\b"  # click's mark for a paragraph of help

# The two classes below take click's context and formatter. Those have other types in each release of typer.


class _GroupedCommands(TyperGroup):
    """Lists the commands under the headings of their groups."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        name_width = max(len(name) for name in self.commands)
        for heading in _GROUPS:
            rows = [
                (name.ljust(name_width), command.get_short_help_str(limit=formatter.width))
                for name, command in self.commands.items()
                if getattr(command, "rich_help_panel", None) == heading
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parses as usual, and then looks for what that hides: an empty path, or a flag with several values."""
        words = list(args)
        rest = super().parse_args(ctx, args)
        if ctx.resilient_parsing:  # a shell is asking what could come next
            return rest

        single = [each for each in self.params if isinstance(each, TyperOption) and not (each.multiple or each.is_flag)]
        keeping_all = copy(self)
        keeping_all.params = [_as_repeatable(each) if each in single else each for each in self.params]
        values_by_name, _, _ = keeping_all.make_parser(ctx).parse_args(words)
        for parameter in self.params:
            typed = values_by_name.get(parameter.name or "")
            if parameter.metavar not in ("FILE", "FILE...", "DIR") or typed is None:
                continue
            if parameter in single:
                read_path(typed[-1], parameter.opts[0])
            else:
                for path in typed if parameter.nargs == -1 else [typed]:
                    read_path(path, str(parameter.metavar).rstrip("."))
        for flag in single:
            _note_repeated_flag(str(self.name), flag.opts[0], values_by_name.get(flag.name or "", []))
        return rest

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        """Keeps the example on one line, so that it can be copied."""
        self.help = (self.help or "").replace("\n\nExample:", f"\n\n{_DO_NOT_WRAP}\nExample:")
        super().format_help_text(ctx, formatter)


def _as_repeatable(flag: TyperOption) -> TyperOption:
    repeatable = copy(flag)
    repeatable.multiple = True
    return repeatable


def _note_repeated_flag(command: str, flag: str, values: Sequence[str]) -> None:
    """Gives the note if the flag got different values."""
    if len(set(values)) > 1:
        takes_list = flag == "--lives" or (flag == "--players" and command in ("sweep", "matrix", "variants"))
        way_out = f" For all of them, write {flag} {shlex.quote(','.join(values))}." if takes_list else ""
        note(f"Note: {flag} takes one value, so only the last is used: {flag} {shlex.quote(values[-1])}.{way_out}")


app = typer.Typer(
    name="cardsim",
    cls=_GroupedCommands,
    help=(
        f"Find out how to play the card games {listed([game.title for game in all_games()])}, "
        "by having the computer play them many times.\n\n"
        "A policy is a way of playing. It is built in, or else it is a bot of your own. "
        "A study is a command that plays many games to answer one question.\n\n"
        f"Start with: cardsim sweep {all_games()[0].name} --players 4"
    ),
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _heading, _commands in _GROUPS.items():
    for _command in _commands:
        app.command(cls=_Command, rich_help_panel=_heading)(_command)


def keep_only_command(name: str) -> None:
    """Drops the other commands, if there is one of this name. typer would read all their flags at every start."""
    named = [
        each for each in app.registered_commands if each.callback and each.callback.__name__ == name.replace("-", "_")
    ]
    if named and "_" not in name:
        app.registered_commands = named


@app.callback(invoke_without_command=True)
def _show_version(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        print(f"cardsim {__version__}")
        raise typer.Exit
