"""Says in words what a bot raised, and on which of its own lines."""

import traceback

from cardsim.bots.own_code import OwnCode


def describe_error(error: BaseException, own_code: OwnCode) -> str:
    """Returns a phrase such as "KeyError on line 4 of bot.py: 'knock'"."""
    own_frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_own(frame.filename, own_code)]
    place = f" on line {own_frames[-1].lineno} of {own_frames[-1].filename}" if own_frames else ""
    message = f": {error}" if str(error) else ""
    return f"{type(error).__name__}{place}{message}"


def _is_own(file: str, own_code: OwnCode) -> bool:
    # Libraries make up code as they run, and their extension modules give the names of files that are not there.
    is_made_up = file == "<string>" or file.endswith((".pyx", ".pxi", ".pxd"))
    return own_code.has_file(file) and not is_made_up
