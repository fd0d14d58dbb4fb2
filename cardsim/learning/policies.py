"""Declares the policies `expert` and `master`, which have the same parameters in every game, and `person`.

Each is handed its weights' playing copy.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import lanes_where
from cardsim.compiled.state import scratch_state
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.game import Rules
from cardsim.core.person import Trait
from cardsim.core.policy import Arguments, ArrayArgument, Calling, Decide, Policy
from cardsim.core.training import Shape
from cardsim.core.view import BaseSeen, BaseView
from cardsim.learning.network import EXPERT_WIDTH, MASTER_WIDTH, playing_copy
from cardsim.learning.scoring import WORKSPACE, Workspace, start_turn
from cardsim.learning.weights import SHIPPED, load_weights, weights_file
from cardsim.text.options import ANY, Option, Settings

_WEIGHTS = Option("weights", SHIPPED, "A file from `cardsim train`.", words={ANY: "the training in {}"})
_MISTAKES = Option(
    "mistakes",
    0,
    "The chance that a move is made at random.",
    span=(0, 1),
    whole=False,
    tries=(0, 0.1, 0.2, 0.5),
    title="chance of a random move",
    words={ANY: "{:.0%} random moves"},
)
_FULL_LEVEL = 5
_LEVEL = Option(
    "level",
    _FULL_LEVEL,
    "Its strength, in even steps. Below 5 it plays some of its moves as a casual player would.",
    span=(1, _FULL_LEVEL),
    title="skill level",
    words={ANY: f"skill level {{}} of {_FULL_LEVEL}"},
)
_LOWER_LEVEL = "lower level"  # the first of such a level's arguments, which picks its form


def network_form(decide: Decide, view: type[BaseView], cost: int) -> Form:
    """Returns the form of a policy `decide(view, workspace, ...)`. One workspace serves all its lanes."""

    def in_own_lanes(seen: BaseSeen, entrant: int, *arguments: float) -> None:
        workspace: Workspace = scratch_state(WORKSPACE)
        start_turn(workspace)
        for lane in lanes_where(seen.entrant, entrant):
            seen.move[lane] = decide(view(seen, lane), workspace, *arguments)

    return Form(inline(_named_as(decide, in_own_lanes)), Calling.ONCE, cost)


def _named_as(decide: Decide, wrapper: Decide) -> Decide:
    for name in ("__module__", "__name__", "__doc__"):
        setattr(wrapper, name, getattr(decide, name))
    return wrapper


def expert_builtin(
    view: type[BaseView],
    decide: Decide,
    lower_level: Decide,
    shipped_weights: Path,
    rows: int,
    *,
    casual_chances: Sequence[float],
    cost: int,
) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, workspace, mistakes, weights)`.

    Levels 1 to 4 call `lower_level(view, workspace, casual_chance, mistakes, weights)`. docs/experts.md says how the
    chances were set.
    """

    def encode(settings: Settings, rules: Rules) -> Arguments:
        weights = _playing_weights(settings, shipped_weights, Shape(rows, EXPERT_WIDTH))
        mistakes = float(settings["mistakes"])
        level = int(settings["level"])
        if level == _FULL_LEVEL:
            return mistakes, weights
        return _LOWER_LEVEL, float(casual_chances[level - 1]), mistakes, weights

    lower_form = network_form(lower_level, view, cost)
    return Builtin(
        network_form(decide, view, cost),
        (_MISTAKES, _WEIGHTS, _LEVEL),
        encode,
        special_form=lambda arguments: lower_form if arguments[0] == _LOWER_LEVEL else None,
        weights_digest=weights_digest,
        phrase=Phrase("play as the computer's expert", "the computer's expert"),
    )


def master_builtin(
    view: type[BaseView],
    decide: Decide,
    shipped_weights: Path,
    rows: int,
    *,
    temperature: float,
    cost: int,
    reads_track_records: bool = False,
) -> Builtin:
    """Returns the built-in policy for a game's `decide(view, workspace, temperature, weights)`.

    `temperature` is the game's default.
    """
    meaning = (
        "How much it varies its moves. "
        "A move that scores this much less than another is picked about a third as often as that one."
    )
    temperature_option = Option(
        "temperature", temperature, meaning, span=(0, 10), whole=False, tries=(0, 0.005, 0.01, 0.02, 0.05)
    )

    def encode(settings: Settings, rules: Rules) -> Arguments:
        return float(settings["temperature"]), _playing_weights(settings, shipped_weights, Shape(rows, MASTER_WIDTH))

    return Builtin(
        network_form(decide, view, cost),
        (temperature_option, _WEIGHTS),
        encode,
        weights_digest=weights_digest,
        reads_track_records=reads_track_records,
        phrase=Phrase("play as the computer's master", "the computer's master"),
    )


def person_builtin(
    view: type[BaseView],
    person: Decide,
    traits: Sequence[Trait],
    expert: Decide,
    expert_family: Builtin,
    noun: str,
    cost: int,
) -> Builtin:
    """Returns the built-in policy for a game's `person(view, *values)`. By its skill, it moves as the expert."""

    def with_skill(view: BaseView, workspace: Workspace, weights: Address, skill: float, *values: float) -> int:
        if skill > 0 and view.random() < skill:
            return expert(view, workspace, 0.0, weights)
        return person(view, *values)

    def encode(settings: Settings, rules: Rules) -> Arguments:
        *_, weights = Policy("", "", expert_family).arguments(rules)
        return weights, float(settings["skill"]), *map(float, settings.values())

    form = network_form(inline(_named_as(person, with_skill)), view, cost)
    options = tuple(trait.option for trait in traits)
    return Builtin(form, options, encode, phrase=Phrase(f"play as {noun}", noun))


def _playing_weights(settings: Settings, shipped_weights: Path, shape: Shape) -> ArrayArgument:
    return _for_playing(load_weights(weights_file(settings["weights"], shipped_weights), shape))


@lru_cache(maxsize=8)
def _for_playing(weights: ArrayArgument) -> ArrayArgument:
    return ArrayArgument(playing_copy(np.asarray(weights.array, np.float32)), known_as=_stored_digest(weights))


def _stored_digest(weights: ArrayArgument) -> str:
    """The formats of stored runs and checkpoints fix this. They know a master by its weights in steps of 1/2048."""
    if weights.array.shape[1] == EXPERT_WIDTH:
        return weights.digest
    return ArrayArgument(np.clip(np.rint(weights.array * 2048), -32767, 32767).astype(np.int16)).digest


def weights_digest(arguments: Arguments) -> str:
    """Returns the hash of the weights among a policy's arguments, where they come last."""
    weights = arguments[-1]
    assert isinstance(weights, ArrayArgument)
    return weights.digest
