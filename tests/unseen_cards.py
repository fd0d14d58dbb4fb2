"""Rewrites a whole record as one seat would have typed it. The referee tells what that seat saw."""

from referee import referee_before
from referee.cards import rank_of


def as_typed_by(record, seat, ending="shown"):
    """Returns the record with a question mark for each card that the seat did not see. `seat` counts from 0.

    A finished round of 31 gets the key `ending`, which is "shown" or "losers".
    """
    if "rounds" not in record:
        return _hopp_i_havet_as_typed_by(record, seat)
    referee = referee_before(record)
    return record | {"rounds": [_round_as_typed_by(referee, each, seat, ending) for each in record["rounds"]]}


def _round_as_typed_by(referee, played_round, seat, ending):
    cards = played_round["cards"].split()
    referee.start_round(cards)
    order = referee.turn_order
    seen = {place for place in range(3 * len(order)) if order[place // 3] == seat}
    is_scat = referee.record["game"] == "scat"
    if referee.mover is not None and not getattr(referee, "is_dealers_choice", False):
        seen |= set(range(3 * len(order), len(cards) - len(referee.cards_to_come)))

    moves = []
    for move in played_round["moves"]:
        mover = referee.mover
        lays_hand_down = move.startswith(("swap-all", "blind"))
        moves.append(f"{move} {' '.join(referee.hands[mover])}" if lays_hand_down else move)
        dealt_before = len(cards) - len(referee.cards_to_come)
        referee.play(move)
        if not is_scat or mover == seat:
            seen |= set(range(dealt_before, len(cards) - len(referee.cards_to_come)))
        if move == "keep" or (move == "blind" and mover == seat):
            seen |= set(range(3 * len(order), 3 * len(order) + 3))

    typed = {"cards": " ".join(card if place in seen else "?" for place, card in enumerate(cards)), "moves": moves}
    if referee.mover is not None:
        return typed
    shown = {str(each + 1): " ".join(hand) for each, hand in referee.hands.items()}
    if ending == "shown":
        return typed | {"shown": shown}
    result = referee.round_results[-1]
    typed["losers"] = result["losers"]
    if result["ended_by"] == "31":
        # Who was dealt it cannot always be told from the losers.
        return typed | ({"ended_by": "31"} if moves else {"shown": shown})
    # So many losers would pass for a 31.
    return typed | ({"shown": shown} if len(result["losers"]) >= 3 else {})


def _hopp_i_havet_as_typed_by(record, seat):
    cards = record["cards"].split()
    referee = referee_before(record)
    size = referee.hand_size()
    seen = set()

    def see_new_hand(owner, places):
        """A book among them is shown."""
        ranks = [rank_of(cards[place]) for place in places]
        for rank in set(ranks):
            of_rank = [place for place in places if rank_of(cards[place]) == rank]
            in_books = len(of_rank) - len(of_rank) % referee.rules["book_size"]
            seen.update(of_rank if owner == seat or referee.rules["open_hands"] else of_rank[:in_books])

    def see_refills(owner, first_place):
        for start in range(first_place, len(cards) - len(referee.sea), referee.rules["refill"]):
            see_new_hand(owner, range(start, min(start + referee.rules["refill"], len(cards))))

    for each in range(referee.players):
        see_new_hand(each, range(each * size, (each + 1) * size))
    see_refills(referee.mover, size * referee.players)

    moves = []
    for move in record["moves"]:
        asker = referee.mover
        place = len(cards) - len(referee.sea)
        events_before = len(referee.public_events)
        start_turn, referee.start_turn = referee.start_turn, lambda: None
        referee.play(move)
        ask, *books = referee.public_events[events_before:]
        outcome = f"got {ask.cards_got}" if ask.cards_got else "lucky" if ask.was_lucky else "fish"
        moves.append(" ".join([move, outcome, *(f"book {book.rank}" for book in books)]))
        after_draw = len(cards) - len(referee.sea)
        if asker == seat or referee.rules["open_hands"]:
            seen.update(range(place, after_draw))
        next_asker = referee.mover
        referee.start_turn = start_turn
        referee.start_turn()
        see_refills(next_asker, after_draw)

    typed = " ".join(rank_of(card) if place in seen else "?" for place, card in enumerate(cards))
    return record | {"cards": typed, "moves": moves}
