"""Finds the hand to knock at, and prints it for each table size. `make run` runs it."""

import sys
import textwrap
from pathlib import Path

import cardsim

OUT = Path("out/knock")
BAR_WIDTH = 30
TEXT_WIDTH = 100
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def main() -> None:
    result = cardsim.sweep(
        "trettien",
        "threshold",
        vary="knock=17..30,30.5,31",
        players="2..9",
        games="250k",
        out=OUT,
        progress=show_progress if sys.stderr.isatty() else None,
    )
    print(f"\n{textwrap.fill(result.headline, TEXT_WIDTH)}\n")
    print_picks(result)
    total_games = result.as_json()["total_games"]
    print(f"\n{total_games:,} games. The report is {OUT / 'index.html'}")


def show_progress(done: int, total: int) -> None:
    bar = "#" * (BAR_WIDTH * done // total)
    print(f"\r[{bar:<{BAR_WIDTH}}] {done:,} games", end="", file=sys.stderr, flush=True)


def print_picks(result: cardsim.Result) -> None:
    """Prints the threshold picked for each table size, and what it wins."""
    print_line("players", "pick", "its win share on fresh deals (95% interval)", "par")
    for row in result.tables["best"].to_dict("records"):
        win_share = f"{row['fresh_win_share']:.2%} ({row['low']:.2%} to {row['high']:.2%})"
        par = 1 / row["players"]
        print_line(str(row["players"]), row["pick"], win_share, f"{par:.2%}")


def print_line(players: str, pick: str, win_share: str, par: str) -> None:
    print(f"{players:<9}{pick:<7}{win_share:<45}{par}")


if __name__ == "__main__":
    try:
        main()
    except cardsim.InputError as error:
        print(f"Error: {error}\nHere, removing {OUT} does what --overwrite does.", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes.", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)
