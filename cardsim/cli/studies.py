"""The commands that run a study. Each only declares its flags and help, and `study_commands` does the rest."""

from pathlib import Path
from typing import Annotated

from cardsim.cli import flags
from cardsim.cli.flags import argument, option, switch
from cardsim.cli.study_commands import file_command, show_result, study_command


@study_command
def simulate(
    game: flags.Game,
    policies: flags.PolicyPerSeat = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    keep_order: flags.KeepOrder = False,
    export: flags.Export = None,
    export_decisions: flags.ExportDecisions = None,
    games: Annotated[str | None, flags.games()] = None,
) -> None:
    """Play one table: who wins, and how the games go.

    Example: cardsim simulate trettien --policy threshold:knock=28 --field threshold:knock=25
    """


@study_command
def sweep(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    field: flags.Field = None,
    players: flags.Sizes = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("per row")] = None,
) -> None:
    """Try one or two parameters' values at each table size.

    It names the values that could be best, and confirms its pick on fresh deals. With two --vary it tries every
    combination, and the second may be a house rule. If --vary names only a house rule, it runs as `variants`.

    Example: cardsim sweep trettien --vary knock=20..30 --vary swaps=hasty,patient --players 2..9 --out out/knock
    """


@study_command
def compare(
    game: flags.Game,
    policies: flags.Policies,
    field: flags.Field = None,
    players: flags.Players = None,
    precision: Annotated[str | None, option("SHARE", "Play until each difference is known to within this.")] = None,
    max_games: Annotated[
        str | None, option("COUNT", "The cap on games per policy under --precision. Default: 100M.")
    ] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("per policy")] = None,
) -> None:
    """Tell whether one policy is better than another.

    Each meets the field on the same deals.

    Example: cardsim compare trettien threshold:knock=25 threshold:knock=28 --precision 0.002
    """


@study_command
def matrix(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    players: flags.Sizes = None,
    games: Annotated[str | None, flags.games("per cell")] = None,
) -> None:
    """Set every candidate against every field.

    It finds the best replies, the regret of each field, and what is stable. The candidates are one policy's
    values, or several policies.

    Example: cardsim matrix trettien --vary knock=20..30 --players 2,4 --out out/matrix
    """


@study_command
def league(
    game: flags.Game,
    policies: flags.Policies,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games()] = None,
) -> None:
    """Rank any number of policies at mixed tables.

    Example: cardsim league hopp-i-havet random greedy memory expert --players 3
    """


@study_command
def series(
    game: flags.Game,
    policies: flags.PolicyPerSeat = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    length: Annotated[str | None, option("N", "Games in a series. Shorter ones are shown too. Default: 20.")] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("in all")] = None,
) -> None:
    """Find each policy's chance to take a points series.

    Example: cardsim series trettien --policy threshold:knock=28 --field threshold:knock=20 --length 50
    """


@study_command
def variants(
    game: flags.Game,
    vary: Annotated[
        list[str] | None,
        option(
            "RULE=RANGE",
            "A house rule and its values, as in lives=1..5. Repeat it to play every combination, up to 64.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None, option("RULES", "Or the other rule set: a preset or KEY=VALUE. Several make one set.")
    ] = None,
    policies: Annotated[
        list[str] | None,
        option("POLICY", "The better policy, whose edge measures skill. Default: expert.", "--policy"),
    ] = None,
    field: flags.Field = None,
    players: Annotated[str | None, option("RANGE", "Table sizes, as in 4 or 2..9. Default: 4.")] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("per table")] = None,
    rank_by: Annotated[
        str | None,
        option(
            "FIGURE",
            "skill (the default, highest first), or seat_gap, minutes, waiting or a rate (lowest first). "
            "Add :high or :low to pick the order.",
        ),
    ] = None,
    limits: Annotated[
        list[str] | None,
        option(
            "FIGURE=LOW..HIGH", "Put first those that fit, as in minutes=10..20 or waiting=..5; repeatable.", "--limit"
        ),
    ] = None,
    seconds_per_turn: Annotated[str | None, option("N", "For the minutes. Default: 6.")] = None,
    seconds_per_deal: Annotated[str | None, option("N", "With shuffling and scoring. Default: 30.")] = None,
) -> None:
    """Show what house rules do to the game, and rank them.

    It compares the worth of skill, seat fairness, length, waiting, ties, stalls and the best simple play.

    Example: cardsim variants scat --vary lives=1..3 --vary knocker_penalty=1,2 --limit minutes=10..20
    """


@study_command
def tune(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    field: flags.Field = None,
    players: flags.Players = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("per value tried")] = None,
) -> None:
    """Search for a policy's best parameters.

    It tries one parameter at a time, all of them unless --vary names some, and confirms the winner on fresh deals.

    Example: cardsim tune trettien --policy my_bot.py:decide --vary knock=17..30
    """


@study_command
def chart(
    game: flags.Game,
    field: flags.Field = None,
    players: flags.Players = None,
    keep_order: flags.KeepOrder = False,
    swaps: Annotated[
        str | None,
        option("WAY", "How you swap: hasty, patient, careful or expert. Default: hasty. A page picks its own habits."),
    ] = None,
    page: Annotated[
        bool, switch("--page", "Make one page to play by, which has swapping habits too. With --out it is page.html.")
    ] = False,
    games: Annotated[str | None, flags.games("per value tried")] = None,
) -> None:
    """Compute a knock chart, or a whole page, to print.

    The chart gives the hand to knock at by turn and players left, for your rules and opponents.

    Example: cardsim chart trettien --page --field Anna=early --field Bo=holdout --field Kim=child --out out/page
    """


@study_command
def odds(
    game: flags.Game,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games()] = None,
) -> None:
    """Show the exact odds of a dealt hand beside the simulated ones."""


@file_command
def run(
    file: Annotated[Path, argument("FILE", "An experiment file, such as a report's experiment.toml.")],
    export: flags.Export = None,
    export_decisions: flags.ExportDecisions = None,
) -> None:
    """Run the study that a TOML file describes."""


def report(
    folder: Annotated[Path, argument("DIR", "A folder that a study wrote with --out.")],
    overwrite: flags.OverwriteReport = False,
    decimal_comma: flags.DecimalComma = False,
    as_json: flags.Json = False,
) -> None:
    """Draw a stored study's report again, without playing."""
    from cardsim.api.running import redraw

    result = redraw(folder, overwrite, decimal_comma)
    show_result(result, folder.parent if folder.is_file() else folder, as_json)
