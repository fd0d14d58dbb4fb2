"""Stops a recorded game at any move, and varies the cards that the player to move has not seen."""

from functools import cache

from referee import referee_after, referee_before
from referee.cards import DECK
from referee.errors import RuleBroken

from cardsim.bots.reader import PolicyReader
from cardsim.core.belief import Effort, belief_of
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import cards_in_set
from cardsim.core.records import open_record, replay_record
from cardsim.games.thirty_one.advice.worlds import HANDS, KNOWN
from cardsim.search.table import Table

_CARD_SWAPS_TO_TRY = 150


# Stopping a game. A record holds either its "cards" and "moves", or "rounds" that each hold theirs.


def count_moves(record):
    if "rounds" in record:
        return sum(len(each["moves"]) for each in record["rounds"])
    return len(record["moves"])


def cut_before_move(record, number):
    """Returns the record up to just before one of its moves, counted from 0."""
    if "rounds" not in record:
        return record | {"moves": record["moves"][:number]}
    rounds = []
    moves_to_keep = number
    for each in record["rounds"]:
        rounds.append(each | {"moves": each["moves"][:moves_to_keep]})
        moves_to_keep -= len(each["moves"])
        if moves_to_keep < 0:
            break
    return record | {"rounds": rounds}


def before_each_move(record):
    """Plays a record in the engine and the referee side by side. Yields (match, referee) before each move."""
    match, _ = open_record(record)
    referee = referee_before(record)
    rounds_to_come = iter(record.get("rounds", []))
    if "rounds" not in record:
        match.deal(read_cards(record["cards"]))
    for move in referee.follow_record():
        # A round can end on the deal, so it may take several deals to reach a move.
        while "rounds" in record and not match.is_round_open:
            match.deal(read_cards(next(rounds_to_come)["cards"]))
        yield match, referee
        match.play(match.read_move(move))


# Varying the unseen cards


def with_other_hidden_cards(record, random):
    """Returns the same moves on a deal that the player to move cannot tell from the real one."""
    redeal = _redeal_last_round if "rounds" in record else _redeal_hopp_i_havet
    return redeal(record, random)


def _redeal_last_round(record, random):
    """Shuffles the last round's unseen cards among themselves, until the round still runs as it did."""
    real = referee_after(record)
    unseen = sorted(real.deck - real.shown - {*real.hands[real.mover], getattr(real, "drawn", None)})
    *earlier_rounds, last_round = record["rounds"]
    while True:
        replacements = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
        cards = [replacements.get(card, card) for card in last_round["cards"].split()]
        redealt = record | {"rounds": [*earlier_rounds, last_round | {"cards": " ".join(cards)}]}
        try:
            if referee_after(redealt).mover == real.mover:
                return redealt
        except RuleBroken:
            continue  # someone would have had 31, and ended the round sooner


def _redeal_hopp_i_havet(record, random):
    """Swaps two cards of the deck many times over, and keeps each swap that the player to move would not notice."""
    real = referee_after(record)
    visible_seats = range(real.players) if real.rules["open_hands"] else [real.mover]
    really_seen = _seen_in_hopp_i_havet(record, visible_seats)
    for _ in range(_CARD_SWAPS_TO_TRY):
        cards = record["cards"].split()
        first, second = random.sample(range(len(DECK)), 2)
        cards[first], cards[second] = cards[second], cards[first]
        redealt = record | {"cards": " ".join(cards)}
        try:
            if _seen_in_hopp_i_havet(redealt, visible_seats) == really_seen:
                record = redealt
        except RuleBroken:
            continue  # someone would have asked for a rank that they lack
    return record


def _seen_in_hopp_i_havet(record, visible_seats):
    """Returns all that a game has shown to someone who sees these seats' hands."""
    referee = referee_before(record)

    def visible_hands():
        return [list(referee.hands[seat]) for seat in visible_seats]

    hands_before_each_move = [visible_hands() for _move in referee.follow_record()]
    return hands_before_each_move, visible_hands(), referee.public_events, referee.mover, referee.is_over


def belief_in(position, others_policy, count, work=20_000_000):
    """Returns the belief at the end of a record or in a match, if all seats are known to play by this policy."""
    match = replay_record(position) if isinstance(position, dict) else position
    policy = PolicyReader(match.game).read(others_policy)
    models = Table(match.game, match.rules, [policy] * match.players, own=policy).models(match.to_move)
    return belief_of(match.game).believe(match, models, Effort(count, work), key=5)


def believed_hands(position, others_policy, count, work=20_000_000):
    """Returns for each world the hands of a game of 31, by offset, as the referee writes cards."""
    worlds = belief_in(position, others_policy, count, work).worlds
    hands = worlds[:, HANDS:KNOWN].tolist()
    return [[_spelled(hand) for hand in row if hand] for row in hands]


@cache
def _spelled(hand):
    return frozenset(DECK[card] for card in cards_in_set(hand))
