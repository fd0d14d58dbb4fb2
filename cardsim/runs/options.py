"""The options that several studies share. `study.py` says which study takes which, and has their own options.

An option is one line of a TypedDict. Its type is what a Python call may pass, and its `Flag` makes it a flag of the
command and a key of an experiment file. Every `--help` loads this module, so it imports nothing slow.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Annotated, Generic, TypedDict, TypeVar

from cardsim.compiled.threads import Progress
from cardsim.text.options import Option
from cardsim.text.parsing import DEFAULT_SEED

ValueT = TypeVar("ValueT")

# What the public functions take.
Policy = str | Callable[..., object]
Policies = Sequence[Policy] | Mapping[str, Policy]  # a mapping gives the players names
Count = int | float | str
Sizes = int | str | Iterable[int]
Rules = Mapping[str, object]
NamedValues = str | Sequence[str] | Mapping[str, object]  # as text, each is NAME=VALUE
File = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Flag:
    key: str  # in a Python call, and in a file
    metavar: str  # empty for a switch
    help: str  # it says what the default is
    default: object = None
    is_repeated: bool = False
    short_name: str = ""  # where the flag is not spelled as its key

    @property
    def name(self) -> str:
        return self.short_name or "--" + self.key.replace("_", "-")


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnFlag(Flag, Generic[ValueT]):
    """An option that only its own study needs to understand. `Experiment.value_of` gives its value."""

    read: Callable[[object], ValueT]  # it raises InputError for a bad value
    only_judges: bool = False  # whether a run with another value can go on from the stored games


@dataclass(frozen=True, eq=False)
class SizesFlag(Flag):
    """A --players that takes several numbers."""

    tries_all: bool = False  # by default


def read_switch(given: object, key: str) -> bool:
    return bool(Option(key, default=False, meaning="").read(given))


# Who plays

POLICY_SYNTAX = "Write NAME or NAME:key=value for a built-in one, and FILE.py:FUNCTION or exec:COMMAND for a bot."
SEVERAL_FIELDS = "Repeat it to seat different opponents. To name one, write Anna=POLICY."
ONE_SEAT_EACH = "With several --field, the default is one seat for each player."
USUAL_POLICY = "the game's usual policy (see `cardsim games`)"
SIZES = "The numbers of players to try, as in 4, 2..9 or 2,4."

POLICIES = Flag("policies", "POLICY...", f"Two or more policies. {POLICY_SYNTAX}", is_repeated=True)
POLICY = Flag(
    "policies",
    "POLICY",
    f"The policy to study. {POLICY_SYNTAX} Default: {USUAL_POLICY}.",
    is_repeated=True,
    short_name="--policy",
)
POLICY_PER_SEAT = replace(
    POLICY,
    help="The policy for the first seat. Repeat it for the next seats. Given once and without --field, it fills every "
    f"seat. {POLICY_SYNTAX}",
)
FIELD = Flag("field", "POLICY", f"How the opponents play. {SEVERAL_FIELDS} Default: {USUAL_POLICY}.", is_repeated=True)
OTHER_SEATS = replace(FIELD, help=f"How the opponents play. They get the seats that --policy leaves. {SEVERAL_FIELDS}")
PEOPLE = Flag(
    "people", "FILE", "Play against the people in this file from `cardsim learn`. A --field can replace one by name."
)
PEOPLE_AS_POLICIES = replace(PEOPLE, help="Add the people in this file from `cardsim learn` to the policies.")
KEEP_ORDER = Flag("keep_order", "", "Keep the same neighbours, in the order given. Who starts still rotates.", False)

PLAYERS = Flag("players", "N", f"The number of players. Default: 4. {ONE_SEAT_EACH}")
PLAYERS_WITHOUT_FIELD = Flag("players", "N", "The number of players. Default: 4.")
ALL_SIZES = SizesFlag("players", "RANGE", f"{SIZES} Default: all that the game allows. {ONE_SEAT_EACH}", tries_all=True)

# What is played

VARY = Flag(
    "vary",
    "NAME=RANGE",
    "A parameter of the policy and the values to try, as in knock=20..30. "
    "A step comes after a colon, as in recall=0..1:0.25.",
    is_repeated=True,
)
RULES = Flag(
    "rules",
    "KEY=VALUE",
    "Change a house rule. Repeat it for more. `cardsim rules GAME` lists them.",
    is_repeated=True,
    short_name="--rule",
)
PRESET = Flag("preset", "NAME", "Start from a named set of house rules. Any --rule overrides it.")
SEED = Flag(
    "seed", "N", f"Decides the shuffles. The same seed gives the same result. Default: {DEFAULT_SEED}.", DEFAULT_SEED
)


def games_flag(default: int, counted: str = "in all") -> Flag:
    """`counted` says what the games are counted over, such as "for each policy"."""
    help = f"How many games to play {counted}, as in 500k or 1e6. Default: {default:,}."
    return Flag("games", "COUNT", help, default)


# How it is run

ABOUT_THREADS = "How many cores to use. It never changes the result. Default: all."
THREADS = Flag("threads", "N", f"{ABOUT_THREADS} A bot that is not compiled gets processes in place of threads.")
OUT = Flag(
    "out", "DIR", "Save the results and a report with charts here. If the run stops, the same command resumes it."
)
OVERWRITE = Flag(
    "overwrite", "", "Replace saved results that this run cannot resume, and any other file in its way.", False
)
DECIMAL_COMMA = Flag(
    "decimal_comma", "", "Write CSV with semicolons and decimal commas, for a Nordic or German Excel.", False
)
ALLOW_LARGE = Flag("allow_large", "", "Allow more than 20 billion games.", False)
SCHEDULER = Flag("scheduler", "ADDRESS", "Play on this Dask cluster. Use only one that you trust.")
EXPORT = Flag("export", "FILE", "Also write a CSV file with a row for each game.")
EXPORT_DECISIONS = Flag("export_decisions", "FILE", "Also write a CSV file with a row for each decision.")


class RunOptions(TypedDict, total=False):
    """How any study is run. None of it changes the result, and an experiment file holds none of it."""

    threads: Annotated[int | None, THREADS]
    out: Annotated[File | None, OUT]
    overwrite: Annotated[bool, OVERWRITE]
    decimal_comma: Annotated[bool, DECIMAL_COMMA]
    allow_large: Annotated[bool, ALLOW_LARGE]
    scheduler: Annotated[str | None, SCHEDULER]
    processes: bool
    progress: Progress | None


class ExportingOptions(RunOptions, total=False):
    """How an experiment file is run. Only `simulate` can export its games."""

    export: Annotated[File | None, EXPORT]
    export_decisions: Annotated[File | None, EXPORT_DECISIONS]


class StudyOptions(RunOptions, total=False):
    """What every study takes."""

    rules: Annotated[Rules | None, RULES]
    preset: Annotated[str | None, PRESET]
    seed: Annotated[int, SEED]


def keywords_of(record: type) -> list[str]:
    """Returns the options of a record. Those that all studies take come last, and the running options last of all."""
    return sorted(
        record.__annotations__, key=lambda key: (key in StudyOptions.__annotations__, key in RunOptions.__annotations__)
    )


def flags_of(record: type) -> dict[str, Flag]:
    """Returns a record's flags, by their keys. An option that is only for Python has none."""
    annotations = [record.__annotations__[key] for key in keywords_of(record)]
    return {flag.key: flag for each in annotations for flag in getattr(each, "__metadata__", ())}
