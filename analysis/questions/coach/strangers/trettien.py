"""Four held-out opponents for Trettien, under the default rules."""

import math

from cardsim.games.trettien.view import KNOCK, PASS, SWAP_ALL, UNKNOWN, View, pips, rank, suit, swap

DECK = tuple(range(20, 52))  # The sevens to the aces.


def _options(view: View) -> list[tuple[int, float, tuple[int, int, int]]]:
    """List the pass and all ten swaps, each with the hand value and the middle that it leaves."""
    a, b, c = view.hand
    x, y, z = view.middle
    options = [(int(PASS), view.value, (x, y, z)), (int(SWAP_ALL), view.value_of(x, y, z), (a, b, c))]
    for give, kept, also_kept in ((a, b, c), (b, a, c), (c, a, b)):
        for take, left, also_left in ((x, y, z), (y, x, z), (z, x, y)):
            options.append((int(swap(give, take)), view.value_of(kept, also_kept, take), (give, left, also_left)))
    return options


def _reach(view: View, hand: tuple[int, int, int], middle: tuple[int, int, int]) -> float:
    """Return the most that a hand can be worth after one move with this middle."""
    a, b, c = hand
    best = max(view.value_of(a, b, c), view.value_of(middle[0], middle[1], middle[2]))
    for card in middle:
        best = max(best, view.value_of(card, b, c), view.value_of(a, card, c), view.value_of(a, b, card))
    return best


def _favourite_suit(view: View) -> int:
    """Return the suit with most pips, where a card in the hand counts three times and one in the middle twice."""
    weights = [0, 0, 0, 0]
    for card in view.hand:
        weights[suit(card)] += 3 * pips(card)
    for card in view.middle:
        weights[suit(card)] += 2 * pips(card)
    return weights.index(max(weights))


def _order(card: int, favourite: int) -> int:
    """Rank a card by its pips, with the favourite suit above all others."""
    return pips(card) + (20 if suit(card) == favourite else 0)


def astrid(view: View) -> int:
    """Collect one suit, and knock when it is complete.

    It takes the best swap if that gives 31, or if someone has knocked and it gains anything. After a knock it
    otherwise passes. Before a knock it takes the whole middle if that is worth 24 or more and is the best swap that
    gains. Otherwise it picks the suit with most pips, counting its own cards three times and the middle's twice. It
    ranks that suit's cards above all others, and then by pips. It swaps its worst card for the middle's best if that
    ranks higher, unless this would spoil a hand of 24 or more. With no such swap, it knocks if it holds three cards
    of one suit or rank, or else passes. From its seventh turn it knocks on any hand instead of collecting.
    """
    gains = view.best_value > view.value
    if view.knocked or view.best_value >= 31:
        return view.best_swap if gains else PASS
    if gains and view.best_swap == SWAP_ALL and view.best_value >= 24:
        return SWAP_ALL
    if view.can_knock and view.circuit >= 7:
        return KNOCK
    favourite = _favourite_suit(view)
    worst, give = min([(_order(card, favourite), card) for card in view.hand])
    best, take = max([(_order(card, favourite), card) for card in view.middle])
    kept = [card for card in view.hand if card != give]
    if best > worst and (view.value < 24 or view.value_of(kept[0], kept[1], take) > view.value):
        return swap(give, take)
    return KNOCK if view.can_knock and view.value >= 24 else PASS


def _imagine(view: View, opponent: int, unseen: list[int]) -> tuple[int, int, int]:
    """Fill up an opponent's known cards with unseen ones, taking the best of more tries as the round goes on."""
    best = (UNKNOWN, UNKNOWN, UNKNOWN)
    for _ in range(min(3, 1 + (view.turn - 1) // view.players)):
        pool = unseen.copy()
        cards = [card for card in view.known(opponent) if card != UNKNOWN]
        while len(cards) < 3 and len(pool) > 0:
            cards.append(pool.pop(int(view.random() * len(pool))))
        while len(cards) < 3:
            cards.append(UNKNOWN)
        if view.value_of(cards[0], cards[1], cards[2]) > view.value_of(best[0], best[1], best[2]):
            best = (cards[0], cards[1], cards[2])
    return best


def bertil(view: View) -> int:
    """Imagine the opponents' hands, play for the largest lead, and knock when probably ahead.

    It always takes 31. Otherwise it imagines 24 tables. At each, an opponent holds their known cards and random
    unseen ones: the best of one try, plus one for each finished circuit, up to three tries. Each opponent who has
    not knocked then makes their best move with the middle that this bot leaves. It picks the swap or pass with the
    largest mean lead over the opponents, where an opponent's 31 counts as 40. A table is safe if, after a pass, nobody
    reaches 31 and somebody stays below this bot. Unless its pick gains three points, it knocks if enough tables are
    safe: 70% with two players and 85% with more, less 4 percentage points for each of its own earlier turns.
    """
    if view.best_value >= 31:
        return view.best_swap
    unseen = [card for card in DECK if view.is_unseen(card)]
    options = _options(view)
    leads = [0.0] * len(options)
    safe = 0
    for _ in range(24):
        lowest, highest = 31.0, 0.0
        for opponent in range(1, view.players):
            a, b, c = _imagine(view, opponent, unseen)
            for index, (move, value, middle) in enumerate(options):
                end = view.value_of(a, b, c) if opponent == view.knocker else _reach(view, (a, b, c), middle)
                leads[index] += value - (40 if end >= 31 else end)
                if move == PASS:
                    lowest, highest = min(lowest, end), max(highest, end)
        if lowest < view.value and highest < 31:
            safe += 1
    choice, reached, _middle = options[leads.index(max(leads))]
    needed = (0.70 if view.players == 2 else 0.85) - 0.04 * (view.circuit - 1)
    return KNOCK if view.can_knock and reached < view.value + 3 and safe >= 24 * needed else choice


def _gift(view: View, middle: tuple[int, int, int]) -> float:
    """Score how much a middle offers the next player."""
    worst = max(0.0, view.value_of(middle[0], middle[1], middle[2]) - 21)
    for card in middle:
        offer = 2.0 if rank(card) == 14 else 0.0
        for held in view.known(1):
            if held != UNKNOWN and suit(held) == suit(card):
                offer += 0.5 * pips(card)
            elif held != UNKNOWN and rank(held) == rank(card):
                offer += 2.0
        worst = max(worst, offer)
    return worst


def cecilia(view: View) -> int:
    """Starve the next player, and knock when the middle is of no use to them.

    A middle's gift is the largest of its own value above 21 and what each card offers. A card offers half its pips
    for each known card of its suit that the next player holds, 2 for each of its rank, and 2 if it is an ace. The
    bot picks the swap or pass with the highest hand value less 1.2 times the gift, or 0.6 times with more than two
    players. It always takes 31, and ignores the gift if the next player has knocked. If its pick gains under two
    points, it knocks instead when its hand is worth at least 24 plus the present gift. That bar falls by 2 for each
    turn of its own after the third.
    """
    if view.best_value >= 31:
        return view.best_swap
    spite = 0.0 if view.knocker == 1 else 1.2 if view.players == 2 else 0.6
    choice, reached, best = int(PASS), view.value, -math.inf
    for move, value, middle in _options(view):
        score = value - spite * _gift(view, middle)
        if score > best:
            choice, reached, best = move, value, score
    bar = 24 + _gift(view, view.middle) - 2 * max(0, view.circuit - 3)
    if view.can_knock and reached < view.value + 2 and view.value >= bar:
        return KNOCK
    return choice


def _nerve(view: View) -> float:
    """Return the hand value at which a knock is as likely as not."""
    richest = max([view.lives_of(opponent) for opponent in range(1, view.players)])
    return 26.0 - view.circuit + 0.75 * (richest - view.lives) + (1.0 if view.lives == 0 else 0.0)


def dagny(view: View) -> int:
    """Draw lots for every move, with a boldness that depends on the lives and the turn.

    It always takes 31. Unless a swap gains four points or more, it first draws lots for a knock. The odds are even
    at a hand of 26 less the number of its own turn, and grow by a factor of e for each 1.5 points above that. The
    even point rises by 0.75 for each life that it trails the richest opponent, falls as much for each life that it
    leads by, and rises by 1 when it swims. If it does not knock, it draws among the pass and all swaps. A move's
    tickets grow by a factor of e for each point of the hand that it leaves, or for each half point when the bot
    swims. After a knock it draws no lots, but takes the best swap if that gains, or else passes.
    """
    if view.knocked or view.best_value >= 31:
        return view.best_swap if view.best_value > view.value else PASS
    chance = 1 / (1 + math.exp((_nerve(view) - view.value) / 1.5))
    if view.can_knock and view.best_value < view.value + 4 and view.random() < chance:
        return KNOCK
    care = 2.0 if view.lives == 0 else 1.0
    options = _options(view)
    tickets = [math.exp(care * (option[1] - view.best_value)) for option in options]
    lot = view.random() * sum(tickets)
    for index in range(len(options)):
        lot -= tickets[index]
        if lot < 0:
            return options[index][0]
    return PASS
