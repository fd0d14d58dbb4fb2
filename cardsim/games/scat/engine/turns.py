"""Plays one step of a turn in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.datatypes import Byte, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, lanes_where
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, pick_byte, pick_short, short, wide
from cardsim.core.cards import CARD_COUNT
from cardsim.core.view import NOBODY
from cardsim.games.scat.engine import rules
from cardsim.games.scat.engine.dealing import slot_to_draw, take_from_stock
from cardsim.games.scat.engine.moves import DRAW, KIND_DRAW, KIND_KNOCK, KNOCK, NO_MOVE, Action, decode, discard, take
from cardsim.games.scat.engine.rules import UNKNOWN, Swap, best_keeping, better_of
from cardsim.games.scat.engine.state import Hidden, Seen, log_entry, row_of
from cardsim.games.thirty_one.engine.rounds import (
    any_playing,
    begin_turns,
    end_round_if,
    pass_turn_on,
    show_own_hands,
    value_hands,
)
from cardsim.games.thirty_one.engine.rules import LEGAL
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import cards_in, put_cards

__all__ = ["any_playing", "check_moves", "open_turn", "play_moves"]


@kernel
def open_turn(hidden: Hidden, seen: Seen) -> None:
    """Shows each mover their hand, their best use of the card on offer, and whether they may knock."""
    house_rules = local_copy(seen.house_rules)
    offset = index(seen.offset)
    is_discarding = seen.is_discarding
    show_own_hands(hidden, seen)

    for lane in each_lane(LANES):
        seen.knock_verdict[lane] = pick_byte(is_discarding, rules.MUST_DISCARD, seen.knock_verdict[lane])
        is_to_move = pick_byte(is_discarding, seen.drawn[lane] != UNKNOWN, hidden.is_playing[lane])
        seen.entrant[lane] = pick_byte(is_to_move, hidden.entrant[offset, lane], NOBODY)

    for lane in each_lane(LANES):
        offer = rules.card_on_offer(seen.top[lane], seen.drawn[lane])
        # Only a card that was drawn may be given up again.
        giving_it_up = Swap(pick_byte(is_discarding, seen.value[lane], 0), offer)
        best = better_of(best_keeping(offer, cards_in(seen.hand, lane), house_rules), giving_it_up)
        seen.best_value[lane] = best.value
        seen.best_give[lane] = best.give


@kernel
def check_moves(hidden: Hidden, seen: Seen) -> bool:
    """Tells whether all moves in `seen.move` are legal. Each lane's verdict is left in `hidden.verdict`."""
    _decode_moves(hidden, seen)
    is_discarding = seen.is_discarding
    for lane in each_lane(LANES):
        verdict = _judge_move(_action(hidden, lane), seen, lane, is_discarding)
        hidden.verdict[lane] = pick_byte(seen.entrant[lane] == NOBODY, LEGAL, verdict)
    return count_lanes(hidden.verdict, LEGAL) == LANES


@inline
def _decode_moves(hidden: Hidden, seen: Seen) -> None:
    """Takes each lane's move apart. A lane where nobody is to move gets NO_MOVE."""
    for lane in each_lane(LANES):
        action = decode(pick_short(seen.entrant[lane] == NOBODY, NO_MOVE, seen.move[lane]))
        hidden.kind[lane] = action.kind
        hidden.knocks[lane] = action.kind == KIND_KNOCK
        hidden.card_given[lane] = action.give


@inline
def _action(hidden: Hidden, lane: int) -> Action:
    return Action(hidden.kind[lane], hidden.card_given[lane])


@inline
def _judge_move(action: Action, seen: Seen, lane: int, is_discarding: bool) -> Byte:
    """Returns LEGAL, or the rule that a move would break in one lane."""
    hand = cards_in(seen.hand, lane)
    as_turn = rules.judge_turn(action, hand, seen.top[lane], seen.knock_verdict[lane])
    return pick_byte(is_discarding, rules.judge_discard(action, hand, seen.drawn[lane]), as_turn)


@kernel
def play_moves(hidden: Hidden, seen: Seen) -> bool:
    """Makes the moves in `seen.move`. If any is illegal, it makes none and returns False."""
    if not check_moves(hidden, seen):
        return False
    if not seen.is_discarding:
        begin_turns(hidden, seen)
        _log_turns(hidden, seen)
    if seen.keeps_log:
        _log_cards_taken(hidden, seen)
    _exchange_cards(hidden, seen)
    seen.is_discarding = count_lanes(hidden.kind, KIND_DRAW) > 0
    if seen.is_discarding:
        _draw_cards(hidden, seen)
    else:
        _end_turn(hidden, seen)
    return True


@inline
def _log_turns(hidden: Hidden, seen: Seen) -> None:
    """Writes the row of the turn in hand. `seen.turns_logged` counts it once the turn is over."""
    row = seen.turn_log[row_of(seen, 0)]
    for lane in each_lane(LANES):
        row[lane] = log_entry(hidden.kind[lane], seen.top[lane])


@inline
def _log_cards_taken(hidden: Hidden, seen: Seen) -> None:
    known = seen.known[index(seen.offset)]
    for lane in each_lane(LANES):
        put_cards(known, lane, rules.known_after_move(_action(hidden, lane), cards_in(known, lane), seen.top[lane]))


@inline
def _exchange_cards(hidden: Hidden, seen: Seen) -> None:
    hand = hidden.hands[index(seen.offset)]
    for lane in each_lane(LANES):
        cards, top = rules.after_move(_action(hidden, lane), cards_in(hand, lane), seen.top[lane], seen.drawn[lane])
        put_cards(hand, lane, cards)
        seen.top[lane] = top
        seen.drawn[lane] = UNKNOWN


@inline
def _draw_cards(hidden: Hidden, seen: Seen) -> None:
    """The discard that must follow will cover the top one, so that counts as buried at once."""
    for lane in each_lane(LANES):
        hidden.drawn_slot[lane] = slot_to_draw(hidden.round_key[lane], seen.stock[lane])
    for lane in lanes_where(hidden.kind, KIND_DRAW):
        seen.drawn[lane] = take_from_stock(hidden, lane, hidden.drawn_slot[lane], seen.stock[lane])
    for lane in each_lane(LANES):
        seen.stock[lane] = byte(seen.stock[lane] - (hidden.kind[lane] == KIND_DRAW))
    for lane in each_lane(LANES):
        seen.buried[lane] |= wide(hidden.kind[lane] == KIND_DRAW) << wide(seen.top[lane])


@inline
def _end_turn(hidden: Hidden, seen: Seen) -> None:
    seen.turns_logged += 1
    value_hands(hidden, seen, index(seen.offset))
    for lane in each_lane(LANES):
        ending = rules.ending_by_empty_stock(seen.knocker[lane])
        end_round_if(rules.stock_ends_round(seen.stock[lane]), ending, hidden, lane)
    pass_turn_on(hidden, seen)


# The legal moves of one lane


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    low, mid, high = cards_in(seen.hand, lane)
    count = 0
    for move in (take(low), take(mid), take(high), DRAW, KNOCK):
        count = _add_if_legal(move, seen, lane, moves, count)
    for card in range(CARD_COUNT):
        count = _add_if_legal(discard(card), seen, lane, moves, count)
    return count


@inline
def _add_if_legal(move: int, seen: Seen, lane: int, moves: Longs, count: int) -> int:
    """Returns the new number of moves."""
    if _judge_move(decode(short(move)), seen, lane, seen.is_discarding) != LEGAL:
        return count
    moves[count] = move
    return count + 1
