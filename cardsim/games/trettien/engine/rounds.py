"""Opens and closes rounds in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_where, swap_rows
from cardsim.compiled.state import local_copy
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import byte, index, pick_byte, pick_short
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.moves import NO_MOVE
from cardsim.games.trettien.engine.state import (
    BY_31,
    BY_KNOCK,
    ENDED_BY_31,
    ENDED_BY_KNOCK,
    KNOCKER_LOSSES,
    KNOCKS,
    LANES,
    TURNS,
    Hidden,
    Seen,
)
from cardsim.games.trettien.engine.three_cards import cards_in, face_down, pick_cards, put_cards
from cardsim.games.trettien.engine.turns import value_hands

_ABOVE_ANY_VALUE = 255


@kernel
def open_rounds(hidden: Hidden, seen: Seen) -> None:
    """Starts a round on the cards in `hidden.dealt`, in each lane that is not in the middle of one."""
    is_dealers_choice = seen.house_rules.dealer_choice
    seen.is_dealers_choice = is_dealers_choice
    seen.position = rules.first_position(seen.players, seen.house_rules)

    for lane in range(LANES):
        is_new = hidden.is_playing[lane] == 0
        hidden.is_just_dealt[lane] = is_new
        hidden.is_playing[lane] = hidden.is_occupied[lane]
        # A knock and a stall set the ending when they happen. So a round that ends without either ends by 31.
        hidden.ending[lane] = pick_byte(is_new, BY_31, hidden.ending[lane])
        seen.knocker[lane] = pick_byte(is_new, NOBODY, seen.knocker[lane])
        seen.passes[lane] = pick_byte(is_new, 0, seen.passes[lane])

    dealt_middle = hidden.dealt[index(seen.players)]
    for lane in range(LANES):
        new_middle = pick_cards(is_dealers_choice, face_down(), cards_in(dealt_middle, lane))
        put_cards(seen.middle, lane, pick_cards(hidden.is_just_dealt[lane], new_middle, cards_in(seen.middle, lane)))

    for lane in range(LANES):
        seen.circuit[lane] = pick_short(hidden.is_just_dealt[lane], 0, seen.circuit[lane])
        hidden.new_middles[lane] = pick_short(hidden.is_just_dealt[lane], 0, hidden.new_middles[lane])

    _forget_old_middles(hidden, seen)
    for position in range(seen.players):
        _pick_up_hands(hidden, seen, index(position))
        value_hands(hidden, seen, index(position))


@inline
def _forget_old_middles(hidden: Hidden, seen: Seen) -> None:
    # Few lanes have any, and sets of cards are wide. So only those lanes are visited.
    for lane in range(LANES):
        hidden.marked[lane] = hidden.is_just_dealt[lane] & hidden.has_old_middles[lane]
    for marked_lane in lanes_where(hidden.marked, True):
        seen.set_aside[marked_lane] = 0
        seen.reshuffled[marked_lane] = 0
        hidden.has_old_middles[marked_lane] = False


@inline
def _pick_up_hands(hidden: Hidden, seen: Seen, position: int) -> None:
    dealt = hidden.dealt[position]
    hand = hidden.hands[position]
    known = seen.known[position]
    for lane in range(LANES):
        put_cards(hand, lane, pick_cards(hidden.is_just_dealt[lane], cards_in(dealt, lane), cards_in(hand, lane)))
    for lane in range(LANES):
        put_cards(known, lane, pick_cards(hidden.is_just_dealt[lane], face_down(), cards_in(known, lane)))
    for lane in range(LANES):
        seen.last_move[position, lane] = pick_short(hidden.is_just_dealt[lane], NO_MOVE, seen.last_move[position, lane])


@kernel
def close_rounds(hidden: Hidden, seen: Seen) -> None:
    """Takes the lives that each finished round costs, counts the round, and moves the opening on."""
    show_down(hidden, seen)
    _count_rounds(hidden, seen)
    _move_opening_on(hidden, seen)


@kernel
def show_down(hidden: Hidden, seen: Seen) -> None:
    """Takes the lives that each finished round costs. It leaves `hidden.loss` and `hidden.survivors` filled in."""
    players = seen.players
    for lane in range(LANES):
        hidden.lowest[lane] = _ABOVE_ANY_VALUE
        hidden.highest[lane] = 0
        hidden.survivors[lane] = 0
        hidden.knocker_lost[lane] = False
    for position in range(players):
        _show_hands(hidden, index(position))
    for position in range(players):
        _work_out_losses(hidden, seen, index(position))
    for position in range(players):
        _take_losses(hidden, seen, index(position))
    for lane in range(LANES):
        survivors = hidden.survivors[lane]
        hidden.survivors[lane] = pick_byte(rules.is_round_void(survivors), players, survivors)


@inline
def _show_hands(hidden: Hidden, position: int) -> None:
    for lane in range(LANES):
        value = hidden.values[position, lane]
        hidden.lowest[lane] = min(hidden.lowest[lane], value)
        hidden.highest[lane] = max(hidden.highest[lane], value)


@inline
def _work_out_losses(hidden: Hidden, seen: Seen, position: int) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in range(LANES):
        showdown = rules.Showdown(hidden.lowest[lane], hidden.highest[lane])
        is_knocker = seen.knocker[lane] == byte(position)
        loss = rules.lives_lost(hidden.values[position, lane], is_knocker, showdown, house_rules)
        loss = pick_byte(hidden.is_playing[lane], 0, loss)
        hidden.loss[position, lane] = loss
        survives = rules.losses_left_after(seen.losses_left[position, lane], loss) > 0
        hidden.survivors[lane] = byte(hidden.survivors[lane] + survives)


@inline
def _take_losses(hidden: Hidden, seen: Seen, position: int) -> None:
    for lane in range(LANES):
        loss = pick_byte(rules.is_round_void(hidden.survivors[lane]), 0, hidden.loss[position, lane])
        hidden.loss[position, lane] = loss
        seen.losses_left[position, lane] = rules.losses_left_after(seen.losses_left[position, lane], loss)
        is_knocker = seen.knocker[lane] == byte(position)
        hidden.knocker_lost[lane] |= byte(is_knocker & (loss > 0))


@inline
def _count_rounds(hidden: Hidden, seen: Seen) -> None:
    counts = hidden.counts
    for lane in range(LANES):
        is_over = hidden.is_playing[lane] == 0
        ending = hidden.ending[lane]
        counts[TURNS, lane] += hidden.uncounted_turns[lane]
        counts[ENDED_BY_KNOCK, lane] += is_over & (ending == BY_KNOCK)
        counts[ENDED_BY_31, lane] += is_over & (ending == BY_31)
        counts[KNOCKER_LOSSES, lane] += hidden.knocker_lost[lane]
        hidden.uncounted_turns[lane] = 0
    for lane in range(LANES):
        is_over = hidden.is_playing[lane] == 0
        counts[KNOCKS, lane] += is_over & (seen.knocker[lane] != NOBODY)
        seen.rounds_played[lane] += is_over


@inline
def _move_opening_on(hidden: Hidden, seen: Seen) -> None:
    """The next player opens the next round. So every player moves down one position, and the opener goes last."""
    for lane in range(LANES):
        hidden.marked[lane] = hidden.is_playing[lane] == 0
    for position in range(seen.players - 1):
        this = index(position)
        following = index(position + 1)
        swap_rows(seen.seat[this], seen.seat[following], hidden.marked)
        swap_rows(seen.losses_left[this], seen.losses_left[following], hidden.marked)
        swap_rows(hidden.entrant[this], hidden.entrant[following], hidden.marked)
