"""A reason is true of the position, and tells the two moves apart. The referee checks thousands of them."""

from collections import Counter
from copy import deepcopy
from itertools import combinations, count, islice, permutations
from random import Random

import pytest
from hidden_cards import before_each_move
from referee.cards import DECK, RANKS
from referee.errors import RuleBroken
from referee.thirty_one import POINTS
from support import GAMES

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.coaching import reasons
from cardsim.core.cards import cards_in_set
from cardsim.games.thirty_one.advice.worlds import HANDS
from cardsim.search.ratings import FEWEST_SAMPLES, rate_moves
from cardsim.search.table import Table

# Rating a position costs as much as some dozens of reasons. Scat has few moves, and so needs more positions.
POSITIONS = {"trettien": 100, "scat": 160, "hopp-i-havet": 80}
PAIRS_PER_POSITION = 30
MOVES_BETWEEN_POSITIONS = 11
RULE_SETS = {
    "trettien": [{}, {"knock_after_swap": True, "three_aces": "fire", "dealer_choice": True}],
    "scat": [{}, {"three_of_a_kind": 30.5}],
    "hopp-i-havet": [{}, {"book_size": 2, "refill": 3, "ending": "all_books"}],
}
KINDS = {
    "trettien": {"gives_31", "knocks_on_less", "leaves_good_hand", "risks_31", "feeds_next_player", "fewer_outs"},
    "scat": {"misses_31", "breaks_up_hand", "makes_less", "lets_card_go", "loses_round_more", "wins_less"},
    "hopp-i-havet": {"misses_book", "misses_sure_hit", "sure_miss", "hits_less", "shows_rank"},
}


def positions(game):
    """Yields positions of many games, in the engine and in the referee."""
    for number in count(1):
        rules = RULE_SETS[game][number % 2]
        [record] = cardsim.trace(game, "expert:level=2", players=2 + number % 3, rules=rules, number=number)
        for index, pair in enumerate(before_each_move(record)):
            if index % MOVES_BETWEEN_POSITIONS == number % MOVES_BETWEEN_POSITIONS:
                yield pair


class After:
    """What a move of 31 leaves, by the referee. A part is None where it depends on a card that is yet to turn up."""

    def __init__(self, referee, move):
        self.knocks = move.endswith("knock")
        self.hand = self.offered = self.value = None
        self.referee = referee
        self.next_seat = referee.seat_after(referee.mover)
        if move in ("draw", "keep", "blind"):
            return
        after = deepcopy(referee)
        after.cards_to_come = sorted(after.stock | getattr(after, "set_aside", set()))
        cards_left = len(after.cards_to_come)
        try:
            after.play(move)
        except RuleBroken:
            cards_left = -1  # a new middle, which is not in the stock
        self.hand = after.hands[referee.mover]
        self.value = after.value(self.hand)
        if after.mover is None:
            self.offered = []
        elif len(after.cards_to_come) == cards_left:
            self.offered = after.pile[-1:] if hasattr(after, "pile") else after.middle

    def worth(self, cards):
        if len(cards) == 3:
            return self.referee.value(cards)
        return max(sum(POINTS[card[:-1]] for card in cards if card[-1] == suit) for suit in "CDHS")

    def most_for_next(self, held):
        """Returns the most that these cards can be made into with what is offered."""
        offered = self.offered or []
        swaps = [[*kept, card] for kept in combinations(held, min(len(held), 2)) for card in offered]
        return max(map(self.worth, [list(held), *swaps, *([offered] if len(offered) == 3 else [])]))

    @property
    def sure_for_next(self):
        return self.most_for_next(self.referee.known[self.next_seat])

    def outs(self, target):
        referee = self.referee
        unseen = referee.deck - referee.shown - {*referee.hands[referee.mover], getattr(referee, "drawn", None)}
        pairs = list(combinations(self.hand, 2))
        return sum(any(referee.value([*pair, card]) >= target for pair in pairs) for card in unseen)


def check_thirty_one(kind, facts, referee, moves, worlds):
    worse, better = (After(referee, move) for move in moves)
    before = referee.value(referee.hands[referee.mover])
    cards = facts.get("cards", "").split()
    assert facts.get("seat", worse.next_seat + 1) == worse.next_seat + 1
    assert facts.get("value_before", before) == before
    assert facts.get("better_value", better.value) == better.value
    if kind == "misses_31":
        assert better.value >= 31 > (worse.value or before)
    elif kind == "gives_31":
        assert worse.sure_for_next >= 31 > better.sure_for_next
        assert set(cards) <= set(worse.offered)
    elif kind in ("breaks_up_hand", "knocks_on_less", "makes_less"):
        assert facts["value"] == worse.value < better.value
        assert kind != "breaks_up_hand" or worse.value < before <= better.value
        assert kind != "knocks_on_less" or worse.knocks
    elif kind == "lets_card_go":
        assert moves[0] == "draw"
        assert cards == referee.pile[-1:]
        assert better.value > before
    elif kind == "risks_31":
        column = HANDS + referee.turn_order.index(worse.next_seat)
        hands = Counter(worlds[:, column].tolist())
        for after, chance in ((worse, facts["chance"]), (better, facts["better_chance"])):
            held = {hand: [DECK[card] for card in cards_in_set(hand)] for hand in hands}
            risky = sum(times for hand, times in hands.items() if after.most_for_next(held[hand]) >= 31)
            assert risky / len(worlds) == pytest.approx(chance.value)
        assert facts["chance"].value > facts["better_chance"].value
        assert cards
        assert set(cards) <= set(worse.offered) - set(better.offered)
    elif kind == "leaves_good_hand":
        assert set(cards) == set(worse.offered)
        assert facts["value"] == worse.worth(cards) > better.worth(better.offered)
    elif kind == "feeds_next_player":
        assert set(facts["held"].split()) == referee.known[worse.next_seat]
        assert facts["value"] == worse.sure_for_next > better.sure_for_next
        assert set(cards) <= set(worse.offered) - set(better.offered)
    else:
        assert kind == "fewer_outs"
        assert facts["count"] == worse.outs(31) < better.outs(31) == facts["better_count"]


def check_hopp_i_havet(kind, facts, referee, moves, worlds):
    asks = [(int(seat) - 1, rank) for _, seat, rank in map(str.split, moves)]
    (worse_seat, worse_rank), (better_seat, better_rank) = asks
    hit_chances = [
        ((worlds[:, (seat - referee.mover) % referee.players] >> (2 * RANKS.index(rank))) % 4 > 0).mean()
        for seat, rank in asks
    ]
    if kind in ("misses_book", "misses_sure_hit"):
        assert (facts["seat"] - 1, facts["rank"]) == asks[1]
        assert better_rank in referee.known[better_seat]
        assert worse_rank not in referee.known[worse_seat]
        together = (referee.hands[referee.mover] + referee.hands[better_seat]).count(better_rank)
        assert kind == "misses_sure_hit" or together >= referee.rules["book_size"]
    elif kind == "sure_miss":
        assert (facts["seat"] - 1, facts["rank"]) == asks[0]
        assert worse_rank not in referee.hands[worse_seat]
        assert hit_chances[0] == 0 < hit_chances[1]
    elif kind == "hits_less":
        assert [facts["chance"].value, facts["better_chance"].value] == pytest.approx(hit_chances)
        assert hit_chances[0] < hit_chances[1]
    else:
        assert kind == "shows_rank"
        assert facts["rank"] == worse_rank not in referee.known[referee.mover]
        assert better_rank in referee.known[referee.mover]


@pytest.mark.parametrize("game", GAMES)
def test_every_reason_is_true_and_tells_the_moves_apart(game):
    random = Random(1)
    check = check_hopp_i_havet if game == "hopp-i-havet" else check_thirty_one
    kinds = Counter()
    for match, referee in islice(positions(game), POSITIONS[game]):
        usual = PolicyReader(match.game).read(match.game.usual_policy)
        table = Table(match.game, match.rules, [usual] * match.players, own=usual)
        ratings = rate_moves(match, table, FEWEST_SAMPLES, key=1)
        chances = dict(zip(ratings.moves, ratings.wins.means, strict=True))
        pairs = [(worse, better) for worse, better in permutations(chances, 2) if chances[worse] < chances[better]]
        for pair in random.sample(pairs, min(len(pairs), PAIRS_PER_POSITION)):
            kind, facts = reason = reasons.reason_against(match, *pair, ratings)
            kinds[kind] += 1
            assert "{" not in reasons.in_words(reason, match)
            if kind == "loses_round_more":
                assert facts["chance"].value > facts["better_chance"].value
            elif kind == "wins_less":
                assert [facts["chance"].value, facts["better_chance"].value] == [chances[move] for move in pair]
            else:
                check(kind, facts, referee, [match.spell_move(move) for move in pair], ratings.belief.worlds)
    assert kinds.total() > 1000
    assert KINDS[game] <= set(kinds)


def test_every_kind_of_reason_is_tried():
    assert set().union(*KINDS.values()) == set(reasons._WORDS)
