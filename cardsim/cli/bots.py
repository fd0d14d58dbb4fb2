"""The commands that make a new policy."""

from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from cardsim.cli import flags
from cardsim.cli.flags import option
from cardsim.cli.output import showing_progress
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.parsing import read_seed, read_settings


def new_policy(
    game: flags.Game,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")] = Path("my_bot.py"),
    overwrite: flags.OverwriteFile = False,
) -> None:
    """Write a working bot to start from."""
    found = find_game(game)
    if file.suffix != ".py":
        raise InputError(f"A bot's file name ends in .py, as in {file.name}.py.")
    check_new_file(file, overwrite)
    starter = resources.files(found.package).joinpath("starter.py").read_text("utf-8")
    # The name goes into a docstring. It must be text there, and these two characters could end it.
    safe_name = file.name.encode(errors="replace").decode().replace("\\", "").replace('"', "")
    write_atomically(file, starter.replace("FILE.py", safe_name), overwrite)
    print(f"Wrote {file}. Try it:\n\n  cardsim compare {found.name} {file}:decide {found.usual_policy}")


def train(
    game: flags.Game,
    out: Annotated[Path, option("FILE", "The file for the weights.")],
    episodes: Annotated[
        str | None, option("COUNT", "Rounds or games to learn from. Default: as for the shipped expert.")
    ] = None,
    against: Annotated[
        list[str] | None, option("POLICY", "Learn only against this policy, and not against itself; repeatable.")
    ] = None,
    start: Annotated[str | None, option("FILE", "Go on from these weights: a file, or `shipped`.")] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = flags.SEED,
    threads: Annotated[
        str | None, option("N", "Accepted as elsewhere; training uses one, so that it can be repeated.")
    ] = None,
    overwrite: flags.OverwriteFile = False,
) -> None:
    """Train weights for the policy expert, under any house rules.

    With the defaults it rebuilds the shipped weights, which takes up to half an hour.

    Example: cardsim train trettien --preset schwimmen --start shipped --episodes 10M --out schwimmen.npz
    """
    from cardsim.api import training
    from cardsim.runs.workers import read_threads

    found = find_game(game)
    read_threads(threads)
    with showing_progress(found.load_training().EPISODE_NAME) as progress:
        training.train(
            game,
            out,
            episodes=episodes,
            against=against,
            start=start,
            seed=read_seed(seed),
            rules=read_settings(rules or [], "house rule"),
            preset=preset,
            overwrite=overwrite,
            progress=progress,
        )
    print(f"Wrote {out}. Measure it:\n\n  cardsim compare {found.name} expert:weights={out} expert")
