"""Finds how to swap and when to knock, at each table size. `make run` runs it."""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import cardsim
from analysis.shared.figures import Row, checked, find_row, read_rows, read_share
from analysis.shared.games import TRETTIEN, USUAL_PLAYERS
from analysis.shared.ways_to_play import CHART_FILE, Ways, draw_ways, read_ways
from cardsim.cli.console import INTERRUPTED, exiting_on_errors, ready_streams
from cardsim.text.wording import fair_share

OUT = Path("out/knock")
KNOCKS = (20, 21, 24, 26, 28, 29, 30)
# `swaps=expert` is left out, since it would take ten times as long.
WAYS = ("hasty", "patient", "careful")
TABLE_SIZES = range(2, 10)
GAMES = "50k"

BAR_WIDTH = 30


def main() -> None:
    compile_on_two_cores()
    best = find_best_knocks(WAYS, TABLE_SIZES, OUT)
    draw_ways(ways_at_usual_table(best), OUT / CHART_FILE)
    print(f"\n{describe(best)}")


# Playing


def find_best_knocks(ways: Sequence[str], sizes: Sequence[int], out: Path | None) -> list[Row]:
    """Returns a row for each table size and way of swapping. The study's report goes to `out`."""
    result = cardsim.sweep(
        TRETTIEN,
        "threshold",
        vary={"knock": KNOCKS, "swaps": ways},
        players=sizes,
        games=GAMES,
        out=out,
        progress=show_progress if sys.stderr.isatty() else None,
    )
    return read_rows(result, "best")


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


def show_progress(done: int, total: int) -> None:
    bar = "#" * (BAR_WIDTH * done // total)
    print(f"\r[{bar:<{BAR_WIDTH}}] {done:,} games", end="", file=sys.stderr, flush=True)


# The answer


def describe(best: list[Row]) -> str:
    """Returns what `make run` prints. The README has a copy."""
    lines = [
        *what_to_do(best),
        "",
        f"Games won against three players who knock at 25, where a fair share is {fair_share(USUAL_PLAYERS)}:",
        *(f"  {share.to_one_decimal()}   {words}" for words, share in ways_at_usual_table(best).items()),
        "",
        "Each ± is a 95% interval. Other opponents, or other swaps, can change the best hand to knock at.",
        f"Report: {(OUT / 'index.html').as_posix()}   Chart: {(OUT / CHART_FILE).as_posix()}",
    ]
    return "\n".join(lines)


def what_to_do(best: list[Row]) -> list[str]:
    """Returns the advice that anyone can follow at once, which is to be patient."""
    patient, hasty = (
        read_share(find_row(best, players=USUAL_PLAYERS, swaps=way), "fresh_win_share") for way in ("patient", "hasty")
    )
    advice = checked(
        "In Trettien, if a swap gains more than a point, make it before you knock.", patient.is_clearly_above(hasty)
    )
    return [advice, describe_knocks([row for row in best if row["swaps"] == "patient"])]


def describe_knocks(rows: list[Row]) -> str:
    """Returns a sentence for each run of table sizes that has the same best hand to knock at."""
    sentences = []
    for pick, group in groupby(rows, key=lambda row: row["pick"]):
        sizes = [row["players"] for row in group]
        span = str(sizes[0]) if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
        sentences.append(f"With {span} players, knock at {pick} or more.")
    return " ".join(sentences)


def ways_at_usual_table(best: list[Row]) -> Ways:
    return read_ways([row for row in best if row["players"] == USUAL_PLAYERS])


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
