"""Deals that a seat cannot tell from the real one."""

from referee import REFEREES
from referee.cards import DECK


def cut(record, moves):
    """The record up to just before one of its moves, counted from 0."""
    if "moves" in record:
        return record | {"moves": record["moves"][:moves]}
    rounds = []
    for each in record["rounds"]:
        rounds.append(each | {"moves": each["moves"][:moves]})
        if moves < len(each["moves"]):
            break
        moves -= len(each["moves"])
    return record | {"rounds": rounds}


def count_moves(record):
    return sum(len(each["moves"]) for each in record.get("rounds", [record]))


def refereed(record):
    referee = REFEREES[record["game"]](record)
    list(referee.moves())
    return referee


def twin(record, random):
    """The same moves on a deal that differs only in what the mover has not seen."""
    real = refereed(record)
    return _trettien_twin(record, real, random) if "rounds" in record else _hopp_twin(record, real, random)


def _trettien_twin(record, real, random):
    unseen = sorted(real.deck - real.shown - set(real.hands[real.mover]))
    *earlier, last = record["rounds"]
    while True:
        other = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
        cards = " ".join(other.get(card, card) for card in last["cards"].split())
        attempt = record | {"rounds": [*earlier, last | {"cards": cards}]}
        try:
            if refereed(attempt).mover == real.mover:
                return attempt
        except AssertionError:  # someone would have had 31
            continue


def _hopp_twin(record, real, random):
    def witnessed(record):
        referee = REFEREES["hopp-i-havet"](record)
        watched = range(real.players) if real.rules["open_hands"] else [real.mover]

        def hands():
            return [list(referee.hands[seat]) for seat in watched]

        return [hands() for _ in referee.moves()], hands(), referee.told, referee.mover, referee.over

    cards, truth = record["cards"].split(), witnessed(record)
    for _ in range(150):
        a, b = random.sample(range(len(DECK)), 2)
        cards[a], cards[b] = cards[b], cards[a]
        try:
            assert witnessed(record | {"cards": " ".join(cards)}) == truth
        except AssertionError:
            cards[a], cards[b] = cards[b], cards[a]
    return record | {"cards": " ".join(cards)}
