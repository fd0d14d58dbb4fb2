"""Finds how to swap and when to knock, at each table size. `make run` runs it."""

import logging
import multiprocessing
import signal
import sys
import textwrap
from itertools import groupby
from pathlib import Path

import cardsim
from analysis.figures import Figure, Row, find_row, read_rows, read_share
from analysis.games import TRETTIEN
from cardsim.cli.exiting import INTERRUPTED, exiting_on_errors
from cardsim.cli.streams import ready_streams

OUT = Path("out/knock")
OUT_IF_TAKEN = Path("out/knock_by_swaps")
KNOCKS = (20, 21, 24, 26, 28, 29, 30)
# `swaps=expert` is left out, since it would take ten times as long.
WAYS = ("hasty", "patient", "careful")
GAMES = "50k"

USUAL_PLAYERS = 4
# The choice between these thresholds hardly matters where the worst is within so many points of the best.
SOUND_KNOCKS = (24, 26, 28)
SMALL_LOSS = 1

BAR_WIDTH = 30
TEXT_WIDTH = 100
NO_BREAK = "\N{NO-BREAK SPACE}"


def main() -> None:
    compile_on_two_cores()
    out = OUT_IF_TAKEN if holds_another_study(OUT) else OUT
    result = cardsim.sweep(
        TRETTIEN,
        "threshold",
        vary={"knock": KNOCKS, "swaps": WAYS},
        players="2..9",
        games=GAMES,
        out=out,
        progress=show_progress if sys.stderr.isatty() else None,
    )
    best = read_rows(result, "best")
    print_paragraph(what_to_do(best))
    print_paragraph(what_more_there_is(best))
    print_paragraph(where_it_hardly_matters(read_rows(result)))
    print_table(best)
    print_paragraph(
        "This is against players who knock at 25 and swap hastily. Other opponents can move the best hand to knock at. "
        "For one page of simple habits and knocks for your own table, try:"
    )
    print("  .venv/bin/cardsim chart trettien --page --field Anna=early --field Bo=child --out out/page")
    total_games = result.as_json()["total_games"]
    print(f"\n{total_games:,} games, seed 1. Each ± is a 95% interval. The report is {out / 'index.html'}")


# Playing


def compile_on_two_cores() -> None:
    """Compiles the engine here, while another process compiles the policies into the same cache."""
    helper = multiprocessing.get_context("spawn").Process(target=compile_policies, daemon=True)
    helper.start()
    cardsim.simulate(TRETTIEN, games=1)
    helper.join()


def compile_policies() -> None:
    # The public API would compile the engine too.
    from cardsim.bots.reader import PolicyReader
    from cardsim.core.compiled_policies import CompiledPolicies
    from cardsim.games.trettien import GAME

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process tells of Ctrl-C, and ends this one
    logging.getLogger("cardsim").disabled = True  # the main process tells of the compiling too
    policies = [PolicyReader(GAME).read(f"threshold:swaps={way}") for way in WAYS[1:]]
    CompiledPolicies(GAME, GAME.read_rules(), policies).compile()


def holds_another_study(folder: Path) -> bool:
    """Tells whether a folder has results that this study must not replace."""
    if not (folder / "statistics.json").exists():
        return False
    stored = cardsim.load(folder)
    return stored.finished and "effects" not in stored.tables


def show_progress(done: int, total: int) -> None:
    bar = "#" * (BAR_WIDTH * done // total)
    print(f"\r[{bar:<{BAR_WIDTH}}] {done:,} games", end="", file=sys.stderr, flush=True)


# The answer


def what_to_do(best: list[Row]) -> str:
    """Returns the advice that anyone can follow at once, which is to be patient, and what that is worth."""
    rows = [row for row in best if row["swaps"] == "patient"]
    return (
        "What to do: before you knock, take any card that gains more than a point. "
        f"Then knock with {describe_picks(rows)}. "
        f"With {USUAL_PLAYERS} players that wins {usual_share(best, 'patient')} of games, "
        f"where an equal share is {1 / USUAL_PLAYERS:.0%}. "
        f"A hasty player, who knocks without taking that card, wins at best {usual_share(best, 'hasty')}."
    )


def usual_share(best: list[Row], way: str) -> Figure:
    return read_share(find_row(best, players=USUAL_PLAYERS, swaps=way), "fresh_win_share")


def describe_picks(rows: list[Row]) -> str:
    """Returns a phrase such as "21 or more with 2 players, and 24 or more with 3 to 9 players"."""
    phrases = []
    for pick, group in groupby(rows, key=lambda row: row["pick"]):
        sizes = [row["players"] for row in group]
        span = str(sizes[0]) if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
        phrases.append(f"{pick} or more with {span} players")
    return ", and ".join(phrases)


def what_more_there_is(best: list[Row]) -> str:
    rows = [row for row in best if row["swaps"] == "careful"]
    return (
        "The choice of swap counts too. A careful player scores each swap by seven rules of thumb, "
        f"such as playing for 31, and knocks with {describe_picks(rows)}. "
        f"With {USUAL_PLAYERS} players that wins {usual_share(best, 'careful')}."
    )


def where_it_hardly_matters(results: list[Row]) -> str:
    sizes = sorted({row["players"] for row in results})
    losses = {players: largest_loss(results, players) for players in sizes}
    last_that_matters = max((players for players in sizes if losses[players].value > SMALL_LOSS), default=sizes[0] - 1)
    choice = f"between knocking at {SOUND_KNOCKS[0]} and at {SOUND_KNOCKS[-1]}"
    with_fewest = f"With {sizes[0]} players it was up to {losses[sizes[0]].without_sign()} points."
    if last_that_matters == sizes[-1]:
        return f"The choice {choice} matters at every table size. {with_fewest}"
    worst = max((losses[players] for players in sizes if players > last_that_matters), key=lambda loss: loss.value)
    return (
        f"With {last_that_matters + 1} or more players the choice {choice} hardly matters. "
        f"However you swap, the largest loss was {worst.without_sign()} points. {with_fewest}"
    )


def largest_loss(results: list[Row], players: int) -> Figure:
    """Returns the most that one of the sound thresholds loses to another, with any way of swapping."""
    losses = []
    for way in WAYS:
        rows = [find_row(results, players=players, swaps=way, knock=knock) for knock in SOUND_KNOCKS]
        worst, *_, best = sorted((read_share(row, "win_share") for row in rows), key=lambda share: share.value)
        losses.append(best.less(worst))
    return max(losses, key=lambda loss: loss.value)


# Printing


def print_paragraph(text: str) -> None:
    # A line must not break inside a figure.
    wrapped = textwrap.fill(text.replace(" ± ", f"{NO_BREAK}±{NO_BREAK}"), TEXT_WIDTH)
    print(f"\n{wrapped.replace(NO_BREAK, ' ')}")


def print_table(best: list[Row]) -> None:
    print("\nThe best hand to knock at for each way of swapping, and what it wins on fresh deals:\n")
    print_line("players", "equal share", list(WAYS))
    for players, group in groupby(best, key=lambda row: row["players"]):
        cells = [f"{row['pick']}: {read_share(row, 'fresh_win_share')}" for row in group]
        print_line(str(players), f"{1 / players:.1%}", cells)


def print_line(players: str, par: str, cells: list[str]) -> None:
    print(f"  {players:<9}{par:<13}{''.join(f'{cell:<22}' for cell in cells)}".rstrip())


if __name__ == "__main__":
    ready_streams()
    with exiting_on_errors():
        try:
            main()
        except cardsim.InputError as error:
            raise cardsim.InputError(f"{error}\nHere, removing that folder does what --overwrite does.") from None
        except KeyboardInterrupt:
            print("\nStopped. The same command resumes.", file=sys.stderr)
            sys.exit(INTERRUPTED)
