"""A policy that plays as one of several others, by lot. It stands for an opponent whose ways are not known for sure.

The lot depends on a lane's key alone. So a rollout meets one member throughout, and each question meets a new one.
"""

from collections.abc import Sequence

import numpy as np

from cardsim.compiled.addresses import call_policy
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import count_lanes, each_lane_of, lanes_where
from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import below, child
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.core.builtin import Builtin, Form
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.policy import ArrayArgument, Calling, Policy
from cardsim.core.view import BaseSeen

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
