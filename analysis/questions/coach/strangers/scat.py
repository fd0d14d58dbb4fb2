"""Two held-out opponents for Scat, under the default rules."""

import math

from cardsim.games.scat.view import DRAW, KNOCK, UNKNOWN, View, discard, pips, suit, take


def _after_draw(view: View, a: int, b: int, c: int) -> float:
    """Return the mean value of a hand after drawing an unseen card and keeping the best three."""
    now = view.value_of(a, b, c)
    total, count = 0.0, 0
    for card in range(52):
        if view.is_unseen(card):
            total += max(now, view.value_of(card, b, c), view.value_of(a, card, c), view.value_of(a, b, card))
            count += 1
    return total / count if count else now


def _prospect(view: View, a: int, b: int, c: int) -> float:
    """Rate a hand halfway between its value now and its mean value one draw later."""
    now = view.value_of(a, b, c)
    return now if view.knocked else (now + _after_draw(view, a, b, c)) / 2


def einar(view: View) -> int:
    """Go by averages over the unseen cards, and knock when a draw is no longer worth the wait.

    It always takes 31. It rates a hand halfway between its value and its mean value after one more draw, or by its
    value alone after a knock. After a draw it keeps the three cards that rate highest. It takes the top discard if
    the best swap beats its mean value after a draw by more than a point, or by anything after a knock. Otherwise it
    knocks if its lead is more than three times what a draw would gain on average, or else draws. The lead is its
    value less that of a typical hand, which is 17 on its first turn and closes 16% of the gap to 29 with each turn.
    """
    if view.best_value >= 31:
        return view.best_swap
    a, b, c = view.hand
    if view.must_discard:
        d = view.drawn
        choices = ((d, a, b, c), (a, b, c, d), (b, a, c, d), (c, a, b, d))
        return discard(max([(_prospect(view, x, y, z), -pips(give), give) for give, x, y, z in choices])[2])
    mean = _after_draw(view, a, b, c)
    if view.best_value > mean + (0 if view.knocked else 1):
        return view.best_swap
    typical = 29 - 12 * math.pow(0.84, view.circuit - 1)
    return KNOCK if view.can_knock and view.value - typical > 3 * (mean - view.value) else DRAW


def _reputation(view: View, opponent: int) -> float:
    """Guess the value of an opponent's hand from what they have taken and thrown away."""
    guess = 17.0
    for back in range(1, min(view.turn, 256)):
        turn = view.past_turn(back)
        if turn.player == opponent and not turn.knocked:
            step = 0.35 if turn.took else 0.16 if pips(turn.discarded) >= 9 else 0.08
            guess += step * (30 - guess)
    return guess


def _least_missed(view: View, extra: int, may_drop_extra: bool) -> int:
    """Pick the card to part with: the lowest outside the richest suit, sparing those the next player collects."""
    cards = [view.hand[0], view.hand[1], view.hand[2], extra]
    totals = [0, 0, 0, 0]
    for card in cards:
        totals[suit(card)] += pips(card)
    own = totals.index(max(totals))
    wanted = [suit(card) for card in view.known(1) if card != UNKNOWN]
    costs = [
        (pips(card) + (100 if suit(card) == own else 12 if suit(card) in wanted else 0), card)
        for card in (cards if may_drop_extra else cards[:3])
    ]
    return min(costs)[1]


def frida(view: View) -> int:
    """Read the discard pile, give the next player nothing, and knock on the one who looks weakest.

    It always takes 31. It takes the top discard if the best swap gains four points, or two from a hand of 24 or more.
    It throws its lowest card outside its richest suit, but last of those any suit that the next player is known to
    hold. With one suit only, it throws the lowest. It guesses that each opponent starts at 17, and that each turn
    closes part of their gap to 30: 35% for a take, 16% for a draw that throws nine pips or more, and 8% for another
    draw. When it does not take, it knocks if it is a point above the lowest guess, or three points with exactly one
    life left, where a failed knock would put it out. Otherwise it draws.
    """
    if view.best_value >= 31:
        return view.best_swap
    if view.must_discard:
        return discard(_least_missed(view, view.drawn, True))
    if view.best_value >= view.value + (2 if view.value >= 24 else 4):
        return take(_least_missed(view, view.top, False))
    weakest = min([_reputation(view, opponent) for opponent in range(1, view.players)])
    margin = 3 if view.lives == 1 else 1
    return KNOCK if view.can_knock and view.value >= weakest + margin else DRAW
