"""The commands that list what there is."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from cardsim.cli import flags
from cardsim.cli.output import print_json, print_paragraph, print_table
from cardsim.core.game import Game, all_games, open_game
from cardsim.text.options import Option
from cardsim.text.wording import spell_value

if TYPE_CHECKING:
    from cardsim.core.builtin import Builtin


def games(as_json: flags.Json = False) -> None:
    """List the games."""
    if as_json:
        print_json({"games": [_game_row(game, list(game.players), game.also_known_as) for game in all_games()]})
        return
    print_table([_game_row(game, _player_range(game), ", ".join(game.also_known_as)) for game in all_games()])
    print("\nFor more, see `cardsim rules GAME` and `cardsim policies GAME`. `cardsim new-game` starts your own.")


def rules(game: flags.Game, as_json: flags.Json = False) -> None:
    """Explain a game and its house rules."""
    found = open_game(game)
    if as_json:
        print_json({"game": found.name, "rules": _options_as_json(found.house_rules), "presets": found.presets})
        return
    print_paragraph(f"{found.title}, for {_player_range(found)} players. {found.summary(found.read_rules())}")
    print("\nHouse rules, at their defaults. Change one with --rule KEY=VALUE.\n")
    _print_options(found.house_rules, indent="  ")
    for name in found.presets:
        print(f"\n--preset {name}: {found.describe_rules(found.read_rules(preset=name))}")


def policies(
    game: Annotated[str | None, flags.game_argument("The game. Default: every game.")] = None,
    as_json: flags.Json = False,
) -> None:
    """List the built-in ways of playing, and their parameters."""
    from cardsim.core.builtin import builtins_of

    chosen_games = [open_game(game)] if game else all_games()
    if as_json:
        rows = [
            {
                "game": each.name,
                "name": policy.name,
                "description": policy.description,
                "parameters": _options_as_json(policy.options),
            }
            for each in chosen_games
            for policy in builtins_of(each)
        ]
        print_json({"policies": rows})
        return
    for each in chosen_games:
        _print_policies(each, builtins_of(each))
    if any("circuit" in policy.description for each in chosen_games for policy in builtins_of(each)):
        print("A circuit is one turn for each player.")
    print("Set parameters as NAME:key=value,key=value. `cardsim new-policy GAME` starts a bot of your own.")
    print("To seat different opponents, repeat --field, as in --field Anna=POLICY --field Bo=POLICY.")


def _game_row(game: Game, players: object, also_known_as: object) -> dict[str, object]:
    return {"name": game.name, "players": players, "also_known_as": also_known_as, "usual_policy": game.usual_policy}


def _player_range(game: Game) -> str:
    return f"{game.players[0]} to {game.players[-1]}"


def _print_policies(game: Game, builtins: Sequence["Builtin"]) -> None:
    print(f"{game.title} ({game.name})")
    for policy in builtins:
        print(f"\n  {policy.name}")
        print_paragraph(" ".join(policy.description.split()), indent="    ")
        indent = "      "
        # Of parameters whose names differ only in their digits, such as a chart's cells, it shows the first.
        for _, alike in groupby(policy.options, key=lambda option: re.sub(r"\d", "", option.name)):
            first, *others = alike
            _print_options([first], indent)
            if others:
                print(f"{indent}... and so on, up to {others[-1].name}")
    print()


def _print_options(options: Sequence[Option], indent: str) -> None:
    for option in options:
        print_paragraph(f"{option.name}={spell_value(option.default)}  ({option.valid_values})", indent)
        print_paragraph(_full_meaning(option), indent + "    ")


def _full_meaning(option: Option) -> str:
    return " ".join([option.meaning, *(f"{value}: {gloss}" for value, gloss in option.glosses.items())])


def _options_as_json(options: Sequence[Option]) -> list[dict[str, object]]:
    return [
        {
            "name": option.name,
            "default": option.default,
            "values": option.valid_values,
            "meaning": _full_meaning(option),
        }
        for option in options
    ]
