"""A fresh Python that works for this one. The two talk in pickles, over its standard input and output.

It never runs the user's script. So that script needs no `if __name__ == "__main__"`.
"""

import gc
import os
import pickle
import sys
from io import BufferedReader
from typing import IO

from cardsim.processes.child import ChildProcess

# It looks for modules where this process does, and so finds the same cardsim.
_PROGRAM = """
import gc, importlib, sys
gc.disable()
module, *sys.path[:] = sys.argv[1:]
importlib.import_module(module).serve()
"""
_GREETING = b"cardsim's pickles follow\n"


class PythonProcess(ChildProcess):
    """Calls the function `serve` of a module. That must call `take_standard_streams` and then `finish_starting`."""

    def __init__(self, module: str) -> None:
        super().__init__([sys.executable, "-c", _PROGRAM, module, *map(str, sys.path)])

    def skip_to_greeting(self) -> None:
        """Drops what a Python may print as it starts, as from `sitecustomize`. Call it before the first answer."""
        for line in self.output:
            if line.endswith(_GREETING):
                return


def send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


# In the new process


def take_standard_streams() -> tuple[BufferedReader, IO[bytes]]:
    """Returns the input and the output. From now on other code reads nothing, and prints to the error output."""
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    answers.write(_GREETING)
    answers.flush()
    return requests, answers


def finish_starting() -> None:
    """Turns the garbage collector on, and has it pass over all that is loaded by now.

    Searching the many objects of numba or matplotlib would slow both the start and the exit.
    """
    gc.freeze()
    gc.enable()
