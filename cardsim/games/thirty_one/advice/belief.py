"""What the player to move may believe of the other hands, in a game of 31."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import TypeVar

import numpy as np

from cardsim.compiled.datatypes import Doubles, Key, Longs
from cardsim.compiled.rng import child_key
from cardsim.compiled.threads import map_on_threads
from cardsim.core.belief import BLOCKS, Belief, Effort, Stretch
from cardsim.core.builtin import builtin_policy
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.match import GameKeys
from cardsim.core.models import Model
from cardsim.games.thirty_one.advice.histories import stretches_in_round
from cardsim.games.thirty_one.advice.missed_turns import ANY_COUNT, Target, turns_missed, worlds_leading_to
from cardsim.games.thirty_one.advice.weighing import PossibleHands, draw_hands
from cardsim.games.thirty_one.advice.worlds import COLUMNS, COUNT, HANDS, KNOWN, TABLE, shared_worlds
from cardsim.games.thirty_one.hands import all_hands, are_among, would_end_round
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.sight import Sight

MatchT = TypeVar("MatchT", bound=SharedMatch)

# Of a longer round, the earlier moves count by the rules alone.
_LATEST_MOVES_WEIGHED = 120
# How often all players are taken to stray, where no round is found in which they play as their models.
_STRAYING_OF_MISFITS = 0.3
# It takes far more work to find turns than to weigh known ones. Each of two searches gets this many times as much.
_WORK_FOR_MISSED_TURNS = 2
_MOST_TURNS_OF_SLOW_BOTS = 3
_WAYS_TO_FILL_GAPS = 4 * BLOCKS

_ABOUT_KNOWN_MOVES = (
    "The hidden cards agree with all that you have seen. A hand counts by how likely its player's moves were with it."
)
_ABOUT_MISSED_TURNS = (
    "The earlier moves of this round are not known. The hidden cards are those of rounds that lead to this position."
)
_ABOUT_THE_FIRST_TURN = "Nobody has moved yet, so the hidden hands are as they were dealt."
_ABOUT_SLOW_BOTS = "A bot that is not compiled is too slow for that, so one who knocks at 25 has its earlier turns."
_ABOUT_NO_ROUND_FOUND = "No round was found that leads to this position, so all hidden hands count alike."


class SharedBelief:
    """A game adds what `cardsim.core.belief.Believing` still asks for."""

    def believe(self, match: SharedMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
        models = [models[seat] for seat in match.rounds[-1].seats]
        if match.knows_whole_round:
            return _from_known_moves(match, models, effort, key)
        if turns_missed(match) == 0:
            return Belief(_unweighed_worlds(match, effort.worlds, key), [_ABOUT_THE_FIRST_TURN], misfits=[])
        return _from_missed_turns(match, self.target_of(match), models, effort, key)

    def target_of(self, match: SharedMatch) -> Target:
        """Returns the cards that the player to move can see, for when the position's past is not known."""
        whole = _world_of(match)
        typed = np.zeros_like(whole)
        visible = [HANDS + match.seen.offset, *range(KNOWN, TABLE + 1)]
        typed[visible] = whole[visible]
        typed[COUNT] = ANY_COUNT
        return Target(typed, drawn=())

    def real_worlds(self, match: SharedMatch, count: int, key: Key) -> Longs:
        this_round = match.rounds[-1]
        if not any(place < this_round.cards_needed for place in this_round.gaps.places):
            return np.tile(_world_of(match), (count, 1))
        sight = match.sight_of(None)
        fillings = (
            _dealt_anew(match, sight, GameKeys(child_key(key, each), key)) for each in range(_WAYS_TO_FILL_GAPS)
        )
        worlds = np.vstack([_world_of(filled) for filled in fillings])
        return worlds[np.arange(count) * len(worlds) // count]

    def stretches(
        self, match: SharedMatch, dealt: SharedMatch, viewer: int | None, count: int, key: Key
    ) -> list[Stretch]:
        return stretches_in_round(dealt, match.rounds[len(dealt.rounds) - 1].moves, viewer, count, key)

    def guess(self, match: MatchT, keys: GameKeys) -> MatchT:
        redealt = _dealt_anew(match, match.sight_of(match.to_move), keys)
        redealt.deal_on()
        return redealt


def _from_missed_turns(match: SharedMatch, target: Target, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    assumptions = [_ABOUT_MISSED_TURNS]
    if turns_missed(match) > _MOST_TURNS_OF_SLOW_BOTS and any(model.alone.has_interpreted_bot for model in models):
        usual = CompiledPolicies(match.game, match.rules, [builtin_policy(match.game, match.game.usual_policy)])
        models = [model._replace(alone=usual) if model.alone.has_interpreted_bot else model for model in models]
        assumptions.append(_ABOUT_SLOW_BOTS)

    def find_worlds(players: Sequence[Model]) -> Longs:
        work = _WORK_FOR_MISSED_TURNS * effort.work
        find = partial(worlds_leading_to, match, target, players, work)
        return np.vstack(map_on_threads(find, [child_key(key, 1), child_key(key, 2)], effort.threads))

    found = find_worlds(models)
    misfits = [] if len(found) else [match.seat_at(offset) for offset in _opponents(match)]
    if misfits:
        found = find_worlds([model._replace(straying=_STRAYING_OF_MISFITS) for model in models])
    if len(found) == 0:
        return Belief(_unweighed_worlds(match, effort.worlds, key), [_ABOUT_NO_ROUND_FOUND], misfits)
    return Belief(found[np.arange(effort.worlds) * len(found) // effort.worlds], assumptions, misfits)


def _opponents(match: SharedMatch) -> list[int]:
    return [offset for offset in range(match.view.players) if offset != match.seen.offset]


def _from_known_moves(match: SharedMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    count, work, _ = effort
    # From here on the real hidden cards are out of reach.
    sight = match.sight_of(match.to_move)
    guessed = _dealt_anew(match, sight, GameKeys(key, key))

    rules = guessed.seen.house_rules
    possible = {offset: PossibleHands(sight, offset, models[offset], rules) for offset in _opponents(guessed)}
    their_moves = [number for number, public in enumerate(sight.moves) if public.offset in possible]
    to_weigh = their_moves[-_LATEST_MOVES_WEIGHED:]
    before = guessed.before_open_round()
    before.deal(guessed.rounds[-1].cards)
    for number, public in enumerate(sight.moves):
        if public.offset in possible:
            position = before if number in to_weigh else None
            possible[public.offset].take_in(public, position, work / len(to_weigh), child_key(key, 1 + number))
        before.play(public.move)

    weights = {offset: hands.weights for offset, hands in possible.items()}
    worlds = _with_drawn_hands(_world_of(guessed), weights, count, key)
    misfits = [offset for offset, hands in possible.items() if hands.has_strayed and models[offset].is_believed]
    return Belief(worlds, [_ABOUT_KNOWN_MOVES], [guessed.seat_at(offset) for offset in misfits])


def _unweighed_worlds(match: SharedMatch, count: int, key: Key) -> Longs:
    """Returns worlds in which any hand that has its known cards, and has not ended the round, is as likely."""
    world = _world_of(match)
    goes_on = ~would_end_round(all_hands(), match.seen.house_rules)
    weights = {}
    for offset in _opponents(match):
        is_possible = goes_on & are_among(match.view._unseen, holding=int(world[KNOWN + offset]))
        weights[offset] = is_possible.astype(float)
    return _with_drawn_hands(world, weights, count, key)


def _with_drawn_hands(world: Longs, weights: Mapping[int, Doubles], count: int, key: Key) -> Longs:
    """`weights` goes by offset. The world's own hands are where the chains start, so they must not be real."""
    worlds = np.tile(world, (count, 1))
    columns = [HANDS + offset for offset in weights]
    worlds[:, columns] = draw_hands(np.array([*weights.values()]), world[columns], count, child_key(key, 0))
    return worlds


def _world_of(match: SharedMatch) -> Longs:
    """Returns the world with the cards that the match holds."""
    world = np.zeros(COLUMNS, np.int64)
    shared_worlds(match.game).copy_world(match.hidden, match.seen, 0, world)
    return world


def _dealt_anew(match: MatchT, sight: Sight, keys: GameKeys) -> MatchT:
    """Returns the match on other cards that agree with a sight. A deal in which someone has 31 is thrown away."""
    shuffler = Random(keys.deals)
    while True:
        redealt = match.before_open_round()
        redealt.set_keys(keys)
        redealt.deal(sight.deal(shuffler), resumed=match.rounds[-1].resumed)
        for public in sight.moves:
            if redealt.is_round_open:
                redealt.play(public.move)
        if redealt.is_round_open:
            return redealt
