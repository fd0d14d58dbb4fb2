"""Everyone is dealt a few cards, and plays one to each trick. You must follow suit if you can.

The highest card of the suit that was led takes the trick, and its player leads the next. Most tricks wins.
"""

from cardsim.core.cards import NAMES
from cardsim.games.plain import (
    DECK,
    NO_CARD,
    BaseState,
    Card,
    Cards,
    EachSeat,
    Hidden,
    Option,
    Own,
    count,
    draw,
    each_card,
    holds,
    just,
    plain_game,
)

# A move is the card that is played.
MOVES = [f"play {name}" for name in NAMES]


class State(BaseState):
    hand: Own[Cards]
    tricks: EachSeat[int]
    trick: Cards
    best: Card  # in the trick so far
    best_seat: Hidden[int]


def deal(state):
    state.stock = DECK
    state.best = NO_CARD
    for _ in range(state.hand_size):
        give_each_a_card(state)


def give_each_a_card(state):
    for seat in range(state.players):
        state.hand[seat] |= just(draw(state))


def suit_of(card):
    return card % 4


def beats(card, best):
    return best == NO_CARD or (suit_of(card) == suit_of(best) and card > best)


def can_follow(view):
    for card in each_card(view.hand):  # noqa: SIM110 (numba has no `any` of a generator)
        if suit_of(card) == suit_of(view.best):
            return True
    return False


def is_legal(view, card):
    if not holds(view.hand, card):
        return False
    return view.best == NO_CARD or suit_of(card) == suit_of(view.best) or not can_follow(view)


def step(state, card):
    state.hand[state.mover] -= just(card)
    state.trick |= just(card)
    if beats(card, state.best):
        state.best = card
        state.best_seat = state.mover
    state.mover = (state.mover + 1) % state.players
    if count(state.trick) == state.players:
        end_trick(state)


def end_trick(state):
    state.tricks[state.best_seat] += 1
    state.mover = state.best_seat
    state.trick = 0
    state.best = NO_CARD
    if state.refill and count(state.stock) >= state.players:
        give_each_a_card(state)
    state.is_over = count(state.hand[state.mover]) == 0


def score(state, seat):
    return state.tricks[seat]


def thrifty(view, lead_from):
    """Takes a trick with its lowest card that can, and else plays its lowest. It leads high, unless it is ahead."""
    lowest = NO_CARD
    for card in each_card(view.hand):
        if is_legal(view, card):
            is_high = card // 4 + 2 >= lead_from and view.tricks(0) <= view.tricks(1)
            if beats(card, view.best) and (is_high or view.best != NO_CARD):
                return card
            if lowest == NO_CARD:
                lowest = card
    return lowest


GAME = plain_game(
    name="tricks",
    players=range(2, 5),
    state=State,
    moves=MOVES,
    deal=deal,
    is_legal=is_legal,
    step=step,
    score=score,
    house_rules=[
        Option("hand_size", 5, "Cards dealt to each.", span=(1, 13)),
        Option("refill", False, "Everyone draws a card after each trick, while the stock lasts."),
    ],
    policies={
        thrifty: [Option("lead_from", 12, "The lowest rank that counts as high.", span=(2, 14), tries=(2, 8, 14))]
    },
)
