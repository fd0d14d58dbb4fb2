"""Prints the figures of docs/performance.md, or only the named sections of it. `make bench` runs it.

python -m analysis.benchmark YARDSTICK [SECTION...]
"""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator

from analysis.benchmark.app import app_waits
from analysis.benchmark.bot_builders import (
    LISTENING_BOT,
    PLAIN_PYTHON_BOT,
    among_starters,
    match_speed,
    moves_a_second,
    node_speed,
    plain_python_speed,
    playing_speed,
    replay_speed,
)
from analysis.benchmark.earlier import earlier_figures, earlier_speeds, earlier_waits
from analysis.benchmark.measures import (
    cardsim_speed,
    decision_speed,
    local_cluster,
    matrix_overhead,
    open_spiel_speed,
    speed_ratio,
    yardstick_speed,
)
from analysis.benchmark.vectorisation import check_in_new_process
from analysis.benchmark.waiting import (
    command_seconds,
    first_run_seconds,
    learning_seconds,
    move_milliseconds,
    peak_megabytes,
    report_seconds,
    review_seconds,
    start_over_numba_import,
)
from analysis.shared.games import HOPP_I_HAVET, SCAT, TRETTIEN
from cardsim.compiled.cache import PACKAGE_FOLDER
from cardsim.compiled.jit import FEATURES
from cardsim.core.game import find_game
from cardsim.games.trettien.starter import decide as threshold_bot

# Each row is what was measured, and its figure.
Rows = Iterator[tuple[str, str]]

KNOCK_25 = "threshold:knock=25"
KNOCK_28 = "threshold:knock=28"
ONE_FILE_TRETTIEN = str(PACKAGE_FOLDER / "game_file" / "starters" / "trettien.py")
FEW_REPEATS = 3
PLAIN_PYTHON_GAMES = 100_000
# With the games to time each by.
SWAPPING_POLICIES = {"threshold:swaps=patient": 1_000_000, "threshold:swaps=careful": 200_000, "thumb": 200_000}
SIMULATE = f"simulate trettien --policy {KNOCK_28} --field {KNOCK_25}"
# These sections are measured again without AVX-512, on a processor that has it.
VECTOR_SECTIONS = ("vectorisation", "engines", "scat", "policies", "earlier-speeds")
EXPERT_TABLE_SIZES = {TRETTIEN: (2, 4, 9), HOPP_I_HAVET: (2, 4)}


def engines(yardstick: str) -> Rows:
    """Sets the engines, with their fastest policies, against the yardstick and OpenSpiel."""
    for players in (2, 4, 9):
        ours = cardsim_speed(TRETTIEN, KNOCK_28, games=1_500_000, field=KNOCK_25, players=players)
        theirs = yardstick_speed(yardstick, TRETTIEN, players)
        yield f"Trettien, two thresholds, {players} players ÷ yardstick", speed_ratio(ours, theirs)

    for players in (2, 4, 5):
        ours = cardsim_speed(HOPP_I_HAVET, "memory", games=1_500_000, players=players)
        theirs = yardstick_speed(yardstick, HOPP_I_HAVET, players)
        yield f"Hopp i havet, `memory`, {players} players ÷ yardstick", speed_ratio(ours, theirs)

    for players in (2, 4):
        measure = f"Hopp i havet, `random`, `ending=all_books`, {players} players ÷ OpenSpiel"
        ours = cardsim_speed(HOPP_I_HAVET, "random", games=1_000_000, players=players, rules={"ending": "all_books"})
        open_spiel = open_spiel_speed(players)
        if open_spiel is None:
            yield measure, 'not installed: `.venv/bin/pip install -e ".[bench]"`'
        else:
            yield measure, speed_ratio(ours, open_spiel, FEW_REPEATS)


def game_files(yardstick: str) -> Rows:
    """Sets the Trettien of `new-game` against the yardstick."""
    for players in (2, 4, 9):
        ours = cardsim_speed(ONE_FILE_TRETTIEN, KNOCK_28, games=600_000, field=KNOCK_25, players=players)
        theirs = yardstick_speed(yardstick, TRETTIEN, players)
        yield f"Trettien in one file, two thresholds, {players} players ÷ yardstick", speed_ratio(ours, theirs)
    few_games = f"simulate {ONE_FILE_TRETTIEN} --games 1000"
    yield "`simulate` of that file, 1,000 games: seconds", command_seconds(few_games)
    yield "The same with an empty cache: seconds", first_run_seconds(few_games)


def scat(yardstick: str) -> Rows:
    """Sets Scat against the yardstick, which plays only the other games. So it counts turns."""
    for players in (2, 4, 9):
        ours = decision_speed(SCAT, KNOCK_25, games=2_000_000 // players, players=players)
        theirs = yardstick_speed(yardstick, TRETTIEN, players, counts_decisions=True)
        yield f"Scat, `threshold`, {players} players ÷ Trettien yardstick, per turn", speed_ratio(ours, theirs)

    expert = decision_speed(SCAT, "expert", games=4000, players=4)
    theirs = yardstick_speed(yardstick, TRETTIEN, 4, counts_decisions=True)
    yield "Scat, `expert` in all 4 seats ÷ Trettien yardstick, per turn", speed_ratio(expert, theirs, FEW_REPEATS)


def policies(yardstick: str) -> Rows:
    """Measures what a user's bot and the expert cost."""
    for players in (2, 4, 9):
        bot = cardsim_speed(TRETTIEN, threshold_bot, games=1_000_000, field=KNOCK_28, players=players)
        builtin = cardsim_speed(TRETTIEN, KNOCK_25, games=1_000_000, field=KNOCK_28, players=players)
        yield f"A user's threshold bot in one seat of {players} ÷ the built-in", speed_ratio(bot, builtin, FEW_REPEATS)

    bot = cardsim_speed(TRETTIEN, threshold_bot, games=1_000_000)
    builtin = cardsim_speed(TRETTIEN, KNOCK_25, games=1_000_000)
    yield "A user's threshold bot in all 4 seats ÷ the built-in", speed_ratio(bot, builtin, FEW_REPEATS)

    for game, sizes in EXPERT_TABLE_SIZES.items():
        for players in sizes:
            expert = decision_speed(game, "expert", games=8000, players=players)
            theirs = yardstick_speed(yardstick, game, players, counts_decisions=True)
            measure = f"`expert` in all {players} seats of {game} ÷ yardstick, per decision"
            yield measure, speed_ratio(expert, theirs, FEW_REPEATS)


def masters() -> Rows:
    """Sets each master against its game's expert."""
    for game, sizes in EXPERT_TABLE_SIZES.items():
        for players in sizes:
            master = decision_speed(game, "master", games=4000, players=players)
            expert = decision_speed(game, "expert", games=4000, players=players)
            yield f"`master` ÷ `expert`, per decision, in all {players} seats of {game}", speed_ratio(master, expert)


def reviews() -> Rows:
    """Measures the whole command, from start to exit."""
    for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
        policy = find_game(game).strongest_policy
        yield f"`review` of one seat of four, {game}: seconds", review_seconds(game, policy)


def coach() -> Rows:
    for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
        for policy, players in (("coach", 2), ("coach", 4), ("coach:effort=0.1", 2)):
            yield f"`{policy}`, {game}, {players} players: ms a move", move_milliseconds(game, policy, players)
        yield f"`learn` from 20 games of four, {game}: seconds", learning_seconds(game)


def swapping() -> Rows:
    """Sets Trettien's ways of swapping against the usual one. Their games differ in length, so it counts decisions."""
    for players in (2, 4, 9):
        hasty = decision_speed(TRETTIEN, KNOCK_25, games=1_000_000, players=players)
        for policy, games in SWAPPING_POLICIES.items():
            ours = decision_speed(TRETTIEN, policy, games=games, players=players)
            yield f"`{policy}` ÷ `threshold`, per decision, in all {players} seats", speed_ratio(ours, hasty)


def scaling() -> Rows:
    """Measures what a second thread gains, and what a cluster costs."""
    one_thread = cardsim_speed(TRETTIEN, KNOCK_28, games=3_000_000, field=KNOCK_25, threads=1)
    two_threads = cardsim_speed(TRETTIEN, KNOCK_28, games=6_000_000, field=KNOCK_25, threads=2)
    yield "Two threads ÷ one", speed_ratio(two_threads, one_thread)

    with local_cluster(workers=2) as address:
        remote = cardsim_speed(TRETTIEN, KNOCK_28, games=40_000_000, field=KNOCK_25, scheduler=address)
        local = cardsim_speed(TRETTIEN, KNOCK_28, games=40_000_000, field=KNOCK_25, threads=2)
        yield "Two single-thread Dask workers ÷ two threads, 40 million games", speed_ratio(remote, local, FEW_REPEATS)


def single_games(yardstick: str) -> Rows:
    """Measures games that Python steps through."""
    for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
        yield f"`Match`, {game}: thousand moves a second", moves_a_second(match_speed(game))
        yield f"`replay`, {game}: thousand moves a second", moves_a_second(replay_speed(game))
    theirs = yardstick_speed(yardstick, TRETTIEN, 4, counts_decisions=True)
    yield "`Match`, trettien ÷ yardstick, per move", speed_ratio(match_speed(TRETTIEN), theirs)


def interpreted_bots() -> Rows:
    """Measures the bots that are not compiled."""
    for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
        measure = f"A Node bot, {game}: thousand moves a second"
        with among_starters(game):
            figure = moves_a_second(node_speed(game), FEW_REPEATS) if shutil.which("node") else "Node.js is missing"
        yield measure, figure

    with among_starters(TRETTIEN):
        two_cores = plain_python_speed(PLAIN_PYTHON_GAMES, threads=2)
        one_core = plain_python_speed(PLAIN_PYTHON_GAMES, threads=1)
        ratio = speed_ratio(two_cores, one_core)
        told = speed_ratio(playing_speed(LISTENING_BOT, games=500), playing_speed(PLAIN_PYTHON_BOT, games=10_000))
    yield "A plain Python bot, two cores ÷ one", ratio
    yield "A plain Python bot that is told of endings ÷ one that is not", told


def matrix() -> Rows:
    """Measures what a large study costs beyond its games."""
    yield "A 12 × 12 × 8 matrix at 100,000 games a cell: its whole time ÷ its time playing", f"{matrix_overhead():.2f}"


def memory() -> Rows:
    """Measures the memory of a short run and a long one."""
    for games in ("1M", "100M"):
        yield f"Peak memory at {games} games", f"{peak_megabytes(f'{SIMULATE} --games {games}'):.0f} MB"


def starting() -> Rows:
    """Measures a command that has little to play."""
    few_games = f"{SIMULATE} --games 1000"
    yield "`simulate`, 1,000 games ÷ the time to import numba", start_over_numba_import(few_games)
    yield "`simulate`, 1,000 games: seconds", command_seconds(few_games)
    yield "The same with an empty cache: seconds", first_run_seconds(few_games)
    with among_starters(TRETTIEN):
        seconds = command_seconds("simulate trettien --policy bot.py:decide --games 1000")
    yield "The same with a bot that has run before: seconds", seconds


def commands() -> Rows:
    """Measures whole commands."""
    timed_commands = {
        "`--help`": "--help",
        "`compare` to ±0.001": f"compare trettien {KNOCK_25} {KNOCK_28} --precision 0.001",
        "`advise`, Trettien": "advise trettien --hand AH,KH,7C --middle 8H,9S,QD",
        "`advise`, Scat": "advise scat --hand AH,9H,7C --top 5H",
        "`advise`, Hopp i havet": "advise hopp-i-havet --hand 2C,2D,5H,9S,KD",
    }
    for measure, arguments in timed_commands.items():
        yield f"{measure}: seconds", command_seconds(arguments)
    yield "`report` of a sweep over 2 to 9 players: seconds", report_seconds()


def vectorisation() -> Rows:
    """Ends the benchmark if a hot loop is not vectorised."""
    check_in_new_process()
    yield "Every hot loop is vectorised", "yes"


def measure_without_avx512(yardstick: str, sections: list[str]) -> None:
    """Prints some sections again, from a process that compiles as if the processor had AVX2 alone."""
    features = [feature.replace("+", "-") if "avx512" in feature else feature for feature in FEATURES]
    print("\nWith AVX2 alone:\n", flush=True)
    command = [sys.executable, "-m", "analysis.benchmark", yardstick, *sections]
    sys.exit(subprocess.run(command, env=os.environ | {"NUMBA_CPU_FEATURES": ",".join(features)}).returncode)


def main(yardstick: str, wanted: list[str]) -> None:
    """Prints the wanted sections, or all if none is named. `yardstick` is the path of the compiled C program."""
    sections: dict[str, Callable[[], Rows]] = {
        "vectorisation": vectorisation,
        "engines": lambda: engines(yardstick),
        "game-files": lambda: game_files(yardstick),
        "scat": lambda: scat(yardstick),
        "policies": lambda: policies(yardstick),
        "masters": masters,
        "reviews": reviews,
        "coach": coach,
        "swapping": swapping,
        "scaling": scaling,
        "single-games": lambda: single_games(yardstick),
        "interpreted-bots": interpreted_bots,
        "matrix": matrix,
        "memory": memory,
        "starting": starting,
        "commands": commands,
        "app": app_waits,
        "earlier-speeds": earlier_speeds,
        "earlier-waits": earlier_waits,
        "earlier-figures": earlier_figures,
    }
    for name in wanted:
        if name not in sections:
            sys.exit(f"There is no section {name!r}. Choose from: {', '.join(sections)}.")

    logging.getLogger("cardsim").disabled = True  # its notes on slow bots would break the table up
    print("| measure | median (range) |")
    print("|---|---|")
    for name, section in sections.items():
        if name in wanted or not wanted:
            for measure, figure in section():
                print(f"| {measure} | {figure} |", flush=True)

    vector_sections = [name for name in VECTOR_SECTIONS if name in wanted or not wanted]
    if vector_sections and "+avx512f" in FEATURES:
        measure_without_avx512(yardstick, vector_sections)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("Usage: python -m analysis.benchmark YARDSTICK [SECTION...]")
    main(yardstick=sys.argv[1], wanted=sys.argv[2:])
