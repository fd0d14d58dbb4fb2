"""Spells the commands that users are to copy into a shell."""

import shlex
from collections.abc import Sequence


def command_line(name: str, arguments: Sequence[object], flags: Sequence[object] = ()) -> str:
    """Returns a cardsim command. `flags` has each flag followed by its value, if it takes one."""
    # An argument that starts with a dash would be taken for a flag, unless it follows a bare --.
    has_dash = any(str(argument).startswith("-") for argument in arguments)
    words = [*flags, "--", *arguments] if has_dash else [*arguments, *flags]
    return shlex.join(["cardsim", name, *map(str, words)])
