"""Notes to the user, and the small pieces of English that messages and reports share."""

import logging
import shlex
from collections.abc import Sequence

from cardsim.text.parsing import is_command

ABOUT_INTERVALS = "Each ± or (low to high) is a 95% interval."
# For headings. A bare "points" could be taken for those of a hand.
PERCENTAGE_POINTS = "%\N{NO-BREAK SPACE}points"

_LOGGER = logging.getLogger("cardsim")


def note(message: str) -> None:
    """Tells the user something on stderr."""
    # With no handler set up, logging prints warnings and nothing milder.
    _LOGGER.warning(message)


def command_line(name: str, arguments: Sequence[object], flags: Sequence[object] = ()) -> str:
    """Returns a cardsim command. `flags` has each flag followed by its value, if it takes one."""
    # An argument that starts with a dash would be taken for a flag, unless it follows a bare --.
    has_dash = any(str(argument).startswith("-") for argument in arguments)
    words = [*flags, "--", *arguments] if has_dash else [*arguments, *flags]
    return shlex.join(["cardsim", name, *map(str, words)])


def listed(items: Sequence[object], conjunction: str = "and") -> str:
    """Returns items as a phrase, such as "a, b and c"."""
    *others, last = [str(item) for item in items]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    """Returns a phrase such as "1 game" or "2,000 games"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def capitalised(words: str) -> str:
    """Returns words that are to open a sentence."""
    return words[:1].upper() + words[1:]


def with_halves(value: object) -> str:
    """Returns a hand's value, or words that have one, with 30.5 written as 30½."""
    return str(value).replace(".5", "½")


def join_sentences(*sentences: str) -> str:
    """Returns sentences as one paragraph. Empty ones are left out."""
    return " ".join(sentence for sentence in sentences if sentence)


def fair_share(players: int) -> str:
    """Returns the part of the games that each of so many equal players wins, such as "25%" or "33.3%"."""
    return f"{100 / players:.3g}%"


def describe_fair_share(players: int) -> str:
    return f"A fair share among {players} players is {fair_share(players)}."


def describe_duration(seconds: float) -> str:
    """Returns a phrase such as "40 seconds" or "3 hours", to two digits."""
    units = {"day": 86_400, "hour": 3600, "minute": 60}
    unit = next((name for name, size in units.items() if seconds >= 2 * size), "second")
    count = seconds / units.get(unit, 1)
    return counted(round(float(f"{count:.2g}")), unit)


def spell_value(value: object) -> str:
    """Returns a setting's value as users type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def unrepeatable_warning(bots: Sequence[str]) -> str:
    """Returns the warning that goes with every figure of some bots."""
    who = f"the bot {bots[0]}" if len(bots) == 1 else f"the bots {listed(bots)}"
    cause = f"This result is not repeatable, since {who} made other moves when the same games were played twice."
    are_programs = all(map(is_command, bots))
    return f"{cause} {how_to_be_repeatable(are_programs)}"


def how_to_be_repeatable(is_program: bool) -> str:
    if is_program:
        return 'A program should take chance only from "random" in each question, and keep notes only under its "id".'
    return "A bot should take chance only from view.random(), and keep notes only in view.memory or a class's instance."
