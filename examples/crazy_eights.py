"""Crazy Eights (Vri åtter). Everyone is dealt five cards, and one more starts the pile. On your turn, play a card that
matches the top card in suit or in rank. An eight goes on anything, and its player names the suit to follow. If you
cannot play, draw a card and try again. After three draws you pass. An empty stock is made anew from the pile, but
only once. The first to have no cards wins. If nobody can play or draw, the fewest cards wins.
"""

from cardsim.game_file import BaseState, Card, Cards, EachSeat, Hidden, Option, Own, Suit, View
from cardsim.game_file.cards import ALL_CARDS, SUITS, count, each_card, holds, just, name, of_rank, of_suit, rank, suit
from cardsim.game_file.table import draw, seat_after, seats_in, shuffle_in, take

PLAYERS = range(2, 7)
DECK = ALL_CARDS
HOUSE_RULES = [
    Option("hand_size", 5, "The cards that each player is dealt.", span=(1, 8)),
    Option("most_draws", 3, "The cards that you draw before you must pass.", span=(1, 10)),
    Option("reshuffles", 1, "How often the pile may become a new stock.", span=(0, 5)),
]
EIGHTS = of_rank(8)

# A move below 52 plays that card. An eight is followed by one more move, which names a suit.
DRAW, PASS, NAME_CLUBS = 52, 53, 54
MOVE_COUNT = NAME_CLUBS + len(SUITS)


class State(BaseState):
    hand: Own[Cards]
    cards_left: EachSeat[int]  # a view cannot count the other hands or the stock
    stock_size: int
    shuffles: int  # of the pile, so far
    pile: Cards
    top: Card  # of the pile
    suit_to_follow: Suit
    must_name_suit: bool
    draws: int  # in this turn
    passes: Hidden[int]  # in a row


def deal(state: State) -> None:
    for seat in seats_in(state):
        state.hand[seat] = take(state, state.hand_size)
        state.cards_left[seat] = state.hand_size
    lay_on_pile(state, draw(state))
    state.stock_size = count(state.stock)


def lay_on_pile(state: State, card: Card) -> None:
    state.pile += just(card)
    state.top = card
    state.suit_to_follow = suit(card)


def playable(view: View) -> Cards:
    return view.hand & (of_suit(view.suit_to_follow) | of_rank(rank(view.top)) | EIGHTS)


def may_draw(view: View) -> bool:
    can_reshuffle = view.shuffles < view.reshuffles and count(view.pile) > 1
    return view.draws < view.most_draws and (view.stock_size > 0 or can_reshuffle)


def is_legal(view: View, move: int) -> bool:
    if view.must_name_suit or move >= NAME_CLUBS:
        return view.must_name_suit and move >= NAME_CLUBS
    if move < DRAW:
        return holds(playable(view), move)
    return count(playable(view)) == 0 and move == (DRAW if may_draw(view) else PASS)


def spell(view: View, move: int) -> str:
    if move < DRAW:
        return f"play {name(move)}"
    return ["draw", "pass", *SUITS][move - DRAW]


def step(state: State, move: int) -> None:
    seat = state.mover
    if move == DRAW:
        draw_card(state)
    elif move == PASS:
        state.passes += 1
        end_turn(state)
    elif move >= NAME_CLUBS:
        state.suit_to_follow = move - NAME_CLUBS
        state.must_name_suit = False
        end_turn(state)
    else:
        state.hand[seat] -= just(move)
        lay_on_pile(state, move)
        state.passes = 0
        state.must_name_suit = holds(EIGHTS, move)
        if not state.must_name_suit:
            end_turn(state)
    state.cards_left[seat] = count(state.hand[seat])
    state.is_over = state.cards_left[seat] == 0 or state.passes == state.players


def draw_card(state: State) -> None:
    if count(state.stock) == 0:
        shuffle_in(state, state.pile - just(state.top))
        state.pile = just(state.top)
        state.shuffles += 1
    state.hand[state.mover] += take(state, 1)
    state.stock_size = count(state.stock)
    state.draws += 1
    state.passes = 0


def end_turn(state: State) -> None:
    state.draws = 0
    state.mover = seat_after(state, state.mover)


def score(state: State, seat: int) -> int:
    return -state.cards_left[seat]


def longest_suit(cards: Cards) -> Suit:
    best = 0
    for each in range(len(SUITS)):
        if count(cards & of_suit(each)) > count(cards & of_suit(best)):
            best = each
    return best


def long_suit(view: View, save_eights: bool) -> int:
    """Plays the highest card in the suit that it holds most of, and names that suit after an eight."""
    if view.must_name_suit:
        return NAME_CLUBS + longest_suit(view.hand & ~EIGHTS)
    choices = playable(view)
    if count(choices) == 0:
        return DRAW if may_draw(view) else PASS
    preferred = choices & ~EIGHTS if save_eights else choices & EIGHTS
    best_card, most = 0, 0
    for card in each_card(preferred or choices):
        length = count(view.hand & of_suit(suit(card)))
        if length >= most:
            best_card, most = card, length
    return best_card


POLICIES = {
    long_suit: [
        Option("save_eights", True, "Play an eight only when no other card fits, and not at once.", tries=(False, True))
    ],
}
