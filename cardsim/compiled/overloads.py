"""Tells whether code other than numba's and ours has taught numba how to compile a function."""

import os
from pathlib import Path

import numba
from numba.core.typing.templates import _OverloadFunctionTemplate, builtin_registry

from cardsim.compiled.cache import PACKAGE_FOLDER

_TRUSTED_FOLDERS = (f"{Path(numba.__file__).parent}{os.sep}", f"{PACKAGE_FOLDER}{os.sep}")


def has_foreign_overloads() -> bool:
    """Such an overload could change the compiled code of any function."""
    overloads = [each for each in builtin_registry.functions if issubclass(each, _OverloadFunctionTemplate)]
    files = [overload._overload_func.__code__.co_filename for overload in overloads]
    return not all(file.startswith(_TRUSTED_FOLDERS) for file in files)
