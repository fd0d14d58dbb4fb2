"""The rules of a round, in the order that they happen. Every driver plays through these functions.

Each loop over the lanes is free of branches, so that LLVM turns it into vector instructions.
"""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_holding
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import Record, byte, count_bits, index, lowest_bit, pick_byte, pick_short, short, wide
from cardsim.games.trettien.engine.dealing import as_bits, draw_middle, outside_hands
from cardsim.games.trettien.engine.moves import BLIND, KEEP, NO_MOVE, PASS, SWAP, SWAP_ALL, given, kind_of, taken
from cardsim.games.trettien.engine.scoring import FIRE, THIRTY_ONE, Cards, best_single_swap, hand_value, in_order
from cardsim.games.trettien.engine.state import BY_31, BY_KNOCK, BY_STALL, LANES, UNKNOWN

# Why a move is illegal.
NOT_A_TURN, NOT_A_CHOICE, NOT_HELD, NOT_IN_MIDDLE, TOO_EARLY, SECOND_KNOCK, SWAP_AND_KNOCK, NO_PASSING = range(1, 9)


@inline
def three(rows: Record, lane: int) -> Cards:
    return rows[0, lane], rows[1, lane], rows[2, lane]


@inline
def _nothing() -> Cards:
    return byte(UNKNOWN), byte(UNKNOWN), byte(UNKNOWN)


@inline
def _action(move: int) -> int:
    """A move without its cards. It fits a byte, and loops over bytes run twice as fast."""
    return byte(move >> 12)


@inline
def _is(action: int, kind: int) -> bool:
    return byte(action & 7) == _action(kind)


@inline
def _knocks(action: int) -> bool:
    return action > 7


@inline
def _put(rows: Record, lane: int, cards: Cards) -> None:
    rows[0, lane], rows[1, lane], rows[2, lane] = cards


@inline
def _holds(cards: Cards, card: int) -> bool:
    return (cards[0] == card) | (cards[1] == card) | (cards[2] == card)


@inline
def _either(condition: bool, yes: Cards, no: Cards) -> Cards:
    return (
        pick_byte(condition, yes[0], no[0]),
        pick_byte(condition, yes[1], no[1]),
        pick_byte(condition, yes[2], no[2]),
    )


@inline
def _replaced(cards: Cards, old: int, new: int) -> Cards:
    """`cards` with `new` in place of the first `old` among them."""
    first, second = cards[0] == old, cards[1] == old
    return (
        pick_byte(first, new, cards[0]),
        pick_byte(second & ~first, new, cards[1]),
        pick_byte((cards[2] == old) & ~first & ~second, new, cards[2]),
    )


@kernel
def open_round(hidden: Record, seen: Record) -> None:
    """Starts a round, on the cards just dealt, in each lane that is not in the middle of one."""
    face_down = seen.choosing = seen.dealer_choice
    seen.position = seen.players - 1 if face_down else 0
    for lane in range(LANES):
        fresh = hidden.fresh[lane] = hidden.playing[lane] == 0
        hidden.playing[lane] = hidden.occupied[lane]
        hidden.ending[lane] = pick_byte(fresh, BY_31, hidden.ending[lane])
        seen.knocker[lane] = pick_byte(fresh, NOBODY, seen.knocker[lane])
        seen.passes[lane] = pick_byte(fresh, 0, seen.passes[lane])
    middle = hidden.dealt[index(seen.players)]
    for lane in range(LANES):
        dealt = _either(face_down, _nothing(), three(middle, lane))
        _put(seen.middle, lane, _either(hidden.fresh[lane], dealt, three(seen.middle, lane)))
    for lane in range(LANES):
        seen.circuit[lane] = pick_short(hidden.fresh[lane], 0, seen.circuit[lane])
        hidden.middles[lane] = pick_short(hidden.fresh[lane], 0, hidden.middles[lane])
    for start in range(0, LANES, 64):
        to_clear = lanes_holding(hidden.fresh, start, 1) & lanes_holding(hidden.has_aside, start, 1)
        while to_clear:
            cleared = index(start + lowest_bit(to_clear))
            seen.aside[cleared] = seen.returned[cleared] = hidden.has_aside[cleared] = 0
            to_clear &= to_clear - 1
    for position in range(seen.players):
        _take_cards(hidden, seen, index(position))
        value_hands(hidden, seen, index(position))


@inline
def _take_cards(hidden: Record, seen: Record, position: int) -> None:
    hand, known = hidden.cards[position], seen.known[position]
    for lane in range(LANES):
        _put(hand, lane, _either(hidden.fresh[lane], three(hidden.dealt[position], lane), three(hand, lane)))
    for lane in range(LANES):
        _put(known, lane, _either(hidden.fresh[lane], _nothing(), three(known, lane)))
    for lane in range(LANES):
        seen.last_move[position, lane] = pick_short(hidden.fresh[lane], NO_MOVE, seen.last_move[position, lane])


@inline
def value_hands(hidden: Record, seen: Record, position: int) -> None:
    """Values a position's hands. A 31 ends the round at once, a dealt one too."""
    triple, aces = seen.triple, seen.aces
    for lane in range(LANES):
        a, b, c = three(hidden.cards[position], lane)
        hidden.value[position, lane] = hand_value(a, b, c, triple, aces)
    for lane in range(LANES):
        hidden.playing[lane] = byte(hidden.playing[lane] & (hidden.value[position, lane] < THIRTY_ONE))


@inline
def any_playing(hidden: Record) -> bool:
    found = 0
    for start in range(0, LANES, 64):
        found |= lanes_holding(hidden.playing, start, 1)
    return found != 0


@kernel
def look(hidden: Record, seen: Record) -> None:
    """Shows the mover their hand, and the best exchange that it has."""
    position, triple, aces, choosing = index(seen.position), seen.triple, seen.aces, seen.choosing
    for lane in range(LANES):
        a, b, c = three(hidden.cards[position], lane)
        _put(seen.hand, lane, in_order(a, b, c))
        seen.value[lane] = hidden.value[position, lane]
        waiting = (hidden.playing[lane] != 0) & ((hidden.fresh[lane] != 0) | ~choosing)
        seen.entrant[lane] = pick_byte(waiting, hidden.entrant[position, lane], NOBODY)
    for lane in range(LANES):
        a, b, c = three(seen.middle, lane)
        middle = in_order(a, b, c)
        single, give, take = best_single_swap(three(seen.hand, lane), middle, triple, aces)
        whole = hand_value(a, b, c, triple, aces)
        _put(seen.middle, lane, middle)
        seen.best_value[lane] = pick_byte(choosing, 0, max(single, whole))
        seen.best_give[lane], seen.best_take[lane] = pick_byte(whole > single, NOBODY, give), take
    barred_at_first = seen.position < seen.first_knocker
    for lane in range(LANES):
        seen.too_early[lane] = choosing | (barred_at_first & (seen.circuit[lane] == 0))
    for lane in range(LANES):
        seen.rolls[lane] = 0


@kernel
def any_illegal(hidden: Record, seen: Record) -> bool:
    """Takes each lane's move apart and judges it. The rule that it breaks is left in `hidden.illegal`."""
    both, passing, choosing, found = seen.knock_after_swap, seen.passing, seen.choosing, byte(0)
    for lane in range(LANES):
        move = seen.move[lane] = pick_short(seen.entrant[lane] == NOBODY, NO_MOVE, seen.move[lane])
        single = kind_of(move) == SWAP
        hidden.action[lane] = pick_byte(single | (short(move << 4) == 0), _action(move), _action(NO_MOVE))
        hidden.give[lane] = pick_byte(single, given(move), NOBODY)
        hidden.take[lane] = pick_byte(single, taken(move), NOBODY)
    for lane in range(LANES):
        hidden.illegal[lane] = pick_byte(_knocks(hidden.action[lane]) & (seen.too_early[lane] != 0), TOO_EARLY, 0)
    for lane in range(LANES):
        action, knocked = hidden.action[lane], seen.knocker[lane] != NOBODY
        single, whole, knock = _is(action, SWAP), _is(action, SWAP_ALL), _knocks(action)
        fault = pick_byte(knock & knocked, SECOND_KNOCK, hidden.illegal[lane])
        fault = pick_byte((action == _action(PASS)) & ~knocked & ~passing, NO_PASSING, fault)
        fault = pick_byte(knock & (single | whole) & ~both, SWAP_AND_KNOCK, fault)
        fault = pick_byte(single & ~_holds(three(seen.middle, lane), hidden.take[lane]), NOT_IN_MIDDLE, fault)
        fault = pick_byte(single & ~_holds(three(seen.hand, lane), hidden.give[lane]), NOT_HELD, fault)
        fault = pick_byte(single | whole | _is(action, PASS), fault, NOT_A_TURN)
        chose = (action == _action(KEEP)) | (action == _action(BLIND))
        fault = pick_byte(choosing, pick_byte(chose, 0, NOT_A_CHOICE), fault)
        fault = hidden.illegal[lane] = pick_byte(seen.entrant[lane] == NOBODY, 0, fault)
        found = byte(found | fault)
    return found != 0


@kernel
def make_moves(hidden: Record, seen: Record) -> None:
    """Plays the moves that `any_illegal` found legal, and passes the turn on."""
    if seen.choosing:
        _dealers_choice(hidden, seen)
    else:
        _exchange(hidden, seen)
    _show_move(hidden, seen)
    value_hands(hidden, seen, index(seen.position))
    if not seen.choosing:
        _end_turn(hidden, seen)
        for start in range(0, LANES, 64):
            all_passed = lanes_holding(seen.passes, start, seen.players) & lanes_holding(hidden.playing, start, 1)
            while all_passed:
                _renew_middle(hidden, seen, index(start + lowest_bit(all_passed)))
                all_passed &= all_passed - 1
    seen.position = 0 if seen.position + 1 == seen.players else seen.position + 1
    seen.choosing = False


@inline
def _dealers_choice(hidden: Record, seen: Record) -> None:
    unseen = hidden.dealt[index(seen.players)]
    for lane in range(LANES):
        blind, own = _is(hidden.action[lane], BLIND), three(seen.hand, lane)
        middle = _either(hidden.fresh[lane], three(unseen, lane), three(seen.middle, lane))
        _put(seen.hand, lane, _either(blind, middle, own))
        _put(seen.middle, lane, _either(blind, own, middle))


@inline
def _exchange(hidden: Record, seen: Record) -> None:
    known = seen.known[index(seen.position)]
    for lane in range(LANES):
        give, take, held = hidden.give[lane], hidden.take[lane], three(known, lane)
        held = _replaced(held, pick_byte((give == NOBODY) | _holds(held, give), give, UNKNOWN), take)
        _put(known, lane, _either(_is(hidden.action[lane], SWAP_ALL), three(seen.middle, lane), held))
    for lane in range(LANES):
        give, take, whole = hidden.give[lane], hidden.take[lane], _is(hidden.action[lane], SWAP_ALL)
        hand, middle = three(seen.hand, lane), three(seen.middle, lane)
        _put(seen.hand, lane, _either(whole, middle, _replaced(hand, give, take)))
        _put(seen.middle, lane, _either(whole, hand, _replaced(middle, take, give)))


@inline
def _show_move(hidden: Record, seen: Record) -> None:
    position = index(seen.position)
    left = seen.left_behind[position]
    for lane in range(LANES):
        _put(hidden.cards[position], lane, three(seen.hand, lane))
    for lane in range(LANES):
        _put(left, lane, _either(hidden.action[lane], three(seen.middle, lane), three(left, lane)))
    for lane in range(LANES):
        move = seen.move[lane]
        seen.last_move[position, lane] = pick_short(move, move, seen.last_move[position, lane])


@inline
def _end_turn(hidden: Record, seen: Record) -> None:
    mover, closes_circuit, max_circuits = (
        byte(seen.position),
        seen.position + 1 == seen.players,
        seen.max_circuits,
    )
    following = pick_byte(closes_circuit, 0, mover + 1)
    for lane in range(LANES):
        action = hidden.action[lane]
        knocker = seen.knocker[lane] = pick_byte(_knocks(action), mover, seen.knocker[lane])
        knock_is_over = (hidden.playing[lane] != 0) & (knocker == following)
        hidden.ending[lane] = pick_byte(knock_is_over, BY_KNOCK, hidden.ending[lane])
        hidden.playing[lane] = pick_byte(knock_is_over, False, hidden.playing[lane])
        hidden.turns[lane] = byte(hidden.turns[lane] + (action != 0))
        seen.passes[lane] = pick_byte(action == _action(PASS), seen.passes[lane] + 1, 0)
    if closes_circuit:
        for lane in range(LANES):
            circuit = seen.circuit[lane] = short(seen.circuit[lane] + 1)
            stalled = (hidden.playing[lane] != 0) & (seen.knocker[lane] == NOBODY) & (circuit >= max_circuits)
            hidden.ending[lane] = pick_byte(stalled, BY_STALL, hidden.ending[lane])
            hidden.playing[lane] = pick_byte(stalled, False, hidden.playing[lane])


@inline
def _renew_middle(hidden: Record, seen: Record, lane: int) -> None:
    a, b, c = three(seen.middle, lane)
    seen.passes[lane], hidden.has_aside[lane] = 0, True
    seen.aside[lane] |= as_bits(a, b, c)
    spare = outside_hands(hidden, seen, lane)
    if count_bits(spare & ~seen.aside[lane]) < 3:
        if not seen.reshuffle:
            hidden.playing[lane], hidden.ending[lane] = False, BY_STALL
            return
        seen.returned[lane] |= seen.aside[lane]
        seen.aside[lane] = 0
    draw_middle(hidden, seen, lane, spare & ~seen.aside[lane])


@kernel
def show_down(hidden: Record, seen: Record) -> None:
    """Takes the lives that each finished round costs, and notes them in `hidden.loss`."""
    lowest_pays_31, penalty, players = seen.lowest_pays_31, seen.knocker_penalty, wide(seen.players)
    for lane in range(LANES):
        hidden.lowest[lane], hidden.highest[lane] = FIRE, 0
        hidden.survivors[lane] = hidden.knocker_lost[lane] = 0
    for position in range(players):
        for lane in range(LANES):
            value = hidden.value[index(position), lane]
            hidden.lowest[lane] = min(hidden.lowest[lane], value)
            hidden.highest[lane] = max(hidden.highest[lane], value)
    for position in range(players):
        for lane in range(LANES):
            value, highest = hidden.value[index(position), lane], hidden.highest[lane]
            all_others_pay = (highest == FIRE) | ((highest == THIRTY_ONE) & ~lowest_pays_31)
            is_lowest = (value == hidden.lowest[lane]) & (value < THIRTY_ONE)
            stake = pick_byte(seen.knocker[lane] == byte(position), penalty, 1)
            loss = pick_byte(all_others_pay, value < highest, pick_byte(is_lowest, stake, 0))
            loss = hidden.loss[index(position), lane] = pick_byte(hidden.playing[lane], 0, loss)
            hidden.survivors[lane] = byte(hidden.survivors[lane] + (seen.chances[index(position), lane] > loss))
    for position in range(players):
        for lane in range(LANES):
            # A round that would put everyone out costs nobody a life.
            loss = pick_byte(hidden.survivors[lane], hidden.loss[index(position), lane], 0)
            chances = seen.chances[index(position), lane]
            hidden.loss[index(position), lane] = loss
            seen.chances[index(position), lane] = byte(chances - min(loss, chances))
            hidden.knocker_lost[lane] |= byte((loss != 0) & (seen.knocker[lane] == byte(position)))
    for lane in range(LANES):
        hidden.survivors[lane] = pick_byte(hidden.survivors[lane], hidden.survivors[lane], players)
