"""Plays one turn in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.datatypes import Byte, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, lanes_where
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, count_bits, index, not_unrolled, pick, pick_byte, pick_short, short
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine.rounds import any_playing, begin_turns, pass_turn_on, show_own_hands, value_hands
from cardsim.games.thirty_one.engine.rules import LEGAL, THIRTY_ONE, hand_value
from cardsim.games.thirty_one.engine.state import (
    BY_STALL,
    HIGHEST_WAIT,
    LANES,
    LOWEST_KNOCK,
    TURNS_SHOWN,
    UNUSUAL_TURNS,
)
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in, in_order, pick_cards, put_cards
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.dealing import new_middle, stock_of
from cardsim.games.trettien.engine.moves import (
    BLIND,
    KEEP,
    KIND_NONE,
    KIND_PASS,
    KNOCK,
    NO_CARD,
    NO_MOVE,
    PASS,
    SWAP_ALL,
    Action,
    and_knock,
    decode,
    swap_of_cards,
)
from cardsim.games.trettien.engine.rules import HouseRules, best_single_swap
from cardsim.games.trettien.engine.state import Hidden, Seen

__all__ = ["any_playing", "check_moves", "open_turn", "play_moves"]

_MOST_TURNS_COUNTED = 255  # in a track record


@kernel
def open_turn(hidden: Hidden, seen: Seen) -> None:
    """Shows each mover their hand, their best exchange, and whether they may knock."""
    house_rules = local_copy(seen.house_rules)
    offset = index(seen.offset)
    show_own_hands(hidden, seen)
    for lane in each_lane(LANES):
        seen.entrant[lane] = pick_byte(hidden.is_playing[lane], hidden.entrant[offset, lane], NOBODY)

        middle = in_order(cards_in(seen.middle, lane))
        put_cards(seen.middle, lane, middle)
        single = best_single_swap(cards_in(seen.hand, lane), middle, house_rules)
        all_three = hand_value(middle[0], middle[1], middle[2], house_rules)
        seen.best_value[lane] = max(single.value, all_three)
        seen.best_give[lane] = pick_byte(all_three > single.value, NO_CARD, single.give)
        seen.best_take[lane] = single.take
    if seen.is_dealers_choice:
        _open_choices(hidden, seen)


@inline
def _open_choices(hidden: Hidden, seen: Seen) -> None:
    """Only the lanes that were just dealt take part in the dealer's choice. It has no knock and no exchange."""
    for lane in each_lane(LANES):
        seen.entrant[lane] = pick_byte(hidden.is_just_dealt[lane], seen.entrant[lane], NOBODY)
        seen.knock_verdict[lane] = rules.NOT_A_CHOICE
        seen.best_value[lane] = 0


@kernel
def check_moves(hidden: Hidden, seen: Seen) -> bool:
    """Tells whether all moves in `seen.move` are legal. Each lane's verdict is left in `hidden.verdict`."""
    _decode_moves(hidden, seen)
    house_rules = local_copy(seen.house_rules)
    is_dealers_choice = seen.is_dealers_choice
    for lane in each_lane(LANES):
        verdict = _judge_move(_action(hidden, lane), seen, lane, is_dealers_choice, house_rules)
        hidden.verdict[lane] = pick_byte(seen.entrant[lane] == NOBODY, LEGAL, verdict)
    return count_lanes(hidden.verdict, LEGAL) == LANES


@inline
def _decode_moves(hidden: Hidden, seen: Seen) -> None:
    """Takes each lane's move apart. A lane where nobody is to move gets NO_MOVE."""
    for lane in each_lane(LANES):
        move = pick_short(seen.entrant[lane] == NOBODY, NO_MOVE, seen.move[lane])
        seen.move[lane] = move
        action = decode(move)
        hidden.kind[lane] = action.kind
        hidden.knocks[lane] = action.knocks
        hidden.card_given[lane] = action.give
        hidden.card_taken[lane] = action.take


@inline
def _action(hidden: Hidden, lane: int) -> Action:
    return Action(hidden.kind[lane], hidden.knocks[lane] != 0, hidden.card_given[lane], hidden.card_taken[lane])


@inline
def _judge_move(action: Action, seen: Seen, lane: int, is_dealers_choice: bool, house_rules: HouseRules) -> Byte:
    """Returns LEGAL, or the rule that a move would break in one lane."""
    hand = cards_in(seen.hand, lane)
    middle = cards_in(seen.middle, lane)
    as_turn = rules.judge_turn(action, hand, middle, seen.knocker[lane], seen.knock_verdict[lane], house_rules)
    return pick_byte(is_dealers_choice, rules.judge_choice(action), as_turn)


@kernel
def play_moves(hidden: Hidden, seen: Seen) -> bool:
    """Makes the moves in `seen.move`, and passes the turn on. If any is illegal, it makes none and returns False."""
    if not check_moves(hidden, seen):
        return False
    if seen.is_dealers_choice:
        _make_choices(hidden, seen)
    else:
        begin_turns(hidden, seen)
        if seen.keeps_log:
            _log_cards_taken(hidden, seen)
        _make_exchanges(hidden, seen)
    if seen.keeps_log:
        _log_moves(hidden, seen)
    value_hands(hidden, seen, index(seen.offset))
    if seen.keeps_track_records and not seen.is_dealers_choice:
        _add_to_track_records(hidden, seen)
    if seen.is_dealers_choice:
        seen.is_dealers_choice = False
        seen.offset = 0
    else:
        pass_turn_on(hidden, seen)
        _renew_middles(hidden, seen)
    return True


@inline
def _make_choices(hidden: Hidden, seen: Seen) -> None:
    movers_hand = hidden.hands[index(seen.offset)]
    unseen_middle = hidden.dealt[index(seen.players)]
    for lane in each_lane(LANES):
        middle = pick_cards(hidden.is_just_dealt[lane], cards_in(unseen_middle, lane), cards_in(seen.middle, lane))
        hand, middle = rules.after_choice(_action(hidden, lane), cards_in(seen.hand, lane), middle)
        put_cards(movers_hand, lane, hand)
        put_cards(seen.middle, lane, middle)


@inline
def _make_exchanges(hidden: Hidden, seen: Seen) -> None:
    movers_hand = hidden.hands[index(seen.offset)]
    for lane in each_lane(LANES):
        hand, middle = rules.after_turn(_action(hidden, lane), cards_in(seen.hand, lane), cards_in(seen.middle, lane))
        put_cards(movers_hand, lane, hand)
        put_cards(seen.middle, lane, middle)


@inline
def _log_cards_taken(hidden: Hidden, seen: Seen) -> None:
    """Call it before the cards are exchanged."""
    known = seen.known[index(seen.offset)]
    for lane in each_lane(LANES):
        now_known = rules.known_after_turn(_action(hidden, lane), cards_in(known, lane), cards_in(seen.middle, lane))
        put_cards(known, lane, now_known)


@inline
def _log_moves(hidden: Hidden, seen: Seen) -> None:
    """Stores each move, and the middle that it left."""
    offset = index(seen.offset)
    left_behind = seen.left_behind[offset]
    for lane in each_lane(LANES):
        has_moved = hidden.kind[lane] != KIND_NONE
        put_cards(left_behind, lane, pick_cards(has_moved, cards_in(seen.middle, lane), cards_in(left_behind, lane)))
    for lane in each_lane(LANES):
        move = seen.move[lane]
        seen.last_move[offset, lane] = pick_short(move != NO_MOVE, move, seen.last_move[offset, lane])


@kernel
def _add_to_track_records(hidden: Hidden, seen: Seen) -> None:
    """Adds the turn that each mover has just made. A turn after a knock, or with 31 in reach, tells nothing."""
    offset = index(seen.offset)
    for lane in range(LANES):
        knocks = hidden.knocks[lane] != 0
        is_after_knock = seen.knocker[lane] != NOBODY and not knocks
        if seen.entrant[lane] == NOBODY or is_after_knock or seen.best_value[lane] >= THIRTY_ONE:
            continue
        before = seen.value[lane]
        after = hidden.values[offset, lane]
        if seen.best_value[lane] > before or not seen.house_rules.passing:
            is_usual = after == seen.best_value[lane]
        else:
            is_usual = hidden.kind[lane] == KIND_PASS

        record = hidden.track_record[index(seen.seat[offset, lane])]
        if record[TURNS_SHOWN, lane] < _MOST_TURNS_COUNTED:
            record[TURNS_SHOWN, lane] += 1
            record[UNUSUAL_TURNS, lane] += not (is_usual or knocks)
        if knocks:
            lowest = record[LOWEST_KNOCK, lane]
            record[LOWEST_KNOCK, lane] = after if lowest == 0 else min(lowest, after)
        elif seen.knock_verdict[lane] == LEGAL:
            record[HIGHEST_WAIT, lane] = max(record[HIGHEST_WAIT, lane], before)


@inline
def _renew_middles(hidden: Hidden, seen: Seen) -> None:
    """Counts the passes, and deals a new middle wherever everyone has passed."""
    players = byte(seen.players)
    for lane in each_lane(LANES):
        passes = rules.passes_after_turn(_action(hidden, lane), seen.passes[lane])
        seen.passes[lane] = passes
        hidden.marked[lane] = pick_byte(rules.needs_new_middle(passes, players), hidden.is_playing[lane], False)
    for marked_lane in lanes_where(hidden.marked, True):
        _renew_middle(hidden, seen, marked_lane)


@inline
def _renew_middle(hidden: Hidden, seen: Seen, lane: int) -> None:
    seen.passes[lane] = 0
    seen.set_aside[lane] |= as_set(cards_in(seen.middle, lane))
    stock = stock_of(hidden, seen, lane)
    if rules.stock_ends_round(count_bits(stock), seen.house_rules):
        hidden.is_playing[lane] = False
        hidden.ending[lane] = BY_STALL
        return
    if rules.is_stock_short(count_bits(stock)):
        stock |= seen.set_aside[lane]
        seen.reshuffled[lane] |= seen.set_aside[lane]
        seen.set_aside[lane] = 0
    hidden.new_middles[lane] += 1
    put_cards(seen.middle, lane, new_middle(hidden, lane, stock))


# The legal moves of one lane


_SINGLE_SWAPS = 3 * 3
_EXCHANGES = _SINGLE_SWAPS + 1
# PettingZoo's actions are these numbers too, so their order must not change.
_PASS = _EXCHANGES
_KNOCK = _PASS + 1
_FIRST_WITH_KNOCK = _KNOCK + 1
_KEEP = _FIRST_WITH_KNOCK + _EXCHANGES
_BLIND = _KEEP + 1
CANDIDATES = _BLIND + 1


@inline
def candidate_move(seen: Seen, lane: int, number: int) -> int:
    """The candidates are the exchanges, the pass, the knock, the exchanges with a knock, and the dealer's choices."""
    if number < _EXCHANGES:
        return _exchange(seen, lane, number)
    if number < _FIRST_WITH_KNOCK:
        return pick(number == _PASS, PASS, KNOCK)
    if number < _KEEP:
        return and_knock(_exchange(seen, lane, number - _FIRST_WITH_KNOCK))
    return pick(number == _KEEP, KEEP, BLIND)


@inline
def _exchange(seen: Seen, lane: int, number: int) -> int:
    if number == _SINGLE_SWAPS:
        return SWAP_ALL
    return swap_of_cards(seen.hand[number // 3, lane], seen.middle[number % 3, lane])


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    count = 0
    for number in range(not_unrolled(CANDIDATES)):
        move = candidate_move(seen, lane, number)
        if _judge_move(decode(short(move)), seen, lane, seen.is_dealers_choice, seen.house_rules) == LEGAL:
            moves[count] = move
            count += 1
    return count
