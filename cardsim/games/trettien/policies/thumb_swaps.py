"""The rules of thumb that pick an exchange. `thumb` and `swaps=careful` share them. Values are in half points."""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Bytes, Flags
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import not_unrolled, pick_byte
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import (
    GROUP,
    KEPT_SLOTS,
    LEFT_SLOTS,
    MADE,
    OPTIONS,
    SLOTS,
    THE_PASS,
    Exchanges,
    choose_highest,
    engine_lane,
    group_size,
    in_slots,
    list_next_group,
    start_choosing,
)
from cardsim.games.trettien.policies.feeding import QUARTERS, weigh_feeding
from cardsim.games.trettien.policies.outs import UnseenCards, count_outs, count_unseen_cards, note_shown_cards
from cardsim.games.trettien.policies.prospects import count_aces, has_twins


class Points(NamedTuple):
    """The parameters that score an exchange. docs/trettien.md spells the rules out."""

    feed: float
    reserve: float
    bait: float
    made: float
    outs: float
    ace: float
    twins: float


USUAL_POINTS = Points(feed=2.5, reserve=0.5, bait=8, made=1, outs=3, ace=3, twins=1)
# Compiled code is made once for each type of argument, and `thumb` passes floats.
USUAL_POINTS_AS_FLOATS = Points(*map(float, USUAL_POINTS))


class ThumbChoices(State):
    exchanges: Exchanges
    middle_feeds: Annotated[Flags, LANES]  # as it lies now. It is filled in only where the options were scored.


THUMB_CHOICES = layout_of(ThumbChoices)


class _Facts(State):
    """What the rules count, in each lane of a group."""

    card_feeding: Annotated[Bytes, SLOTS, GROUP]
    unseen: UnseenCards

    # For the option in hand.
    feeding: Annotated[Bytes, GROUP]
    reserved_gain: Annotated[Bytes, GROUP]
    reserves_31: Annotated[Flags, GROUP]
    is_made: Annotated[Flags, GROUP]
    outs: Annotated[Bytes, GROUP]
    aces: Annotated[Bytes, GROUP]
    has_useful_twins: Annotated[Flags, GROUP]


_FACTS = layout_of(_Facts)


@kernel
def choose_by_thumb(seen: Seen, entrant: int, points: Points, choices: ThumbChoices) -> None:
    """Chooses an exchange in each of an entrant's lanes."""
    exchanges = choices.exchanges
    facts: _Facts = scratch_state(_FACTS)
    start_choosing(seen, entrant, exchanges)
    note_shown_cards(seen, facts.unseen)
    while list_next_group(seen, exchanges):
        weigh_feeding(seen, exchanges, facts.card_feeding)
        count_unseen_cards(exchanges, facts.unseen)
        for option in range(not_unrolled(OPTIONS)):
            _count_facts(exchanges, option, facts)
            _score(exchanges, option, facts, points, seen.players == 2)
            if option == THE_PASS:
                for lane in range(group_size(exchanges)):
                    choices.middle_feeds[engine_lane(exchanges, lane)] = facts.feeding[lane] > 0
        choose_highest(seen, exchanges)


@inline
def _count_facts(exchanges: Exchanges, option: int, facts: _Facts) -> None:
    for lane in each_lane(GROUP):
        hand = in_slots(exchanges.cards, KEPT_SLOTS[option], lane)
        value = exchanges.value[option, lane]
        next_value = exchanges.next_value[option, lane]
        has_reserve = (next_value > value) & (next_value >= MADE)

        facts.feeding[lane] = max(in_slots(facts.card_feeding, LEFT_SLOTS[option], lane))
        facts.reserved_gain[lane] = pick_byte(has_reserve, next_value - value, 0)
        facts.reserves_31[lane] = has_reserve & (next_value >= THIRTY_ONE)
        facts.is_made[lane] = value >= MADE
        facts.outs[lane] = count_outs(hand, facts.unseen, lane)
        facts.aces[lane] = count_aces(hand)
        facts.has_useful_twins[lane] = has_twins(hand) & (value < MADE)


@inline
def _score(exchanges: Exchanges, option: int, facts: _Facts, points: Points, is_duel: bool) -> None:
    # These three rules hold only with three or more players.
    per_out = 0.0 if is_duel else points.outs
    per_ace = 0.0 if is_duel else points.ace
    for_made_hand = 0.0 if is_duel else points.made
    reserve_factor = 1.5 if is_duel else 1.0

    # Ties depend on how these sums are rounded, so their order must stay.
    for lane in each_lane(GROUP):
        reserved_gain = facts.reserved_gain[lane] / 2 + points.bait * facts.reserves_31[lane]
        score = exchanges.value[option, lane] / 2
        score += points.twins * facts.has_useful_twins[lane]
        score += per_out * facts.outs[lane]
        score += per_ace * facts.aces[lane] + for_made_hand * facts.is_made[lane]
        score += points.reserve * reserved_gain * reserve_factor
        exchanges.score[option, lane] = score - points.feed * (facts.feeding[lane] / QUARTERS)
