"""Trains the master by temporal differences, with the reward of `thirty_one.policies.training`.

The same players stay at a table for a sitting of several rounds, so that their track records build up.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Key, Long
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child
from cardsim.compiled.state import State, new_state, scratch_state
from cardsim.core.game import Rules
from cardsim.core.training import Recipe, Shape, TrainingBatch, TrainingLanes
from cardsim.games.thirty_one.engine.rounds import show_down
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, TRACK_ENTRIES
from cardsim.games.thirty_one.engine.track_records import show_track_records
from cardsim.games.thirty_one.policies.training import (
    Experience,
    Pending,
    hand_out_lives,
    new_experience,
    remember_position,
    round_reward,
    seat_players,
)
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.driver import open_rounds
from cardsim.games.trettien.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.trettien.policies.expert_survey import SURVEY
from cardsim.games.trettien.policies.master import (
    SHIPPED_WEIGHTS,
    is_routine,
    list_option_features,
    move_of,
    score_options,
)
from cardsim.games.trettien.policies.master_features import ROWS, Surveys
from cardsim.games.trettien.policies.master_survey import MASTER_SURVEY
from cardsim.games.trettien.policies.routine import routine_move
from cardsim.games.trettien.view import View
from cardsim.learning.choosing import SCORED_MOVES, ScoredMoves, best_of, draw_by_scores
from cardsim.learning.wide_network import WIDE_WORKSPACE, WIDTH, WideWorkspace, learn_target

_PLAIN_RIVALS = (
    *(f"threshold:knock={knock}" for knock in (19, 21, 25, 25, 25, 27, 29)),
    "threshold:knock=24,swaps=patient",
)
_OTHER_RIVALS = (*["expert"] * 6, "thumb", "child")
RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(ROWS, WIDTH),
    episode_name="rounds",
    episodes=80_000_000,
    rivals=(*_PLAIN_RIVALS, *_OTHER_RIVALS),
    self_play=0.35,
    other_rules=(
        "knock_from=first_turn",
        "knock_from=second_circuit",
        "lives=1",
        "lives=7",
        "deck=36",
        "three_of_a_kind=30,ranked_triples=true",
        "three_of_a_kind=none",
        "three_aces=fire",
        "thirty_one_costs=lowest",
        "knock_after_swap=true",
        "knock_after_swap=true",
        "knocker_penalty=2",
        "knocker_tie=safe",
        "passing=false",
        "dealer_choice=true",
        "short_stock=showdown,ranked_triples=true",
        "max_circuits=1",
        "max_circuits=3",
        "dealer_choice=true,three_aces=fire,thirty_one_costs=lowest",
    ),
    has_playing_copy=True,
    challenger_episodes=4_000_000,
)

_LEARNING_RATE = 0.15
_SHORTEST_SITTING = 3
_LONGEST_SITTING = 11
# The learner draws its moves by the softmax. The temperature falls with the learning rate, down to the lowest.
_HIGHEST_TEMPERATURE = 0.06
_LOWEST_TEMPERATURE = 0.02


class _Sitting(State):
    rounds_left: Long


class MasterExperience(NamedTuple):
    rounds: Experience
    sitting: _Sitting


def new_lanes(rules: Rules, players: int | None, key: Key) -> list[TrainingLanes[Hidden, Seen, MasterExperience]]:
    hidden, seen = empty_lanes(rules, MAX_PLAYERS)
    return [TrainingLanes(hidden, seen, MasterExperience(new_experience(players), new_state(_Sitting)), key)]


@inline
def start_episodes(hidden: Hidden, seen: Seen, experience: MasterExperience, batch: TrainingBatch, key: Key) -> None:
    """Deals a round in every lane. New players sit down if the last sitting is over."""
    if experience.sitting.rounds_left == 0:
        longer_by = below(child(key, LANES), _LONGEST_SITTING - _SHORTEST_SITTING + 1)
        experience.sitting.rounds_left = _SHORTEST_SITTING + longer_by
        seat_players(hidden, seen, experience.rounds, batch, key)
        _clear_track_records(hidden, seen)
    experience.sitting.rounds_left -= 1
    hand_out_lives(hidden, seen, experience.rounds, key)
    deal(hidden, seen)
    open_rounds(hidden, seen)


@inline
def _clear_track_records(hidden: Hidden, seen: Seen) -> None:
    for seat in range(MAX_PLAYERS):
        for entry in range(TRACK_ENTRIES):
            for lane in range(LANES):
                hidden.track_record[seat, entry, lane] = 0
                seen.track_record[seat, entry, lane] = 0


@kernel
def choose_move(seen: Seen, lane: int, experience: MasterExperience, batch: TrainingBatch) -> int:
    """Draws a move. The learner's last position learns from the score of the best one."""
    view = View(seen, lane)
    if is_routine(view):
        return routine_move(view)
    surveys = Surveys(scratch_state(SURVEY), scratch_state(MASTER_SURVEY))
    workspace: WideWorkspace = scratch_state(WIDE_WORKSPACE)
    options: ScoredMoves = scratch_state(SCORED_MOVES)
    shared = score_options(seen, lane, batch.playing_weights, surveys, workspace, options)
    _learn_pending(experience.rounds.pending[seen.position, lane], options.scores[best_of(options)], batch)

    temperature = _LOWEST_TEMPERATURE + (_HIGHEST_TEMPERATURE - _LOWEST_TEMPERATURE) * batch.learning_rate_scale
    option = draw_by_scores(options, temperature, view.random())
    count = list_option_features(view, surveys, workspace.features, shared, option)
    remember_position(view, workspace.features, count, experience.rounds)
    return move_of(view, option)


@inline
def learn(hidden: Hidden, seen: Seen, experience: MasterExperience, batch: TrainingBatch) -> None:
    """Shows the hands. Each learner's last position learns from the round's reward."""
    show_down(hidden, seen)
    show_track_records(hidden, seen)
    rounds = experience.rounds
    for position in range(seen.players):
        for lane in range(LANES):
            reward = round_reward(seen, rounds.losses_left_before, position, lane)
            _learn_pending(rounds.pending[position, lane], reward, batch)


@inline
def _learn_pending(pending: Pending, target: float, batch: TrainingBatch) -> None:
    if pending.feature_count > 0:
        share = _LEARNING_RATE * batch.learning_rate_scale
        learn_target(batch.weights, batch.visits, pending.features, pending.feature_count, target, share)
        pending.feature_count = 0
