"""Takes the rounds in all lanes from the deal to the showdown, by applying `rules`. A game's `turns` adds its moves.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, swap_rows
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, pick_byte, pick_short, short
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine import rules
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE
from cardsim.games.thirty_one.engine.state import (
    BY_31,
    BY_KNOCK,
    BY_STALL,
    ENDED_BY_31,
    ENDED_BY_KNOCK,
    KNOCKER_LOSSES,
    KNOCKS,
    LANES,
    TRACK_ENTRIES,
    TURNS,
    SharedHidden,
    SharedSeen,
    offset_of,
)
from cardsim.games.thirty_one.engine.three_cards import cards_in, face_down, in_order, pick_cards, put_cards

# The start of a round


@inline
def start_rounds(hidden: SharedHidden, seen: SharedSeen, unknown: int) -> None:
    """Starts a circuit. Each lane that is not in the middle of a round starts one, on the hands in `hidden.dealt`.

    Those lanes are left marked in `hidden.is_just_dealt`. `unknown` is the game's number for a card that is face down.
    """
    hidden.circuits_since_deal = 0
    seen.offset = 0
    for lane in each_lane(LANES):
        is_new = hidden.is_playing[lane] == 0
        hidden.is_just_dealt[lane] = is_new
        hidden.is_playing[lane] = hidden.is_occupied[lane]
        # A knock and a stall set the ending when they happen. So a round that ends without either ends by 31.
        hidden.ending[lane] = pick_byte(is_new, BY_31, hidden.ending[lane])
        seen.knocker[lane] = pick_byte(is_new, NOBODY, seen.knocker[lane])
        seen.circuit[lane] = pick_short(is_new, 0, seen.circuit[lane])
    for offset in range(seen.players):
        _pick_up_hands(hidden, index(offset))
        value_hands(hidden, seen, index(offset))
        if seen.keeps_log:
            _forget_known_cards(hidden, seen, index(offset), unknown)


@inline
def _pick_up_hands(hidden: SharedHidden, offset: int) -> None:
    dealt = hidden.dealt[offset]
    hand = hidden.hands[offset]
    for lane in each_lane(LANES):
        put_cards(hand, lane, pick_cards(hidden.is_just_dealt[lane], cards_in(dealt, lane), cards_in(hand, lane)))


@inline
def _forget_known_cards(hidden: SharedHidden, seen: SharedSeen, offset: int, unknown: int) -> None:
    known = seen.known[offset]
    for lane in each_lane(LANES):
        put_cards(known, lane, pick_cards(hidden.is_just_dealt[lane], face_down(unknown), cards_in(known, lane)))


# The steps of a turn that both games have


@inline
def any_playing(hidden: SharedHidden) -> bool:
    """Tells whether any lane's round goes on."""
    return count_lanes(hidden.is_playing, True) > 0


@inline
def show_own_hands(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Shows each mover their hand, and whether they may knock."""
    house_rules = local_copy(seen.house_rules)
    offset = index(seen.offset)
    for lane in each_lane(LANES):
        put_cards(seen.hand, lane, in_order(cards_in(hidden.hands[offset], lane)))
        seen.value[lane] = hidden.values[offset, lane]
        seen.knock_verdict[lane] = rules.judge_knock(byte(offset), seen.circuit[lane], seen.knocker[lane], house_rules)
        seen.random_draws[lane] = 0


@inline
def value_hands(hidden: SharedHidden, seen: SharedSeen, offset: int) -> None:
    """Values the hands at one offset, and ends the rounds that they end."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        a, b, c = cards_in(hidden.hands[offset], lane)
        value = rules.hand_value(a, b, c, house_rules)
        hidden.values[offset, lane] = value
        hidden.is_playing[lane] = pick_byte(rules.ends_round(value, house_rules), False, hidden.is_playing[lane])


@inline
def end_round_if(condition: bool, ending: int, hidden: SharedHidden, lane: int) -> None:
    """A round that is over already keeps its ending."""
    ends_now = condition & (hidden.is_playing[lane] != 0)
    hidden.ending[lane] = pick_byte(ends_now, ending, hidden.ending[lane])
    hidden.is_playing[lane] = pick_byte(ends_now, False, hidden.is_playing[lane])


@inline
def begin_turns(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Counts the turn that each mover has begun, and stores who knocks. Call it before the turn can end a round."""
    mover = byte(seen.offset)
    for lane in each_lane(LANES):
        seen.knocker[lane] = pick_byte(hidden.knocks[lane], mover, seen.knocker[lane])
        hidden.uncounted_turns[lane] = byte(hidden.uncounted_turns[lane] + hidden.is_playing[lane])


@inline
def pass_turn_on(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Gives the turn to the next player. That ends the rounds in which a knock has gone round, or that stall."""
    next_offset = offset_of(seen, 1)
    seen.offset = next_offset
    for lane in each_lane(LANES):
        end_round_if(rules.knock_has_gone_round(seen.knocker[lane], byte(next_offset)), BY_KNOCK, hidden, lane)
    if next_offset == 0:
        _end_circuit(hidden, seen)


@inline
def _end_circuit(hidden: SharedHidden, seen: SharedSeen) -> None:
    house_rules = local_copy(seen.house_rules)
    hidden.circuits_since_deal += 1
    for lane in each_lane(LANES):
        circuits_played = short(seen.circuit[lane] + 1)
        seen.circuit[lane] = circuits_played
        end_round_if(rules.has_stalled(circuits_played, seen.knocker[lane], house_rules), BY_STALL, hidden, lane)


# The end of a round


@kernel
def close_rounds(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Takes the lives that each finished round costs, counts the round, and moves the opening on."""
    show_down(hidden, seen)
    if seen.keeps_track_records:
        show_track_records(hidden, seen)
    _count_rounds(hidden, seen)
    _move_opening_on(hidden, seen)


@kernel
def show_down(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Takes the lives that each finished round costs. It leaves `hidden.loss` and `hidden.survivors` filled in."""
    players = seen.players
    for lane in each_lane(LANES):
        hidden.lowest[lane] = ABOVE_ANY_VALUE
        hidden.highest[lane] = 0
        hidden.lowest_triple_rank[lane] = rules.UNRANKED
        hidden.lowest_hands[lane] = 0
        hidden.survivors[lane] = 0
        hidden.knocker_lost[lane] = False
    for offset in range(players):
        _show_hands(hidden, index(offset))
    # The next two steps change nothing under the other rules, so their time is saved there.
    if seen.house_rules.ranks_triples:
        for offset in range(players):
            _rank_triples(hidden, seen, index(offset))
    if seen.house_rules.tied_knocker_is_safe:
        for offset in range(players):
            _count_lowest_hands(hidden, seen, index(offset))
    for offset in range(players):
        _work_out_losses(hidden, seen, index(offset))
    for offset in range(players):
        _take_losses(hidden, seen, index(offset))
    for lane in each_lane(LANES):
        survivors = hidden.survivors[lane]
        hidden.survivors[lane] = pick_byte(rules.is_round_void(survivors), players, survivors)


@inline
def _show_hands(hidden: SharedHidden, offset: int) -> None:
    for lane in each_lane(LANES):
        value = hidden.values[offset, lane]
        hidden.lowest[lane] = min(hidden.lowest[lane], value)
        hidden.highest[lane] = max(hidden.highest[lane], value)
        hidden.triple_rank[offset, lane] = rules.UNRANKED


@inline
def _rank_triples(hidden: SharedHidden, seen: SharedSeen, offset: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        rank = rules.triple_rank(cards_in(hidden.hands[offset], lane), house_rules)
        hidden.triple_rank[offset, lane] = rank
        hidden.lowest_triple_rank[lane] = min(hidden.lowest_triple_rank[lane], rank)


@inline
def _shown_hand(hidden: SharedHidden, offset: int, lane: int) -> rules.ShownHand:
    return rules.ShownHand(hidden.values[offset, lane], hidden.triple_rank[offset, lane])


@inline
def _extremes(hidden: SharedHidden, lane: int) -> rules.Extremes:
    return rules.Extremes(hidden.lowest[lane], hidden.highest[lane], hidden.lowest_triple_rank[lane])


@inline
def _count_lowest_hands(hidden: SharedHidden, seen: SharedSeen, offset: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        is_lowest = rules.is_lowest(_shown_hand(hidden, offset, lane), _extremes(hidden, lane), house_rules)
        hidden.lowest_hands[lane] = byte(hidden.lowest_hands[lane] + is_lowest)


@inline
def _work_out_losses(hidden: SharedHidden, seen: SharedSeen, offset: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        is_knocker = seen.knocker[lane] == byte(offset)
        stake = rules.stake_of(is_knocker, hidden.lowest_hands[lane], house_rules)
        loss = rules.lives_lost(_shown_hand(hidden, offset, lane), stake, _extremes(hidden, lane), house_rules)
        loss = pick_byte(hidden.is_playing[lane], 0, loss)
        hidden.loss[offset, lane] = loss
        survives = rules.losses_left_after(seen.losses_left[offset, lane], loss) > 0
        hidden.survivors[lane] = byte(hidden.survivors[lane] + survives)


@inline
def _take_losses(hidden: SharedHidden, seen: SharedSeen, offset: int) -> None:
    for lane in each_lane(LANES):
        loss = pick_byte(rules.is_round_void(hidden.survivors[lane]), 0, hidden.loss[offset, lane])
        hidden.loss[offset, lane] = loss
        seen.losses_left[offset, lane] = rules.losses_left_after(seen.losses_left[offset, lane], loss)
        is_knocker = seen.knocker[lane] == byte(offset)
        hidden.knocker_lost[lane] |= byte(is_knocker & (loss > 0))


@kernel
def show_track_records(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Brings the seen track records up to date in each lane whose round is over."""
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            _show_entry(hidden, seen, index(seat), entry)


@inline
def _show_entry(hidden: SharedHidden, seen: SharedSeen, seat: int, entry: int) -> None:
    shown = seen.track_record[seat, entry]
    latest = hidden.track_record[seat, entry]
    for lane in each_lane(LANES):
        shown[lane] = pick_byte(hidden.is_playing[lane], shown[lane], latest[lane])


@inline
def _count_rounds(hidden: SharedHidden, seen: SharedSeen) -> None:
    counts = hidden.counts
    for lane in each_lane(LANES):
        is_over = hidden.is_playing[lane] == 0
        ending = hidden.ending[lane]
        counts[TURNS, lane] += hidden.uncounted_turns[lane]
        counts[ENDED_BY_KNOCK, lane] += is_over & (ending == BY_KNOCK)
        counts[ENDED_BY_31, lane] += is_over & (ending == BY_31)
        counts[KNOCKER_LOSSES, lane] += hidden.knocker_lost[lane]
        hidden.uncounted_turns[lane] = 0
        counts[KNOCKS, lane] += is_over & (seen.knocker[lane] != NOBODY)
        seen.rounds_played[lane] += is_over


@inline
def _move_opening_on(hidden: SharedHidden, seen: SharedSeen) -> None:
    """The next player opens the next round. So every player moves down one offset, and the opener goes last."""
    for lane in each_lane(LANES):
        hidden.marked[lane] = hidden.is_playing[lane] == 0
    for offset in range(seen.players - 1):
        this = index(offset)
        following = index(offset + 1)
        swap_rows(seen.seat[this], seen.seat[following], hidden.marked)
        swap_rows(seen.losses_left[this], seen.losses_left[following], hidden.marked)
        swap_rows(hidden.entrant[this], hidden.entrant[following], hidden.marked)
