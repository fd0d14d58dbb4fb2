"""Scat's policies, written plainly from their descriptions. Each takes a referee, and gives the mover's move."""

from collections import Counter

from referee.cards import DECK, rank_of, suit_of
from referee.thirty_one import POINTS


def exchanges(referee):
    """Yields each card that the mover may give up, lowest first, with the hand that is left."""
    hand = referee.hands[referee.mover]
    four_cards = [*hand, referee.drawn or referee.pile[-1]]
    for give in sorted(four_cards if referee.drawn else hand, key=DECK.index):
        yield give, [card for card in four_cards if card != give]


def threshold_move(referee, knock, gain):
    value = referee.value(referee.hands[referee.mover])
    give, hand = max(exchanges(referee), key=lambda exchange: referee.value(exchange[1]))
    best_value = referee.value(hand)
    if referee.drawn:
        return f"discard {give}"
    if best_value >= value + gain or (best_value >= 31 and best_value > value):
        return f"take {give}"
    return "knock" if value >= knock and referee.may_knock() else "draw"


class ScatPageReader:
    """Plays by the words of the printed page, with these settings: it does the first rule that fits."""

    def __init__(self, referee, settings):
        self.referee = referee
        self.settings = settings
        self.hand = referee.hands[referee.mover]
        self.points = referee.value(self.hand)

    def move(self):
        referee, settings = self.referee, self.settings
        # The points that are left, by the card thrown.
        left = {give: referee.value(hand) for give, hand in exchanges(referee)}
        best = max(left, key=left.get)
        if referee.drawn:
            return f"discard {self.card_to_throw(left, best)}"

        more = left[best] - self.points
        top = referee.pile[-1]
        big_suits = [suit_of(card) for card in self.hand if is_big(card)]
        is_good = more >= settings["gain"] or (more > 0 and left[best] >= 31)
        is_one_suit = settings["polish"] and len(set(map(suit_of, self.hand))) == 1
        is_second_big_card = settings["hope"] and is_big(top) and suit_of(top) in big_suits
        if is_good or (more >= 1 and (is_one_suit or is_second_big_card)):
            return f"take {best}"
        if settings["wait"] and len(set(big_suits)) < len(big_suits) and self.points < 31:
            return "draw"
        is_first_turn = referee.turns_played < len(referee.turn_order)
        enough = settings["knock_first" if is_first_turn else "knock"]
        return "knock" if referee.may_knock() and self.points >= enough else "draw"

    def card_to_throw(self, left, best):
        referee = self.referee
        if not self.settings["feed"] or referee.knocker is not None:
            return best
        their_suits = set(map(suit_of, referee.known[referee.seat_after(referee.mover)]))
        harmless = [card for card in left if not (is_big(card) and suit_of(card) in their_suits)]
        cheap = [card for card in harmless if left[best] - left[card] <= 5]
        return max(cheap, key=left.get, default=best)


def is_big(card):
    return rank_of(card) in ("10", "J", "Q", "K", "A")


class Habits:
    """The policy habits, with these settings."""

    def __init__(self, referee, settings):
        self.referee = referee
        self.settings = settings
        self.hand = referee.hands[referee.mover]
        self.value = referee.value(self.hand)

    def move(self):
        referee = self.referee
        deed = "discard" if referee.drawn else "take"
        give, hand = max(exchanges(referee), key=lambda exchange: referee.value(exchange[1]))
        if referee.value(hand) >= 31 and referee.value(hand) > self.value:
            return f"{deed} {give}"
        give, hand = max(exchanges(referee), key=lambda exchange: self.count_move(*exchange))
        if referee.drawn or self.count_move(give, hand) >= self.count_hand(self.hand) + self.gain():
            return f"{deed} {give}"
        return "knock" if referee.may_knock() and self.wants_to_knock() else "draw"

    def count_hand(self, hand):
        high_cards = Counter(suit_of(card) for card in hand if POINTS[rank_of(card)] >= 10)
        has_hope = self.referee.knocker is None and any(count >= 2 for count in high_cards.values())
        return self.referee.value(hand) + (self.settings["hope"] if has_hope else 0)

    def count_move(self, give, hand):
        their_suits = {suit_of(card) for card in self.referee.known[self.referee.seat_after(self.referee.mover)]}
        feeds = self.referee.knocker is None and suit_of(give) in their_suits
        return self.count_hand(hand) - (self.settings["feed"] if feeds else 0)

    def gain(self):
        is_one_suit = len({suit_of(card) for card in self.hand}) == 1
        return self.settings["polish" if is_one_suit else "gain"]

    def wants_to_knock(self):
        referee = self.referee
        players = len(referee.turn_order)
        own_turn = referee.turns_played // players + 1
        column = {5: 4}.get(own_turn, min(own_turn, 6))
        all_have_taken = all(referee.known[seat] for seat in referee.turn_order if seat != referee.mover)
        enough = self.settings.get(f"p{players}c{column}", 25) + (self.settings["wary"] if all_have_taken else 0)
        return self.value >= enough and not self.settings["wait"] <= self.value < 31
