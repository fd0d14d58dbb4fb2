"""Each player has three cards, and three more lie open in the middle. A hand is worth the sum of its best suit, and
three of a kind is worth 30½. On your turn you swap one card or all three, pass or knock. After a knock the others move
once more, and the lowest hand loses a life. A 31 costs all the others a life at once. With no lives left you swim, and
one more loss puts you out. The last player in wins.
"""

from cardsim.game_file import BaseState, Card, Cards, EachSeat, Hidden, Option, Own, View, precomputed
from cardsim.game_file.cards import ACE, card_at, count, just, names, rank, ranks_from, suit
from cardsim.game_file.table import put_out, seat_after, seats_in, show, shuffle_in, still_in, take

PLAYERS = range(2, 10)
DECK = ranks_from(7)
HOUSE_RULES = [
    Option("start_lives", 3, "The lives that each player starts with.", span=(1, 9)),
    Option("least_to_knock", 0, "You may knock only on a hand that is worth this much.", span=(0, 30)),
    Option("swap_two", False, "You may also swap two cards at once."),
]
MOST_CIRCUITS = 50  # with no knock, the hands are shown after so many turns each

# A move is a number. Those from 0 to 8 swap one card: see `exchange`.
SWAP_ALL, PASS, KNOCK = 9, 10, 11
SWAP_TWO = 12  # the first of nine moves that swap two cards
MOVE_COUNT = 21


class State(BaseState):
    hand: Own[Cards]
    value: Own[float]  # of the hand
    middle: Cards
    set_aside: Cards  # the old middles
    lives: EachSeat[int]  # 0 swims, and -1 is out
    rounds_survived: Hidden[EachSeat[int]]
    turn: int  # from 0 in each round
    knocked: bool
    passes: int  # in a row
    last_turn: Hidden[int]
    opener: Hidden[int]


@precomputed(DECK)
def value_of(first: Card, second: Card, third: Card) -> float:
    if rank(first) == rank(second) == rank(third):
        return 30.5
    sums = [0, 0, 0, 0]
    for card in (first, second, third):
        sums[suit(card)] += 11 if rank(card) == ACE else min(rank(card), 10)
    return max(sums)


def value(hand: Cards) -> float:
    return value_of(card_at(hand, 0), card_at(hand, 1), card_at(hand, 2))


def set_hand(state: State, seat: int, hand: Cards) -> None:
    state.hand[seat] = hand
    state.value[seat] = value(hand)


def deal(state: State) -> None:
    for seat in seats_in(state):
        state.lives[seat] = state.start_lives
    start_round(state)


def start_round(state: State) -> None:
    """Deals until a round has someone to move, since a dealt 31 ends its round at once."""
    while not state.is_over:
        shuffle_in(state, DECK)
        state.middle = state.set_aside = 0
        state.turn = state.passes = 0
        state.knocked = False
        state.last_turn = MOST_CIRCUITS * still_in(state)
        state.mover = seat = state.opener
        highest = 0.0
        for _ in range(still_in(state)):
            set_hand(state, seat, take(state, 3))
            highest = max(highest, state.value[seat])
            seat = seat_after(state, seat)
        if highest < 31:
            state.middle = take(state, 3)
            return
        end_round(state)


def is_legal(view: View, move: int) -> bool:
    if move == KNOCK:
        return view.turn > 0 and not view.knocked and view.value >= view.least_to_knock
    return move < SWAP_TWO or view.swap_two


def exchange(hand: Cards, middle: Cards, move: int) -> tuple[Cards, Cards]:
    """Returns the cards that a swap gives, and those that it takes. Each three count from the lowest up."""
    if move == SWAP_ALL:
        return hand, middle
    if move >= SWAP_TWO:
        kept, left = divmod(move - SWAP_TWO, 3)
        return hand - just(card_at(hand, kept)), middle - just(card_at(middle, left))
    return just(card_at(hand, move // 3)), just(card_at(middle, move % 3))


def spell(view: View, move: int) -> str:
    if move in (SWAP_ALL, PASS, KNOCK):
        return {SWAP_ALL: "swap-all", PASS: "pass", KNOCK: "knock"}[move]
    given, taken = exchange(view.hand, view.middle, move)
    return f"swap {names(given)} {names(taken)}"


def step(state: State, move: int) -> None:
    seat = state.mover
    state.passes = state.passes + 1 if move == PASS else 0
    if move == KNOCK:
        state.knocked = True
        state.last_turn = state.turn + still_in(state)
    elif move != PASS:
        given, taken = exchange(state.hand[seat], state.middle, move)
        set_hand(state, seat, state.hand[seat] - given + taken)
        state.middle += given - taken
    state.turn += 1
    state.mover = seat_after(state, seat)

    if state.turn == state.last_turn or state.value[seat] == 31:
        end_round(state)
        start_round(state)
    elif state.passes == still_in(state):
        renew_middle(state)


def renew_middle(state: State) -> None:
    state.passes = 0
    state.set_aside += state.middle
    if count(state.stock) < 3:
        shuffle_in(state, state.set_aside)
        state.set_aside = 0
    state.middle = take(state, 3)


def end_round(state: State) -> None:
    """The hands are shown. The lowest lose a life, or else all that are not worth 31."""
    lowest, highest = 31.0, 0.0
    for seat in seats_in(state):
        show(state, seat, state.hand[seat])
        lowest = min(lowest, state.value[seat])
        highest = max(highest, state.value[seat])
    losing = 30.5 if highest == 31 else lowest

    survivors = 0
    for seat in seats_in(state):
        state.lives[seat] -= int(state.value[seat] <= losing)
        survivors += int(state.lives[seat] >= 0)
    for seat in seats_in(state):
        if survivors == 0:  # a round that would put everyone out costs nobody a life
            state.lives[seat] = 0
        state.set_aside += state.hand[seat]
        state.hand[seat] = 0
        if state.lives[seat] < 0:
            put_out(state, seat)
        else:
            state.rounds_survived[seat] += 1
    state.is_over = still_in(state) == 1
    state.opener = seat_after(state, state.opener)


def score(state: State, seat: int) -> int:
    return state.rounds_survived[seat]


def best_swap(view: View) -> tuple[int, float]:
    """Returns the swap that leaves the highest value, and that value. Among equals it gives low and takes high."""
    best_move, best = SWAP_ALL, 0.0
    for given in range(3):
        first, second = card_at(view.hand, (given + 1) % 3), card_at(view.hand, (given + 2) % 3)
        for taken in range(2, -1, -1):
            after = value_of(first, second, card_at(view.middle, taken))
            if after > best:
                best_move, best = 3 * given + taken, after
    if value(view.middle) > best:
        best_move, best = SWAP_ALL, value(view.middle)
    if view.swap_two:
        for move in range(SWAP_TWO, MOVE_COUNT):
            gives, takes = exchange(view.hand, view.middle, move)
            after = value(view.hand - gives + takes)
            if after > best:
                best_move, best = move, after
    return best_move, best


def threshold(view: View, knock: float) -> int:
    """Swaps for 31 if it can. Otherwise it knocks on a good enough hand, or makes the best swap if that raises it."""
    move, best = best_swap(view)
    if view.value >= knock and is_legal(view, KNOCK) and best < 31:
        return KNOCK
    return move if best > view.value else PASS


KNOCK_AT = Option(
    "knock",
    25,
    "It knocks on a hand that is worth this much.",
    span=(0, 31),
    whole=False,
    tries=(21, 24, 25, 26, 27, 28, 29),
    title="hand to knock at",
)
POLICIES = {threshold: [KNOCK_AT]}
