"""The public function that trains an expert or a master."""

from collections.abc import Sequence
from contextlib import closing

from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader
from cardsim.compiled.datatypes import Floats
from cardsim.compiled.threads import Progress
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import open_game
from cardsim.core.training import Recipe, training_of
from cardsim.errors import InputError
from cardsim.learning import trainer
from cardsim.learning.checkpoints import Checkpoint
from cardsim.learning.learner import Learner
from cardsim.learning.trainer import TrainingPlan
from cardsim.learning.weights import aligned_copy, load_weights, save_weights, weights_file
from cardsim.runs.options import Count, File, Rules
from cardsim.text.files import check_new_file, read_path
from cardsim.text.parsing import DEFAULT_SEED, read_count, read_seed
from cardsim.text.wording import note, unrepeatable_warning

MAX_EPISODES = 10**10
MAX_RIVALS = 32


def train(
    game: str,
    out: File,
    *,
    policy: str = "expert",
    episodes: Count | None = None,
    against: Sequence[str] | None = None,
    start: File | None = None,
    seed: int = DEFAULT_SEED,
    rules: Rules | None = None,
    preset: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> None:
    """Trains weights for `expert:weights=FILE` or `master:weights=FILE`, and writes them to `out`.

    If it is stopped, the same call goes on from a checkpoint beside `out`.
    """
    found = open_game(game)
    policy = found.read_trained_policy(policy)
    recipe = training_of(found, policy).recipe
    path = read_path(out, "out").absolute()  # a bot may change the working folder
    check_new_file(path, overwrite)
    house_rules = found.read_rules(rules, preset)
    found.check_playable(house_rules, found.players[0])
    unit = recipe.episode_name
    count = read_count(recipe.episodes if episodes is None else episodes, f"The number of {unit}", MAX_EPISODES)

    reader = PolicyReader(found)
    plan = TrainingPlan(
        game=found,
        policy=policy,
        rules=house_rules,
        episodes=count,
        seed=read_seed(seed),
        rivals=[reader.read(rival) for rival in _rival_names(recipe, against)],
        start=None if start is None else _first_weights(recipe, start),
        self_play=0.0 if against else recipe.self_play,
        other_rules=() if against or found.changed_rules(house_rules) else recipe.other_rules,
    )
    checkpoint = Checkpoint(path, plan)
    with closing(reader):
        _check_rivals(plan)
        weights = _train_with_checkpoint(plan, checkpoint, overwrite, progress)
    save_weights(path, weights, plan.describe(), overwrite)
    checkpoint.remove()


def _check_rivals(plan: TrainingPlan) -> None:
    rivals = CompiledPolicies(plan.game, plan.rules, plan.rivals)
    check_bots(rivals, players=plan.game.players[0])  # which all house rules allow
    if rivals.unrepeatable_bots:
        note(unrepeatable_warning(rivals.unrepeatable_bots))


def _train_with_checkpoint(
    plan: TrainingPlan, checkpoint: Checkpoint, overwrite: bool, progress: Progress | None
) -> Floats:
    def after_batch(learner: Learner) -> None:
        checkpoint.keep(learner)
        if progress:
            progress(learner.episodes_done, plan.episodes)

    try:
        return trainer.train(plan, checkpoint.resume(overwrite), after_batch)
    except BaseException:
        checkpoint.save()
        raise


def _rival_names(recipe: Recipe, against: Sequence[str] | None) -> Sequence[str]:
    names = [against] if isinstance(against, str) else against or recipe.rivals
    if len(names) > MAX_RIVALS:
        raise InputError(f"Train against at most {MAX_RIVALS} policies, not {len(names)}.")
    return names


def _first_weights(recipe: Recipe, start: File) -> Floats:
    path = weights_file(start, recipe.shipped_weights)
    return aligned_copy(load_weights(path, recipe.shape).array)
