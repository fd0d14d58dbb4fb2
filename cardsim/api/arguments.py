"""The types of the public functions' arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TypedDict

from cardsim.compiled.threads import Progress

Policy = str | Callable[..., object]
# Several policies. A mapping gives the players names.
Policies = Sequence[Policy] | Mapping[str, Policy]
Count = int | float | str
Sizes = int | str | Iterable[int]
Rules = Mapping[str, object]
Vary = str | Sequence[str] | Mapping[str, object]
Limits = str | Sequence[str] | Mapping[str, object]
File = str | PathLike[str]


class RunOptions(TypedDict, total=False):
    """How a study is run. None of it changes the result."""

    out: File | None
    threads: int | None
    processes: bool
    scheduler: str | None
    overwrite: bool
    decimal_comma: bool
    allow_large: bool
    progress: Progress | None


class Options(RunOptions, total=False):
    """What every study takes."""

    games: Count | None
    seed: int
    rules: Rules | None
    preset: str | None
