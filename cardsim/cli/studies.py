"""The commands that run a study. Each only declares its flags and help, and `study_commands` does the rest."""

from pathlib import Path
from typing import Annotated

from cardsim.cli import completion, flags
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
    """See who wins at one table, and how the games go.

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
    games: Annotated[str | None, flags.games("for each value and table size")] = None,
) -> None:
    """Find a parameter's best value, such as the hand to knock at.

    It tries each value at each table size, and names those that could be best. The value that won most is then
    tested again on new deals.

    With two --vary it tries every combination. The second may be a house rule. If you vary only house rules, it runs
    as `cardsim variants`.

    Example: cardsim sweep trettien --vary knock=20..30 --vary swaps=hasty,patient --players 2..9 --out out/sweep
    """


@study_command
def compare(
    game: flags.Game,
    policies: flags.Policies,
    field: flags.Field = None,
    players: flags.Players = None,
    precision: Annotated[
        str | None,
        option("SHARE", "Play until each difference is known this exactly. 0.002 means ±0.2 percentage points."),
    ] = None,
    max_games: Annotated[
        str | None, option("COUNT", "With --precision, stop after so many games for each policy. Default: 100M.")
    ] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("for each policy")] = None,
) -> None:
    """Tell whether one policy is better than another.

    Each policy plays the same deals against the same opponents.

    Example: cardsim compare trettien threshold:knock=25 threshold:knock=28 --precision 0.002
    """


@study_command
def matrix(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    players: Annotated[str | None, option("RANGE", f"{flags.SIZES} Default: all that the game allows.")] = None,
    games: Annotated[str | None, flags.games("for each pair of choices and table size")] = None,
) -> None:
    """Find a way to play that no single player gains by leaving.

    One player tries each choice, while all the others make one and the same. That shows the best reply to each
    choice, and what it gains. A choice is stable if no reply gains anything.

    The choices are the values of --vary. To set whole policies against each other, repeat --policy instead.

    Example: cardsim matrix trettien --vary knock=20..30 --players 2,4 --out out/matrix
    """


@study_command
def league(
    game: flags.Game,
    policies: flags.Policies,
    players: flags.PlayersWithoutField = None,
    games: Annotated[str | None, flags.games()] = None,
) -> None:
    """Rank policies by having them play each other.

    Example: cardsim league hopp-i-havet random greedy memory expert --players 3
    """


@study_command
def series(
    game: flags.Game,
    policies: flags.PolicyPerSeat = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    length: Annotated[
        str | None, option("N", "How many games a series has. Shorter series are shown too. Default: 20.")
    ] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("in all the series together")] = None,
) -> None:
    """Find each player's chance to win a series of games.

    Each game that a player wins scores a point, and the highest total wins the series.

    Example: cardsim series trettien --policy threshold:knock=28 --field threshold:knock=20 --length 50
    """


@study_command
def variants(
    game: flags.Game,
    vary: Annotated[
        list[str] | None,
        option(
            "RULE=RANGE",
            "A house rule and the values to try, as in lives=1..5. Repeat it to try every combination, up to 64.",
            offers=completion.house_rules,
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        option(
            "RULES",
            "Compare with one other set of rules, in place of --vary. Give a preset or KEY=VALUE. "
            "Repeat it to change more rules in that set.",
            offers=completion.presets_and_house_rules,
        ),
    ] = None,
    policies: Annotated[
        list[str] | None,
        flags.policy_option(
            "The skilled player. What it wins above a fair share measures skill. Default: expert.", "--policy"
        ),
    ] = None,
    field: flags.Field = None,
    players: Annotated[str | None, option("RANGE", f"{flags.SIZES} Default: 4.")] = None,
    keep_order: flags.KeepOrder = False,
    games: Annotated[str | None, flags.games("for each rule set and table size")] = None,
    rank_by: Annotated[
        str | None,
        option(
            "FIGURE",
            "What to rank by: skill, seat_gap (the best seat's lead), minutes, waiting (of the first player out), "
            "or a rate such as rounds_stalled. Skill ranks highest first, and the others lowest first. "
            "Add :high or :low to change that. Default: skill.",
        ),
    ] = None,
    limits: Annotated[
        list[str] | None,
        option(
            "FIGURE=LOW..HIGH",
            "Rank first the rule sets within this limit, as in minutes=10..20 or waiting=..5. Repeat it for more.",
            "--limit",
        ),
    ] = None,
    seconds_per_turn: Annotated[str | None, option("N", "How long people take for a turn. Default: 6.")] = None,
    seconds_per_deal: Annotated[
        str | None, option("N", "How long people take to shuffle, deal and score. Default: 30.")
    ] = None,
) -> None:
    """Show what house rules do to the game, and rank them.

    For each set of rules it shows how much skill counts, how fair the seats are, and how long a game lasts. It also
    shows how long players wait, how often games tie or stall, and the best simple way to play.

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
    games: Annotated[str | None, flags.games("for each value tried")] = None,
) -> None:
    """Search for a policy's best parameters.

    It changes one parameter at a time, and then tests the winner on new deals. It searches all the parameters, unless
    --vary names some.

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
        option(
            "WAY",
            "How you swap: hasty, patient, careful or expert. `cardsim policies GAME` explains them. "
            "Default: hasty, or with --page the habits that help most.",
        ),
    ] = None,
    page: Annotated[
        bool,
        switch("--page", "Make a whole page to play by, with habits for swapping too. --out saves it as page.html."),
    ] = False,
    games: Annotated[str | None, flags.games("for each value tried")] = None,
) -> None:
    """Make a chart to print, which says when to knock.

    It gives the hand to knock at for each turn and number of players left. It is made for your rules and opponents.

    Example: cardsim chart trettien --page --field Anna=early --field Bo=holdout --field Kim=child --out out/ours
    """


@study_command
def odds(
    game: flags.Game,
    players: flags.PlayersWithoutField = None,
    games: Annotated[str | None, flags.games()] = None,
) -> None:
    """Show how often each kind of hand is dealt.

    It sets the exact odds beside those of simulated deals.

    Example: cardsim odds trettien --rule deck=36
    """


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
    """Show a saved study and write its report again, without playing."""
    from cardsim.api.running import redraw

    result = redraw(folder, overwrite, decimal_comma)
    show_result(result, folder.parent if folder.is_file() else folder, as_json)
