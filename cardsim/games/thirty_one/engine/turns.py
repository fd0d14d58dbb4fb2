"""The steps of a turn that both games have. Each applies `rules` in every lane.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import count_lanes, each_lane
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, pick_byte, short
from cardsim.games.thirty_one.engine import rules
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.state import BY_KNOCK, BY_STALL, LANES, SharedHidden, SharedSeen, position_of
from cardsim.games.thirty_one.engine.three_cards import cards_in, in_order, put_cards


@inline
def any_playing(hidden: SharedHidden) -> bool:
    """Tells whether any lane's round goes on."""
    return count_lanes(hidden.is_playing, True) > 0


@inline
def show_own_hands(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Shows each mover their hand, and whether they may knock."""
    house_rules = local_copy(seen.house_rules)
    position = index(seen.position)
    for lane in each_lane(LANES):
        put_cards(seen.hand, lane, in_order(cards_in(hidden.hands[position], lane)))
        seen.value[lane] = hidden.values[position, lane]
    for lane in each_lane(LANES):
        verdict = rules.judge_knock(byte(position), seen.circuit[lane], seen.knocker[lane], house_rules)
        seen.knock_verdict[lane] = verdict
    for lane in each_lane(LANES):
        seen.random_draws[lane] = 0


@inline
def value_hands(hidden: SharedHidden, seen: SharedSeen, position: int) -> None:
    """Values one position's hands, and ends the rounds that they end."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        a, b, c = cards_in(hidden.hands[position], lane)
        hidden.values[position, lane] = hand_value(a, b, c, house_rules)
    for lane in each_lane(LANES):
        is_over = rules.ends_round(hidden.values[position, lane], house_rules)
        hidden.is_playing[lane] = pick_byte(is_over, False, hidden.is_playing[lane])


@inline
def end_round_if(condition: bool, ending: int, hidden: SharedHidden, lane: int) -> None:
    """A round that is over already keeps its ending."""
    ends_now = condition & (hidden.is_playing[lane] != 0)
    hidden.ending[lane] = pick_byte(ends_now, ending, hidden.ending[lane])
    hidden.is_playing[lane] = pick_byte(ends_now, False, hidden.is_playing[lane])


@inline
def note_turns(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Counts the turn that each mover has begun, and notes a knock. Call it before the turn can end a round."""
    mover = byte(seen.position)
    for lane in each_lane(LANES):
        seen.knocker[lane] = pick_byte(hidden.knocks[lane], mover, seen.knocker[lane])
        hidden.uncounted_turns[lane] = byte(hidden.uncounted_turns[lane] + hidden.is_playing[lane])


@inline
def pass_turn_on(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Gives the turn to the next position. That ends the rounds in which a knock has gone round, or that stall."""
    next_position = position_of(seen, 1)
    seen.position = next_position
    for lane in each_lane(LANES):
        end_round_if(rules.knock_has_gone_round(seen.knocker[lane], byte(next_position)), BY_KNOCK, hidden, lane)
    if next_position == 0:
        _end_circuit(hidden, seen)


@inline
def _end_circuit(hidden: SharedHidden, seen: SharedSeen) -> None:
    house_rules = local_copy(seen.house_rules)
    hidden.is_circuit_over = True
    for lane in each_lane(LANES):
        circuits_played = short(seen.circuit[lane] + 1)
        seen.circuit[lane] = circuits_played
        end_round_if(rules.has_stalled(circuits_played, seen.knocker[lane], house_rules), BY_STALL, hidden, lane)
