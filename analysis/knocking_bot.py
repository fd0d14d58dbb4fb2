"""A Trettien bot that knocks by the rules drawn from the master. It swaps for the most points, as a beginner does."""

from cardsim.games.trettien.view import KNOCK, PASS, UNKNOWN, View, pips, suit

THREE_OF_A_SUIT = 24
THIRTY_ONE = 31
ACE_AND_TEN = 21


def decide(view: View, waits_for_31: bool = True, waits_for_middle: bool = True) -> int:
    exchange = view.best_swap if view.best_value > view.value else PASS
    if not is_knock_worth_weighing(view) or view.value < THREE_OF_A_SUIT:
        return exchange
    if view.players == 2 or have_others_passed(view):
        return KNOCK
    if waits_for_31 and has_ace_and_ten(view):
        return exchange
    if waits_for_middle and does_middle_suit_next_player(view):
        return exchange
    return KNOCK


def is_knock_worth_weighing(view: View) -> bool:
    """Returns whether a knock is legal, and no swap gives 31 or gains more than a point."""
    return view.can_knock and view.best_value < THIRTY_ONE and view.best_value <= view.value + 1


def have_others_passed(view: View) -> bool:
    return view.passes >= view.players - 1


def has_ace_and_ten(view: View) -> bool:
    """Returns whether the hand has an ace, and a card of its suit that counts ten."""
    for first in view.hand:
        for second in view.hand:
            if suit(first) == suit(second) and pips(first) + pips(second) == ACE_AND_TEN:
                return True
    return False


def does_middle_suit_next_player(view: View) -> bool:
    """Returns whether the middle has a card of a suit that the next player took and still holds."""
    for held in view.known(1):
        for card in view.middle:
            if held != UNKNOWN and suit(held) == suit(card):
                return True
    return False
