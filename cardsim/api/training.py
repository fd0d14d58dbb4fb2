"""The public function that trains an expert."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cardsim.api.arguments import Count, File, Rules
from cardsim.bots.reader import PolicyReader
from cardsim.core.game import Game
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.learning import trainer
from cardsim.learning.expert import SHIPPED, weights_in
from cardsim.learning.weights import aligned_copy, save_weights
from cardsim.runs.runner import Progress
from cardsim.text.files import check_new_file
from cardsim.text.parsing import DEFAULT_SEED, read_count, read_seed

MAX_EPISODES = 10**10
MAX_RIVALS = 32


def train(
    game: str,
    out: File,
    *,
    episodes: Count | None = None,
    against: Sequence[str] | None = None,
    start: File | None = None,
    seed: int = DEFAULT_SEED,
    rules: Rules | None = None,
    preset: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> None:
    """Trains weights for `expert:weights=FILE`, and writes them to `out`."""
    found = find_game(game)
    training = found.load_training()
    path = Path(out).absolute()  # a bot may change the working folder
    check_new_file(path, overwrite)
    house_rules = found.read_rules(rules, preset)
    found.check_playable(house_rules, found.players[0])
    unit = training.EPISODE_NAME
    count = read_count(
        training.SHIPPED_EPISODES if episodes is None else episodes, f"The number of {unit}", MAX_EPISODES
    )
    seed = read_seed(seed)

    reader = PolicyReader(found)
    rivals = [reader.read(rival) for rival in _rival_names(found, against)]
    first_weights = None
    if start is not None:
        expert = reader.read("expert").with_settings({"weights": str(start) or SHIPPED})
        first_weights = aligned_copy(weights_in(expert.arguments(house_rules)).array)

    with closing(reader):
        weights = trainer.train(
            found,
            house_rules,
            rivals,
            episodes=count,
            seed=seed,
            start=first_weights,
            self_play=not against,
            progress=progress,
        )
    made_by = f"{found.name}, {found.describe_rules(house_rules)}, {count} {unit}, seed {seed}"
    save_weights(path, weights, made_by, overwrite)


def _rival_names(game: Game, against: Sequence[str] | None) -> Sequence[str]:
    names = [against] if isinstance(against, str) else against or game.load_training().RIVALS
    if len(names) > MAX_RIVALS:
        raise InputError(f"Train against at most {MAX_RIVALS} policies, not {len(names)}.")
    return names
