"""`make bench`: prints the tables of docs/performance.md. Name sections after the yardstick to run only those."""

import sys
from collections.abc import Callable, Iterator

from analysis.benchmark.measures import (
    local_cluster,
    matrix_overhead,
    open_spiel,
    peak_megabytes,
    ratio,
    seconds,
    simulating,
    yardstick,
)
from cardsim.games.trettien.starter import decide

Rows = Iterator[tuple[str, str]]
KNOCK_28, KNOCK_25 = "threshold:knock=28", "threshold:knock=25"


def engines(program: str) -> Rows:
    for players in (2, 4, 9):
        ours = simulating("trettien", KNOCK_28, 1.5e6, field=KNOCK_25, players=players)
        yield (
            f"Trettien, two thresholds, {players} players ÷ yardstick",
            ratio(ours, yardstick(program, "trettien", players)),
        )
    for players in (2, 4, 5):
        ours = simulating("hopp-i-havet", "memory", 1.5e6, players=players)
        yield (
            f"Hopp i havet, `memory`, {players} players ÷ yardstick",
            ratio(ours, yardstick(program, "hopp-i-havet", players)),
        )
    for players in (2, 4):
        ours, theirs = (
            simulating("hopp-i-havet", "random", 1e6, players=players, rules={"ending": "all_books"}),
            open_spiel(players),
        )
        figure = ratio(ours, theirs, 3) if theirs else 'not installed: `.venv/bin/pip install -e ".[bench]"`'
        yield f"Hopp i havet, `random`, `ending=all_books`, {players} players ÷ OpenSpiel", figure


def policies(program: str) -> Rows:
    for players in (2, 4, 9):
        bot, builtin = (
            simulating("trettien", policy, 1e6, field=KNOCK_28, players=players) for policy in (decide, KNOCK_25)
        )
        yield f"A user's threshold bot in one seat of {players} ÷ the built-in", ratio(bot, builtin, 3)
    bot, builtin = (simulating("trettien", policy, 1e6) for policy in (decide, KNOCK_25))
    yield "A user's threshold bot in all 4 seats ÷ the built-in", ratio(bot, builtin, 3)
    for game, sizes in (("trettien", (2, 4, 9)), ("hopp-i-havet", (2, 4))):
        for players in sizes:
            expert = simulating(game, "expert", 8000, players=players)
            yield (
                f"`expert` in all {players} seats of {game} ÷ yardstick",
                ratio(expert, yardstick(program, game, players), 3),
            )


def scaling(program: str) -> Rows:
    one, two = (simulating("trettien", KNOCK_28, 3e6 * threads, field=KNOCK_25, threads=threads) for threads in (1, 2))
    yield "Two threads ÷ one", ratio(two, one)
    with local_cluster(2) as address:
        remote = simulating("trettien", KNOCK_28, 4e7, field=KNOCK_25, scheduler=address)
        local = simulating("trettien", KNOCK_28, 4e7, field=KNOCK_25, threads=2)
        yield "Two single-thread Dask workers ÷ two threads, 40 million games", ratio(remote, local, 3)


def matrix(program: str) -> Rows:
    yield "Time of a 12 × 12 × 8 matrix at 100,000 games a cell ÷ its games alone", f"{matrix_overhead():.2f}"


def commands(program: str) -> Rows:
    table = f"simulate trettien --policy {KNOCK_28} --field {KNOCK_25}"
    for games in ("1M", "100M"):
        yield f"Peak memory at {games} games", f"{peak_megabytes(f'{table} --games {games}'):.0f} MB"
    yield "`--help`", f"{seconds('--help'):.2f} s"
    yield "`simulate`, 1,000 games", f"{seconds(f'{table} --games 1000'):.2f} s"
    yield "`compare` to ±0.001", f"{seconds(f'compare trettien {KNOCK_25} {KNOCK_28} --precision 0.001'):.2f} s"
    yield "`advise`, Trettien", f"{seconds('advise trettien --hand AH,KH,7C --middle 8H,9S,QD'):.2f} s"
    yield "`advise`, Hopp i havet", f"{seconds('advise hopp-i-havet --hand 2C,2D,5H,9S,KD'):.2f} s"


SECTIONS: tuple[Callable[[str], Rows], ...] = (engines, policies, scaling, matrix, commands)

if __name__ == "__main__":
    print("| measure | median (range) |\n|---|---|")
    for section in SECTIONS:
        if section.__name__ in sys.argv[2:] or not sys.argv[2:]:
            for measure, figure in section(sys.argv[1]):
                print(f"| {measure} | {figure} |", flush=True)
