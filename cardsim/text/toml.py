"""Reads a TOML file that a person may have typed."""

import re
import tomllib
from pathlib import Path

from cardsim.errors import InputError
from cardsim.text.files import read_text_file
from cardsim.text.parsing import MAX_DEPTH, MAX_DIGITS

# A quoted text, or else a no-break space, which comes with text that was pasted from a web page.
# The closing quote may be missing, or else the search would start again at each escaped quote.
_TEXT_OR_NO_BREAK_SPACE = re.compile(r""""(?:[^"\\\n]|\\.)*"?|'[^'\n]*'|\N{NO-BREAK SPACE}""")
# TOML's reader takes memory by the square of a dotted key's length, so such a key must be refused before it is read.
_KEY_PAST_THE_DEPTH = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")


def read_toml(path: Path, limit: int, on_quotes: str) -> tuple[str, dict[str, object]]:
    """Returns a file's text and its keys. One of more than `limit` bytes is refused. `on_quotes` helps with errors."""
    typed = read_text_file(path, limit)
    text = _TEXT_OR_NO_BREAK_SPACE.sub(lambda found: " " if found[0].isspace() else found[0], typed)
    too_deep = InputError(f"{path} is nested past the limit of {MAX_DEPTH} levels.")
    if _KEY_PAST_THE_DEPTH.search(text):
        raise too_deep
    try:
        return text, tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. {on_quotes} "
            "A decimal is written with a point, and true and false are lower case."
        ) from None
    except ValueError:
        raise InputError(f"{path} has a number that is past the limit of {MAX_DIGITS} digits.") from None
