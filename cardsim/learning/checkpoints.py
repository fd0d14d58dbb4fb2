"""Saves a learner while it trains, so that a stopped training can go on. See docs/formats.md."""

import glob
import io
import json
import os
import time
from copy import deepcopy
from hashlib import sha256
from pathlib import Path

import numpy as np

from cardsim.errors import InputError
from cardsim.learning.learner import Learner
from cardsim.learning.trainer import TrainingPlan
from cardsim.learning.weights import open_arrays
from cardsim.text.files import write_atomically
from cardsim.text.wording import note

FORMAT = "cardsim-checkpoint/1"

_DIGITS_IN_NAME = 8
_MAX_UNPACKED_BYTES = 64_000_000
_SECONDS_BETWEEN_COPIES = 1.0
_SECONDS_BETWEEN_SAVES = 60.0

# The format fixes these lists. A checkpoint's identity always holds these house rules, and any other only where it
# is changed. So a new house rule leaves every checkpoint valid.
_RULES_OF_31 = (
    "knock_from",
    "lives",
    "swimming",
    "three_of_a_kind",
    "three_aces",
    "thirty_one_costs",
    "knocker_penalty",
    "max_circuits",
)
_RULES_ALWAYS_HELD = {
    "trettien": (*_RULES_OF_31, "deck", "knock_after_swap", "passing", "dealer_choice", "short_stock"),
    "scat": (*_RULES_OF_31, "instant_31"),
    "hopp-i-havet": ("books_to_win", "hand_size", "open_hands", "ending", "lucky_draw", "turn_passes_to", "book_size"),
}


class Checkpoint:
    """The file beside the weights that a training is to write. Trainings with other settings have other files.

    Ctrl-C may come in the middle of a batch. So what is saved is a copy of the learner from between two batches.
    """

    def __init__(self, weights_path: Path, plan: TrainingPlan) -> None:
        self._plan = plan
        self._identity = _identity_of(plan)
        self._weights_path = weights_path
        self._path = weights_path.with_name(f"{weights_path.name}.{self._identity[:_DIGITS_IN_NAME]}.checkpoint")
        self._unsaved: Learner | None = None
        self._copied_at = time.monotonic()
        self._saved_at = time.monotonic()

    def resume(self, overwrite: bool) -> Learner:
        """Returns the learner that was saved, or else a new one. `overwrite` allows it to pass over a damaged file."""
        if not os.path.lexists(self._path):
            self._note_other_trainings()
            return self._plan.new_learner()
        try:
            learner = self._load()
        except InputError:
            if not overwrite:
                raise
            return self._plan.new_learner()
        unit = self._plan.training.recipe.episode_name
        note(f"Going on from {self._path}, after {learner.episodes_done:,} of {self._plan.episodes:,} {unit}.")
        return learner

    def keep(self, learner: Learner) -> None:
        """Copies the learner and saves it, each when that is due. Call it between batches."""
        now = time.monotonic()
        if now - self._copied_at >= _SECONDS_BETWEEN_COPIES:
            self._unsaved = deepcopy(learner)
            self._copied_at = now
        if now - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        """Writes the latest copy, if that has not been written."""
        if self._unsaved is None:
            return
        file = io.BytesIO()
        np.savez(file, format=FORMAT, plan=self._identity, **vars(self._unsaved))
        write_atomically(self._path, file.getvalue(), overwrite=True)
        self._unsaved = None
        self._saved_at = time.monotonic()

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)

    def _note_other_trainings(self) -> None:
        pattern = f"{glob.escape(self._weights_path.name)}.{'?' * _DIGITS_IN_NAME}.checkpoint"
        for path in sorted(self._path.parent.glob(pattern)):
            note(f"This training starts anew, since {path} was saved with other settings. That file is left alone.")

    def _load(self) -> Learner:
        learner = self._plan.new_learner()
        try:
            with open_arrays(self._path, FORMAT, _MAX_UNPACKED_BYTES) as stored:
                if str(stored["plan"]) != self._identity:
                    raise ValueError
                learner.weights[:] = stored["weights"]
                learner.critic[:] = stored["critic"]
                learner.visits[:] = stored["visits"]
                learner.episodes_done = int(stored["episodes_done"])
        except Exception:
            # zipfile and numpy raise a dozen kinds of error for a damaged file.
            raise InputError(
                f"{self._path} is damaged, or is not this training's {FORMAT} file. "
                "Add --overwrite to train from the start."
            ) from None
        return learner


def _identity_of(plan: TrainingPlan) -> str:
    """Returns a hash of all the settings that decide the weights."""
    always_held = {name: plan.rules[name] for name in _RULES_ALWAYS_HELD.get(plan.game.name, ())}
    rules = always_held | plan.game.changed_rules(plan.rules)
    rivals = [rival.identity(plan.rules) for rival in plan.rivals]
    start = None if plan.start is None else sha256(plan.start.tobytes()).hexdigest()
    table = [plan.game.name, rules, plan.other_rules, plan.players, rivals]
    schedule = [plan.policy, plan.episodes, plan.seed, start, plan.self_play]
    return sha256(json.dumps([table, schedule], sort_keys=True).encode()).hexdigest()
