"""Trettien's scoring policies once more, as plain bots that are written from the docs and use only the public view.

They are objects, so they play as plain Python.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

from referee.cards import DECK

from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, UNKNOWN, and_knock, pips, rank, suit, swap


class Option(NamedTuple):
    move: int
    hand: tuple
    middle: tuple


class PlainBot:
    """Takes a 31, knocks at a threshold, and otherwise makes the move that a subclass scores highest."""

    swaps_first = False

    def __init__(self, rules):
        self.rules = rules
        self.value = hand_valuer(rules["three_of_a_kind"], rules["three_aces"])

    def __call__(self, view):
        self.view = view
        if view.must_choose:
            return KEEP if view.value >= 16 else BLIND
        drags_on = view.circuit > 8 or view.circuit >= self.rules["max_circuits"]
        if view.best_value >= 31 or view.knocked or drags_on:
            return self.knock_or(max(self.options_in_plain_order(), key=lambda option: self.value(option.hand)))
        return self.knock_or(self.choose())

    def knock_or(self, option):
        view = self.view
        after = self.value(option.hand)
        if after >= 31:
            return option.move
        if view.can_swap_and_knock and after > view.value and after >= self.knock_at():
            return and_knock(option.move)
        waits = self.swaps_first and after > view.value + 1
        return KNOCK if view.can_knock and view.value >= self.knock_at() and not waits else option.move

    def choose(self):
        return max(self.options(), key=self.score)

    def options(self):
        """The pass, the swap of all three, and the single swaps from the lowest cards up."""
        view = self.view
        swap_of_all = Option(SWAP_ALL, view.middle, view.hand)
        return [*self._pass(), swap_of_all, *self._single_swaps(view.middle)]

    def options_in_plain_order(self):
        """The pass, the single swaps that give the lowest card and take the highest, and the swap of all three."""
        view = self.view
        return [*self._pass(), *self._single_swaps(view.middle[::-1]), Option(SWAP_ALL, view.middle, view.hand)]

    def _pass(self):
        return [Option(PASS, self.view.hand, self.view.middle)] if self.view.can_pass else []

    def _single_swaps(self, to_take):
        hand, middle = self.view.hand, self.view.middle
        return [
            Option(swap(give, take), replaced(hand, give, take), replaced(middle, take, give))
            for give in hand
            for take in to_take
        ]

    def value_with(self, hand, cards):
        """Returns the most that one of these cards can make of a hand."""
        return max(self.value((*hand[:slot], card, *hand[slot + 1 :])) for slot in range(3) for card in cards)


@cache
def hand_valuer(three_of_a_kind, three_aces):
    """Returns a function that values a hand under these house rules, and remembers each answer."""

    @cache
    def value(hand):
        cards = [card for card in hand if card != UNKNOWN]
        is_triple = len(cards) == 3 and len({rank(card) for card in cards}) == 1
        if is_triple and three_aces == "fire" and rank(cards[0]) == 14:
            return 32
        if is_triple and three_of_a_kind != "none":
            return three_of_a_kind
        return max(sum(pips(card) for card in cards if suit(card) == each) for each in range(4))

    return lambda hand: value(tuple(sorted(hand)))


def replaced(cards, old, new):
    return tuple(new if card == old else card for card in cards)


def has_twins(hand):
    return len({rank(card) for card in hand}) < 3


def has_two_high_cards_of_a_suit(hand):
    suits = [suit(card) for card in hand if pips(card) >= 10]
    return len(set(suits)) < len(suits)


def count_aces(hand):
    return sum(rank(card) == 14 for card in hand)


class Careful(PlainBot):
    """threshold:swaps=careful, which scores its moves by the rules of thumb at their defaults."""

    swaps_first = True

    def __init__(self, rules, knock):
        super().__init__(rules)
        self.knock_at = lambda: knock

    def choose(self):
        view = self.view
        self.feeding = {card: self._feeding(card) for card in (*view.hand, *view.middle)}
        self.unseen_high_cards = [card for card in range(52) if pips(card) >= 10 and view.is_unseen(card)]
        return super().choose()

    def score(self, option):
        is_duel = self.view.players == 2
        value = self.value(option.hand)
        score = value + (has_twins(option.hand) and value < 24)
        if not is_duel:
            score += 3 * self._outs(option.hand) + 3 * count_aces(option.hand) + (value >= 24)
        next_value = self.value_with(option.hand, option.middle)
        if next_value > value and next_value >= 24:
            score += 0.5 * (next_value - value + 8 * (next_value >= 31)) * (1.5 if is_duel else 1)
        return score - 2.5 * max(self.feeding[card] for card in option.middle)

    def _outs(self, hand):
        def makes_31(card):
            return any(self.value(replaced(hand, given, card)) == 31 for given in hand)

        return sum(map(makes_31, self.unseen_high_cards)) if has_two_high_cards_of_a_suit(hand) else 0

    def _feeding(self, card):
        view = self.view
        total = 0
        for opponent in range(1, min(view.players, 4)):
            known = view.known(opponent)
            shown = [each for each in known if each != UNKNOWN]
            if not shown or card in view.left_behind(opponent):
                continue
            if len(shown) == 1:
                helps = suit(card) == suit(shown[0])
                could_make_31 = pips(card) >= 10 and pips(shown[0]) >= 10
            else:
                their_value = self.value_with(known, [card])
                helps = their_value >= 24 and their_value > self.value(known)
                could_make_31 = their_value >= 31
            total += helps * (3 if could_make_31 else 1) * (1 if opponent == 1 else 0.75)
        return total * (3 if view.players == 2 else 1)


class Holdout(PlainBot):
    def knock_at(self):
        return 31

    def score(self, option):
        return has_two_high_cards_of_a_suit(option.hand), self.value(option.hand)


class Collector(PlainBot):
    def knock_at(self):
        return 29

    def score(self, option):
        value = self.value(option.hand)
        collects = self.rules["three_of_a_kind"] != "none"
        return value >= 29 or (collects and has_twins(option.hand)), value


class Habits(PlainBot):
    """The policy habits. `settings` has the habits and the chart's cells."""

    def __init__(self, rules, settings):
        super().__init__(rules)
        self.settings = settings
        self.swaps_first = settings["polish"]

    def knock_at(self):
        return self.settings[f"p{self.view.players}c{min(self.view.circuit, 3)}"]

    def choose(self):
        return max(self.options_in_plain_order(), key=self.score)

    def score(self, option):
        points = self.settings
        value = self.value(option.hand)
        their_suits = {suit(card) for card in self.view.known(1) if card != UNKNOWN}
        new_cards = [card for card in option.middle if card not in self.view.left_behind(1)]
        return (
            value
            - points["feed"] * any(suit(card) in their_suits for card in new_cards)
            + points["reserve"] * (value < 24 and self.value_with(option.hand, option.middle) >= 24)
            + points["hope"] * has_two_high_cards_of_a_suit(option.hand)
            + points["ace"] * count_aces(option.hand)
            + points["twins"] * has_twins(option.hand)
        )


class PageReader(PlainBot):
    """Plays by the words of the printed page: it does the first rule that fits."""

    def __init__(self, rules, settings):
        super().__init__(rules)
        self.settings = settings

    def __call__(self, view):
        self.view = view
        if view.must_choose:
            return KEEP if view.value >= 16 else BLIND
        big = self.settings["big"]
        knock = self.settings["knock_two" if view.players == 2 else "knock_many"]
        options = self.options_in_plain_order()
        best = self.giving_most(options)
        points = self.value(best.hand)
        lifts = points > view.value

        if lifts and knock <= points < 31 and view.can_swap_and_knock:
            return and_knock(best.move)
        if (lifts and points >= (big if self.settings["polish"] else 31)) or view.knocked:
            return best.move
        if view.can_knock and view.value >= knock:
            return KNOCK
        if self.settings["reserve"] and points < big and (waiting := self.swaps_that_leave_a_card_waiting(big)):
            return self.giving_most(waiting).move
        their_suits = {suit(card) for card in view.known(1) if card != UNKNOWN and self.settings["feed"]}
        allowed = [each for each in options if their_suits.isdisjoint(map(suit, set(view.hand) - set(each.hand)))]
        return self.giving_most(allowed or options).move

    def giving_most(self, options):
        return max(options, key=lambda option: self.value(option.hand))

    def swaps_that_leave_a_card_waiting(self, big):
        view = self.view
        aims = [(*two, mine) for two in combinations(view.middle, 2) for mine in view.hand]
        *two, mine = aim = max(aims, key=lambda cards: (self.value(cards), cards))
        if self.value(aim) < big:
            return []
        return [option for option in self._single_swaps(two[::-1]) if mine in option.hand]


def threshold_move(hand, middle, may_knock, value):
    """Returns the move of threshold:knock=25 under the default rules, for cards as the referee writes them."""
    singles = [(give, take) for give in sorted(hand, key=DECK.index) for take in sorted(middle, key=DECK.index)[::-1]]
    options = {f"swap {give} {take}": value(replaced(hand, give, take)) for give, take in singles}
    options["swap-all"] = value(middle)
    best = max(options, key=options.get)
    if options[best] < 31 and may_knock and value(hand) >= 25:
        return "knock"
    return best if options[best] > value(hand) else "pass"
