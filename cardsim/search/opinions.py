"""What the player to move may think of how each opponent plays: a weight for each of many models.

The models are persons, the game's networks, and any person that the user has described. The weights are their
posterior, given the moves that the opponent has made and the hands that they have shown in this game.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from cardsim.compiled.addresses import call_policy
from cardsim.compiled.datatypes import Address, Doubles
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import count_lanes, each_lane_of, lanes_where
from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import below, child, child_key, numpy_stream, root_key
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.core.belief import belief_of
from cardsim.core.builtin import Builtin, Form, builtin_policy
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch
from cardsim.core.models import Model
from cardsim.core.person import person_of, person_with
from cardsim.core.policy import ArrayArgument, Calling, Policy
from cardsim.core.view import BaseSeen
from cardsim.search.evidence import draw_evenly, evidence_in, fit_of_model, fit_of_persons, usual_pilot

_PERSONS = 192
# The prior weights. The persons share theirs, and so do the networks.
_OF_PERSONS = 0.75
_OF_NETWORKS = 0.22
_OF_ANY_MOVE = 0.03
_OF_DESCRIPTION = 4.0
_STRAYING_OF_NETWORKS = 0.1
# Real players are none of the models. So each move counts for less than it would if one of them were the truth.
_TEMPERING = 0.8
# Of a model against the best, in one stretch. The few histories may lack the one that a strict model needs.
_LEAST_ODDS = 0.002

_HISTORIES_DRAWN = 256
_HISTORIES_KEPT = 12
_KEY = root_key(0, "opinions")  # so that an opinion follows from the game alone

# The models come in this order: the cast of persons, those that were described, and the other networks.
# The first of the cast makes any move at random. It gains weight where no other explains the opponent.
_ANY_MOVE = 0
_CAST = 2 + _PERSONS  # the second is the expert


class Opinion(NamedTuple):
    """Of one opponent."""

    policy: Policy  # a blend of the models
    explained: float  # the weight of the models that explain anything


class Opinions:
    """Forms opinions at one table."""

    def __init__(self, game: Game, rules: Rules, described: Mapping[int, Policy]) -> None:
        """`described` has a person for some seats."""
        self._game = game
        self._rules = rules
        self._described = described
        self._persons = np.vstack([_cast(game), *(list(policy.settings.values()) for policy in described.values())])

    def of(self, match: BaseMatch, seats: list[int]) -> dict[int, Opinion]:
        """Returns the mover's opinion of some seats."""
        fits = self._fits(match) if match.has_history else np.zeros((match.players, 1))
        opinions = {}
        for seat in seats:
            weights = self._prior(seat) * np.exp(_TEMPERING * (fits[seat] - fits[seat].max()))
            weights /= weights.sum()
            lots = draw_evenly(weights, LOTS, child_key(_KEY, match.view._decision_number))
            policy = blend_of(self._game, self._rules, [*map(self._model, lots.tolist())], seat)
            opinions[seat] = Opinion(policy, 1 - float(weights[_ANY_MOVE]))
        return opinions

    def _prior(self, seat: int) -> Doubles:
        persons = [_OF_PERSONS / _PERSONS] * _PERSONS
        described = [_OF_DESCRIPTION if each == seat else _OF_PERSONS / _PERSONS for each in self._described]
        of_network = _OF_NETWORKS / len(self._game.trained_policies)
        return np.array([_OF_ANY_MOVE, of_network, *persons, *described, *[of_network] * len(self._networks)])

    def _model(self, place: int) -> Policy:
        if place < _CAST:
            return _member_of_cast(self._game, place)
        return [*self._described.values(), *(model.policy for model in self._networks)][place - _CAST]

    @cached_property
    def _networks(self) -> list[Model]:
        """The expert is not among them, since a person of full skill plays as it does."""
        policies = [builtin_policy(self._game, name) for name in self._game.trained_policies[1:]]
        alone = [CompiledPolicies(self._game, self._rules, [policy]) for policy in policies]
        return [Model(each, _STRAYING_OF_NETWORKS, is_believed=False) for each in alone]

    def _fits(self, match: BaseMatch) -> Doubles:
        """Returns each model's log-likelihood, with a row for each seat."""
        *earlier_deals, last_deal = (dealt for _, dealt in match.past_deals())
        question = (match.to_move, self._persons[_CAST:].tobytes())
        for finished, dealt in zip(match.rounds, earlier_deals, strict=False):
            if question not in finished.answers:
                finished.answers[question] = self._fits_in_round(match, dealt)
        earlier_fits = [finished.answers[question] for finished in match.rounds[:-1]]
        return np.sum([*earlier_fits, self._fits_in_round(match, last_deal)], axis=0)

    def _fits_in_round(self, match: BaseMatch, dealt: BaseMatch) -> Doubles:
        game = self._game
        key = child_key(_KEY, len(dealt.rounds) - 1)
        fits = np.zeros((match.players, len(self._persons) + len(self._networks)))
        if not dealt.knows_whole_round:
            return fits
        stretches = belief_of(game).stretches(match, dealt, match.view.seat - 1, _HISTORIES_DRAWN, key)
        pilot = usual_pilot(game)
        for number, stretch in enumerate(stretches):
            stretch_key = child_key(key, -1 - number)
            evidence = evidence_in(game, stretch, pilot, _HISTORIES_KEPT, stretch_key)
            of_networks = [fit_of_model(model, stretch, evidence, stretch_key) for model in self._networks]
            of_models = np.append(fit_of_persons(game, evidence, self._persons), of_networks)
            fits[stretch.seat] += np.logaddexp(of_models, of_models.max() + np.log(_LEAST_ODDS))
        return fits


@cache
def _cast(game: Game) -> Doubles:
    """Returns a row of traits for each person. They come from the prior, but some have fewer traits than it gives."""
    traits = person_of(game).traits
    random = numpy_stream(_KEY)
    quantiles = [random.permutation((np.arange(_PERSONS) + 0.5) / _PERSONS) for _ in traits]
    drawn = np.column_stack([trait.at(column) for trait, column in zip(traits, quantiles, strict=True)])
    plain = np.array([trait.option.default for trait in traits], float)
    is_kept = random.uniform(size=drawn.shape) < np.linspace(0, 1.5, _PERSONS)[:, None]
    is_kept[:, 0] = True
    names = np.array([trait.option.name for trait in traits])
    any_move = np.where(names == "slips", 1, plain)
    expert = np.where(names == "skill", 1, plain)
    return np.vstack([any_move, expert, np.where(is_kept, drawn, plain)])


@cache
def _member_of_cast(game: Game, place: int) -> Policy:
    return person_with(game, _cast(game)[place])


# A blend is a policy that plays as one of several others, by lot. It stands for an opponent whose ways are not known
# for sure.
# The lot depends on a lane's key alone. So a rollout meets one member throughout, and each question meets a new one.

LOTS = 16
# For the length of its call, a member's lanes have it as an entrant of its own. No table has so many.
_FIRST_MEMBER = 128
_FIRST_STREAM = -(1 << 40)  # of a lane's key. No policy draws from those.


@inline
def blend(seen: BaseSeen, entrant: int, seat: int, lots_address: Address, calls_address: Address) -> None:
    if count_lanes(seen.entrant, entrant) == 0:
        return
    member_by_lot = array_at(lots_address, LOTS, np.uint8)
    calls = array_at(calls_address, 2 * LOTS, np.int64)
    for own_lane in lanes_where(seen.entrant, entrant):
        lot = below(child(seen.policy_key[own_lane], _FIRST_STREAM - seat), LOTS)
        seen.entrant[own_lane] = _FIRST_MEMBER + member_by_lot[index(lot)]
    for member in range(wide(member_by_lot[LOTS - 1]) + 1):
        call_policy(calls[2 * member], seen, _FIRST_MEMBER + member, calls[2 * member + 1])
    for lane in each_lane_of(seen.entrant):
        is_member = byte(seen.entrant[lane] - _FIRST_MEMBER) < LOTS
        seen.entrant[lane] = pick_byte(is_member, entrant, seen.entrant[lane])


def blend_of(game: Game, rules: Rules, lots: Sequence[Policy], seat: int) -> Policy:
    """`lots` has a built-in policy for each of LOTS, and may repeat them. Each seat draws its own lots."""
    distinct = list(dict.fromkeys(lots))
    members = CompiledPolicies(game, rules, distinct)
    member_by_lot = np.sort(np.array([distinct.index(policy) for policy in lots], np.uint8))
    cost = round(float(np.take(members.costs, member_by_lot).mean()))
    family = Builtin(
        Form(blend, Calling.ONCE, cost),
        encode=lambda *_: (seat, ArrayArgument(member_by_lot), ArrayArgument(members.calls)),
        reads_track_records=members.may_read_track_records,
    )
    return Policy(family.name, family.name, family)
