"""Measures what a network gains by training against the expert alone. This is a section of the expert's page."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cardsim
from analysis.shared.figures import Figure, checked, count_clear_gains, first_win_share
from analysis.shared.games import HOPP_I_HAVET, TITLES, TRETTIEN
from analysis.shared.page import Page

TABLE_SIZES = (2, 4)
# Rounds of Trettien, and games of Hopp i havet.
MILLIONS_OF_EPISODES = {TRETTIEN: 10, HOPP_I_HAVET: 4}
SEED = 2


def add_challengers(page: Page) -> None:
    weights = train_challengers(page.raw_folder)
    gains = {
        (game, players): measure_challenger(page, game, weights[game], players)
        for game in weights
        for players in TABLE_SIZES
    }

    verdict = checked("The expert can be beaten.", any(gain.is_clear_gain for gain in gains.values()))
    page.add_section(
        "How far it can be exploited",
        f"{verdict} A challenger won clearly more than a fair share "
        f"at {count_clear_gains(gains.values())} tables tried.",
    )
    page.add_text(
        "The challenger starts as a copy of the expert, and then trains against the expert alone. "
        f"It plays {MILLIONS_OF_EPISODES[TRETTIEN]} million rounds of Trettien, "
        f"or {MILLIONS_OF_EPISODES[HOPP_I_HAVET]} million games of Hopp i havet. "
        "A cleverer opponent may gain more than it does. "
        # The master's page checks this.
        "In Trettien, [`cardsim exploit` does gain more](../master/README.md#how-far-each-can-be-exploited)."
    )
    for (game, players), gain in gains.items():
        page.add_line({"game": TITLES[game], "players": players, "the challenger's extra wins per 100 games": gain})


def train_challengers(folder: Path) -> dict[str, Path]:
    """Returns the file of each game's challenger."""
    folder.mkdir(parents=True, exist_ok=True)
    # Training uses one thread, so the two games train side by side.
    with ThreadPoolExecutor() as pool:
        trainings = {game: pool.submit(train_challenger, game, folder) for game in MILLIONS_OF_EPISODES}
    return {game: training.result() for game, training in trainings.items()}


def train_challenger(game: str, folder: Path) -> Path:
    """Returns the file of a challenger's weights. It always trains afresh, since the expert may have changed."""
    weights = folder / f"challenger_{game}.npz"
    cardsim.train(
        game,
        weights,
        episodes=f"{MILLIONS_OF_EPISODES[game]}M",
        against=["expert"],
        start="shipped",
        seed=SEED,
        overwrite=True,
    )
    return weights


def measure_challenger(page: Page, game: str, weights: Path, players: int) -> Figure:
    """Returns what the challenger wins over a fair share, among experts."""
    challenger = f"expert:weights={weights.as_posix()}"
    folder = f"challenger_{game}_{players}"
    result = cardsim.simulate(game, challenger, field="expert", players=players, games="80k", **page.kept_in(folder))
    gain = first_win_share(result).over_fair_share(players)
    page.record("win share over par", gain, game=game, players=players, policy="the challenger", field="expert")
    return gain
