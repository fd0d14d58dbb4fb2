"""The commands that list what there is, and those that make a new policy."""

from importlib import resources
from pathlib import Path
from typing import Annotated, Any

import typer

from cardsim.cli import flags
from cardsim.cli.output import paragraph, print_json, table, working
from cardsim.core.registry import all_games, find_game
from cardsim.errors import InputError
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.options import Option
from cardsim.text.wording import spell_value

_MOST_PARAMETERS = 16


def _described(option: Option) -> dict[str, Any]:
    return {"name": option.name, "default": option.default, "values": option.valid_values, "meaning": option.meaning}


def _print_options(options: tuple[Option, ...], indent: str) -> None:
    for option in options:
        paragraph(f"{option.name}={spell_value(option.default)}  ({option.valid_values})", indent)
        paragraph(option.meaning, indent + "    ")


def games(as_json: flags.Json = False) -> None:
    """List the games."""
    rows = [
        {
            "name": game.name,
            "players": list(game.players),
            "also_known_as": list(game.also_known_as),
            "usual_policy": game.usual_policy,
        }
        for game in all_games()
    ]
    if as_json:
        print_json({"games": rows})
    else:
        table(
            [
                row
                | {
                    "players": f"{game.players[0]} to {game.players[-1]}",
                    "also_known_as": ", ".join(game.also_known_as),
                }
                for row, game in zip(rows, all_games(), strict=True)
            ]
        )
        print("\nFor more, see `cardsim rules GAME` and `cardsim policies GAME`.")


def policies(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="Default: every game.", show_default=False)] = None,
    as_json: flags.Json = False,
) -> None:
    """List the built-in policies and their parameters."""
    found = {each: each.load_policies() for each in ([find_game(game)] if game else all_games())}
    if as_json:
        rows = [
            {
                "game": each.name,
                "name": policy.name,
                "description": policy.description,
                "parameters": list(map(_described, policy.options)),
            }
            for each, builtins in found.items()
            for policy in builtins
        ]
        print_json({"policies": rows})
        return
    for each, builtins in found.items():
        print(f"{each.title} ({each.name})")
        for policy in builtins:
            print(f"\n  {policy.name}")
            paragraph(" ".join(policy.description.split()), "    ")
            is_long = len(policy.options) > _MOST_PARAMETERS
            _print_options(policy.options[:1] if is_long else policy.options, "      ")
            if is_long:
                print(f"      ... and so on, up to {policy.options[-1].name}")
        print()
    print("Set parameters as NAME:key=value,key=value. `cardsim new-policy GAME` starts a bot of your own.")


def rules(game: flags.Game, as_json: flags.Json = False) -> None:
    """Explain a game and its house rules."""
    found = find_game(game)
    if as_json:
        print_json({"game": found.name, "rules": list(map(_described, found.house_rules)), "presets": found.presets})
        return
    paragraph(f"{found.title}, for {found.players[0]} to {found.players[-1]} players. {found.summary}")
    print("\nHouse rules, at their defaults. Change one with --rule KEY=VALUE.\n")
    _print_options(found.house_rules, "  ")
    for name in found.presets:
        print(f"\n--preset {name}: {found.describe_rules(found.read_rules(preset=name))}")


def new_policy(
    game: flags.Game,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")] = Path("my_bot.py"),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a working bot to start from."""
    found = find_game(game)
    if file.suffix != ".py":
        raise InputError(f"A bot's file name ends in .py, as in {file.name}.py.")
    check_new_file(file, overwrite)
    starter = resources.files(found.package).joinpath("starter.py").read_text("utf-8")
    write_atomically(file, starter.replace("FILE.py", file.name.replace("\\", "").replace('"', "")))
    print(f"Wrote {file}. Try it:\n\n  cardsim compare {found.name} {file}:decide {found.usual_policy}")


def train(
    game: flags.Game,
    out: Annotated[Path, flags.text("The file for the weights.", "FILE")],
    episodes: Annotated[
        str | None, flags.text("Rounds or games to learn from. Default: as for the shipped expert.", "COUNT")
    ] = None,
    against: Annotated[
        list[str] | None,
        flags.text("Learn only against this policy, and not against itself; repeatable.", "POLICY"),
    ] = None,
    start: Annotated[str | None, flags.text("Go on from these weights: a file, or `shipped`.", "FILE")] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = "1",
    threads: Annotated[
        str | None, flags.text("Accepted as elsewhere; training uses one, so that it can be repeated.", "N")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Train weights for the policy expert, under any house rules.

    With the defaults it rebuilds the shipped weights, which takes up to half an hour.

    Example: cardsim train trettien --preset schwimmen --start shipped --episodes 10M --out schwimmen.npz
    """
    from cardsim.api import studies as api
    from cardsim.runs.workers import read_threads

    found = find_game(game)
    read_threads(threads)
    given: dict[str, Any] = {"episodes": episodes, "against": against, "start": start, "rules": rules, "seed": seed}
    with working(found.load_training().EPISODE_NAME) as progress:
        api.train(game, out, preset=preset, overwrite=overwrite, progress=progress, **given)
    print(f"Wrote {out}. Measure it:\n\n  cardsim compare {found.name} expert:weights={out} expert")


COMMANDS = (games, policies, rules, new_policy, train)
