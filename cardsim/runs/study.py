"""Declares each study: a record of its options, and the files that its reports have.

The record gives the study's command, the keywords of its function, and the keys of its experiment files. Its docstring
is the command's help. The module of the same name in `cardsim.studies` plays the study and reports on it.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated

from cardsim.errors import unknown_name
from cardsim.runs.options import (
    ALL_SIZES,
    EXPORT,
    EXPORT_DECISIONS,
    FIELD,
    KEEP_ORDER,
    OTHER_SEATS,
    PEOPLE,
    PEOPLE_AS_POLICIES,
    PLAYERS,
    PLAYERS_WITHOUT_FIELD,
    POLICIES,
    POLICY,
    POLICY_PER_SEAT,
    SIZES,
    VARY,
    Count,
    File,
    Flag,
    NamedValues,
    OwnFlag,
    Policies,
    Policy,
    Sizes,
    SizesFlag,
    StudyOptions,
    flags_of,
    games_flag,
    read_switch,
)
from cardsim.text.options import Option
from cardsim.text.parsing import fold, read_bounds, read_count, read_settings

MAX_SERIES_LENGTH = 100_000
MAX_SECONDS = 3600  # of a turn or a deal

# Every report has these files.
MAIN_PAGE = "index.html"
SUMMARY_PAGE = "README.md"
EXPERIMENT_FILE = "experiment.toml"


class SimulateOptions(StudyOptions, total=False):
    """See who wins at one table, and how the games go.

    Example: cardsim simulate trettien --policy threshold:knock=28 --field threshold:knock=25
    """

    field: Annotated[Policy | Policies | None, OTHER_SEATS]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[int | None, PLAYERS]
    keep_order: Annotated[bool, KEEP_ORDER]
    export: Annotated[File | None, EXPORT]
    export_decisions: Annotated[File | None, EXPORT_DECISIONS]
    games: Annotated[Count | None, games_flag(100_000)]


class SweepOptions(StudyOptions, total=False):
    """Find a parameter's best value, such as the hand to knock at.

    It tries each value at each table size, and names those that could be best. The value that won most is then
    tested again on new deals.

    With two --vary it tries every combination. The second may be a house rule. If you vary only house rules, it runs
    as `cardsim variants`.

    Example: cardsim sweep trettien --vary knock=20..30 --vary swaps=hasty,patient --players 2..9 --out out/sweep
    """

    vary: Annotated[NamedValues | None, VARY]
    field: Annotated[Policy | Policies | None, FIELD]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[Sizes | None, ALL_SIZES]
    keep_order: Annotated[bool, KEEP_ORDER]
    games: Annotated[Count | None, games_flag(100_000, "for each value and table size")]


_PRECISION = Flag(
    "precision", "SHARE", "Play until each difference is known this exactly. 0.002 means ±0.2 percentage points."
)
_MAX_GAMES = Flag("max_games", "COUNT", "With --precision, stop after so many games for each policy. Default: 100M.")


class CompareOptions(StudyOptions, total=False):
    """Tell whether one policy is better than another.

    Each policy plays the same deals against the same opponents.

    Example: cardsim compare trettien threshold:knock=25 threshold:knock=28 --precision 0.002
    """

    field: Annotated[Policy | Policies | None, FIELD]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[int | None, PLAYERS]
    precision: Annotated[float | None, _PRECISION]
    max_games: Annotated[Count | None, _MAX_GAMES]
    keep_order: Annotated[bool, KEEP_ORDER]
    games: Annotated[Count | None, games_flag(200_000, "for each policy")]


class MatrixOptions(StudyOptions, total=False):
    """Find a way to play that no single player gains by leaving.

    One player tries each choice, while all the others make one and the same. That shows the best reply to each
    choice, and what it gains. A choice is stable if no reply gains anything.

    The choices are the values of --vary. To set whole policies against each other, repeat --policy instead.

    Example: cardsim matrix trettien --vary knock=20..30 --players 2,4 --out out/matrix
    """

    vary: Annotated[NamedValues | None, VARY]
    people: Annotated[File | None, PEOPLE_AS_POLICIES]
    players: Annotated[Sizes | None, replace(ALL_SIZES, help=f"{SIZES} Default: all that the game allows.")]
    games: Annotated[Count | None, games_flag(100_000, "for each pair of choices and table size")]


class LeagueOptions(StudyOptions, total=False):
    """Rank policies by having them play each other.

    Example: cardsim league hopp-i-havet random greedy memory expert --players 3
    """

    people: Annotated[File | None, PEOPLE_AS_POLICIES]
    players: Annotated[int | None, PLAYERS_WITHOUT_FIELD]
    games: Annotated[Count | None, games_flag(200_000)]


LENGTH = OwnFlag(
    "length",
    "N",
    "How many games a series has. Shorter series are shown too. Default: 20.",
    default=20,
    read=partial(read_count, what="The length of a series", high=MAX_SERIES_LENGTH),
)


class SeriesOptions(StudyOptions, total=False):
    """Find each player's chance to win a series of games.

    Each game that a player wins scores a point, and the highest total wins the series.

    Example: cardsim series trettien --policy threshold:knock=28 --field threshold:knock=20 --length 50
    """

    field: Annotated[Policy | Policies | None, OTHER_SEATS]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[int | None, PLAYERS]
    length: Annotated[Count | None, LENGTH]
    keep_order: Annotated[bool, KEEP_ORDER]
    games: Annotated[Count | None, games_flag(1_000_000, "in all the series together")]


def _read_limits(given: object) -> tuple[tuple[str, str], ...]:
    """Returns each figure with its bounds, as in 10..20."""
    return tuple((name, read_bounds(bounds, name).spelling) for name, bounds in read_settings(given, "limit").items())


def _seconds_flag(key: str, default: int, doing: str) -> OwnFlag[float]:
    seconds = Option(key, default, meaning="", span=(0, MAX_SECONDS), whole=False)
    help = f"How long people take {doing}. Default: {default}."
    return OwnFlag(key, "N", help, default, read=lambda given: float(seconds.read(given)), only_judges=True)


_SKILLED_POLICY = replace(
    POLICY, help="The skilled player. What it wins above a fair share measures skill. Default: expert."
)
_VARY_RULE = replace(
    VARY,
    metavar="RULE=RANGE",
    help="A house rule and the values to try, as in lives=1..5. Repeat it to try every combination, up to 64.",
)
_AGAINST = Flag(
    "against",
    "RULES",
    "Compare with one other set of rules, in place of --vary. Give a preset or KEY=VALUE. "
    "Repeat it to change more rules in that set.",
    is_repeated=True,
)
RANK_BY: OwnFlag[str | None] = OwnFlag(
    "rank_by",
    "FIGURE",
    "What to rank by: skill, seat_gap (the best seat's lead), minutes, waiting (of the first player out), "
    "or a rate such as rounds_stalled. Skill ranks highest first, and the others lowest first. "
    "Add :high or :low to change that. Default: skill.",
    read=fold,
    only_judges=True,
)
LIMITS = OwnFlag(
    "limits",
    "FIGURE=LOW..HIGH",
    "Rank first the rule sets within this limit, as in minutes=10..20 or waiting=..5. Repeat it for more.",
    default=(),
    is_repeated=True,
    short_name="--limit",
    read=_read_limits,
    only_judges=True,
)
# With other seconds, only the jobs that sum them play again.
SECONDS_PER_TURN = _seconds_flag("seconds_per_turn", 6, "for a turn")
SECONDS_PER_DEAL = _seconds_flag("seconds_per_deal", 30, "to shuffle, deal and score")


class VariantsOptions(StudyOptions, total=False):
    """Show what house rules do to the game, and rank them.

    For each set of rules it shows how much skill counts, how fair the seats are, and how long a game lasts. It also
    shows how long players wait, how often games tie or stall, and the best simple way to play.

    Example: cardsim variants scat --vary lives=1..3 --vary knocker_penalty=1,2 --limit minutes=10..20
    """

    vary: Annotated[NamedValues | None, _VARY_RULE]
    against: Annotated[NamedValues | None, _AGAINST]
    field: Annotated[Policy | Policies | None, FIELD]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[Sizes | None, SizesFlag("players", "RANGE", f"{SIZES} Default: 4.")]
    keep_order: Annotated[bool, KEEP_ORDER]
    games: Annotated[Count | None, games_flag(50_000, "for each rule set and table size")]
    rank_by: Annotated[str | None, RANK_BY]
    limits: Annotated[NamedValues | None, LIMITS]
    seconds_per_turn: Annotated[float | None, SECONDS_PER_TURN]
    seconds_per_deal: Annotated[float | None, SECONDS_PER_DEAL]


class TuneOptions(StudyOptions, total=False):
    """Search for a policy's best parameters.

    It changes one parameter at a time, and then tests the winner on new deals. It searches all the parameters, unless
    --vary names some.

    Example: cardsim tune trettien --policy my_bot.py:decide --vary knock=17..30
    """

    vary: Annotated[NamedValues | None, VARY]
    field: Annotated[Policy | Policies | None, FIELD]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[int | None, PLAYERS]
    keep_order: Annotated[bool, KEEP_ORDER]
    games: Annotated[Count | None, games_flag(50_000, "for each value tried")]


SWAPS: OwnFlag[str | None] = OwnFlag(
    "swaps",
    "WAY",
    "How you swap: hasty, patient, careful or expert. `cardsim policies GAME` explains them. "
    "Default: hasty, or with --page the habits that help most.",
    read=fold,
)
PAGE = OwnFlag(
    "page",
    "",
    "Make a page to play by: a few rules, each with a picture. --out saves it as page.html.",
    default=False,
    read=partial(read_switch, key="page"),
)


class ChartOptions(StudyOptions, total=False):
    """Make a chart to print, which says when to knock.

    It gives the hand to knock at for each turn and number of players left. It is made for your rules and opponents.

    Example: cardsim chart trettien --page --field Anna=early --field Bo=holdout --field Kim=child --out out/ours
    """

    field: Annotated[Policy | Policies | None, FIELD]
    people: Annotated[File | None, PEOPLE]
    players: Annotated[int | None, PLAYERS]
    keep_order: Annotated[bool, KEEP_ORDER]
    swaps: Annotated[str | None, SWAPS]
    page: Annotated[bool, PAGE]
    games: Annotated[Count | None, games_flag(50_000, "for each value tried")]


class OddsOptions(StudyOptions, total=False):
    """Show how often each kind of hand is dealt.

    It sets the exact odds beside those of simulated deals.

    Example: cardsim odds trettien --rule deck=36
    """

    players: Annotated[int | None, PLAYERS_WITHOUT_FIELD]
    games: Annotated[Count | None, games_flag(1_000_000)]


@dataclass(frozen=True)
class Study:
    name: str
    options: type  # its record
    policies: Flag | None  # the argument after the game, if its function has one
    # What all its reports have, beyond the table "results". A user's file of such a name is noticed before the games.
    charts: tuple[str, ...]
    tables: tuple[str, ...] = ()

    @cached_property
    def flags(self) -> dict[str, Flag]:
        """By their keys."""
        first = {self.policies.key: self.policies} if self.policies else {}
        return first | flags_of(self.options)

    @property
    def report_files(self) -> list[str]:
        """The files that all its reports have."""
        tables = [f"{name}.csv" for name in ("results", *self.tables)]
        charts = [f"{name}.{suffix}" for name in self.charts for suffix in ("png", "svg")]
        return [MAIN_PAGE, SUMMARY_PAGE, EXPERIMENT_FILE, *tables, *charts]


STUDIES = (
    Study("chart", ChartOptions, None, charts=(), tables=("fresh",)),
    Study("compare", CompareOptions, POLICIES, charts=("differences",), tables=("entrants", "details")),
    Study("league", LeagueOptions, POLICIES, charts=("ranking",), tables=("differences",)),
    Study("matrix", MatrixOptions, POLICY, charts=("matrix", "regret"), tables=("regret", "stable")),
    Study("odds", OddsOptions, None, charts=("odds",)),
    Study("series", SeriesOptions, POLICY_PER_SEAT, charts=("series",)),
    Study("simulate", SimulateOptions, POLICY_PER_SEAT, charts=("seats",), tables=("seats", "places", "details")),
    Study("sweep", SweepOptions, POLICY, charts=("win_share",), tables=("best",)),
    Study("tune", TuneOptions, POLICY, charts=("search",), tables=("parameters",)),
    Study(
        "variants",
        VariantsOptions,
        _SKILLED_POLICY,
        charts=("ranking", "length", "seats", "skill", "best"),
        tables=("figures", "times", "best", "ranking", "seats"),
    ),
)


def find_study(name: object) -> Study:
    by_name = {study.name: study for study in STUDIES}
    if fold(name) not in by_name:
        raise unknown_name("study", name, by_name)
    return by_name[fold(name)]
