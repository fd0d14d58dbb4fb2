"""What the expert notices about the position that a move would leave.

The six cards in play are numbered: 0 to 2 in the hand, 3 to 5 in the middle. A move is the three that it keeps.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import Array, count_bits, index, lowest_bit, pick, wide
from cardsim.games.trettien.engine.moves import SWAP, given, kind_of, knocks, taken
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.network import START, Cursor, mark, within
from cardsim.text.cards import ACE

VALUES = 26  # a value as a level: 7 or less, 8, ... 30, 30½, and 31 or more
LEADS = 21
ROLES = 5  # an opponent moves next, after that, or later; has had the last turn; or knocked
WATCHED = 3  # the opponents for whom the middle that is left matters
PATIENCE = 8  # the circuits that the network plays
HAND = 0b000111
NOBODY_KNOCKED, I_KNOCK, OTHER_KNOCKED = range(3)

_SHARED_ROWS, _OPPONENT_ROWS, _OWN_ROWS, _THREAT_ROWS = 220, 355, 1602, 440
ROWS = 1 + _SHARED_ROWS + _OWN_ROWS + ROLES * (_OPPONENT_ROWS + _THREAT_ROWS)
_CLUBS = 0x1111111111111
_TENS, _ACES = 0xFFFF << 32, 0xF << 4 * ACE

# The rows of the scratch table that `survey` fills. Those of opponents are indexed by opponent.
CARDS, WORTH, HELD, COUNT, ROLE, REACH, LURE, UNSEEN = 0, 8, 72, 82, 92, 104, 136, 168
ACES, TENS, OPEN = 169, 170, 171  # which of the six cards are aces, count ten, and are known to all
SCRATCH = 172


@inline
def _level(half_points: int) -> int:
    return within(half_points + 1 >> 1, 7, 32)


@inline
def _three_of(kept: int) -> tuple[int, int, int]:
    first, rest = lowest_bit(kept), kept & kept - 1
    return index(first), index(lowest_bit(rest)), index(lowest_bit(rest & rest - 1))


@inline
def worth(scratch: Array, kept: int) -> int:
    return scratch[index(WORTH + kept)]


@inline
def _of(scratch: Array, row: int, slot: int) -> int:
    return scratch[index(row + wide(slot))]


@inline
def survey(view: View, scratch: Array, features: Array) -> Cursor:
    """Works out what every move has in common, and lists the features that no move changes."""
    for slot in range(3):
        scratch[CARDS + slot], scratch[CARDS + 3 + slot] = view.hand[slot], view.middle[slot]
    known, scratch[ACES], scratch[TENS], scratch[OPEN] = view.known(0), 0, 0, HAND << 3
    for slot in range(6):
        card = scratch[CARDS + slot]
        scratch[ACES] |= (pips(card) == 11) << slot
        scratch[TENS] |= (pips(card) == 10) << slot
        scratch[OPEN] |= ((card == known[0]) | (card == known[1]) | (card == known[2])) << slot
    for i in range(4):
        for j in range(i + 1, 5):
            for k in range(j + 1, 6):
                scratch[WORTH + (1 << i | 1 << j | 1 << k)] = view._full_worth(scratch[i], scratch[j], scratch[k])
    unseen = scratch[UNSEEN] = view._unseen
    crowd = within(view.players, 2, 5)
    at = mark(features, START, (view.players - 2) * 10 + within(view.turn, 1, 10), 80)
    at = mark(features, at, crowd * 5 + within(view.lives + wide(view._seen.swimming), 1, 5), 20)
    at = mark(features, at, count_bits(unseen & _ACES) * 9 + count_bits(unseen & _TENS) // 2, 45)
    at = mark(features, at, crowd * PATIENCE + view.circuit - 1, 4 * PATIENCE)
    at = mark(features, at, crowd * 9 + (view.knocker if view.knocked else 0), 36)
    for opponent in range(1, view.players):
        at = _describe(view, opponent, scratch, features, at[0])
    return at


@inline
def _describe(view: View, opponent: int, scratch: Array, features: Array, listed: int) -> Cursor:
    a, b, c = view.known(opponent)
    count, held, last = (
        (a != UNKNOWN) + (b != UNKNOWN) + (c != UNKNOWN),
        view._worth(a, b, c),
        view.last_move(opponent),
    )
    role = min(opponent, 3) - 1
    if view.knocked and opponent >= view.knocker:
        role = 4 if opponent == view.knocker else 3
    scratch[HELD + opponent], scratch[COUNT + opponent], scratch[ROLE + opponent] = held >> 1, count, role

    swapped, deed = kind_of(last) == SWAP, pick(knocks(last), 6, kind_of(last) >> 12)
    wanted = suit(taken(last)) if swapped else suit(pick(suit(a) == suit(b) and count == 3, b, c))
    x, y, z = view.left_behind(opponent)
    if opponent <= WATCHED:
        for slot in range(6):
            card = scratch[CARDS + slot]
            reach = view._worth(card, b, c)
            if count == 3:
                reach = max(reach, view._worth(a, card, c), view._worth(a, b, card))
            scratch[REACH + 8 * opponent + slot] = max(reach, held)
            is_new = (card != x) & (card != y) & (card != z)
            lure = pick((count != 0) & (suit(card) == wanted), within(pips(card), 8, 11) + 3, 1 + (pips(card) > 9))
            scratch[LURE + 8 * opponent + slot] = pick(is_new, lure, 0)

    at = (listed, 1 + _SHARED_ROWS + role * _OPPONENT_ROWS)
    at = mark(features, at, count * VALUES + _level(held), 4 * VALUES)
    at = mark(features, at, (deed * 4 + count) * 3 + within(view.circuit, 1, 3), 84)
    at = mark(features, at, swapped * VALUES + _level(view._worth(x, y, z)), 2 * VALUES)
    trade = within(pips(given(last)), 7, 11) * 5 + within(pips(taken(last)), 7, 11)
    at = mark(features, at, pick(swapped, 1 + 2 * trade + (suit(given(last)) == suit(taken(last))), 0), 51)
    chances = within(view.lives_of(opponent) + wide(view._seen.swimming), 1, 4)
    at = mark(features, at, chances * 4 + within(view.lives + wide(view._seen.swimming), 1, 4), 16)
    in_suit = scratch[UNSEEN] & _CLUBS << wanted
    spare = within(count_bits(in_suit), 0, 5) * 2 + (in_suit & _ACES != 0)
    return mark(features, at, count * 12 + pick(count, spare, 0), 48)


@inline
def outs_to_31(a: int, b: int) -> int:
    """The cards that would make 31 with these two, as bits."""
    both = pips(a) + pips(b)
    return pick(suit(a) == suit(b), _CLUBS << suit(a), 0) & pick(both == 21, _TENS, pick(both == 20, _ACES, 0))


@inline
def _prospects(a: int, b: int, value: int, unseen: int) -> tuple[int, int, int]:
    """For two cards kept: their worth if suited, the unseen cards that would make 31, and those that would gain."""
    suited, both = suit(a) == suit(b), pips(a) + pips(b)
    in_suit = pick(suited, unseen & _CLUBS << suit(a), 0)
    needed = max((value >> 1) - both + 1, 2)
    gaining = in_suit & pick(needed <= 10, -1 << 4 * (min(needed, 10) - 2), pick(needed == 11, _ACES, 0))
    return pick(suited, both, 0), unseen & outs_to_31(a, b), gaining


@inline
def after_move(view: View, scratch: Array, features: Array, listed: int, kept: int, knock: bool) -> int:
    """Lists the features of the position after a move. Returns how many are listed in all."""
    left, unseen = 0b111111 ^ kept, scratch[UNSEEN]
    value, middle = worth(scratch, kept), worth(scratch, left)
    status = OTHER_KNOCKED if view.knocked else pick(knock, I_KNOCK, NOBODY_KNOCKED)
    level, crowd = _level(value), within(view.players, 2, 5)
    i, j, k = _three_of(kept)
    x, y, z = _three_of(left)
    a, b, c = scratch[i], scratch[j], scratch[k]

    at = (listed, 1 + _SHARED_ROWS + ROLES * _OPPONENT_ROWS)
    at = mark(features, at, (status * 4 + crowd) * VALUES + level, 12 * VALUES)
    at = mark(features, at, (status * PATIENCE + view.circuit - 1) * VALUES + level, 3 * PATIENCE * VALUES)
    at = mark(features, at, (status * 4 + crowd) * 10 + within(view.turn, 1, 10), 120)
    is_last = view.knocker == 1
    at = mark(features, at, status * VALUES + pick(is_last, 0, _level(middle)), 3 * VALUES)
    aces_and_tens = 4 * count_bits(left & scratch[ACES]) + count_bits(left & scratch[TENS])
    at = mark(features, at, status * 16 + pick(is_last, 0, aces_and_tens), 48)
    at = mark(features, at, status * LEADS + pick(is_last, 0, within(value - middle >> 1, -6, 14)), 3 * LEADS)

    if status == NOBODY_KNOCKED:
        first, second, third = (
            _prospects(a, b, value, unseen),
            _prospects(a, c, value, unseen),
            _prospects(b, c, value, unseen),
        )
        pair = within(max(first[0], second[0], third[0]), 13, 21)
        at = mark(features, at, pair * 4 + within(count_bits(first[1] | second[1] | third[1]), 0, 3), 36)
        at = mark(
            features,
            at,
            within(value >> 3, 2, 7) * 7 + within(count_bits(first[2] | second[2] | third[2]), 0, 6),
            42,
        )
        twin = pick((a >> 2 == b >> 2) | (a >> 2 == c >> 2), a, pick(b >> 2 == c >> 2, b, UNKNOWN))
        at = mark(features, at, pick(twin, 1 + count_bits(unseen & 15 << (twin & ~3)), 0) * 2 + (pair > 0), 8)
        best, runner_up = value, value
        for taking in (x, y, z):
            with_it = kept | 1 << wide(taking)
            reach = max(
                worth(scratch, with_it ^ 1 << wide(i)),
                worth(scratch, with_it ^ 1 << wide(j)),
                worth(scratch, with_it ^ 1 << wide(k)),
            )
            best, runner_up = max(best, reach), max(runner_up, min(best, reach))
        at = mark(features, at, crowd * VALUES + _level(best), 4 * VALUES)
        at = mark(features, at, _level(runner_up), VALUES)
        at = mark(features, at, crowd * 6 + pick(kept == HAND, within(view.players - view.passes, 1, 5) + 1, 0), 24)
        at = mark(features, at, within(pips(a) + pips(b) + pips(c), 21, 33), 13)
        shown = count_bits(kept & scratch[OPEN])
        at = mark(features, at, shown * VALUES + level, 4 * VALUES)

    for opponent in range(1, view.players):
        role, count = scratch[ROLE + opponent], scratch[COUNT + opponent]
        at = (at[0], 1 + _SHARED_ROWS + ROLES * _OPPONENT_ROWS + _OWN_ROWS + role * _THREAT_ROWS)
        lead = within((value + 1 >> 1) - scratch[HELD + opponent], -3, 17)
        at = mark(features, at, count * LEADS + lead, 4 * LEADS)
        if opponent <= WATCHED and role < 3:
            row = REACH + 8 * opponent
            reach = max(_of(scratch, row, x), _of(scratch, row, y), _of(scratch, row, z))
            at = mark(features, at, count * VALUES + _level(reach), 4 * VALUES)
            lead = within((value + 1 >> 1) - (max(reach, middle) + 1 >> 1), -3, 17)
            at = mark(features, at, ((status != NOBODY_KNOCKED) * 4 + count) * LEADS + lead, 8 * LEADS)
            row = LURE + 8 * opponent
            lure = max(_of(scratch, row, x), _of(scratch, row, y), _of(scratch, row, z))
            news = (_of(scratch, row, x) != 0) + (_of(scratch, row, y) != 0) + (_of(scratch, row, z) != 0)
            at = mark(features, at, (count * 7 + lure) * 3 + within(news, 1, 3), 84)
    return at[0]
