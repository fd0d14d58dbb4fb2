"""Says what a shell may offer when Tab is pressed. typer does the rest.

All of it comes from the games' descriptions, so that no key press waits for numba.
"""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

import typer

from cardsim.core.game import Game, all_games
from cardsim.text.options import Option, Value
from cardsim.text.parsing import fold
from cardsim.text.wording import spell_value

# It is given the command line so far, and the word that is being typed. typer keeps the offers that start with it.
Completer = Callable[[typer.Context, str], list[str]]

_MOST_NUMBERS_OFFERED = 13
# bash makes a word of each of these signs, even in the middle of an argument.
_BASH_WORD_BREAKS = ("=", ":")


def games(ctx: typer.Context, incomplete: str) -> list[str]:
    return [game.name for game in all_games()]


def policies(ctx: typer.Context, incomplete: str) -> list[str]:
    """Offers the built-in policies, also after a player's name as in `Anna=`."""
    game = _typed_game(ctx)
    if game is None or ":" in incomplete:
        return []
    player, equals_sign, _ = incomplete.rpartition("=")
    return [f"{player}{equals_sign}{name}" for name in game.policy_names]


def trained_policies(ctx: typer.Context, incomplete: str) -> list[str]:
    game = _typed_game(ctx)
    return list(game.trained_policies) if game else []


def presets(ctx: typer.Context, incomplete: str) -> list[str]:
    game = _typed_game(ctx)
    return list(game.presets) if game else []


def house_rules(ctx: typer.Context, incomplete: str) -> list[str]:
    """Offers the rules as `NAME=`. Once only one fits, it offers its values, so the shell adds no space after the =."""
    game = _typed_game(ctx)
    if game is None:
        return []
    typed_name, equals_sign, _ = incomplete.partition("=")
    fitting = [rule for rule in game.house_rules if f"{rule.name}=".startswith(typed_name + equals_sign)]
    if len(fitting) != 1:
        return [f"{rule.name}=" for rule in fitting]
    [rule] = fitting
    return [f"{rule.name}={spell_value(value)}" for value in _values_of(rule)]


def presets_and_house_rules(ctx: typer.Context, incomplete: str) -> list[str]:
    return [*presets(ctx, incomplete), *house_rules(ctx, incomplete)]


def _typed_game(ctx: typer.Context) -> Game | None:
    # While the last flag still lacks its value, the arguments are left unread in `args`.
    typed = [fold(word) for word in (ctx.params.get("game"), *ctx.args)]
    return next((game for game in all_games() if fold(game.name) in typed), None)


def _values_of(rule: Option) -> Sequence[Value]:
    """Returns a rule's values. Of a long span of numbers it gives only the ends and the default."""
    if isinstance(rule.default, bool):
        return (True, False)
    if rule.span is None:
        return rule.choices
    lowest, highest = map(int, rule.span)
    every_number = range(lowest, highest + 1)
    numbers = every_number if len(every_number) <= _MOST_NUMBERS_OFFERED else (lowest, highest)
    return list(dict.fromkeys([*rule.choices, *numbers, rule.default]))


@contextmanager
def mending_bash_words() -> Iterator[None]:
    """While bash asks for offers, has typer see `lives=2` as one word, and gives bash only the part after the =."""
    if os.environ.get("_CARDSIM_COMPLETE") != "complete_bash":
        yield
        return
    words = os.environ.get("COMP_WORDS", "").split("\n")
    arguments, kept = _rejoined(words[: int(os.environ.get("COMP_CWORD", 0)) + 1])
    os.environ["COMP_WORDS"] = "\n".join(arguments)
    os.environ["COMP_CWORD"] = str(len(arguments) - 1)
    offers = io.StringIO()
    try:
        with redirect_stdout(offers):
            yield
    finally:
        for offer in offers.getvalue().splitlines():
            print(offer.removeprefix(kept))


def _rejoined(words: list[str]) -> tuple[list[str], str]:
    """Returns the arguments whole again, and the start of an offer that bash leaves as it was typed."""
    arguments: list[str] = []
    for word in words:
        continues_last = word and arguments and (word in _BASH_WORD_BREAKS or arguments[-1].endswith(_BASH_WORD_BREAKS))
        if continues_last:
            arguments[-1] += word
        else:
            arguments.append(word)

    replaced = "" if words[-1] in _BASH_WORD_BREAKS else words[-1]
    kept = arguments[-1].removesuffix(replaced)
    # typer itself leaves the flag out of its offers for `--rule=lives`.
    return arguments, kept.partition("=")[2] if kept.startswith("-") else kept
