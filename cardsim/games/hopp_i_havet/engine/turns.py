"""Plays one ask in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, lanes_where
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte, pick_short, short, word
from cardsim.core.cards import RANK_COUNT
from cardsim.core.view import NOBODY
from cardsim.games.hopp_i_havet.engine import log, rules
from cardsim.games.hopp_i_havet.engine.hands import (
    NO_RANK,
    as_hand,
    count_of_one_rank,
    rank_of_card,
    ranks_among,
    set_of,
)
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank, encode
from cardsim.games.hopp_i_havet.engine.rules import LEGAL, PLAYING, judge_ask
from cardsim.games.hopp_i_havet.engine.state import LANES, MAX_PLAYERS, Hidden, Seen, cards_at, put_cards, swap_offsets

_LOOKUPS_A_STEP = 8  # so that counting the steps takes little of the time


@inline
def any_playing(hidden: Hidden) -> bool:
    """Tells whether any lane's game goes on."""
    return count_lanes(hidden.ending, PLAYING) > 0


@kernel
def open_turn(hidden: Hidden, seen: Seen) -> None:
    """Refills each mover's hand if it is empty, and shows them the hand."""
    while _mark_empty_handed(hidden, seen):
        for marked_lane in lanes_where(hidden.marked, True):
            _draw_or_skip(hidden, seen, marked_lane)
        _pass_turn(hidden, seen)

    for lane in each_lane(LANES):
        seen.entrant[lane] = pick_byte(hidden.ending[lane] == PLAYING, hidden.entrant[0, lane], NOBODY)
        seen.ranks[lane] = ranks_among(cards_at(hidden, lane, 0))
        seen.random_draws[lane] = 0
    if seen.keeps_log:
        log.show_own_hands(hidden, seen)
    if seen.house_rules.open_hands:
        for offset in range(seen.seats):
            _lay_hand_open(hidden, seen, index(offset))


@inline
def _lay_hand_open(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Under open_hands the others see the whole hand, and not just what it has shown."""
    for lane in each_lane(LANES):
        cards = cards_at(hidden, lane, offset)
        seen.shown_ranks[offset, lane] = ranks_among(cards)
        seen.known[offset, lane] = as_hand(cards)


@inline
def _mark_empty_handed(hidden: Hidden, seen: Seen) -> bool:
    """Marks the lanes whose mover has no cards, and tells whether there are any."""
    for lane in each_lane(LANES):
        hidden.marked[lane] = (hidden.ending[lane] == PLAYING) & (seen.card_count[0, lane] == 0)
    return count_lanes(hidden.marked, True) > 0


@inline
def _draw_or_skip(hidden: Hidden, seen: Seen, lane: int) -> None:
    if rules.is_skipped(seen.sea[lane]):
        hidden.steps[lane] = 1
        return
    cards = rules.refill_size(seen.sea[lane], seen.house_rules)
    for _ in range(cards):
        _draw_into_new_hand(hidden, seen, lane)
    seen.draws[0, lane] += cards
    standing = _standing(hidden, seen, lane, took_last_card=False)
    hidden.ending[lane] = rules.ending_of(standing, seen.house_rules)


@inline
def _draw_into_new_hand(hidden: Hidden, seen: Seen, lane: int) -> None:
    rank = rank_of_card(hidden.deck[seen.sea[lane], lane])
    cards, booked = rules.receive(cards_at(hidden, lane, 0), (set_of(rank), short(0)), seen.house_rules)
    put_cards(hidden, lane, 0, cards)
    hidden.just_drawn[0, lane] = rank
    seen.card_count[0, lane] += 1
    seen.sea[lane] -= 1
    if booked:
        seen.card_count[0, lane] -= seen.house_rules.book_size
        seen.books[0, lane] += 1
        hidden.books_to_lay[lane] -= 1
        # A third card of a pair may still be held, so the log tells of the empty hand before these draws.
        log.note_book(seen, lane, rank)


@inline
def _standing(hidden: Hidden, seen: Seen, lane: int, took_last_card: bool) -> rules.Standing:
    """Returns how things stand for the mover."""
    return rules.Standing(
        cards=seen.card_count[0, lane],
        books=seen.books[0, lane],
        took_last_card=took_last_card,
        sea=seen.sea[lane],
        books_to_lay=hidden.books_to_lay[lane],
    )


@kernel
def check_moves(hidden: Hidden, seen: Seen) -> bool:
    """Reads the asks in `seen.move`, and tells whether all are legal. Each lane's verdict is in `hidden.verdict`."""
    players = short(seen.seats)
    for lane in each_lane(LANES):
        has_asked = seen.entrant[lane] != NOBODY
        opponent = asked_opponent(seen.move[lane])
        rank = asked_rank(seen.move[lane])
        verdict = judge_ask(opponent, set_of(rank), seen.ranks[lane], players)
        hidden.verdict[lane] = pick_byte(has_asked, verdict, LEGAL)
        hidden.opponent[lane] = pick_byte(has_asked, opponent, 0)
        hidden.rank[lane] = rank
        hidden.wanted[lane] = pick_short(has_asked, set_of(rank), 0)
        hidden.given_singles[lane] = 0
        hidden.given_pairs[lane] = 0
    return count_lanes(hidden.verdict, LEGAL) == LANES


@kernel
def play_moves(hidden: Hidden, seen: Seen) -> bool:
    """Makes the asks in `seen.move`, and moves the turn on. If any is illegal, it makes none and returns False."""
    if not check_moves(hidden, seen):
        return False
    _look_up_top_cards(hidden, seen)
    for offset in range(1, seen.seats):
        _hand_over(hidden, seen, index(offset))
    _receive_cards(hidden, seen)
    if seen.keeps_log:
        log.note_asks(hidden, seen)
    _end_asks(hidden, seen)
    if seen.house_rules.plays_all_books:
        _end_stalled_games(hidden)
    _pass_turn(hidden, seen)
    return True


@inline
def _look_up_top_cards(hidden: Hidden, seen: Seen) -> None:
    """Each sea has its own size, so this goes lane by lane."""
    for first in range(0, not_unrolled(LANES), _LOOKUPS_A_STEP):
        for number in range(_LOOKUPS_A_STEP):
            lane = index(first + number)
            hidden.top_of_sea[lane] = hidden.deck[seen.sea[lane], lane]


@inline
def _hand_over(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Lets the player at one offset hand their cards over, in the lanes where they are asked."""
    for lane in each_lane(LANES):
        wanted = pick_short(hidden.opponent[lane] == byte(offset), hidden.wanted[lane], 0)
        kept, (singles, pairs) = rules.hand_over(cards_at(hidden, lane, offset), wanted)
        put_cards(hidden, lane, offset, kept)
        seen.shown_ranks[offset, lane] = short(seen.shown_ranks[offset, lane] & ~wanted)
        hidden.given_singles[lane] |= singles
        hidden.given_pairs[lane] |= pairs


@inline
def _receive_cards(hidden: Hidden, seen: Seen) -> None:
    """Lets the asker draw if they got nothing, takes the cards into their hand, and lays down any book."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        top = rank_of_card(hidden.top_of_sea[lane])
        singles = hidden.given_singles[lane]
        pairs = hidden.given_pairs[lane]
        cards_got = count_of_one_rank((singles, pairs))
        drew = (hidden.opponent[lane] != 0) & rules.must_draw(cards_got, seen.sea[lane])
        hidden.cards_got[lane] = cards_got
        hidden.drew[lane] = drew
        hidden.was_lucky[lane] = drew & rules.is_lucky(top, hidden.rank[lane], house_rules)
        seen.sea[lane] = byte(seen.sea[lane] - drew)

        new_cards = (short(singles | pick_short(drew, set_of(top), 0)), pairs)
        cards, booked = rules.receive(cards_at(hidden, lane, 0), new_cards, house_rules)
        put_cards(hidden, lane, 0, cards)
        seen.shown_ranks[0, lane] = rules.shown_after_ask(seen.shown_ranks[0, lane], hidden.wanted[lane], booked)

        is_book = booked != 0
        hidden.booked_rank[lane] = pick_byte(is_book, pick_byte(drew, top, hidden.rank[lane]), NO_RANK)
        cards_laid = pick_byte(is_book, house_rules.book_size, 0)
        seen.card_count[0, lane] = byte(seen.card_count[0, lane] + cards_got + drew - cards_laid)
        seen.books[0, lane] = byte(seen.books[0, lane] + is_book)
        hidden.books_to_lay[lane] = byte(hidden.books_to_lay[lane] - is_book)


@inline
def _end_asks(hidden: Hidden, seen: Seen) -> None:
    """Counts each ask and the cards that it took, and works out whether the game is over and who moves next."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        opponent = hidden.opponent[lane]
        has_asked = opponent != 0
        cards_got = hidden.cards_got[lane]
        seen.asks[lane] = word(seen.asks[lane] + has_asked)
        hidden.hits[lane] = byte(hidden.hits[lane] + (cards_got > 0))

        cards_kept = byte(0)
        for offset in range(1, MAX_PLAYERS):
            count = byte(seen.card_count[offset, lane] - pick_byte(opponent == offset, cards_got, 0))
            seen.card_count[offset, lane] = count
            cards_kept = pick_byte(opponent == offset, count, cards_kept)

        standing = _standing(hidden, seen, lane, took_last_card=(cards_got > 0) & (cards_kept == 0))
        hidden.ending[lane] = pick_byte(has_asked, rules.ending_of(standing, house_rules), hidden.ending[lane])
        steps = rules.steps_to_next_asker(cards_got, hidden.was_lucky[lane] != 0, opponent, house_rules)
        hidden.steps[lane] = pick_byte(has_asked, steps, 0)


@inline
def _end_stalled_games(hidden: Hidden) -> None:
    """Only a game that goes on without a sea can stall."""
    for lane in each_lane(LANES):
        idle_asks = rules.idle_asks_after(hidden.idle_asks[lane], byte(hidden.cards_got[lane] + hidden.drew[lane]))
        hidden.idle_asks[lane] = idle_asks
        has_stalled = (hidden.opponent[lane] != 0) & rules.has_stalled(idle_asks)
        hidden.ending[lane] = pick_byte(has_stalled, rules.STALLED, hidden.ending[lane])


@kernel
def _pass_turn(hidden: Hidden, seen: Seen) -> None:
    """Moves each lane's players down by its `steps`, so that offset 0 is the next to ask."""
    last_seat = byte(seen.seats - 1)
    while count_lanes(hidden.steps, 0) < LANES:
        for offset in range(last_seat):
            _swap_players(hidden, seen, offset)
        for lane in each_lane(LANES):
            steps = hidden.steps[lane]
            mover = seen.mover[lane]
            next_mover = pick_byte(mover == last_seat, 0, mover + 1)
            seen.mover[lane] = pick_byte(steps > 0, next_mover, mover)
            hidden.steps[lane] = pick_byte(steps > 0, steps - 1, 0)


@inline
def _swap_players(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Swaps the players at an offset and at the next one, in the lanes where the turn has steps to go."""
    for lane in each_lane(LANES):
        moves_on = hidden.steps[lane] > 0
        swap_offsets(hidden.singles, offset, lane, moves_on)
        swap_offsets(hidden.pairs, offset, lane, moves_on)
        swap_offsets(hidden.entrant, offset, lane, moves_on)
        swap_offsets(seen.shown_ranks, offset, lane, moves_on)
        swap_offsets(seen.card_count, offset, lane, moves_on)
        swap_offsets(seen.books, offset, lane, moves_on)
    if seen.keeps_log:
        log.swap_players(hidden, seen, offset)


# The legal moves of one lane


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    count = 0
    for rank in range(RANK_COUNT):
        for opponent in range(seen.seats):
            if judge_ask(short(opponent), set_of(rank), seen.ranks[lane], short(seen.seats)) == LEGAL:
                moves[count] = encode(opponent, rank)
                count += 1
    return count
