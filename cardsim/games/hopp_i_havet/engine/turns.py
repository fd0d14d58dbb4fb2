"""Plays one ask in every lane, by applying `rules`. Every driver plays through these functions.

The loops over all lanes have no branches, so that LLVM turns them into vector instructions.
"""

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, each_wide_lane, lanes_where, swap_rows
from cardsim.compiled.rng import child
from cardsim.compiled.state import local_copy
from cardsim.compiled.words import byte, index, pick, pick_byte, pick_word, short, wide, word
from cardsim.core.cards import RANK_COUNT
from cardsim.core.view import DRAWS_PER_DECISION, NOBODY
from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine.dealing import top_of_sea
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, all_of_rank, cards_of, count_of
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank, encode
from cardsim.games.hopp_i_havet.engine.rules import LEGAL, PLAYING, judge_ask
from cardsim.games.hopp_i_havet.engine.state import ASKS_KEPT, LANES, Hidden, LoggedAsk, Seen, pack_ask, seat_at

_MOST_ASKS_COUNTED = 255  # in the log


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
        seen.just_drawn[lane] = hidden.just_drawn[0, lane]
    for lane in each_lane(LANES):
        seen.hand[lane] = hidden.hands[0, lane]
        seen.random_draws[lane] = 0
    for lane in each_wide_lane(LANES):
        # The dice are the last number of this decision's share of the policies' random stream.
        bits = child(seen.policy_key[lane], (wide(seen.asks[lane]) + 1) * DRAWS_PER_DECISION - 1)
        seen.dice[0, lane] = word(bits)
        seen.dice[1, lane] = word(bits >> 32)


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
    seen.known[0, lane] = rules.visible_cards(0, hidden.hands[0, lane], seen.house_rules)
    standing = _standing(hidden, seen, lane, took_last_card=False)
    hidden.ending[lane] = rules.ending_of(standing, seen.house_rules)


@inline
def _draw_into_new_hand(hidden: Hidden, seen: Seen, lane: int) -> None:
    rank = top_of_sea(hidden, seen, lane)
    hand, is_book = rules.receive(hidden.hands[0, lane], rank, 1, seen.house_rules)
    hidden.hands[0, lane] = hand
    hidden.just_drawn[0, lane] = rank
    seen.card_count[0, lane] += 1
    seen.sea[lane] -= 1
    if is_book:
        seen.card_count[0, lane] -= seen.house_rules.book_size
        seen.books[0, lane] += 1
        seen.laid_books[lane] += cards_of(rank, 1)
        hidden.books_to_lay[lane] -= 1
        # A third card of a pair may still be held, so the log tells of the empty hand before these draws.
        _log_none_held(seen, lane, rank)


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
    """Tells whether all asks are legal. Each lane's verdict is left in `hidden.verdict`."""
    players = short(seen.seats)
    for lane in each_lane(LANES):
        move = seen.move[lane]
        verdict = rules.judge_ask(asked_opponent(move), asked_rank(move), seen.hand[lane], players)
        hidden.verdict[lane] = pick_byte(seen.entrant[lane] == NOBODY, LEGAL, verdict)
    return count_lanes(hidden.verdict, LEGAL) == LANES


@kernel
def play_moves(hidden: Hidden, seen: Seen) -> bool:
    """Makes the asks in `seen.move`, and moves the turn on. If any is illegal, it makes none and returns False."""
    if not check_moves(hidden, seen):
        return False
    _decode_moves(hidden, seen)
    _answer_asks(hidden, seen)
    _draw_from_sea(hidden, seen)
    _receive_cards(hidden, seen)
    if seen.keeps_log:
        _log_asks(hidden, seen)
    _end_asks(hidden, seen)
    _pass_turn(hidden, seen)
    return True


@inline
def _decode_moves(hidden: Hidden, seen: Seen) -> None:
    for lane in each_lane(LANES):
        move = seen.move[lane]
        hidden.opponent[lane] = pick_byte(seen.entrant[lane] == NOBODY, 0, asked_opponent(move))
        hidden.rank[lane] = asked_rank(move)


@inline
def _answer_asks(hidden: Hidden, seen: Seen) -> None:
    for lane in each_lane(LANES):
        hidden.wanted[lane] = all_of_rank(hidden.rank[lane])
        hidden.given[lane] = 0
    for offset in range(1, seen.seats):
        _hand_over(hidden, seen, index(offset))

    for lane in each_lane(LANES):
        hidden.cards_got[lane] = count_of(hidden.given[lane], hidden.rank[lane])
        hidden.took_last_card[lane] = False
    for offset in range(1, seen.seats):
        _count_cards_left(hidden, seen, index(offset))


@inline
def _hand_over(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Lets the player at one offset hand their cards over, in the lanes where they are asked."""
    for lane in each_lane(LANES):
        wanted = pick_word(hidden.opponent[lane] == byte(offset), hidden.wanted[lane], 0)
        hidden.hands[offset, lane], given = rules.hand_over(hidden.hands[offset, lane], wanted)
        seen.known[offset, lane], _ = rules.hand_over(seen.known[offset, lane], wanted)
        hidden.given[lane] |= given


@inline
def _count_cards_left(hidden: Hidden, seen: Seen, offset: int) -> None:
    for lane in each_lane(LANES):
        given = pick_byte(hidden.opponent[lane] == byte(offset), hidden.cards_got[lane], 0)
        cards_left = byte(seen.card_count[offset, lane] - given)
        seen.card_count[offset, lane] = cards_left
        hidden.took_last_card[lane] |= byte((given > 0) & (cards_left == 0))


@inline
def _draw_from_sea(hidden: Hidden, seen: Seen) -> None:
    house_rules = local_copy(seen.house_rules)
    for lane in range(LANES):
        hidden.top_of_sea[lane] = top_of_sea(hidden, seen, index(lane))
    for lane in each_lane(LANES):
        rank = hidden.top_of_sea[lane]
        drew = (hidden.opponent[lane] != 0) & rules.must_draw(hidden.cards_got[lane], seen.sea[lane])
        was_lucky = drew & rules.is_lucky(rank, hidden.rank[lane], house_rules)
        hidden.drew[lane] = drew
        hidden.was_lucky[lane] = was_lucky
        hidden.just_drawn[0, lane] = pick_byte(drew & (not was_lucky), rank, NO_RANK)
        seen.sea[lane] = byte(seen.sea[lane] - drew)
        seen.draws[0, lane] = byte(seen.draws[0, lane] + drew)


@inline
def _cards_received(hidden: Hidden, lane: int) -> int:
    return byte(hidden.cards_got[lane] + hidden.drew[lane])


@inline
def _receive_cards(hidden: Hidden, seen: Seen) -> None:
    """Adds what the asker got or drew to their hand, and lays down the book that it may complete."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        rank = pick_byte(hidden.drew[lane], hidden.top_of_sea[lane], hidden.rank[lane])
        hand, is_book = rules.receive(hidden.hands[0, lane], rank, _cards_received(hidden, lane), house_rules)
        hidden.hands[0, lane] = hand
        hidden.booked_rank[lane] = pick_byte(is_book, rank, NO_RANK)

    for lane in each_lane(LANES):
        has_asked = hidden.opponent[lane] != 0
        rank = hidden.rank[lane]
        booked_rank = hidden.booked_rank[lane]
        known = seen.known[0, lane]
        hidden.is_news[lane] = count_of(known, rank) == 0
        shown_cards = byte(hidden.cards_got[lane] + hidden.was_lucky[lane])
        known = pick_word(has_asked, rules.known_after_ask(known, rank, shown_cards, booked_rank), known)
        seen.known[0, lane] = rules.visible_cards(known, hidden.hands[0, lane], house_rules)
        seen.laid_books[lane] = word(seen.laid_books[lane] + cards_of(booked_rank, booked_rank != NO_RANK))

    for lane in each_lane(LANES):
        is_book = hidden.booked_rank[lane] != NO_RANK
        cards_laid = pick_byte(is_book, house_rules.book_size, 0)
        seen.card_count[0, lane] = byte(seen.card_count[0, lane] + _cards_received(hidden, lane) - cards_laid)
        seen.books[0, lane] = byte(seen.books[0, lane] + is_book)
        hidden.books_to_lay[lane] = byte(hidden.books_to_lay[lane] - is_book)


@kernel
def _log_asks(hidden: Hidden, seen: Seen) -> None:
    """Logs the ask that was just made in each lane. Call it before the ask is counted and the turn moves on."""
    for lane in range(LANES):
        opponent = hidden.opponent[lane]
        if opponent == 0:
            continue
        asker = seat_at(seen, lane, 0)
        asked = seat_at(seen, lane, opponent)
        rank = hidden.rank[lane]
        is_news = hidden.is_news[lane]
        number = seen.asks[lane]

        seen.last_had_none[lane, asked, rank] = 1 + seen.draws[opponent, lane]
        _log_none_held(seen, lane, hidden.booked_rank[lane])
        times_before = pick(is_news, 0, seen.times_asked[lane, asker, rank])
        seen.times_asked[lane, asker, rank] = min(times_before + 1, _MOST_ASKS_COUNTED)
        seen.first_ask[lane, asker, rank] = pick(is_news, number, seen.first_ask[lane, asker, rank])
        ask = LoggedAsk(asker, asked, rank, hidden.cards_got[lane], hidden.was_lucky[lane] != 0)
        seen.ask_log[lane, index(number % ASKS_KEPT)] = pack_ask(ask)


@inline
def _log_none_held(seen: Seen, lane: int, rank: int) -> None:
    """Logs that the mover had none of a rank, as of the draws that have been counted."""
    seen.last_had_none[lane, seat_at(seen, lane, 0), rank] = 1 + seen.draws[0, lane]


@inline
def _end_asks(hidden: Hidden, seen: Seen) -> None:
    """Counts each ask, and works out whether the game is over and who moves next."""
    house_rules = local_copy(seen.house_rules)
    for lane in each_lane(LANES):
        seen.asks[lane] = word(seen.asks[lane] + (hidden.opponent[lane] != 0))
        hidden.hits[lane] = word(hidden.hits[lane] + (hidden.cards_got[lane] > 0))
        hidden.idle_asks[lane] = rules.idle_asks_after(hidden.idle_asks[lane], _cards_received(hidden, lane))

    for lane in each_lane(LANES):
        opponent = hidden.opponent[lane]
        has_asked = opponent != 0
        standing = _standing(hidden, seen, lane, took_last_card=hidden.took_last_card[lane] != 0)
        ending = rules.ending_of(standing, house_rules)
        ending = pick_byte(rules.has_stalled(hidden.idle_asks[lane]), rules.STALLED, ending)
        hidden.ending[lane] = pick_byte(has_asked, ending, hidden.ending[lane])
        steps = rules.steps_to_next_asker(hidden.cards_got[lane], hidden.was_lucky[lane] != 0, opponent, house_rules)
        hidden.steps[lane] = pick_byte(has_asked, steps, 0)


@kernel
def _pass_turn(hidden: Hidden, seen: Seen) -> None:
    """Moves each lane's players down by its `steps`, so that offset 0 is the next to ask."""
    last_seat = byte(seen.seats - 1)
    while count_lanes(hidden.steps, 0) < LANES:
        for offset in range(last_seat):
            this = index(offset)
            following = index(offset + 1)
            swap_rows(hidden.hands[this], hidden.hands[following], hidden.steps)
            swap_rows(seen.known[this], seen.known[following], hidden.steps)
            swap_rows(hidden.entrant[this], hidden.entrant[following], hidden.steps)
            swap_rows(hidden.just_drawn[this], hidden.just_drawn[following], hidden.steps)
            swap_rows(seen.card_count[this], seen.card_count[following], hidden.steps)
            swap_rows(seen.books[this], seen.books[following], hidden.steps)
            swap_rows(seen.draws[this], seen.draws[following], hidden.steps)
        for lane in each_lane(LANES):
            steps = hidden.steps[lane]
            mover = seen.mover[lane]
            next_mover = pick_byte(mover == last_seat, 0, mover + 1)
            seen.mover[lane] = pick_byte(steps > 0, next_mover, mover)
            hidden.steps[lane] = pick_byte(steps > 0, steps - 1, 0)


# The legal moves of one lane


@kernel
def list_legal_moves(seen: Seen, lane: int, moves: Longs) -> int:
    """Writes the legal moves to the start of an array, and returns their number."""
    count = 0
    for rank in range(RANK_COUNT):
        for opponent in range(seen.seats):
            if judge_ask(short(opponent), byte(rank), seen.hand[lane], short(seen.seats)) == LEGAL:
                moves[count] = encode(opponent, rank)
                count += 1
    return count
