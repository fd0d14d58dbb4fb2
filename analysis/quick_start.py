"""At what hand should I knock? The study behind `make run`."""

import sys
import textwrap
from pathlib import Path

import cardsim

OUT = Path("out/knock")


def show_progress(done: int, total: int) -> None:
    print(f"\r[{'#' * (30 * done // total):<30}] {done:,} games", end="", file=sys.stderr, flush=True)


def main() -> None:
    progress = show_progress if sys.stderr.isatty() else None
    result = cardsim.sweep(
        "trettien", "threshold", vary="knock=17..30,30.5,31", players="2..9", games="250k", out=OUT, progress=progress
    )
    print("\n" + textwrap.fill(result.headline, 100) + "\n")
    print("players  pick   its win share on fresh deals (95% interval)  par")
    for row in result.tables["best"].to_dict("records"):
        share = f"{row['fresh_win_share']:.2%} ({row['low']:.2%} to {row['high']:.2%})"
        print(f"{row['players']:<9}{row['pick']:<7}{share:<45}{1 / row['players']:.2%}")
    print(f"\n{result.as_json()['total_games']:,} games. The report is {OUT / 'index.html'}")


if __name__ == "__main__":
    try:
        main()
    except cardsim.InputError as error:
        print(f"Error: {error}\nHere, removing {OUT} does what --overwrite does.", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes.", file=sys.stderr)
        sys.exit(130)
