"""Everyone is dealt a few cards, and plays one to each trick. You must follow suit if you can. The highest card of the
suit that was led takes the trick, and its player leads the next. Most tricks wins.
"""

# The text above is what `cardsim rules` and the reports say of the game. docs/your-own-game.md explains the rest.

from cardsim.game_file import BaseState, Card, Cards, EachSeat, Hidden, Option, Own, View
from cardsim.game_file.cards import ALL_CARDS, NO_CARD, count, each_card, holds, just, name, of_suit, rank, suit
from cardsim.game_file.table import seat_after, seats_in, take

PLAYERS = range(2, 5)  # 2, 3 or 4
DECK = ALL_CARDS  # the stock starts with these

# Each is set as in `--rule hand_size=7`, and read as `state.hand_size` or `view.hand_size`.
HOUSE_RULES = [
    Option("hand_size", 5, "The cards that each player is dealt.", span=(1, 13)),
    Option("follow_suit", True, "You must play the suit that was led, if you can."),
]

# A move is a number below this one. A card is a number from 0 to 51, so here a move is simply the card to play.
MOVE_COUNT = 52


class State(BaseState):
    """All that the game keeps track of. BaseState adds `players`, `mover`, `is_over` and `stock`."""

    hand: Own[Cards]  # each seat has one, and sees only its own
    tricks: EachSeat[int]  # each seat has one, and everybody sees them all
    trick: Cards  # there is only one, and everybody sees it
    played: Cards  # in earlier tricks
    best: Card  # in the trick so far
    best_seat: Hidden[int]  # nobody sees it


def deal(state: State) -> None:
    """Starts a game. Seats count from 0, and seat 0 moves first."""
    for seat in seats_in(state):
        state.hand[seat] = take(state, state.hand_size)


def is_legal(view: View, card: Card) -> bool:
    """Tells whether the player to move may make a move. A view has only what that player sees."""
    if not holds(view.hand, card):
        return False
    if view.best == NO_CARD or not view.follow_suit:
        return True
    can_follow = count(view.hand & of_suit(suit(view.best))) > 0
    return suit(card) == suit(view.best) or not can_follow


def spell(view: View, card: Card) -> str:
    """Returns a legal move as people type it, and as records hold it."""
    return f"play {name(card)}"


def beats(card: Card, best: Card) -> bool:
    return best == NO_CARD or (suit(card) == suit(best) and rank(card) > rank(best))


def step(state: State, card: Card) -> None:
    """Makes a legal move. It then says who moves next, or that the game is over."""
    state.hand[state.mover] -= just(card)  # `just` makes a set of one card
    state.trick += just(card)
    if beats(card, state.best):
        state.best = card
        state.best_seat = state.mover
    state.mover = seat_after(state, state.mover)
    if count(state.trick) == state.players:
        end_trick(state)


def end_trick(state: State) -> None:
    state.tricks[state.best_seat] += 1
    state.mover = state.best_seat
    state.played += state.trick
    state.trick = 0  # the set of no cards
    state.best = NO_CARD
    state.is_over = count(state.hand[state.mover]) == 0


def score(state: State, seat: int) -> int:
    """Ranks the seats at the end. The highest wins, and equal scores share the win."""
    return state.tricks[seat]


def thrifty(view: View, lead_from: int) -> int:
    """Leads its lowest card of a high enough rank, and takes a trick as cheaply as it can. Otherwise it plays low."""
    lowest = NO_CARD
    for card in each_card(view.hand):
        if is_legal(view, card):
            is_wanted = rank(card) >= lead_from if view.best == NO_CARD else beats(card, view.best)
            if is_wanted:
                return card
            if lowest == NO_CARD:
                lowest = card
    return lowest


# Each policy has an Option for each of its parameters. The first policy is the usual one, and `random` is added.
# `sweep` and `tune` try the values in `tries`.
POLICIES = {
    thrifty: [Option("lead_from", 12, "The lowest rank to lead. An ace is 14.", span=(2, 14), tries=(2, 8, 12, 14))],
}
