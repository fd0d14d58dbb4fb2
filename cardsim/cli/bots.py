"""The commands that make a new policy, and check one."""

from pathlib import Path
from typing import Annotated

import typer

from cardsim.bots.starters import policy_for, starter_for
from cardsim.cli import completion, flags
from cardsim.cli.flags import argument, option, switch
from cardsim.cli.output import print_json, print_paragraph, print_table, showing_progress
from cardsim.core.game import find_game
from cardsim.core.training import training_of
from cardsim.text.commands import command_line
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.parsing import read_seed, read_settings


def new_policy(
    game: flags.Game,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The file to write: .py for Python, or .js for JavaScript.")
    ] = Path("my_bot.py"),
    overwrite: flags.OverwriteFile = False,
) -> None:
    """Write a working bot to start from.

    Example: cardsim new-policy trettien my_bot.js
    """
    found = find_game(game)
    policy = policy_for(file)
    check_new_file(file, overwrite)
    write_atomically(file, starter_for(found, file), overwrite)
    print(f"Wrote {file}. Check it, and then measure it:\n")
    print(f"  {command_line('check-policy', [found.name, policy])}")
    print(f"  {command_line('compare', [found.name, policy, found.usual_policy])}")


def check_policy(
    game: flags.Game,
    policy: Annotated[str, argument("POLICY", "Your bot: FILE.py:FUNCTION, FILE.py:CLASS or exec:COMMAND.")],
    players: Annotated[str | None, option("RANGE", f"{flags.SIZES} Default: the fewest, 4 and the most.")] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    as_json: flags.Json = False,
) -> None:
    """Check that your bot makes only legal moves.

    It plays for a few seconds at each table size. It also tells whether the bot is compiled, and whether it makes the
    same moves when a game is played again.

    Example: cardsim check-policy trettien "exec:node my_bot.js"
    """
    from cardsim.bots.checkup import check_up

    found = find_game(game)
    with showing_progress():
        checkup = check_up(found, policy, found.read_rules(rules, preset), players)
    if as_json:
        print_json(checkup.as_json())
        return
    print_paragraph(checkup.headline)
    print()
    print_table([table._asdict() for table in checkup.tables])
    print()
    for remark in checkup.remarks:
        print_paragraph(remark)
    command = command_line("compare", [found.name, policy, found.usual_policy], found.rule_flags(checkup.rules))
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
    seed: flags.Seed = flags.SEED,
    threads: Annotated[
        str | None, option("N", "Has no effect here. Training uses one core, so that it can be repeated.")
    ] = None,
    overwrite: Annotated[
        bool, switch("--overwrite", "Replace the file, and any stopped training that this one cannot resume.")
    ] = False,
) -> None:
    """Train your own expert or master, under any house rules.

    What it learns is saved as a file of weights. With the defaults it rebuilds the built-in ones. That takes up to
    half an hour for an expert, and up to two hours for a master. If it is stopped, the same command resumes it.

    Example: cardsim train trettien --preset schwimmen --start shipped --episodes 10M --out schwimmen.npz
    """
    from cardsim.api import training
    from cardsim.runs.workers import read_threads

    found = find_game(game)
    read_threads(threads)
    trained = found.read_trained_policy(policy)
    with showing_progress(training_of(found, trained).RECIPE.episode_name) as progress:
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
