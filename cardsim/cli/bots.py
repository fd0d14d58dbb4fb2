"""The commands that make a policy, check it, and attack it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardsim.bots.starters import policy_for, starter_for
from cardsim.cli import completion, flags
from cardsim.cli.flags import argument, option, switch
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, print_table, showing_progress
from cardsim.core.game import open_game
from cardsim.runs.options import ABOUT_THREADS, POLICY_SYNTAX, PRESET, RULES, SEED, SIZES, Flag
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, read_seed, read_settings
from cardsim.text.wording import ABOUT_INTERVALS, command_line

if TYPE_CHECKING:
    from cardsim.coaching.exploit.attempts import Exploit

_EXAMPLES_PRINTED = 3


def new_policy(
    game: flags.Game,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The file to write: .py for Python, or .js for JavaScript.")
    ] = Path("my_bot.py"),
    overwrite: Annotated[bool, flags.declared(flags.OVERWRITE_FILE)] = False,
) -> None:
    """Write a working bot to start from.

    Example: cardsim new-policy trettien my_bot.js
    """
    found = open_game(game)
    policy = policy_for(file)
    check_new_file(file, overwrite)
    write_atomically(file, starter_for(found, file), overwrite)
    print(f"Wrote {file}. Check it, and then measure it:\n")
    print(f"  {command_line('check-policy', [found.name, policy])}")
    print(f"  {command_line('compare', [found.name, policy, found.usual_policy])}")


def check_policy(
    game: flags.Game,
    policy: Annotated[str, argument("POLICY", "Your bot: FILE.py:FUNCTION, FILE.py:CLASS or exec:COMMAND.")],
    players: Annotated[str | None, option("RANGE", f"{SIZES} Default: the fewest, 4 and the most.")] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    as_json: flags.Json = False,
) -> None:
    """Check that your bot makes only legal moves.

    It plays for a few seconds at each table size. It also tells whether the bot is compiled, and whether it makes the
    same moves when a game is played again.

    Example: cardsim check-policy trettien "exec:node my_bot.js"
    """
    from cardsim.bots import check_policy as checking

    found = open_game(game)
    with showing_progress():
        checked = checking.check_policy(found, policy, found.read_rules(rules, preset), players)
    if as_json:
        print_json(checked.as_json())
        return
    print_paragraph(checked.headline)
    print()
    print_table([table._asdict() for table in checked.tables])
    print()
    for remark in checked.remarks:
        print_paragraph(remark)
    command = command_line("compare", [found.name, policy, found.usual_policy], found.rule_flags(checked.rules))
    print(f"\nMeasure it:\n\n  {command}")


def train(
    game: flags.Game,
    out: Annotated[Path, option("FILE", "The file to save the trained weights in.")],
    policy: Annotated[
        str,
        option("NAME", "The policy to train: expert or master. Default: expert.", offers=completion.trained_policies),
    ] = "expert",
    episodes: Annotated[
        str | None, option("COUNT", "How many rounds or games to learn from. Default: as many as the built-in one had.")
    ] = None,
    against: Annotated[
        list[str] | None,
        flags.policy_option("Train only against this policy, and not against itself. Repeat it for more."),
    ] = None,
    start: Annotated[
        str | None, option("FILE", "Start from the weights in this file. Write `shipped` for the built-in ones.")
    ] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: Annotated[str, flags.declared(SEED)] = str(DEFAULT_SEED),
    threads: flags.OneThread = None,
    overwrite: Annotated[
        bool, switch("--overwrite", "Replace the file, and any stopped training that this one cannot resume.")
    ] = False,
) -> None:
    """Train your own expert or master, under any house rules.

    What it learns is saved as a file of weights. The defaults are those of the built-in ones. With them, an expert
    takes up to ten minutes or so, and a master half an hour. If training is stopped, the same command resumes it.

    Example: cardsim train trettien --preset schwimmen --start shipped --episodes 10M --out schwimmen.npz
    """
    from cardsim.api import training
    from cardsim.core.training import training_of
    from cardsim.runs.workers import read_threads

    found = open_game(game)
    read_threads(threads)
    trained = found.read_trained_policy(policy)
    with showing_progress(training_of(found, trained).recipe.episode_name) as progress:
        training.train(
            game,
            out,
            policy=trained,
            episodes=episodes,
            against=against,
            start=start,
            seed=read_seed(seed),
            rules=read_settings(rules or [], "house rule"),
            preset=preset,
            overwrite=overwrite,
            progress=progress,
        )
    rule_flags = found.rule_flags(found.read_rules(rules, preset))
    command = command_line("compare", [found.name, f"{trained}:weights={out}", trained], rule_flags)
    print(f"Wrote {out}. Measure it:\n\n  {command}")


@flags.with_flags(
    Flag("players", "N", "The number of players. Default: 2."),
    Flag("effort", "X", "How hard to try. 2 trains and plays twice as much, and takes longer. Default: 1."),
    RULES,
    PRESET,
    SEED,
    Flag("threads", "N", ABOUT_THREADS),
    Flag("out", "DIR", "Save the result, the example games and the challenger here."),
    Flag("overwrite", "", "Let --out replace files that exist."),
)
def exploit(
    game: flags.Game,
    policy: Annotated[str, argument("POLICY", f"The policy to attack. {POLICY_SYNTAX}", offers=completion.policies)],
    as_json: flags.Json = False,
    **options: Any,
) -> None:
    """Find out how beatable a policy is, and where.

    Two attackers try to beat it. One is a challenger that is trained against it. The other follows the policy, but
    looks ahead for better moves. It all takes a minute or two.

    Example: cardsim exploit trettien expert --players 2
    """
    from cardsim.api.coaching import EXAMPLE_FILES, exploit_policy
    from cardsim.coaching.exploit import findings

    with showing_progress(unit=None) as progress:
        outcome = exploit_policy(game, policy, progress=progress, **flags.given(options))
    if as_json:
        print_json(findings.as_json(outcome))
        return
    print_paragraph(findings.headline(outcome))
    print()
    print_table(findings.attempt_table(outcome))
    print(f"\n{ABOUT_INTERVALS}")
    _print_weak_spots(outcome)
    print_assumptions(findings.assumptions(outcome))
    out = options["out"]
    if out and outcome.weak_spots:
        print(f"\nThe example games are saved. To see the first: {command_line('replay', [out / EXAMPLE_FILES[0]])}")
    elif outcome.weak_spots:
        print("\nAdd --out DIR to save the example games, or --json to print them.")


def _print_weak_spots(outcome: "Exploit") -> None:
    from cardsim.coaching.exploit import findings

    attacker = findings.attacker_of(outcome.best)
    if not outcome.weak_spots:
        print(f"\nThe {attacker} found no kind of position that clearly pays. A higher --effort may find one.")
        return
    print(f"\nWhere the {attacker} gained most")
    print_table(findings.spot_table(outcome))
    for number, spot in enumerate(outcome.weak_spots[:_EXAMPLES_PRINTED], 1):
        example = spot.example
        print(f"\nExample {number}, at move {example.move_number} of its game")
        for line in example.position.splitlines():
            print_paragraph(line, indent="  ")
        fault = f"The policy plays {example.policy_move}. That {example.reason}."
        print_paragraph(f"{fault} The attacker plays {example.attacker_move}.", indent="  → ")
